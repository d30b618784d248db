//! The `values` of a list data source. Their type comes with them, and not in the schema, which every run of
//! Terraform loads whole. Terraform can't hide a part of such a value, so it has no secrets.

use rmpv::Value as Packed;
use serde_json::json;

use super::describe::type_of;
use super::wire::pack;
use crate::model::Json;
use crate::schema::{Attribute, Type};
use crate::value::Value;

/// A list of resources with these attributes, as a dynamic value: its type, then itself.
pub(super) fn encode(attributes: &[Attribute], list: &Value) -> Packed {
    let Value::List(resources) = list else { return pack(Type::String, list) };
    // As in the resource's own schema, a single block is a list.
    let is_single_block = |it: &Attribute| it.is_feature() && matches!(it.kind, Type::Object(_));
    let types = shown(attributes).map(|it| match shown_type(it.kind) {
        kind if is_single_block(it) => (it.name, json!(["list", kind])),
        kind => (it.name, kind),
    });
    let resource = |values: &Value| {
        let members = shown(attributes).map(|it| match (it.kind.attributes(), values.get(it.name)) {
            (Some(inner), blocks) if it.is_feature() => {
                let blocks = blocks.blocks().iter().map(|block| shown_value(Type::Object(inner), block));
                (it.name.into(), Packed::Array(blocks.collect()))
            }
            (_, value) => (it.name.into(), shown_value(it.kind, value)),
        });
        Packed::Map(members.collect())
    };
    let kind = json!(["list", ["object", types.collect::<Json>()]]);
    let resources = Packed::Array(resources.iter().map(resource).collect());
    Packed::Array(vec![Packed::Binary(kind.to_string().into_bytes()), resources])
}

fn shown(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.is_remote() && !attribute.sensitive)
}

fn shown_type(kind: Type) -> Json {
    match kind {
        Type::Object(inner) => {
            json!(["object", shown(inner).map(|it| (it.name, shown_type(it.kind))).collect::<Json>()])
        }
        Type::List(item) => json!(["list", shown_type(*item)]),
        Type::Map(item) => json!(["map", shown_type(*item)]),
        _ => type_of(kind),
    }
}

fn shown_value(kind: Type, value: &Value) -> Packed {
    match (kind, value) {
        (Type::Object(inner), Value::Object(_)) => {
            Packed::Map(shown(inner).map(|it| (it.name.into(), shown_value(it.kind, value.get(it.name)))).collect())
        }
        (Type::List(item), Value::List(items)) => {
            Packed::Array(items.iter().map(|value| shown_value(*item, value)).collect())
        }
        (Type::Map(item), Value::Object(members)) => {
            Packed::Map(members.iter().map(|(key, value)| (key.as_str().into(), shown_value(*item, value))).collect())
        }
        _ => pack(kind, value),
    }
}
