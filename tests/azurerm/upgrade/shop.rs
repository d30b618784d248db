//! A small provider, and an SDK whose next version each test makes by editing the first.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::support::{self, Ran};

pub const OLD: &str = "2020-01-01";
pub const NEW: &str = "2024-01-01";
pub const SERVICE: &str = "internal/services/shop";
pub const SDK: &str = "github.com/hashicorp/go-azure-sdk/resource-manager";
const HELPERS: &str = "github.com/hashicorp/go-azure-helpers";

pub struct Shop(TempDir);

fn fixture(name: &str) -> PathBuf {
    support::repository().join("tests/azurerm/upgrade").join(name)
}

impl Shop {
    /// The new version is the old one with these replacements.
    pub fn new(changes: &[(&str, &str)]) -> Self {
        let shop = Self(tempfile::tempdir().unwrap());
        support::copy_tree(&fixture("provider"), &shop.provider());
        support::copy_tree(&fixture("helpers"), &shop.cached(HELPERS));
        for module in [SDK, HELPERS] {
            support::write(&shop.cached(module).join("go.mod"), format!("module {module}\n\ngo 1.22\n"));
        }
        shop.publish(OLD, "carts", &[]);
        shop.publish(NEW, "carts", changes);
        support::copy_tree(&shop.cached(SDK).join("shop").join(OLD), &shop.vendored().join(OLD));
        shop
    }

    pub fn provider(&self) -> PathBuf {
        self.0.path().join("provider")
    }

    pub fn vendored(&self) -> PathBuf {
        self.provider().join("vendor").join(SDK).join("shop")
    }

    pub fn cached(&self, module: &str) -> PathBuf {
        self.0.path().join(format!("cache/{module}@v0.1.0"))
    }

    pub fn package(&self, version: &str, group: &str) -> PathBuf {
        self.cached(SDK).join(format!("shop/{version}/{group}"))
    }

    pub fn publish(&self, version: &str, group: &str, changes: &[(&str, &str)]) {
        let read = |path: PathBuf| (path.file_name().unwrap().to_owned(), fs::read_to_string(path).unwrap());
        let mut files: Vec<_> = fs::read_dir(fixture("carts")).unwrap().map(|it| read(it.unwrap().path())).collect();
        for (old, new) in changes {
            assert!(files.iter().any(|(_, text)| text.contains(old)), "the SDK has no {old}");
            files.iter_mut().for_each(|(_, text)| *text = text.replace(old, new));
        }
        for (name, text) in files {
            let text = text.replace("package carts", &format!("package {group}"));
            support::write(&self.package(version, group).join(name), text);
        }
    }

    pub fn retrofit(&self, flags: &[&str]) -> Ran {
        let mut command = support::armsmith(&self.provider());
        command.env("GOMODCACHE", self.0.path().join("cache")).args(["retrofit", "azurerm_cart", "--provider", "."]);
        support::run(command.args(flags))
    }

    /// Moves the resource in place, and gives what was said.
    #[track_caller]
    pub fn moved(&self, code: i32) -> String {
        self.retrofit(&["--to", NEW, "--write"]).exits(code).stderr
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.provider().join(path)).unwrap()
    }

    pub fn write(&self, path: &str, text: &str) {
        support::write(&self.provider().join(path), text);
    }

    /// The service's code, with each run of white space as one space.
    pub fn code(&self) -> String {
        let files = ["cart_resource.go", "cart_data_source.go", "cart_resource_test.go", "client/client.go"];
        files
            .map(|name| self.read(format!("{SERVICE}/{name}")))
            .concat()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }
}
