//! Whether two values mean the same, and which items of two collections belong together.

use azure_core::time::parse_rfc3339;
use uuid::Uuid;

use crate::id::is_resource_id;
use crate::identity::Kinds;
use crate::key::{KEY_ID, KeyShape};
use crate::key_url::KeyUrl;
use crate::model::Json;
use crate::schema::{Attribute, Role, Type, Validator};
use crate::value::Value;

/// Whether two values of an attribute differ at most in spelling. `holder` is the role of the
/// object that has the attribute.
pub(crate) fn same(attribute: &Attribute, holder: Role, left: &Value, right: &Value) -> bool {
    match (holder, attribute.name, left.as_str().zip(right.as_str())) {
        (Role::Identity(_), "type", Some((left, right))) => Kinds::of(left) == Kinds::of(right),
        (Role::Key(shape), KEY_ID, Some((left, right))) => same_key(shape, left, right),
        _ => same_as(attribute, attribute.kind, left, right),
    }
}

pub(crate) fn same_key(shape: &KeyShape, left: &str, right: &str) -> bool {
    match (KeyUrl::parse(left), KeyUrl::parse(right)) {
        (Ok(left), Ok(right)) => shape.same(&left, &right),
        _ => left == right,
    }
}

fn same_as(attribute: &Attribute, kind: Type, left: &Value, right: &Value) -> bool {
    match (kind, left, right) {
        (_, Value::Unknown, _) | (_, _, Value::Unknown) => false,
        (_, Value::String(left), Value::String(right)) => left == right || same_text(attribute, kind, left, right),
        (Type::List(item), Value::List(left), Value::List(right)) => {
            left.len() == right.len()
                && left.iter().zip(right).all(|(left, right)| same_as(attribute, *item, left, right))
        }
        (Type::Set(item), Value::List(left), Value::List(right)) => same_items(attribute, *item, left, right),
        (Type::Map(item), Value::Object(members), Value::Object(others)) => {
            members.len() == others.len() && has_entries(attribute, *item, left, right)
        }
        (Type::Object(attributes), Value::Object(_), Value::Object(_)) => {
            attributes.iter().all(|member| same(member, attribute.role, left.get(member.name), right.get(member.name)))
        }
        _ => left == right,
    }
}

fn same_text(attribute: &Attribute, kind: Type, left: &str, right: &str) -> bool {
    let folded = |text: &str| text.trim_end_matches('/').to_lowercase();
    match kind {
        Type::Json => parse_json(left).is_some_and(|left| Some(left) == parse_json(right)),
        Type::Location => folded(left).replace(' ', "") == folded(right).replace(' ', ""),
        _ if attribute.sensitive => false,
        _ if ignores_case(attribute) || is_resource_id(left) || Uuid::try_parse(left).is_ok() => {
            folded(left) == folded(right)
        }
        _ => parse_rfc3339(left).is_ok_and(|left| parse_rfc3339(right).is_ok_and(|right| left == right)),
    }
}

fn ignores_case(attribute: &Attribute) -> bool {
    let is_caseless =
        |check: &Validator| matches!(check, Validator::OneOf(_) | Validator::KnownValues(_) | Validator::ResourceId);
    matches!(attribute.role, Role::Address) || attribute.validators.iter().any(is_caseless)
}

/// JSON with whole numbers as integers, and without null members.
fn parse_json(text: &str) -> Option<Json> {
    Some(Value::from(&serde_json::from_str::<Json>(text).ok()?).to_json())
}

/// Whether two lists hold the same items, in any order.
pub(super) fn same_items(attribute: &Attribute, item: Type, left: &[Value], right: &[Value]) -> bool {
    let within = |these: &[Value], those: &[Value]| {
        these.iter().all(|this| those.iter().any(|that| same_as(attribute, item, this, that)))
    };
    left.len() == right.len() && within(left, right) && within(right, left)
}

/// Whether `whole` has every entry of the map `part`.
fn has_entries(attribute: &Attribute, item: Type, part: &Value, whole: &Value) -> bool {
    let Value::Object(members) = part else { return false };
    members.iter().all(|(key, member)| same_as(attribute, item, member, entry(whole, key)))
}

