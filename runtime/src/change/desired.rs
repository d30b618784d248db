//! What a resource should be after a write: the changes of its plan, laid over what the service has now.

use super::compare::{entry, member_of, same, same_as};
use super::echo::{closed, opened};
use super::pairing::{at, pair, pair_new, pair_with_replies, unpaired};
use super::spelling::resembles;
use super::{Marks, default_of, filtered, is_displaced, object_of};
use crate::schema::{Attribute, Presence, Role, Type};
use crate::value::{Members, Value};

/// What Terraform asks of a write.
#[derive(Clone, Copy)]
pub(crate) struct Intent<'a> {
    pub config: &'a Value,
    /// Null for a create.
    pub prior: &'a Value,
    pub planned: &'a Value,
    pub marks: &'a Marks,
}

/// The values to expand for a write. Whatever `current` has that the plan didn't show stays.
pub(crate) fn desired(attributes: &[Attribute], intent: Intent, current: &Value) -> Value {
    object(attributes, Role::Plain, intent, current)
}

/// `values` without the `false` of each switch that can only be turned on.
pub(crate) fn without_refused_values(attributes: &[Attribute], values: &Value) -> Value {
    filtered(attributes, values, &|attribute, value| !(attribute.irreversible && *value == Value::Bool(false)))
}

/// `values` without what the plan leaves to the service though the configuration never set it.
pub(crate) fn without_left_to_service(attributes: &[Attribute], intent: Intent, values: &Value) -> Value {
    let Value::Object(_) = values else { return values.clone() };
    object_of(attributes, |attribute| match (attribute.kind, intent.get(attribute.name)) {
        (_, Intent { planned: Value::Unknown, .. }) if !intent.marks.has(attribute.name) => Value::Null,
        (Type::Object(inner), own) => without_left_to_service(inner, own, values.get(attribute.name)),
        _ => values.get(attribute.name).clone(),
    })
}

impl<'a> Intent<'a> {
    fn get(self, name: &str) -> Self {
        let [config, prior, planned] = [self.config, self.prior, self.planned].map(|object| entry(object, name));
        Self { config, prior, planned, marks: self.marks.get(name) }
    }
}

fn object(attributes: &[Attribute], holder: Role, intent: Intent, current: &Value) -> Value {
    object_of(attributes, |attribute| {
        let (own, current) = (intent.get(attribute.name), current.get(attribute.name));
        let is_unchanged = own.planned == own.prior || *own.planned == Value::Unknown && own.prior.is_null();
        let was_configured = intent.marks.has(attribute.name);
        match own.planned {
            _ if attribute.presence == Presence::Computed => current.clone(),
            _ if own.config.is_null() && is_displaced(attribute, attributes, intent.config) => Value::Null,
            Value::Null if attribute.presence == Presence::Explicit && !attribute.is_feature() => Value::Null,
            _ if own.config.is_null() && (is_unchanged || attribute.volatile) => current.clone(),
            _ if attribute.force_new && is_unchanged && !current.is_null() => current.clone(),
            Value::Null if attribute.is_feature() => removal(attribute),
            Value::Null | Value::Unknown if !was_configured => Value::Null,
            // Some services keep what a write leaves out, so a reset is explicit wherever it can be.
            Value::Null | Value::Unknown => match (default_of(attribute), attribute.kind) {
                (Some(default), _) => default,
                (None, Type::List(_) | Type::Set(_)) => emptied(attribute, own, current, Value::List(Vec::new())),
                (None, Type::Map(_)) => emptied(attribute, own, current, Value::Object(Members::new())),
                (None, _) => Value::Null,
            },
            _ => value(attribute, holder, own, current),
        }
    })
}

fn emptied(attribute: &Attribute, intent: Intent, current: &Value, empty: Value) -> Value {
    value(attribute, Role::Plain, Intent { planned: &empty, ..intent }, current)
}

