//! A resource or nested item as a project declares it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::detect::IdentityModel;
use super::{KeyOverride, KeyRemoval, KeyVersion, Overrides, PropertyOverride};
use crate::spec::model::{ApiVersion, TypeName};

#[derive(Debug, Clone, Deserialize)]
#[serde(from = "ResourceTable")]
pub struct ResourceConfig {
    pub type_name: TypeName,
    pub api_version: ApiVersion,
    pub name: String,
    /// Which URL to manage, where the type has several.
    pub path: Option<String>,
    pub azurerm: AzurermResource,
    pub overrides: Overrides,
}

/// One resource's settings for the `azurerm` target.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AzurermResource {
    /// Its name there, without `azurerm_`.
    pub name: Option<String>,
    /// Its folder under `internal/services`.
    pub service: Option<String>,
    /// The SDK's version to call, where the SDK has none that the specs have.
    pub api_version: Option<ApiVersion>,
    /// The name of the argument that takes the parent's ID.
    pub parent: Option<String>,
    /// The values of the discriminator that get a resource, if not all.
    pub variants: Option<Vec<String>>,
    #[serde(default)]
    pub skip: bool,
}

/// An item of a parent's data plane, for the `rust` target. Operations are named by `operationId`.
#[derive(Debug, Clone, Deserialize)]
#[serde(from = "ItemTable")]
pub struct ItemConfig {
    pub name: String,
    /// The version of the data plane.
    pub api_version: ApiVersion,
    pub parent: ItemParent,
    pub operations: ItemOperations,
    /// The property of a reply that holds the item's URL. A setting has none.
    pub url: Option<String>,
    pub overrides: Overrides,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemParent {
    #[serde(rename = "type")]
    pub type_name: TypeName,
    pub api_version: ApiVersion,
    /// The property that holds the data plane's URL.
    pub endpoint: String,
    /// The argument that takes the parent's ID, if not `parent_id`.
    pub argument: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemOperations {
    pub create: String,
    pub read: String,
    pub update: Option<String>,
    /// Without one, it is a setting.
    pub delete: Option<String>,
    /// Polls a creation that goes on after its reply.
    pub pending: Option<String>,
    /// Reads a soft-deleted item.
    pub read_deleted: Option<String>,
}

// Serde's `flatten` would lose both the check for unknown keys and the places of errors, so the
// tables that hold overrides are spelled out.

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ResourceTable {
    r#type: TypeName,
    api_version: ApiVersion,
    name: String,
    path: Option<String>,
    #[serde(default)]
    azurerm: AzurermResource,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    omit: Vec<String>,
    #[serde(default)]
    property: BTreeMap<String, PropertyOverride>,
    identity: Option<IdentityModel>,
    key_version: Option<KeyVersion>,
    key_removal: Option<KeyRemoval>,
    #[serde(default)]
    key: Vec<KeyOverride>,
}

impl From<ResourceTable> for ResourceConfig {
    fn from(table: ResourceTable) -> Self {
        let ResourceTable { api_version, name, azurerm, include, omit, identity, key_version, key_removal, .. } = table;
        let overrides = Overrides {
            include,
            omit,
            properties: table.property,
            identity,
            key_version,
            key_removal,
            keys: table.key,
        };
        Self { type_name: table.r#type, path: table.path, api_version, name, azurerm, overrides }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ItemTable {
    name: String,
    api_version: ApiVersion,
    parent: ItemParent,
    operations: ItemOperations,
    url: Option<String>,
    #[serde(default)]
    omit: Vec<String>,
    #[serde(default)]
    property: BTreeMap<String, PropertyOverride>,
}

impl From<ItemTable> for ItemConfig {
    fn from(table: ItemTable) -> Self {
        let ItemTable { name, api_version, parent, operations, url, omit, property } = table;
        let overrides = Overrides { omit, properties: property, ..Overrides::default() };
        Self { name, api_version, parent, operations, url, overrides }
    }
}
