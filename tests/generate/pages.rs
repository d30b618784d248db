//! What a resource's page shows.

use serde_json::{Value, json};

use crate::generate::project::Project;
use crate::support;

const GROUP: &str = "/subscriptions/{subscriptionId}/resourceGroups/{resourceGroupName}";

/// The page of a gate that has examples of these titles and bodies, in a provider that has yards too.
fn page(examples: &[(&str, Value)]) -> String {
    let text = json!({ "type": "string" });
    let gate = json!({ "required": ["owner"], "properties": {
        "owner": text, "yardId": text, "pathId": text, "minTlsVersion": text, "publicNetworkAccess": text,
        "sourceAddressPrefix": text, "note": text, "tenantId": text, "adminPassword": text, "width": { "type": "integer" },
        "code": { "type": "string", "pattern": "^(a|b)[^<`]$", "description": "A <b>short</b> code.<br/>See `a|b`" },
    } });
    let resource = |schema: &Value, examples: Value| {
        let responses = json!({ "200": { "description": "", "schema": schema } });
        let body = json!([{ "name": "body", "in": "body", "schema": schema }]);
        let put = json!({ "parameters": body, "responses": responses, "x-ms-examples": examples });
        json!({ "put": put, "get": { "responses": responses }, "delete": { "responses": responses } })
    };
    let examples =
        examples.iter().map(|(title, body)| (*title, json!({ "parameters": { "name": "main", "body": body } })));
    let paths = json!({
        format!("{GROUP}/providers/Contoso.Farm/gates/{{name}}"): resource(&gate, examples.collect()),
        format!("{GROUP}/providers/Contoso.Farm/yards/{{name}}"): resource(&json!({ "properties": { "kind": text } }), json!({})),
    });
    let specs = tempfile::tempdir().unwrap();
    let spec = json!({ "swagger": "2.0", "info": { "version": "2024-01-01" }, "paths": paths });
    support::write(&specs.path().join("2024-01-01/farm.json"), spec.to_string());
    Project::generate("arm", specs.path(), &["--all"]).read("docs/resources/contosofarm_gate.md")
}

fn example(examples: &[(&str, Value)]) -> String {
    page(examples).split("```").nth(1).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_plainest_safe_example_is_chosen() {
    let chosen = example(&[
        ("A gate with everything", json!({ "owner": "large", "width": 3 })),
        ("A narrow gate", json!({ "owner": "narrow", "width": 1 })),
        ("An open gate", json!({ "owner": "open", "publicNetworkAccess": "Enabled" })),
        ("Create a gate", json!({ "owner": "plain", "width": 2, "note": "rare" })),
        ("Gates_CreateOrUpdate_MinimumSet_Gen", json!({ "owner": "generated" })),
        ("Update a gate", json!({ "owner": "updated", "width": 1 })),
    ]);
    assert!(chosen.contains(r#"owner = "plain" width = 2"#) && !chosen.contains("rare"), "{chosen}");
}

#[test]
fn what_replicas_lack_is_still_shown_and_a_value_that_repeats_its_name_is_a_variable() {
    let replica = || json!({ "owner": "other" });
    let shown = example(&[
        ("Create a gate", json!({ "owner": "Owner", "width": 2 })),
        ("Create a replica", replica()),
        ("Restore a gate", replica()),
        ("Update a gate", replica()),
    ]);
    assert!(shown.contains("owner = var.owner width = 2"), "{shown}");
}

#[test]
fn an_only_example_loses_what_is_unsafe_and_gets_references() {
    let farm = "/subscriptions/subid/resourceGroups/rg/providers/Contoso.Farm";
    let body = json!({
        "owner": "<your name>", "note": "string", "minTlsVersion": "TLS1_0", "sourceAddressPrefix": "*",
        "adminPassword": "hunter2", "tenantId": "72f988bf-86f1-41af-91ab-2d7cd011db47",
        "yardId": format!("{farm}/yards/y"), "pathId": format!("{farm}/footpaths/p"),
    });
    let shown = example(&[("Create", body)]);
    for wanted in [
        r#"variable "admin_password" { type = string sensitive = true }"#,
        r#"data "arm_client_config" "current" {}"#,
        r#"resource "arm_contosofarm_yard" "example" {"#,
        "admin_password_wo = var.admin_password admin_password_wo_version = 1",
        "owner = var.owner path_id = var.footpath_id",
        r#"source_address_prefix = "203.0.113.0/24""#,
        "tenant_id = data.arm_client_config.current.tenant_id yard_id = arm_contosofarm_yard.example.id",
    ] {
        assert!(shown.contains(wanted), "no {wanted} in {shown}");
    }
    assert!(["hunter2", "note", "tls", "subid"].iter().all(|unwanted| !shown.contains(unwanted)), "{shown}");
}

#[test]
fn a_page_has_no_html_and_keeps_a_pattern_as_it_is() {
    let page = page(&[]);
    assert!(page.contains("A short code. See a\\|b. Must match `` ^(a|b)[^<`]$ ``."), "{page}");
    let pages = walkdir::WalkDir::new(support::repository().join("generated/docs")).into_iter().map(Result::unwrap);
    let (tag, link) = (regex::Regex::new("</?[a-z]").unwrap(), regex::Regex::new(r"\]\(#([^)]+)\)").unwrap());
    for file in pages.filter(|entry| entry.file_type().is_file()) {
        let text = std::fs::read_to_string(file.path()).unwrap();
        assert!(!text.split('`').step_by(2).any(|prose| tag.is_match(prose)), "{text}");
        let headings = text.lines().filter_map(|line| line.strip_prefix("### "));
        let anchors: Vec<_> = headings.map(|it| it.to_lowercase().replace('`', "").replace(' ', "-")).collect();
        assert!(link.captures_iter(&text).all(|found| anchors.contains(&found[1].to_owned())), "{text}");
    }
}
