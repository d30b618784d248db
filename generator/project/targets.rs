//! Calls the emitter of each configured target.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use miette::Result;

use super::{Planned, Problem, Project, Severity};
use crate::azurerm;
use crate::azurerm::regen::AzurermTarget;
use crate::azurerm::regen::Input;
use crate::azurerm::sdk::Binding;
use crate::files::File;
use crate::plan::gaps::Target;
use crate::rust;
use crate::spec::read::Specs;

pub struct Output {
    pub target: Target,
    /// From the project's folder.
    pub folder: PathBuf,
    pub files: Vec<File>,
    /// How many resources and items are among them.
    pub generated: usize,
    /// What to keep in the lock of the Go SDK, by resource.
    pub bindings: BTreeMap<String, Binding>,
    pub problems: Vec<Problem>,
}

/// An output folder as the lock has it.
pub fn locked_folder(folder: &Path) -> String {
    folder.to_string_lossy().replace('\\', "/")
}

impl Project {
    /// With `keep_stale`, nothing of earlier runs is taken away.
    pub(super) fn emit(&self, planned: &[Planned], specs: &Specs, keep_stale: bool) -> Result<Vec<Output>> {
        let mut outputs = Vec::new();
        if let Some(rust) = &self.config().targets.rust {
            let plans = planned.iter().filter_map(Planned::plan).sorted_by_key(|plan| &plan.name).collect_vec();
            let (actions, problems) = super::actions::plan(planned, specs);
            let files = rust::emit(&self.absolute_root()?, rust, &plans, &actions, specs)?;
            outputs.push(Output {
                target: Target::Rust,
                folder: rust.output.clone(),
                files,
                generated: plans.len(),
                bindings: BTreeMap::new(),
                problems,
            });
        }
        if let Some(azurerm) = &self.config().targets.azurerm {
            outputs.push(self.emit_go(azurerm, planned, specs, keep_stale)?);
        }
        Ok(outputs)
    }

    /// The files that earlier runs generated in a target's folder.
    pub(super) fn written(&self, target: Target) -> &[String] {
        self.lock.targets.get(&target).map_or(&[], |before| &before.files)
    }

    fn emit_go(&self, target: &AzurermTarget, planned: &[Planned], specs: &Specs, keep_stale: bool) -> Result<Output> {
        let folder = target.folder();
        let locked = |name: &str| self.lock.resources.get(name)?.go_sdk.as_ref();
        let inputs = planned.iter().filter_map(|planned| {
            let config = planned.config.filter(|config| !config.azurerm.skip)?;
            Some(Input { config, plan: planned.plan()?, knowledge: &self.knowledge, locked: locked(planned.name) })
        });
        let inputs = inputs.sorted_by_key(|input| &input.config.name).collect_vec();
        let written = if keep_stale { &[] } else { self.written(Target::Azurerm) };
        let mut emitted = azurerm::regen::emit(&self.root.join(&folder), target, &inputs, written, specs)?;

        let setting = |name: &str| {
            planned
                .iter()
                .filter(|found| found.name == name)
                .map(|found| found.setting.join(&["type"]))
                .next()
                .unwrap_or_default()
        };
        let (generated, mut problems) = (emitted.bindings.len(), Vec::new());
        for (name, cause) in &emitted.refusals {
            let is_mistake = cause.is_misconfiguration();
            let severity = if is_mistake || locked(name).is_some() { Severity::Failed } else { Severity::Blocked };
            let remedy = if is_mistake { "Correct the resource" } else { "Choose another version" };
            let help = format!("{remedy}, or set `azurerm.skip = true`.");
            problems.push(Problem::new(severity, setting(name), format!("`{name}` has no Go: {cause}"), help));
            emitted.bindings.extend(locked(name).map(|binding| (name.clone(), binding.clone())));
        }
        for (name, warning) in &emitted.warnings {
            let help = "`omit` leaves a property out without a warning.";
            problems.push(Problem::new(
                Severity::Blocked,
                setting(name),
                format!("in the Go for `{name}`, {warning}"),
                help,
            ));
        }
        Ok(Output {
            target: Target::Azurerm,
            folder,
            files: emitted.files,
            generated,
            bindings: emitted.bindings,
            problems,
        })
    }
}
