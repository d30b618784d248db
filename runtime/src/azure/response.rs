//! A reply from Azure, and what it says about trying again.

use std::time::Duration;

use azure_core::http::RawResponse;
use azure_core::http::headers::{HeaderName, Headers};
use azure_core::time::{OffsetDateTime, parse_rfc7231};

use super::Call;
use super::reason::Reason;
use crate::diagnostic::{Error, Result};
use crate::model::Json;

/// The longest body that is quoted if it is no error in a known shape. A part could hold half a secret, which nothing
/// would strike out.
const QUOTED: usize = 1000;

pub(crate) struct Response {
    pub status: u16,
    /// Null unless it is JSON.
    pub body: Json,
    pub(super) is_empty: bool,
    /// The text of a refusal that is short enough to quote.
    quote: Option<String>,
    headers: Headers,
    pub(super) request: String,
}

impl Response {
    pub(super) fn new(call: &Call, raw: RawResponse) -> Self {
        let (status, headers, body) = raw.deconstruct();
        let text = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body).trim_ascii();
        let quote = (!status.is_success()).then(|| String::from_utf8_lossy(text).into_owned());
        let quote = quote.filter(|quote| quote.len() <= QUOTED);
        let (is_empty, body) = (text.is_empty(), serde_json::from_slice(text).unwrap_or_default());
        Self { status: status.into(), body, is_empty, quote, headers, request: call.to_string() }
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

    pub fn reason(&self) -> Reason {
        Reason::of(&self.body)
    }

    pub fn has_code(&self, part: &str) -> bool {
        self.reason().has_code(&[&part.to_lowercase()])
    }

    /// Throttled, or in conflict with a running operation: both pass with time.
    pub(super) fn is_deferred(&self) -> bool {
        self.status == 429
            || self.status == 409 && self.retry_after().is_some()
            || matches!(self.status, 400 | 409 | 423) && self.reason().is_busy()
    }

    /// A failure that often passes, but may not.
    pub(super) fn is_transient(&self) -> bool {
        matches!(self.status, 408 | 424 | 500 | 502..=504)
            || self.status >= 400 && (self.retry_after().is_some() || self.status != 404 && self.reason().may_pass())
    }

    pub fn retry_after(&self) -> Option<Duration> {
        let text = self.header("retry-after")?.trim();
        let until = || Some((parse_rfc7231(text).ok()? - OffsetDateTime::now_utc()).try_into().unwrap_or_default());
        text.parse().map(Duration::from_secs).ok().or_else(until)
    }

    pub fn error(&self) -> Error {
        let throttled = if self.status == 429 { " (throttled)" } else { "" };
        let reason = match (self.reason(), self.quote.as_deref()) {
            (reason, Some(quote)) if reason.is_empty() => Reason::of(&quote.into()),
            (reason, _) => reason,
        };
        let error = reason.error(&format!("{} answered {}{throttled}", self.request, self.status));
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
