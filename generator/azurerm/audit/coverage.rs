//! What became of each resource, with or without a finding.

use std::collections::HashMap;

use arcstr::ArcStr;
use serde::Serialize;

use super::finding::Side;
use crate::azurerm::arguments::{Argument, Behaviour};
use crate::azurerm::checkout::{Location, Resource, Unmapped};
use crate::spec::model::{ApiVersion, PropertyPath, TypeName};

#[derive(Debug, Serialize)]
pub struct MappedResource {
    pub terraform_resource: String,
    #[serde(rename = "type")]
    pub type_name: TypeName,
    pub api_version: ApiVersion,
    /// It only adds to another resource of its type, and counts for that one.
    pub companion: bool,
    /// What describes the version that it uses. Null for a companion, and where nothing does.
    pub checked_against: Option<Side>,
    /// The call that writes it.
    pub file: ArcStr,
    pub line: usize,
    pub arguments: Vec<MappedArgument>,
    /// Null unless properties were looked for, and where they can't be told.
    pub coverage: Option<Coverage>,
}

/// Of the properties that a request can set in the objects that a resource sends.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Coverage {
    pub covered: usize,
    /// Its `property` findings that are neither minor nor `unknown`, so an object counts once.
    pub lacking: usize,
}

/// An argument or a block that a configuration can set.
#[derive(Debug, Serialize)]
pub struct MappedArgument {
    /// With its blocks: `network.subnet_id`.
    pub argument: String,
    /// The property that it stands for. Null where that is unsure.
    pub path: Option<PropertyPath>,
    /// Given only if the property belongs to another type than the resource's.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub other_type: Option<TypeName>,
}

#[derive(Debug, Serialize)]
pub struct UnmappedResource {
    pub terraform_resource: String,
    pub kind: Unmapped,
    pub reason: String,
    pub file: ArcStr,
    pub line: usize,
}

impl MappedResource {
    /// `judged` holds every resource but the companions.
    pub(super) fn of(
        resource: &Resource,
        code: Option<&Behaviour>,
        judged: &HashMap<&str, Option<Side>>,
        coverage: Option<Coverage>,
    ) -> Option<Self> {
        let mapping = resource.mapping.as_ref().ok()?;
        let side = judged.get(resource.name.as_str());
        let argument = |Argument { name, target, .. }: &Argument| MappedArgument {
            argument: name.clone(),
            path: target.as_ref().map(|target| target.path.clone()),
            other_type: target.as_ref().map(|target| target.type_name.clone()).filter(|it| *it != mapping.type_name),
        };
        Some(Self {
            terraform_resource: resource.name.clone(),
            type_name: mapping.type_name.clone(),
            api_version: mapping.version.clone(),
            companion: side.is_none(),
            checked_against: side.copied().flatten(),
            file: mapping.location.file.clone(),
            line: mapping.location.line,
            arguments: code.into_iter().flat_map(Behaviour::settable).map(argument).collect(),
            coverage,
        })
    }

    pub(super) fn is_unchecked(&self) -> bool {
        !self.companion && self.checked_against.is_none()
    }
}

impl UnmappedResource {
    pub(super) fn of(resource: &Resource) -> Option<Self> {
        let kind = *resource.mapping.as_ref().err()?;
        let Location { file, line } = resource.location.clone();
        Some(Self { terraform_resource: resource.name.clone(), kind, reason: kind.to_string(), file, line })
    }
}
