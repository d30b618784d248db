//! A provider: its resources, their hooks, and the entry point of its binary.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Arc;

use crate::hooks::Hooks;
use crate::lifecycle::{Companion, Endpoints, Item, Lifecycle, Managed, Subject};
use crate::lookup::{ClientConfig, Existing, Listing, Lookup};
use crate::plugin;
use crate::resource::{Resource, ResourceModel};

/// What a generated `main` builds and serves.
pub struct Provider {
    name: &'static str,
    subjects: BTreeMap<&'static str, Subject>,
}

/// All that a provider offers, by its names in Terraform.
#[derive(Default)]
pub(crate) struct Catalog {
    pub resources: BTreeMap<String, Arc<dyn Lifecycle>>,
    pub data_sources: BTreeMap<String, Arc<dyn Lookup>>,
    pub ephemeral_resources: BTreeMap<String, Arc<dyn Lookup>>,
    /// For `terraform query`, by the names of their resources.
    pub lists: BTreeMap<String, Arc<Listing>>,
}

impl Provider {
    /// `name` is the prefix of every resource type. `services` holds each service's resources.
    pub fn new(name: &'static str, services: &[&[&'static Resource]]) -> Self {
        let resources = services.iter().copied().flatten();
        Self { name, subjects: resources.map(|&resource| (resource.name, Subject { resource, hooks: None })).collect() }
    }

    /// Sets the hooks of the resource whose model is `H::Model`.
    pub fn hooks<H: Hooks>(&mut self, hooks: H) -> &mut Self {
        let resource = H::Model::RESOURCE;
        self.subjects.insert(resource.name, Subject { resource, hooks: Some(Arc::new(hooks)) });
        self
    }

    /// Serves Terraform, which started this process, until it is done.
    pub fn serve(self) -> ExitCode {
        match plugin::serve(self.catalog()) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                eprintln!("{error}");
                ExitCode::FAILURE
            }
        }
    }

    pub(crate) fn catalog(self) -> Catalog {
        let (mut catalog, endpoints) = (Catalog::default(), Arc::new(Endpoints::default()));
        catalog.data_sources.insert(format!("{}_client_config", self.name), Arc::new(ClientConfig));
        for (name, subject) in self.subjects {
            let name = format!("{}_{name}", self.name);
            for block in subject.resource.attributes {
                if let Some(shape) = block.key_shape().filter(|shape| shape.companion) {
                    let companion = Companion { parent: subject.clone(), block, shape };
                    catalog.resources.insert(format!("{name}_{}", block.name), Arc::new(companion));
                }
            }
            for &action in subject.resource.actions {
                let (name, lookup) = (format!("{}_{}", self.name, action.resource.name), Arc::new(action));
                catalog.data_sources.insert(name.clone(), lookup.clone());
                catalog.ephemeral_resources.insert(name, lookup);
            }
            let is_secret =
                subject.resource.item.is_some() && subject.resource.attributes.iter().any(|it| it.sensitive);
            let kind: Arc<dyn Lifecycle> = match subject.resource.item {
                Some(routes) => Arc::new(Item { subject: subject.clone(), routes, endpoints: endpoints.clone() }),
                None => Arc::new(Managed(subject.clone())),
            };
            if !subject.resource.lists.is_empty() {
                catalog.lists.insert(name.clone(), Arc::new(Listing { subject, kind: kind.clone() }));
            }
            if is_secret {
                catalog.ephemeral_resources.insert(name.clone(), Arc::new(Existing(kind.clone())));
            }
            catalog.data_sources.insert(name.clone(), Arc::new(Existing(kind.clone())));
            catalog.resources.insert(name, kind);
        }
        for (name, listing) in &catalog.lists {
            // A resource or an action may be called so.
            let is_taken = catalog.data_sources.contains_key(&format!("{name}_list"));
            let name = format!("{name}_{}", if is_taken { "list_all" } else { "list" });
            catalog.data_sources.entry(name).or_insert(listing.clone());
        }
        catalog
    }
}
