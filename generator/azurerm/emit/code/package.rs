//! Expressions and statements on the models of one SDK package.

use std::collections::HashSet;

use heck::ToLowerCamelCase;
use itertools::Itertools;
use serde_json::Value;

use crate::azurerm::emit::imports::{Import, is_reserved};
use crate::azurerm::golang::ast::{Code, Expr, Name, Type, all, assign, call, code, if_then, string, when};
use crate::azurerm::schema::{Scalar, holds};
use crate::azurerm::sdk::{GoType, Hop, MODULE, Models, leaf, parents};

#[derive(Clone)]
pub struct Package<'a> {
    pub import: Import,
    pub models: &'a Models,
}

/// The pointers that the statements so far have made sure are not nil.
pub type NotNil = HashSet<Expr>;

impl<'a> Package<'a> {
    /// `path` is `<service>/<version>/<group>`.
    pub fn new(path: &str, models: &'a Models) -> Self {
        let mut import = Import::new(format!("{MODULE}/{path}"));
        if is_reserved(&import.name) {
            import.name.push_str("sdk");
        }
        Self { import, models }
    }

    /// One of the package's names, unless it has a qualifier of its own.
    pub fn name(&self, name: &str) -> Name {
        let Name { package, name } = name.into();
        Name { package: package.or_else(|| Some(self.import.name.clone())), name }
    }

    /// A type of the SDK, as code outside its package writes it.
    pub fn type_of(&self, go_type: &GoType) -> Type {
        match go_type {
            GoType::Builtin(name) | GoType::Shared(name) => Type::named(name.as_str()),
            GoType::Local(name) => Type::Named(self.name(name)),
            GoType::Pointer(inner) => self.type_of(inner).pointer(),
            GoType::Slice(item) => self.type_of(item).slice(),
            GoType::Map(item) => self.type_of(item).map(),
        }
    }

    /// The name of a variable for a field of the SDK, which hides nothing.
    pub fn variable(&self, hop: &Hop) -> String {
        match hop.name.to_lower_camel_case() {
            name if name == "properties" => "props".to_owned(),
            name if is_reserved(&name) || name == self.import.name => format!("{name}Value"),
            name => name,
        }
    }

    /// A scalar as the SDK's type. With `or_nil`, its zero value is left out of the request.
    pub fn send(&self, go_type: &GoType, scalar: Scalar, value: Expr, or_nil: bool) -> Expr {
        let target = self.type_of(go_type.value());
        let converted =
            if go_type.is_builtin(scalar.go_type()) { value.clone() } else { call!(target.clone(), &value) };
        match go_type {
            GoType::Pointer(_) if or_nil => call!("pointer.ToOrNil", converted),
            GoType::Pointer(_) if self.models.is_enum(go_type) => call!(Expr::from("pointer.ToEnum").at(target), value),
            _ => stored(go_type, converted),
        }
    }

    /// A value of the SDK's type as a scalar, which is zero if it is absent.
    pub fn receive(&self, go_type: &GoType, scalar: Scalar, value: Expr) -> Expr {
        match go_type {
            _ if go_type.is_builtin(scalar.go_type()) => loaded(go_type, value),
            _ if scalar == Scalar::Bool => loaded(go_type, value).is(self.text(go_type, "Enabled")),
            GoType::Pointer(_) if self.models.is_enum(go_type) => call!("pointer.FromEnum", value),
            _ => call!(scalar.go_type(), loaded(go_type, value)),
        }
    }

    /// A JSON string or boolean as the type that `go_type` is, or points to.
    pub fn constant(&self, go_type: &GoType, value: &Value) -> Option<Expr> {
        match value {
            Value::Bool(flag) if go_type.is_builtin("bool") => Some((*flag).into()),
            Value::String(text) if holds(self.models, go_type, Scalar::String) => Some(self.text(go_type, text)),
            _ => None,
        }
    }

