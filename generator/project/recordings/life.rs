//! An episode as a provider would meet it: each distinct write, with Azure's answers to it.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Episode, Role, Step};
use crate::emulator::{Attempt, Recorded};

#[derive(Default)]
pub struct Life {
    /// The PUTs and PATCHes whose end the recording shows.
    pub writes: Vec<Turn>,
    pub delete: Option<Turn>,
    /// What a GET answered before the resource was made.
    pub absent: Option<Recorded>,
    /// What Azure answered once it was deleted.
    pub gone: Option<Recorded>,
}

/// One request, however often the client sent it.
#[derive(Clone)]
pub struct Turn {
    /// Its first place among the episode's steps.
    pub step: usize,
    pub is_put: bool,
    pub request: Value,
    /// `None` for a create.
    pub before: Option<Value>,
    /// The attempts that Azure refused or failed.
    pub refusals: Vec<Refused>,
    /// The attempt that Azure carried out.
    pub success: Option<Attempt>,
    /// The last that was seen of the resource, before anything else wrote to it.
    pub after: Option<Value>,
    pub made_up: BTreeSet<MadeUp>,
}

#[derive(Clone)]
pub struct Refused {
    pub attempt: Attempt,
    /// The body that tells why.
    pub reason: Value,
}

/// What a replay needs, and the recording lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MadeUp {
    /// The resource was there before the recording began.
    Create,
    /// No GET follows the write, so its own reply stands in.
    Read,
    /// The client stopped polling, or polled another URL.
    EndOfOperation,
    /// No GET asked for the name before the create.
    NotFound,
}

impl Life {
    pub fn of(episode: &Episode) -> Self {
        let (mut life, mut shown, mut first) = (Self::default(), None, 0);
        let runs = episode.steps.chunk_by(|_, next| !next.is_write()).collect_vec();
        let is_same = |a: &&[Step], b: &&[Step]| a[0].method == b[0].method && a[0].request == b[0].request;
        for runs in runs.chunk_by(is_same) {
            let steps = || runs.iter().copied().flatten();
            let absence = || steps().rfind(|step| step.is_absence()).map(Step::recorded);
            match runs[0][0].method.as_str() {
                _ if !runs[0][0].is_write() => life.absent = absence(),
                "DELETE" if shown.is_some() => {
                    let turn = Turn::of(first, runs, shown.clone());
                    let is_over = turn.success.is_some();
                    life.delete = Some(turn);
                    if is_over {
                        life.gone = absence().or_else(|| steps().find(|step| step.status == 404).map(Step::recorded));
                        break;
                    }
                }
                "PUT" | "PATCH" => {
                    let turn = Turn::of(first, runs, shown.clone());
                    shown = turn.after.clone().or(shown);
                    // A body that was no JSON is cut short.
                    let is_whole = (turn.is_put || turn.before.is_some()) && !turn.request.is_string();
                    life.writes
                        .extend((is_whole && (turn.success.is_some() || !turn.refusals.is_empty())).then_some(turn));
                }
                _ => {}
            }
            shown = steps().rfind(|step| step.is_read() && step.is_settled()).map(|step| step.reply.clone()).or(shown);
            first += steps().count();
        }
        life
    }
}

impl Turn {
    /// Each run is a write and the steps up to the next.
    fn of(step: usize, runs: &[&[Step]], before: Option<Value>) -> Self {
        let (is_put, request) = (runs[0][0].method == "PUT", runs[0][0].request.clone());
        let (refusals, success, after, made_up) = Default::default();
        let mut turn = Self { step, is_put, request, before, refusals, success, after, made_up };
        for (index, run) in runs.iter().enumerate() {
            if let Some(reason) = refusal(run) {
                let attempt = attempt(run, reason, &mut turn.made_up);
                turn.refusals.push(Refused { attempt, reason: reason.clone() });
            } else if run[0].method == "DELETE" {
                turn.success = Some(deletion(run, &mut turn.made_up));
                break;
            } else if let Some(shown) = turn.result(run) {
                let mut attempt = attempt(run, &shown, &mut turn.made_up);
                if attempt.status_polls.is_empty() && attempt.location_polls.is_empty() && !run[0].is_settled() {
                    let running = run.iter().filter(|step| step.is_read()).take_while(|step| !step.is_settled());
                    attempt.reads.extend(running.map(Step::recorded));
                }
                attempt.reads.push(Recorded { status: 200, body: shown.clone() });
                let own = runs[index..].iter().copied().flatten().take_while(|step| step.role != Role::Aside);
                let last = own.filter(|step| step.is_read() && step.is_settled()).last();
                // The first read may lag behind the write.
                attempt.reads.extend(last.map(Step::recorded));
                (turn.success, turn.after) = (Some(attempt), Some(last.map_or(shown, |step| step.reply.clone())));
                break;
            }
        }
        // A recording that goes on to an attempt whose end it lacks doesn't show that the request was refused.
        if turn.success.is_none() && turn.refusals.len() < runs.len() {
            turn.refusals.clear();
        }
        turn
    }

