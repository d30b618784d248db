//! Which POST actions a provider gets, and what their pages say.

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::generate::project::Project;
use crate::support;

const WIDGET: &str =
    "/subscriptions/{subscriptionId}/resourceGroups/{resourceGroupName}/providers/Contoso.Factory/widgets/{name}";

fn post(id: &str, description: &str) -> Value {
    let responses = json!({ "200": { "description": "", "schema": { "$ref": "#/definitions/Keys" } } });
    json!({ "post": { "operationId": format!("Widgets_{id}"), "description": description, "responses": responses } })
}

fn resource() -> Value {
    let thing = json!({ "$ref": "#/definitions/Thing" });
    let responses = json!({ "200": { "description": "", "schema": thing } });
    let put = json!({ "parameters": [{ "name": "body", "in": "body", "schema": thing }], "responses": responses });
    json!({ "put": put, "get": { "responses": responses }, "delete": { "responses": responses } })
}

/// Widgets, with these paths below them.
fn specs(below: &[(&str, Value)]) -> TempDir {
    let paths = below.iter().map(|(path, item)| (format!("{WIDGET}/{path}"), item.clone()));
    let text = json!({ "type": "string" });
    let definitions = json!({
        "Thing": { "properties": { "size": { "type": "integer" } } },
        "Keys": { "properties": { "name": text, "primaryKey": text, "count": { "type": "integer" } } },
    });
    let paths: Value = paths.chain([(WIDGET.to_owned(), resource())]).collect();
    let spec =
        json!({ "swagger": "2.0", "info": { "version": "2024-01-01" }, "paths": paths, "definitions": definitions });
    let folder = TempDir::new().unwrap();
    support::write(&folder.path().join("2024-01-01/spec.json"), spec.to_string());
    folder
}

fn actions_of(project: &Project) -> Vec<String> {
    let pages = std::fs::read_dir(project.workspace().join("docs/ephemeral-resources")).unwrap();
    let names = pages.map(|page| page.unwrap().file_name().into_string().unwrap());
    names.map(|name| name.replace("contosofactory_widget_", "").replace(".md", "")).sorted().collect()
}

