//! Which credential the settings choose.

use serde_json::json;

use super::azure::HOST;
use super::bench::{Bench, SECRET_SIGN_IN, config};
use super::widget;
use crate::Provider;

const PRINCIPAL: [(&str, &str); 2] = [("ARM_TENANT_ID", "tenant"), ("ARM_CLIENT_ID", "client")];

/// The form that signed in for a create, or the error.
async fn sign_in(variables: &[(&str, &str)]) -> Result<String, String> {
    let mut bench = Bench::of(Provider::new("arm", &[&[&widget::RESOURCE]]), "arm_widget", variables);
    let error = bench.try_apply(&config(json!({}))).await;
    if !error.is_empty() {
        return Err(error);
    }
    let store = bench.azure.store();
    let forms: Vec<_> =
        store.log.iter().filter(|sent| sent.url == format!("{HOST}/tenant/oauth2/v2.0/token")).collect();
    assert_eq!(forms.len(), 1, "a token is kept");
    assert_eq!(store.log.last().unwrap().authorization.as_deref(), Some("Bearer token"));
    Ok(forms[0].body.as_str().unwrap().to_owned())
}

#[tokio::test]
async fn a_client_secret_asks_for_the_audience_of_the_metadata() {
    let form = sign_in(&SECRET_SIGN_IN).await.unwrap();
    assert!(
        form.contains("client_secret=secret") && form.contains("scope=https%3A%2F%2Farm.localhost%2F.default"),
        "{form}"
    );
}

#[tokio::test]
async fn a_federated_token_comes_from_a_variable_a_file_or_a_request() {
    let file = std::env::temp_dir().join(format!("armsmith-token-{}", uuid::Uuid::new_v4()));
    std::fs::write(&file, "filed\n").unwrap();
    let (path, url) = (file.to_str().unwrap(), format!("{HOST}/actions/token"));
    let oidc = |more: &[(&'static str, &'static str)]| [&PRINCIPAL, &[("ARM_USE_OIDC", "true")][..], more].concat();
    let workload = vec![
        ("ARM_USE_AKS_WORKLOAD_IDENTITY", "true"),
        ("AZURE_TENANT_ID", "tenant"),
        ("AZURE_CLIENT_ID", "client"),
        ("AZURE_FEDERATED_TOKEN_FILE", path),
    ];
    let actions =
        [oidc(&[("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "job")]), vec![("ACTIONS_ID_TOKEN_REQUEST_URL", &url)]].concat();
    for (variables, token) in
        [(oidc(&[("ARM_OIDC_TOKEN", "given")]), "given"), (workload, "filed"), (actions, "minted")]
    {
        assert!(sign_in(&variables).await.unwrap().starts_with(&format!("client_assertion={token}&")), "{token}");
    }
    std::fs::remove_file(file).unwrap();
}

#[tokio::test]
async fn an_incomplete_credential_is_named() {
    let cases: [(&[(&str, &str)], &str); 6] = [
        (&PRINCIPAL, "There is no credential"),
        (&[("ARM_CLIENT_SECRET", "secret")], "ARM_TENANT_ID"),
        (&[PRINCIPAL[0], PRINCIPAL[1], ("ARM_USE_OIDC", "true")], "There is no federated token"),
        (&[("ARM_USE_OIDC", "yes")], "ARM_USE_OIDC must be true or false"),
        (&[("ARM_MSI_ENDPOINT", "http://127.0.0.1:1")], "There is no credential"),
        (&[("ARM_CLIENT_CERTIFICATE_PATH", "client.pfx")], "ARM_CLIENT_CERTIFICATE_PATH is not supported"),
    ];
    for (variables, expected) in cases {
        let error = sign_in(variables).await.unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
