//! What a resource should be: its configuration, laid over what the service has.

use super::compare::{counterparts, entry, pair, same};
use super::{Marks, default_of, is_displaced, object_of};
use crate::schema::{Attribute, Presence, Role, Type};
use crate::value::{Members, Value};

/// The values to expand for a write. What the configuration never set stays as `current` has it,
/// and what it has stopped setting is reset.
pub(crate) fn desired(
    attributes: &[Attribute],
    config: &Value,
    prior: &Value,
    current: &Value,
    marks: &Marks,
) -> Value {
    let mut desired = object(attributes, Role::Plain, config, Existing { prior, current, marks });
    for attribute in attributes {
        if let (Role::WriteOnly { twin, .. }, value @ (Value::String(_) | Value::Number(_))) =
            (attribute.role, config.get(attribute.name))
        {
            desired.set(twin, value.clone());
        }
    }
    desired
}

#[derive(Clone, Copy)]
struct Existing<'a> {
    prior: &'a Value,
    current: &'a Value,
    marks: &'a Marks,
}

impl Existing<'_> {
    fn get(self, name: &str) -> Self {
        Self { prior: entry(self.prior, name), current: entry(self.current, name), marks: self.marks.get(name) }
    }
}

fn object(attributes: &[Attribute], holder: Role, config: &Value, existing: Existing) -> Value {
    object_of(attributes, |attribute| {
        let (value, within) = (config.get(attribute.name), existing.get(attribute.name));
        match attribute.presence {
            Presence::Computed => within.current.clone(),
            _ if !value.is_null() => configured(attribute, holder, value, within),
            _ if attribute.is_feature() && within.prior.is_null() => within.current.clone(),
            _ if attribute.is_feature() => removal(attribute),
            Presence::Explicit => Value::Null,
            _ if is_displaced(attribute, attributes, config) => Value::Null,
            _ if existing.marks.has(attribute.name) && attribute.shared => {
                Value::List(shared_items(attribute, &[], within))
            }
            _ if existing.marks.has(attribute.name) => reset(attribute),
            _ => within.current.clone(),
        }
    })
}

fn configured(attribute: &Attribute, holder: Role, config: &Value, existing: Existing) -> Value {
    match (attribute.kind, attribute.kind.attributes(), config) {
        (Type::Object(attributes), ..) => object(attributes, attribute.role, config, existing),
        (_, Some(attributes), Value::List(items)) => {
            let priors = existing.prior.items();
            let others =
                pair(attribute, items, priors).into_iter().zip(counterparts(attribute, items, existing.current));
            let own = items.iter().zip(others).map(|(item, (place, current))| {
                let prior = place.map_or(&Value::Null, |place| &priors[place]);
                let marks = existing.marks.item(priors, place);
                object(attributes, attribute.role, item, Existing { prior, current, marks })
            });
            Value::List(own.chain(shared_items(attribute, items, existing)).collect())
        }
        (_, Some(attributes), Value::Object(members)) => Value::Object(
            members
                .iter()
                .map(|(key, member)| (key.clone(), object(attributes, attribute.role, member, existing.get(key))))
                .collect(),
        ),
        _ if same(attribute, holder, config, existing.current) => existing.current.clone(),
        _ => config.clone(),
    }
}

/// The items of a shared list that no configuration of this resource has had.
fn shared_items(list: &Attribute, configured: &[Value], existing: Existing) -> Vec<Value> {
    let items = if list.shared { existing.current.items() } else { &[] };
    let taken = pair(list, configured, items);
    let is_foreign =
        |&place: &usize| !taken.contains(&Some(place)) && existing.marks.item(items, Some(place)).is_empty();
    (0..items.len()).filter(is_foreign).map(|place| items[place].clone()).collect()
}

/// An empty block, which expands to an identity of type `None`, or to a key that is switched off.
fn removal(attribute: &Attribute) -> Value {
    let empty = Value::Object(Members::new());
    if matches!(attribute.kind, Type::Object(_)) { empty } else { Value::List(vec![empty]) }
}

/// Some services keep what a write leaves out, so a reset is explicit wherever it can be.
fn reset(attribute: &Attribute) -> Value {
    default_of(attribute).unwrap_or(match attribute.kind {
        Type::List(_) | Type::Set(_) => Value::List(Vec::new()),
        Type::Map(_) => Value::Object(Members::new()),
        _ => Value::Null,
    })
}
