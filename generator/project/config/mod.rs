//! `armsmith.toml`.

mod file;
mod silence;
pub mod stored;
mod validate;

use std::path::{Component, PathBuf};

pub use file::{ConfigFile, Setting, append, replace};
use serde::Deserialize;
pub use silence::silences;
pub use validate::{PROVIDER_NAME_RULE, is_name, is_provider_name};

use crate::azurerm::regen::AzurermTarget;
use crate::knowledge::{ItemConfig, ResourceConfig};
use crate::plan::gaps::Target;
use crate::rust::RustTarget;

pub const FILE_NAME: &str = "armsmith.toml";

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    #[serde(rename = "format_version")]
    _format_version: u32,
    /// Files of facts, relative to the project.
    #[serde(default)]
    pub facts: Vec<String>,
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

/// Paths in a target are relative to the project.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Targets {
    pub rust: Option<RustTarget>,
    pub azurerm: Option<AzurermTarget>,
}

impl Targets {
    /// Gives each folder one spelling, so that `./generated/` is `generated`.
    fn normalise(&mut self) {
        let rust = self.rust.iter_mut().map(|rust| &mut rust.output);
        let azurerm = self.azurerm.iter_mut().flat_map(|target| target.provider.iter_mut().chain(&mut target.output));
        for folder in rust.chain(azurerm) {
            let mut plain = PathBuf::new();
            for part in folder.components().filter(|part| *part != Component::CurDir) {
                if part == Component::ParentDir && plain.file_name().is_some() {
                    plain.pop();
                } else {
                    plain.push(part);
                }
            }
            *folder = if plain.as_os_str().is_empty() { ".".into() } else { plain };
        }
    }

    pub fn configured(&self) -> Vec<Target> {
        let rust = self.rust.as_ref().map(|_| Target::Rust);
        rust.into_iter().chain(self.azurerm.as_ref().map(|_| Target::Azurerm)).collect()
    }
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
