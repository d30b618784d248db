//! Nested items: resources that their parent serves at an endpoint of its own.

use std::sync::Arc;

use itertools::Itertools;

use super::body::Bodies;
use super::root::{Root, displaced_renames};
use super::{
    IdPlan, NestedItem, Object, Operations, Outcome, Placeholder, Presence, ResourcePlan, Role, id, names, requests,
};
use crate::knowledge::facts::Timeouts;
use crate::knowledge::{ItemConfig, Marks, Properties, Unused};
use crate::spec::model::{Api, Operation, PropertyPath, Resource, SchemaId, Segment, TypeName, nearest};

/// `apis` are those of the item's version. The error is the setting that doesn't fit the specs.
pub fn plan_item(config: &ItemConfig, parent: &Resource, apis: &[Arc<Api>]) -> Result<Outcome, Unused> {
    let named = &config.operations;
    let has_create =
        |api: &&Arc<Api>| api.operations.iter().any(|operation| operation.id.as_ref() == Some(&named.create));
    let api = apis.iter().find(has_create).or(apis.first());
    let api = api.ok_or_else(|| Unused::new(&["api_version"], "the specs have no API of this version"))?;
    let optional = |key, id: &Option<String>| id.as_ref().map(|id| route(api, key, id)).transpose();
    let (create, create_path) = route(api, "create", &named.create)?;
    let (read, read_path) = route(api, "read", &named.read)?;
    let (delete, delete_path) = optional("delete", &named.delete)?.unzip();
    let (own_operation, own) = (delete.as_ref().unwrap_or(&read), delete_path.unwrap_or(read_path));
    let (update, update_path) = optional("update", &named.update)?.unzip();

    let bodies = Bodies { api, write: create.body().map(|body| body.schema), read: read.success_schema() };
    let endpoint =
        text_property(parent.api(), parent.path.get_body(), &config.parent.endpoint, &["parent", "endpoint"])?;
    let url = config.url.as_ref().map(|url| text_property(api, bodies.read, url, &["url"]));
    let item = NestedItem {
        parent_type: parent.name.clone(),
        parent_api_version: parent.api().version.clone(),
        parent_argument: config.parent.argument.clone().unwrap_or_else(|| id::PARENT.to_owned()),
        endpoint,
        url: url.transpose()?.unwrap_or_default(),
        create: create_path,
        update: update_path,
        pending: optional("pending", &named.pending)?.map(|(_, path)| path),
        deleted: optional("read_deleted", &named.read_deleted)?.map(|(_, path)| path),
    };
    let collection = own_operation.path.segments.iter().filter_map(Segment::as_literal).join("/");
    let type_name = TypeName::new(&format!("{}/{collection}", parent.name));
    let noun = names::noun(&type_name);
    let id = item_id(parent, own, &create)?;

    let mut leading = id::attributes(api, &id, &create, &item.parent_argument, &noun);
    if delete.is_some() {
        leading[0].description = format!("The URL of this version of the {noun}.").into();
        let versionless = format!("The URL of the {noun}, without a version.");
        leading.insert(1, id::exported("versionless_id", versionless, &create));
        leading.insert(2, id::exported("version", format!("The current version of the {noun}."), &create));
    }
    let overrides = &config.overrides;
    let marks = Marks::new(api, update.as_deref().and_then(Operation::body).map(|body| body.schema));
    let known = Properties::new(api, bodies.write, marks, overrides);
    let root = Root {
        name: &config.name,
        noun: &noun,
        bodies,
        path: &own_operation.path,
        leading,
        reserved: &[],
        known: &known,
        sets_flags: true,
        identity: None,
        keys: &[],
    };
    let (mut objects, mut findings) = root.plan();
    if delete.is_some() {
        find_in_replies(bodies, &mut objects[0]);
    }
    let patching = requests::patching(bodies, &known.marks, update.as_deref());
    let plan = ResourcePlan {
        name: config.name.clone(),
        service: names::service(&type_name),
        noun,
        type_name,
        description: bodies.read.map(|read| api[read].description.clone()).unwrap_or_default(),
        api: api.clone(),
        id,
        objects,
        patchable: patching.takes,
        patch_requires: patching.requires,
        setting: delete.is_none(),
        container: false,
        preserved: findings.preserved,
        bare_not_found: false,
        fixed_parameters: Vec::new(),
        soft_delete: None,
        moved: Vec::new(),
        operations: Operations { create, read, update, delete },
        item: Some(item),
        timeouts: Timeouts::default(),
        claims: findings.claims,
    };
    findings.unused.extend(displaced_renames(&plan, overrides));
    Ok(Outcome { plan: Some(plan), notes: findings.notes, unused: findings.unused })
}

