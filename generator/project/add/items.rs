//! The nested items that `add` declares by itself, such as a vault's keys.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use miette::{Result, bail};
use toml_edit::{DocumentMut, Item, Table, value};

use crate::knowledge::ItemConfig;
use crate::plan;
use crate::spec::model::{Api, ApiVersion, TypeName};
use crate::spec::read::Specs;

const DECLARATIONS: &str = include_str!("../../../templates/project/items.toml");

/// An `[[item]]` that lacks only its parent's version.
pub struct KnownItem {
    pub type_name: TypeName,
    pub config: ItemConfig,
    table: Table,
}

/// A known item, with the versions that it is to have.
pub struct WantedItem {
    pub known: &'static KnownItem,
    pub version: ApiVersion,
    parent_version: ApiVersion,
    /// The version was asked for, and so replaces a configured one.
    pub is_exact: bool,
}

impl KnownItem {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<KnownItem>> = LazyLock::new(|| {
            let text = DECLARATIONS.replace("\r\n", "\n");
            let mut configs: BTreeMap<String, ItemConfig> = toml::from_str(&text).expect("valid items");
            let document: DocumentMut = text.parse().expect("valid TOML");
            let items = document.iter().filter_map(|(name, table)| {
                let (config, table) = (configs.remove(name)?, table.as_table()?.clone());
                Some(KnownItem { type_name: TypeName::new(name), config, table })
            });
            items.collect()
        });
        &ALL
    }

    /// By its type, or by its name in Terraform.
    pub fn named(typed: &TypeName) -> Option<&'static Self> {
        Self::all().iter().find(|item| item.type_name == *typed || TypeName::new(&item.config.name) == *typed)
    }

    /// Those that come with it, as a key's rotation policy does.
    pub fn settings(&self) -> impl Iterator<Item = &'static Self> {
        Self::all().iter().filter(|other| other.type_name.parent().as_ref() == Some(&self.type_name))
    }

    /// Whether a project's `[[item]]` is this one, under whatever name.
    pub(super) fn is(&self, configured: &ItemConfig) -> bool {
        configured.parent.type_name == self.config.parent.type_name
            && configured.operations.create == self.config.operations.create
    }
}

/// Finds the versions of items. Each version of a data plane is read once.
pub struct DataPlanes<'a> {
    specs: &'a Specs,
    apis: BTreeMap<ApiVersion, Vec<Arc<Api>>>,
}

impl<'a> DataPlanes<'a> {
    pub fn new(specs: &'a Specs) -> Self {
        Self { specs, apis: BTreeMap::new() }
    }

    /// The declared one first, then stable ones, and of those the newest. A service's dates and its numbers don't
    /// compare, so those written like the declared one come before the others.
    pub fn versions(&self, item: &KnownItem) -> Vec<ApiVersion> {
        let (declared, is_numbered) = (&item.config.api_version, |version: &ApiVersion| version.as_str().contains('.'));
        let mut versions = self.specs.data_plane_versions(item.type_name.namespace());
        versions.sort_by_cached_key(|version| {
            let is_unlike = is_numbered(version) != is_numbered(declared);
            (version != declared, version.has_preview_suffix(), is_unlike, Reverse(version.clone()))
        });
        versions
    }

    /// The item in the version that is `asked` for, else in the first that has all of its operations.
    pub fn choose(
        &mut self,
        known: &'static KnownItem,
        parent_version: &ApiVersion,
        asked: Option<&ApiVersion>,
    ) -> Result<WantedItem> {
        let parent = self.specs.pinned(&[(known.config.parent.type_name.clone(), parent_version.clone())]);
        let mut causes = Vec::new();
        for version in asked.map_or_else(|| self.versions(known), |version| vec![version.clone()]) {
            let Some(parent) = &parent[0] else { break };
            let apis = self.apis.entry(version.clone()).or_insert_with(|| self.specs.apis_of_version(&version));
            match plan::plan_item(&known.config, parent, apis) {
                Ok(_) => {
                    return Ok(WantedItem {
                        known,
                        version,
                        parent_version: parent_version.clone(),
                        is_exact: asked.is_some(),
                    });
                }
                Err(unused) => causes.push(unused.cause),
            }
        }
        let cause = causes.first().map_or("the specs lack its data plane", String::as_str);
        bail!(help = "Its specs lie in the service's `data-plane` folder.", "cannot add {}: {cause}", known.type_name)
    }
}

impl WantedItem {
    pub(super) fn table(&self, name: &str) -> Table {
        let mut table = Table::new();
        for (key, item) in self.known.table.iter().filter_map(|(key, _)| self.known.table.get_key_value(key)) {
            match item.as_inline_table() {
                Some(inline) => table.insert(key.get(), Item::Table(inline.clone().into_table())),
                None => table.insert_formatted(key, item.clone()),
            };
        }
        table["name"] = value(name);
        table["api_version"] = value(self.version.as_str());
        table["parent"]["api_version"] = value(self.parent_version.as_str());
        table
    }
}