/// An action with a name in its path, a query, a request and pages, and one whose reply is a list.
fn varied() -> [(&'static str, Value); 2] {
    let (mut paged, mut list) = (post("ListTokens", ""), post("GetPorts", ""));
    let text = json!({ "type": "string" });
    let request = json!({ "required": ["scope"], "properties": { "scope": text, "count": { "type": "integer" } } });
    paged["post"]["parameters"] = json!([
        { "name": "slotName", "in": "path", "required": true, "type": "string" },
        { "name": "$expand", "in": "query", "type": "string" },
        { "name": "request", "in": "body", "required": true, "schema": request },
    ]);
    let tokens = json!({ "type": "array", "items": { "$ref": "#/definitions/Keys" } });
    paged["post"]["responses"]["200"]["schema"] =
        json!({ "properties": { "action": tokens, "scope": text, "nextLink": text } });
    list["post"]["responses"]["200"]["schema"] = json!({ "type": "array", "items": { "type": "integer" } });
    [("slots/{slotName}/listTokens", paged), ("getPorts", list)]
}

#[test]
fn only_what_reads_is_offered() {
    let mut created = post("GetTicket", "");
    created["post"]["responses"]["201"] = json!({ "description": "" });
    let specs = specs(&[
        ("listkeys", post("ListKeys", "")),
        ("listBackups", post("ListBackups", "Gets them. It can also be used to update their URL.")),
        ("sharedKeys", post("GetSharedKeys", "Gets the keys.")),
        ("getSyncStatus", post("GetSyncStatus", "")),
        ("config/settings/list", post("ListSettings", "")),
        ("host/default/listKeys", post("ListHostKeys", "")),
        ("parts/{part}", resource()),
        ("parts/{part}/listSecrets", post("ListPartSecrets", "")),
        ("regenerateKey", post("RegenerateKey", "")),
        ("listNewKeys", post("RegenerateKeys", "")),
        ("getOrCreateToken", post("GetOrCreateToken", "")),
        ("listDebugToken", post("ListDebugToken", "Creates a new token.")),
        ("updateSettings", post("ListUpdateSettings", "")),
        ("restart", post("GetRestarted", "")),
        ("getTicket", created),
        ("failover", post("Failover", "Lists nothing.")),
    ]);
    let expected =
        ["config_settings_list", "get_sync_status", "host_list_keys", "list_keys", "part_list_secrets", "shared_keys"];
    assert_eq!(actions_of(&Project::generate("arm", specs.path(), &["--all"])), expected);
}

#[test]
fn every_field_of_the_reply_is_a_hidden_attribute() {
    let specs = specs(&[&varied()[..], &[("listKeys", post("ListKeys", ""))]].concat());
    let project = Project::generate("arm", specs.path(), &["--all"]);
    let expected = [
        (
            "list_keys",
            &["`name` (string, sensitive)", "`primary_key` (string, sensitive)", "`result_count` (integer"][..],
        ),
        ("get_ports", &["`value` (list of integer, sensitive)"]),
        ("slot_list_tokens", &["`slot_name` (string)", "`expand` (", "`request_count` (", "`result_scope` (string, s"]),
    ];
    for (action, lines) in expected {
        let page = project.read(&format!("docs/data-sources/contosofactory_widget_{action}.md"));
        assert!(lines.iter().all(|line| page.contains(line)) && !page.contains("next_link"), "{page}");
    }
}

#[test]
fn an_action_that_cannot_be_generated_is_a_warning() {
    let mut broken = post("ListKeys", "");
    broken["post"]["responses"]["200"]["schema"] = json!({ "$ref": "gone.json#/definitions/Keys" });
    let specs = specs(&[("listKeys", broken), ("status", post("GetStatus", "")), ("statuses/{status}", resource())]);
    let project = Project::generate("arm", specs.path(), &["--all"]);
    let warnings = project.armsmith(&["regen"]).exits(0).stderr.split_whitespace().filter(|it| *it != "│").join(" ");
    assert!(warnings.contains("`contosofactory_widget_list_keys` is not generated"), "{warnings}");
    assert!(warnings.contains("another data source has its name"), "{warnings}");
    assert!(project.read("docs/data-sources/contosofactory_widget_status.md").contains("Reads an existing"));
}

mod terraform {
    use std::process::Command;

    use super::*;
    use crate::support::emulator::{Emulator, SUBSCRIPTION};

    #[test]
    #[ignore = "needs terraform"]
    fn arguments_reach_the_request_and_every_page_is_read() {
        let specs = specs(&varied());
        let project = Project::to_build("acting", specs.path(), &["--all"]);
        let folder = project.workspace().with_file_name("run");
        support::rust::cargo(&project.workspace(), &["fmt", "--all", "--check"]);
        support::rust::build(&project.workspace(), "acting", &folder);
        let arm = Emulator::on_specs(specs.path());
        let id = format!("/subscriptions/{SUBSCRIPTION}/resourceGroups/g/providers/Contoso.Factory/widgets/w");
        arm.seed(&id, json!({}));
        let first_page = |link: &str| {
            let body = json!({ "action": [{ "primaryKey": "first" }], "nextLink": link });
            arm.fault(json!({ "path": "listTokens", "status": 200, "body": body }));
        };

        let overrides = format!("dev_overrides {{\n \"localhost/armsmith/acting\" = {folder:?}\n}}");
        support::write(&folder.join("cli.tfrc"), format!("provider_installation {{\n{overrides}\n}}\n"));
        let configuration = format!(
            r#"terraform {{
              required_providers {{ acting = {{ source = "localhost/armsmith/acting" }} }}
            }}
            data "acting_contosofactory_widget_get_ports" "it" {{ parent_id = "{id}" }}
            data "acting_contosofactory_widget_slot_list_tokens" "it" {{
              parent_id = "{id}"
              slot_name = "blue"
              scope     = "all"
              expand    = "a&b"
            }}
            output "found" {{
              sensitive = true
              value = [
                data.acting_contosofactory_widget_get_ports.it.value,
                data.acting_contosofactory_widget_slot_list_tokens.it.action[*].primary_key,
              ]
            }}"#
        );
        support::write(&folder.join("main.tf"), configuration);
        let terraform = |arguments: &[&str]| {
            let mut command = Command::new("terraform");
            arm.point(&mut command).current_dir(&folder).env("CHECKPOINT_DISABLE", "1").env("TF_CLI_ARGS", "-no-color");
            support::run(command.env("TF_CLI_CONFIG_FILE", folder.join("cli.tfrc")).args(arguments))
        };

        first_page(&format!("{}{id}/slots/blue/listTokens?api-version=2024-01-01&page=2", arm.url()));
        terraform(&["apply", "-auto-approve"]).exits(0);
        let found = terraform(&["output", "-json", "found"]).exits(0).json();
        assert_eq!((&found[0], &found[1][0], found[1].as_array().unwrap().len()), (&json!([0]), &json!("first"), 2));
        let requests = arm.control("GET", "requests", Value::Null).ok();
        let sent = requests.as_array().unwrap().iter().find(|it| it["path"] == format!("{id}/slots/blue/listTokens"));
        assert_eq!(sent.unwrap()["body"], json!({ "scope": "all" }));
        assert_eq!(sent.unwrap()["query"], "api-version=2024-01-01&%24expand=a%26b");

        // The emulator under another name is another origin.
        first_page(&format!("{}/next", arm.url().replace("localhost", "127.0.0.1")));
        assert!(terraform(&["plan"]).exits(1).stderr.split_whitespace().join(" ").contains("next page"));
    }
}
