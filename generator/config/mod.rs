//! `armsmith.toml`.

mod file;
mod overrides;
pub mod stored;
mod validate;

use std::fmt;
use std::path::PathBuf;

pub use file::{ConfigFile, Setting, append, replace};
pub use overrides::{KeyOverride, KeyRemoval, KeyVersion, Overrides, PropertyOverride, Unused};
use serde::{Deserialize, Serialize};
pub use validate::{PROVIDER_NAME_RULE, is_device_name, is_provider_name};

use crate::model::{ApiVersion, TypeName};

pub const FILE_NAME: &str = "armsmith.toml";

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    #[serde(rename = "format_version")]
    _format_version: u32,
    pub specs: SpecsConfig,
    #[serde(default)]
    pub targets: Targets,
    #[serde(default, rename = "resource")]
    pub resources: Vec<ResourceConfig>,
    #[serde(default, rename = "item")]
    pub items: Vec<ItemConfig>,
    #[serde(default, rename = "patch")]
    pub patches: Vec<Patch>,
    #[serde(default, rename = "silence")]
    pub silences: Vec<Silence>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpecsConfig {
    /// A folder or file, relative to the project, or a git URL with an optional `#REVISION`.
    pub source: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Rust,
    Azurerm,
}

impl Target {
    pub const ALL: [Self; 2] = [Self::Rust, Self::Azurerm];
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Paths in a target are relative to the project.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Targets {
    pub rust: Option<RustTarget>,
    pub azurerm: Option<AzurermTarget>,
}

impl Targets {
    pub fn configured(&self) -> Vec<Target> {
        let rust = self.rust.as_ref().map(|_| Target::Rust);
        rust.into_iter().chain(self.azurerm.as_ref().map(|_| Target::Azurerm)).collect()
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RustTarget {
    /// The provider's name: lower-case letters and digits.
    pub name: String,
    pub output: PathBuf,
    /// A folder with the runtime's source, to use in place instead of a copy.
    pub runtime: Option<PathBuf>,
}

/// Has either `provider`, or `output` and `sdk`.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AzurermTarget {
    /// A checkout of terraform-provider-azurerm to write into.
    pub provider: Option<PathBuf>,
    pub output: Option<PathBuf>,
    /// The version of go-azure-sdk's module.
    pub sdk: Option<String>,
    /// The licence text that each Go file starts with, without comment marks.
    pub header: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(from = "overrides::ResourceTable")]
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
    #[serde(default)]
    pub skip: bool,
}

/// An item of a parent's data plane, for the `rust` target. Operations are named by `operationId`.
#[derive(Debug, Clone, Deserialize)]
#[serde(from = "overrides::ItemTable")]
pub struct ItemConfig {
    pub name: String,
    /// The version of the data plane.
    pub api_version: ApiVersion,
    pub parent: ItemParent,
    pub operations: ItemOperations,
    /// The property of a reply that holds the item's URL.
    pub url: String,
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
    pub delete: String,
    /// Polls a creation that goes on after its reply.
    pub pending: Option<String>,
    /// Reads a soft-deleted item.
    pub read_deleted: Option<String>,
}

/// A correction to one spec file.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    /// Relative to the spec source.
    pub file: String,
    pub reason: String,
    /// The fingerprint of the gap that it closes.
    pub fixes: Option<String>,
    pub operations: json_patch::Patch,
}

/// Keeps a gap rule quiet.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Silence {
    pub rule: String,
    /// Patterns of types. Empty for all.
    #[serde(default)]
    pub types: Vec<String>,
    pub reason: String,
}
