//! Whether an imported value is the service's answer to the configured one. No write of ours has shown that, so only
//! meaning can tell.

use super::compare::{TAGS, is_hidden_tag, member_of, same, same_as};
use super::echo::zero_is_default;
use super::is_displaced;
use super::pairing::{is_labelled, pair_with_replies};
use super::spelling::{is_evidently, is_release_of, is_respelling};
use crate::schema::{Attribute, Role, Type};
use crate::value::Value;

/// Arguments that end in these words hold whatever the user likes, and services keep their letter case.
const FREE_TEXT: [&str; 7] = ["value", "values", "description", "label", "comment", "text", "title"];

pub(super) fn answers(attribute: &Attribute, holder: Role, config: &Value, imported: &Value) -> bool {
    same(attribute, holder, config, imported)
        || matches!(holder, Role::Plain | Role::Variant { .. })
            && !attribute.sensitive
            && !attribute.is_feature()
            && !matches!(attribute.role, Role::Address)
            && answers_as(attribute, attribute.kind, config, imported)
}

fn answers_as(attribute: &Attribute, kind: Type, config: &Value, imported: &Value) -> bool {
    match (kind, config, imported) {
        (Type::String, Value::String(sent), Value::String(got)) => {
            let is_identifier = !is_free_text(attribute) && !got.contains(|c: char| c.is_whitespace() || c == '/');
            same_as(attribute, kind, config, imported)
                || is_evidently(sent, got)
                || is_identifier && is_respelling(sent, got)
                || attribute.name.ends_with("version") && is_release_of(sent, got)
        }
        (_, Value::Number(_), Value::Number(_)) if config.is_empty() && zero_is_default(attribute) => true,
        (Type::Object(members), Value::Object(_), Value::Object(_)) => members.iter().all(|member| {
            let (own, other) = (config.get(member.name), imported.get(member.name));
            match own {
                Value::Null => other.is_null() || !is_displaced(member, members, config),
                _ => answers(member, attribute.role, own, other),
            }
        }),
        // Services reorder items that have names. The order of any others may be what the user means.
        (Type::List(item), Value::List(items), Value::List(others)) => {
            let is_named = items.iter().all(|own| is_labelled(attribute, own));
            let places = if is_named {
                pair_with_replies(attribute, items, others)
            } else {
                (0..items.len()).map(Some).collect()
            };
            let mut pairs = items.iter().zip(places);
            items.len() == others.len()
                && pairs.all(|(own, place)| place.is_some_and(|at| answers_as(attribute, *item, own, &others[at])))
        }
        (Type::Map(item), Value::Object(members), Value::Object(others)) if attribute.name == TAGS => {
            members.iter().all(|(key, member)| same_as(attribute, *item, member, member_of(imported, key)))
                && others.keys().all(|key| !member_of(config, key).is_null() || is_hidden_tag(attribute, key))
        }
        _ => same_as(attribute, kind, config, imported),
    }
}

fn is_free_text(attribute: &Attribute) -> bool {
    attribute.name == "display_name" || attribute.name.rsplit('_').next().is_some_and(|noun| FREE_TEXT.contains(&noun))
}
