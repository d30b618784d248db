//! A folder of small specs, in which `armsmith` runs.

use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{self, Ran};

pub const WIDGETS: &str = "Contoso.Factory/widgets";
pub const GADGETS: &str = "Contoso.Factory/gadgets";

/// Two types whose `properties` is `Settings`, which has these properties.
pub fn spec(version: &str, settings: Value) -> Value {
    let item = |noun: &str| {
        let body = json!({"$ref": format!("#/definitions/{noun}")});
        let operation = |verb: &str, parameters: Value| {
            let responses = json!({"200": {"description": "OK", "schema": body}});
            json!({"operationId": format!("{noun}_{verb}"), "tags": [noun], "parameters": parameters, "responses": responses})
        };
        json!({
            "parameters": [{"name": "name", "in": "path", "required": true, "type": "string"}],
            "put": operation("Put", json!([{"name": "body", "in": "body", "schema": body}])),
            "get": operation("Get", json!([])),
            "delete": operation("Delete", json!([])),
        })
    };
    let resource = json!({"properties": {"properties": {"$ref": "#/definitions/Settings"}}});
    json!({
        "swagger": "2.0",
        "info": {"title": "Factory", "version": version},
        "paths": {format!("/providers/{WIDGETS}/{{name}}"): item("Widget"), format!("/providers/{GADGETS}/{{name}}"): item("Gadget")},
        "definitions": {"Widget": resource, "Gadget": resource, "Settings": {"properties": settings}},
    })
}

/// Two unnamed enums that collide.
pub fn colliding(property: &str) -> Value {
    let tagged = |value| json!({"properties": {property: {"type": "string", "enum": [value]}}});
    json!({"first": tagged("A"), "second": tagged("B")})
}

pub fn sound() -> Value {
    json!({"size": {"type": "integer"}})
}

pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(specs: impl IntoIterator<Item = Value>) -> Self {
        let folder = Self(TempDir::new().unwrap());
        specs.into_iter().for_each(|spec| folder.put(&spec));
        folder
    }

    /// Also a project, with the widgets pinned to their newest version.
    pub fn project(spec: Value) -> Self {
        let folder = Self::with([spec]);
        folder.run(&["init", "--specs", "specs"]).exits(0);
        folder.run(&["add", WIDGETS]).exits(0);
        folder
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn put(&self, spec: &Value) {
        let version = spec["info"]["version"].as_str().unwrap();
        support::write(&self.path(&format!("specs/{version}/factory.json")), format!("{spec:#}\n"));
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn configure(&self, toml: &str) {
        support::write(&self.path("armsmith.toml"), self.read("armsmith.toml") + toml);
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        support::run(support::armsmith(self.0.path()).args(arguments))
    }

    pub fn gaps(&self, arguments: &[&str]) -> Ran {
        self.run(&[&["gaps", "--specs", "specs"], arguments].concat())
    }

    pub fn findings(&self, arguments: &[&str]) -> Vec<Value> {
        findings(&self.gaps(&[&["--format", "json"], arguments].concat()))
    }
}

pub fn findings(ran: &Ran) -> Vec<Value> {
    ran.json()["gaps"].as_array().unwrap().clone()
}

pub fn rules(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|finding| finding["rule"].as_str().unwrap()).collect()
}
