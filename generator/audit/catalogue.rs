//! The features of every version of the provider's types.

use itertools::Itertools;

use crate::detect::{Detector, Features, Identity};
use crate::model::{Api, Inventory, Listing, ResourceType, TypePatterns};
use crate::read::Specs;

pub fn read(specs: &Specs, patterns: &TypePatterns) -> Inventory<Features> {
    let entries = specs.map_apis(patterns, |api| {
        let detector = Detector::new(api);
        let chosen = api.resources.iter().filter(|resource| patterns.matches(&resource.name));
        let entries = chosen.map(|resource| {
            let mut features = detector.features(resource);
            features.identity.take_if(|identity| api.preview && is_ancestors(api, resource, identity));
            (Listing::new(api, resource), features)
        });
        entries.collect_vec()
    });
    entries.into_iter().flatten().collect()
}

/// Whether a child has an identity only because its body extends the same base as an ancestor's.
/// Previews put one there for the ancestor's sake.
fn is_ancestors(api: &Api, resource: &ResourceType, identity: &Identity) -> bool {
    let declaration = |body| Some(&identity.path.property(api, body)?.origin);
    let Some(own) = resource.path.put_body() else { return false };
    let ancestors = std::iter::successors(resource.name.parent(), |name| name.parent());
    let mut bodies = ancestors.filter_map(|name| api.resource(&name)?.path.put_body());
    bodies.any(|body| body != own && declaration(body) == declaration(own))
}
