//! Properties that replies hold and a schema lacks, each with a declaration drafted from its values.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::context::{Context, declares};
use super::rule::{Defect, Edit, Scope};
use super::traffic::Contradiction;
use crate::spec::conform::MismatchKind;
use crate::spec::model::Schema;

/// The members of an identity that the service fills in.
const ASSIGNED: [&str; 3] = ["principalId", "tenantId", "clientId"];

/// Either those that are for an identity or a key, or the others.
pub fn defects(context: &Context, features: bool) -> Vec<Defect> {
    let unknown = context.contradictions.iter().filter(|found| found.mismatch.kind == MismatchKind::UnknownProperty);
    let named =
        unknown.filter_map(|found| Some(((&found.mismatch.origin, found.mismatch.path.fields().next_back()?), found)));
    let defects = named.into_group_map().into_iter().flat_map(|((origin, name), found)| {
        let schema = context.api.schemas.iter().find(|schema| schema.origin == *origin);
        // Both targets read a reply's names in any letter case.
        let is_respelled = |schema: &Schema| schema.properties().iter().any(|it| it.name.eq_ignore_ascii_case(name));
        let is_wanted = found.iter().any(|found| found.reveals_feature) == features;
        let schema = schema.filter(|schema| is_wanted && !is_respelled(schema));
        let edit = schema.map(|schema| {
            let declaration = declaration(name, &found);
            match schema.properties().iter().any(|property| declares(schema, property)) {
                true => Edit::set(&origin.descendant(&["properties", name]), declaration),
                // It has only an `allOf`.
                false => Edit::set(&origin.descendant(&["allOf", "-"]), json!({ "properties": { name: declaration } })),
            }
        });
        let types = found.iter().unique_by(|found| &found.resource.name).filter_map(|found| {
            let message =
                format!("Azure's reply in {} holds `{}`, which this schema lacks.", found.episode, found.mismatch.path);
            let defect =
                Defect::new(Scope::of(found.resource), origin, message, format!("Add `{name}` to the schema."));
            Some(defect.about(format!("{} {name}", origin.pointer)).patch([edit.clone()?]))
        });
        types.collect_vec()
    });
    defects.collect()
}

fn declaration(name: &str, found: &[&Contradiction]) -> Value {
    let mut schema = schema_of(&found.iter().flat_map(|found| found.values.iter().copied()).collect_vec());
    if name.eq_ignore_ascii_case("identity") && schema["properties"]["type"].is_object() {
        let seen = found.iter().flat_map(|found| &found.values).filter_map(|identity| identity["type"].as_str());
        let kinds = seen.filter(|kind| kind.ends_with("Assigned")).chain(["None"]).sorted().dedup();
        schema["properties"]["type"] =
            json!({ "type": "string", "enum": kinds.collect_vec(), "x-ms-enum": { "name": "ManagedIdentityType" } });
    }
    if !found.iter().any(|found| found.is_sent || found.reveals_feature) {
        schema["readOnly"] = true.into();
    }
    schema
}

/// A schema that takes all these values, and quotes none of them.
pub fn schema_of(values: &[&Value]) -> Value {
    let values = values.iter().copied().filter(|value| !value.is_null()).collect_vec();
    let all = |test: fn(&Value) -> bool| !values.is_empty() && values.iter().all(|value| test(value));
    let members = values.iter().filter_map(|value| value.as_object()).flatten().collect_vec();
    // Any other name is a key of a map, and so a user's data.
    let is_property = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(|c| c.is_ascii_alphanumeric())
    };
    match () {
        _ if all(Value::is_string) => json!({ "type": "string" }),
        _ if all(Value::is_boolean) => json!({ "type": "boolean" }),
        _ if all(Value::is_i64) => json!({ "type": "integer", "format": "int64" }),
        _ if all(Value::is_number) => json!({ "type": "number" }),
        _ if all(Value::is_array) => {
            let items = values.iter().filter_map(|value| value.as_array()).flatten().collect_vec();
            json!({ "type": "array", "items": schema_of(&items) })
        }
        _ if !all(Value::is_object) => json!({}),
        _ if members.is_empty() || !members.iter().all(|(name, _)| is_property(name)) => {
            let values = members.iter().map(|(_, member)| *member).collect_vec();
            json!({ "type": "object", "additionalProperties": schema_of(&values) })
        }
        _ => {
            let properties = members.into_iter().into_group_map().into_iter().map(|(name, values)| {
                let mut schema = schema_of(&values);
                if ASSIGNED.contains(&name.as_str()) {
                    schema["readOnly"] = true.into();
                }
                (name.clone(), schema)
            });
            json!({ "type": "object", "properties": properties.collect::<Map<_, _>>() })
        }
    }
}
