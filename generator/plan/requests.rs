//! What the operations say about a resource's lifecycle.

use super::SoftDelete;
use super::body::{Bodies, PROPERTIES};
use crate::knowledge::Marks;
use crate::spec::model::{
    Api, Method, Operation, Property, PropertyPath, ResourcePath, Schema, SchemaId, Segment, Shape,
};

pub fn has_bare_not_found(read: &Operation) -> bool {
    [404, 204].into_iter().filter_map(|status| read.response(status)).any(|response| response.schema.is_none())
}

/// What a PATCH can do, in members of the body or of its `properties`.
#[derive(Default)]
pub struct Patching {
    /// Those that it can change.
    pub takes: Vec<PropertyPath>,
    /// Those that it must hold, changed or not.
    pub requires: Vec<PropertyPath>,
}

pub fn patching(bodies: Bodies, marks: &Marks, patch: Option<&Operation>) -> Patching {
    let schemas = bodies.write.zip(patch.and_then(Operation::body));
    let found =
        schemas.and_then(|(put, patch)| patching_at(bodies, marks, put, patch.schema, &PropertyPath::default()));
    found.filter(|found| !found.takes.is_empty()).unwrap_or_default()
}

/// `None` where a PATCH would need a discriminator, or a value that can't be read.
fn patching_at(bodies: Bodies, marks: &Marks, put: SchemaId, patch: SchemaId, base: &PropertyPath) -> Option<Patching> {
    let (api, mut found) = (bodies.api, Patching::default());
    let (put, patch) = (&api[put], &api[patch]);
    if !patch.variants().is_empty() {
        return None;
    }
    let is_envelope = |member: &Property| {
        base.0.is_empty() && member.name == PROPERTIES && !api[member.schema].properties().is_empty()
    };
    let mut needs_envelope = false;
    for member in patch.properties().iter().filter(|member| member.required && !member.read_only) {
        let path = base.field(&member.name);
        if is_envelope(member) {
            needs_envelope = true;
        } else {
            path.property(api, bodies.read?).filter(|read| is_readable(api, read) && is_readable(api, member))?;
            found.requires.push(path);
        }
    }
    for member in put.properties().iter().filter(|member| !member.read_only) {
        let Some(patched) = patch.property(&member.name).filter(|patched| !patched.read_only) else { continue };
        let path = base.field(&member.name);
        if is_envelope(member) {
            let inner = patching_at(bodies, marks, member.schema, patched.schema, &path).unwrap_or_default();
            found.takes.extend(inner.takes);
            found.requires.extend(inner.requires);
        } else if !marks.is_create_only(&path, member)
            && marks.patched(&path).is_some()
            && takes(api, patched.schema, member.schema)
        {
            found.takes.push(path);
        }
    }
    // A PATCH of the tags alone would then lack `properties`.
    if needs_envelope && found.requires.iter().all(|path| path.0.len() == 1) {
        found.takes.retain(|path| path.0.len() > 1);
    }
    Some(found)
}

/// Whether replies hold all of the property's value.
fn is_readable(api: &Api, property: &Property) -> bool {
    let is_hidden = |property: &Property| property.secret || property.is_write_only();
    let mut inside = api.reachable([property.schema]).into_iter().flat_map(|id| api[id].properties());
    !is_hidden(property) && !inside.any(|member| is_hidden(member))
}

/// Whether all that can be written by the schema `put` has a place in `patch`.
fn takes(api: &Api, patch: SchemaId, put: SchemaId) -> bool {
    let inner = |patch: &Schema, put: &Schema| match (&patch.shape, &put.shape) {
        (Shape::Object(patched), Shape::Object(written))
            if put.variants().is_empty() && patch.variants().is_empty() =>
        {
            let members = written.properties.iter().filter(|member| !member.read_only).map(|member| {
                patch.property(&member.name).filter(|own| !own.read_only).map(|own| [own.schema, member.schema])
            });
            members.chain(written.additional.map(|values| Some([patched.additional?, values]))).collect()
        }
        (Shape::Object(_), _) => None,
        (patch, put) => (std::mem::discriminant(patch) == std::mem::discriminant(put)).then(Vec::new),
    };
    let mut takes_all = true;
    api.walk_pairs([patch, put], |patch, put| {
        let pairs = inner(patch, put);
        takes_all &= pairs.is_some();
        pairs.unwrap_or_default()
    });
    takes_all
}

/// A type is soft-deleted if a PUT can ask to recover it, and its deleted form can be read and purged.
pub fn soft_delete(api: &Api, path: &ResourcePath) -> Option<SoftDelete> {
    let properties = &api[api[path.put_body()?].property(PROPERTIES)?.schema];
    let (mode, recover) = properties.properties().iter().filter(|mode| !mode.read_only).find_map(|mode| {
        Some((mode, api[mode.schema].enum_strings().find(|value| value.eq_ignore_ascii_case("recover"))?))
    })?;
    let [Segment::Literal(collection), Segment::Parameter(_)] =
        path.template.segments.get(path.first_type_segment..)?
    else {
        return None;
    };
    let reads = api.operations.iter().filter(|operation| operation.method == Method::Get);
    reads.into_iter().find_map(|read| {
        let [
            subscriptions,
            _,
            _,
            Segment::Literal(namespace),
            locations,
            _,
            Segment::Literal(deleted),
            Segment::Parameter(_),
        ] = &read.path.segments[..]
        else {
            return None;
        };
        let purge = format!("{}/purge", read.path);
        let is_deleted_form = subscriptions.is("subscriptions")
            && locations.is("locations")
            && deleted.eq_ignore_ascii_case(&format!("deleted{collection}"))
            && api.operations.iter().any(|other| other.method == Method::Post && other.path.to_string() == purge);
        is_deleted_form.then(|| SoftDelete {
            deleted: format!(
                "/subscriptions/{{subscription_id}}/providers/{namespace}/locations/{{location}}/{deleted}/{{name}}"
            ),
            mode: PropertyPath::parse(PROPERTIES).field(&mode.name),
            recover: recover.to_owned(),
        })
    })
}
