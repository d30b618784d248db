//! The `rust` target: a Cargo workspace that builds a Terraform provider.

mod acceptance;
mod action;
mod blocks;
mod docs;
mod generated_tests;
mod model;
mod names;
mod resource;
mod syntax;
mod workspace;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use askama::Template;
use itertools::Itertools;
use miette::{IntoDiagnostic, Result, WrapErr};
use rayon::prelude::*;
use serde::Deserialize;

use self::docs::Catalog;
pub use self::names::{provider_source, terraform_type};
pub use self::workspace::emitted_moves;
use crate::files::{File, HEADER};
use crate::plan::example::{Example, Examples, Instance};
use crate::plan::{ActionPlan, ResourcePlan};
use crate::report::one_line;
use crate::spec::read::Specs;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RustTarget {
    /// The provider's name: lower-case letters and digits.
    pub name: String,
    pub output: PathBuf,
    source: Option<String>,
    version: Option<String>,
    /// A folder with the runtime's source, to use in place instead of a copy.
    pub runtime: Option<PathBuf>,
    /// Crates for the hooks, as in a `Cargo.toml`.
    #[serde(default)]
    pub dependencies: toml::Table,
}

impl RustTarget {
    /// The address that configurations give for the provider.
    pub fn source(&self) -> String {
        self.source.clone().unwrap_or_else(|| provider_source(&self.name))
    }

    pub fn version(&self) -> &str {
        self.version.as_deref().unwrap_or("0.1.0")
    }

    /// The name of the provider's package and program.
    pub fn binary(&self) -> String {
        format!("terraform-provider-{}", self.name)
    }
}

/// Every file of the provider. `root` is the project's folder, and `specs` is read for examples. Each action comes
/// with the name of its resource.
pub fn emit(
    root: &Path,
    target: &RustTarget,
    plans: &[&ResourcePlan],
    actions: &[(&str, ActionPlan)],
    specs: &Specs,
) -> Result<Vec<File>> {
    let actions: HashMap<_, _> = actions.iter().map(|(owner, action)| (*owner, action)).into_group_map();
    let subjects = plans
        .par_iter()
        .map(|plan| Subject::new(target, plan, actions.get(plan.name.as_str()).cloned().unwrap_or_default(), specs));
    let subjects: Vec<_> = subjects.collect();
    // Of several of one type, the first stands for it.
    let catalog: Catalog = subjects.iter().rev().map(|subject| (&subject.plan.type_name, subject)).collect();
    let per_resource = subjects.par_iter().map(|subject| {
        subject.files(&catalog, specs).wrap_err_with(|| format!("cannot emit {}", subject.plan.type_name))
    });
    let per_resource: Vec<_> = per_resource.collect::<Result<_>>()?;
    Ok(workspace::files(root, target, plans)?.into_iter().chain(per_resource.into_iter().flatten()).collect())
}

/// One resource, with what its files have in common.
struct Subject<'a> {
    provider: &'a str,
    source: String,
    plan: &'a ResourcePlan,
    actions: Vec<&'a ActionPlan>,
    /// As in a configuration: `arm_eventhub_namespace`.
    terraform_type: String,
    types: names::Types,
    examples: Vec<Example>,
    /// What the tests use.
    instance: Instance,
    /// What the pages show.
    plain: Instance,
}

impl<'a> Subject<'a> {
    fn new(target: &'a RustTarget, plan: &'a ResourcePlan, actions: Vec<&'a ActionPlan>, specs: &Specs) -> Self {
        let examples = Examples::load(plan, specs);
        Self {
            provider: &target.name,
            source: target.source(),
            plan,
            actions,
            terraform_type: terraform_type(&target.name, plan),
            types: names::Types::new(plan),
            instance: examples.best(plan),
            plain: examples.plainest(plan),
            examples: examples.usable,
        }
    }

    fn files(&self, catalog: &Catalog, specs: &Specs) -> Result<Vec<File>> {
        let module = format!("services/{}/src/{}", self.plan.service, names::module(&self.plan.name));
        let mut files = vec![
            File::generated(format!("{module}.rs"), resource::module(self)),
            File::generated(format!("{module}/tests.rs"), generated_tests::module(self)),
        ];
        files.extend(docs::files(self, catalog)?);
        for action in &self.actions {
            let path = format!("{module}/{}.rs", names::action_module(&action.suffix));
            files.push(File::generated(path, action::module(action)));
            files.extend(docs::action_pages(self, action, specs)?);
        }
        // An item's setting can't be made without that item, which has a test of its own.
        if self.plan.item.is_none() || !self.plan.setting {
            let parent = self.plan.item.as_ref().and_then(|item| catalog.get(&item.parent_type));
            files.extend(acceptance::files(self, parent.copied())?);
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
