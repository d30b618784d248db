//! What `add` brings, and what it calls it.

use serde_json::{Value, json};

use super::*;

const GROUP: &str = "/subscriptions/{subscriptionId}/resourceGroups/{resourceGroupName}/providers";

/// A project with no resources, on the samples.
fn on_samples() -> Project {
    let project = Project::empty();
    support::copy_tree(&support::samples(), &project.path("specs"));
    project.run("init --specs specs").exits(0);
    project
}

/// A project on a spec of these paths under a resource group, each with its methods.
fn on_paths(paths: &[(&str, &str)]) -> Project {
    let operation = |method: &str| {
        let thing = json!({ "$ref": "#/definitions/Thing" });
        let body = (method == "put").then(|| json!({ "name": "body", "in": "body", "schema": thing }));
        json!({ "parameters": Vec::from_iter(body), "responses": { "200": { "description": "", "schema": thing } } })
    };
    let methods = |methods: &str| methods.split(' ').map(|method| (method, operation(method))).collect::<Value>();
    let paths: Value = paths.iter().map(|(path, list)| (format!("{GROUP}/{path}"), methods(list))).collect();
    let definitions = json!({ "Thing": { "properties": { "size": { "type": "integer" } } } });
    let spec =
        json!({ "swagger": "2.0", "info": { "version": "2024-01-01" }, "paths": paths, "definitions": definitions });
    let project = Project::empty();
    project.write("specs/2024-01-01/spec.json", spec.to_string());
    project.run("init --specs specs").exits(0);
    project
}

/// The names that a run of `add` reports.
fn names(project: &Project, arguments: &str) -> Vec<String> {
    let output = project.run(&format!("add {arguments}")).exits(0).stdout;
    output.lines().filter_map(|line| Some(line.split_once(" as ")?.1.to_owned())).collect()
}

#[test]
fn a_type_gets_azurerms_name_and_all_brings_a_vaults_items() {
    let project = on_samples();
    let expected = "role_assignment cdn_profile kubernetes_cluster eventhub_namespace eventhub key_vault \
        user_assigned_identity resource_group storage_account key_vault_key key_vault_key_rotation_policy \
        key_vault_secret key_vault_certificate";
    assert_eq!(names(&project, "--all").join(" "), expected);
    assert_eq!(project.run("regen").exits(0).stderr, "");
    for item in ["key_vault_key", "key_vault_key_rotation_policy", "key_vault_secret", "key_vault_certificate"] {
        let module = format!("generated/services/keyvault/src/{item}.rs");
        assert_eq!(project.read(&module), fs::read_to_string(support::repository().join(&module)).unwrap());
    }
    let before = project.files();
    assert_eq!(names(&project, "--all").join(" "), expected);
    assert!(project.files() == before);
}

#[test]
fn an_item_is_added_by_its_type_or_its_name_and_keeps_the_name_that_it_was_given() {
    let project = on_samples();
    assert_eq!(names(&project, "microsoft.keyvault/vaults/KEYS"), ["key_vault_key", "key_vault_key_rotation_policy"]);
    assert_eq!(names(&project, "key_vault_secret@7.5"), ["key_vault_secret"]);
    project.replace(CONFIG, "name = \"key_vault_secret\"", "name = \"password\"");
    assert_eq!(names(&project, "Microsoft.KeyVault/vaults/secrets"), ["password"]);
    assert_has(&project.run("regen").exits(0).stdout, "Generated 3 resources");

    assert_has(&project.refuses("add key_vault_certificate@7.9"), "cannot add Microsoft.KeyVault/vaults/certificates");
    fs::remove_dir_all(project.path("specs/keyvault/data-plane")).unwrap();
    assert_has(&project.refuses("add key_vault_certificate"), "the specs lack its data plane");
    assert!(!names(&project, "--all").contains(&"key_vault_certificate".to_owned()));
}

#[test]
fn other_types_say_nothing_twice_and_follow_their_parents() {
    let whole = "put get delete";
    let project = on_paths(&[
        ("Contoso.Garden/gardenBeds/{name}", whole),
        ("Contoso.Garden/gardenBeds/{bed}/bedAtlases/{name}", whole),
        ("Contoso.Garden/gardens/{name}", whole),
        ("Contoso.Garden/gardens/{garden}/beds/{name}", whole),
        ("Microsoft.Sql/servers/{server}/moodPolicies/{name}", whole),
    ]);
    let expected = ["garden_bed", "garden_bed_atlas", "garden", "garden_garden_bed"];
    let expected = expected.map(|name| name.replacen("garden", "contosogarden", 1));
    assert_eq!(names(&project, "--all"), [&expected[..], &["mssql_server_mood_policy".to_owned()]].concat());
}

#[test]
fn all_brings_settings_but_nothing_else_that_cannot_be_deleted() {
    let project = on_paths(&[
        ("Contoso.Factory/widgets/{widget}/audit/default", "put get"),
        ("Contoso.Factory/widgets/{widget}/receipts/{name}", "put get"),
        ("Contoso.Factory/widgets/{widget}/switch/default", "put"),
    ]);
    assert_eq!(names(&project, "--all"), ["contosofactory_widget_audit"]);
}

#[test]
fn an_item_with_a_url_needs_a_delete() {
    let project = on_samples();
    project.run("add key_vault_secret").exits(0);
    project.replace(CONFIG, "delete = \"DeleteSecret\"\n", "");
    assert_has(&project.refuses("regen"), "`key_vault_secret` lacks `url` or `operations.delete`");
}