    /// A string, or an enum's constant for it.
    pub fn text(&self, go_type: &GoType, text: &str) -> Expr {
        match self.models.constant(go_type, text) {
            Some(name) => self.name(name).into(),
            None if self.models.is_enum(go_type) => call!(self.type_of(go_type.value()), string(text)),
            None => string(text),
        }
    }

    pub fn zero(&self, go_type: &GoType) -> Expr {
        match go_type {
            _ if !go_type.is_pointer() && holds(self.models, go_type, Scalar::String) => string(""),
            GoType::Local(_) | GoType::Shared(_) if !self.models.is_union(go_type) => self.type_of(go_type).empty(),
            GoType::Builtin(name) if name == "bool" => false.into(),
            GoType::Builtin(name) if name != "interface{}" => 0.into(),
            _ => "nil".into(),
        }
    }

    /// Gives each nil pointer along a route an empty struct.
    pub fn allocate(&self, base: &Expr, route: &[Hop], not_nil: &mut NotNil) -> Code {
        let missing = pointers(base, route).filter(|(pointer, _)| not_nil.insert(pointer.clone()));
        let empty = |hop: &Hop| self.type_of(hop.go_type.value()).empty().address();
        missing.map(|(pointer, hop)| if_then(pointer.is("nil"), assign(&pointer, empty(hop)))).collect()
    }

    /// Sets the field at the end of a route.
    pub fn set(&self, base: &Expr, route: &[Hop], value: Expr, not_nil: &mut NotNil) -> Code {
        code![self.allocate(base, parents(route), not_nil), assign(select(base, route), value)]
    }

    /// Empties the field at the end of a route, if the way to it exists.
    pub fn clear(&self, base: &Expr, route: &[Hop]) -> Code {
        guarded(base, parents(route), assign(select(base, route), self.zero(leaf(route))))
    }
}

pub fn select(base: &Expr, route: &[Hop]) -> Expr {
    route.iter().fold(base.clone(), |outer, hop| outer.dot(&hop.name))
}

/// A pointer to the value at the end of a route, or `base` itself.
pub fn address(base: &Expr, route: &[Hop]) -> Expr {
    let field = select(base, route);
    if route.last().is_some_and(|hop| !hop.go_type.is_pointer()) { field.address() } else { field }
}

/// The fields along a route that are pointers.
fn pointers<'r>(base: &Expr, route: &'r [Hop]) -> impl Iterator<Item = (Expr, &'r Hop)> {
    let indices = route.iter().positions(|hop| hop.go_type.is_pointer());
    indices.map(move |index| (select(base, &route[..=index]), &route[index]))
}

/// `a.B == nil`, for each pointer along a route.
pub fn nil_checks(base: &Expr, route: &[Hop]) -> Vec<Expr> {
    pointers(base, route).map(|(pointer, _)| pointer.is("nil")).collect()
}

/// Holds if no pointer along a route is nil. `None` if the route has no pointer.
pub fn is_reachable(base: &Expr, route: &[Hop]) -> Option<Expr> {
    all(pointers(base, route).map(|(pointer, _)| pointer.is_not("nil")))
}

/// Code that runs only if no pointer along a route is nil.
pub fn guarded(base: &Expr, route: &[Hop], code: impl Into<Code>) -> Code {
    when(is_reachable(base, route), code)
}

/// A value, as a field of this type takes it.
pub fn stored(go_type: &GoType, value: Expr) -> Expr {
    if go_type.is_pointer() { call!("pointer.To", value) } else { value }
}

/// A pointer's value, as a field of this type takes it.
pub fn stored_pointer(go_type: &GoType, pointer: Expr) -> Expr {
    if go_type.is_pointer() { pointer } else { call!("pointer.From", pointer) }
}

/// The value in a field of this type.
pub fn loaded(go_type: &GoType, field: Expr) -> Expr {
    if go_type.is_pointer() { call!("pointer.From", field) } else { field }
}

/// The value at the end of a route.
pub fn load(base: &Expr, route: &[Hop]) -> Expr {
    loaded(leaf(route), select(base, route))
}
