//! The one routine that adds a field to a hand-written resource or data source: a property, an identity or a key.

use itertools::Itertools;

use super::blocks::{add_entry, first_map};
use super::edits::Edits;
use super::entry::{self, exported};
use super::job::Job;
use super::parts::Parts;
use super::placement::Placement;
use super::service::Spot;
use super::shape::Shape;
use super::{Added, Change, Changed, Refusal, calls, hashing, receiving, sending};
use crate::azurerm::emit::code::{model, schema};
use crate::azurerm::golang::Edit;
use crate::azurerm::golang::ast::ret;
use crate::azurerm::schema::Field;
use crate::azurerm::sdk::GoType;
use crate::spec::model::PropertyPath;

/// Makes the field for a request's and a reply's struct. Its Go names start with the first argument.
pub type Make<'w> = dyn Fn(&str, [Option<&GoType>; 2]) -> Result<Field, Refusal> + 'w;

pub struct Wanted<'w> {
    /// The object of the API that has it. An identity's and a key's is the body.
    pub parent: PropertyPath,
    /// The address of the block that gets it.
    pub block: Vec<String>,
    pub make: &'w Make<'w>,
    pub is_computed: bool,
    /// What the maintainer has said.
    pub force_new: Option<bool>,
}

/// To the resource, and to its data source if it has one.
pub fn add<'a>(job: &Job<'a>, wanted: &Wanted) -> Result<Change, Refusal> {
    let mut change = add_to(job, &job.parts, wanted)?;
    let is_done = |changed: &Changed| changed.name == job.parts.name && changed.is_data_source;
    let is_unread = matches!(change.changed[0].added, Added::Field { is_unread: true, .. });
    let Some(source) = calls::data_source(job).filter(|_| !is_unread && !change.changed.iter().any(is_done)) else {
        return Ok(change);
    };
    let make = |name: &str, [_, reply]: [Option<&GoType>; 2]| (wanted.make)(name, [reply; 2]).map(exported);
    let shown = Wanted {
        parent: wanted.parent.clone(),
        block: wanted.block.clone(),
        make: &make,
        is_computed: true,
        force_new: None,
    };
    match add_to(job, &source, &shown) {
        Ok(more) if more.files.keys().all(|path| !change.files.contains_key(path)) => change.extend(more),
        Ok(_) => change.notes.push("its data source is in the same file: run `--feature data_source` next".to_owned()),
        Err(Refusal::ArgumentTaken(_)) => {}
        Err(cause) => change.notes.push(format!("its data source was not changed: {cause}")),
    }
    Ok(change)
}

pub fn add_to<'a>(job: &Job<'a>, parts: &Parts<'a>, wanted: &Wanted) -> Result<Change, Refusal> {
    let mut shape = Shape::find(job, parts, wanted)?;
    let block = parts.root(job).descend(job, &wanted.block).ok_or_else(|| Refusal::NoBlock(wanted.block.join(".")))?;
    let placements = Placement::all(job, parts, block, &shape)?;
    let mut notes = shape.settle(job, &placements)?;
    let (quoted, lines) =
        (format!("`{}`", shape.field.name()), placements[0].block.maps.iter().flat_map(|it| it.node.text().lines()));
    let comments = lines.filter_map(|line| line.trim().strip_prefix("//")).filter(|comment| comment.contains(&quoted));
    notes.extend(comments.map(|comment| format!("a comment in the schema has to be checked: {}", comment.trim())));

    let (mut edits, mut maps, mut models, mut changed) = (Edits::default(), Vec::new(), Vec::new(), Vec::new());
    let mut sent = Vec::new();
    for placement in &placements {
        let block = &placement.block;
        let field = if placement.is_data_source { exported(shape.field.clone()) } else { shape.field.clone() };
        match placement.attributes.filter(|_| field.is_computed()) {
            Some(method) => add_attribute(job, method, &field, &mut edits)?,
            None => {
                for map in block.maps.iter().filter(|map| !maps.contains(*map)).copied().collect_vec() {
                    // A key names one place, so it can't serve a schema that is used in several.
                    let is_own = placements
                        .iter()
                        .filter(|other| other.block.maps.contains(&map))
                        .all(|other| other.block.address == block.address);
                    let entry =
                        entry::of(job, &job.package(map.source), &field, block.prefix().filter(|_| is_own).as_deref());
                    add_entry(map, field.name(), field.is_computed(), &entry, &mut edits);
                    maps.push(map);
                }
            }
        }
        if let Some(typed) = block.model.as_ref().filter(|typed| !models.contains(&typed.definition)) {
            typed.add_field(&model::field(&field), &mut edits)?;
            edits.declare_after(typed.definition, entry::models(&field));
            models.push(typed.definition);
        }
        hashing::extend(block, &field, &mut sent, &mut edits)?;
        sending::emit(job, &shape, placement, &mut sent, &mut edits)?;
        receiving::emit(job, &shape, placement, &mut sent, &mut edits)?;
        let added = Added::Field {
            is_unread: shape.is_unread,
            field: Box::new(field),
            block: block.address.iter().map(ToString::to_string).collect(),
        };
        let file = placement.file.unwrap_or_default().to_owned();
        changed.push(Changed {
            name: placement.name.to_owned(),
            file,
            is_data_source: placement.is_data_source,
            added,
        });
    }
    let others = placements[1..].iter().filter(|it| !it.is_data_source || it.name != parts.name);
    let others = others
        .map(|it| it.is_data_source.then_some("data").iter().chain([&it.name]).chain(&it.block.address).join("."));
    let others = others.collect_vec();
    notes.extend(
        (!others.is_empty()).then(|| format!("the code is shared, so these get it too: {}", others.join(", "))),
    );
    Ok(Change { files: edits.finish(job)?, notes, changed, ..Change::default() })
}

/// A typed resource's `Attributes` may have no map yet.
fn add_attribute<'a>(job: &Job<'a>, method: Spot<'a>, field: &Field, edits: &mut Edits<'a>) -> Result<(), Refusal> {
    let map = first_map(job, method).filter(|map| method.holds(*map));
    let entry = entry::of(job, &job.package(method.source), field, None);
    match (map, method.descendants().find(|it| it.node.is("return_statement") && it.node.text() == "return nil")) {
        (Some(map), _) => add_entry(map, field.name(), true, &entry, edits),
        (None, Some(nothing)) => {
            edits.push(method.source, Edit::before(nothing.node, &ret!(schema::map([entry]))));
            edits.push(method.source, Edit::remove(nothing.node));
        }
        (None, None) => return Err(Refusal::NoSchema),
    }
    Ok(())
}
