//! The example to show on a page. People copy it, so it is the plainest one, without what is unsafe or only filler.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;
use uuid::Uuid;

use super::{Example, Examples, Instance, SampleId, State, repair};
use crate::plan::{Attribute, Object, Presence, ResourcePlan, Role, Type, Validator, singular, snake};

/// Parts of the names of switches that expose a resource when they are on, and of those that do when they are off.
const EXPOSING: [&str; 6] =
    ["public_network", "public_access", "anonymous", "non_ssl", "insecure", "admin_user_enabled"];
const PROTECTING: [&str; 6] = ["https", "ssl_enforce", "rbac", "encrypt", "soft_delete", "purge_protection"];
/// Words in the titles of examples that don't make a new resource in the usual way.
const SPECIAL: [&str; 9] =
    ["restore", "replica", "recover", "copy", "clone", "import", "migrate", "failover", "delete"];

/// Words that any title may have.
const USUAL: [&str; 13] =
    ["a", "an", "the", "or", "new", "create", "update", "put", "basic", "simple", "default", "minimal", "example"];
/// From this many examples on, an argument that most of them lack is one example's own subject.
const ENOUGH_TO_COMPARE: usize = 4;

impl Examples {
    pub fn plainest(&self, plan: &ResourcePlan) -> Instance {
        let all =
            self.usable.iter().chain(&self.salvaged).map(|example| (example, example.instance(plan))).collect_vec();
        // A replica or an update lacks what every new resource needs, so those have no say.
        let is_usual = |(example, instance): &&(&Example, Instance)| {
            matches!(oddity(plan, &example.title, &instance.state), (false, false, _))
        };
        let usual = all.iter().filter(is_usual).collect_vec();
        let is_rare = |name: &str| {
            let having = usual.iter().filter(|(_, instance)| instance.state.contains_key(name)).count();
            usual.len() >= ENOUGH_TO_COMPARE && having * 2 < usual.len()
        };
        let ranked = all.iter().cloned().map(|(example, mut instance)| {
            let mut faults = 0;
            tidy(plan, plan.root(), &mut instance.state, &mut faults);
            // One that is left with nothing shows nothing.
            let size = instance.state.values().map(size).sum::<usize>();
            ((oddity(plan, &example.title, &instance.state), size == 0, faults > 0, size), instance)
        });
        let invented = SampleId::invent(plan);
        let plainest = ranked.min_by_key(|(rank, _)| *rank).map(|(_, instance)| instance);
        let mut instance =
            plainest.unwrap_or_else(|| Instance { id: invented.clone(), state: State::new(), client_id: None });
        let is_spare =
            |it: &&Attribute| it.presence == Presence::Optional && it.role == Role::Field && is_rare(&it.name);
        plan.root().attributes.iter().filter(is_spare).for_each(|spare| drop(instance.state.remove(&spare.name)));

        let mentioned = Value::from(instance.state.clone()).to_string();
        for ((_, given), (_, invented)) in instance.id.0.iter_mut().zip(invented.0) {
            let is_from_a_test =
                given.contains("test") || given.bytes().rev().take_while(u8::is_ascii_digit).count() > 2;
            let is_free = !given.starts_with('/') && Uuid::try_parse(given).is_err() && !mentioned.contains(&**given);
            if is_filler(given) || is_blank(given) || is_from_a_test && is_free && !given.contains('.') {
                *given = invented;
            }
        }
        repair::repair(plan, plan.root(), &mut instance.state);
        instance
    }
}

/// Whether a tool wrote it, whether it does something else than make a new resource, and how much its title adds to that.
fn oddity(plan: &ResourcePlan, title: &str, state: &State) -> (bool, bool, usize) {
    let title = snake(title);
    let words = title.split('_').map(singular).collect_vec();
    let has = |word: &str| words.iter().any(|own| own == word);
    let only_changes = (has("update") || has("patch")) && !has("create") && !has("put");
    let mode = state.get("create_mode").and_then(Value::as_str).map(str::to_ascii_lowercase);
    let has_source = mode.is_some_and(|mode| !matches!(mode.as_str(), "default" | "create"));
    let subject = snake(&format!("{} {}", plan.type_name, plan.name)).replace('_', "");
    let added = words.iter().filter(|word| !USUAL.contains(&word.as_str()) && !subject.contains(word.as_str()));
    (title.contains("imum_set"), only_changes || has_source || SPECIAL.into_iter().any(has), added.count())
}

