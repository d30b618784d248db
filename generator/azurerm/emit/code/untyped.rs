//! What differs where a configuration is held in maps and slices of `interface{}`.

use super::{Style, model};
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Block, Field, Kind, Scalar};

impl Style {
    pub fn block_type(self, block: &Block) -> Type {
        match self {
            Self::Typed => model::of(block),
            Self::Untyped => Type::any().map(),
        }
    }

    pub fn list_type(self, block: &Block) -> Type {
        match self {
            Self::Typed => model::of(block).slice(),
            Self::Untyped => Type::any().slice(),
        }
    }

    /// A field's key in a literal of its block.
    pub fn key(self, field: &Field) -> Expr {
        match self {
            Self::Typed => var(&field.go_name),
            Self::Untyped => string(field.name()),
        }
    }

    /// Where a block holds a field.
    pub fn place(self, block: &Expr, field: &Field) -> Expr {
        match self {
            Self::Typed => block.dot(&field.go_name),
            Self::Untyped => block.at(string(field.name())),
        }
    }

    /// A configured value as a typed model would have it, blocks aside. `owner` starts the name of [`function`].
    pub fn typed(self, owner: &str, field: &Field, value: Expr) -> Expr {
        match (self, &field.kind) {
            (Self::Untyped, Kind::Scalar(scalar)) => widened(*scalar, value),
            (Self::Untyped, Kind::List(_) | Kind::Map(_)) => call!(function_name(owner, field), value),
            _ => value,
        }
    }
}

/// An `interface{}` as the type in which the plugin SDK holds this field.
pub fn asserted(field: &Field, raw: Expr) -> Expr {
    raw.assert(match &field.kind {
        Kind::Scalar(scalar) => held_as(*scalar),
        Kind::Negated | Kind::Location | Kind::Json => model::type_of(field),
        Kind::Map(_) => Type::any().map(),
        _ => Type::any().slice(),
    })
}

fn held_as(scalar: Scalar) -> Type {
    Type::named(if scalar == Scalar::Int { "int" } else { scalar.go_type() })
}

fn widened(scalar: Scalar, value: Expr) -> Expr {
    if scalar == Scalar::Int { call!("int64", value) } else { value }
}

/// Runs `body` with each of the blocks `inputs` as `input`. A block with nothing in it is nil.
pub(super) fn each_block(body: Code) -> Stmt {
    let unpack = define(&["input", "ok"], var("item").assert(Type::any().map()));
    for_range(&["_", "item"], "inputs", code![unpack, if_then(!var("ok"), Stmt::Continue), Stmt::Blank, body])
}

fn function_name(owner: &str, field: &Field) -> String {
    format!("expand{owner}{}", field.go_name)
}

/// The function that gives the items of a list or a map their type.
pub fn function(owner: &str, field: &Field) -> Option<Func> {
    let (Kind::List(item) | Kind::Map(item)) = field.kind else { return None };
    let (result, value) = (model::type_of(field), widened(item, var("value")));
    let (parameter, key, empty, store) = match field.kind {
        Kind::List(_) => {
            (Type::any().slice(), "_", call!("make", result.clone(), 0, len("input")), append("output", value))
        }
        _ => (Type::any().map(), "key", call!("make", result.clone()), assign(var("output").at("key"), value)),
    };
    let each = if_let(define(&["value", "ok"], var("item").assert(held_as(item))), var("ok"), store);
    let body = code![define(&["output"], empty), for_range(&[key, "item"], "input", each), Stmt::Blank, ret!("output")];
    let (name, parameters) = (function_name(owner, field), vec![("input", parameter)]);
    Some(Func { name, parameters, result: Some(result), fails: false, body })
}
