//! Tells other resources that a body embeds from the parts that belong to it.

use rustc_hash::FxHashSet;

use crate::spec::model::{Api, Method, PathTemplate, Schema, SchemaId, Segment};

pub struct Embedded {
    /// What a GET returns for a resource that is no descendant of the one being planned.
    foreign: FxHashSet<SchemaId>,
    /// No ID stands for an object.
    keeps_all: bool,
}

impl Embedded {
    pub fn new(api: &Api, own: &PathTemplate) -> Self {
        let reads = api.operations.iter().filter(|operation| operation.method == Method::Get && !operation.pageable);
        let bodies = reads.filter_map(|read| Some((read.success_schema()?, is_below(&read.path, own))));
        let (children, others): (Vec<_>, Vec<_>) = bodies.partition(|(_, below)| *below);
        let is_child = |id: &SchemaId| children.iter().any(|(child, _)| child == id);
        Self { foreign: others.into_iter().map(|(id, _)| id).filter(|id| !is_child(id)).collect(), keeps_all: false }
    }

    /// For a reply that may be the only place where the objects can be read.
    pub fn none() -> Self {
        Self { foreign: FxHashSet::default(), keeps_all: true }
    }

    /// Whether an ID can stand for the object. In a request it has to be one that the user can give.
    pub fn is_resource(&self, id: SchemaId, schema: &Schema, computed: bool, repeated: bool) -> bool {
        let Some(own_id) = schema.property("id").filter(|_| !self.keeps_all) else { return false };
        // Not by `x-ms-azure-resource`, which comes and goes with no change on the wire.
        let has = |name| schema.property(name).is_some();
        let (is_named, has_properties) = (has("name") && (has("type") || has("etag")), has("properties"));
        let (has_envelope, is_whole) = (is_named || has_properties, is_named && has_properties);
        if computed {
            return has_envelope && (is_whole || repeated || self.foreign.contains(&id));
        }
        let needs_more =
            schema.properties().iter().any(|other| other.required && !other.read_only && other.name != "id");
        has_envelope && !own_id.read_only && !needs_more && (self.foreign.contains(&id) || (repeated && has_properties))
    }
}

/// Whether the object is nothing but a pointer: `{"id": …}`.
pub fn is_pointer(api: &Api, schema: &Schema) -> bool {
    let is_closed =
        schema.as_object().is_some_and(|object| object.additional.is_none()) && schema.variants().is_empty();
    is_closed && matches!(schema.properties(), [only] if only.name == "id" && api[only.schema].is_string())
}

fn is_below(path: &PathTemplate, ancestor: &PathTemplate) -> bool {
    let same = |(segment, above): (&Segment, &Segment)| match above {
        Segment::Literal(text) => segment.is(text),
        Segment::Parameter(_) => true,
    };
    path.segments.len() > ancestor.segments.len() && path.segments.iter().zip(&ancestor.segments).all(same)
}
