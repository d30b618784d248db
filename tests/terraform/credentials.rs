//! Signing in, each way against the emulator or a stand-in on loopback, and registering resource providers.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;
use std::thread::JoinHandle;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use serde_json::json;

use crate::support;
use crate::terraform::harness::{Case, OTHER_SUBSCRIPTION, SUBSCRIPTION};
use crate::terraform::hcl::{block, identity, identity_id};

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

/// The URL of a host's identity endpoint that answers once, and then gives the request that it got.
fn identity_endpoint(case: &Case) -> (String, JoinHandle<String>) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let endpoint = format!("http://{}/token", listener.local_addr().unwrap());
    let body = json!({ "access_token": token(case), "expires_on": EXPIRY.to_string(), "token_type": "Bearer", "resource": "" });
    let host = std::thread::spawn(move || {
        let (mut socket, _) = listener.accept().unwrap();
        let head: Vec<String> =
            BufReader::new(&socket).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        write!(socket, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{body}").unwrap();
        head.join("\n")
    });
    (endpoint, host)
}

on_samples!(a_managed_identity_signs_in);
fn a_managed_identity_signs_in(case: Case) {
    let (endpoint, host) = identity_endpoint(&case);
    // With both `IDENTITY_` variables, the SDK asks this endpoint and not a virtual machine's.
    let variables = [("ARM_USE_MSI", "true"), ("IDENTITY_ENDPOINT", &endpoint), ("IDENTITY_HEADER", "proof")];
    apply_without_secret(&case, |command| command.envs(variables));
    let request = host.join().unwrap();
    assert!(request.contains(&format!("client_id={}", case.arm.env()["ARM_CLIENT_ID"])), "{request}");
}

on_samples!(a_managed_identity_signs_in_at_the_endpoint_that_is_set);
fn a_managed_identity_signs_in_at_the_endpoint_that_is_set(case: Case) {
    let (endpoint, host) = identity_endpoint(&case);
    let variables = [("ARM_USE_MSI", "true"), ("ARM_MSI_ENDPOINT", &endpoint), ("ARM_MSI_API_VERSION", "2019-08-01")];
    // Were the setting lost, the SDK would go by these, and so still stay on loopback.
    let fallback = [("IDENTITY_ENDPOINT", format!("{endpoint}/other")), ("IDENTITY_HEADER", "proof".to_owned())];
    apply_without_secret(&case, |command| command.envs(variables).envs(fallback));
    let request = host.join().unwrap();
    assert!(request.starts_with("GET /token?api-version=2019-08-01&resource=https"), "{request}");
    assert!(request.contains("metadata: true") && !request.contains("proof"), "{request}");
}

