//! What to plan, to send and to store: pure functions of a schema and its values.

mod compare;
mod desired;
mod memory;
mod plan;
mod refresh;
mod request;
mod validate;

pub(crate) use compare::same_key;
pub(crate) use desired::desired;
pub(crate) use memory::{Marks, Memory};
pub(crate) use plan::{Plan, plan};
pub(crate) use refresh::{Reveal, refresh, settle};
pub(crate) use request::{Change, with_idle_switches};
pub(crate) use validate::{secrets, validate};

use crate::model::Json;
use crate::schema::{Attribute, Type};
use crate::value::Value;

/// An object with a member for each attribute.
fn object_of(attributes: &[Attribute], mut member: impl FnMut(&Attribute) -> Value) -> Value {
    Value::Object(attributes.iter().map(|attribute| (attribute.name.to_owned(), member(attribute))).collect())
}

/// Whether the configuration of an object sets another variant of this attribute's union.
fn is_displaced(attribute: &Attribute, siblings: &[Attribute], config: &Value) -> bool {
    attribute.variants(siblings).any(|variant| variant.name != attribute.name && !config.get(variant.name).is_null())
}

/// The default that the spec states.
fn default_of(attribute: &Attribute) -> Option<Value> {
    match attribute.kind {
        Type::Json => attribute.default.map(Value::from),
        _ => Some(Value::from(&serde_json::from_str::<Json>(attribute.default?).ok()?)),
    }
}
