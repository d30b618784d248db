//! Mends what an example may have and the provider refuses: a missing argument, or a placeholder for an ID.

use serde_json::Value;

use super::{State, invent};
use crate::plan::{Attribute, Object, Presence, ResourcePlan, Role, Type, Validator};
use crate::spec::model::ResourceId;

pub fn repair(plan: &ResourcePlan, object: &Object, state: &mut State) {
    for attribute in &object.attributes {
        if is_missing(attribute, object, state) {
            state.insert(attribute.name.clone(), invent::value(plan, attribute));
        }
        let Some(value) = state.get_mut(&attribute.name) else { continue };
        if let Some(inner) = attribute.kind.object() {
            let objects = elements(&attribute.kind, value).into_iter().filter_map(Value::as_object_mut);
            objects.for_each(|state| repair(plan, &plan[inner], state));
        } else if let Some(ids) = value.get_mut("identity_ids").filter(|_| attribute.kind == Type::Identity) {
            if !are_resource_ids(ids) {
                *ids = vec![invent::IDENTITY_ID].into();
            }
        } else if attribute.validators.contains(&Validator::ResourceId) && !are_resource_ids(value) {
            *value = invent::value(plan, attribute);
        }
    }
}

fn is_missing(attribute: &Attribute, object: &Object, state: &State) -> bool {
    let is_set = |other: &Attribute| state.contains_key(&other.name);
    let is_rival = |other: &&Attribute| matches!(other.role, Role::Variant(_)) && other.path == attribute.path;
    attribute.presence == Presence::Required
        && match attribute.role {
            Role::Id | Role::IdPart => false,
            Role::Variant(_) => !object.attributes.iter().filter(is_rival).any(is_set),
            _ => !is_set(attribute),
        }
}

pub(super) fn elements<'a>(kind: &Type, value: &'a mut Value) -> Vec<&'a mut Value> {
    match (kind, value) {
        (Type::Map(_), Value::Object(members)) => members.values_mut().collect(),
        (_, Value::Array(items)) => items.iter_mut().collect(),
        (_, value) => vec![value],
    }
}

fn are_resource_ids(value: &Value) -> bool {
    match value {
        Value::String(text) => ResourceId::parse(text).is_absolute(),
        Value::Array(items) => items.iter().all(are_resource_ids),
        Value::Object(members) => members.values().all(are_resource_ids),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::knowledge::Knowledge;
    use crate::plan::plan;
    use crate::spec::read::testing::widget;

    #[test]
    fn what_is_missing_or_no_id_is_made_up_and_the_rest_stays() {
        let id = json!({ "type": "string", "format": "arm-id" });
        let part = json!({ "required": ["size"], "properties": { "size": { "type": "integer" }, "peer": id } });
        let widget = widget(json!({ "Widget": { "properties": { "parts": { "type": "array", "items": part } } } }));
        let plan = plan(&Knowledge::specs_only().resolve(&widget), None).plan.unwrap();
        let sound = json!({ "size": 7, "peer": "/subscriptions/s" });
        let mut state = json!({ "parts": [{ "peer": "abc" }, sound] });
        repair(&plan, plan.root(), state.as_object_mut().unwrap());
        let group = format!("/subscriptions/{}/resourceGroups/example", crate::plan::example::SUBSCRIPTION);
        assert_eq!(state, json!({ "parts": [{ "size": 1, "peer": group }, sound] }));
    }
}
