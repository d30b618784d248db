//! The map of azurerm's arguments, and `armsmith learn --provider`, on small providers.

mod arguments;
mod facts;
pub mod provider;

use std::fs;

use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Ran, armsmith, run, write};
use provider::{Resource, write_provider};

const SPEC: &str = r#"{"swagger": "2.0", "info": {"title": "Factory", "version": "2023-01-01"}, "paths": {
    "/subscriptions/{s}/resourceGroups/{g}/providers/Contoso.Factory/widgets/{name}": {"put": {
        "parameters": [{"name": "body", "in": "body", "schema": {"type": "object"}}],
        "responses": {"200": {"description": ""}}}}}}"#;

struct Scene(TempDir);

impl Scene {
    fn new(resources: &[Resource]) -> Self {
        Self::with_typed(resources, None)
    }

    fn with_typed(resources: &[Resource], typed: Option<&str>) -> Self {
        let folder = TempDir::new().unwrap();
        write_provider(&folder.path().join("provider"), resources, typed);
        write(&folder.path().join("specs/factory/stable/2023-01-01/factory.json"), SPEC);
        Self(folder)
    }

    /// Each argument of a resource, as `argument path` and then any other type.
    fn map(&self, resource: &str) -> Vec<String> {
        let command = ["audit", "--provider", "provider", "--specs", "specs", "--format", "json"];
        let report = run(armsmith(self.0.path()).args(command)).exits(0).json();
        let resources = report["resources"].as_array().unwrap();
        let resource = resources.iter().find(|it| it["terraform_resource"] == resource).unwrap();
        let line = |it: &Value| {
            let words = [it["argument"].as_str(), it["path"].as_str().or(Some("null")), it["type"].as_str()];
            words.into_iter().flatten().join(" ")
        };
        resource["arguments"].as_array().unwrap().iter().map(line).collect()
    }

    fn learn(&self) -> Ran {
        run(armsmith(self.0.path()).args(["learn", "--provider", "provider", "--output", "facts.tsv"]))
    }

    fn file(&self) -> String {
        self.learn().exits(0);
        fs::read_to_string(self.0.path().join("facts.tsv")).unwrap()
    }

    /// The facts with this name, as the type's last segment, the path and the value.
    fn facts(&self, name: &str) -> Vec<String> {
        let line = |line: &str| {
            let (type_name, path, fact, value) = line.split('\t').next_tuple()?;
            let words = [type_name.rsplit('/').next()?, path, value];
            (fact == name).then(|| words.iter().filter(|word| !word.is_empty()).join(" "))
        };
        self.file().lines().filter_map(line).collect()
    }
}
