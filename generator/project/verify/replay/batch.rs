//! Takes many episodes at once through their lives, a Terraform command for each round.

use std::collections::BTreeMap;

use itertools::Itertools;
use miette::Result;
use serde_json::{Value, json};

use super::case::{Case, Edit};
use super::redact::redact;
use super::tamper::tampered;
use super::verdict::{Check, Stage, Verdict};
use crate::emulator::{NOT_RECORDED, Recorded, Server, Tape};
use crate::plan::example::{Instance, Side, State, state_of};
use crate::project::recordings::{Refused, Turn};
use crate::project::verify::differences::Difference;
use crate::project::verify::progress::Progress;
use crate::project::verify::request;
use crate::project::verify::terraform::{Report, SAVE_PLAN, States, Terraform};
use crate::project::verify::writes::Writes;

pub struct Batch<'a> {
    cases: &'a [&'a Case<'a>],
    terraform: &'a Terraform,
    server: &'a Server,
    progress: &'a Progress,
    states: States,
    /// By label.
    checks: BTreeMap<&'a str, Vec<Check>>,
}

/// One case's part in a round.
#[derive(Clone, Copy)]
struct Part<'a> {
    case: &'a Case<'a>,
    config: &'a State,
    turn: &'a Turn,
    expected: &'a Value,
}

impl<'a> Part<'a> {
    fn new(case: &'a Case, Edit { config, turn, expected }: &'a Edit) -> Self {
        Self { case, config, turn, expected }
    }

    fn is_recorded_create(&self) -> bool {
        self.case.create.as_ref().is_some_and(|create| !create.is_made_up())
    }
}

impl<'a> Batch<'a> {
    pub fn new(
        cases: &'a [&'a Case<'a>],
        terraform: &'a Terraform,
        server: &'a Server,
        progress: &'a Progress,
    ) -> Self {
        Self { cases, terraform, server, progress, states: States::new(), checks: BTreeMap::new() }
    }

