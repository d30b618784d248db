//! What a checkout says of one Terraform resource.

use std::collections::BTreeSet;

use arcstr::ArcStr;
use serde::Serialize;

use crate::spec::model::{ApiVersion, TypeName};

#[derive(Debug, Clone)]
pub struct Resource {
    pub name: String,
    pub style: Style,
    /// Its `Arguments` method, or the function that returns it.
    pub location: Location,
    /// Its documentation page.
    pub docs: Option<String>,
    pub deprecated: bool,
    /// Its page says that it gets no new features.
    pub frozen: bool,
    pub schema: Vec<Attribute>,
    pub payload: Payload,
    pub mapping: Result<Mapping, Unmapped>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Style {
    /// A struct that implements `sdk.Resource`.
    Typed { type_name: String },
    /// A function that returns a `*pluginsdk.Resource`.
    Untyped { function: String },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// Relative to the checkout, with forward slashes.
    pub file: ArcStr,
    pub line: usize,
}

/// An argument, attribute or block of the Terraform schema.
#[derive(Debug, Clone)]
pub struct Attribute {
    pub name: String,
    pub location: Location,
    /// False for what is only computed.
    pub settable: bool,
    pub required: bool,
    pub force_new: bool,
    /// The `commonschema` function that builds it.
    pub common_schema: Option<String>,
    /// The comments in and above its entry, if that validates a value.
    pub comment: String,
    pub children: Vec<Attribute>,
}

impl Resource {
    /// By its name with its blocks: `network.subnet_id`.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        let mut names = name.split('.');
        let top = names.next().and_then(|name| self.schema.iter().find(|attribute| attribute.name == name))?;
        names.try_fold(top, |block, name| block.children.iter().find(|attribute| attribute.name == name))
    }
}

/// What the resource's code puts into the SDK's models, by their Go names.
#[derive(Debug, Clone, Default)]
pub struct Payload {
    /// The fields that it gives a value, other than by copying the same field.
    pub fields: BTreeSet<String>,
    /// The fields that it assigns `nil`.
    pub cleared: BTreeSet<String>,
    /// The structs that it builds.
    pub models: BTreeSet<String>,
    /// The exported names that its code uses after a dot, in lower case: among them, each field that it reads.
    pub members: BTreeSet<String>,
    /// It converts between JSON and a model, so it may use fields that its code never names.
    pub handles_json: bool,
}

impl Payload {
    /// Whether it gives a value to the field that has this name in JSON.
    pub fn sets(&self, property: &str) -> bool {
        let name = go_name(property);
        self.fields.iter().any(|field| field.eq_ignore_ascii_case(&name))
    }

    /// Whether its code names that field at all.
    pub fn names(&self, property: &str) -> bool {
        self.members.contains(&go_name(property)) || self.sets(property)
    }
}

/// In lower case, since the SDKs differ in how they write acronyms.
fn go_name(property: &str) -> String {
    property.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

#[derive(Debug, Clone)]
pub struct Mapping {
    pub type_name: TypeName,
    pub version: ApiVersion,
    /// False for a setting, association or companion, which changes the ARM resource but never deletes it,
    /// or creates it only by writing another.
    pub owned: bool,
    /// The call that writes the ARM resource.
    pub location: Location,
    /// An import path.
    pub sdk_package: String,
    /// The client's method, as called.
    pub method: Option<String>,
    /// The Go type of the PUT body, where the SDK is vendored.
    pub model: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Unmapped {
    #[error("it manages an item of a data plane, not an ARM resource")]
    DataPlane,
    #[error("it writes no ARM resource, and its docs import none")]
    NoResource,
    #[error("neither its docs nor its requests name an ARM type")]
    NoType,
    #[error("it uses no SDK package that names an API version")]
    NoVersion,
}
