//! One operation's requests: signed, retried, and accounted for.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use azure_core::error::ErrorKind;
use azure_core::http::{Context, Method, PipelineSendOptions, Request};
use url::Url;

use super::cloud::Cloud;
use super::pace::Pace;
use super::{Connection, Response, Retry, Settings, log, registration};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::id::is_segment;
use crate::model::Json;

/// A request, before it is signed.
pub(crate) struct Call {
    pub method: Method,
    pub url: Url,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<Json>,
}

impl Call {
    pub fn new(method: Method, url: Url) -> Self {
        Self { method, url, headers: Vec::new(), body: None }
    }

    pub fn has_header(&self, name: &str) -> bool {
        self.headers.iter().any(|(other, _)| other.eq_ignore_ascii_case(name))
    }

    pub fn set_header(&mut self, name: &'static str, value: String) {
        self.headers.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        self.headers.push((name, value));
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.method, self.url.origin().ascii_serialization(), self.url.path())
    }
}

/// The URL of a path at an endpoint. Each part of the path stays one segment.
pub(crate) fn url_of(endpoint: &Url, path: &str, api_version: &str) -> Result<Url> {
    let mut url = endpoint.clone();
    let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
    match url.path_segments_mut() {
        Ok(mut segments) if parts.iter().all(|part| is_segment(part)) => drop(segments.pop_if_empty().extend(parts)),
        _ => return Err(Error::new(format!("{path:?} is not a path under {endpoint}."))),
    }
    url.query_pairs_mut().clear().append_pair("api-version", api_version);
    Ok(url)
}

/// Azure Resource Manager, for the length of one operation and within its timeout.
pub struct Client {
    pub(super) connection: Arc<Connection>,
    progress: Mutex<Progress>,
}

/// What outlives an operation that is cut short.
#[derive(Default)]
pub(crate) struct Progress {
    /// A write was accepted, or its fate is unknown.
    pub may_have_written: bool,
    /// Why the operation is waiting.
    pub obstacle: Option<Error>,
    pub warnings: Vec<Diagnostic>,
    /// The arguments of a setting that is being taken over, as they were.
    pub found: Option<Json>,
    /// How often each request has failed in a row.
    failures: HashMap<String, u32>,
}

impl Client {
    pub(crate) fn new(connection: Arc<Connection>) -> Self {
        Self { connection, progress: Mutex::default() }
    }

    /// The resource with this ID, or `None` if Azure says that there is none.
    pub async fn get(&self, id: &str, api_version: &str) -> Result<Option<Json>, Error> {
        let found = self.find(&self.call(Method::Get, id, api_version).await?, false).await?;
        found.map(Response::into_resource).transpose()
    }

    /// Calls an action such as `{id}/listKeys`, waits for it to end, and returns its result.
    pub async fn post(&self, path: &str, api_version: &str, body: Option<Json>) -> Result<Json, Error> {
        self.run(&Call { body, ..self.call(Method::Post, path, api_version).await? }).await
    }

    /// Shows the user a warning when the operation ends.
    pub fn warn(&self, summary: &str, detail: &str) {
        self.progress().warnings.push(Diagnostic::warning(summary, detail));
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.connection.settings
    }

    pub(crate) fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn pace(&self) -> Pace {
        Pace::new(self.settings())
    }

    pub(super) async fn cloud(&self) -> Result<&Cloud> {
        if !self.settings().is_known() {
            return Err(Error::new("The provider's configuration depends on a value that is not known until apply."));
        }
        self.connection.cloud.get_or_try_init(|| Box::pin(Cloud::find(self))).await
    }

    /// The access token for Resource Manager.
    pub(crate) async fn token(&self) -> Result<String> {
        let cloud = self.cloud().await?;
        self.connection.token(cloud, &cloud.scope).await
    }

    /// A request to Resource Manager.
    pub(crate) async fn call(&self, method: Method, path: &str, api_version: &str) -> Result<Call> {
        Ok(Call::new(method, url_of(&self.cloud().await?.resource_manager, path, api_version)?))
    }

    /// Sends a request to Resource Manager. The reply is its last word, which may be a refusal.
    pub(crate) async fn send(&self, call: &Call) -> Result<Response> {
        let cloud = self.cloud().await?;
        self.send_as(call, Some((cloud, &cloud.scope))).await
    }

