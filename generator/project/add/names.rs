//! Gives each new resource a name that no other has.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::KnownItem;
use crate::knowledge::Knowledge;
use crate::plan;
use crate::project::config::{Config, is_name};
use crate::spec::model::{Listing, TypeName};

/// The names that are taken, without their underscores: `a_b` and `ab` would be one name in Go.
pub struct Names(BTreeSet<String>);

impl Names {
    pub fn new(config: &Config) -> Self {
        let names = config.resources.iter().map(|it| &it.name).chain(config.items.iter().map(|it| &it.name));
        Self(names.map(String::as_str).chain(["client_config"]).map(|name| name.replace('_', "")).collect())
    }

    pub fn claim(&mut self, name: &str) -> String {
        plan::distinct(name, "", |name| self.take(name))
    }

    pub fn of_types<'a>(
        &mut self,
        knowledge: &Knowledge,
        new: impl Iterator<Item = &'a Listing>,
    ) -> BTreeMap<&'a TypeName, String> {
        let known = |type_name: &TypeName, listing: &Listing| {
            knowledge.azurerm_name(type_name, &listing.version).filter(|name| is_name(name))
        };
        // Of two types that want one name, it goes to azurerm's, else to the one that is still being developed.
        let ranked = new.sorted_by_cached_key(|it| (known(&it.name, it).is_none(), Reverse(it.version.clone())));
        let named = ranked.map(|listing| {
            let name = plan::resource_name(&listing.name, &|type_name| known(type_name, listing));
            // Resource Manager has types for a vault's keys and secrets too, but their names are the items'.
            let is_free = KnownItem::named(&TypeName::new(&name)).is_none() && is_name(&name) && self.take(&name);
            (&listing.name, if is_free { name } else { self.claim(&plan::full_name(&listing.name)) })
        });
        named.collect()
    }

    fn take(&mut self, name: &str) -> bool {
        self.0.insert(name.replace('_', ""))
    }
}
