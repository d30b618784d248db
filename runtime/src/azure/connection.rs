//! What all operations of one provider process share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use azure_core::credentials::{AccessToken, TokenCredential};
use azure_core::http::{ClientOptions, Pipeline, RetryOptions, Transport};
use azure_core::time::{Duration, OffsetDateTime};
use tokio::sync::{OnceCell, OwnedMutexGuard};

use super::cloud::Cloud;
use super::{Settings, credential, transport};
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
    http: OnceLock<Result<(Transport, Pipeline)>>,
    credential: OnceLock<Result<Arc<dyn TokenCredential>>>,
    tokens: Memo<AccessToken>,
}

impl Connection {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            cloud: OnceCell::new(),
            scopes: Memo::default(),
            http: OnceLock::new(),
            credential: OnceLock::new(),
            tokens: Memo::default(),
        }
    }

    /// A connection whose requests all go to `transport`.
    #[cfg(test)]
    pub fn through(settings: Settings, transport: Transport) -> Self {
        Self { http: OnceLock::from(Ok(with_pipeline(transport))), ..Self::new(settings) }
    }

    pub(super) fn http(&self) -> Result<&(Transport, Pipeline)> {
        self.http.get_or_init(|| transport::new().map(with_pipeline)).as_ref().map_err(Error::clone)
    }

    /// Not every credential keeps its tokens: the Azure CLI's would start a process per request.
    pub(super) async fn token(&self, cloud: &Cloud, scope: &str) -> Result<String> {
        let mut slot = self.tokens.lock(scope).await;
        let soon = OffsetDateTime::now_utc() + Duration::minutes(2);
        let token = match slot.take().filter(|token| token.expires_on > soon) {
            Some(token) => token,
            None => {
                let (transport, _) = self.http()?;
                let credential =
                    self.credential.get_or_init(|| credential::choose(&self.settings, &cloud.authority, transport));
                credential.clone()?.get_token(&[scope], None).await.map_err(|error| Error::caused_by(&error))?
            }
        };
        Ok(slot.insert(token).token.secret().to_owned())
    }
}

/// The SDK's retries are off: they give up after a minute, and know nothing of conflicts.
fn with_pipeline(transport: Transport) -> (Transport, Pipeline) {
    let options =
        ClientOptions { retry: RetryOptions::none(), transport: Some(transport.clone()), ..Default::default() };
    let (name, version) = (env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
    (transport, Pipeline::new(Some(name), Some(version), options, Vec::new(), Vec::new(), None))
}
