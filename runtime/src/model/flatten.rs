//! From a reply's body to Terraform's values.

use super::{Field, Json, Reply, parent};
use crate::key::{KEY_ID, KeyShape};
use crate::schema::{Attribute, Role, Type};
use crate::value::{self, Value};

/// An attribute is null where the reply lacks it, has null, or has something of another type.
pub(crate) fn flatten(attributes: &[Attribute], reply: Reply) -> Value {
    Value::Object(attributes.iter().map(|attribute| (attribute.name.to_owned(), read(attribute, reply))).collect())
}

fn read(attribute: &Attribute, reply: Reply) -> Value {
    let at = |pointer| reply.find(pointer).and_then(|json| value_of(attribute, attribute.kind, json));
    let found = match (attribute.role, attribute.reply_pointer) {
        (Role::Identity(shape), _) => shape.flatten(reply).map(|identity| identity.store()),
        (Role::Key(shape), _) => keys(attribute, shape, reply),
        (Role::Variant { tag, .. }, discriminator) => reply
            .text(discriminator)
            .filter(|found| found.eq_ignore_ascii_case(tag))
            .and_then(|_| at(parent(discriminator))),
        (Role::Address, _) | (_, "") => None,
        (_, pointer) => at(pointer),
    };
    found.unwrap_or_default()
}

/// The keys that the reply has switched on.
fn keys(block: &Attribute, shape: &KeyShape, reply: Reply) -> Option<Value> {
    let key = |reply: Reply| {
        let (url, mut key) = (shape.flatten(reply)?, flatten(block.kind.attributes()?, reply));
        key.set(KEY_ID, Value::String(url));
        Some(key)
    };
    if matches!(block.kind, Type::Object(_)) {
        return key(reply);
    }
    let (list, _) = shape.anchor().split_once("/*")?;
    let keys: Vec<Value> = (0..reply.find(list)?.as_array()?.len()).filter_map(|index| key(reply.at(index))).collect();
    (!keys.is_empty()).then_some(Value::List(keys))
}

fn value_of(attribute: &Attribute, kind: Type, json: &Json) -> Option<Value> {
    let number = |float: String| value::number(float.parse().ok()?);
    Some(match kind {
        Type::Object(attributes) => json.is_object().then(|| flatten(attributes, Reply::new(json)))?,
        Type::List(item) | Type::Set(item) => {
            Value::List(json.as_array()?.iter().filter_map(|json| value_of(attribute, *item, json)).collect())
        }
        Type::Map(item) => {
            let members = json.as_object()?.iter();
            Value::Object(
                members.filter_map(|(name, json)| Some((name.clone(), value_of(attribute, *item, json)?))).collect(),
            )
        }
        Type::Json => (!json.is_null()).then(|| Value::String(json.to_string()))?,
        _ if attribute.is_reference => Value::String(text_of(Reply::new(json).find("/id")?)?),
        // .NET services answer this time for one that they don't have.
        Type::String if json.as_str().is_some_and(|text| text.starts_with("0001-01-01T00:00:00")) => return None,
        Type::String | Type::Location => Value::String(text_of(json)?),
        Type::Bool => Value::Bool(text_of(json)?.to_ascii_lowercase().parse().ok()?),
        Type::Integer => {
            Value::Number(text_of(json)?.parse().ok().or_else(|| number(text_of(json)?)?.as_i64())?.into())
        }
        Type::Number => Value::Number(number(text_of(json)?)?),
    })
}

/// Services do not always keep to their specs' scalar types, so each is read by way of its text.
fn text_of(json: &Json) -> Option<String> {
    match json {
        Json::String(text) => Some(text.clone()),
        Json::Bool(_) | Json::Number(_) => Some(json.to_string()),
        _ => None,
    }
}
