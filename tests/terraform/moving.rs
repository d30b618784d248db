//! `moved` blocks from other providers' states, and from another name of ours.

use std::env::consts::EXE_SUFFIX;

use serde_json::{Value, json};

use crate::support;
use crate::terraform::harness::Case;
use crate::terraform::hcl::*;

/// Has Terraform take our binary for the provider of `source`, which it wants to find but asks nothing of.
fn pretend_installed(case: &Case, source: &str) {
    let name = source.rsplit('/').next().unwrap();
    let binary = |name| format!("terraform-provider-{name}{EXE_SUFFIX}");
    std::fs::create_dir(case.path(name)).unwrap();
    std::fs::copy(case.project.built().provider_folder.join(binary("arm")), case.path(name).join(binary(name)))
        .unwrap();
    case.add_provider(source, &case.path(name));
}

/// Replaces the state with resources of other providers, and gives the blocks that move each to its address here.
fn store(case: &Case, resources: &[(&str, Value, &str)]) -> String {
    let stored = resources.iter().enumerate().map(|(index, (kind, attributes, _))| {
        let source = if kind.starts_with("azapi") { "azure/azapi" } else { "hashicorp/azurerm" };
        let registry = if case.command().get_program() == "tofu" { "opentofu.org" } else { "terraform.io" };
        json!({
            "mode": "managed", "type": kind, "name": format!("old{index}"),
            "provider": format!("provider[\"registry.{registry}/{source}\"]"),
            "instances": [{ "schema_version": 2, "attributes": attributes }],
        })
    });
    let state = json!({ "version": 4, "serial": 1, "lineage": "a", "resources": stored.collect::<Vec<_>>() });
    support::write(&case.path("terraform.tfstate"), state.to_string());
    case.arm.clear_requests();
    let moved = |(index, (kind, _, to))| block("moved", &format!("from = {kind}.old{index}\nto = {to}"));
    resources.iter().map(|(kind, attributes, to)| (*kind, attributes, *to)).enumerate().map(moved).collect()
}

#[track_caller]
fn assert_moves_without_a_change(case: &Case, hcl: &str) {
    let applied = case.apply(hcl);
    assert!(applied.stdout.contains("0 added, 0 changed, 0 destroyed"), "{}", applied.stdout);
    assert!(case.arm.requests().iter().all(|request| request.method == "GET" || request.path.ends_with("/token")));
}

everywhere!(states_of_azurerm_and_azapi_move_in);
fn states_of_azurerm_and_azapi_move_in(case: Case) {
    let key = "https://kv1.vault.azure.net/keys/k1";
    let secret =
        "name = \"password\"\nkey_vault_id = arm_key_vault.it.id\nvalue_wo = \"hunter2\"\nvalue_wo_version = 3";
    let hcl = [
        vault(
            r#"access_policies = [{ tenant_id = "11111111-1111-4111-8111-111111111111", object_id = "44444444-4444-4444-8444-444444444444", permissions = { secrets = ["get", "set"] } }]"#,
        ),
        block("resource arm_key_vault_secret it", secret),
        block(
            "resource arm_key_vault_secret plain",
            "name = \"plain\"\nkey_vault_id = arm_key_vault.it.id\nvalue = \"seen\"",
        ),
        granted_identity("${arm_key_vault.it.id}"),
        account(SYSTEM_IDENTITY),
        companion(ACCOUNT, key, ""),
        cluster(r#"service_principal_profile = { client_id = "app", secret = "swordfish" }"#),
    ];
    case.apply(&hcl.concat());
    let [secret, plain, grant] = ["arm_key_vault_secret.it", "arm_key_vault_secret.plain", "arm_role_assignment.it"]
        .map(|it| case.state(it).unwrap());

    ["hashicorp/azurerm", "azure/azapi"].iter().for_each(|source| pretend_installed(&case, source));
    let body = json!({ "properties": { "servicePrincipalProfile": { "clientId": "app", "secret": "swordfish" } } });
    let moves = store(
        &case,
        &[
            (
                "azurerm_key_vault",
                json!({ "id": vault_id().to_lowercase(), "sku_name": "standard", "tags": {} }),
                "arm_key_vault.it",
            ),
            (
                "azurerm_key_vault_secret",
                json!({ "id": secret["id"], "key_vault_id": vault_id(), "value": "", "value_wo_version": 3 }),
                "arm_key_vault_secret.it",
            ),
            (
                "azurerm_key_vault_secret",
                json!({ "id": plain["id"], "key_vault_id": vault_id(), "value": "seen", "value_wo_version": 0 }),
                "arm_key_vault_secret.plain",
            ),
            (
                "azurerm_role_assignment",
                json!({ "id": format!("{}|tenant", grant["id"].as_str().unwrap()), "name": grant["name"] }),
                "arm_role_assignment.it",
            ),
            ("azurerm_storage_account", json!({ "id": account_id(), "location": "stale" }), ACCOUNT),
            (
                "azurerm_storage_account_customer_managed_key",
                json!({ "id": account_id(), "key_name": "k1" }),
                "arm_storage_account_customer_managed_key.it",
            ),
            (
                "azapi_resource",
                json!({ "id": identity_id("contoso1"), "type": "A/b@1", "body": "{}" }),
                "arm_user_assigned_identity.it",
            ),
            (
                "azapi_resource",
                json!({ "id": cluster_id(), "type": "A/b@1", "body": { "value": body, "type": [] } }),
                CLUSTER,
            ),
        ],
    );
    assert_moves_without_a_change(&case, &(hcl.concat() + &moves));
    assert!(!case.state_file().to_string().contains("hunter2"));
}

on_samples!(a_move_to_another_type_is_refused);
fn a_move_to_another_type_is_refused(case: Case) {
    pretend_installed(&case, "hashicorp/azurerm");
    for id in [vault_id(), format!("{}|{}", account_id(), vault_id())] {
        let moves = store(&case, &[("azurerm_thing", json!({ "id": id }), ACCOUNT)]);
        let error = case.apply_fails(&(account("") + &moves));
        assert!(error.contains("Could not move azurerm_thing to arm_storage_account"), "{error}");
        assert!(error.contains(&id) && case.state("azurerm_thing.old0").is_some(), "{error}");
    }
}

on_samples!(another_name_of_ours_keeps_secrets_and_what_was_configured);
fn another_name_of_ours_keeps_secrets_and_what_was_configured(case: Case) {
    let principal = "service_principal_profile = { client_id = \"app\", secret = \"swordfish\" }\n";
    case.apply(&cluster(&format!("{principal}tags = {{ a = \"b\" }}")));
    let renamed = case.state_file().to_string().replace("arm_kubernetes_cluster", "arm_managed_cluster");
    support::write(&case.path("terraform.tfstate"), renamed);
    case.arm.clear_requests();

    let moved = block("moved", &format!("from = arm_managed_cluster.it\nto = {CLUSTER}"));
    assert_moves_without_a_change(&case, &(cluster(&format!("{principal}tags = {{ a = \"b\" }}")) + &moved));
    case.apply(&cluster(principal));
    assert_eq!(case.arm.get(&cluster_id()).unwrap()["tags"], json!({}));
}
