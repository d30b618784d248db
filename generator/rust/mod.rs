//! The `rust` target: a Cargo workspace that builds a Terraform provider.

mod acceptance;
mod blocks;
mod docs;
mod generated_tests;
mod model;
mod names;
mod resource;
mod syntax;
mod workspace;

use std::path::{Path, PathBuf};

use askama::Template;
use itertools::Itertools;
use miette::{IntoDiagnostic, Result, WrapErr};
use rayon::prelude::*;
use serde::Deserialize;

pub use self::names::{provider_source, terraform_type};
pub use self::workspace::emitted_moves;
use crate::files::{File, HEADER};
use crate::plan::example::{Example, Examples, Instance};
use crate::plan::{NestedItem, ResourcePlan};
use crate::report::one_line;
use crate::spec::read::Specs;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RustTarget {
    /// The provider's name: lower-case letters and digits.
    pub name: String,
    pub output: PathBuf,
    /// A folder with the runtime's source, to use in place instead of a copy.
    pub runtime: Option<PathBuf>,
    /// Crates for the hooks, as in a `Cargo.toml`.
    #[serde(default)]
    pub dependencies: toml::Table,
}

/// Every file of the provider. `root` is the project's folder, and `specs` is read for examples.
pub fn emit(root: &Path, target: &RustTarget, plans: &[&ResourcePlan], specs: &Specs) -> Result<Vec<File>> {
    let per_resource = plans.par_iter().map(|plan| {
        let subject = |plan| Subject::new(&target.name, plan, Examples::load(plan, specs));
        let is_parent =
            |other: &&ResourcePlan, item: &NestedItem| other.item.is_none() && other.type_name == item.parent_type;
        let parent = plan.item.as_ref().and_then(|item| plans.iter().copied().find(|other| is_parent(other, item)));
        subject(plan).files(parent.map(subject).as_ref()).wrap_err_with(|| format!("cannot emit {}", plan.type_name))
    });
    let per_resource: Vec<_> = per_resource.collect::<Result<_>>()?;
    Ok(workspace::files(root, target, plans)?.into_iter().chain(per_resource.into_iter().flatten()).collect())
}

/// One resource, with what its files have in common.
struct Subject<'a> {
    provider: &'a str,
    plan: &'a ResourcePlan,
    /// As in a configuration: `arm_eventhub_namespace`.
    terraform_type: String,
    types: names::Types,
    examples: Vec<Example>,
    /// What the docs and the acceptance tests show.
    instance: Instance,
}

impl<'a> Subject<'a> {
    fn new(provider: &'a str, plan: &'a ResourcePlan, examples: Examples) -> Self {
        let (terraform_type, types) = (terraform_type(provider, plan), names::Types::new(plan));
        Self { provider, plan, terraform_type, types, instance: examples.best(plan), examples: examples.usable }
    }

    /// `parent` is that of a nested item, if the provider has it too.
    fn files(&self, parent: Option<&Subject>) -> Result<Vec<File>> {
        let module = format!("services/{}/src/{}", self.plan.service, names::module(&self.plan.name));
        let mut files = vec![
            File::generated(format!("{module}.rs"), resource::module(self)),
            File::generated(format!("{module}/tests.rs"), generated_tests::module(self)),
        ];
        files.extend(docs::files(self)?);
        // An item's setting can't be made without that item, which has a test of its own.
        if self.plan.item.is_none() || !self.plan.setting {
            files.extend(acceptance::files(self, parent)?);
        }
        Ok(files)
    }
}

/// A template's text, ending in one newline.
fn render(template: &impl Template) -> Result<String> {
    Ok(template.render().into_diagnostic()?.trim_end().replace("\r\n", "\n") + "\n")
}

/// A Rust file of these items, each of which ends its last line.
fn source_file(items: impl IntoIterator<Item = String>) -> String {
    std::iter::once(format!("// {HEADER}\n")).chain(items).join("\n")
}

/// A name from a spec as inline code, which can start no doctest, link or list.
fn code(text: &str) -> String {
    format!("`{}`", one_line(text).replace('`', "'"))
}
