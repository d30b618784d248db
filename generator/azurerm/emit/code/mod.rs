//! The Go for a field of the schema: its entry, its typed model, and the code that moves it to and from the SDK's
//! models. `regen` and `retrofit` both use it.

pub mod expand;
pub mod flatten;
pub mod identity;
pub mod key;
pub mod model;
mod package;
pub mod schema;
pub mod shared;
pub mod untyped;
pub mod update;
pub mod validators;

pub use package::{NotNil, Package, load, select, stored};

use crate::azurerm::golang::ast::{Code, Expr, Func, Stmt, call, string};
use crate::azurerm::schema::{Field, Kind};

/// The variable for the struct of a union's variant.
pub const VARIANT: &str = "variant";

/// How a resource holds its configuration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// In structs.
    Typed,
    /// In maps and slices of `interface{}`.
    Untyped,
}

/// Returns `err`, after the function's other result if it has one, saying what was being done to which field.
pub fn fail(result: Option<Expr>, action: &str, name: &str) -> Stmt {
    let error = call!("fmt.Errorf", string(format!("{action} `{name}`: %+v")), "err");
    Stmt::Return(result.into_iter().chain([error]).collect())
}

/// The functions that the code for these fields calls, and those that they call.
pub fn functions<'a>(package: &Package, style: Style, fields: impl IntoIterator<Item = &'a Field>) -> Code {
    Code::paragraphs(fields.into_iter().flat_map(|field| functions_of(package, style, field, true)))
}

fn functions_of(package: &Package, style: Style, field: &Field, is_read: bool) -> Vec<Func> {
    let is_read = is_read && field.read.is_some();
    let (expand, flatten) = match &field.kind {
        Kind::Identity(own) => (identity::expand_function(package, own), identity::flatten_function(package, own)),
        Kind::Key(block, own) => (
            field.write.as_ref().map(|_| key::expand_function(package, style, field.name(), block, own)),
            key::flatten_function(package, style, block, own),
        ),
        Kind::Block(block) => (expand::function(package, style, block), flatten::function(package, style, block)),
        _ => (None, None),
    };
    let inner = field.block().into_iter().flat_map(|block| &block.fields);
    let inner = inner.flat_map(|inner| functions_of(package, style, inner, is_read));
    let shared = field.block().and_then(|block| shared::functions(package, block)).into_iter().flatten();
    let collections = field.block().into_iter().filter(|block| style == Style::Untyped && block.request.is_some());
    let collections =
        collections.flat_map(|block| block.arguments().filter_map(|it| untyped::function(&block.name, it)));
    expand.into_iter().chain(flatten.filter(|_| is_read)).chain(collections).chain(shared).chain(inner).collect()
}