    /// The resource as the write left it. What follows an action or a child's write may be their doing.
    fn result(&mut self, run: &[Step]) -> Option<Value> {
        let own = || run.iter().take_while(|step| step.role != Role::Aside);
        let is_done = |step: &&Step| step.is_resource() && step.is_settled();
        if let Some(read) = own().filter(is_done).find(|step| step.is_read()) {
            return Some(read.reply.clone());
        }
        let found = own().filter(is_done).last().or_else(|| run.iter().filter(is_done).find(|step| step.is_read()));
        let has_ended = run.iter().any(|step| step.role == Role::Poll && step.says("status", "Succeeded"));
        // The first reply to an update may still show the old values.
        let found = found.or(run.first().filter(|put| put.is_resource() && has_ended && self.before.is_none()))?;
        self.made_up.extend((!found.is_read()).then_some(MadeUp::Read));
        let mut body = found.reply.clone();
        if let Some(state) = body.pointer_mut("/properties/provisioningState").filter(|_| !found.is_settled()) {
            *state = "Succeeded".into();
        }
        Some(body)
    }
}

/// The body that tells why Azure refused or failed the write.
pub fn refusal(run: &[Step]) -> Option<&Value> {
    let (write, last_poll) = (&run[0], run.iter().rfind(|step| step.role == Role::Poll));
    if write.status >= 400 {
        let is_absence = write.method == "GET" || write.method == "DELETE" && write.status == 404;
        return (!is_absence).then_some(&write.reply);
    }
    let own = run.iter().take_while(|step| step.role != Role::Aside);
    let last = last_poll.or(own.filter(|step| step.is_resource() && write.method != "DELETE").last())?;
    (last.has_failed() || matches!(last.status, 400..=403 | 405..=499)).then_some(&last.reply)
}

fn deletion(run: &[Step], made_up: &mut BTreeSet<MadeUp>) -> Attempt {
    let gets = run.iter().filter(|step| step.role == Role::Resource && step.method == "GET" && step.status < 500);
    let mut reads = gets.map(Step::recorded).collect_vec();
    if reads.last().is_none_or(|last| matches!(last.status, 200 | 202)) {
        reads.push(not_found());
    }
    Attempt { reads, ..attempt(run, &Value::Null, made_up) }
}

pub fn not_found() -> Recorded {
    Recorded { status: 404, body: json!({ "error": { "code": "ResourceNotFound", "message": "There is none." } }) }
}

/// A write's reply and its polls. `result` ends the polls where the recording doesn't.
fn attempt(run: &[Step], result: &Value, made_up: &mut BTreeSet<MadeUp>) -> Attempt {
    let (write, has_failed) = (&run[0], refusal(run).is_some());
    let (status_url, location) = (write.polling_path("azure-asyncoperation"), write.polling_path("location"));
    let polls = || run.iter().filter(|step| step.role == Role::Poll);
    let of_status = |step: &&Step| status_url.is_some_and(|url| url.eq_ignore_ascii_case(step.path()));
    let ended = |polls: Vec<&Step>, end: Recorded| {
        let is_ended = polls.last().is_some_and(|last| last.ends_operation());
        (polls.into_iter().map(Step::recorded).chain((!is_ended).then_some(end)).collect_vec(), is_ended)
    };
    let status = json!({ "status": if has_failed { "Failed" } else { "Succeeded" }, "error": result["error"] });
    let by_status =
        status_url.map(|_| ended(polls().filter(of_status).collect(), Recorded { status: 200, body: status }));
    let end = Recorded { status: if has_failed { 400 } else { 200 }, body: result.clone() };
    let by_location = location.map(|_| ended(polls().filter(|step| !of_status(step)).collect(), end));
    if by_status
        .as_ref()
        .or(by_location.as_ref().filter(|_| !write.is_settled()))
        .is_some_and(|(_, is_ended)| !is_ended)
    {
        made_up.insert(MadeUp::EndOfOperation);
    }
    let [status_polls, location_polls] = [by_status, by_location].map(|polls| polls.unwrap_or_default().0);
    let failed = run.iter().filter(|step| has_failed && step.is_read() && step.has_failed());
    Attempt {
        reply: write.recorded(),
        has_retry_after: write.header("retry-after").is_some(),
        status_polls,
        location_polls,
        reads: failed.map(Step::recorded).collect(),
    }
}
