//! A small spec to vary, and runs of armsmith that can't exhaust the machine.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Ran, armsmith, run, write};

pub const TYPE: &str = "Contoso.Factory/widgets";

pub fn to(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

/// A spec of one type, whose `properties` are the definition `Properties`.
pub fn spec(mut definitions: Value) -> Value {
    definitions["Widget"] =
        json!({ "properties": { "location": { "type": "string" }, "properties": to("Properties") } });
    let reply = json!({ "200": { "description": "OK", "schema": to("Widget") } });
    let named = ["subscriptionId", "resourceGroupName", "widgetName"]
        .map(|name| json!({ "name": name, "in": "path", "required": true, "type": "string" }));
    let body = json!([{ "name": "widget", "in": "body", "required": true, "schema": to("Widget") }]);
    let path = format!(
        "/subscriptions/{{subscriptionId}}/resourceGroups/{{resourceGroupName}}/providers/{TYPE}/{{widgetName}}"
    );
    json!({
        "swagger": "2.0",
        "info": { "title": "Widgets", "version": "2024-01-01" },
        "paths": { path: {
            "parameters": named,
            "put": { "operationId": "Widgets_Put", "tags": ["Widgets"], "parameters": body, "responses": reply },
            "get": { "operationId": "Widgets_Get", "tags": ["Widgets"], "responses": reply },
            "delete": { "operationId": "Widgets_Delete", "tags": ["Widgets"], "responses": { "204": { "description": "Gone" } } },
        } },
        "definitions": definitions,
    })
}

/// A folder that holds `specs/widgets.json`.
pub fn folder_with(contents: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    write(&folder.path().join("specs/widgets.json"), contents);
    folder
}

/// Runs armsmith. On Linux it gets 3 GiB of data and a minute of processor time, and a signal ends it past either.
pub fn capped(folder: &Path, arguments: &[&str]) -> Ran {
    if !cfg!(target_os = "linux") {
        return run(armsmith(folder).args(arguments));
    }
    let script = r#"ulimit -d 3145728 && ulimit -t 60 && exec "$0" "$@""#;
    let mut command = Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_armsmith")]).args(arguments);
    run(command.current_dir(folder).env("NO_COLOR", "1").env("RAYON_NUM_THREADS", "2"))
}

/// Takes `specs` through every command that reads them, none of which may crash. Returns all that they said.
pub fn survive(folder: &Path) -> String {
    let commands: [&[&str]; 7] = [
        &["scan", "--specs", "specs"],
        &["explain", TYPE, "--specs", "specs"],
        &["gaps", "--show-notes", "--specs", "specs"],
        &["drift", "--all", "--specs", "specs", "--against", "specs"],
        &["init", "--specs", "specs"],
        &["add", "--all"],
        &["regen"],
    ];
    let said = commands.map(|arguments| {
        let ran = capped(folder, arguments);
        assert!(matches!(ran.code, Some(0..=2)), "{arguments:?} ended with {:?}: {}", ran.code, ran.stderr);
        ran.stdout + &ran.stderr
    });
    said.concat()
}
