//! What the provider already gives its users. Either its schema or the request it builds can show a
//! feature, and any doubt counts for the provider: a false finding costs more than a missed one.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::offer::Offer;
use super::subject::Subject;
use super::wording::folded;
use crate::azurerm::checkout::{Attribute, Location};
use crate::knowledge::detect::Feature;
use crate::spec::model::{PropertyPath, Step};

/// The provider's names for an argument that takes a key, or a resource that holds one.
static KEY_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let direct = "(key_vault_key|managed_hsm_key|customer_managed_key|customer_key|encryption_key)";
    let pattern = format!("{direct}(_ids?|_url|_uri|_identifier)$|key_versionless_id$|disk_encryption_set_id$");
    Regex::new(&pattern).expect("valid")
});

pub struct Support<'a> {
    subject: &'a Subject<'a>,
    identity: Option<&'a Attribute>,
    /// Each argument that takes a key, with the arguments beside it.
    keys: Vec<(&'a Attribute, &'a [Attribute])>,
}

/// How a resource lacks a feature.
pub struct Absence<'a> {
    /// Continues a sentence that has named the resource.
    pub words: &'static str,
    /// Where the feature would belong.
    pub location: &'a Location,
    /// What is there now.
    pub fact: &'static str,
}

impl<'a> Support<'a> {
    pub fn of(subject: &'a Subject<'a>) -> Self {
        let mut top = subject.family().flat_map(|resource| &resource.schema);
        let identity = top.find(|attribute| attribute.name == "identity" && attribute.settable);
        let keys = subject.family().flat_map(|resource| key_arguments(&resource.schema)).collect();
        Self { subject, identity, keys }
    }

    /// False if the provider has the feature, at any of these places, or lacks one that it builds on.
    pub fn may_lack(&self, feature: Feature, offers: &[Offer]) -> bool {
        // A key's field called `identity` can't be told from the resource's own.
        let is_distinct = |offer: &&Offer| offer.key.is_none() || offer.path.fields().next_back() != Some("identity");
        let in_schema = match feature {
            Feature::Identity => {
                self.identity.is_some() || self.subject.resource.schema.iter().any(is_assigned_identity)
            }
            Feature::UserAssignedIdentity if self.takes_either_kind() => return true,
            Feature::UserAssignedIdentity => !self.identity.is_some_and(is_system_only),
            Feature::Cmk => !self.keys.is_empty(),
            Feature::CmkIdentity => self.keys.iter().flat_map(|(_, block)| *block).any(picks_identity),
        };
        let is_taken = |offer: &Offer| match &offer.child {
            Some(child) => self.subject.children.contains(&child),
            None => self.sends(&offer.path),
        };
        !in_schema && !offers.iter().filter(is_distinct).any(is_taken)
    }

    /// Whether its identity is a system or a user-assigned one, but never both.
    pub fn takes_either_kind(&self) -> bool {
        self.identity.and_then(|block| block.common_schema.as_ref()).is_some_and(|name| name.contains("SystemOrUser"))
    }

    /// Whether one version's offers are news. A key's identity is, only if the provider sends that key.
    pub fn lacks(&self, feature: Feature, offers: &[Offer]) -> bool {
        self.may_lack(feature, offers)
            && offers.iter().any(|offer| offer.key.as_ref().is_none_or(|key| self.sends(key)))
    }

    /// Whether the resource builds each subtype that the offer lies in. One of several resources of a
    /// type also shows that a part is not for its kind by clearing it and never filling it.
    pub fn can_reach(&self, offer: &Offer) -> bool {
        let payload = &self.subject.resource.payload;
        let refuses = |name: &str| payload.cleared.difference(&payload.fields).any(|it| it.eq_ignore_ascii_case(name));
        offer.path.0.iter().all(|step| match step {
            Step::Variant(value) => {
                let value = folded(value);
                self.subject
                    .family()
                    .flat_map(|resource| &resource.payload.models)
                    .any(|model| folded(model).contains(&value))
            }
            Step::Field(name) => self.subject.siblings.is_empty() || !refuses(name),
            Step::Item | Step::MapValue => true,
        })
    }

    pub fn absence(&self, feature: Feature) -> Absence<'a> {
        let resource = &self.subject.resource.location;
        let identity = self.identity.map_or(resource, |block| &block.location);
        let (words, location, fact) = match feature {
            Feature::Identity => ("has no managed identity", resource, "the schema has no `identity` block"),
            Feature::UserAssignedIdentity if self.takes_either_kind() => (
                "has a system or a user-assigned identity, but no identity of both kinds",
                identity,
                "the `identity` block takes one kind at a time",
            ),
            Feature::UserAssignedIdentity => (
                "has a system identity but no user-assigned one",
                identity,
                "the `identity` block has no `identity_ids`",
            ),
            Feature::Cmk => ("has no customer-managed key", resource, "the schema has no key"),
            Feature::CmkIdentity => (
                "has a key, but no way to choose the identity that reaches it",
                self.keys.first().map_or(resource, |(key, _)| &key.location),
                "the key has no identity beside it",
            ),
        };
        Absence { words, location, fact }
    }

    fn sends(&self, path: &PropertyPath) -> bool {
        path.fields().next_back().is_some_and(|leaf| self.subject.family().any(|resource| resource.payload.sets(leaf)))
    }
}

/// Each argument that takes a key, with the arguments beside it.
pub fn key_arguments(schema: &[Attribute]) -> Vec<(&Attribute, &[Attribute])> {
    let mut keys = Vec::new();
    let mut blocks = vec![(schema, false)];
    while let Some((block, about_encryption)) = blocks.pop() {
        for attribute in block.iter().filter(|attribute| attribute.settable) {
            let name = attribute.name.as_str();
            if KEY_NAME.is_match(name) || about_encryption && ["key_id", "key_url", "key_name"].contains(&name) {
                keys.push((attribute, block));
            }
            blocks.push((&attribute.children, name.contains("encryption") || name.contains("managed_key")));
        }
    }
    keys
}

pub fn is_system_only(identity: &Attribute) -> bool {
    match &identity.common_schema {
        Some(helper) => !helper.contains("UserAssigned"),
        None => identity
            .children
            .iter()
            .filter(|child| child.settable)
            .map(|child| child.name.as_str())
            .unique()
            .eq(["type"]),
    }
}

/// An identity that a host assigns in place of the resource's own.
fn is_assigned_identity(attribute: &Attribute) -> bool {
    attribute.name.ends_with("_assigned_identity") && !attribute.settable
}

pub fn picks_identity(attribute: &Attribute) -> bool {
    let name = &attribute.name;
    attribute.settable && name != "identity" && (name.contains("identity") || name.ends_with("client_id"))
}
