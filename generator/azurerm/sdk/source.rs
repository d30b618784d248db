//! Where the SDK's source lies: in a module's `vendor` folder, or in Go's module cache.

use std::path::{Path, PathBuf};
use std::{env, fs};

use itertools::Itertools;
use miette::{Result, miette};

use super::catalog::Catalog;

pub const MODULE: &str = "github.com/hashicorp/go-azure-sdk/resource-manager";
pub const COMMON_IDS: &str = "github.com/hashicorp/go-azure-helpers/resourcemanager/commonids";
const HELPERS_MODULE: &str = "github.com/hashicorp/go-azure-helpers";

pub struct Sdk {
    pub version: String,
    /// Those of the two that exist. `vendor` holds only the packages in use.
    roots: Vec<PathBuf>,
    helpers: Option<PathBuf>,
    pub(super) catalog: Catalog,
}

impl Sdk {
    /// The SDK of the Go module in `folder`, at the version that its `go.mod` requires unless one is given.
    pub fn locate(folder: &Path, version: Option<&str>) -> Result<Self> {
        let required =
            |folder: &Path, module| required_version(&fs::read_to_string(folder.join("go.mod")).ok()?, module);
        let version = version.map(str::to_owned).or_else(|| required(folder, MODULE)).ok_or_else(|| {
            miette!(
                help = "Go is written for today's provider, whose SDK is that module",
                "{} does not require {MODULE}",
                folder.join("go.mod").display()
            )
        })?;
        let vendored = |module| folder.join("vendor").join(module);
        let cached = |module, version: &str| module_cache().join(format!("{module}@{version}"));
        let helpers_version =
            required(folder, HELPERS_MODULE).or_else(|| required(&cached(MODULE, &version), HELPERS_MODULE));
        let helpers = [vendored(HELPERS_MODULE), cached(HELPERS_MODULE, &helpers_version.unwrap_or_default())];
        Ok(Self {
            roots: [vendored(MODULE), cached(MODULE, &version)].into_iter().filter(|root| root.is_dir()).collect(),
            helpers: helpers.into_iter().find(|root| root.is_dir()),
            catalog: Catalog::default(),
            version,
        })
    }

    /// Fails unless the SDK's source is on this machine.
    pub fn require_source(&self) -> Result<()> {
        self.common_ids().map(drop)
    }

    /// The folder of the IDs that packages share. It is an error if the SDK's source is not on this machine.
    pub(super) fn common_ids(&self) -> Result<PathBuf> {
        let helpers = self.helpers.as_ref().filter(|_| !self.roots.is_empty()).ok_or_else(|| {
            miette!(
                help = format!("in a Go module, run `go get {MODULE}@{}` and `go mod download`", self.version),
                "go-azure-sdk {} and its go-azure-helpers are neither vendored nor in Go's module cache",
                self.version
            )
        })?;
        Ok(helpers.join("resourcemanager/commonids"))
    }

    /// The folder of a package, given as `<service>/<version>/<group>`.
    pub(super) fn folder(&self, package: &str) -> Option<PathBuf> {
        self.roots.iter().map(|root| root.join(package)).find(|folder| folder.is_dir())
    }

    /// The folder of a package of the SDK or of its helpers, by its import path.
    pub fn source_of(&self, import_path: &str) -> Option<PathBuf> {
        let inside = |module| import_path.strip_prefix(module)?.strip_prefix('/');
        inside(MODULE).map_or_else(|| Some(self.helpers.as_ref()?.join(inside(HELPERS_MODULE)?)), |it| self.folder(it))
    }

    /// Whether every package is at hand, and not just those that are vendored.
    pub fn is_whole(&self) -> bool {
        self.roots.iter().any(|root| root.to_string_lossy().ends_with(&format!("@{}", self.version)))
    }

    /// The paths of the folders directly inside `path`, sorted.
    pub fn below(&self, path: &str) -> Vec<String> {
        let entries = self.roots.iter().flat_map(|root| fs::read_dir(root.join(path))).flatten().flatten();
        let is_folder = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink());
        let names = entries.filter(is_folder).filter_map(|entry| entry.file_name().into_string().ok());
        names.map(|name| format!("{path}/{name}").trim_start_matches('/').to_owned()).sorted().dedup().collect()
    }
}

fn required_version(go_mod: &str, module: &str) -> Option<String> {
    let pairs = go_mod.lines().flat_map(|line| line.split_whitespace().tuple_windows());
    pairs
        .into_iter()
        .find(|(name, version)| *name == module && version.starts_with('v'))
        .map(|(_, found)| found.to_owned())
}

/// As `go env GOMODCACHE` has it.
fn module_cache() -> PathBuf {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let go_path = variable("GOPATH").and_then(|paths| env::split_paths(&paths).next());
    let go_path = go_path.unwrap_or_else(|| env::home_dir().unwrap_or_default().join("go"));
    variable("GOMODCACHE").map_or_else(|| go_path.join("pkg/mod"), PathBuf::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_requirement_is_found_in_either_form() {
        let go_mod = "module a\r\nrequire b v1.0.0\r\nrequire (\r\n\tb/c v2.0.0 // indirect\r\n)\r\n";
        assert_eq!(required_version(go_mod, "b").as_deref(), Some("v1.0.0"));
        assert_eq!(required_version(go_mod, "b/c").as_deref(), Some("v2.0.0"));
        assert_eq!(required_version(go_mod, "a"), None);
    }
}
