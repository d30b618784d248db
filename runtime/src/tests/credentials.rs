//! Which credential the settings choose.

use serde_json::json;

use super::azure::HOST;
use super::bench::{Bench, SECRET_SIGN_IN, config};
use super::widget;
use crate::Provider;
use crate::azure::Settings;
use crate::value::Value;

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
    std::fs::write(&file, "\u{feff}filed\r\n").unwrap();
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
    let service = [("SYSTEM_ACCESSTOKEN", "job"), ("ARM_OIDC_AZURE_SERVICE_CONNECTION_ID", "service")];
    let pipelines = [oidc(&service), vec![("ARM_OIDC_REQUEST_URL", &url)]].concat();
    let given = [&actions[..], &[("ARM_OIDC_TOKEN", "given")]].concat();
    let other_client = [&workload[..], &[("ARM_CLIENT_ID", "other")]].concat();
    assert!(sign_in(&other_client).await.unwrap_err().contains("`client_id` is not what AZURE_CLIENT_ID gives"));
    for (variables, token) in [(given, "given"), (workload, "filed"), (actions, "minted"), (pipelines, "piped")] {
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
        (&[("ARM_CLIENT_CERTIFICATE_PATH", "client.pfx")], "certificate in client.pfx cannot be read"),
    ];
    for (variables, expected) in cases {
        let error = sign_in(variables).await.unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_variable_that_has_no_effect_is_named() {
    let warnings = |more: &[(&str, &str)]| {
        let variables = PRINCIPAL.iter().chain(more).map(|&(name, text)| (name.to_owned(), text.to_owned()));
        let warnings = Settings::new(Value::Null, variables.collect()).warnings();
        warnings.iter().map(|found| format!("{}. {}", found.summary, found.detail)).collect::<String>()
    };
    let secret = ("ARM_CLIENT_SECRET", "secret");
    assert_eq!(
        warnings(&[secret, ("ARM_USE_OIDC", "false"), ("ARM_ACCESS_KEY", "k"), ("SYSTEM_ACCESSTOKEN", "t")]),
        ""
    );
    for (variables, expected) in [
        (&[secret, ("ARM_STORAGE_USE_AZUREAD", "true")][..], "ARM_STORAGE_USE_AZUREAD. This provider has no such"),
        (&[secret, ("ARM_PURGE_ON_DESTROY", "true")], "ARM_PURGE_ON_DESTROY. This provider has no such"),
        (&[secret, ("ARM_USE_MSI", "true")], "ARM_USE_MSI. The provider signs in with a client secret"),
        (&[("ARM_USE_OIDC", "true")], "ARM_USE_OIDC, ARM_CLIENT_ID. The provider signs in with the Azure CLI"),
        (&[("ARM_OIDC_TOKEN", "t")], "ARM_OIDC_TOKEN, ARM_CLIENT_ID. The provider signs in with the Azure CLI"),
    ] {
        assert!(warnings(variables).contains(expected), "{}", warnings(variables));
    }
}

#[tokio::test]
async fn requests_have_one_correlation_id_and_the_partners() {
    let partner = "0f8fad5b-d9cb-469f-a165-70867728950e";
    let headers = async |variable: (&str, &str), name: &'static str| {
        let provider = Provider::new("arm", &[&[&widget::RESOURCE]]);
        let mut bench = Bench::of(provider, "arm_widget", &[&SECRET_SIGN_IN[..], &[variable]].concat());
        assert_eq!(bench.try_apply(&config(json!({}))).await, "");
        let store = bench.azure.store();
        let requests = store.log.iter().filter(|sent| sent.authorization.is_some());
        let mut values: Vec<_> = requests.map(|sent| sent.headers.get_optional_string(&name.into())).collect();
        values.dedup();
        assert_eq!(values.len(), 1);
        values.remove(0)
    };
    let correlation = "x-ms-correlation-request-id";
    assert!(headers(("ARM_PARTNER_ID", partner), "user-agent").await.unwrap().ends_with(&format!(") pid-{partner}")));
    assert!(headers(("ARM_PARTNER_ID", partner), correlation).await.is_some());
    assert_eq!(headers(("ARM_CORRELATION_REQUEST_ID", "mine"), correlation).await.as_deref(), Some("mine"));
    assert_eq!(headers(("ARM_DISABLE_CORRELATION_REQUEST_ID", "true"), correlation).await, None);
}
