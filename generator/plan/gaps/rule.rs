//! What a rule is made of, and what its check returns.

use arcstr::ArcStr;
use serde_json::{Value, json};

use super::context::Context;
use super::release::Release;
use super::{Cost, Gap, Severity};
use crate::spec::model::{Origin, ResourcePath, ResourceType, SchemaId, TypeName};
use crate::spec::read::Specs;

#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    /// One sentence.
    pub summary: &'static str,
    /// Paragraphs of Markdown, a blank line between them: what it costs, and what to do.
    pub explanation: &'static str,
    /// The most that one of its gaps costs.
    pub cost: Cost,
    pub(super) check: Check,
}

impl Rule {
    pub fn needs_traffic(&self) -> bool {
        matches!(self.check, Check::Traffic(_))
    }
}

#[derive(Debug)]
pub(super) enum Check {
    /// Looks at one API.
    Api(fn(&Context) -> Vec<Defect>),
    /// Looks at the recorded traffic of one API.
    Traffic(fn(&Context) -> Vec<Defect>),
    /// Looks at the versions of one type, oldest first.
    History(fn(&[Release]) -> Vec<Gap>),
    /// Looks at the source, once it has been read.
    Source(fn(&Specs) -> Vec<Gap>),
}

/// Which resource types a defect touches.
#[derive(Debug, Clone)]
pub(super) enum Scope {
    /// Every type of the API.
    Api,
    Resource(TypeName),
    /// By their indexes in the API.
    Resources(Vec<usize>),
    /// The types that send this schema in their PUT. For any other, the defect is only a note.
    Sent(SchemaId),
    /// The types that send one of these schemas, or read it back. For any other, only a note.
    Used(Vec<SchemaId>),
}

impl Scope {
    pub fn of(resource: &ResourceType) -> Self {
        Self::Resource(resource.name.clone())
    }

    pub fn used(schema: SchemaId) -> Self {
        Self::Used(vec![schema])
    }
}

#[derive(Debug)]
pub(super) struct Defect {
    pub scope: Scope,
    pub origin: Origin,
    pub related: Vec<Origin>,
    /// No place is more to blame than another, so the first in the file is reported.
    pub among_equals: bool,
    /// By default, the place's pointer.
    pub subject: Option<String>,
    pub limit: Severity,
    /// A further limit, for `rust` alone.
    pub rust_limit: Severity,
    pub message: String,
    pub fix: String,
    pub patch: Vec<Edit>,
}

impl Defect {
    pub fn new(scope: Scope, origin: &Origin, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            scope,
            origin: origin.clone(),
            related: Vec::new(),
            among_equals: false,
            subject: None,
            limit: Severity::Blocking,
            rust_limit: Severity::Blocking,
            message: message.into(),
            fix: fix.into(),
            patch: Vec::new(),
        }
    }

    /// A defect of one of a type's URLs. At a URL that the resource doesn't manage, it is only a note.
    pub fn on_path(
        (resource, path): (&ResourceType, &ResourcePath),
        origin: &Origin,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self::new(Scope::of(resource), origin, message, fix).note_unless(std::ptr::eq(path, &resource.path))
    }

    pub fn related(mut self, places: impl IntoIterator<Item = Origin>) -> Self {
        self.related.extend(places);
        self
    }

    pub fn among_equals(self) -> Self {
        Self { among_equals: true, ..self }
    }

    /// For a defect whose first place can change while it stays the same, or that shares its place.
    pub fn about(self, subject: impl Into<String>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    pub fn patch(mut self, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.patch.extend(edits);
        self
    }

    /// Makes it degrading at most, unless it `stops_the_import` into the Go SDK.
    pub fn blocking_if(self, stops_the_import: bool) -> Self {
        if stops_the_import { self } else { Self { limit: self.limit.min(Severity::Degrading), ..self } }
    }

    /// What it costs, where its rule costs at most `most`.
    pub fn cost(&self, most: Cost) -> Cost {
        Cost { rust: most.rust.min(Some(self.rust_limit)), ..most }.at_most(self.limit)
    }

    /// Makes it a note unless `costly`.
    pub fn note_unless(self, costly: bool) -> Self {
        if costly { self } else { Self { limit: Severity::Note, ..self } }
    }
}

/// One JSON Patch operation on a spec file.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    pub file: ArcStr,
    pub operation: Value,
}

impl Edit {
    /// Adds a member, or overwrites it.
    pub(super) fn set(at: &Origin, value: impl Into<Value>) -> Self {
        Self { file: at.file.clone(), operation: json!({"op": "add", "path": at.pointer, "value": value.into()}) }
    }

    pub(super) fn remove(at: &Origin) -> Self {
        Self { file: at.file.clone(), operation: json!({"op": "remove", "path": at.pointer}) }
    }

    /// Makes the patch fail once the spec says something else here.
    pub(super) fn expect(at: &Origin, value: impl Into<Value>) -> Self {
        Self { file: at.file.clone(), operation: json!({"op": "test", "path": at.pointer, "value": value.into()}) }
    }
}
