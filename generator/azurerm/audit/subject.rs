//! Sorts a provider's resources into those to judge, and those that only add to one of them.

use itertools::Itertools;

use crate::azurerm::checkout::{Mapping, Resource};
use crate::spec::model::TypeName;

/// How the provider names a resource that holds its parent's key as a child resource.
const KEY_HOLDER_ENDINGS: [&str; 4] = ["_customer_managed_key", "_transparent_data_encryption", "_encryption", "_key"];

/// A resource that stands for a whole ARM resource.
pub struct Subject<'a> {
    pub resource: &'a Resource,
    pub mapping: &'a Mapping,
    /// Resources whose features count for this one.
    pub companions: Vec<&'a Resource>,
    /// Other subjects of the same ARM type.
    pub siblings: Vec<&'a Resource>,
    /// The types below its own that have a resource.
    pub children: Vec<&'a TypeName>,
}

type Mapped<'a> = (&'a Resource, &'a Mapping);

impl<'a> Subject<'a> {
    pub fn all(resources: &'a [Resource]) -> Vec<Self> {
        let mapped = resources.iter().filter_map(|resource| Some((resource, resource.mapping.as_ref().ok()?)));
        let mapped = mapped.collect_vec();
        let by_type = mapped.iter().copied().into_group_map_by(|(_, mapping)| &mapping.type_name);
        let by_parent = by_type.keys().filter_map(|name| Some((name.parent()?, *name))).into_group_map();
        let subject = |&(resource, mapping): &Mapped<'a>| {
            let others = by_type[&mapping.type_name].iter().filter(|(other, _)| other.name != resource.name);
            let (siblings, borrowers): (Vec<Mapped>, Vec<Mapped>) = others.partition(|(_, other)| other.owned);
            let siblings = siblings.into_iter().map(|(sibling, _)| sibling).collect_vec();
            if !mapping.owned && !siblings.is_empty() {
                return None;
            }
            let is_for_sibling =
                |other: &Resource| !extends(other, resource) && siblings.iter().any(|sibling| extends(other, sibling));
            let borrowers = borrowers.into_iter().filter(|(other, _)| !is_for_sibling(other));
            let key_holders = mapped.iter().copied().filter(|&other| holds_key_of(other, (resource, mapping)));
            let companions = borrowers.chain(key_holders).map(|(companion, _)| companion).collect();
            let children = by_parent.get(&mapping.type_name).cloned().unwrap_or_default();
            Some(Self { resource, mapping, companions, siblings, children })
        };
        mapped.iter().filter_map(subject).collect()
    }

    /// The sibling that uses the newest version, if that is newer than this resource's.
    pub fn newer_sibling(&self) -> Option<&'a Resource> {
        let versions =
            self.siblings.iter().filter_map(|sibling| Some((*sibling, &sibling.mapping.as_ref().ok()?.version)));
        let (sibling, version) = versions.max_by_key(|(_, version)| *version)?;
        (*version > self.mapping.version).then_some(sibling)
    }

    /// The resource itself, then its companions.
    pub fn family(&self) -> impl Iterator<Item = &'a Resource> {
        std::iter::once(self.resource).chain(self.companions.iter().copied())
    }
}

fn extends(longer: &Resource, shorter: &Resource) -> bool {
    longer.name.strip_prefix(&shorter.name).is_some_and(|rest| rest.starts_with('_'))
}

fn holds_key_of((holder, child): Mapped, (resource, parent): Mapped) -> bool {
    holder.name.strip_prefix(&resource.name).is_some_and(|ending| KEY_HOLDER_ENDINGS.contains(&ending))
        && child.type_name.parent().as_ref() == Some(&parent.type_name)
}
