//! Lines for Terraform's log. They hold no body, no header but Azure's IDs, and no query but the API version.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use azure_core::http::policies::{Policy, PolicyResult};
use azure_core::http::{Context, RawResponse, Request};

use super::{Call, Response, Settings};

pub(super) fn debug(settings: &Settings, line: impl FnOnce() -> String) {
    if is_on(settings) {
        write(&line());
    }
}

fn is_on(settings: &Settings) -> bool {
    ["TF_LOG", "TF_LOG_PROVIDER"].iter().any(|name| settings.variable(name).is_some())
}

/// Terraform reads the level from the start of each line of a plugin's standard error.
fn write(line: &str) {
    let line = format!("[DEBUG] {}\n", line.replace(char::is_control, " "));
    // A log that can't be written is no reason to stop an apply.
    let _ = std::io::stderr().write_all(line.as_bytes());
}

/// One attempt at a request. `response` is `None` if the network failed.
pub(super) fn exchange(call: &Call, response: Option<&Response>, took: Duration, retries: u32) -> String {
    // The query of a polling URL or a next page may hold a signature.
    let version = call.url.query_pairs().find(|(name, _)| name == "api-version");
    let version = version.map(|(_, version)| format!("?api-version={version}")).unwrap_or_default();
    let status = response.map_or("none".to_owned(), |response| response.status.to_string());
    let ids = response.into_iter().flat_map(Response::ids);
    let ids: String = ids.map(|(name, id)| format!(" {}_id={id}", name.to_lowercase())).collect();
    format!("{call}{version} status={status} retries={retries} duration={}ms{ids}", took.as_millis())
}

/// The policies that log the one request of a sign-in, which the Azure SDK sends and retries itself.
pub(super) fn policies(settings: &Settings) -> Vec<Arc<dyn Policy>> {
    if is_on(settings) { vec![Arc::new(Attempts::default())] } else { Vec::new() }
}

#[derive(Debug, Default)]
struct Attempts(AtomicU32);

#[async_trait]
impl Policy for Attempts {
    async fn send(&self, context: &Context, request: &mut Request, next: &[Arc<dyn Policy>]) -> PolicyResult {
        let (call, started) = (Call::new(request.method(), request.url().clone()), Instant::now());
        let outcome = next[0].send(context, request, &next[1..]).await;
        let head = outcome.as_ref().ok().map(|raw| RawResponse::from_bytes(raw.status(), raw.headers().clone(), ""));
        let response = head.map(|head| Response::new(&call, head));
        write(&exchange(&call, response.as_ref(), started.elapsed(), self.0.fetch_add(1, Ordering::Relaxed)));
        outcome
    }
}