    pub fn run(mut self) -> Result<Vec<Verdict>> {
        let cases = self.cases;
        let parts = |edit: &dyn Fn(&'a Case) -> Option<&'a Edit>| {
            cases.iter().filter_map(|case| Some(Part::new(case, edit(case)?))).collect_vec()
        };
        self.write(Stage::Create, parts(&|case| case.refused.as_ref()))?;
        self.states.clear();
        let created = self.write(Stage::Create, parts(&|case| case.create.as_ref()))?;
        let recorded = created.iter().copied().filter(Part::is_recorded_create).collect_vec();
        let (settled, report) = self.plan(recorded.clone())?;
        self.tamper(&settled, &report)?;
        self.import(&recorded)?;

        let mut alive: BTreeMap<&str, Part> = created.iter().map(|part| (part.case.label.as_str(), *part)).collect();
        for round in 0..cases.iter().map(|case| case.updates.len()).max().unwrap_or_default() {
            let due = parts(&|case| case.updates.get(round).filter(|_| alive.contains_key(case.label.as_str())));
            let updated = self.write(Stage::Update, due)?;
            alive.extend(updated.iter().map(|part| (part.case.label.as_str(), *part)));
            self.plan(updated)?;
        }
        self.delete_from_outside(&alive.values().copied().collect_vec())?;
        let deletes = alive.values().filter_map(|part| Some(Part { turn: part.case.delete.as_ref()?, ..*part }));
        self.write(Stage::Destroy, deletes.collect())?;

        let verdict = |case: &&Case| Verdict {
            checks: self.checks.remove(case.label.as_str()).unwrap_or_default(),
            ..Verdict::new(case)
        };
        Ok(cases.iter().map(verdict).collect())
    }

    /// Applies each part, with the refusals that Azure gave first. Returns those whose write Azure carried out.
    fn write(&mut self, stage: Stage, parts: Vec<Part<'a>>) -> Result<Vec<Part<'a>>> {
        let (mut done, mut given_up) = (Vec::new(), Vec::new());
        let (report, writes) = self.apply(stage, &parts, true)?;
        for part in parts {
            let (Part { case, turn, .. }, error) = (part, report.errors.get(&part.case.label));
            let sent = writes
                .to(&case.path, case.plan.api_version())
                .filter(|write| write.method != "DELETE" || stage == Stage::Destroy)
                .count();
            let last_refusal = turn
                .refusals
                .get(sent.wrapping_sub(1))
                .or(turn.refusals.last().filter(|_| turn.success.is_none() && sent > 0));
            if let Some(refusal) = last_refusal {
                self.check(part, Stage::Refusal, untold(refusal, error));
            }
            if !turn.refusals.is_empty() && turn.success.is_some() && sent > 0 {
                self.check(part, Stage::Retry, last_refusal.and(error).cloned());
            }
            match (&turn.success, last_refusal) {
                (None, _) => {}
                (_, Some(_)) => given_up.push(part),
                _ => done.extend(self.judge_write(stage, part, &report, &writes).then_some(part)),
            }
        }
        if stage == Stage::Create {
            self.states.retain(|label, _| given_up.iter().all(|part| part.case.label != *label));
        }
        let (report, writes) = self.apply(stage, &given_up, false)?;
        done.extend(given_up.into_iter().filter(|part| self.judge_write(stage, *part, &report, &writes)));
        Ok(done)
    }

    fn apply(&mut self, stage: Stage, parts: &[Part], with_refusals: bool) -> Result<(Report, Writes)> {
        for Part { case, turn, .. } in parts {
            let refusals = turn.refusals.iter().filter(|_| with_refusals).map(|refused| &refused.attempt);
            let read = turn.before.clone().map_or_else(|| case.absent.clone(), found);
            let tape = Tape {
                read,
                attempts: refusals.chain(&turn.success).cloned().collect(),
                deletes: stage == Stage::Destroy,
            };
            self.server.play(&case.path, case.plan.api_version(), tape);
        }
        let command = if stage == Stage::Destroy { "destroy" } else { "apply" };
        Ok((self.command(stage, parts, &[command, "-auto-approve"])?, Writes::take(self.server)))
    }

    /// Whether the provider got as far as the write.
    fn judge_write(&mut self, stage: Stage, part: Part<'a>, report: &Report, writes: &Writes) -> bool {
        let (case, error) = (part.case, report.errors.get(&part.case.label).cloned());
        let mut sent = writes.to(&case.path, case.plan.api_version()).peekable();
        if stage == Stage::Destroy {
            self.check(part, stage, error.or_else(|| sent.peek().is_none().then(|| "no DELETE was sent".to_owned())));
            return true;
        }
        if stage == Stage::Create && !part.is_recorded_create() {
            return error.is_none();
        }
        let is_refused = error.is_some() && !report.started.contains(&case.label);
        self.check(part, Stage::Validate, error.clone().filter(|_| is_refused));
        let replaces = report.actions.get(&case.label).is_some_and(|action| action == "replace");
        if stage == Stage::Update && !is_refused {
            let failure = "Azure made the update in place, and the provider would replace the resource";
            self.check(part, Stage::InPlace, replaces.then(|| failure.to_owned()));
        }
        if is_refused || replaces {
            return false;
        }
        // A change that needs both a PUT and a PATCH is spread over them.
        let lost = sent.map(|write| request::lost(case.plan, part.expected, write.body.as_ref().unwrap_or_default()));
        let lost = lost.reduce(|lost, also| lost.into_iter().filter(|path| also.contains(path)).collect());
        let lost = lost.unwrap_or_else(|| request::lost(case.plan, part.expected, &json!({})));
        self.check(part, Stage::Request, request::describe(&lost));
        self.check(part, stage, error.clone());
        error.is_none() || stage == Stage::Update
    }

    /// Returns the parts whose plan is empty.
    fn plan(&mut self, mut parts: Vec<Part<'a>>) -> Result<(Vec<Part<'a>>, Report)> {
        parts.iter().for_each(|part| self.show(part, found(part.turn.after.clone().unwrap_or_default())));
        let report = self.command(Stage::Plan, &parts, &["plan", SAVE_PLAN])?;
        let differences = self.differences(&report)?;
        parts.retain(|part| {
            let failure = self.judge_plan(*part, &report, &differences, |_| true);
            self.check(*part, Stage::Plan, failure.clone());
            failure.is_none()
        });
        Ok((parts, report))
    }

    fn import(&mut self, parts: &[Part<'a>]) -> Result<()> {
        parts.iter().for_each(|part| self.show(part, found(part.turn.after.clone().unwrap_or_default())));
        let states = std::mem::take(&mut self.states);
        let report = self.command(Stage::Import, parts, &["plan", SAVE_PLAN])?;
        self.states = states;
        let differences = self.differences(&report)?;
        for part in parts {
            let replied = part.turn.after.as_ref().map(|reply| state_of(part.case.plan, reply, Side::Reply)).into();
            let failure =
                self.judge_plan(*part, &report, &differences, |difference| !difference.is_unreturned(&replied));
            self.check(*part, Stage::Import, failure);
        }
        Ok(())
    }

    /// What is wrong with a plan, in which only a difference that `counts` is wrong.
    fn judge_plan(
        &mut self,
        part: Part<'a>,
        report: &Report,
        differences: &BTreeMap<String, Vec<Difference>>,
        counts: impl Fn(&Difference) -> bool,
    ) -> Option<String> {
        let label = &part.case.label;
        if let Some(error) = report.errors.get(label) {
            return Some(error.clone());
        }
        let action = report.actions.get(label).filter(|action| *action != "import");
        let all = differences.get(label).map_or(&[][..], Vec::as_slice);
        let changed =
            all.iter().filter(|difference| counts(difference)).map(|it| format!("`{}`", it.address)).join(", ");
        let failure = action.map(|action| format!("it would {action} the resource, for {changed}"));
        self.check(part, Stage::InPlace, failure.clone().filter(|_| action.is_some_and(|action| action == "replace")));
        failure.filter(|_| !changed.is_empty() || all.is_empty() || action.is_some_and(|action| action != "update"))
    }

    /// A change to a create-only value plans nothing, so a new warning counts too.
    fn tamper(&mut self, parts: &[Part<'a>], untouched: &Report) -> Result<()> {
        let changes = parts.iter().filter_map(|part| Some((*part, tampered(part.case, part.case.create.as_ref()?)?)));
        let (parts, changes): (Vec<_>, Vec<_>) = changes.unzip();
        parts.iter().zip(&changes).for_each(|(part, (_, reply))| self.show(part, found(reply.clone())));
        let report = self.command(Stage::Drift, &parts, &["plan"])?;
        for (part, (pointer, _)) in parts.into_iter().zip(changes) {
            let label = &part.case.label;
            let is_seen =
                report.actions.contains_key(label) || report.warnings.get(label) != untouched.warnings.get(label);
            let unseen = || (!is_seen).then(|| format!("a change of `{pointer}` plans nothing"));
            self.check(part, Stage::Drift, report.errors.get(label).cloned().or_else(unseen));
        }
        Ok(())
    }

    fn delete_from_outside(&mut self, parts: &[Part<'a>]) -> Result<()> {
        let parts = parts.iter().copied().filter(|part| part.case.gone.is_some()).collect_vec();
        parts.iter().for_each(|part| part.case.gone.iter().for_each(|gone| self.show(part, gone.clone())));
        let report = self.command(Stage::Deleted, &parts, &["plan"])?;
        for part in parts {
            let label = &part.case.label;
            let is_created = report.actions.get(label).is_some_and(|action| action == "create");
            let unseen = || (!is_created).then(|| "no create is planned".to_owned());
            self.check(part, Stage::Deleted, report.errors.get(label).cloned().or_else(unseen));
        }
        Ok(())
    }

    fn differences(&self, report: &Report) -> Result<BTreeMap<String, Vec<Difference>>> {
        let is_empty = report.actions.values().all(|action| action == "import");
        if is_empty { Ok(BTreeMap::new()) } else { self.terraform.differences() }
    }

    fn show(&self, Part { case, .. }: &Part, read: Recorded) {
        self.server.play(&case.path, case.plan.api_version(), Tape { read, attempts: Vec::new(), deletes: false });
    }

    fn command(&mut self, stage: Stage, parts: &[Part], arguments: &[&str]) -> Result<Report> {
        self.progress.enter(stage);
        let resources = parts.iter().map(|Part { case, config, .. }| {
            let instance = Instance::new(case.plan, case.id.clone(), (*config).clone());
            // Where an API takes a client ID, the provider looks it up.
            if let Some((client_id, id)) = &instance.client_id {
                self.server.seed(id, json!({ "id": id, "properties": { "clientId": client_id } }));
            }
            (case.label.clone(), self.terraform.declare(case.plan, &case.label, &instance, stage == Stage::Import))
        });
        let mut report = self.terraform.run(resources.collect(), &mut self.states, arguments)?;
        // An error that several resources share may quote any of them.
        let told = report.errors.clone();
        for (label, error) in &mut report.errors {
            let others =
                parts.iter().filter(|part| part.case.label != *label && told.get(&part.case.label) == told.get(label));
            *error = others.fold(error.clone(), |error, other| redact(other.case.episode, &error));
        }
        Ok(report)
    }

    fn check(&mut self, Part { case, turn, .. }: Part<'a>, stage: Stage, failure: Option<String>) {
        let failure = failure.map(|message| redact(case.episode, &message));
        self.checks.entry(&case.label).or_default().push(Check { stage, step: turn.step, failure });
    }
}

fn found(body: Value) -> Recorded {
    Recorded { status: 200, body }
}

/// What is wrong with the provider's `error`, if it doesn't give Azure's reason.
fn untold(Refused { attempt, reason }: &Refused, error: Option<&String>) -> Option<String> {
    let Some(error) = error else { return Some("Azure refused it, and the provider reported success".to_owned()) };
    let said = ["code", "message"].into_iter().find_map(|name| first_text(reason, name));
    // A provider may still be waiting for a conflict or a throttle to pass when the recording ends.
    let is_waiting = error.contains(NOT_RECORDED) && matches!(attempt.reply.status, 409 | 429);
    let is_told = said.is_none_or(|said| error.contains(said)) || is_waiting;
    (!is_told).then(|| format!("Azure's reason is not in the error: {error}"))
}

/// The outermost text of this name.
fn first_text<'a>(json: &'a Value, name: &str) -> Option<&'a str> {
    let members = json.as_object()?;
    let own = members.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).and_then(|(_, text)| text.as_str());
    own.or_else(|| members.values().find_map(|member| first_text(member, name)))
}
