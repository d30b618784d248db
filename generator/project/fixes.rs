//! Patches that close a gap: adding one, and noticing that upstream has closed the gap itself.

use miette::{IntoDiagnostic, Result};
use toml_edit::{Array, Table, Value, value};

use super::Project;
use crate::plan::gaps::{self, Finding};
use crate::project::config::{self, Patch};
use crate::report::one_line;
use crate::spec::read::Specs;

impl Project {
    /// Appends the finding's patch to the configuration, a table for each file.
    pub fn add_fix(&self, finding: &Finding) -> Result<()> {
        let mut tables = Vec::new();
        for patch in &finding.patch {
            let mut operations = Array::new();
            for operation in &patch.operations {
                let inline = toml::Value::try_from(operation).into_diagnostic()?.to_string();
                let operation: Value = inline.parse().into_diagnostic()?;
                operations.push_formatted(operation.decorated("\n  ", ""));
            }
            operations.set_trailing_comma(true);
            operations.set_trailing("\n");
            let mut table = Table::from_iter([
                ("file", value(&*patch.file)),
                ("reason", value(one_line(&format!("{}: {}", finding.rule, finding.message)))),
                ("fixes", value(&finding.fingerprint)),
                ("operations", value(operations)),
            ]);
            // No later run has the traffic, so it would take the gap for closed.
            if gaps::rule(finding.rule).is_some_and(gaps::Rule::needs_traffic) {
                table.remove("fixes");
            }
            tables.push(table);
        }
        self.file.edit(|document| tables.into_iter().for_each(|table| config::append(document, "patch", table)))
    }

    /// Whether the pinned versions read the patch's file, and don't have the gap that it is for.
    pub(super) fn is_fixed_upstream(&self, patch: &Patch, specs: &Specs) -> bool {
        let Some(fingerprint) = &patch.fixes else { return false };
        let pinned = specs.pinned(&self.pins()).into_iter().flatten();
        let mut apis: Vec<_> = pinned.map(|resource| resource.api().clone()).collect();
        apis.retain(|api| api.own_files.iter().any(|file| **file == patch.file));
        !apis.is_empty()
            && !apis.iter().any(|api| gaps::has(specs, &self.knowledge.without_overrides(), api, fingerprint))
    }
}
