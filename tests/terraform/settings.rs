//! What exists as soon as its parent does: a key's rotation policy, and the fixed name between two resources.

use serde_json::{Value, json};

use crate::terraform::harness::Case;
use crate::terraform::hcl::*;

const POLICY: &str = "arm_key_vault_key_rotation_policy.it";

fn key() -> String {
    block(
        r#"resource "arm_key_vault_key" "it""#,
        &format!("name = \"k\"\nkty = \"RSA\"\nkey_vault_id = {:?}", vault_id()),
    )
}

fn rotated_after(age: &str) -> String {
    let policy = format!(
        r#"name = arm_key_vault_key.it.name
        key_vault_id = arm_key_vault_key.it.key_vault_id
        attributes = {{ expiry_time = "P2Y" }}
        lifetime_actions = [{{ action = {{ type = "Rotate" }}, trigger = {{ time_after_create = "{age}" }} }}]"#
    );
    key() + &block(r#"resource "arm_key_vault_key_rotation_policy" "it""#, &policy)
}

on_both!(a_rotation_policy_is_set_changed_and_put_back);
fn a_rotation_policy_is_set_changed_and_put_back(case: Case) {
    case.arm.seed(&vault_id(), json!({ "location": "westeurope" }));
    let call = |method, body| case.arm.call_vault("contoso1", method, "/keys/k/rotationpolicy", body).ok();
    let age = || call("GET", Value::Null)["lifetimeActions"][0]["trigger"]["timeAfterCreate"].clone();
    assert!(case.apply(&rotated_after("P90D")).stdout.contains("takes over a setting"));
    assert_eq!((age(), &call("GET", Value::Null)["attributes"]["expiryTime"]), (json!("P90D"), &json!("P2Y")));
    let version = case.state("arm_key_vault_key.it").unwrap()["version"].clone();

    case.apply(&rotated_after("P30D"));
    assert_eq!(age(), "P30D");
    call("PUT", json!({ "lifetimeActions": [] }));
    assert_eq!(case.plan().actions(POLICY), ["update"]);
    case.apply(&rotated_after("P30D"));
    assert_eq!(age(), "P30D");

    case.apply(&key());
    assert_eq!((age(), &call("GET", Value::Null)["attributes"]), (Value::Null, &json!({})));
    assert_eq!(case.state("arm_key_vault_key.it").unwrap()["version"], version);

    case.apply(&rotated_after("P60D"));
    case.run(&["state", "rm", POLICY]).exits(0);
    case.import(POLICY, &format!("{}/keys/k/rotationpolicy", vault_id()));
    case.apply(&key());
    assert_eq!(age(), Value::Null);
}

on_real_specs!(a_fixed_name_in_the_parents_id_may_be_left_out);
fn a_fixed_name_in_the_parents_id_may_be_left_out(case: Case) {
    let under = |parent: &str| {
        let container = format!("name = \"logs\"\nparent_id = \"{parent}\"");
        account("") + &block(r#"resource "arm_storage_container" "it""#, &container)
    };
    let (short, long) =
        (under("${arm_storage_account.it.id}"), under("${arm_storage_account.it.id}/blobServices/default"));
    let id = format!("{}/blobServices/default/containers/logs", account_id());
    case.apply(&short);
    assert!(case.arm.get(&id).is_some());
    case.write(&long);
    case.assert_no_changes();

    case.run(&["state", "rm", "arm_storage_container.it"]).exits(0);
    case.import("arm_storage_container.it", &id);
    case.write(&short);
    case.assert_no_changes();
    case.write(&under(&account_id().replace("contoso1", "contoso2")));
    assert_ne!(case.plan().actions("arm_storage_container.it"), ["no-op"]);
    case.write(&under(&vault_id()));
    assert!(case.plan_fails().contains("storageAccounts/{account_name}"));
}
