//! Which items of two lists of objects are the same item.

use super::compare::same;
use super::spelling::{resembles, same_region};
use crate::schema::{Attribute, Presence, Type};
use crate::value::Value;

const NAME: &str = "name";

/// For each item of a configuration or a plan, its place among `others`. An item that has none is new,
/// and inherits nothing.
pub(super) fn pair(list: &Attribute, items: &[Value], others: &[Value]) -> Vec<Option<usize>> {
    // A key's settings stay with its block when the key changes.
    let is_key = |list: &Attribute, _: &Value, _: &Value| list.key_shape().is_some();
    pair_by(&[is_unchanged, has_identity_of, is_key], list, items, others)
}

/// As [`pair`], where `replies` are the service's words for the items, which it may have rewritten.
pub(super) fn pair_with_replies(list: &Attribute, items: &[Value], replies: &[Value]) -> Vec<Option<usize>> {
    pair_by(&[is_unchanged, has_identity_of, may_be], list, items, replies)
}

/// The reply for each item, or null.
pub(super) fn counterparts<'a>(list: &Attribute, items: &[Value], replies: &'a Value) -> Vec<&'a Value> {
    pair_with_replies(list, items, replies.items()).into_iter().map(|place| at(replies.items(), place)).collect()
}

pub(super) fn at(items: &[Value], place: Option<usize>) -> &Value {
    place.map_or(&Value::Null, |place| &items[place])
}

/// The items that are at none of these places.
pub(super) fn unpaired<'a>(items: &'a [Value], places: &[Option<usize>]) -> Vec<&'a Value> {
    items.iter().enumerate().filter(|(place, _)| !places.contains(&Some(*place))).map(|(_, item)| item).collect()
}

pub(super) fn name_of(item: &Value) -> Option<String> {
    item.get(NAME).as_str().map(str::to_lowercase)
}

/// Whether the item has a name, or the members that the spec identifies it by.
pub(super) fn is_labelled(list: &Attribute, item: &Value) -> bool {
    !labels(list, item).is_empty()
}

/// Whether the item will pair up the same way once all its values are known.
pub(super) fn is_settled(list: &Attribute, item: &Value) -> bool {
    let identity = identity(list, item);
    item.is_known()
        || list.key_shape().is_some() && item.is_object()
        || !identity.is_empty() && identity.iter().all(|address| find(item, address).is_known())
}

type Test = fn(&Attribute, &Value, &Value) -> bool;

fn pair_by(tests: &[Test], list: &Attribute, items: &[Value], others: &[Value]) -> Vec<Option<usize>> {
    let mut places = vec![None; items.len()];
    let mut taken = vec![false; others.len()];
    for test in tests {
        for (index, item) in items.iter().enumerate() {
            if places[index].is_none() {
                // Its own place first, so that equal items keep their order.
                let mut candidates = (index..others.len()).chain(0..index.min(others.len()));
                places[index] = candidates.find(|&place| !taken[place] && test(list, item, &others[place]));
                places[index].into_iter().for_each(|place| taken[place] = true);
            }
        }
    }
    places
}

/// The addresses of the item's values that the spec identifies it by, else that of its name.
fn labels(list: &Attribute, item: &Value) -> Vec<&'static str> {
    let set = |addresses: &[&'static str]| -> Vec<&'static str> {
        // Some specs list what an item holds, such as its permissions, among what identifies it.
        let is_label = |address: &&str| !matches!(find(item, address), Value::Null | Value::List(_) | Value::Object(_));
        addresses.iter().copied().filter(is_label).collect()
    };
    Some(set(list.identifiers)).filter(|declared| !declared.is_empty()).unwrap_or_else(|| set(&[NAME]))
}

/// Its labels; without any, the IDs and the required strings that it has.
fn identity(list: &Attribute, item: &Value) -> Vec<&'static str> {
    let identifies = |member: &&Attribute| {
        let is_id = member.name == "id" || member.name.ends_with("_id");
        matches!(member.kind, Type::String | Type::Location)
            && (member.presence == Presence::Required || is_id && member.presence != Presence::Computed)
            && !member.sensitive
            && !item.get(member.name).is_null()
    };
    let implied = list.kind.attributes().into_iter().flatten().filter(identifies).map(|member| member.name);
    Some(labels(list, item)).filter(|labels| !labels.is_empty()).unwrap_or_else(|| implied.collect())
}

fn find<'a>(item: &'a Value, address: &str) -> &'a Value {
    address.split('.').fold(item, Value::get)
}

fn same_label(left: &Value, right: &Value) -> bool {
    match left.as_str().zip(right.as_str()) {
        Some((left, right)) => same_region(left, right),
        None => left == right,
    }
}

/// A name that is itself a secret still tells items apart.
fn is_unchanged(list: &Attribute, item: &Value, other: &Value) -> bool {
    covers(list, item, other) && (!is_labelled(list, item) || may_be(list, item, other))
}

fn has_identity_of(list: &Attribute, item: &Value, other: &Value) -> bool {
    // A plan has unknowns where its configuration is silent.
    let mut known = identity(list, item).into_iter().filter(|address| find(item, address).is_known()).peekable();
    known.peek().is_some() && known.all(|address| same_label(find(item, address), find(other, address)))
}

/// Whether nothing that identifies the item speaks against `reply` being its rewritten form.
fn may_be(list: &Attribute, item: &Value, reply: &Value) -> bool {
    let agrees = |address: &str| match (find(item, address), find(reply, address)) {
        (Value::Unknown, _) | (_, Value::Null) => true,
        (Value::String(sent), Value::String(got)) => resembles(sent, got),
        (sent, got) => sent == got,
    };
    list.key_shape().is_some() || identity(list, item).into_iter().all(agrees)
}

/// Whether the object `other` has every value that `item` sets and a reply can show.
pub(super) fn covers(holder: &Attribute, item: &Value, other: &Value) -> bool {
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

/// For each new item, its place among those that have appeared from elsewhere, if it is there already.
pub(super) fn pair_new(list: &Attribute, items: &[Value], appeared: &[Value]) -> Vec<Option<usize>> {
    pair_by(&[is_unchanged, has_identity_of, has_strings_of], list, items, appeared)
}

/// Whether both have strings, and `other` has each of the item's as a service may rewrite it.
fn has_strings_of(list: &Attribute, item: &Value, other: &Value) -> bool {
    let members = list.kind.attributes().into_iter().flatten().filter(|member| !member.sensitive);
    let mut strings =
        members.filter_map(|member| item.get(member.name).as_str().zip(other.get(member.name).as_str())).peekable();
    strings.peek().is_some() && strings.all(|(sent, got)| resembles(sent, got))
}
