//! Secrets that stay out of the state, the plan and the log.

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
    runs.concat() + &case.state_file().to_string()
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
