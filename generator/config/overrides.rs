//! What a project says about a resource that its spec doesn't. Paths are property paths from the body.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{AzurermResource, ItemConfig, ItemOperations, ItemParent, ResourceConfig};
use crate::detect::{IdentityBy, IdentityModel, VaultBy};
use crate::model::{ApiVersion, TypeName};

#[derive(Debug, Clone, Default)]
pub struct Overrides {
    /// Properties that the `azurerm` target exposes beyond the required ones. An embedded resource
    /// with a property that is listed here has its fields, not just its ID.
    pub include: Vec<String>,
    pub omit: Vec<String>,
    pub properties: BTreeMap<String, PropertyOverride>,
    pub identity: Option<IdentityModel>,
    /// For each key that doesn't say otherwise, as is `key_removal`.
    pub key_version: Option<KeyVersion>,
    pub key_removal: Option<KeyRemoval>,
    pub keys: Vec<KeyOverride>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropertyOverride {
    pub rename: Option<String>,
    pub sensitive: Option<bool>,
    pub force_new: Option<bool>,
    pub required: Option<bool>,
    /// Read-only; or, if false, writable though the spec says otherwise.
    pub computed: Option<bool>,
    /// A list of named objects to which other resources add: their items are left alone.
    pub shared: Option<bool>,
    /// For a nested item: offer `<name>_wo` too.
    pub write_only: Option<bool>,
}

/// Corrects the detected key at `path`, or declares one there.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyOverride {
    /// The property with the key's URL or, given `vault`, its name.
    pub path: String,
    /// It is no key after all.
    #[serde(default)]
    pub ignore: bool,
    /// The block's name.
    pub rename: Option<String>,
    pub vault: Option<String>,
    pub vault_by: Option<VaultBy>,
    pub version: Option<String>,
    pub identity: Option<String>,
    pub identity_by: Option<IdentityBy>,
    pub switch: Option<SwitchOverride>,
    pub key_version: Option<KeyVersion>,
    pub key_removal: Option<KeyRemoval>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SwitchOverride {
    pub path: String,
    pub on: Value,
    pub off: Option<Value>,
}

/// Whether a key's URL has a version.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeyVersion {
    #[default]
    Any,
    Required,
    Forbidden,
}

/// What removing a key does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeyRemoval {
    #[default]
    Disable,
    Replace,
    Forbidden,
}

/// An override that matches nothing, or says what the spec already does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unused {
    /// The keys that lead to it from its resource's table; an array's item goes by its text or its `path`.
    pub keys: Vec<String>,
    pub cause: String,
}

impl Unused {
    pub fn new(keys: &[&str], cause: impl Into<String>) -> Self {
        Self { keys: keys.iter().map(|key| (*key).to_owned()).collect(), cause: cause.into() }
    }
}

// Serde's `flatten` would lose both the check for unknown keys and the places of errors, so the
// tables that hold overrides are spelled out.

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ResourceTable {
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
pub(super) struct ItemTable {
    name: String,
    api_version: ApiVersion,
    parent: ItemParent,
    operations: ItemOperations,
    url: String,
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
