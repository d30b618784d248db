//! What Azure changed in place, refused to change, left out, filled in and rewrote, as facts. No recorded value is kept.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;

use super::Episode;
use super::values::{Guide, Sent, holds, is_blank, plain, sent};
use super::writes::{Outcome, writes};
use crate::knowledge::facts::{Fact, Source, Statement, Versions};
use crate::spec::model::{PropertyPath, TypeName};
use crate::spec::read::Specs;

/// What one write showed of one property.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Observation {
    Changed,
    Refused,
    Returned,
    Omitted,
    Filled,
    Rewritten(&'static str),
}

/// With `specs`, the types that they have get facts only about their properties, in the spec's spelling.
pub fn learn(episodes: &[Episode], specs: Option<&Specs>) -> Vec<Fact> {
    let pins =
        episodes.iter().map(|episode| (episode.type_name.clone(), episode.api_version.clone())).unique().collect_vec();
    let resources: HashMap<_, _> =
        pins.iter().cloned().zip(specs.map(|specs| specs.pinned(&pins)).unwrap_or_default()).collect();
    let mut seen = BTreeMap::<(&TypeName, PropertyPath), BTreeMap<Observation, Vec<&Episode>>>::new();
    for episode in episodes {
        let resource =
            resources.get(&(episode.type_name.clone(), episode.api_version.clone())).and_then(Option::as_ref);
        let guide = resource.and_then(|resource| Some((&**resource.api(), resource.path.put_body()?)));
        for (path, observation) in observe(episode, guide) {
            seen.entry((&episode.type_name, path)).or_default().entry(observation).or_default().push(episode);
        }
    }
    let facts = seen.iter().flat_map(|((type_name, path), observations)| {
        observations.iter().filter_map(move |(observation, episodes)| {
            let (statement, versions) = conclude(*observation, observations, episodes)?;
            let source = Source::Recording(episodes[0].id.split_whitespace().join(" "));
            Some(Fact { type_name: (*type_name).clone(), path: path.clone(), statement, versions, source })
        })
    });
    facts.collect()
}

/// What destroys or hides is believed only for the versions that showed it, and only if nothing speaks against it.
fn conclude<T>(
    observation: Observation,
    all: &BTreeMap<Observation, T>,
    episodes: &[&Episode],
) -> Option<(Statement, Versions)> {
    let (first, last) = episodes.iter().map(|episode| episode.api_version.clone()).minmax().into_option()?;
    let recorded = Versions::Between(first, last);
    match observation {
        Observation::Changed => Some((Statement::CreateOnly(false), Versions::All)),
        Observation::Refused if !all.contains_key(&Observation::Changed) => {
            Some((Statement::CreateOnly(true), recorded))
        }
        Observation::Omitted if !all.contains_key(&Observation::Returned) => {
            Some((Statement::Unreturned(true), recorded))
        }
        Observation::Filled => Some((Statement::Filled(true), Versions::All)),
        Observation::Rewritten(how) => Some((Statement::Rewritten(how.to_owned()), Versions::All)),
        _ => None,
    }
}

fn observe(episode: &Episode, guide: Guide) -> BTreeSet<(PropertyPath, Observation)> {
    let mut seen = BTreeSet::new();
    for write in writes(episode) {
        let (Outcome::Read(reply) | Outcome::Accepted(reply) | Outcome::Refused(reply)) = write.outcome;
        let values = sent(guide, [write.request, write.before.unwrap_or(&Value::Null), reply]);
        let edits = values.iter().filter(|sent| !is_blank(sent.before) && !holds(sent.before, sent.value));
        if let Outcome::Refused(error) = write.outcome {
            seen.extend(refused(error, &edits.collect_vec()).map(|path| (path, Observation::Refused)));
            continue;
        }
        // A recording may end before the write shows.
        let is_taken = |sent: &&Sent| {
            sent.after != sent.before && (!is_blank(sent.after) || !reply.is_object() || is_blank(sent.value))
        };
        let changed = edits.filter(is_taken).map(|sent| sent.path.clone());
        seen.extend(changed.map(|path| (path, Observation::Changed)));
        // Any reply that holds a value speaks against "never returned", also one that nobody sent.
        let replied =
            sent(guide, [reply, &Value::Null, &Value::Null]).into_iter().filter(|found| !is_blank(found.value));
        seen.extend(replied.map(|found| (found.path, Observation::Returned)));
        // Only the spec tells what could have been sent from what is read-only.
        if write.before.is_none() && guide.is_some() {
            seen.extend(filled(guide, write.request, reply).map(|path| (path, Observation::Filled)));
        }
        if let Outcome::Read(_) = write.outcome {
            seen.extend(values.iter().filter_map(|sent| Some((sent.path.clone(), echo(sent)?))));
        }
    }
    seen
}

