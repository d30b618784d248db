//! Terraform's MessagePack encoding of values.

use rmpv::Value as Packed;
use tonic::Status;

use super::listed;
use super::messages::DynamicValue;
use crate::schema::{Attribute, Role, Type};
use crate::value::{self, Value};

pub(super) fn decode(attributes: &[Attribute], message: Option<DynamicValue>) -> Result<Value, Status> {
    let Some(DynamicValue { msgpack }) = message.filter(|message| !message.msgpack.is_empty()) else {
        return Ok(Value::Null);
    };
    let packed = rmpv::decode::read_value(&mut msgpack.as_slice())
        .map_err(|error| Status::invalid_argument(error.to_string()))?;
    Ok(from_blocks(attributes, unpack_object(attributes, packed)))
}

pub(super) fn encode(attributes: &[Attribute], value: &Value) -> Option<DynamicValue> {
    let member = |attribute: &Attribute| match value.get(attribute.name) {
        blocks if attribute.is_feature() && *blocks != Value::Unknown => {
            let inner = attribute.kind.attributes().unwrap_or_default();
            Packed::Array(blocks.blocks().iter().map(|block| pack(Type::Object(inner), block)).collect())
        }
        list if matches!(attribute.role, Role::Listed) => {
            listed::encode(attribute.kind.attributes().unwrap_or_default(), list)
        }
        member => pack(attribute.kind, member),
    };
    let mut msgpack = Vec::new();
    let packed = if value.is_null() { Packed::Nil } else { pack_object(attributes, member) };
    rmpv::encode::write_value(&mut msgpack, &packed).ok()?;
    Some(DynamicValue { msgpack })
}

/// Terraform holds each identity and key as a list of blocks; here none is null, and one an object.
fn from_blocks(attributes: &[Attribute], mut resource: Value) -> Value {
    for attribute in attributes.iter().filter(|attribute| attribute.is_feature()) {
        match (attribute.kind, resource.get(attribute.name)) {
            (_, Value::List(blocks)) if blocks.is_empty() => resource.set(attribute.name, Value::Null),
            (Type::Object(_), Value::List(blocks)) => resource.set(attribute.name, blocks[0].clone()),
            _ => {}
        }
    }
    resource
}

fn unpack_object(attributes: &[Attribute], packed: Packed) -> Value {
    let kind_of =
        |name: &str| attributes.iter().find(|attribute| attribute.name == name).map(|attribute| attribute.kind);
    match packed {
        Packed::Map(entries) => unpack_entries(entries, kind_of),
        other => unpack(Type::String, other),
    }
}

fn unpack_entries(entries: Vec<(Packed, Packed)>, kind_of: impl Fn(&str) -> Option<Type>) -> Value {
    let members = entries.into_iter().filter_map(|(name, member)| {
        let name = name.as_str()?;
        Some((name.to_owned(), unpack(kind_of(name)?, member)))
    });
    Value::Object(members.collect())
}

fn unpack(kind: Type, packed: Packed) -> Value {
    let float = |float: Option<f64>| float.and_then(value::number).map_or(Value::Null, Value::Number);
    match (kind, packed) {
        (_, Packed::Ext(..)) => Value::Unknown,
        (_, Packed::Boolean(flag)) => Value::Bool(flag),
        (_, Packed::Integer(integer)) => {
            integer.as_i64().map_or(float(integer.as_f64()), |integer| Value::Number(integer.into()))
        }
        (_, packed @ (Packed::F32(_) | Packed::F64(_))) => float(packed.as_f64()),
        // A number that no machine type holds exactly, such as 0.1, comes as text, and has to go back with every digit.
        (Type::Integer | Type::Number, Packed::String(text)) => {
            text.as_str().and_then(|text| text.parse().ok()).map_or(Value::Null, Value::Number)
        }
        (_, Packed::String(text)) => text.into_str().map_or(Value::Null, Value::String),
        (Type::List(&item) | Type::Set(&item), Packed::Array(items)) | (item, Packed::Array(items)) => {
            Value::List(items.into_iter().map(|packed| unpack(item, packed)).collect())
        }
        (Type::Map(&item), Packed::Map(entries)) => unpack_entries(entries, |_| Some(item)),
        (Type::Object(attributes), packed @ Packed::Map(_)) => unpack_object(attributes, packed),
        _ => Value::Null,
    }
}

fn pack_object(attributes: &[Attribute], member: impl Fn(&Attribute) -> Packed) -> Packed {
    Packed::Map(attributes.iter().map(|attribute| (attribute.name.into(), member(attribute))).collect())
}

pub(super) fn pack(kind: Type, value: &Value) -> Packed {
    match (kind, value) {
        (_, Value::Unknown) => Packed::Ext(0, vec![0]),
        (Type::Bool, Value::Bool(flag)) => Packed::Boolean(*flag),
        (Type::Integer | Type::Number, Value::Number(number)) => {
            number.as_i64().map_or_else(|| number.to_string().into(), Packed::from)
        }
        (Type::String | Type::Location | Type::Json, Value::String(text)) => text.as_str().into(),
        (Type::List(item) | Type::Set(item), Value::List(items)) => {
            Packed::Array(items.iter().map(|value| pack(*item, value)).collect())
        }
        (Type::Map(item), Value::Object(members)) => {
            Packed::Map(members.iter().map(|(key, value)| (key.as_str().into(), pack(*item, value))).collect())
        }
        (Type::Object(attributes), Value::Object(_)) => {
            pack_object(attributes, |inner| pack(inner.kind, value.get(inner.name)))
        }
        _ => Packed::Nil,
    }
}
