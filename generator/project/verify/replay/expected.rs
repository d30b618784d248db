//! What a provider's request has to hold of a recorded one. Its paths come from the spec, not from the plan's mapping.

use serde_json::Value;

use crate::plan::ResourcePlan;
use crate::project::recordings::{holds, is_blank, member};
use crate::spec::conform;
use crate::spec::model::{Api, SchemaId, Shape};

/// What `request` has beyond the `known` bodies, as far as the spec lets a client write it.
pub fn changes(plan: &ResourcePlan, request: &Value, known: [&Value; 2]) -> Value {
    let body = plan.operations.create.body();
    let changes = body.map_or(Value::Null, |body| {
        known.into_iter().fold(writable(&plan.api, body.schema, request), |rest, known| beyond(&rest, known))
    });
    // A key is switched off by saying nothing of it.
    let switches = plan.keys().filter_map(|(_, block)| block.switch.as_ref());
    switches.fold(changes, |mut changes, switch| {
        let pointer: String = switch.path.fields().map(|name| format!("/{name}")).collect();
        changes.pointer_mut(&pointer).filter(|position| Some(&**position) == switch.off.as_ref()).map(Value::take);
        changes
    })
}

/// `value` in the spec's spelling, without blanks, read-only members, and members that the spec lacks.
fn writable(api: &Api, schema: SchemaId, value: &Value) -> Value {
    let schema = &api[conform::subtype(api, schema, value)];
    match (&schema.shape, value) {
        (Shape::Array(item), Value::Array(items)) => items.iter().map(|value| writable(api, *item, value)).collect(),
        (Shape::Object(object), Value::Object(members)) if !schema.is_free_form() => {
            let known = members.iter().filter_map(|(name, member)| {
                match object.properties.iter().find(|property| property.name.eq_ignore_ascii_case(name)) {
                    Some(property) if property.read_only => None,
                    Some(property) => Some((property.name.to_string(), writable(api, property.schema, member))),
                    None => Some((name.clone(), writable(api, object.additional?, member))),
                }
            });
            known.filter(|(_, member)| !is_blank(member)).collect()
        }
        _ => value.clone(),
    }
}

fn beyond(value: &Value, before: &Value) -> Value {
    match value {
        Value::Object(members) if before.is_object() => {
            let changed = members.iter().map(|(name, own)| (name.clone(), beyond(own, member(before, name))));
            changed.filter(|(_, own)| !is_blank(own)).collect()
        }
        _ if holds(before, value) => Value::Null,
        _ => value.clone(),
    }
}
