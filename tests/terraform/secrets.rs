//! Secrets that stay out of the state, the plan and the log.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support;
use crate::terraform::harness::Case;
use crate::terraform::hcl::*;

const SECRET: &str = "correct-horse-battery";

/// Plans and applies at the highest log level. Gives all that Terraform printed, logged and stored.
pub fn traces_of_apply(case: &Case, hcl: &str) -> String {
    case.write(hcl);
    let traced = |arguments: &[&str]| {
        let ran = support::run(case.command().env("TF_LOG", "TRACE").env("TF_VAR_secret", SECRET).args(arguments));
        let ran = ran.exits(0);
        ran.stdout + &ran.stderr
    };
    let runs = [&["plan", "-out=plan"][..], &["show", "-json", "plan"], &["apply", "plan"]].map(traced);
    let state = case.state_file();
    let private = state["resources"].as_array().unwrap().iter().filter_map(|it| it["instances"][0]["private"].as_str());
    let private = private.map(|text| String::from_utf8(BASE64_STANDARD.decode(text).unwrap()).unwrap());
    runs.concat() + &state.to_string() + &private.collect::<String>()
}

everywhere!(a_vault_secret_is_copied_without_a_trace);
fn a_vault_secret_is_copied_without_a_trace(case: Case) {
    case.arm.seed(&vault_id(), json!({ "location": "westeurope" }));
    case.arm.call_vault("contoso1", "PUT", "/secrets/source", json!({ "value": SECRET })).ok();
    let item = |mode: &str, name: &str, more: &str| {
        let arguments = format!("name = {name:?}\nkey_vault_id = {:?}\n{more}", vault_id());
        block(&format!("{mode} \"arm_key_vault_secret\" {name:?}"), &arguments)
    };
    let copy = item("resource", "copy", "value_wo = ephemeral.arm_key_vault_secret.source.value");
    let traces = traces_of_apply(&case, &(item("ephemeral", "source", "") + &copy));
    assert_eq!(case.arm.call_vault("contoso1", "GET", "/secrets/copy", Value::Null).body["value"], SECRET);
    assert!(traces.contains("/secrets/source?api-version=") && !traces.contains(SECRET));
    // Every token is a JWT, which starts so.
    assert!(!traces.contains("eyJhbGci"));
}

cases!(a_write_only_password_is_sent_when_its_version_changes, samples: [], corpus: [terraform, tofu]);
fn a_write_only_password_is_sent_when_its_version_changes(case: Case) {
    let id = id_of("Microsoft.DBforPostgreSQL/flexibleServers");
    let server = |password: &str, version: u8, tag: &str| {
        let arguments = format!(
            "name = \"contoso1\"\nresource_group_name = \"Rg1\"\nlocation = \"westeurope\"\ntags = {{ a = {tag:?} }}\n\
             administrator_login_password_wo = {password}\nadministrator_login_password_wo_version = {version}"
        );
        block("variable secret", "ephemeral = true") + &block("resource arm_database_server it", &arguments)
    };
    let stored = || case.arm.get(&id).unwrap()["properties"]["administratorLoginPassword"].take();
    let mut traces = traces_of_apply(&case, &server("var.secret", 1, "one"));
    assert_eq!(stored(), SECRET);
    traces += &traces_of_apply(&case, &server(r#""${var.secret}2""#, 1, "two"));
    assert_eq!(stored(), SECRET);
    traces += &traces_of_apply(&case, &server(r#""${var.secret}2""#, 2, "two"));
    assert_eq!(stored(), format!("{SECRET}2"));
    assert!(traces.contains("PATCH https://") && !traces.contains(SECRET));
}
