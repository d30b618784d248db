//! Keys, connection strings and credentials, as data sources and ephemeral resources.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::run;
use crate::terraform::harness::Case;
use crate::terraform::hcl::*;

const LIST_KEYS: &str = r#""arm_storage_account_list_keys" "it" { parent_id = arm_storage_account.it.id }"#;

fn post(case: &Case, action: &str, body: Value) -> Value {
    case.arm.call("POST", &format!("{}/{action}?api-version=2023-05-01", account_id()), body).ok()
}

fn keys(case: &Case) -> [String; 2] {
    let listed = post(case, "listKeys", Value::Null);
    [0, 1].map(|index| listed["keys"][index]["value"].as_str().unwrap().to_owned())
}

fn output(case: &Case, name: &str) -> Value {
    case.run(&["output", "-json", name]).exits(0).json()
}

everywhere!(an_ephemeral_key_is_in_no_state_plan_or_log);
fn an_ephemeral_key_is_in_no_state_plan_or_log(case: Case) {
    case.arm.seed(&vault_id(), json!({ "location": "westeurope" }));
    let secret = |version: u8| {
        let value = "value_wo = ephemeral.arm_storage_account_list_keys.it.keys[0].value";
        let arguments = format!("name = \"s\"\nkey_vault_id = {:?}\n{value}\nvalue_wo_version = {version}", vault_id());
        format!(
            "{}ephemeral {LIST_KEYS}\n{}",
            account(""),
            block(r#"resource "arm_key_vault_secret" "it""#, &arguments)
        )
    };
    let stored = || case.arm.call_vault("contoso1", "GET", "/secrets/s", Value::Null).ok()["value"].clone();
    case.apply(&secret(1));
    let old = keys(&case);
    assert_eq!(stored(), old[0]);

    post(&case, "regenerateKey", json!({ "keyName": "key1" }));
    let new = keys(&case);
    assert!(new[0] != old[0] && new[1] == old[1]);
    case.write(&secret(2));
    let traced = |arguments: &[&str]| run(case.command().env("TF_LOG", "TRACE").args(arguments)).exits(0);
    let (planned, shown) = (traced(&["plan", "-out=plan"]), case.run(&["show", "-json", "plan"]).exits(0));
    let applied = traced(&["apply", "plan"]);
    assert_eq!(stored(), new[0]);
    assert!(applied.stderr.contains("/listKeys"));
    let seen = [planned.stdout, planned.stderr, shown.stdout, applied.stdout, applied.stderr].concat();
    let seen = seen + &case.state_file().to_string();
    assert!(old.iter().chain(&new).all(|key| !seen.contains(key)));
}

on_samples!(a_data_sources_results_are_hidden_and_a_missing_parent_is_an_error);
fn a_data_sources_results_are_hidden_and_a_missing_parent_is_an_error(case: Case) {
    let with = |sensitive: bool| {
        let output = format!("sensitive = {sensitive}\nvalue = data.arm_storage_account_list_keys.it.keys[1].value");
        format!("{}data {LIST_KEYS}\n{}", account(""), block(r#"output "key""#, &output))
    };
    let applied = case.apply(&with(true));
    assert_eq!(output(&case, "key"), keys(&case)[1]);
    assert!(!(applied.stdout + &case.run(&["show"]).exits(0).stdout).contains(&keys(&case)[1]));
    assert!(case.apply_fails(&with(false)).contains("refers to sensitive values"));

    let of = |id: &str| format!("data {}", LIST_KEYS.replace("arm_storage_account.it.id", &format!("{id:?}")));
    assert!(case.apply_fails(&of(&account_id().replace("contoso1", "gone"))).contains("ResourceNotFound"));
    assert!(case.apply_fails(&of(&vault_id())).contains("`parent_id` is wrong"));
    case.write(&of(&account_id()).replace("list_keys", "regenerate_key"));
    assert!(case.plan_fails().contains("does not support data source"));
}

const PLATFORM: &str = r#"
data "arm_storage_account_list_keys" "it" { parent_id = arm_storage_account.it.id }

resource "arm_web_site" "it" {
  name                = "orders"
  resource_group_name = "Rg1"
  location            = "westeurope"
  kind                = "functionapp"
  site_config = {
    app_settings = [{ name = "StorageKey", value = data.arm_storage_account_list_keys.it.keys[0].value }]
  }
}

data "arm_web_site_config_appsettings_list" "it" { parent_id = arm_web_site.it.id }

resource "arm_servicebus_namespace_authorization_rule" "it" {
  name      = "send"
  parent_id = replace(arm_storage_account.it.id, "Storage/storageAccounts", "ServiceBus/namespaces")
  rights    = ["Send"]
}

data "arm_servicebus_namespace_authorization_rule_list_keys" "it" {
  parent_id = arm_servicebus_namespace_authorization_rule.it.id
}

data "arm_kubernetes_cluster_list_cluster_user_credential" "it" {
  parent_id = arm_kubernetes_cluster.it.id
  format    = "exec"
}

output "found" {
  sensitive = true
  value = {
    settings   = data.arm_web_site_config_appsettings_list.it.properties
    connection = data.arm_servicebus_namespace_authorization_rule_list_keys.it.primary_connection_string
    kubeconfig = base64decode(data.arm_kubernetes_cluster_list_cluster_user_credential.it.kubeconfigs[0].value)
  }
}
"#;

on_real_specs!(a_platform_reads_its_keys_connection_strings_and_credentials);
fn a_platform_reads_its_keys_connection_strings_and_credentials(case: Case) {
    let applied = case.apply(&[&account(""), &cluster(""), PLATFORM].concat());
    let (found, key) = (output(&case, "found"), &keys(&case)[0]);
    assert_eq!(found["settings"], json!({ "StorageKey": key }));
    assert!(!applied.stdout.contains(key));

    let post = |path: String| case.arm.call("POST", &path, Value::Null).ok();
    let rule = id_of("Microsoft.ServiceBus/namespaces") + "/authorizationRules/send";
    let listed = post(format!("{rule}/listKeys?api-version=2021-11-01"));
    assert_eq!(found["connection"], listed["primaryConnectionString"]);
    assert!(found["connection"].as_str().unwrap().ends_with(listed["primaryKey"].as_str().unwrap()));
    assert_ne!(listed["primaryKey"], listed["secondaryKey"]);
    let listed = post(format!("{}/listClusterUserCredential?api-version=2024-09-01", cluster_id()));
    assert_eq!(listed["kubeconfigs"][0]["value"], BASE64_STANDARD.encode(found["kubeconfig"].as_str().unwrap()));
}
