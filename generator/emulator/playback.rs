//! Answers for a resource with recorded replies, in place of the emulator's own.

use std::collections::{BTreeMap, VecDeque};

use serde_json::Value;

use super::http::{Address, Body, Refusal, Reply, Request};
use super::resource_id::ResourceId;
use crate::spec::model::ApiVersion;

/// The code of the refusal for a write that the tape doesn't have.
pub const NOT_RECORDED: &str = "NotRecorded";
/// How often the last attempt is played again, before a client that keeps trying is stopped.
const REPEATS: usize = 12;
const POLLS: &str = "/playback/polls/";

#[derive(Debug, Clone, PartialEq)]
pub struct Recorded {
    pub status: u16,
    /// A string is a body that was not JSON.
    pub body: Value,
}

/// One write and what followed it. In each list, the last reply repeats.
#[derive(Debug, Clone)]
pub struct Attempt {
    pub reply: Recorded,
    pub has_retry_after: bool,
    /// The replies at its `Azure-AsyncOperation`. Empty without that header, as is the next without `Location`.
    pub status_polls: Vec<Recorded>,
    pub location_polls: Vec<Recorded>,
    /// The replies to GETs from then on. Empty if they stay as they were.
    pub reads: Vec<Recorded>,
}

/// What one resource answers. Writes get the attempts in turn, whatever they send.
#[derive(Debug, Clone)]
pub struct Tape {
    pub read: Recorded,
    pub attempts: Vec<Attempt>,
    /// The attempts answer a DELETE, and not a PUT or a PATCH.
    pub deletes: bool,
}

struct Playing {
    tape: Tape,
    reads: VecDeque<Recorded>,
    writes: usize,
}

#[derive(Default)]
pub struct Player {
    playing: BTreeMap<(ResourceId, ApiVersion), Playing>,
    polls: Vec<VecDeque<Recorded>>,
}

impl Player {
    pub fn load(&mut self, id: &str, version: &ApiVersion, tape: Tape) {
        let playing = Playing { reads: [tape.read.clone()].into(), tape, writes: 0 };
        self.playing.insert((ResourceId::parse(id), version.clone()), playing);
    }

    /// `None` for a request that no tape is about.
    pub fn serve(&mut self, address: Address, request: &Request) -> Option<Reply> {
        if let Some(number) = request.path.strip_prefix(POLLS) {
            return next(self.polls.get_mut(number.parse::<usize>().ok()?)?);
        }
        let key = (ResourceId::new(&request.segments()), ApiVersion::new(&request.query_value("api-version")?));
        let Playing { tape, reads, writes } = self.playing.get_mut(&key)?;
        if request.method == "GET" {
            return next(reads);
        }
        let is_recorded = tape.deletes == (request.method == "DELETE") && *writes < tape.attempts.len() + REPEATS;
        let Some(attempt) = tape.attempts.get(*writes).or(tape.attempts.last()).filter(|_| is_recorded) else {
            let message = format!("The recording has no further {} here.", request.method);
            return Some(Refusal::new(400, NOT_RECORDED, message).into());
        };
        *writes += 1;
        if !attempt.reads.is_empty() {
            *reads = attempt.reads.iter().cloned().collect();
        }
        let mut reply = Reply::from(attempt.reply.clone());
        for (header, polls) in [("Azure-AsyncOperation", &attempt.status_polls), ("Location", &attempt.location_polls)]
        {
            if !polls.is_empty() {
                reply = reply.header(header, format!("{}{POLLS}{}", address.url(), self.polls.len()));
                self.polls.push(polls.iter().cloned().collect());
            }
        }
        Some(if attempt.has_retry_after { reply.header("Retry-After", "0") } else { reply })
    }
}

fn next(replies: &mut VecDeque<Recorded>) -> Option<Reply> {
    if replies.len() > 1 { replies.pop_front() } else { replies.front().cloned() }.map(Reply::from)
}

impl From<Recorded> for Reply {
    fn from(Recorded { status, body }: Recorded) -> Self {
        let body = match body {
            Value::Null => Body::Empty,
            Value::String(text) => Body::Page(text),
            json => Body::Json(json),
        };
        Self { body, ..Self::empty(status) }
    }
}
