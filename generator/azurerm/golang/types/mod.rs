//! Go's types, as far as a rewrite needs them: what each expression is, and what the compiler would refuse.
//!
//! Whatever can't be told, such as anything of the standard library, is [`Type::Unknown`] and fits everywhere.

mod check;
mod index;
mod program;
mod relations;
mod syntax;

use std::fmt;
use std::rc::Rc;

use itertools::Itertools;

pub use check::{Checked, Mention, Selection, Slot, check};
pub use program::{Declaration, Program, Source};
pub use syntax::{name_of, package_name};

pub use super::code::Symbol;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Type {
    Unknown,
    Nil,
    /// A constant with no type of its own, and the one that it gets by default.
    Untyped(&'static str),
    Basic(&'static str),
    Named(Symbol),
    /// Of a generic function.
    Parameter(String),
    Pointer(Rc<Type>),
    /// Or an array.
    Slice(Rc<Type>),
    Map(Rc<Type>, Rc<Type>),
    Struct(Rc<[Field]>),
    /// With its methods.
    Interface(Rc<[Field]>),
    Function(Rc<Signature>),
    /// The results of a call that has none or several.
    Tuple(Rc<[Type]>),
}

/// A member of a struct or an interface, or a parameter.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: String,
    pub of: Type,
    pub embedded: bool,
    /// Without its quotes.
    pub tags: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub generics: Vec<String>,
    /// The last one of a variadic function is a slice.
    pub parameters: Vec<Field>,
    pub variadic: bool,
    pub results: Vec<Type>,
}

impl Field {
    /// The name in a tag: `items`, for the key `json` in `json:"items,omitempty"`.
    pub fn tag(&self, key: &str) -> Option<&str> {
        let mut tags = self.tags.split_whitespace();
        tags.find_map(|tag| tag.strip_prefix(key)?.strip_prefix(":\""))?.split([',', '"']).next()
    }
}

impl Type {
    pub fn named(package: &str, name: &str) -> Self {
        Self::Named(Symbol { package: package.into(), name: name.to_owned() })
    }

    pub fn pointer(self) -> Self {
        Self::Pointer(Rc::new(self))
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    /// What a pointer points to. Any other type stays as it is.
    pub fn pointee(&self) -> &Self {
        match self {
            Self::Pointer(inner) => inner,
            other => other,
        }
    }

    /// The name of the type, or of the one that it points to.
    pub fn symbol(&self) -> Option<&Symbol> {
        match self.pointee() {
            Self::Named(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// The type inside any pointers, slices and map values.
    pub fn core(&self) -> &Self {
        match self {
            Self::Pointer(inner) | Self::Slice(inner) | Self::Map(_, inner) => inner.core(),
            other => other,
        }
    }

    /// The same shape around another core.
    pub fn with_core(&self, core: &Self) -> Self {
        match self {
            Self::Pointer(inner) => inner.with_core(core).pointer(),
            Self::Slice(inner) => Self::Slice(Rc::new(inner.with_core(core))),
            Self::Map(key, inner) => Self::Map(key.clone(), Rc::new(inner.with_core(core))),
            _ => core.clone(),
        }
    }

    /// As Go writes it, given the text for each name.
    pub fn spell(&self, name: &mut dyn FnMut(&Symbol) -> String) -> String {
        match self {
            Self::Unknown => "?".to_owned(),
            Self::Nil => "nil".to_owned(),
            Self::Untyped(basic) | Self::Basic(basic) => (*basic).to_owned(),
            Self::Named(symbol) if symbol.package.is_empty() => symbol.name.clone(),
            Self::Named(symbol) => name(symbol),
            Self::Parameter(own) => own.clone(),
            Self::Pointer(inner) => format!("*{}", inner.spell(name)),
            Self::Slice(inner) => format!("[]{}", inner.spell(name)),
            Self::Map(key, value) => format!("map[{}]{}", key.spell(name), value.spell(name)),
            Self::Struct(_) => "struct{}".to_owned(),
            Self::Interface(_) => "interface{}".to_owned(),
            Self::Function(_) => "func".to_owned(),
            Self::Tuple(all) => format!("({})", all.iter().map(|one| one.spell(name)).join(", ")),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(&mut |symbol| format!("{}.{}", package_name(&symbol.package), symbol.name)))
    }
}
