//! What all operations of one provider process share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use async_trait::async_trait;
use azure_core::credentials::AccessToken;
use azure_core::http::headers::USER_AGENT;
use azure_core::http::policies::{Policy, PolicyResult};
use azure_core::http::{ClientOptions, Context, Pipeline, Request, RetryOptions, Transport};
use azure_core::time::{Duration, OffsetDateTime};
use tokio::sync::{OnceCell, OwnedMutexGuard};

use super::cloud::Cloud;
use super::credential::{self, Grant};
use super::sign_in::SignIn;
use super::{Settings, transport};
use crate::diagnostic::{Error, Result};

/// Values by key, in any letter case. Whoever holds a key's guard is alone with its value.
pub(crate) struct Memo<T>(Mutex<HashMap<String, Arc<tokio::sync::Mutex<Option<T>>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Memo<T> {
    pub async fn lock(&self, key: &str) -> OwnedMutexGuard<Option<T>> {
        let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key.to_lowercase()).or_default().clone();
        slot.lock_owned().await
    }
}

/// Each part is made on first use, so that a plan which reads nothing needs no network.
pub(crate) struct Connection {
    pub settings: Settings,
    pub(super) cloud: OnceCell<Cloud>,
    /// The token scope of each data-plane host.
    pub(super) scopes: Memo<String>,
    /// The resource providers that have been registered, by their IDs.
    pub(super) registrations: Memo<()>,
    http: OnceLock<Result<(Transport, Pipeline)>>,
    tokens: Memo<AccessToken>,
}

impl Connection {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            cloud: OnceCell::new(),
            scopes: Memo::default(),
            registrations: Memo::default(),
            http: OnceLock::new(),
            tokens: Memo::default(),
        }
    }

    /// A connection whose requests all go to `transport`.
    #[cfg(test)]
    pub fn through(settings: Settings, transport: Transport) -> Self {
        Self { http: OnceLock::from(with_pipeline(&settings, transport)), ..Self::new(settings) }
    }

    pub(super) fn http(&self) -> Result<&(Transport, Pipeline)> {
        self.http.get_or_init(|| with_pipeline(&self.settings, transport::new()?)).as_ref().map_err(Error::clone)
    }

    pub(super) async fn token(&self, cloud: &Cloud, scope: &str) -> Result<String> {
        self.token_of(Grant { authority: &cloud.authority, scope, tenant: None }).await
    }

    /// The header by which Resource Manager takes a token of each auxiliary tenant. Empty without any.
    pub(super) async fn auxiliary_tokens(&self, cloud: &Cloud) -> Result<String> {
        let (tenants, mut tokens) = (self.settings.auxiliary_tenants()?, Vec::new());
        // A managed identity has only its own tenant.
        if !tenants.is_empty() && !matches!(SignIn::choose(&self.settings)?, SignIn::ManagedIdentity { .. }) {
            for tenant in tenants {
                let grant = Grant { authority: &cloud.authority, scope: &cloud.scope, tenant: Some(tenant) };
                tokens.push(format!("Bearer {}", self.token_of(grant).await?));
            }
        }
        Ok(tokens.join(", "))
    }

    async fn token_of(&self, grant: Grant<'_>) -> Result<String> {
        let mut slot = self.tokens.lock(&format!("{} {}", grant.tenant.unwrap_or_default(), grant.scope)).await;
        let soon = OffsetDateTime::now_utc() + Duration::minutes(2);
        let token = match slot.take().filter(|token| token.expires_on > soon) {
            Some(token) => token,
            None => credential::token(&self.settings, &self.http()?.0, grant).await?,
        };
        Ok(slot.insert(token).token.secret().to_owned())
    }
}

/// The SDK's retries are off: they give up after a minute, and know nothing of conflicts.
fn with_pipeline(settings: &Settings, transport: Transport) -> Result<(Transport, Pipeline)> {
    let options =
        ClientOptions { retry: RetryOptions::none(), transport: Some(transport.clone()), ..Default::default() };
    let labels = Arc::new(Labels { correlation_id: settings.correlation_id()?, partner: settings.partner()? });
    let (name, version) = (env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
    Ok((transport, Pipeline::new(Some(name), Some(version), options, Vec::new(), vec![labels], None)))
}

/// What tells Azure whose requests these are.
#[derive(Debug)]
struct Labels {
    correlation_id: Option<String>,
    partner: Option<String>,
}

#[async_trait]
impl Policy for Labels {
    async fn send(&self, context: &Context, request: &mut Request, next: &[Arc<dyn Policy>]) -> PolicyResult {
        if let Some(id) = &self.correlation_id {
            request.insert_header("x-ms-correlation-request-id", id.clone());
        }
        if let Some(partner) = &self.partner {
            let agent = request.headers().get_optional_str(&USER_AGENT).unwrap_or_default();
            request.insert_header(USER_AGENT, format!("{agent} {partner}"));
        }
        next[0].send(context, request, &next[1..]).await
    }
}