/// A map's entry. A key that is a resource ID matches in any letter case.
pub(super) fn entry<'a>(map: &'a Value, key: &str) -> &'a Value {
    match map {
        Value::Object(members) if is_resource_id(key) => {
            members.iter().find(|(other, _)| other.eq_ignore_ascii_case(key)).map_or(&Value::Null, |(_, found)| found)
        }
        _ => map.get(key),
    }
}

/// Whether `got` can be the service's way of saying that it holds `sent`: it leaves the value out,
/// hides it, or adds to it.
pub(super) fn echoes(attribute: &Attribute, holder: Role, sent: &Value, got: &Value) -> bool {
    match (attribute.kind, sent.as_str().zip(got.as_str())) {
        _ if attribute.is_feature() || matches!(holder, Role::Identity(_)) => false,
        _ if got.is_null() || attribute.sensitive => true,
        (Type::Json, Some((sent, got))) => {
            parse_json(sent).zip(parse_json(got)).is_some_and(|(sent, got)| contains(&got, &sent))
        }
        (Type::Map(item), _) => !sent.is_empty() && has_entries(attribute, *item, sent, got),
        (_, Some((sent, got))) => match (holder, KeyUrl::parse(sent), KeyUrl::parse(got)) {
            (Role::Key(shape), Ok(sent), Ok(got)) => shape.same(&sent, &KeyUrl { version: None, ..got }),
            _ => false,
        },
        _ => false,
    }
}

fn contains(whole: &Json, part: &Json) -> bool {
    match (whole, part) {
        (Json::Object(_), Json::Object(members)) => members.iter().all(|(name, member)| contains(&whole[name], member)),
        (Json::Array(whole), Json::Array(part)) => {
            whole.len() == part.len() && whole.iter().zip(part).all(|(whole, part)| contains(whole, part))
        }
        (Json::String(whole), Json::String(part)) if is_resource_id(part) => whole.eq_ignore_ascii_case(part),
        _ => whole == part,
    }
}

/// What tells an item of a list from the others, if it has a name.
pub(super) fn name_of(item: &Value) -> Option<String> {
    item.get("name").as_str().map(str::to_lowercase)
}

/// For each `wanted` object of a list, the place of its counterpart among `others`: one that has
/// all its values, else one of its name, else a nameless one that is left over.
pub(super) fn pair(attribute: &Attribute, wanted: &[Value], others: &[Value]) -> Vec<Option<usize>> {
    let tests: [fn(&Attribute, &Value, &Value) -> bool; 3] = [
        covers,
        |_, item, other| name_of(item).is_some() && name_of(item) == name_of(other),
        |_, item, other| name_of(item).is_none() || name_of(other).is_none(),
    ];
    let mut places = vec![None; wanted.len()];
    let mut taken = vec![false; others.len()];
    for test in tests {
        for (index, item) in wanted.iter().enumerate() {
            if places[index].is_none() {
                // Its own place first, so that equal items keep their order.
                let mut candidates = (index..others.len()).chain(0..index.min(others.len()));
                places[index] = candidates.find(|&place| !taken[place] && test(attribute, item, &others[place]));
                places[index].into_iter().for_each(|place| taken[place] = true);
            }
        }
    }
    places
}

/// The counterpart of each `wanted` object, or null.
pub(super) fn counterparts<'a>(attribute: &Attribute, wanted: &[Value], others: &'a Value) -> Vec<&'a Value> {
    let others = others.items();
    pair(attribute, wanted, others)
        .into_iter()
        .map(|place| place.map_or(&Value::Null, |place| &others[place]))
        .collect()
}

/// Whether the object `other` has every value that `item` sets and a reply can show.
fn covers(holder: &Attribute, item: &Value, other: &Value) -> bool {
    holder.kind.attributes().unwrap_or_default().iter().all(|attribute| {
        let (value, other) = (item.get(attribute.name), other.get(attribute.name));
        match (attribute.kind, value) {
            (_, Value::Null | Value::Unknown) => true,
            _ if attribute.unreturned || attribute.sensitive => true,
            (Type::Object(_), _) => covers(attribute, value, other),
            (Type::List(Type::Object(_)), Value::List(items)) => {
                items.len() == other.items().len()
                    && items.iter().zip(other.items()).all(|(item, other)| covers(attribute, item, other))
            }
            _ => same(attribute, holder.role, value, other),
        }
    })
}
