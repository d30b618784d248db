//! Writes small specs of `Contoso.Factory`.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::write;

pub fn identity(kinds: &[&str]) -> Value {
    let read_only = json!({ "type": "string", "readOnly": true });
    let mut members =
        json!({ "type": { "type": "string", "enum": kinds }, "principalId": read_only, "tenantId": read_only });
    if kinds.contains(&"UserAssigned") {
        members["userAssignedIdentities"] = json!({ "type": "object", "additionalProperties": { "type": "object" } });
    }
    object(members)
}

pub fn any_identity() -> Value {
    json!({ "identity": identity(&["None", "SystemAssigned", "UserAssigned"]) })
}

/// A key, and the field that picks its identity.
pub fn encryption() -> Value {
    object(json!({
        "keyUrl": { "type": "string", "description": "The URL of the Key Vault key that encrypts the data." },
        "userAssignedIdentity": { "type": "string", "description": "The resource ID of the identity that reaches the key." },
    }))
}

pub fn with_key() -> Value {
    json!({ "properties": object(json!({ "encryption": encryption() })) })
}

pub fn object(members: Value) -> Value {
    json!({ "type": "object", "properties": members })
}

/// One type, whose body has these members.
pub fn spec(plural: &str, version: &str, members: Value) -> Value {
    let body = json!({ "$ref": "#/definitions/Body" });
    let reply = json!({ "200": { "description": "OK", "schema": body } });
    let named = ["subscriptionId", "resourceGroupName", "name"];
    let named = named.map(|name| json!({ "name": name, "in": "path", "required": true, "type": "string" }));
    let group = "/subscriptions/{subscriptionId}/resourceGroups/{resourceGroupName}";
    let sent = [json!({ "name": "body", "in": "body", "required": true, "schema": body })];
    json!({
        "swagger": "2.0",
        "info": { "title": "Factory", "version": version },
        "paths": { format!("{group}/providers/Contoso.Factory/{plural}/{{name}}"): {
            "parameters": named,
            "put": { "operationId": "Items_CreateOrUpdate", "tags": ["Items"], "parameters": sent, "responses": reply },
            "get": { "operationId": "Items_Get", "tags": ["Items"], "responses": reply },
            "delete": { "operationId": "Items_Delete", "tags": ["Items"], "responses": { "204": { "description": "Gone" } } },
        } },
        "definitions": { "Body": object(members) },
    })
}

pub fn widgets(version: &str, members: Value) -> Value {
    spec("widgets", version, members)
}

pub fn write_specs(root: &Path, specs: &[Value]) {
    for spec in specs {
        let version = spec["info"]["version"].as_str().unwrap();
        let stage = if version.ends_with("preview") { "preview" } else { "stable" };
        let file = format!("factory/resource-manager/Contoso.Factory/{stage}/{version}/factory.json");
        write(&root.join(file), serde_json::to_string_pretty(spec).unwrap());
    }
}