fn value(attribute: &Attribute, holder: Role, intent: Intent, current: &Value) -> Value {
    match (attribute.kind, attribute.kind.attributes(), intent.planned) {
        (Type::Object(attributes), ..) => object(attributes, attribute.role, intent, current),
        (_, Some(attributes), Value::List(items)) => list(attribute, attributes, items, intent, current.items()),
        (_, Some(attributes), Value::Object(members)) => {
            let own = members
                .keys()
                .map(|key| (key.clone(), object(attributes, attribute.role, intent.get(key), entry(current, key))));
            Value::Object(own.chain(unseen_members(intent.planned, intent.prior, current)).collect())
        }
        _ if same(attribute, holder, intent.planned, current) => current.clone(),
        _ => {
            let [planned, prior, current] =
                [intent.planned, intent.prior, current].map(|value| opened(attribute, value));
            let merged = merged(attribute, &planned, &prior, &current);
            if merged == planned { intent.planned.clone() } else { closed(attribute, merged) }
        }
    }
}

fn list(list: &Attribute, attributes: &[Attribute], items: &[Value], intent: Intent, current: &[Value]) -> Value {
    let (configured, priors) = (intent.config.items(), intent.prior.items());
    let in_prior = pair(list, configured, priors);
    let in_current = pair_with_replies(list, priors, current);
    // A new item may be there already: from the service, from someone else, or from an earlier attempt.
    let unseen: Vec<Value> = unpaired(current, &in_current).into_iter().cloned().collect();
    let new = configured.iter().zip(&in_prior).filter(|(_, place)| place.is_none()).map(|(item, _)| item.clone());
    let in_unseen = pair_new(list, &new.collect::<Vec<_>>(), &unseen);
    let own = items.iter().zip(configured).zip(&in_prior).map(|((planned, config), &place)| {
        let intent = Intent { config, prior: at(priors, place), planned, marks: intent.marks.item(priors, place) };
        object(attributes, list.role, intent, place.map_or(&Value::Null, |place| at(current, in_current[place])))
    });
    let own: Vec<Value> = own.collect();
    // Of a shared list, the state may show items that no configuration of this resource has had.
    let is_foreign = |&place: &usize| {
        list.shared && !in_prior.contains(&Some(place)) && intent.marks.item(priors, Some(place)).is_empty()
    };
    let foreign = (0..priors.len()).filter(is_foreign).filter_map(|place| current.get(in_current[place]?));
    Value::List(own.into_iter().chain(foreign.chain(unpaired(&unseen, &in_unseen)).cloned()).collect())
}

/// `planned`, with the members and items that `current` has beyond `prior`.
fn merged(attribute: &Attribute, planned: &Value, prior: &Value, current: &Value) -> Value {
    match (planned, attribute.kind) {
        (Value::Object(members), _) => {
            let own = members.iter().map(|(name, member)| {
                (name.clone(), merged(attribute, member, member_of(prior, name), member_of(current, name)))
            });
            Value::Object(own.chain(unseen_members(planned, prior, current)).collect())
        }
        (Value::List(items), Type::List(item) | Type::Set(item)) => {
            let stands_for = |own: &Value, other: &Value| {
                same_as(attribute, *item, own, other)
                    || own.as_str().zip(other.as_str()).is_some_and(|(own, other)| resembles(own, other))
            };
            let is_unseen = |other: &&Value| !items.iter().chain(prior.items()).any(|own| stands_for(own, other));
            Value::List(items.iter().chain(current.items().iter().filter(is_unseen)).cloned().collect())
        }
        _ => planned.clone(),
    }
}

fn unseen_members(planned: &Value, prior: &Value, current: &Value) -> Vec<(String, Value)> {
    let Value::Object(members) = current else { return Vec::new() };
    let is_unseen = |name: &str| member_of(planned, name).is_null() && member_of(prior, name).is_null();
    members.iter().filter(|(name, _)| is_unseen(name)).map(|(name, member)| (name.clone(), member.clone())).collect()
}

/// An empty block, which expands to an identity of type `None`, or to a key that is switched off.
fn removal(attribute: &Attribute) -> Value {
    let empty = Value::Object(Members::new());
    if matches!(attribute.kind, Type::Object(_)) { empty } else { Value::List(vec![empty]) }
}
