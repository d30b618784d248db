//! Keeps recorded values out of reports, since any of them may be a secret.

use std::cmp::Reverse;

use itertools::Itertools;
use serde_json::Value;

use crate::project::recordings::Episode;

const STRUCK: &str = "(recorded)";
/// Anything shorter would strike out the words around it.
const SHORTEST: usize = 4;

/// `message` without the episode's values. The codes of Azure's errors stay.
pub fn redact(episode: &Episode, message: &str) -> String {
    // An escape would join the word that follows it.
    let message = ["\\n", "\\r", "\\t"].iter().fold(message.to_owned(), |text, escape| text.replace(escape, " "));
    let mut values = Vec::new();
    for step in &episode.steps {
        strings(&step.request, false, &mut values);
        strings(&step.reply, step.status >= 400 || step.has_failed(), &mut values);
    }
    let longest_first = values.iter().filter(|value| value.len() >= SHORTEST).sorted_by_key(|it| Reverse(it.len()));
    let message = longest_first.fold(message, |message, value| without(&message, value));
    // A message may quote a part of a value, or escape some of it.
    let is_part = |word: &str| {
        let is_plain = word.len() < 16 && word.chars().all(|c| c.is_ascii_alphabetic());
        word.len() >= SHORTEST && !is_plain && values.iter().any(|value| value.contains(word))
    };
    let words = message.split(|c: char| !c.is_alphanumeric()).filter(|word| is_part(word)).unique();
    words.fold(message.clone(), |message, word| without(&message, word))
}

/// Strikes out `value`, except inside a longer word.
fn without(message: &str, value: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut struck, mut end) = (String::new(), 0);
    for (start, _) in message.match_indices(value) {
        if !message[..start].ends_with(is_word) && !message[start + value.len()..].starts_with(is_word) {
            struck.extend([&message[end..start], STRUCK]);
            end = start + value.len();
        }
    }
    struck + &message[end..]
}

fn strings<'a>(json: &'a Value, is_error: bool, found: &mut Vec<&'a str>) {
    match json {
        Value::String(text) => found.push(text),
        Value::Array(items) => items.iter().for_each(|item| strings(item, is_error, found)),
        Value::Object(members) => {
            let values = members.iter().filter(|(name, _)| !(is_error && name.eq_ignore_ascii_case("code")));
            values.for_each(|(_, member)| strings(member, is_error, found));
        }
        _ => {}
    }
}
