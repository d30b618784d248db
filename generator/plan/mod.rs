//! Turns a resource type and its features into a Terraform resource. It knows no target language.

mod attribute;
mod note;
mod resource;

pub use attribute::{Attribute, IdentityBlock, KeyBlock, Presence, Role, Type, Validator};
pub use note::{Note, NoteKind};
pub use resource::{IdPlan, NestedItem, Object, ObjectId, Operations, Placed, Placeholder, ResourcePlan, SoftDelete};

use crate::config::{Overrides, Unused};
use crate::detect::Features;
use crate::model::{Api, Resource, ResourceType};

/// What a project says about one resource. The default says nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    pub name: Option<&'a str>,
    pub overrides: Option<&'a Overrides>,
}

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    /// `None` exactly when a note is blocking.
    pub plan: Option<ResourcePlan>,
    pub notes: Vec<Note>,
    pub unused: Vec<Unused>,
}

pub fn plan(resource: &Resource, features: &Features, options: Options) -> Outcome {
    Outcome::default()
}

/// The blocking notes that [`plan`] would return, found without planning the body.
pub fn obstacles(api: &Api, resource: &ResourceType) -> Vec<Note> {
    Vec::new()
}
