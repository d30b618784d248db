//! The resources that exist, and those that once did.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde_json::Value;
use uuid::Uuid;

use super::http::Refusal;
use super::resource_id::ResourceId;
use super::vault;
use crate::spec::model::TypeName;

#[derive(Default)]
pub struct Store {
    resources: BTreeMap<ResourceId, Stored>,
    deleted: BTreeSet<ResourceId>,
    /// Deleted vaults that can still be recovered.
    pub recoverable: BTreeMap<ResourceId, Stored>,
    /// Deleted resources that their group listed, each with the number of listings since.
    pub lingering: BTreeMap<ResourceId, u16>,
}

#[derive(Debug, Clone, Default)]
pub struct Stored {
    /// With its secrets.
    pub body: Value,
    /// Put there by the control API, which knows no API version: its first read fills it in.
    pub seeded: bool,
    /// A seeded vault that says nothing of access. It is taken to be set up as its users need.
    pub trusted: bool,
    /// The member of the body that holds its ETag.
    pub etag: Option<&'static str>,
    /// What a vault holds.
    pub items: vault::Items,
    /// How often its first and its second access key have been made anew.
    pub regenerations: [u32; 2],
}

impl Stored {
    pub fn seeded(body: Value) -> Self {
        Self { trusted: !vault::declares_access(&body), body, seeded: true, ..Self::default() }
    }

    pub fn renew_etag(&mut self) {
        if let (Some(member), Some(body)) = (self.etag, self.body.as_object_mut()) {
            body.insert(member.to_owned(), format!("\"{}\"", Uuid::new_v4()).into());
        }
    }

    pub fn current_etag(&self) -> Option<&str> {
        self.body[self.etag?].as_str()
    }

    /// Whether its group lists it: Azure lists what has a location. A seed need not spell that out.
    pub fn is_tracked(&self, id: &ResourceId) -> bool {
        self.body["location"].is_string() || (self.seeded && id.parent().is_none() && id.scope().is_resource_group())
    }
}

impl Store {
    pub fn get(&self, id: &ResourceId) -> Option<&Stored> {
        self.resources.get(id)
    }

    pub fn get_mut(&mut self, id: &ResourceId) -> Option<&mut Stored> {
        self.resources.get_mut(id)
    }

    pub fn all(&self) -> impl Iterator<Item = (&ResourceId, &Stored)> {
        self.resources.iter()
    }

    /// `scope` itself and whatever lies under it.
    pub fn within(&self, scope: &ResourceId) -> impl Iterator<Item = (&ResourceId, &Stored)> {
        self.resources.range(scope.clone()..).take_while(|(id, _)| id.is_within(scope))
    }

    pub fn of_type(&self, name: TypeName) -> impl Iterator<Item = (&ResourceId, &Stored)> {
        self.all().filter(move |(id, _)| id.type_name() == name)
    }

    pub fn insert(&mut self, id: ResourceId, stored: Stored) {
        let revived = self.deleted.range(&id..).take_while(|deleted| deleted.is_within(&id));
        for deleted in revived.cloned().collect_vec() {
            self.deleted.remove(&deleted);
        }
        self.lingering.remove(&id);
        self.resources.insert(id.clone(), stored);
        self.touch(&id);
    }

    /// Notes a change. The parent changes too, since its body may list the resource.
    pub fn touch(&mut self, id: &ResourceId) {
        for changed in [Some(id.clone()), id.parent()].into_iter().flatten() {
            self.resources.get_mut(&changed).into_iter().for_each(Stored::renew_etag);
        }
    }

    /// Removes a resource with all that lies under it.
    pub fn remove(&mut self, scope: &ResourceId) {
        for id in self.within(scope).map(|(id, _)| id.clone()).collect_vec() {
            let Some(stored) = self.resources.remove(&id) else { continue };
            if stored.is_tracked(&id) {
                self.lingering.insert(id.clone(), 0);
            }
            if vault::is_recoverable(&id, &stored.body) {
                self.recoverable.insert(id.clone(), stored);
            }
            self.deleted.insert(id);
        }
        self.touch(scope);
    }

    /// Whether a resource that another refers to is absent. Unless `strict`, only a deleted one is.
    pub fn lacks(&self, id: &ResourceId, strict: bool) -> bool {
        self.deleted.contains(id) || (strict && self.get(id).is_none())
    }

    pub fn check_ancestors(&self, id: &ResourceId, strict: bool) -> Result<(), Refusal> {
        // A child in between may be one that comes with its parent, such as `blobServices/default`.
        match id.ancestors().find(|ancestor| self.lacks(ancestor, strict && ancestor.parent().is_none())) {
            None => Ok(()),
            Some(group) if group.is_resource_group() => Err(group.not_found()),
            Some(parent) => {
                Err(Refusal::new(404, "ParentResourceNotFound", format!("The parent '{parent}' was not found.")))
            }
        }
    }

    pub fn vault_named(&self, name: &str) -> Option<(&ResourceId, &Stored)> {
        self.all().find(|(id, _)| vault::is_named(id, name))
    }

    pub fn recoverable_named(&self, name: &str) -> Option<(&ResourceId, &Stored)> {
        self.recoverable.iter().find(|(id, _)| vault::is_named(id, name))
    }

    /// A deleted vault keeps its name, in DNS too, until it is purged.
    pub fn has_vault_named(&self, name: &str) -> bool {
        self.vault_named(name).or_else(|| self.recoverable_named(name)).is_some()
    }
}
