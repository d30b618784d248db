//! How services answer with something other than what they were sent. Each habit leaves its own result as it is.

use heck::ToTitleCase;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::emulator::catalog::Target;
use crate::emulator::resource_id::ResourceId;
use crate::emulator::values;
use crate::knowledge::facts::Statement;
use crate::spec::model::Property;

/// What the names of regions are made of, besides places. The longer of two with one start is first.
const REGION_WORDS: [&str; 8] = ["southeast", "north", "south", "east", "west", "central", "euap", "stage"];
const INITIALS: [&str; 4] = ["us", "uk", "uae", "euap"];

/// Those that recordings show for this type, and those that many services have.
pub fn apply(target: &Target, body: &mut Value) {
    for fact in target.known.facts().all() {
        let Statement::Rewritten(how) = &fact.statement else { continue };
        for choices in values::occurrences(body, &fact.path) {
            if let Some(value) = body.pointer_mut(&values::pointer(&fact.path, &choices)) {
                rewrite(how, &target.id, value);
            }
        }
    }
    let Some(schema) = target.read_schema() else { return };
    for (name, how) in [("location", "display_name"), ("tags", "more_items")] {
        body.get_mut(name).into_iter().for_each(|value| rewrite(how, &target.id, value));
    }
    let api = target.api();
    values::each_object(api, schema, body, &mut |_, id, members| {
        members.retain(|name, member| {
            let Some(property) = api[id].property(name).filter(|property| !property.read_only) else { return true };
            usual_rewrite(target, property).into_iter().for_each(|how| rewrite(how, &target.id, member));
            property.required || *member != json!([]) && *member != ""
        });
    });
}

fn usual_rewrite(target: &Target, property: &Property) -> Option<&'static str> {
    let schema = &target.api()[property.schema];
    match schema.format.as_deref() {
        Some("date-time") => Some("longer"),
        Some("arm-id") => Some("lower_case"),
        _ => schema.enumeration.as_ref().map(|_| "lower_case"),
    }
}

/// `how` is the value of a `rewritten` fact.
fn rewrite(how: &str, id: &ResourceId, value: &mut Value) {
    match (how, value) {
        ("more_items", Value::Object(members)) => {
            drop(members.insert(format!("hidden-link:{}", id.scope()), "Resource".into()))
        }
        ("more_items", Value::Array(items)) => items.extend(added_item(items).filter(|added| !items.contains(added))),
        (_, Value::String(text)) => *text = respelled(how, text),
        _ => {}
    }
}

fn respelled(how: &str, text: &str) -> String {
    match (how, text.strip_suffix('Z')) {
        ("display_name", _) => display_name(text),
        ("upper_case", _) => text.to_uppercase(),
        ("lower_case" | "spelling", _) => text.to_lowercase(),
        ("longer", Some(time)) if time.contains(':') && !time.contains('.') => format!("{time}.0000000Z"),
        ("longer", _) if !text.ends_with(".0") && text.split('.').all(|part| part.parse::<u32>().is_ok()) => {
            format!("{text}.0")
        }
        _ => text.to_owned(),
    }
}

/// One more of what the list holds, where that has a name.
fn added_item(items: &[Value]) -> Option<Value> {
    const NAME: &str = "added-by-azure";
    match items.first()? {
        Value::String(_) => Some(NAME.into()),
        first if first["name"].is_string() && items.iter().all(|item| item["name"] != NAME) => {
            let mut added = first.clone();
            added["name"] = NAME.into();
            Some(added)
        }
        _ => None,
    }
}

/// `westus2` is `West US 2`.
fn display_name(region: &str) -> String {
    let (mut spaced, mut rest) = (String::new(), region.replace(' ', "").to_lowercase());
    while let Some(first) = rest.chars().next() {
        let word = REGION_WORDS.into_iter().find(|word| rest.starts_with(word));
        let taken: String = rest.drain(..word.map_or(first.len_utf8(), str::len)).collect();
        spaced += &if word.is_some() || first.is_ascii_digit() { format!(" {taken} ") } else { taken };
    }
    let styled = |word: &str| match word {
        _ if INITIALS.contains(&word) => word.to_uppercase(),
        _ if word.chars().all(|c| c.is_ascii_alphabetic()) => word.to_title_case(),
        _ => word.to_owned(),
    };
    spaced.split_whitespace().map(styled).join(" ")
}

#[test]
fn regions_get_their_display_names() {
    for name in
        ["West US 2", "North Central US", "Australia Southeast", "East US 2 EUAP", "UK South", "Germany West Central"]
    {
        assert_eq!(display_name(&name.replace(' ', "").to_lowercase()), name);
    }
}