/// Applies with a stand-in for `az` that knows one subscription, and gives the arguments of each call to it.
#[cfg(unix)]
fn calls_to_the_cli(case: &Case, variables: &[(&str, &str)]) -> Vec<String> {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let (az, calls) = (folder.path().join("az"), folder.path().join("calls"));
    let reply = json!({ "accessToken": token(case), "expires_on": EXPIRY, "id": SUBSCRIPTION });
    let refusal = format!("case \"$*\" in *{OTHER_SUBSCRIPTION}*) exit 1;; esac");
    support::write(&az, format!("#!/bin/sh\necho \"$*\" >> \"${{0%/az}}/calls\"\n{refusal}\necho '{reply}'\n"));
    std::fs::set_permissions(&az, std::fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    apply_without_secret(case, |it| it.env("ARM_USE_CLI", "true").env("PATH", path).envs(variables.iter().copied()));
    let for_token = format!("account get-access-token --scope {}/.default", case.arm.url());
    std::fs::read_to_string(calls).unwrap().lines().map(|line| line.replace(&for_token, "token")).collect()
}

#[cfg(unix)]
on_samples!(the_azure_cli_is_asked_for_the_subscription_or_else_the_tenant);
#[cfg(unix)]
fn the_azure_cli_is_asked_for_the_subscription_or_else_the_tenant(case: Case) {
    let by_tenant = format!("token --tenant {} -o json", case.arm.env()["ARM_TENANT_ID"]);
    assert_eq!(calls_to_the_cli(&case, &[("ARM_SUBSCRIPTION_ID", "")]), ["account show -o json", &by_tenant]);
    assert_eq!(calls_to_the_cli(&case, &[]), [format!("token --subscription {SUBSCRIPTION} -o json")]);
    let unknown = calls_to_the_cli(&case, &[("ARM_SUBSCRIPTION_ID", OTHER_SUBSCRIPTION)]);
    assert_eq!(unknown, [format!("token --subscription {OTHER_SUBSCRIPTION} -o json"), by_tenant]);
}

on_samples!(a_client_certificate_comes_first_and_signs_in_to_every_tenant);
fn a_client_certificate_comes_first_and_signs_in_to_every_tenant(case: Case) {
    // Made by OpenSSL for this test: with AES and its authority, and with RC2, Triple DES and no password.
    let fixture = |name: &str| support::repository().join("tests/terraform/fixtures").join(name);
    let encoded = |name: &str| BASE64_STANDARD.encode(std::fs::read(fixture(name)).unwrap());
    case.arm.settings(json!({ "client_certificates": [encoded("client.cer")] }));
    case.write(&identity());
    let apply = |variables: &[(&str, &str)]| {
        let mut command = case.command();
        command.env("ARM_CLIENT_SECRET", "wrong").env("TF_LOG", "TRACE").envs(variables.iter().copied());
        support::run(command.args(["apply", "-auto-approve"]))
    };
    let path = fixture("client-aes.pfx");
    let with = |password| {
        [("ARM_CLIENT_CERTIFICATE_PATH", path.to_str().unwrap()), ("ARM_CLIENT_CERTIFICATE_PASSWORD", password)]
    };
    let ran = apply(&[&with("sesame")[..], &[("ARM_AUXILIARY_TENANT_IDS", "second; third")]].concat()).exits(0);
    assert_eq!(case.arm.writes("")[0].auxiliary_tenants, ["second", "third"]);
    assert!(ran.stdout.contains("No effect: ARM_CLIENT_SECRET"), "{}", ran.stdout);
    assert!(!ran.stderr.contains("sesame") && !ran.stderr.contains("eyJhbGci"));
    apply(&[("ARM_CLIENT_CERTIFICATE", &encoded("client-legacy.pfx"))]).exits(0);

    let error = |variables: &[(&str, &str)]| apply(variables).exits(1).stderr.split_whitespace().join(" ");
    assert!(error(&with("guess")).contains("`client_certificate_password` is not its password"));
    case.arm.settings(json!({ "client_certificates": ["b3RoZXI="] }));
    assert!(error(&with("sesame")).contains("the application has no certificate with its `x5t`"));
}

on_samples!(a_resource_provider_is_registered_once_when_azure_asks);
fn a_resource_provider_is_registered_once_when_azure_asks(case: Case) {
    case.arm.settings(json!({ "unregistered": ["Microsoft.ManagedIdentity", "Microsoft.Storage"] }));
    let three = identity().replace("name = \"contoso1\"", "count = 3\nname = \"contoso${count.index}\"");
    let never = block("provider arm", "resource_provider_registrations = \"none\"");
    assert!(case.apply_fails(&(never + &three)).contains("MissingSubscriptionRegistration"));

    case.arm.fault(json!({ "path": "/register", "status": 403, "code": "AuthorizationFailed", "times": "always" }));
    let error = case.apply_fails(&three);
    assert!(error.contains("MissingSubscriptionRegistration") && error.contains("AuthorizationFailed"), "{error}");
    assert_eq!(case.state_file()["resources"], json!([]));

    case.arm.clear_faults();
    case.arm.clear_requests();
    case.apply(&three);
    let paths = case.arm.requests().into_iter().map(|request| request.path).filter(|path| path.ends_with("/register"));
    assert_eq!(
        paths.collect_vec(),
        [format!("/subscriptions/{SUBSCRIPTION}/providers/Microsoft.ManagedIdentity/register")]
    );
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
