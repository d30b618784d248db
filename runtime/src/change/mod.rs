//! What to plan, to send and to store: pure functions of a schema and its values.

mod adoption;
mod compare;
mod configuration;
mod create_only;
mod desired;
mod echo;
mod memory;
mod pairing;
mod plan;
mod read_back;
mod refresh;
mod request;
mod setting;
mod spelling;
mod unreadable;
mod validate;
mod write_only;

pub(crate) use compare::{same, same_key};
pub(crate) use configuration::configuration;
pub(crate) use create_only::conflicts;
pub(crate) use desired::{Intent, desired, without_left_to_service, without_refused_values};
pub(crate) use echo::Fate;
pub(crate) use memory::{Marks, Memory};
pub(crate) use plan::{Plan, forget_dependents, plan};
pub(crate) use read_back::{Miss, ReadBack, Versions, read_back};
pub(crate) use refresh::{Reveal, refresh, settle};
pub(crate) use request::{Change, with_idle_switches};
pub(crate) use setting::{arguments, is_untouched, overwritten, restored};
pub(crate) use unreadable::{unreadable_item, without_unreadable};
pub(crate) use validate::{secrets, validate};
pub(crate) use write_only::WriteOnly;

use crate::model::Json;
use crate::schema::{Attribute, Type};
use crate::value::Value;

/// An object with a member for each attribute.
fn object_of(attributes: &[Attribute], mut member: impl FnMut(&Attribute) -> Value) -> Value {
    Value::Object(attributes.iter().map(|attribute| (attribute.name.to_owned(), member(attribute))).collect())
}

/// The objects in an attribute's value: itself, or those of its list or map.
fn objects_in<'a>(attribute: &Attribute, value: &'a Value) -> Vec<&'a Value> {
    match (attribute.kind, value) {
        (Type::Map(_), Value::Object(members)) => members.values().collect(),
        _ => value.blocks().iter().collect(),
    }
}

/// `object` without the values, at any depth, that `is_kept` refuses.
pub(crate) fn filtered(
    attributes: &[Attribute],
    object: &Value,
    is_kept: &dyn Fn(&Attribute, &Value) -> bool,
) -> Value {
    let Value::Object(_) = object else { return object.clone() };
    object_of(attributes, |attribute| match (attribute.kind, attribute.kind.attributes(), object.get(attribute.name)) {
        (.., value) if !is_kept(attribute, value) => Value::Null,
        (Type::Object(inner), _, value) => filtered(inner, value, is_kept),
        (_, Some(inner), Value::List(items)) => {
            Value::List(items.iter().map(|item| filtered(inner, item, is_kept)).collect())
        }
        (_, Some(inner), Value::Object(members)) => {
            Value::Object(members.iter().map(|(key, member)| (key.clone(), filtered(inner, member, is_kept))).collect())
        }
        (.., value) => value.clone(),
    })
}

/// Whether the configuration of an object sets another variant of this attribute's union.
fn is_displaced(attribute: &Attribute, siblings: &[Attribute], config: &Value) -> bool {
    attribute.variants(siblings).any(|variant| variant.name != attribute.name && !config.get(variant.name).is_null())
}

/// The default that the spec states.
fn default_of(attribute: &Attribute) -> Option<Value> {
    attribute.default.map(|default| Value::from(&Json::from(default)))
}
