//! Finds managed identities and customer-managed keys by their shape. Pure functions of the API model.

mod features;
mod identity;
mod key_fields;
mod key_identity;
mod key_purpose;
mod key_switch;
mod keys;
mod lookalikes;
mod site;
#[cfg(test)]
mod tests;
mod words;

pub use features::*;
pub use identity::lists_id_objects;
pub use lookalikes::lookalikes;

use crate::spec::model::{Api, ResourceType};
use site::Sites;

/// Detects the features of one API's resource types, looking at each shared schema once.
pub(super) struct Detector<'a> {
    api: &'a Api,
    sites: Sites<'a>,
}

impl<'a> Detector<'a> {
    /// It can tell the features of `resources` only.
    pub fn new<'r>(api: &'a Api, resources: impl IntoIterator<Item = &'r ResourceType>) -> Self {
        let schemas = Vec::from_iter(api.reachable(resources.into_iter().filter_map(|it| it.path.put_body())));
        Self { api, sites: Sites::new(api, &schemas, key_fields::may_name_key) }
    }

    pub fn features(&self, resource: &ResourceType) -> Features {
        let Some(body) = resource.path.put_body() else { return Features::default() };
        let mut near_misses = Vec::new();
        let identity = identity::find(self.api, body, &mut near_misses);
        let keys = keys::find(&self.sites, body, &mut near_misses);
        Features { identity, keys, near_misses }
    }
}
