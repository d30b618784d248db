//! A package's structs and enums, and the way through them to a JSON property.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::spec::model::{PropertyPath, Step};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum GoType {
    /// `string`, `int64`, `interface{}` and the like.
    Builtin(String),
    /// Declared in the package: a struct, an enum, or the interface of a union.
    Local(String),
    /// From go-azure-helpers: `identity.SystemAssigned`.
    Shared(String),
    Pointer(Box<Self>),
    Slice(Box<Self>),
    /// With string keys.
    Map(Box<Self>),
}

impl GoType {
    pub fn parse(text: &str) -> Self {
        let inside = |prefix| text.strip_prefix(prefix).map(|rest| Box::new(Self::parse(rest)));
        let composite = inside("*").map(Self::Pointer).or_else(|| inside("[]").map(Self::Slice));
        composite.or_else(|| inside("map[string]").map(Self::Map)).unwrap_or_else(|| match text {
            "zones.Schema" => Self::parse("[]string"),
            _ if text.contains('.') => Self::Shared(text.to_owned()),
            _ if text.starts_with(char::is_uppercase) => Self::Local(text.to_owned()),
            _ => Self::Builtin(text.to_owned()),
        })
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    /// The type without its `*`.
    pub fn value(&self) -> &Self {
        if let Self::Pointer(inner) = self { inner } else { self }
    }

    /// The name of the package's type that this is, or points to.
    pub fn local(&self) -> Option<&str> {
        if let Self::Local(name) = self.value() { Some(name) } else { None }
    }

    pub fn is_builtin(&self, name: &str) -> bool {
        matches!(self.value(), Self::Builtin(own) if own == name)
    }

    /// The type inside all pointers, slices and maps.
    pub fn element(&self) -> &Self {
        match self {
            Self::Pointer(inner) | Self::Slice(inner) | Self::Map(inner) => inner.element(),
            _ => self,
        }
    }
}

impl From<String> for GoType {
    fn from(text: String) -> Self {
        Self::parse(&text)
    }
}

impl From<GoType> for String {
    fn from(go_type: GoType) -> Self {
        go_type.to_string()
    }
}

impl fmt::Display for GoType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(name) | Self::Local(name) | Self::Shared(name) => f.write_str(name),
            Self::Pointer(inner) => write!(f, "*{inner}"),
            Self::Slice(item) => write!(f, "[]{item}"),
            Self::Map(item) => write!(f, "map[string]{item}"),
        }
    }
}

/// A struct's field. It is stored as Go declares it: `Sku *Sku`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Hop {
    pub name: String,
    pub go_type: GoType,
}

impl Hop {
    /// Whether it is a resource's `properties`, which holds all manner of things.
    pub fn is_properties(&self) -> bool {
        self.name == "Properties"
    }

    /// Whether a body may lack it. `properties` counts as always there.
    pub fn is_optional(&self) -> bool {
        self.go_type.is_pointer() && !self.is_properties()
    }
}

impl From<String> for Hop {
    fn from(text: String) -> Self {
        let (name, go_type) = text.split_once(' ').unwrap_or_default();
        Self { name: name.to_owned(), go_type: GoType::parse(go_type) }
    }
}

impl From<Hop> for String {
    fn from(hop: Hop) -> Self {
        format!("{} {}", hop.name, hop.go_type)
    }
}

/// The fields that lead from a struct to one of the properties inside it.
pub type Route = Vec<Hop>;

/// A route without its last field.
pub fn parents(route: &[Hop]) -> &[Hop] {
    route.split_last().map_or(route, |(_, parents)| parents)
}

