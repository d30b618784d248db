//! Whether a request holds what an example or a recording does. It reads the spec, never the plan's mapping.

use itertools::Itertools;
use serde_json::Value;
use url::Url;

use crate::plan::ResourcePlan;
use crate::plan::example::invent;
use crate::spec::conform;
use crate::spec::model::{Api, Edge, Schema, SchemaId};

/// The URL carries these.
const IN_THE_URL: [&str; 3] = ["id", "name", "type"];
/// The server owns these at the top of a resource and of its identity, even where the spec doesn't say so.
const OWNED_BY_THE_SERVER: [&str; 6] = [
    "etag",
    "properties.etag",
    "systemdata",
    "properties.provisioningstate",
    "identity.principalid",
    "identity.tenantid",
];

/// The paths of the writable fields of `example` that are not in `sent`.
pub fn lost(plan: &ResourcePlan, example: &Value, sent: &Value) -> Vec<String> {
    let mut lost = Vec::new();
    if let Some(body) = plan.operations.create.body() {
        compare(&plan.api, Some(body.schema), "", example, sent, &mut lost);
    }
    lost
}

pub fn describe(lost: &[String]) -> Option<String> {
    (!lost.is_empty()).then(|| format!("the request lacks or changes {}", lost.iter().unique().join(", ")))
}

/// Adds the path of each writable field of `example` that is not in `sent`.
fn compare(api: &Api, schema: Option<SchemaId>, path: &str, example: &Value, sent: &Value, lost: &mut Vec<String>) {
    let schema = schema.map(|schema| &api[conform::subtype(api, schema, example)]);
    match example {
        Value::Object(members) => {
            for (name, member) in members {
                let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
                let edge = schema.and_then(|schema| schema.member(name));
                let is_exempt = |known: &&str| known.eq_ignore_ascii_case(&path);
                if edge.is_some_and(|edge| !edge.is_writable())
                    || IN_THE_URL.iter().chain(&OWNED_BY_THE_SERVER).any(is_exempt)
                {
                    continue;
                }
                compare(api, edge.map(Edge::schema), &path, member, &sent[name], lost);
            }
        }
        Value::Array(items) if sent.as_array().is_some_and(|sent| sent.len() >= items.len()) => {
            let inner = schema.and_then(Schema::items);
            for (index, item) in items.iter().enumerate() {
                compare(api, inner, &format!("{path}[]"), item, &sent[index], lost);
            }
        }
        _ if schema.is_some_and(|schema| schema.enumeration.is_some()) && conform::same_constant(example, sent) => {}
        _ if means_the_same(path, example, sent) => {}
        _ => lost.push(path.to_owned()),
    }
}

fn means_the_same(path: &str, example: &Value, sent: &Value) -> bool {
    let is_identity_type = path.to_ascii_lowercase().ends_with("identity.type");
    match (example, sent) {
        (Value::Null, _) => true,
        (Value::String(example), _) if is_identity_type => {
            invent::kinds(example) == invent::kinds(sent.as_str().unwrap_or_default())
        }
        (Value::String(example), Value::Null) => example.is_empty(),
        (Value::String(example), Value::String(sent)) => example == sent || is_same_origin(example, sent),
        (Value::Number(example), Value::Number(sent)) => example.as_f64() == sent.as_f64(),
        // Some clients send a number or a boolean as text, or the reverse.
        (Value::String(text), other) | (other, Value::String(text)) => text.eq_ignore_ascii_case(&other.to_string()),
        _ => example == sent,
    }
}

/// A vault's URL is the same in any letter case, and with a final slash.
fn is_same_origin(example: &str, sent: &str) -> bool {
    Url::parse(example).is_ok_and(|url| url.path() == "/" && url.as_str() == sent)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::spec::read::testing;

    #[test]
    fn only_a_lost_or_changed_writable_field_counts() {
        let properties = json!({ "state": { "type": "string", "readOnly": true }, "sizes": { "type": "array" } });
        let api = testing::api(json!({ "definitions": { "Thing": { "properties": properties } } }));
        let thing = api.schema_ids().find(|id| api[*id].name.as_deref() == Some("Thing"));
        let example =
            json!({ "name": "a", "state": "on", "sizes": [{ "x": 1 }, { "x": 2 }], "kept": 1, "gone": false });
        let mut lost = Vec::new();
        compare(&api, thing, "", &example, &json!({ "sizes": [{ "x": 1 }, { "x": 3 }], "kept": 1 }), &mut lost);
        assert_eq!(lost, ["gone", "sizes[].x"]);
    }
}
