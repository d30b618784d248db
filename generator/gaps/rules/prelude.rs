//! What nearly every rule uses.

pub(super) use itertools::Itertools;
pub(super) use rustc_hash::FxBuildHasher;
pub(super) use serde_json::{Value, json};

pub(super) use crate::config::Target::Azurerm;
pub(super) use crate::detect::Feature;
pub(super) use crate::gaps::Severity::{Blocking, Degrading, Note};
pub(super) use crate::gaps::context::Context;
pub(super) use crate::gaps::release::Release;
pub(super) use crate::gaps::rule::{Check, Defect, Edit, Scope};
#[cfg(test)]
pub(super) use crate::gaps::testing::{FIELD, KEY, Spec, at, releases};
pub(super) use crate::gaps::words::{is_among, listed, same_word};
pub(super) use crate::gaps::{Cost, Gap, Rule};
pub(super) use crate::model::{
    Api, Method, Operation, Origin, Property, ResourcePath, ResourceType, Schema, SchemaId, Shape,
};
pub(super) use crate::report::count;
