//! A scratch project that writes into a copy of the stand-in, as into a checkout of the provider.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::emulator::Emulator;
use crate::support::{self, Ran, go};

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        go::go(&go::stand_in(), &["mod", "download"]);
        let project = Self(tempfile::tempdir().unwrap());
        support::copy_tree(&go::stand_in(), &project.provider());
        project
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn provider(&self) -> PathBuf {
        self.root().join("provider")
    }

    /// `rest` goes on from the target's table.
    pub fn configure(&self, specs: &Path, rest: &str) {
        let head =
            format!("format_version = 1\n[specs]\nsource = {specs:?}\n[targets.azurerm]\nprovider = \"provider\"\n");
        support::write(&self.root().join("armsmith.toml"), head + rest);
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = support::armsmith(self.root());
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        support::run(&mut self.command(arguments))
    }

    /// A file of the provider.
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.provider().join(path)).unwrap()
    }

    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old}");
        support::write(&self.provider().join(path), text.replacen(old, new, 1));
    }
}

/// A `[[resource]]` table for `TYPE@VERSION`.
pub fn resource(pin: &str, name: &str) -> String {
    let (type_name, version) = pin.split_once('@').unwrap();
    format!("[[resource]]\ntype = \"{type_name}\"\napi_version = \"{version}\"\nname = \"{name}\"\n")
}

/// Runs acceptance tests under Terraform, against the emulator.
#[track_caller]
pub fn accept(module: &Path, arm: &Emulator, packages: &str, tests: &str) -> Ran {
    let mut command = go::command(module);
    arm.point(&mut command).envs([("TF_ACC", "1"), ("CHECKPOINT_DISABLE", "1")]);
    support::run(command.args(["test", "-v", "-count=1", "-parallel=16", "-run", tests, packages])).exits(0)
}

/// A diagnostic without its line breaks and its frame.
pub fn flowed(stderr: &str) -> String {
    stderr.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ")
}
