//! The writes of an episode, each with the resource before and after it.

use serde_json::Value;

use super::{Episode, Role, Step};

pub struct Write<'a> {
    pub request: &'a Value,
    /// `None` for a create.
    pub before: Option<&'a Value>,
    pub outcome: Outcome<'a>,
}

pub enum Outcome<'a> {
    /// With the resource as a GET then showed it.
    Read(&'a Value),
    /// With the write's own reply, which may lack what is not done yet.
    Accepted(&'a Value),
    /// With the error's body.
    Refused(&'a Value),
}

pub fn writes(episode: &Episode) -> Vec<Write<'_>> {
    let (mut writes, mut before) = (Vec::new(), None);
    for steps in episode.steps.chunk_by(|_, next| !next.is_write()) {
        let last_read = steps.iter().rfind(|step| step.is_read());
        let last_read = last_read.map(|step| &step.reply);
        if !matches!(steps[0].method.as_str(), "PUT" | "PATCH") || !steps[0].is_write() {
            before = last_read;
            continue;
        }
        // What follows an action or a child's write may be their doing.
        let own = || steps.iter().take_while(|step| step.role != Role::Aside);
        let own_read = own().filter(|step| step.is_read()).last();
        let reply = own().filter(|step| step.is_resource()).last().map_or(&Value::Null, |step| &step.reply);
        let outcome = match (own().find(|step| is_refusal(step)), own_read) {
            (Some(refusal), _) => Outcome::Refused(&refusal.reply),
            (None, Some(read)) => Outcome::Read(&read.reply),
            (None, None) => Outcome::Accepted(reply),
        };
        let after = match outcome {
            Outcome::Refused(_) => before,
            _ => Some(Some(reply).filter(|reply| reply.is_object()).unwrap_or(&steps[0].request)),
        };
        writes.push(Write { request: &steps[0].request, before, outcome });
        before = last_read.or(after);
    }
    writes
}

fn is_refusal(step: &Step) -> bool {
    let state =
        if step.role == Role::Poll { &step.reply["status"] } else { &step.reply["properties"]["provisioningState"] };
    let is_read = step.role == Role::Resource && step.method == "GET" || step.role == Role::Poll && step.status == 404;
    step.status >= 400 && !is_read || state.as_str().is_some_and(|state| state.eq_ignore_ascii_case("Failed"))
}
