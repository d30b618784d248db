//! Choosing a credential from the settings, in azurerm's order. Nothing is probed.

use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use azure_core::cloud::CustomConfiguration;
use azure_core::credentials::TokenCredential;
use azure_core::error::ErrorKind;
use azure_core::http::{ClientMethodOptions, ClientOptions, Context, Method, Pipeline, Request, Transport};
use azure_identity::{
    AzureCliCredential, AzureCliCredentialOptions, AzurePipelinesCredential, AzurePipelinesCredentialOptions,
    ClientAssertion, ClientAssertionCredential, ClientAssertionCredentialOptions, ClientSecretCredential,
    ClientSecretCredentialOptions, ManagedIdentityCredential, ManagedIdentityCredentialOptions, UserAssignedId,
};

use super::Settings;
use crate::diagnostic::{Error, Result};
use crate::model::Json;

/// Set, these ask for a way to sign in that the Azure SDK for Rust lacks here.
const UNSUPPORTED: [&str; 2] = ["ARM_CLIENT_CERTIFICATE", "ARM_CLIENT_CERTIFICATE_PATH"];

pub(super) fn choose(settings: &Settings, authority: &str, transport: &Transport) -> Result<Arc<dyn TokenCredential>> {
    let mut cloud = CustomConfiguration::default();
    cloud.authority_host = authority.to_owned();
    let client_options =
        ClientOptions { cloud: Some(Arc::new(cloud.into())), transport: Some(transport.clone()), ..Default::default() };

    let in_aks = settings.flag("use_aks_workload_identity", false)?;
    let of_workload = |name| settings.variable(name).filter(|_| in_aks).map(str::to_owned);
    let tenant_id = settings.text("tenant_id").map(str::to_owned).or_else(|| of_workload("AZURE_TENANT_ID"));
    let client_id = settings.text_or_file("client_id")?.or_else(|| of_workload("AZURE_CLIENT_ID"));
    let principal = || -> Result<(String, String)> {
        let tenant_id = tenant_id.clone().ok_or_else(|| Settings::missing("tenant_id"))?;
        Ok((tenant_id, client_id.clone().ok_or_else(|| Settings::missing("client_id"))?))
    };

    if let Some(secret) = settings.text_or_file("client_secret")? {
        let ((tenant_id, client_id), options) = (principal()?, ClientSecretCredentialOptions { client_options });
        return built(ClientSecretCredential::new(&tenant_id, client_id, secret.into(), Some(options)));
    }
    if in_aks || settings.flag("use_oidc", false)? {
        return federated(settings, principal()?, of_workload("AZURE_FEDERATED_TOKEN_FILE"), client_options);
    }
    let use_msi = settings.flag("use_msi", false)?;
    let mut unsupported = UNSUPPORTED.into_iter().chain(use_msi.then_some("ARM_MSI_ENDPOINT"));
    if let Some(name) = unsupported.find(|name| settings.variable(name).is_some()) {
        return Err(Error::new(format!("{name} is not supported. Use a client secret, OIDC or the Azure CLI.")));
    }
    if use_msi {
        // The SDK's own transport: the identity endpoint of a host speaks plain HTTP.
        let user_assigned_id = client_id.map(UserAssignedId::ClientId);
        let options = ManagedIdentityCredentialOptions { user_assigned_id, ..Default::default() };
        return built(ManagedIdentityCredential::new(Some(options)));
    }
    if settings.flag("use_cli", true)? {
        // The CLI takes a tenant or a subscription, not both.
        let subscription = settings.text("subscription_id").filter(|_| tenant_id.is_none()).map(str::to_owned);
        return built(AzureCliCredential::new(Some(AzureCliCredentialOptions {
            subscription,
            tenant_id,
            executor: None,
        })));
    }
    Err(Error::new("There is no credential. Set ARM_CLIENT_SECRET, ARM_USE_OIDC, ARM_USE_MSI or ARM_USE_CLI."))
}

fn built<C: TokenCredential + 'static>(credential: azure_core::Result<Arc<C>>) -> Result<Arc<dyn TokenCredential>> {
    Ok(credential.map_err(|error| Error::caused_by(&error))?)
}

fn federated(
    settings: &Settings,
    (tenant_id, client_id): (String, String),
    workload_file: Option<String>,
    client_options: ClientOptions,
) -> Result<Arc<dyn TokenCredential>> {
    let first = |names: &[&str]| names.iter().find_map(|name| settings.variable(name)).map(str::to_owned);
    let bearer = first(&["ARM_OIDC_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "SYSTEM_ACCESSTOKEN"]);
    let service = first(&["ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID", "ARM_OIDC_AZURE_SERVICE_CONNECTION_ID"]);
    let url = first(&["ARM_OIDC_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_URL"]);
    let file = first(&["ARM_OIDC_TOKEN_FILE_PATH"]).or(workload_file);
    let options = ClientAssertionCredentialOptions { client_options: client_options.clone() };

    let assertion = match (first(&["ARM_OIDC_TOKEN"]), file, bearer, service, url) {
        (Some(token), ..) => Assertion::Token(token),
        (_, Some(path), ..) => Assertion::File(path),
        (_, _, Some(bearer), Some(service), _) => {
            let options = AzurePipelinesCredentialOptions { credential_options: options };
            return built(AzurePipelinesCredential::new(tenant_id, client_id, &service, bearer, Some(options)));
        }
        (_, _, Some(bearer), _, Some(url)) => {
            let pipeline = Pipeline::new(None, None, client_options, Vec::new(), Vec::new(), None);
            Assertion::GitHub { url, bearer, pipeline }
        }
        _ => {
            return Err(Error::new(
                "There is no federated token. Set ARM_OIDC_TOKEN, ARM_OIDC_TOKEN_FILE_PATH, or ARM_OIDC_REQUEST_URL and ARM_OIDC_REQUEST_TOKEN.",
            ));
        }
    };
    built(ClientAssertionCredential::new(tenant_id, client_id, assertion, Some(options)))
}

/// Where a federated token comes from. It is fetched anew for each sign-in, since it is short-lived.
enum Assertion {
    Token(String),
    File(String),
    GitHub { url: String, bearer: String, pipeline: Pipeline },
}

impl fmt::Debug for Assertion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Assertion")
    }
}

#[async_trait]
impl ClientAssertion for Assertion {
    async fn secret(&self, _: Option<ClientMethodOptions<'_>>) -> azure_core::Result<String> {
        match self {
            Self::Token(token) => Ok(token.clone()),
            Self::File(path) => std::fs::read_to_string(path)
                .map(|token| token.trim().to_owned())
                .map_err(|error| azure_core::Error::with_message(ErrorKind::Credential, format!("{path}: {error}"))),
            Self::GitHub { url, bearer, pipeline } => {
                let mut request = Request::new(url.parse()?, Method::Get);
                request.url_mut().query_pairs_mut().append_pair("audience", "api://AzureADTokenExchange");
                request.insert_header("authorization", format!("Bearer {bearer}"));
                let reply: Json = pipeline.send(&Context::new(), &mut request, None).await?.body().json()?;
                Ok(reply["value"].as_str().unwrap_or_default().to_owned())
            }
        }
    }
}