/// An operation, and its path with `{name}` and `{version}` for its parameters.
fn route(api: &Api, key: &str, id: &str) -> Result<(Arc<Operation>, String), Unused> {
    let fault = |cause: String| Unused::new(&["operations", key], cause);
    let operation = api.operations.iter().find(|operation| operation.id.as_deref() == Some(id)).ok_or_else(|| {
        let near = nearest(id, api.operations.iter().filter_map(|operation| operation.id.as_deref()));
        let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        fault(format!("version {} has no operation `{id}`{hint}", api.version))
    })?;
    let mut placeholders = ["{name}", "{version}"].into_iter();
    let parts = operation.path.segments.iter().map(|segment| match segment.as_literal() {
        Some(text) => (!text.contains(['{', '}']) && !text.starts_with('.')).then_some(text),
        None => placeholders.next(),
    });
    let path = parts.collect::<Option<Vec<_>>>().filter(|parts| parts.contains(&"{name}"));
    let path = path.ok_or_else(|| fault(format!("the path of `{id}` needs a name, then at most a version")))?;
    Ok((operation.clone(), format!("/{}", path.join("/"))))
}

fn text_property(api: &Api, body: Option<SchemaId>, text: &str, keys: &[&str]) -> Result<PropertyPath, Unused> {
    let path = PropertyPath::parse(text);
    match body.and_then(|body| path.property(api, body)) {
        Some(property) if api[property.schema].is_string() => Ok(path),
        _ => Err(Unused::new(keys, format!("replies have no string at `{text}`"))),
    }
}

fn item_id(parent: &Resource, own: String, create: &Operation) -> Result<IdPlan, Unused> {
    let IdPlan { parent: above, own: last, mut placeholders } =
        id::plan(parent.api(), &parent.path).map_err(|cause| Unused::new(&["parent", "type"], cause.to_string()))?;
    let parent_name = format!("{}_name", names::noun(&parent.name));
    placeholders.iter_mut().filter(|part| part.name == id::NAME).for_each(|part| part.name.clone_from(&parent_name));
    let parameter = create.path.segments.iter().find_map(|segment| match segment {
        Segment::Parameter(name) => Some(name.to_string()),
        Segment::Literal(_) => None,
    });
    placeholders.push(Placeholder {
        name: id::NAME.to_owned(),
        parameter: parameter.unwrap_or_default(),
        scope: false,
    });
    Ok(IdPlan { parent: above + &last.replace("{name}", &format!("{{{parent_name}}}")), own, placeholders })
}

/// A reply may hold an argument one object further in than the request does. And since a change
/// may make a new version, nothing computed is certain to stay.
fn find_in_replies(bodies: Bodies, root: &mut Object) {
    let api = bodies.api;
    for attribute in root.attributes.iter_mut().filter(|attribute| attribute.role == Role::Field) {
        attribute.volatile |= attribute.presence == Presence::Computed;
        let (true, Some(field)) = (attribute.unreturned, attribute.path.fields().next()) else { continue };
        let mut members = bodies.read.iter().flat_map(|read| api[*read].properties());
        if let Some(holder) = members.find(|member| api[member.schema].property(field).is_some()) {
            attribute.reply_path = Some(PropertyPath::default().field(&holder.name).field(field));
            attribute.unreturned = false;
        }
    }
}
