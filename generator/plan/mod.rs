//! Turns what is known about a resource type into a Terraform resource. It knows no target language.

mod action;
mod attribute;
mod body;
pub mod compare;
mod draft;
mod embedded;
pub mod example;
mod flags;
pub mod gaps;
pub mod history;
mod id;
mod identifiers;
mod identity;
mod item;
mod key_block;
mod keys;
mod lists;
mod members;
mod moves;
mod names;
mod nature;
mod note;
pub mod outline;
mod parameters;
mod requests;
mod resource;
mod resource_name;
mod root;
#[cfg(test)]
mod tests;
mod types;
mod union;
mod usage;
mod values;

pub use action::{ActionPlan, actions};
pub use attribute::{Attribute, IdentityBlock, KeyBlock, Presence, Role, Type, Validator};
pub use item::plan_item;
pub use moves::{moves, returns};
pub use names::{distinct, singular, snake};
pub use nature::is_setting;
pub use note::{Note, NoteKind};
pub use resource::{
    FixedParameter, IdPlan, Move, NestedItem, Object, ObjectId, Operations, Placed, Placeholder, ResourcePlan,
    SoftDelete,
};
pub use resource_name::{default_name, full_name, resource_name};

use self::body::Bodies;
use self::root::Root;
use crate::knowledge::{Resolved, Unused};
use crate::spec::model::{Api, Origin, PropertyPath, ResourceType, Shape};

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    /// `None` exactly when a note is blocking.
    pub plan: Option<ResourcePlan>,
    pub notes: Vec<Note>,
    pub unused: Vec<Unused>,
}

/// `name` is the resource's in Terraform, if not the default one.
pub fn plan(resolved: &Resolved, name: Option<&str>) -> Outcome {
    outcome(resolved, name, true)
}

/// What planning gives up. That depends on no attribute's flags, which are nearly half of the work.
pub fn notes(resolved: &Resolved) -> Vec<Note> {
    outcome(resolved, None, false).notes
}

fn outcome(resolved: &Resolved, name: Option<&str>, sets_flags: bool) -> Outcome {
    let (resource, overrides) = (&resolved.resource, &resolved.overrides);
    let (api, path) = (resource.api(), &resource.path);
    let notes = obstacles(api, resource);
    let (true, Some(read), Ok(id)) = (notes.is_empty(), &path.get, id::plan(api, path)) else {
        return Outcome { notes, ..Outcome::default() };
    };
    let name = name.map_or_else(|| default_name(&resource.name), str::to_owned);
    let noun = names::noun(&resource.name);
    let read_body = path.get_body().filter(|body| api[*body].as_object().is_some());
    let bodies = Bodies { api, write: path.put_body(), read: read_body };
    let known = resolved.properties();
    let mut leading = id::attributes(api, &id, &path.put, id::PARENT, &noun);
    leading.extend(path.operations().flat_map(|operation| parameters::arguments(api, operation)));
    let own = id.placeholders.iter().filter(|placeholder| placeholder.is_in(&id.own));
    let reserved: Vec<&str> = own.map(|placeholder| placeholder.name.as_str()).collect();
    let root = Root {
        name: &name,
        noun: &noun,
        bodies,
        path: &path.template,
        leading,
        reserved: &reserved,
        known: &known,
        sets_flags,
        identity: resolved.identity(),
        keys: resolved.keys(),
    };
    let (objects, mut findings) = root.plan();
    if let Some(body) = bodies.write.map(|body| &api[body]).filter(|body| body.is_free_form()) {
        findings.note(
            NoteKind::Dropped,
            &PropertyPath::default(),
            &body.origin,
            "the spec doesn't say what the body holds",
        );
    }
    for other in resource.other_paths.iter().filter(|other| other.get.is_some() && !id::reaches(&id, path, other)) {
        findings.note(NoteKind::OtherPath, &PropertyPath::default(), &other.put.origin, other.template.to_string());
    }

    let update = path.patch.clone().filter(|patch| parameters::fixed(api, patch).is_ok());
    let fixed_parameters = path.operations().filter_map(|operation| parameters::fixed(api, operation).ok());
    let patching = requests::patching(bodies, &known.marks, update.as_deref());
    let plan = ResourcePlan {
        service: names::service(&resource.name),
        type_name: resource.name.clone(),
        description: bodies.read.or(bodies.write).map(|body| api[body].description.clone()).unwrap_or_default(),
        api: api.clone(),
        objects,
        patchable: patching.takes,
        patch_requires: patching.requires,
        setting: resolved.is_setting().unwrap_or_else(|| nature::looks_like_a_setting(api, path, &id)),
        container: nature::is_container(api, path),
        preserved: findings.preserved,
        bare_not_found: requests::has_bare_not_found(read),
        fixed_parameters: fixed_parameters.flatten().collect(),
        soft_delete: requests::soft_delete(api, path),
        operations: Operations { create: path.put.clone(), read: read.clone(), update, delete: path.delete.clone() },
        moved: Vec::new(),
        item: None,
        timeouts: resolved.timeouts(),
        claims: resolved.claims().into_iter().chain(findings.claims).collect(),
        name,
        noun,
        id,
    };
    let unused =
        resolved.unused().cloned().chain(findings.unused).chain(root::displaced_renames(&plan, overrides)).collect();
    Outcome { plan: Some(plan), notes: findings.notes, unused }
}

/// The blocking notes that [`plan`] would return, found without planning the body.
pub fn obstacles(api: &Api, resource: &ResourceType) -> Vec<Note> {
    let path = &resource.path;
    let mut notes = Vec::new();
    let mut block = |kind, origin: &Origin, detail: String| {
        notes.push(Note { kind, path: PropertyPath::default(), origin: origin.clone(), detail });
    };
    if path.get.is_none() {
        block(NoteKind::NoRead, &path.put.origin, "there is no GET to read it with".to_owned());
    }
    if let Err(cause) = id::plan(api, path) {
        block(NoteKind::UnusablePath, &path.put.origin, cause.to_string());
    }
    let mut needed = std::iter::once(&path.put).chain(&path.get).chain(&path.delete);
    if let Some((operation, parameter)) = needed.find_map(|call| Some((call, parameters::fixed(api, call).err()?))) {
        let detail =
            format!("{} requires `{}`, which is no part of the ID or the body", operation.method, parameter.name);
        block(NoteKind::UnusablePath, &parameter.origin, detail);
    }
    if let Some(body) = path.put.body() {
        match api[body.schema].shape {
            Shape::Object(_) | Shape::Any => {}
            Shape::Unresolved => {
                block(NoteKind::UnusableBody, &body.origin, "the body's `$ref` leads nowhere".to_owned())
            }
            _ => block(NoteKind::UnusableBody, &body.origin, "the body is not an object".to_owned()),
        }
    }
    notes
}