/// What the reply to a create has and its request lacks: each value, and each object around it.
fn filled(guide: Guide, request: &Value, reply: &Value) -> impl Iterator<Item = PropertyPath> {
    let around = |path: &PropertyPath| (1..=path.0.len()).map(|end| PropertyPath(path.0[..end].to_vec())).collect_vec();
    let given = sent(guide, [request, &Value::Null, &Value::Null]);
    let given: BTreeSet<_> = given.iter().flat_map(|sent| around(&sent.path)).collect();
    let replied = sent(guide, [reply, &Value::Null, &Value::Null]);
    let chosen =
        replied.iter().filter(|found| !is_blank(found.value) && !found.value.is_boolean() && *found.value != 0);
    let is_property = |path: &PropertyPath| {
        let text = path.to_string();
        !text.ends_with("[]") && !["location", "properties", "tags"].contains(&text.as_str())
    };
    let paths = chosen.flat_map(|found| around(&found.path)).collect_vec();
    paths.into_iter().filter(move |path| !given.contains(path) && is_property(path))
}

fn echo(sent: &Sent) -> Option<Observation> {
    match (sent.value, sent.after) {
        _ if is_blank(sent.value) => None,
        // Services leave out a choice, a zero or tags while those are their default.
        (_, Value::Null) => {
            let may_be_default = sent.is_choice || sent.value.is_number() || sent.path.to_string() == "tags";
            (sent.is_holder_returned && !may_be_default).then_some(Observation::Omitted)
        }
        _ if sent.after == sent.before => None,
        (Value::String(text), Value::String(reply)) if text != reply => {
            let [plain_text, plain_reply] = [sent.value, sent.after].map(plain);
            let how = match () {
                // The recorders' placeholders for secrets contain each other.
                _ if !plain_reply.contains(&plain_text) || plain_text.starts_with("xx") => return None,
                _ if plain_reply != plain_text => "longer",
                _ if *text == plain_text && reply.contains(' ') => "display_name",
                // Every service may shorten a region's name.
                _ if sent.path.to_string() == "location" => return None,
                _ if *reply == text.to_lowercase() => "lower_case",
                _ if *reply == text.to_uppercase() => "upper_case",
                _ => "spelling",
            };
            Some(Observation::Rewritten(how))
        }
        (Value::Array(items), Value::Array(replied)) if replied.len() > items.len() && is_blank(sent.before) => {
            Some(Observation::Rewritten("more_items"))
        }
        _ => None,
    }
}

/// The one edit that an error refuses as such. "From Enabled to Disabled" forbids only one direction.
fn refused(error: &Value, edits: &[&Sent]) -> Option<PropertyPath> {
    static FIXED: LazyLock<Regex> = LazyLock::new(|| {
        let said = r"(cannot|can't|can not) be (changed|updated|modified)|is immutable|changing [^.]* is not (allowed|supported)";
        Regex::new(&format!("{said}|(change|update)not(allowed|permitted)|cannotbe(changed|updated)"))
            .expect("it is valid")
    });
    let text = error.to_string().to_lowercase();
    if !FIXED.is_match(&text) || text.contains(" from ") || text.contains(" once ") || text.contains(" while ") {
        return None;
    }
    let is_named =
        |sent: &&&Sent| sent.path.fields().next_back().is_some_and(|name| text.contains(&name.to_lowercase()));
    let named = edits.iter().filter(is_named).exactly_one().ok();
    named.or(edits.iter().exactly_one().ok()).map(|sent| sent.path.clone())
}