/// The type at the end of a route, which is not empty.
pub fn leaf(route: &[Hop]) -> &GoType {
    &route[route.len() - 1].go_type
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Models {
    /// Each struct's fields, by their JSON names.
    #[serde(default)]
    pub structs: BTreeMap<String, BTreeMap<String, Hop>>,
    /// Each string enum's constants, by their values.
    #[serde(default)]
    pub enums: BTreeMap<String, BTreeMap<String, String>>,
    /// The interfaces of discriminated unions.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub unions: BTreeSet<String>,
}

impl Models {
    /// The fields of the struct that `go_type` is, or points to.
    pub fn fields(&self, go_type: &GoType) -> Option<&BTreeMap<String, Hop>> {
        self.structs.get(go_type.local()?)
    }

    pub fn is_enum(&self, go_type: &GoType) -> bool {
        go_type.local().is_some_and(|name| self.enums.contains_key(name))
    }

    /// Whether a type is the interface of a discriminated union.
    pub fn is_union(&self, go_type: &GoType) -> bool {
        go_type.local().is_some_and(|name| self.unions.contains(name))
    }

    /// The constant of an enum that has this value, in any letter case.
    pub fn constant(&self, go_type: &GoType, value: &str) -> Option<&str> {
        let mut constants = self.enums.get(go_type.local()?)?.iter();
        constants.find(|(own, _)| own.eq_ignore_ascii_case(value)).map(|(_, name)| name.as_str())
    }

    /// A field and its JSON name. The SDK's spelling can differ in case from the spec's.
    fn field(&self, owner: &GoType, json: &str) -> Option<(&String, &Hop)> {
        let fields = self.fields(owner)?;
        fields.get_key_value(json).or_else(|| fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(json)))
    }

    /// `None` if a field is missing, or the path enters a collection or a union.
    pub fn route(&self, from: &GoType, path: &[Step]) -> Option<Route> {
        let mut route = Route::new();
        for step in path {
            let Step::Field(json) = step else { return None };
            let (_, hop) = self.field(route.last().map_or(from, |hop| &hop.go_type), json)?;
            route.push(hop.clone());
        }
        Some(route)
    }

    /// Copies from `all` the fields and types along a path, as far as it leads.
    pub(super) fn adopt(&mut self, all: &Self, from: &GoType, path: &PropertyPath) {
        let mut at = from.element();
        self.adopt_type(all, at);
        for json in path.fields() {
            let (Some(owner), Some((json, hop))) = (at.local(), all.field(at, json)) else { return };
            self.structs.entry(owner.to_owned()).or_default().insert(json.clone(), hop.clone());
            at = hop.go_type.element();
            self.adopt_type(all, at);
        }
    }

    /// Adopts paths of a request and a reply, and those at which one can be copied into the other.
    pub(super) fn adopt_both(&mut self, all: &Self, request: Option<&GoType>, reply: &GoType, paths: &[PropertyPath]) {
        let shared = request.map(|request| all.shared_paths(request, reply)).unwrap_or_default();
        for path in paths.iter().chain(&shared) {
            request.into_iter().chain([reply]).for_each(|root| self.adopt(all, root, path));
        }
    }

    /// The fields of a struct that a request has even if nothing sets them, by their JSON names.
    pub fn always_sent(&self, go_type: &GoType) -> impl Iterator<Item = (&String, &Hop)> {
        self.fields(go_type).into_iter().flatten().filter(|(_, hop)| !hop.go_type.is_pointer())
    }

    fn adopt_type(&mut self, all: &Self, go_type: &GoType) {
        let Some(name) = go_type.local() else { return };
        if let Some(constants) = all.enums.get(name) {
            self.enums.insert(name.to_owned(), constants.clone());
        } else if all.structs.contains_key(name) {
            let always_sent = all.always_sent(go_type).map(|(json, hop)| (json.clone(), hop.clone()));
            self.structs.entry(name.to_owned()).or_insert_with(|| always_sent.collect());
        } else if all.unions.contains(name) {
            self.unions.insert(name.to_owned());
        }
    }

    /// The paths at which a reply's model can be copied into a request's, where the two are different structs.
    pub fn shared_paths(&self, request: &GoType, reply: &GoType) -> Vec<PropertyPath> {
        let mut paths = Vec::new();
        if request.value() != reply.value() {
            self.collect_shared(request, reply, &PropertyPath::default(), &mut paths);
        }
        paths
    }

    fn collect_shared(&self, request: &GoType, reply: &GoType, at: &PropertyPath, paths: &mut Vec<PropertyPath>) {
        const DEEPEST: usize = 4;
        for (json, sent) in self.fields(request).into_iter().flatten() {
            match self.field(reply, json) {
                Some((_, read)) if read.go_type.value() == sent.go_type.value() => paths.push(at.field(json)),
                Some((_, read)) if at.0.len() < DEEPEST => {
                    self.collect_shared(&sent.go_type, &read.go_type, &at.field(json), paths);
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_is_written_as_it_was_read() {
        for text in ["*[]Sku", "*map[string]interface{}", "*identity.SystemAssigned", "int64"] {
            assert_eq!(GoType::parse(text).to_string(), text);
        }
    }
}
