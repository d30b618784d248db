//! Takes many cases at once through create, plan, import and destroy.

use std::collections::BTreeMap;

use miette::Result;
use serde_json::json;

use super::case::Case;
use super::request;
use super::verdict::{Failure, Stage, Verdict};
use crate::emulator::Server;
use crate::plan::example::{SUBSCRIPTION, invent};
use crate::project::verify::progress::Progress;
use crate::project::verify::terraform::{Report, States, Terraform};
use crate::project::verify::writes::Writes;

pub struct Batch<'a> {
    cases: &'a [&'a Case<'a>],
    terraform: &'a Terraform,
    emulator: &'a Server,
    progress: &'a Progress,
    states: States,
    /// By label. A case that has failed takes no further part.
    failures: BTreeMap<&'a str, Failure>,
}

impl<'a> Batch<'a> {
    pub fn new(
        cases: &'a [&'a Case<'a>],
        terraform: &'a Terraform,
        emulator: &'a Server,
        progress: &'a Progress,
    ) -> Self {
        Self { cases, terraform, emulator, progress, states: States::new(), failures: BTreeMap::new() }
    }

    pub fn run(mut self) -> Result<Vec<Verdict>> {
        // Where an API takes a client ID, the provider looks it up.
        let usual = (json!(SUBSCRIPTION), invent::IDENTITY_ID.to_owned());
        for (client_id, id) in [&usual].into_iter().chain(self.cases.iter().flat_map(|case| &case.instance.client_id)) {
            self.emulator.seed(id, json!({ "id": id, "properties": { "clientId": client_id } }));
        }
        self.judge(Stage::Create, |case| case.lacks_block.then(|| "its identity or key has no block".to_owned()));
        let (_, created) = self.stage(Stage::Create, &["apply", "-auto-approve"])?;
        self.judge(Stage::Request, |case| match created.to(&case.id(), case.plan.api_version()).next() {
            Some(request) => request::difference(case, request.body.as_ref().unwrap_or_default()),
            None => Some("nothing was written to its ID".to_owned()),
        });

        let (plan, _) = self.stage(Stage::Plan, &["plan"])?;
        self.judge(Stage::Plan, |case| {
            plan.actions.get(&case.plan.name).map(|action| format!("the next plan would {action} it"))
        });

        self.states.clear();
        let (import, imported) = self.stage(Stage::Import, &["apply", "-auto-approve"])?;
        self.judge(Stage::Import, |case| match import.actions.get(&case.plan.name).map(String::as_str) {
            Some("import") => None,
            // What replies leave out can only be sent again.
            Some("update") if case.sets(|attribute| attribute.unreturned || attribute.sensitive) => None,
            // Only a write shows which items are the service's own.
            Some("update") if case.gains_items() => None,
            Some("update") => {
                imported.to(&case.id(), case.plan.api_version()).next().map(|_| "importing it rewrote it".to_owned())
            }
            action => Some(format!("importing it would {} it", action.unwrap_or("not touch"))),
        });

        let (_, destroyed) = self.stage(Stage::Destroy, &["destroy", "-auto-approve"])?;
        self.judge(Stage::Destroy, |case| {
            let is_deleted =
                destroyed.to(&case.id(), case.plan.api_version()).any(|request| request.method == "DELETE");
            (case.plan.operations.delete.is_some() && !is_deleted).then(|| "no DELETE was sent".to_owned())
        });
        Ok(self.cases.iter().map(|case| Verdict::new(case, self.failures.remove(&*case.plan.name))).collect())
    }

    /// Runs a command on the cases that are left.
    fn stage(&mut self, stage: Stage, arguments: &[&str]) -> Result<(Report, Writes)> {
        self.progress.enter(stage);
        let declare =
            |case: &Case| (case.plan.name.clone(), case.configuration(self.terraform, stage == Stage::Import));
        let resources = self.remaining().map(declare).collect();
        let report = self.terraform.run(resources, &mut self.states, arguments)?;
        self.judge(stage, |case| report.errors.get(&case.plan.name).cloned());
        Ok((report, Writes::take(self.emulator)))
    }

    fn remaining(&self) -> impl Iterator<Item = &'a Case<'a>> {
        self.cases.iter().copied().filter(|case| !self.failures.contains_key(&*case.plan.name))
    }

    /// Fails each remaining case that `fault` has something to say of.
    fn judge(&mut self, stage: Stage, fault: impl Fn(&Case) -> Option<String>) {
        let failed =
            self.remaining().filter_map(|case| Some((&*case.plan.name, Failure { stage, message: fault(case)? })));
        self.failures.extend(failed.collect::<Vec<_>>());
    }
}
