//! Reading a stored state, whose schema may be an earlier API version's.

use crate::model::Json;
use crate::schema::{Attribute, Type};
use crate::value::Value;

/// Keeps what fits today's schema. The refresh that follows fills in the rest.
pub(crate) fn upgrade(attributes: &[Attribute], stored: &Json) -> Value {
    Value::Object(
        attributes
            .iter()
            .map(|attribute| (attribute.name.to_owned(), fit(attribute.kind, &stored[attribute.name])))
            .collect(),
    )
}

fn fit(kind: Type, stored: &Json) -> Value {
    let parsed = |text: &str| serde_json::from_str(text).map_or(Value::Null, |json| fit(kind, &json));
    match (kind, stored) {
        (Type::Object(attributes), Json::Object(_)) => upgrade(attributes, stored),
        // A single block is stored as a list.
        (Type::Object(_), Json::Array(blocks)) if blocks.len() == 1 => fit(kind, &blocks[0]),
        (Type::List(item) | Type::Set(item), Json::Array(items)) => {
            Value::List(items.iter().map(|stored| fit(*item, stored)).filter(|item| !item.is_null()).collect())
        }
        (Type::Map(item), Json::Object(members)) => {
            Value::Object(members.iter().map(|(key, stored)| (key.clone(), fit(*item, stored))).collect())
        }
        (Type::String | Type::Location | Type::Json, Json::String(_))
        | (Type::Bool, Json::Bool(_))
        | (Type::Integer | Type::Number, Json::Number(_)) => stored.into(),
        (Type::String | Type::Json, Json::Bool(_) | Json::Number(_)) => Value::String(stored.to_string()),
        (Type::Bool | Type::Integer | Type::Number, Json::String(text)) => parsed(text),
        _ => Value::Null,
    }
}
