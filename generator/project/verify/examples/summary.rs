//! The figures of a run.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::case::Kind;
use super::verdict::Verdict;
use crate::plan::example::{Examples, Flaw};
use crate::plan::{ResourcePlan, Role, Type};
use crate::project::verify::share::Share;
use crate::report::{Block, Table, View, count};

#[derive(Serialize)]
pub struct Summary {
    types: usize,
    types_without_examples: usize,
    types_with_only_invalid_examples: usize,
    examples: usize,
    invalid_examples: BTreeMap<Flaw, usize>,
    /// Of the fields that hold no further attributes, at any depth.
    raw_json_fields: Share,
    /// Of the types with a usable example.
    passed_example: Share,
    /// Of the types with an identity or a direct key.
    passed_blocks: Share,
    results: Vec<Verdict>,
}

impl Summary {
    pub(super) fn new(subjects: &[(&ResourcePlan, &Examples)], results: Vec<Verdict>) -> Self {
        let examples = || subjects.iter().map(|(_, examples)| *examples);
        let unusable = || examples().filter(|examples| examples.usable.is_empty());
        let attributes = subjects.iter().flat_map(|(plan, _)| plan.walk()).map(|placed| placed.attribute);
        let fields = attributes.filter(|attribute| attribute.role == Role::Field && attribute.kind.object().is_none());
        let passed =
            |kind| results.iter().filter(|found| found.kind == kind).map(|found| found.failure.is_none()).collect();
        Self {
            types: subjects.len(),
            types_without_examples: unusable().filter(|examples| examples.flaws.is_empty()).count(),
            types_with_only_invalid_examples: unusable().filter(|examples| !examples.flaws.is_empty()).count(),
            examples: examples().map(|examples| examples.usable.len() + examples.flaws.len()).sum(),
            invalid_examples: examples().flat_map(|examples| &examples.flaws).copied().counts().into_iter().collect(),
            raw_json_fields: fields.map(|field| *field.kind.element() == Type::Json).collect(),
            passed_example: passed(Kind::Example),
            passed_blocks: passed(Kind::Blocks),
            results,
        }
    }

    pub fn all_passed(&self) -> bool {
        self.results.iter().all(|verdict| verdict.failure.is_none())
    }

    pub fn view(&self) -> View {
        let rows = self.results.iter().filter_map(|verdict| {
            let failure = verdict.failure.as_ref()?;
            let kind = if verdict.kind == Kind::Example { "example" } else { "blocks" };
            Some(vec![verdict.resource.clone(), kind.to_owned(), failure.stage.to_string(), failure.message.clone()])
        });
        let failures = Table { columns: vec!["resource", "with", "failed at", "because"], rows: rows.collect() };
        let invalid = Share { count: self.invalid_examples.values().sum(), of: self.examples };
        let kinds = self.invalid_examples.iter().map(|(flaw, examples)| format!("; {flaw} {examples}")).join("");
        let facts = vec![
            ("Passed with their own example", self.passed_example.to_string()),
            ("Passed with identity and key blocks", self.passed_blocks.to_string()),
            ("Types without an example", self.types_without_examples.to_string()),
            ("Types with only invalid examples", self.types_with_only_invalid_examples.to_string()),
            ("Invalid examples", format!("{invalid}{kinds}")),
            ("Fields that are raw JSON", self.raw_json_fields.to_string()),
        ];
        let (types, failed) = (count(self.types, "type"), count(failures.rows.len(), "configuration"));
        let summary = format!("Of {types} run against the emulator, {failed} failed.");
        View::new("Examples under Terraform", summary, vec![Block::Table(failures), Block::Facts(facts)])
    }
}
