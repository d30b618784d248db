//! The configuration that Terraform writes for what it imports.

use super::{filtered, validate};
use crate::schema::{Attribute, Presence, Role};
use crate::value::Value;

/// The arguments of `state` that a configuration can hold and that last. The rest take Azure's values.
pub(crate) fn configuration(attributes: &[Attribute], state: &Value) -> Value {
    filtered(attributes, state, &|attribute, value| match attribute.presence {
        Presence::Computed => false,
        Presence::Required => true,
        _ if attribute.sensitive || attribute.volatile || value.as_str() == Some("") => false,
        _ => attribute.kind.attributes().is_some() || is_valid(attribute, value),
    })
}

/// Services answer values that their own specs forbid.
fn is_valid(attribute: &Attribute, value: &Value) -> bool {
    let mut object = Value::Null;
    object.set(attribute.name, value.clone());
    !validate(&[*attribute], Role::Plain, &object).iter().any(|found| found.is_error)
}
