//! `armsmith audit`, on small provider trees and specs.

mod checkout;
mod command;
mod data_sources;
mod features;
mod mapping;
mod pinned_sdk;
mod properties;
pub mod provider;
pub mod specs;
mod statuses;
pub mod traced;
mod values;

use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Ran, armsmith, run};
use provider::{Resource, write_provider};

/// A provider and specs, in a folder whose name has a space and an accent.
pub struct Scene(TempDir);

impl Scene {
    fn new(resources: &[Resource], specs: &[Value]) -> Self {
        let scene = Self(TempDir::with_prefix("audit é ").unwrap());
        write_provider(&scene.path("provider"), resources);
        specs::write_specs(&scene.path("specs"), specs);
        scene
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn audit(&self, flags: &[&str]) -> Ran {
        run(armsmith(self.0.path()).args(["audit", "--provider", "provider", "--specs", "specs"]).args(flags))
    }

    fn report(&self) -> Value {
        self.audit(&["--format", "json"]).exits(0).json()
    }

    /// Each finding as `resource feature status since`.
    fn findings(&self) -> Vec<String> {
        let line = |finding: &Value| {
            let words = ["terraform_resource", "feature", "status", "since"];
            words.map(|field| finding[field].as_str().unwrap_or("-").trim_start_matches("azurerm_")).join(" ")
        };
        self.report()["findings"].as_array().unwrap().iter().map(line).collect()
    }

    /// The line that a piece of evidence points at.
    fn line_of(&self, evidence: &Value) -> String {
        let root = self.path(if evidence["side"] == "specs" { "specs" } else { "provider" });
        let text = std::fs::read_to_string(root.join(evidence["file"].as_str().unwrap())).unwrap();
        text.lines().nth(evidence["line"].as_u64().unwrap() as usize - 1).unwrap().to_owned()
    }
}

const NOTHING: [&str; 0] = [];
