//! The credentials that run outside the provider's HTTP client, each against a stand-in.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;

use serde_json::json;

use crate::support;
use crate::terraform::harness::Case;
use crate::terraform::hcl::{identity, identity_id};

/// 2100-01-01.
const EXPIRY: u64 = 4_102_444_800;

fn token(case: &Case) -> String {
    case.arm.bearer(case.arm.url()).trim_start_matches("Bearer ").to_owned()
}

fn apply_without_secret(case: &Case, sign_in: impl FnOnce(&mut Command) -> &mut Command) {
    case.write(&identity());
    support::run(sign_in(case.command().env_remove("ARM_CLIENT_SECRET")).args(["apply", "-auto-approve"])).exits(0);
    assert!(case.arm.get(&identity_id("contoso1")).is_some());
}

on_samples!(a_managed_identity_signs_in);
fn a_managed_identity_signs_in(case: Case) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let endpoint = format!("http://{}/token", listener.local_addr().unwrap());
    let body = json!({ "access_token": token(&case), "expires_on": EXPIRY.to_string(), "token_type": "Bearer", "resource": "" });
    let host = std::thread::spawn(move || {
        let (mut socket, _) = listener.accept().unwrap();
        let head: Vec<String> =
            BufReader::new(&socket).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        write!(socket, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{body}").unwrap();
        head.join("\n")
    });
    // With both `IDENTITY_` variables, the SDK asks this endpoint and not a virtual machine's.
    let variables = [("ARM_USE_MSI", "true"), ("IDENTITY_ENDPOINT", &endpoint), ("IDENTITY_HEADER", "proof")];
    apply_without_secret(&case, |command| command.envs(variables));
    let request = host.join().unwrap();
    assert!(request.contains(&format!("client_id={}", case.arm.env()["ARM_CLIENT_ID"])), "{request}");
}

#[cfg(unix)]
on_samples!(the_azure_cli_is_asked_once);
#[cfg(unix)]
fn the_azure_cli_is_asked_once(case: Case) {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let (az, calls) = (folder.path().join("az"), folder.path().join("calls"));
    let reply = json!({ "accessToken": token(&case), "expires_on": EXPIRY, "tokenType": "Bearer" });
    support::write(&az, format!("#!/bin/sh\necho \"$*\" >> \"${{0%/az}}/calls\"\necho '{reply}'\n"));
    std::fs::set_permissions(&az, std::fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    apply_without_secret(&case, |command| command.env("ARM_USE_CLI", "true").env("PATH", path));

    let (url, tenant) = (case.arm.url(), &case.arm.env()["ARM_TENANT_ID"]);
    let expected = format!("account get-access-token -o json --scope {url}/.default --tenant {tenant}\n");
    assert_eq!(std::fs::read_to_string(calls).unwrap(), expected);
}

on_samples!(client_config_tells_who_is_signed_in);
fn client_config_tells_who_is_signed_in(case: Case) {
    case.apply("data \"arm_client_config\" \"it\" {}\n");
    let state = case.state("data.arm_client_config.it").unwrap();
    for name in ["tenant_id", "client_id", "subscription_id"] {
        assert_eq!(state[name], case.arm.env()[&format!("ARM_{}", name.to_uppercase())]);
    }
    assert_eq!(state["object_id"], "44444444-4444-4444-8444-444444444444");
}
