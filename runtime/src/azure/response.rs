//! A reply from Azure, and what it says about trying again.

use std::time::Duration;

use azure_core::http::RawResponse;
use azure_core::http::headers::{HeaderName, Headers};
use azure_core::time::{OffsetDateTime, parse_rfc7231};

use super::Call;
use crate::diagnostic::{Error, Result};
use crate::model::{Json, Reply};

/// Codes that concern the request or the caller, and say nothing of the resource.
const NOT_ABOUT_THE_RESOURCE: [&str; 6] = [
    "MissingApiVersionParameter",
    "InvalidApiVersionParameter",
    "InvalidResourceNamespace",
    "InvalidResourceType",
    "NoRegisteredProviderFound",
    "SubscriptionNotFound",
];

/// Parts of the codes that mean "busy with another operation".
const BUSY: [&str; 4] = ["InProgress", "AnotherOperation", "IsBeing", "RetryableError"];

pub(crate) struct Response {
    pub status: u16,
    /// Null unless it is JSON.
    pub body: Json,
    is_empty: bool,
    headers: Headers,
    request: String,
}

impl Response {
    pub(super) fn new(call: &Call, raw: RawResponse) -> Self {
        let (status, headers, body) = raw.deconstruct();
        let text = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body).trim_ascii();
        let (is_empty, body) = (text.is_empty(), serde_json::from_slice(text).unwrap_or_default());
        Self { status: status.into(), body, is_empty, headers, request: call.to_string() }
    }

    pub fn header(&self, name: &'static str) -> Option<&str> {
        self.headers.get_optional_str(&HeaderName::from_static(name)).filter(|text| !text.is_empty())
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn success(self) -> Result<Self> {
        if self.is_success() { Ok(self) } else { Err(self.error()) }
    }

    /// The resource that a GET returned. A proxy's page with status 200 is not one.
    pub fn into_resource(self) -> Result<Json> {
        let response = self.success()?;
        if response.body.is_object() {
            return Ok(response.body);
        }
        let error = Error::new(format!("{} answered {} without a JSON object.", response.request, response.status));
        Err(response.traced(error))
    }

    /// Whether Azure itself says that there is no such resource. A bare 404 may be a proxy's, so it
    /// counts only where the spec documents one.
    pub fn proves_absence(&self, bare_counts: bool) -> bool {
        match (self.status, codes(&self.body).next()) {
            (404 | 410, Some(_)) => !self.is_about_the_request(),
            (404 | 204, None) => bare_counts && self.is_empty,
            _ => false,
        }
    }

    pub(super) fn is_about_the_request(&self) -> bool {
        let code = codes(&self.body).next().unwrap_or_default();
        NOT_ABOUT_THE_RESOURCE.iter().any(|other| other.eq_ignore_ascii_case(code))
    }

    pub fn has_code(&self, part: &str) -> bool {
        has_code(&self.body, &[part])
    }

    /// Throttled, or in conflict with a running operation: both pass with time.
    pub(super) fn is_deferred(&self) -> bool {
        self.status == 429 || self.status == 409 && (self.retry_after().is_some() || is_busy(&self.body))
    }

    /// A failure that often passes, but may not. A new principal or role assignment takes a while to replicate.
    pub(super) fn is_transient(&self) -> bool {
        matches!(self.status, 408 | 424 | 500 | 502..=504)
            || self.status >= 400
                && (self.retry_after().is_some() || has_code(&self.body, &["PrincipalNotFound", "ForbiddenByRbac"]))
    }

    pub fn retry_after(&self) -> Option<Duration> {
        let text = self.header("retry-after")?.trim();
        let until = || Some((parse_rfc7231(text).ok()? - OffsetDateTime::now_utc()).try_into().unwrap_or_default());
        text.parse().map(Duration::from_secs).ok().or_else(until)
    }

    pub fn error(&self) -> Error {
        let throttled = if self.status == 429 { " (throttled)" } else { "" };
        let error = error_in(&self.body, &format!("{} answered {}{throttled}", self.request, self.status));
        self.traced(error.with_status(self.status))
    }

    /// What Azure's support finds the request by.
    pub(super) fn ids(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let headers = [("Request", "x-ms-request-id"), ("Correlation", "x-ms-correlation-request-id")];
        headers.into_iter().filter_map(|(name, header)| Some((name, self.header(header)?)))
    }

    /// `error`, with the IDs of this reply's request.
    pub fn traced(&self, error: Error) -> Error {
        self.ids().fold(error, |error, (name, id)| error.with_line(&format!("{name} ID: {id}")))
    }
}

/// An error that tells `what` happened, then every code and message of an error body.
pub(crate) fn error_in(body: &Json, what: &str) -> Error {
    let lines = errors(body).into_iter().map(|error| {
        let parts = ["/code", "/message"].map(|pointer| Reply::new(error).text(pointer));
        parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
    });
    let lines: Vec<String> = lines.filter(|line| !line.is_empty()).collect();
    let message = if lines.is_empty() { format!("{what}.") } else { format!("{what}: {}", lines.join("\n")) };
    Error::new(message).with_code(codes(body).next())
}

pub(super) fn is_busy(body: &Json) -> bool {
    has_code(body, &BUSY)
}

fn has_code(body: &Json, parts: &[&str]) -> bool {
    codes(body).any(|code| parts.iter().any(|part| code.to_ascii_lowercase().contains(&part.to_ascii_lowercase())))
}

fn codes(body: &Json) -> impl Iterator<Item = &str> {
    errors(body).into_iter().filter_map(|error| Reply::new(error).text("/code"))
}

/// The error of a body and those nested in it, outermost first. Some services omit the envelope.
fn errors(body: &Json) -> Vec<&Json> {
    let enveloped = ["/error", "/properties/error"].into_iter().find_map(|pointer| Reply::new(body).find(pointer));
    let error = enveloped.unwrap_or(body);
    let details = Reply::new(error).find("/details").and_then(Json::as_array).into_iter().flatten();
    let nested = Reply::new(error).find("/innererror").into_iter().chain(details).flat_map(errors);
    std::iter::once(error).chain(nested).collect()
}