    /// Sends a request to Resource Manager once. The inner error is a failure of the network.
    pub(super) async fn send_once(&self, call: &Call) -> Result<Result<Response>> {
        let cloud = self.cloud().await?;
        self.attempt(call, Some((cloud, &cloud.scope))).await
    }

    /// Sends a request with a token for `scope`, and again for as long as that can help.
    pub(super) async fn send_as(&self, call: &Call, scope: Option<(&Cloud, &str)>) -> Result<Response> {
        let mut retry = Retry::new(self);
        loop {
            let outcome = self.attempt(call, scope).await?;
            if !retry.after(&outcome).await {
                return outcome;
            }
        }
    }

    /// The inner error is a failure of the network, which another attempt may not meet.
    async fn attempt(&self, call: &Call, scope: Option<(&Cloud, &str)>) -> Result<Result<Response>> {
        // A registration takes a while to reach every region.
        let mut pace = self.pace();
        loop {
            let outcome = self.exchange(call, scope).await?;
            let refusal = outcome.as_ref().ok().filter(|_| pace.is_patient());
            let Some((provider, refusal)) = refusal.and_then(|it| Some((registration::wanted(call, it)?, it.error())))
            else {
                return Ok(outcome);
            };
            if !self.settings().registers()? {
                return Ok(outcome);
            }
            let registered = Box::pin(self.register(&provider)).await;
            registered.map_err(|error| refusal.with_line(&format!("Registering it failed: {error}")))?;
            pace.wait(None).await;
        }
    }

    async fn exchange(&self, call: &Call, scope: Option<(&Cloud, &str)>) -> Result<Result<Response>> {
        let mut request = Request::new(call.url.clone(), call.method);
        request.insert_header("accept", "application/json");
        call.headers.iter().for_each(|(name, value)| request.insert_header(name.to_ascii_lowercase(), value.clone()));
        if let Some((cloud, scope)) = scope {
            let token = self.connection.token(cloud, scope).await?;
            request.insert_header("authorization", format!("Bearer {token}"));
            let others =
                if scope == cloud.scope { self.connection.auxiliary_tokens(cloud).await? } else { String::new() };
            if !others.is_empty() {
                request.insert_header("x-ms-authorization-auxiliary", others);
            }
        }
        if let Some(body) = &call.body {
            request.insert_header("content-type", "application/json");
            request.set_body(body.to_string());
        } else if matches!(call.method, Method::Put | Method::Post) {
            request.insert_header("content-length", "0");
        }

        let (_, pipeline) = self.connection.http()?;
        let had_written = self.progress().may_have_written;
        self.progress().may_have_written |= call.method != Method::Get;
        let options = PipelineSendOptions { skip_checks: true, ..Default::default() };
        let started = Instant::now();
        let outcome = pipeline.send(&Context::new(), &mut request, Some(options)).await;
        let was_refused = match &outcome {
            // A request that timed out may have been carried out.
            Ok(raw) => raw.status().is_client_error() && u16::from(raw.status()) != 408,
            Err(error) => *error.kind() == ErrorKind::Connection,
        };
        if was_refused {
            self.progress().may_have_written = had_written;
        }

        let outcome = outcome.map(|raw| Response::new(call, raw));
        self.log(call, outcome.as_ref().ok(), started);
        let error = match outcome {
            Ok(response) => return Ok(Ok(response)),
            Err(error) => format!("{call} failed: {}", Error::caused_by(&error)),
        };
        // The cause quotes the whole URL, whose query may hold a signature.
        let error = Error::new(call.url.query().map_or(error.clone(), |query| error.replace(&format!("?{query}"), "")));
        // The TLS error lies inside `io::Error`s, which hide it from `source`.
        if error.to_string().contains("invalid peer certificate") { Err(error) } else { Ok(Err(error)) }
    }

    fn log(&self, call: &Call, response: Option<&Response>, started: Instant) {
        let retries = self.progress().failures.remove(&call.to_string()).unwrap_or_default();
        if response.is_none_or(|response| response.status >= 400 && response.status != 404) {
            self.progress().failures.insert(call.to_string(), retries + 1);
        }
        log::debug(self.settings(), || log::exchange(call, response, started.elapsed(), retries));
    }
}
