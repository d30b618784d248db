//! A small API, a project on it, and a git repository to keep it in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{self, Ran};

pub const TYPE: &str = "Contoso.Factory/widgets";
pub const PIN: &str = "2020-03-13";
pub const SETTINGS: &str = "/definitions/WidgetProperties/properties";
pub const ITEM: &str = "/paths/~1subscriptions~1{subscriptionId}~1resourceGroups~1{resourceGroupName}\
    ~1providers~1Contoso.Factory~1widgets~1{widgetName}";

#[derive(Debug, Clone)]
pub struct Spec(pub Value);

pub fn reference(definition: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

impl Spec {
    pub fn new(version: &str) -> Self {
        let reply = json!({ "200": { "description": "OK", "schema": reference("Widget") } });
        let named = ["subscriptionId", "resourceGroupName", "widgetName"]
            .map(|name| json!({ "name": name, "in": "path", "required": true, "type": "string" }));
        let body = json!({ "name": "widget", "in": "body", "required": true, "schema": reference("Widget") });
        let tier = json!({ "type": "string", "enum": ["Basic", "Premium"], "x-ms-enum": { "name": "Tier" } });
        let action = json!({ "type": "string", "enum": ["Allow", "Deny", "Log"], "x-ms-enum": { "name": "Action" } });
        let read_only = json!({ "type": "string", "readOnly": true });
        let spec = json!({
            "swagger": "2.0",
            "info": { "title": "Widgets", "version": version },
            "paths": {},
            "definitions": {
                "Widget": { "x-ms-azure-resource": true, "required": ["location"], "properties": {
                    "id": read_only, "name": read_only, "type": read_only,
                    "location": { "type": "string", "x-ms-mutability": ["create", "read"] },
                    "tags": { "type": "object", "additionalProperties": { "type": "string" } },
                    "sku": reference("Sku"),
                    "properties": reference("WidgetProperties"),
                }},
                "Sku": { "required": ["tier"], "properties": { "tier": tier, "capacity": { "type": "integer" } } },
                "WidgetProperties": { "properties": {
                    "color": { "type": "string", "description": "The paint." },
                    "size": { "type": "integer", "minimum": 1, "maximum": 10 },
                    "polished": { "type": "boolean" },
                    "endpoint": read_only,
                    "rules": { "type": "array", "items": reference("Rule") },
                }},
                "Rule": { "properties": { "action": action, "priority": { "type": "integer" } } },
            },
        });
        Self(spec).set(ITEM, json!({
            "parameters": named,
            "put": { "operationId": "Widgets_Create", "tags": ["Widgets"], "parameters": [body], "responses": reply },
            "get": { "operationId": "Widgets_Get", "tags": ["Widgets"], "responses": reply },
            "delete": { "operationId": "Widgets_Delete", "tags": ["Widgets"], "responses": { "200": { "description": "Gone" } } },
        }))
    }

    pub fn pinned() -> Self {
        Self::new(PIN)
    }

    pub fn set(self, pointer: &str, value: Value) -> Self {
        self.patch(json!([{ "op": "add", "path": pointer, "value": value }]))
    }

    pub fn remove(self, pointer: &str) -> Self {
        self.patch(json!([{ "op": "remove", "path": pointer }]))
    }

    /// `place` starts at a member of the widget's `properties`.
    pub fn setting(self, place: &str, value: Value) -> Self {
        self.set(&format!("{SETTINGS}/{place}"), value)
    }

    pub fn without(self, setting: &str) -> Self {
        self.remove(&format!("{SETTINGS}/{setting}"))
    }

    fn patch(mut self, operations: Value) -> Self {
        json_patch::patch(&mut self.0, &serde_json::from_value::<json_patch::Patch>(operations).unwrap()).unwrap();
        self
    }

    pub fn identity(self, kinds: &[&str]) -> Self {
        let read_only = json!({ "type": "string", "readOnly": true });
        let kind = json!({ "type": "string", "enum": kinds, "x-ms-enum": { "name": "IdentityType" } });
        let mut members = json!({ "type": kind, "principalId": read_only, "tenantId": read_only });
        if kinds.contains(&"UserAssigned") {
            let assigned = json!({ "properties": { "principalId": read_only, "clientId": read_only } });
            members["userAssignedIdentities"] = json!({ "type": "object", "additionalProperties": assigned });
        }
        self.set("/definitions/Identity", json!({ "properties": members }))
            .set("/definitions/Widget/properties/identity", reference("Identity"))
    }

    pub fn key(self) -> Self {
        let url = json!({ "type": "string", "description": "The URL of the Key Vault key that encrypts the data." });
        self.set("/definitions/Encryption", json!({ "properties": { "keyUrl": url } }))
            .setting("encryption", reference("Encryption"))
    }

    pub fn key_identity(self) -> Self {
        let about = "The resource ID of the user-assigned identity that reaches the key.";
        self.set(
            "/definitions/Encryption/properties/userAssignedIdentity",
            json!({ "type": "string", "description": about }),
        )
    }

    /// Front Door's defect: outside the resource, different enums take the name `typeName`.
    pub fn colliding_enums(self) -> Self {
        let tagged = |value| json!({ "properties": { "typeName": { "type": "string", "enum": [value] } } });
        let both = json!({ "properties": { "redirect": reference("Redirect"), "rewrite": reference("Rewrite") } });
        let action = json!({ "parameters": self.0.pointer(ITEM).unwrap()["parameters"], "post": {
            "operationId": "Widgets_ListActions",
            "tags": ["Widgets"],
            "responses": { "200": { "description": "OK", "schema": both } },
        }});
        self.set("/definitions/Redirect", tagged("Redirect"))
            .set("/definitions/Rewrite", tagged("Rewrite"))
            .set(&format!("{ITEM}~1listActions"), action)
    }

    pub fn file(&self) -> String {
        let version = self.0["info"]["version"].as_str().unwrap();
        let stage = if version.ends_with("preview") { "preview" } else { "stable" };
        format!("specification/factory/resource-manager/Contoso.Factory/{stage}/{version}/widgets.json")
    }

    pub fn write(&self, root: &Path) {
        support::write(&root.join(self.file()), serde_json::to_string_pretty(&self.0).unwrap());
    }
}

/// A folder with `upstream`, the specs; `project`, pinned to [`PIN`]; and `cache`.
pub struct Project {
    folder: TempDir,
}

impl Project {
    pub fn empty() -> Self {
        let project = Self { folder: TempDir::with_prefix("dérive ").unwrap() };
        fs::create_dir(project.path("project")).unwrap();
        fs::create_dir(project.upstream()).unwrap();
        project
    }

    /// Locked on a folder with these specs.
    pub fn on(specs: &[Spec]) -> Self {
        Self::with(specs, "")
    }

    /// `more` follows the resource in `armsmith.toml`.
    pub fn with(specs: &[Spec], more: &str) -> Self {
        let project = Self::empty();
        specs.iter().for_each(|spec| spec.write(&project.upstream()));
        project.configure("../upstream", more);
        project.run(&["regen"]).exits(0);
        project
    }

    /// Not yet locked, on a git repository with one commit.
    pub fn in_git(spec: &Spec) -> Self {
        let project = Self::empty();
        project.git(&["init", "--initial-branch=main"]);
        project.git(&["config", "uploadpack.allowFilter", "true"]);
        project.commit(spec);
        project.configure(&project.url(), "");
        project
    }

    pub fn configure(&self, source: &str, more: &str) {
        let config = format!(
            "format_version = 1\n[specs]\nsource = '{source}'\n[targets.rust]\nname = 'arm'\noutput = 'generated'\n\
             [[resource]]\ntype = '{TYPE}'\napi_version = '{PIN}'\nname = 'widget'\n{more}\n"
        );
        support::write(&self.path("project/armsmith.toml"), config);
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path("project").join(file)).unwrap()
    }

    pub fn upstream(&self) -> PathBuf {
        self.path("upstream")
    }

    pub fn url(&self) -> String {
        url::Url::from_file_path(self.upstream()).unwrap().into()
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
        support::run(git.args(arguments).current_dir(self.upstream())).exits(0).stdout.trim().to_owned()
    }

    /// Gives the commit's ID.
    pub fn commit(&self, spec: &Spec) -> String {
        spec.write(&self.upstream());
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", "Edit the specs"]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = support::armsmith(&self.path("project"));
        command.args(arguments).env("ARMSMITH_CACHE", self.path("cache"));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        support::run(&mut self.command(arguments))
    }

    /// The changes of `drift`, whose exit code must say whether one of them breaks.
    #[track_caller]
    pub fn drift(&self, arguments: &[&str]) -> Vec<Value> {
        let ran = self.run(&[&["drift", "--format", "json"], arguments].concat());
        let changes = ran.json()["changes"].as_array().unwrap().clone();
        ran.exits(changes.iter().any(|change| change["impact"] == "breaking").into());
        changes
    }

    /// Writes `spec` upstream, and gives the [`events`] of `drift`.
    #[track_caller]
    pub fn after(&self, spec: &Spec) -> Vec<String> {
        spec.write(&self.upstream());
        events(&self.drift(&[]))
    }
}

/// Each change above cosmetic, as `impact kind attribute`.
pub fn events(changes: &[Value]) -> Vec<String> {
    let words = |change: &Value| {
        let fields = ["impact", "kind", "attribute"].into_iter().filter_map(|field| change[field].as_str());
        fields.collect::<Vec<_>>().join(" ")
    };
    changes.iter().filter(|change| change["impact"] != "cosmetic").map(words).collect()
}

pub const NOTHING: [&str; 0] = [];