fn size(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(members) => members.values().map(size).sum(),
        _ => 1,
    }
}

fn tidy(plan: &ResourcePlan, object: &Object, state: &mut State, faults: &mut usize) {
    for attribute in &object.attributes {
        let Some(value) = state.get_mut(&attribute.name) else { continue };
        if let Some(inner) = attribute.kind.object() {
            let objects = repair::elements(&attribute.kind, value).into_iter().filter_map(Value::as_object_mut);
            objects.for_each(|state| tidy(plan, &plan[inner], state, faults));
        } else {
            for element in repair::elements(&attribute.kind, value) {
                if let Some(narrower) = element.as_str().and_then(|range| narrowed(&attribute.name, range)) {
                    (*element, *faults) = (narrower.into(), *faults + 1);
                }
            }
        }
        let is_free_text = attribute.kind == Type::String && !attribute.sensitive && !is_choice(attribute);
        let is_faulty = is_unsafe(&attribute.name, value) || is_free_text && value.as_str().is_some_and(is_filler);
        // Resource Manager has these for many types, and few resources need them.
        let says_nothing =
            matches!(attribute.name.as_str(), "tags" | "extended_location") || *value == "" || size(value) == 0;
        *faults += usize::from(is_faulty);
        if (is_faulty || says_nothing) && attribute.presence == Presence::Optional && attribute.role == Role::Field {
            state.remove(&attribute.name);
        }
    }
}

/// Whether its value is one of a list.
pub fn is_choice(attribute: &Attribute) -> bool {
    attribute.validators.iter().any(|check| matches!(check, Validator::OneOf(_) | Validator::KnownValues(_)))
}

fn is_unsafe(name: &str, value: &Value) -> bool {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_ascii_lowercase);
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let is_on = match text.as_str() {
        "true" | "enabled" | "container" | "blob" => true,
        "false" | "disabled" => false,
        "allow" => return name == "default_action",
        _ => {
            let digits: String = text.chars().filter(char::is_ascii_digit).collect();
            let is_of_tls = name.contains("tls") || text.starts_with("tls");
            return is_of_tls && value.is_string() && matches!(digits.as_str(), "10" | "11");
        }
    };
    if is_on != has(&["disable", "deny"]) { has(&EXPOSING) } else { has(&PROTECTING) }
}

/// A range that is reserved for documentation, in place of one that admits everybody.
fn narrowed(name: &str, range: &str) -> Option<&'static str> {
    let is_route = name.starts_with("address_prefix") || name.contains("destination");
    match range {
        "0.0.0.0" if name.contains("start") || name.contains("end") => Some("203.0.113.0"),
        "255.255.255.255" if name.contains("end") => Some("203.0.113.255"),
        "0.0.0.0/0" if !is_route => Some("203.0.113.0/24"),
        "*" | "Internet" if name.starts_with("source_address") => Some("203.0.113.0/24"),
        _ => None,
    }
}

/// Text that stands for nothing: `string`, `aaaaaa`, or letters that a tool drew at random.
pub fn is_filler(text: &str) -> bool {
    let is_word = text.len() > 3 && text.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_random = || text.split(['a', 'e', 'i', 'o', 'u', 'y']).any(|consonants| consonants.len() > 4);
    let is_repeated = || text.bytes().all(|byte| byte == text.as_bytes()[0]);
    text.eq_ignore_ascii_case("string") || is_word && (is_random() || is_repeated())
}

/// Text that leaves a blank for the reader to fill in: `<your name>`, `{subscriptionId}`, `xxxx`.
pub fn is_blank(text: &str) -> bool {
    static BLANK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)[<{][a-z][a-z0-9_ -]*[>}]|xxx|\*\*\*|placeholder|\.\.\.").expect("a valid pattern")
    });
    let is_markup = text.contains("</") || text.contains("/>");
    !is_markup && BLANK.is_match(text)
}
