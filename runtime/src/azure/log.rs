//! Lines for Terraform's log. They hold no body, no header but Azure's IDs, and no query but the API version.

use std::io::Write;
use std::time::Duration;

use super::{Call, Response, Settings};

/// Terraform reads the level from the start of each line of a plugin's standard error.
pub(super) fn debug(settings: &Settings, line: impl FnOnce() -> String) {
    if ["TF_LOG", "TF_LOG_PROVIDER"].iter().any(|name| settings.variable(name).is_some()) {
        let line = format!("[DEBUG] {}\n", line().replace(char::is_control, " "));
        // A log that can't be written is no reason to stop an apply.
        let _ = std::io::stderr().write_all(line.as_bytes());
    }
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
