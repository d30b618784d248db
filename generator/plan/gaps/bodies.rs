//! Lays the PUT body beside another body of the same resource.

use crate::spec::model::{Api, Property, SchemaId};

/// Each writable property of `written`, at any depth, with the one at the same path in `other`.
/// What the two bodies share, and what `other` leaves open, is skipped.
pub fn counterparts(
    api: &Api,
    written: Option<SchemaId>,
    other: Option<SchemaId>,
) -> Vec<(&Property, Option<&Property>)> {
    let Some(roots) = written.zip(other) else { return Vec::new() };
    let mut pairs = Vec::new();
    api.walk_pairs(roots.into(), |ours, theirs| {
        let writable = ours.properties().iter().filter(|it| !it.read_only && !theirs.properties().is_empty());
        let start = pairs.len();
        pairs.extend(writable.map(|property| (&**property, theirs.property(&property.name))));
        pairs[start..].iter().filter_map(|(ours, theirs)| Some([ours.schema, (*theirs)?.schema])).collect()
    });
    pairs
}
