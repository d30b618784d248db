//! What a project says about a resource that its spec doesn't. Paths are property paths from the body.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::knowledge::detect::{IdentityBy, IdentityModel, VaultBy};
use crate::spec::model::PropertyPath;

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

impl Overrides {
    /// Whether the property is left out, or lies inside one that is.
    pub fn omits(&self, path: &PropertyPath) -> bool {
        self.omit.iter().any(|omitted| {
            let path = path.to_string();
            path.strip_prefix(omitted).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        })
    }

    /// The overrides of one property, with its path as they have it.
    pub fn of(&self, path: &PropertyPath) -> Option<(&str, &PropertyOverride)> {
        let found = (!self.properties.is_empty()).then(|| self.properties.get_key_value(&path.to_string()))??;
        Some((found.0, found.1))
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropertyOverride {
    pub rename: Option<String>,
    pub sensitive: Option<bool>,
    pub force_new: Option<bool>,
    /// Replies leave it out, so the state keeps what was sent.
    pub unreturned: Option<bool>,
    pub required: Option<bool>,
    /// Read-only; or, if false, writable though the spec says otherwise.
    pub computed: Option<bool>,
    /// A list of named objects to which other resources add: their items are left alone.
    pub shared: Option<bool>,
    /// Makes it a secret, which at the top of a resource has `<name>_wo` too.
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
