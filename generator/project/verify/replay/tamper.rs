//! A small but real change to a reply, as someone might make behind Terraform's back.

use itertools::Itertools;
use serde_json::Value;

use super::case::{Case, Edit};
use crate::plan::ResourcePlan;
use crate::plan::example::{Side, State, state_of, walk};
use crate::project::recordings::plain;
use crate::report::fingerprint;

/// Nobody can change these.
const FIXED: [&str; 4] = ["/id", "/name", "/type", "/location"];

/// The pointer of one value that the create sent, and the reply with that value changed. The episode's ID chooses.
pub fn tampered(case: &Case, create: &Edit) -> Option<(String, Value)> {
    let reply = create.turn.after.as_ref()?;
    let mut changes = Vec::new();
    collect("", &create.expected, reply, &mut changes);
    let seeded = changes.into_iter().sorted_by_cached_key(|(pointer, _)| fingerprint([&case.episode.id, pointer]));
    let arguments = state_of(case.plan, reply, Side::Request);
    seeded.filter(|(pointer, _)| !FIXED.contains(&pointer.as_str())).find_map(|(pointer, value)| {
        let mut changed = reply.clone();
        *changed.pointer_mut(&pointer)? = value;
        let others = state_of(case.plan, &changed, Side::Request);
        (others != arguments && secrets(case.plan, &others) == secrets(case.plan, &arguments))
            .then_some((pointer, changed))
    })
}

/// Replies hide or encrypt these, so a change in one tells nothing.
fn secrets(plan: &ResourcePlan, state: &State) -> Vec<Value> {
    let mut found = Vec::new();
    walk(plan, plan.root(), state, &mut |attribute, value| found.extend(attribute.sensitive.then(|| value.clone())));
    found
}

/// Another value for each part of `got` that answers a part of `sent`.
fn collect(pointer: &str, sent: &Value, got: &Value, changes: &mut Vec<(String, Value)>) {
    let other = match (sent, got) {
        (Value::Object(members), Value::Object(_)) => {
            for (name, sent) in members {
                let token = json_patch::jsonptr::Token::new(name);
                collect(&format!("{pointer}/{}", token.encoded()), sent, &got[name], changes);
            }
            None
        }
        (Value::Array(items), Value::Array(replied)) => {
            for (index, (sent, got)) in items.iter().zip(replied).enumerate() {
                collect(&format!("{pointer}/{index}"), sent, got, changes);
            }
            replied.get(1..).filter(|_| items.len() == replied.len()).map(Value::from)
        }
        // A recorder's placeholder for a secret is no answer to what was sent.
        _ if !plain(got).contains(&plain(sent)) => None,
        (_, Value::Bool(flag)) => Some((!flag).into()),
        (_, Value::Number(number)) => number.as_i64().map(|whole| whole.wrapping_add(1).into()),
        (_, Value::String(text)) => with_another_ending(text).map(Value::from),
        _ => None,
    };
    changes.extend(other.map(|other| (pointer.to_owned(), other)));
}

/// The text with another last letter or digit.
fn with_another_ending(text: &str) -> Option<String> {
    let place = text.rfind(|c: char| c.is_ascii_alphanumeric())?;
    let other = match text.as_bytes()[place] {
        b'7' => "8",
        b'0'..=b'9' => "7",
        b'q' | b'Q' => "w",
        _ => "q",
    };
    Some([&text[..place], other, &text[place + 1..]].concat())
}
