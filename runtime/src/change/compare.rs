//! Whether two values mean the same.

use uuid::Uuid;

use super::spelling::{looks_like_region, same_by_format, same_region};
use crate::id::{completed, is_resource_id};
use crate::identity::Kinds;
use crate::key::{KEY_ID, KeyShape};
use crate::key_url::KeyUrl;
use crate::model::Json;
use crate::schema::{Attribute, Role, Type, Validator};
use crate::value::Value;

/// Azure matches the names of tags in any letter case.
pub(super) const TAGS: &str = "tags";

/// Azure keeps its own links and titles in tags of such names, and its portal doesn't show them.
pub(super) fn is_hidden_tag(attribute: &Attribute, name: &str) -> bool {
    attribute.name == TAGS && name.starts_with("hidden-")
}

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

pub(super) fn same_as(attribute: &Attribute, kind: Type, left: &Value, right: &Value) -> bool {
    match (kind, left, right) {
        (_, Value::Unknown, _) | (_, _, Value::Unknown) => false,
        (_, Value::String(left), Value::String(right)) => left == right || same_text(attribute, kind, left, right),
        (_, Value::Number(left), Value::Number(right)) => match left.as_i64().zip(right.as_i64()) {
            Some((left, right)) => left == right,
            // Terraform's numbers have more digits than any service keeps.
            None => left.as_f64() == right.as_f64(),
        },
        (Type::List(item), Value::List(left), Value::List(right)) => {
            left.len() == right.len()
                && left.iter().zip(right).all(|(left, right)| same_as(attribute, *item, left, right))
        }
        (Type::Set(item), Value::List(left), Value::List(right)) => same_items(attribute, *item, left, right),
        (Type::Map(item), Value::Object(members), Value::Object(others)) => {
            let is_in_right = |(key, member): (&String, &Value)| match attribute.name {
                TAGS => same_as(attribute, *item, member, member_of(right, key)),
                _ => same_as(attribute, *item, member, entry(right, key)),
            };
            members.len() == others.len() && members.iter().all(is_in_right)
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
        Type::Location => same_region(left, right),
        _ if attribute.sensitive => false,
        _ if !attribute.implied.is_empty() => {
            folded(&completed(left, attribute.implied)) == folded(&completed(right, attribute.implied))
        }
        _ if is_resource_id(left) && !matches!(attribute.role, Role::Address) => same_id(&folded(left), &folded(right)),
        _ if ignores_case(attribute) || Uuid::try_parse(left).is_ok() => folded(left) == folded(right),
        _ if names_a_region(attribute) && looks_like_region(left) => same_region(left, right),
        _ => same_by_format(left, right),
    }
}

/// What a whole tenant shares, such as a built-in role, has a GUID and is shown under any subscription.
fn same_id(left: &str, right: &str) -> bool {
    fn shared(id: &str) -> Option<&str> {
        let (scope, own) = id.rsplit_once("/providers/")?;
        let is_wide = scope.is_empty() || scope.strip_prefix("/subscriptions/").is_some_and(|rest| !rest.contains('/'));
        (is_wide && Uuid::try_parse(own.rsplit('/').next()?).is_ok()).then_some(own)
    }
    left == right || shared(left).is_some_and(|own| shared(right) == Some(own))
}

fn names_a_region(attribute: &Attribute) -> bool {
    attribute
        .name
        .rsplit('_')
        .next()
        .is_some_and(|noun| matches!(noun, "location" | "locations" | "region" | "regions"))
}

fn ignores_case(attribute: &Attribute) -> bool {
    let is_caseless =
        |check: &Validator| matches!(check, Validator::OneOf(_) | Validator::KnownValues(_) | Validator::ResourceId);
    matches!(attribute.role, Role::Address) || attribute.validators.iter().any(is_caseless)
}

/// JSON with whole numbers as integers, and without null members.
pub(super) fn parse_json(text: &str) -> Option<Json> {
    Some(Value::from(&serde_json::from_str::<Json>(text).ok()?).to_json())
}

/// Whether two lists hold the same items, in any order.
pub(super) fn same_items(attribute: &Attribute, item: Type, left: &[Value], right: &[Value]) -> bool {
    let within = |these: &[Value], those: &[Value]| {
        these.iter().all(|this| those.iter().any(|that| same_as(attribute, item, this, that)))
    };
    left.len() == right.len() && within(left, right) && within(right, left)
}

/// A map's entry. A key that is a resource ID matches in any letter case.
pub(super) fn entry<'a>(map: &'a Value, key: &str) -> &'a Value {
    if is_resource_id(key) { member_of(map, key) } else { map.get(key) }
}

/// A key as `object` spells it.
pub(super) fn key_in<'a>(object: &'a Value, key: &'a str) -> &'a str {
    let Value::Object(members) = object else { return key };
    let other = members.keys().find(|other| other.eq_ignore_ascii_case(key)).filter(|_| !members.contains_key(key));
    other.map_or(key, String::as_str)
}

/// A member of this name, else one whose name differs in letter case.
pub(super) fn member_of<'a>(object: &'a Value, name: &str) -> &'a Value {
    object.get(key_in(object, name))
}
