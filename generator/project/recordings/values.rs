//! The values of a request by property path, each beside its counterparts in two replies.

use serde_json::Value;

use crate::spec::conform;
use crate::spec::model::{Api, PropertyPath, Schema, SchemaId, Step};

/// A scalar, a list, or a map: whatever has no properties of its own.
pub struct Sent<'a> {
    pub path: PropertyPath,
    pub value: &'a Value,
    pub before: &'a Value,
    pub after: &'a Value,
    /// Whether the reply after the write has the object that would hold it.
    pub is_holder_returned: bool,
    /// A boolean or one of an enum.
    pub is_choice: bool,
}

/// A body's schema, where the specs have it. It tells properties from the keys of maps, which are a user's data.
pub type Guide<'a> = Option<(&'a Api, SchemaId)>;

pub fn sent<'a>(guide: Guide, [value, before, after]: [&'a Value; 3]) -> Vec<Sent<'a>> {
    let mut found = Vec::new();
    members(guide, &PropertyPath::default(), [value, before, after], &mut found);
    // The URL has these.
    found.retain(|sent| !["id", "name", "type"].contains(&sent.path.to_string().as_str()));
    found
}

fn members<'a>(guide: Guide, path: &PropertyPath, [object, before, after]: [&'a Value; 3], found: &mut Vec<Sent<'a>>) {
    for (name, value) in object.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        let (name, guide) = match guide {
            None => (name.as_str(), None),
            Some((api, schema)) => {
                let properties = api[conform::subtype(api, schema, object)].properties().iter();
                let mut writable = properties.filter(|property| !property.read_only);
                let Some(property) = writable.find(|property| property.name.eq_ignore_ascii_case(name)) else {
                    continue;
                };
                (property.name.as_str(), Some((api, property.schema)))
            }
        };
        let (path, sides) = (path.field(name), [value, member(before, name), member(after, name)]);
        let schema = guide.map(|(api, schema)| &api[schema]);
        if has_properties(schema, name, value) {
            members(guide, &path, sides, found);
            continue;
        }
        let guide = guide.and_then(|(api, schema)| Some((api, api[schema].items()?)));
        let items = value.as_array().into_iter().flatten().filter(|_| guide.is_some() == schema.is_some());
        for item in items.filter(|item| has_properties(guide.map(|(api, item)| &api[item]), name, item)) {
            let [before, after] = [sides[1], sides[2]].map(|list| counterpart(item, value, list));
            members(guide, &path.join(Step::Item), [item, before, after], found);
        }
        let is_word = || value.as_str().is_some_and(|text| text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
        let is_choice = value.is_boolean() || schema.map_or_else(is_word, |schema| schema.enumeration.is_some());
        found.push(Sent {
            path,
            value,
            before: sides[1],
            after: sides[2],
            is_holder_returned: after.is_object(),
            is_choice,
        });
    }
}

/// Without a schema, an object has properties if all its members are named as properties are.
fn has_properties(schema: Option<&Schema>, name: &str, value: &Value) -> bool {
    let is_property = |name: &String| {
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(|c| c.is_ascii_alphanumeric())
    };
    value.as_object().is_some_and(|members| match schema {
        Some(schema) => !schema.properties().is_empty(),
        None => name != "tags" && members.keys().all(is_property),
    })
}

pub fn member<'a>(object: &'a Value, name: &str) -> &'a Value {
    let mut members = object.as_object().into_iter().flatten();
    members.find(|(other, _)| other.eq_ignore_ascii_case(name)).map_or(&Value::Null, |(_, found)| found)
}

/// The item of that name; of nameless ones, the only one.
fn counterpart<'a>(item: &Value, items: &Value, others: &'a Value) -> &'a Value {
    let others = others.as_array().map_or(&[][..], Vec::as_slice);
    let found = match member(item, "name") {
        Value::Null => others.first().filter(|_| others.len() == 1 && items.get(1).is_none()),
        name => others.iter().find(|other| holds(member(other, "name"), name)),
    };
    found.unwrap_or(&Value::Null)
}

/// Whether a reply has all that was sent, however it spells it.
pub fn holds(reply: &Value, sent: &Value) -> bool {
    match (reply, sent) {
        (_, Value::Null) => true,
        (Value::Object(_), Value::Object(members)) => {
            members.iter().all(|(name, sent)| holds(member(reply, name), sent))
        }
        (Value::Array(items), Value::Array(sent)) => {
            items.len() == sent.len() && sent.iter().all(|sent| items.iter().any(|item| holds(item, sent)))
        }
        (Value::Number(reply), Value::Number(sent)) => reply.as_f64() == sent.as_f64(),
        _ => plain(reply) == plain(sent),
    }
}

/// A scalar as text, without what services are free with.
pub fn plain(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    text.split_whitespace().collect::<String>().trim_end_matches('/').to_lowercase()
}

/// Clients send these for want of a value, and services leave them out.
pub fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
