//! Which kind of field an attribute becomes, and which Go types each kind can fill.

use super::{Kind, Scalar};
use crate::azurerm::sdk::{GoType, Models};
use crate::plan::{Attribute, Type};

pub(super) fn scalar(kind: &Type) -> Option<Scalar> {
    match kind {
        Type::String | Type::Location | Type::Reference => Some(Scalar::String),
        Type::Bool => Some(Scalar::Bool),
        Type::Integer => Some(Scalar::Int),
        Type::Number => Some(Scalar::Float),
        _ => None,
    }
}

/// The kind of anything but an object.
pub(super) fn simple(attribute: &Attribute) -> Option<Kind> {
    let property = attribute.path.fields().next_back().unwrap_or_default().to_lowercase();
    let disables = property.starts_with("disable") || property.ends_with("disabled");
    match &attribute.kind {
        Type::Location => Some(Kind::Location),
        Type::Bool if disables && attribute.name.ends_with("enabled") && !attribute.name.contains("disable") => {
            Some(Kind::Negated)
        }
        Type::List(item) => scalar(item).map(Kind::List),
        Type::Map(item) => scalar(item).map(Kind::Map),
        other => scalar(other).map(Kind::Scalar),
    }
}

/// Whether values of these two types can be converted both ways.
pub fn holds(models: &Models, go_type: &GoType, scalar: Scalar) -> bool {
    let is_number = matches!(scalar, Scalar::Int | Scalar::Float);
    go_type.is_builtin(scalar.go_type())
        || (scalar == Scalar::String && models.is_enum(go_type))
        || (is_number && ["int32", "int64", "float64"].iter().any(|name| go_type.is_builtin(name)))
}

/// Whether our code can move a field of this kind to and from that type.
pub(super) fn fits(models: &Models, kind: &Kind, go_type: &GoType) -> bool {
    let is_plain = |item: &GoType, scalar: &Scalar| !item.is_pointer() && item.is_builtin(scalar.go_type());
    match (kind, go_type.value()) {
        (Kind::Scalar(scalar), _) => holds(models, go_type, *scalar),
        (Kind::Negated, _) => go_type.is_builtin("bool"),
        (Kind::Location, _) => go_type.is_builtin("string"),
        (Kind::List(scalar), GoType::Slice(item)) => {
            is_plain(item, scalar) || (*scalar == Scalar::String && models.is_enum(item))
        }
        (Kind::Map(scalar), GoType::Map(item)) => is_plain(item, scalar),
        (Kind::List(_) | Kind::Map(_), _) => false,
        (Kind::Json, GoType::Slice(item)) if models.is_union(item) => true,
        (Kind::Json, value) => value == go_type.element() || !models.is_union(go_type.element()),
        (Kind::Block(block), _) => block.reply.is_some() && block.fields.iter().any(|field| field.read.is_some()),
        (Kind::Identity(identity), _) => identity.is_returned,
        (Kind::Key(..), _) => true,
    }
}
