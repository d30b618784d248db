//! The functions of a key block. They work on the model that holds the key, in place, so its neighbours survive.

mod expand;
mod flatten;
mod identity;

pub use expand::expand_function;
pub use flatten::flatten_function;
pub use identity::{expand_identity, flatten_identity};

use super::package::address;
use super::{Package, Style, untyped};
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Field, Key, KeyLayout, Slot};
use crate::azurerm::sdk::Hop;
use crate::knowledge::KeyVersion;
use crate::plan::KeyBlock;

/// What a function on one model needs to reach a key's fields.
struct KeyCode<'a> {
    package: &'a Package<'a>,
    key: &'a KeyBlock,
    layout: &'a KeyLayout,
    /// The function's parameter, a pointer to the layout's holder.
    root: Expr,
    /// The variable for the layout's anchor.
    anchor: String,
}

/// The constant of go-azure-helpers for the key URLs that the block takes.
pub fn version_type(key: &Key) -> &'static str {
    match key.version() {
        KeyVersion::Forbidden => "keyvault.VersionTypeVersionless",
        KeyVersion::Required => "keyvault.VersionTypeVersioned",
        KeyVersion::Any => "keyvault.VersionTypeAny",
    }
}

impl<'a> KeyCode<'a> {
    fn new(package: &'a Package<'a>, key: &'a Key, layout: &'a KeyLayout, root: &str) -> Self {
        let anchor = layout.anchor.last().map_or_else(|| root.to_owned(), |hop| package.variable(hop));
        Self { package, key: &key.plan, layout, root: var(root), anchor }
    }

    /// The variable that a field is reached from, and the route from there.
    fn locate<'s>(&self, slot: &'s Slot) -> (Expr, &'s [Hop]) {
        (var(if slot.in_item { "item" } else { &self.anchor }), &slot.route)
    }

    fn define_anchor(&self) -> Option<Stmt> {
        let route = &self.layout.anchor;
        (!route.is_empty()).then(|| define(&[&self.anchor], address(&self.root, route)))
    }

    fn holder_type(&self) -> Type {
        self.package.type_of(&self.layout.holder).pointer()
    }
}

/// A member of the block that is in the variable `block`.
impl Style {
    /// To assign to.
    fn member(self, field: &Field) -> Expr {
        self.place(&var("block"), field)
    }

    fn value(self, field: &Field) -> Expr {
        match self {
            Self::Typed => self.member(field),
            Self::Untyped => self.typed("", field, untyped::asserted(field, self.member(field))),
        }
    }
}
