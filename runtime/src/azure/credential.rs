//! Getting an access token, in the way that the settings choose.

use std::sync::Arc;

use async_trait::async_trait;
use azure_core::cloud::CustomConfiguration;
use azure_core::credentials::{AccessToken, Secret, TokenCredential};
use azure_core::http::{ClientMethodOptions, ClientOptions, Context, Method, Pipeline, Request, Transport};
use azure_core::time::{Duration, OffsetDateTime};
use azure_identity::{
    ClientAssertion, ClientAssertionCredential, ClientAssertionCredentialOptions, ClientSecretCredential,
    ClientSecretCredentialOptions, ManagedIdentityCredential, ManagedIdentityCredentialOptions, UserAssignedId,
};
use url::Url;

use super::sign_in::{Proof, SignIn};
use super::{Settings, cli, log};
use crate::diagnostic::{Error, Result};
use crate::model::Json;

/// Where a virtual machine's managed identity gets its tokens.
const INSTANCE_METADATA: &str = "http://169.254.169.254/metadata/identity/oauth2/token";

/// What a token is asked for.
#[derive(Clone, Copy)]
pub(super) struct Grant<'a> {
    pub authority: &'a str,
    pub scope: &'a str,
    /// A tenant other than the provider's own.
    pub tenant: Option<&'a str>,
}

pub(super) async fn token(settings: &Settings, transport: &Transport, grant: Grant<'_>) -> Result<AccessToken> {
    let sign_in = SignIn::choose(settings)?;
    log::debug(settings, || format!("Signing in with {} for {}", sign_in.name(), grant.scope));
    let (tenant_id, client_id, proof) = match sign_in {
        SignIn::Application { tenant_id, client_id, proof } => (tenant_id, client_id, proof),
        SignIn::ManagedIdentity { client_id } => return of_managed_identity(settings, client_id, grant.scope).await,
        SignIn::Cli => return cli::token(settings, grant.tenant, grant.scope).await,
    };
    let tenant_id = grant.tenant.unwrap_or(&tenant_id);
    let mut cloud = CustomConfiguration::default();
    cloud.authority_host = grant.authority.to_owned();
    let cloud = Some(Arc::new(cloud.into()));
    let options = || ClientOptions { cloud: cloud.clone(), transport: Some(transport.clone()), ..logged(settings) };
    match proof {
        Proof::Secret(secret) => {
            let options = ClientSecretCredentialOptions { client_options: options() };
            get(ClientSecretCredential::new(tenant_id, client_id, secret.into(), Some(options)), grant.scope).await
        }
        Proof::Assertion(assertion) => {
            let token_url = format!("{}/{tenant_id}/oauth2/v2.0/token", grant.authority.trim_end_matches('/'));
            let assertion = Fixed(assertion.get(&client_id, &token_url, &pipeline(options())).await?.into());
            let options = Some(ClientAssertionCredentialOptions { client_options: options() });
            get(ClientAssertionCredential::new(tenant_id.to_owned(), client_id, assertion, options), grant.scope).await
        }
    }
}

async fn get(credential: azure_core::Result<Arc<impl TokenCredential>>, scope: &str) -> Result<AccessToken> {
    let token = async { credential?.get_token(&[scope], None).await };
    token.await.map_err(|error| Error::caused_by(&error))
}

fn logged(settings: &Settings) -> ClientOptions {
    ClientOptions { per_try_policies: log::policies(settings), ..Default::default() }
}

fn pipeline(options: ClientOptions) -> Pipeline {
    Pipeline::new(None, None, options, Vec::new(), Vec::new(), None)
}

#[derive(Debug)]
struct Fixed(Secret);

#[async_trait]
impl ClientAssertion for Fixed {
    async fn secret(&self, _: Option<ClientMethodOptions<'_>>) -> azure_core::Result<String> {
        Ok(self.0.secret().to_owned())
    }
}

/// On the SDK's own transport, since the identity endpoint of a host speaks plain HTTP.
async fn of_managed_identity(settings: &Settings, client_id: Option<String>, scope: &str) -> Result<AccessToken> {
    let (endpoint, version) = (settings.text("msi_endpoint"), settings.text("msi_api_version"));
    if endpoint.is_none() && version.is_none() {
        let user_assigned_id = client_id.map(UserAssignedId::ClientId);
        let options = ManagedIdentityCredentialOptions { user_assigned_id, client_options: logged(settings) };
        return get(ManagedIdentityCredential::new(Some(options)), scope).await;
    }
    let of_host = settings.variable("IDENTITY_ENDPOINT");
    let endpoint = endpoint.or(of_host).unwrap_or(INSTANCE_METADATA);
    let mut url = Url::parse(endpoint).map_err(|error| Error::new(format!("`msi_endpoint` is not a URL: {error}.")))?;
    url.query_pairs_mut()
        .append_pair("api-version", version.unwrap_or("2018-02-01"))
        .append_pair("resource", scope.trim_end_matches("/.default"))
        .extend_pairs(client_id.map(|id| ("client_id", id)));
    let mut request = Request::new(url, Method::Get);
    request.insert_header("metadata", "true");
    if let Some(proof) = settings.variable("IDENTITY_HEADER").filter(|_| of_host == Some(endpoint)) {
        request.insert_header("x-identity-header", proof.to_owned());
    }
    let failed = |cause: &dyn std::fmt::Display| Error::new(format!("{endpoint} gave no token: {cause}"));
    let reply = pipeline(logged(settings)).send(&Context::new(), &mut request, None).await;
    let reply = reply.and_then(|it| it.body().json::<Json>()).map_err(|error| failed(&Error::caused_by(&error)))?;
    let token = reply["access_token"].as_str().ok_or_else(|| failed(&"its reply lacks `access_token`."))?;
    // Some hosts write numbers as text.
    let seconds = |name: &str| reply[name].as_i64().or_else(|| reply[name].as_str()?.parse().ok());
    let lifetime = || OffsetDateTime::now_utc().saturating_add(Duration::seconds(seconds("expires_in").unwrap_or(300)));
    let expiry = seconds("expires_on").and_then(|seconds| OffsetDateTime::from_unix_timestamp(seconds).ok());
    Ok(AccessToken::new(token.to_owned(), expiry.unwrap_or_else(lifetime)))
}
