//! Tells a POST that only reads from one that changes something. In doubt, it changes something.

use crate::plan::names::snake;
use crate::spec::model::Operation;

const READING: [&str; 6] = ["list", "get", "retrieve", "fetch", "show", "read"];
/// These rule an action out wherever they stand in its name.
const CHANGING: &str = "create generate regenerate rotate reset renew refresh revoke update delete purge write";
/// These do so at the start of its name or description. Further on they are mostly nouns, as in `getSyncStatus`.
const STARTING: &str = "acquire activate add apply approve begin cancel change deactivate disable enable execute \
    failover import initiate invoke issue migrate move register remove restart restore run send set start stop submit \
    sync trigger upgrade";

/// `segment` is the last of its path.
pub fn only_reads(operation: &Operation, segment: &str) -> bool {
    let [name, id] = [words(operation, segment), snake(method_of(operation))];
    let first = |words: &str| words.split('_').next().unwrap_or_default().to_owned();
    let description = operation.description.trim_start_matches("Description for ");
    let told = description.split(|c: char| !c.is_ascii_alphabetic()).find(|word| !word.is_empty());
    let told = told.unwrap_or_default().to_ascii_lowercase();
    let is_changing = |word: &str| CHANGING.split(' ').any(|verb| verb == word);
    let starts_a_change = |word: &String| {
        let mut verbs = CHANGING.split(' ').chain(STARTING.split_whitespace());
        verbs.any(|verb| matches!(word.strip_prefix(verb), Some("" | "s")))
    };
    let is_also_for_a_change = description.contains("used to update");
    [&name, &id].into_iter().any(|words| READING.contains(&first(words).as_str()))
        && !name.split('_').chain(id.split('_')).any(is_changing)
        && ![first(&name), first(&id), told].iter().any(starts_a_change)
        && !is_also_for_a_change
        && operation.response(201).is_none()
}

/// A segment in snake_case. Paths match in any letter case, so `listkeys` is `list_keys` too.
pub fn words(operation: &Operation, segment: &str) -> String {
    let method = method_of(operation);
    let in_id = method.to_ascii_lowercase().find(segment).map(|start| &method[start..start + segment.len()]);
    let name = snake(in_id.unwrap_or(segment));
    let parted = ["list", "get"].into_iter().find_map(|verb| {
        let rest = name.strip_prefix(verb).filter(|rest| rest.len() > 2 && !name.contains('_'))?;
        Some(format!("{verb}_{rest}"))
    });
    parted.unwrap_or(name)
}

pub fn is_bare_verb(words: &str) -> bool {
    READING.contains(&words)
}

/// `ListKeys` of `StorageAccounts_ListKeys`.
fn method_of(operation: &Operation) -> &str {
    operation.id.as_deref().and_then(|id| id.rsplit('_').next()).unwrap_or_default()
}
