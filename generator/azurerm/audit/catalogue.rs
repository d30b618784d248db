//! The features of every version of the provider's types.

use std::collections::HashMap;

use super::body::{Offered, Usage};
use super::offer::{self, Offer};
use crate::knowledge::Knowledge;
use crate::knowledge::detect::{Features, Identity};
use crate::plan::history;
use crate::spec::model::{Api, Inventory, Resource, ResourceType, TypeName, TypePatterns};
use crate::spec::read::Specs;

pub struct Version {
    pub features: Features,
    /// Its body has an identity only because it extends the same base as an ancestor's body.
    pub identity_is_ancestors: bool,
    /// Its identity's description warns against setting it.
    pub identity_is_retired: bool,
    pub keys_in_children: Vec<Offer>,
    /// For each of the type's usages, in their order.
    pub bodies: Vec<Offered>,
}

pub fn read(specs: &Specs, patterns: &TypePatterns, usages: &HashMap<&TypeName, Vec<Usage>>) -> Inventory<Version> {
    history::map(specs, patterns, |version| {
        let (resource, mut features) = (&version.resolved.resource, version.resolved.detected.clone());
        let api = resource.api();
        let member = features.identity.as_ref().and_then(|it| it.path.property(api, resource.path.put_body()?));
        let identity_is_retired = member.is_some_and(|member| is_retired(&member.description));
        // The member of the body is better evidence than its schema, which many services share.
        if let Some((identity, member)) = features.identity.as_mut().zip(member) {
            identity.origin = member.origin.clone();
        }
        let identity_is_ancestors = features.identity.as_ref().is_some_and(|it| is_ancestors(api, resource, it));
        let usages = usages.get(&resource.name).into_iter().flatten();
        Version {
            features,
            identity_is_ancestors,
            identity_is_retired,
            keys_in_children: keys_in_children(resource),
            bodies: usages.map(|usage| Offered::read(usage, resource)).collect(),
        }
    })
}

/// Those of the children that exist to hold a key. Any other child's key is its own.
fn keys_in_children(parent: &Resource) -> Vec<Offer> {
    let holds_key = |name: &TypeName| {
        let last = name.segments().last().unwrap_or_default();
        (last.eq_ignore_ascii_case("keys") || last.starts_with("encryption"))
            && name.parent().as_ref() == Some(&parent.name)
    };
    let children = Resource::all(parent.api()).filter(|child| holds_key(&child.name));
    let keys = |child: Resource| {
        Vec::from_iter(offer::keys_in(&child.name, &Knowledge::specs_only().resolve(&child).detected))
    };
    children.flat_map(keys).collect()
}

fn is_retired(description: &str) -> bool {
    let opening = description.trim_start_matches(|letter: char| !letter.is_alphabetic()).to_lowercase();
    ["do not use", "deprecated", "obsolete"].iter().any(|warning| opening.starts_with(warning))
}

fn is_ancestors(api: &Api, resource: &ResourceType, identity: &Identity) -> bool {
    let declaration = |body| Some(&identity.path.property(api, body)?.origin);
    let Some(own) = resource.path.put_body() else { return false };
    let ancestors = std::iter::successors(resource.name.parent(), |name| name.parent());
    let bodies = ancestors.filter_map(|name| api.resource(&name)?.path.put_body()).filter(|body| *body != own);
    let mut bases = bodies.filter_map(|body| api[body].as_object()).flat_map(|object| &object.parents);
    bases.any(|base| declaration(*base) == declaration(own))
}
