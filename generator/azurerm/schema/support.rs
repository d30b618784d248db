//! What the Go target does about each field of a plan.
//!
//! The patterns here have no `..`, so a new field doesn't compile until it is handled or refused.

use std::collections::BTreeSet;

use super::{format, variant};
use crate::azurerm::sdk::{Endpoint, Parameter, Query};
use crate::azurerm::{Refusal, Warning};
use crate::plan::{Attribute, FixedParameter, KeyBlock, ResourcePlan, Role};
use crate::spec::model::{Method, PathTemplate, PropertyPath};

/// What to look for in the SDK. `properties` are the paths that the schema needs.
pub(super) fn query(plan: &ResourcePlan, properties: BTreeSet<PropertyPath>) -> Result<Query, Refusal> {
    let ResourcePlan {
        api,
        operations,
        id,
        fixed_parameters,
        container,
        item,
        patchable,
        patch_requires,
        // These give the schema, its names and the page.
        name: _,
        service: _,
        noun: _,
        type_name: _,
        description: _,
        objects: _,
        timeouts: _,
        claims: _,
        // A PUT sends back what a GET has returned, so it loses nothing.
        preserved: _,
        // As everywhere in the provider, any 404 means that it is gone.
        bare_not_found: _,
        // See `is_setting`.
        setting: _,
        // Nothing is recovered or purged: Azure refuses a create while the name is taken.
        soft_delete: _,
        // The plugin SDK drops from the state what the schema has lost, and the next read fills in the rest.
        moved: _,
    } = plan;
    if item.is_some() {
        return Err(Refusal::NestedItem);
    }

    let mut parameters = Vec::new();
    for FixedParameter { method, name, value, location: _ } in fixed_parameters {
        parameters.push(Parameter { method: *method, name: name.clone(), value: value.clone() });
    }
    // These are no arguments in Go: each is sent with its default.
    for (attribute, method, name) in plan.parameter_arguments().filter(|(_, method, _)| *method != Method::Patch) {
        let value = attribute.default.as_ref().and_then(|value| value.as_str());
        let value = value.ok_or_else(|| Refusal::ParameterChoice(method, name.to_owned()))?;
        parameters.push(Parameter { method, name: name.to_owned(), value: value.to_owned() });
    }
    let has_choice = plan.parameter_arguments().any(|(_, method, _)| method == Method::Patch);
    let is_patched = !patchable.is_empty() && patch_requires.is_empty() && !has_choice;
    parameters.retain(|parameter| is_patched || parameter.method != Method::Patch);

    let template = PathTemplate::parse(&id.template());
    Ok(Query {
        endpoint: Endpoint::new(&api.version, &operations.create.path, &template, operations.delete.is_some()),
        references: properties.iter().filter_map(format::subject).collect(),
        union: variant::discriminator(plan).map(PropertyPath::parent),
        is_patched,
        parent_length: PathTemplate::parse(&id.parent).segments.len(),
        properties,
        parameters,
        is_container: *container,
    })
}

/// Whether it is sure to exist before anyone creates it. One that only looks so, and has a DELETE, may be somebody's.
pub(super) fn is_setting(plan: &ResourcePlan) -> bool {
    plan.setting && (plan.operations.delete.is_none() || plan.winning_claims("setting").any(|claim| claim.holds()))
}

/// Refuses an attribute at `path`, or says what of it the Go leaves out.
pub(super) fn check(attribute: &Attribute, path: &PropertyPath) -> Result<Option<Warning>, Refusal> {
    let Attribute {
        role,
        reply_path,
        write_only,
        // These give its schema and its documentation.
        name: _,
        path: _,
        kind: _,
        presence: _,
        description: _,
        validators: _,
        default: _,
        force_new: _,
        // Either keeps its value from the state, and has it sent again on each update.
        sensitive: _,
        unreturned: _,
        // See `Block::shared_by`. Any other list keeps its order, and is replaced as a whole.
        shared: _,
        identified_by: _,
        // False is left out of requests.
        irreversible: _,
        // The plugin SDK lets any computed value change, and an update sends the one that it has just read.
        volatile: _,
        // For sample values.
        origin: _,
        schema: _,
    } = attribute;
    match role {
        Role::Variant(_) => return Err(Refusal::UnionProperty(path.clone())),
        _ if reply_path.is_some() => return Err(Refusal::NestedItem),
        Role::Key(key) => {
            let KeyBlock {
                // The key's functions write and read these.
                form: _,
                switch: _,
                identity: _,
                // Its validator, its `CustomizeDiff` and its companion resource.
                version: _,
                removal: _,
                companion: _,
                // Only the service checks these.
                needs: _,
            } = **key;
        }
        Role::Field | Role::Identity(_) | Role::KeyUrl | Role::KeyIdentity => {}
        // These are not in the body: see `Address` and `query`.
        Role::Id | Role::IdPart | Role::Parameter { method: _, name: _ } => {}
    }
    Ok(write_only.then(|| Warning::NoWriteOnly(path.clone())))
}
