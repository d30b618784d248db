//! What a rule may look at.

use std::cell::OnceCell;
use std::sync::Arc;

use super::enums::Enums;
use super::examples::{self, Example};
use super::packages::Packages;
use super::rule::Scope;
use super::traffic::{self, Contradiction, Traffic};
use super::usage::Usage;
use crate::knowledge::detect::{Features, Identity};
use crate::knowledge::{Overrides, Resolved};
use crate::plan::{self, Note};
use crate::spec::conform::Mismatch;
use crate::spec::model::{
    Api, Discriminator, Operation, Problem, Property, ResourcePath, ResourceType, Schema, SchemaId,
};
use crate::spec::read::Specs;

pub struct Context<'a> {
    pub api: &'a Api,
    pub usage: Usage<'a>,
    pub packages: Packages<'a>,
    /// Empty unless [studied](Self::study), as are `notes`.
    pub examples: Vec<Example<'a>>,
    /// Empty unless [compared](Self::compare) with traffic.
    pub contradictions: Vec<Contradiction<'a>>,
    /// What planning gave up.
    pub notes: Vec<(&'a ResourceType, Note)>,
    /// One for each of `api.resources`, in the same order.
    pub resolved: &'a [Resolved],
    enums: OnceCell<Enums<'a>>,
    properties: OnceCell<Vec<(SchemaId, &'a Property)>>,
}

/// A schema that declares a discriminator.
pub struct Union<'a> {
    pub id: SchemaId,
    pub schema: &'a Schema,
    pub discriminator: &'a Discriminator,
    /// What the discriminator's enum lists.
    pub values: Vec<&'a str>,
}

impl<'a> Context<'a> {
    pub fn new(api: &'a Api, resolved: &'a [Resolved]) -> Self {
        let (examples, contradictions, notes, enums, properties) = Default::default();
        Self {
            api,
            usage: Usage::new(api),
            packages: Packages::new(api),
            examples,
            contradictions,
            notes,
            resolved,
            enums,
            properties,
        }
    }

    /// Reads the examples of the `chosen` types, and plans them.
    pub fn study(&mut self, specs: &Specs, chosen: impl Fn(&ResourceType) -> bool) {
        for (resource, resolved) in self.api.resources.iter().zip(self.resolved) {
            if chosen(resource) {
                self.examples.extend(examples::read(specs, self.api, resource, &resolved.detected));
                self.notes.extend(plan::notes(resolved).into_iter().map(|note| (resource, note)));
            }
        }
    }

    pub fn compare(&mut self, traffic: &'a Traffic) {
        for (resource, features) in self.resources().filter(|_| !traffic.is_empty()) {
            let exchanges =
                traffic.get(&(resource.name.clone(), self.api.version.clone())).map_or(&[][..], Vec::as_slice);
            self.contradictions.extend(traffic::read(self.api, resource, features, exchanges));
        }
    }

    /// Each type with what its spec shows.
    pub fn resources(&self) -> impl Iterator<Item = (&'a ResourceType, &'a Features)> + use<'a> {
        self.api.resources.iter().zip(self.resolved.iter().map(|resolved| &resolved.detected))
    }

    /// Each URL of each type.
    pub fn paths(&self) -> impl Iterator<Item = (&'a ResourceType, &'a ResourcePath)> + use<'a> {
        self.api.resources.iter().flat_map(|resource| resource.paths().map(move |path| (resource, path)))
    }

    /// The PUT, GET, PATCH and DELETE at each URL of each type.
    pub fn operations(&self) -> impl Iterator<Item = (&'a ResourceType, &'a Operation)> + use<'a> {
        self.paths().flat_map(|(resource, path)| path.operations().map(move |operation| (resource, operation)))
    }

    pub fn overrides_of(&self, resource: &ResourceType) -> Option<&'a Overrides> {
        let resolved = self.resolved.iter().find(|resolved| resolved.resource.name == resource.name)?;
        Some(&resolved.overrides)
    }

    /// The identities whose model the project leaves to the spec.
    pub fn identities(&self) -> impl Iterator<Item = (&'a ResourceType, &'a Identity)> {
        let is_open = |resource| self.overrides_of(resource).is_none_or(|overrides| overrides.identity.is_none());
        let open = self.resources().filter(move |(resource, _)| is_open(resource));
        open.filter_map(|(resource, features)| Some((resource, features.identity.as_ref()?)))
    }

    pub fn member(&self, resource: &ResourceType, identity: &Identity, name: &str) -> Option<&'a Property> {
        let path = identity.path.field(name);
        let bodies = [resource.path.put_body(), resource.path.get_body()];
        bodies.into_iter().flatten().find_map(|body| path.property(self.api, body))
    }

    pub fn schemas(&self) -> impl Iterator<Item = (SchemaId, &'a Schema)> + use<'a> {
        self.api.schema_ids().zip(&self.api.schemas)
    }

    /// Each property once, with the schema that declares it.
    pub fn properties(&self) -> impl Iterator<Item = (SchemaId, &'a Property)> {
        let declared = self.properties.get_or_init(|| {
            let declared = self.schemas().flat_map(|(id, schema)| {
                let properties = schema.properties().iter().map(Arc::as_ref);
                properties.filter(|property| declares(schema, property)).map(move |property| (id, property))
            });
            declared.collect()
        });
        declared.iter().copied()
    }

    pub fn unions(&self) -> impl Iterator<Item = Union<'a>> + use<'a> {
        let api = self.api;
        self.schemas().filter_map(move |(id, schema)| {
            let discriminator = schema.as_object()?.discriminator.as_ref().filter(|found| found.declared_here)?;
            let property = schema.property(&discriminator.property);
            let values = property.into_iter().flat_map(|property| api[property.schema].enum_strings()).collect();
            Some(Union { id, schema, discriminator, values })
        })
    }

    pub fn enums(&self) -> &Enums<'a> {
        self.enums.get_or_init(|| Enums::of(self.api, &self.packages))
    }

    pub fn examples_of(&self, operation: &Operation) -> impl Iterator<Item = &Example<'a>> {
        self.examples.iter().filter(move |example| std::ptr::eq(example.operation, operation))
    }

    pub fn mismatches(&self) -> impl Iterator<Item = (&Example<'a>, &Mismatch)> {
        self.examples.iter().flat_map(|example| example.mismatches.iter().map(move |mismatch| (example, mismatch)))
    }

    /// Whether a resource type sends the schema, or reads it back.
    pub fn is_used(&self, schema: SchemaId) -> bool {
        !self.usage.senders(schema).is_empty() || !self.usage.readers(schema).is_empty()
    }

    pub fn scope_of(&self, problem: &Problem) -> Scope {
        let holds_it = |operation: &Operation| {
            operation.origin.file == problem.origin.file
                && problem.origin.pointer.starts_with(&*operation.origin.pointer)
        };
        let by_operation = || self.operations().find(|(_, operation)| holds_it(operation));
        let scope = problem.schema.map(Scope::used).or_else(|| by_operation().map(|(resource, _)| Scope::of(resource)));
        scope.unwrap_or(Scope::Resources(Vec::new()))
    }
}

pub fn declares(schema: &Schema, property: &Property) -> bool {
    if schema.as_object().is_some_and(|object| object.parents.is_empty()) {
        return true;
    }
    let rest = property.origin.pointer.strip_prefix(&*schema.origin.pointer);
    rest.is_some_and(|rest| rest.starts_with("/properties/")) && property.origin.file == schema.origin.file
}
