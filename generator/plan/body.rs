//! The state of a walk through a body, and the positions that it visits.

use compact_str::CompactString;

use super::draft::Objects;
use super::embedded::Embedded;
use super::keys::KeySite;
use super::usage::Usage;
use super::{Note, NoteKind};
use crate::knowledge::{Claims, Properties, Unused};
use crate::spec::model::{Api, Origin, Property, PropertyPath, SchemaId, Step};

/// The member that is flattened away.
pub const PROPERTIES: &str = "properties";

/// What a resource is sent and what it answers.
#[derive(Clone, Copy)]
pub struct Bodies<'a> {
    pub api: &'a Api,
    pub write: Option<SchemaId>,
    pub read: Option<SchemaId>,
}

impl<'a> Bodies<'a> {
    pub fn written(&self, path: &PropertyPath) -> Option<&'a Property> {
        path.property(self.api, self.write?)
    }

    /// Whether each property of the path is required, from the step `start` on.
    pub fn is_required(&self, path: &PropertyPath, start: usize) -> bool {
        (start..path.0.len()).all(|index| match &path.0[index] {
            Step::Field(name) if name != PROPERTIES => {
                self.written(&PropertyPath(path.0[..=index].to_vec())).is_some_and(|property| property.required)
            }
            _ => true,
        })
    }
}

/// A value in the body.
#[derive(Clone)]
pub struct Position {
    /// Its schema in a request or, where only replies have it, in a reply.
    pub schema: SchemaId,
    /// Its schema in a reply, where that is another one.
    pub reply: Option<SchemaId>,
    pub path: PropertyPath,
    /// How many steps of the path lead to the object that Terraform has it in.
    pub base: usize,
    pub computed: bool,
    /// It is flattened out of an optional setting of a key.
    pub optional: bool,
    /// It is the object of a key's settings, or lies between that and the key.
    pub in_key: bool,
    /// What its object is called.
    pub noun: CompactString,
}

impl Position {
    pub fn root(schema: SchemaId, bodies: Bodies, noun: &str) -> Self {
        Self {
            schema,
            reply: bodies.read.filter(|reply| *reply != schema),
            path: PropertyPath::default(),
            base: 0,
            computed: bodies.write.is_none(),
            optional: false,
            in_key: false,
            noun: noun.into(),
        }
    }

    /// The start of a nested object, or the way to one, a step further in.
    pub fn inner(&self, step: Step, schema: SchemaId, reply: Option<SchemaId>) -> Self {
        Self {
            schema,
            reply: reply.filter(|reply| *reply != schema),
            path: self.path.join(step),
            base: self.path.0.len() + 1,
            computed: self.computed,
            optional: false,
            in_key: false,
            noun: self.noun.clone(),
        }
    }

    /// The settings of a key that this object has a block for.
    pub fn key_settings(&self, bodies: Bodies, path: &PropertyPath) -> Option<Self> {
        let schema_in = |root: Option<SchemaId>| {
            let schema = path.property(bodies.api, root?)?.schema;
            Some(bodies.api[schema].items().unwrap_or(schema))
        };
        let schema = schema_in(bodies.write)?;
        let reply = schema_in(bodies.read).filter(|reply| *reply != schema);
        Some(Self { schema, reply, path: path.clone(), in_key: true, noun: "key".into(), ..self.clone() })
    }
}

/// The path from its step `base` on, as it is in JSON.
pub fn relative(path: &PropertyPath, base: usize) -> PropertyPath {
    let mut steps = path.0[base..].to_vec();
    steps.retain(|step| !matches!(step, Step::Variant(_)));
    PropertyPath(steps)
}

/// What planning finds besides the attributes.
#[derive(Clone, Default)]
pub struct Findings {
    pub notes: Vec<Note>,
    pub preserved: Vec<PropertyPath>,
    pub unused: Vec<Unused>,
    pub claims: Vec<Claims>,
}

impl Findings {
    pub fn record(&mut self, claims: Claims) {
        if claims.winner().is_some() {
            self.claims.push(claims);
        }
    }

    pub fn note(&mut self, kind: NoteKind, path: &PropertyPath, origin: &Origin, detail: impl Into<String>) {
        self.notes.push(Note { kind, path: path.clone(), origin: origin.clone(), detail: detail.into() });
    }

    /// Has an update copy the value from the server. Of a path through a map, that takes the whole map.
    pub fn preserve(&mut self, path: &PropertyPath) {
        let mut path = relative(path, 0);
        path.0.truncate(path.0.iter().position(|step| *step == Step::MapValue).unwrap_or(usize::MAX));
        while path.0.pop_if(|step| *step == Step::Item).is_some() {}
        self.preserved.push(path);
    }
}

pub struct Walker<'a> {
    pub bodies: Bodies<'a>,
    pub known: &'a Properties<'a>,
    pub sets_flags: bool,
    pub embedded: &'a Embedded,
    /// The ID's `name` is sent as the body's.
    pub sends_name: bool,
    /// The identity object, which has a block instead. Without variant steps.
    pub identity: Option<PropertyPath>,
    pub keys: &'a [KeySite],
    /// The main paths of the keys that have their block.
    pub placed_keys: Vec<PropertyPath>,
    pub usage: Usage<'a>,
    pub objects: Objects,
    pub findings: Findings,
    /// The objects that the walk is inside of.
    pub ancestors: Vec<SchemaId>,
    /// Objects at longer paths become JSON.
    pub depth_limit: usize,
    /// The longest path of an object so far.
    pub depth: usize,
    /// How many more properties and variants it may visit.
    pub budget: usize,
}
