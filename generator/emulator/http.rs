//! Requests and replies as plain values.

use std::time::Duration;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use uuid::Uuid;

pub const CORRELATION_ID: &str = "x-ms-correlation-request-id";

/// Where the emulator listens.
#[derive(Debug, Clone, Copy)]
pub struct Address {
    pub port: u16,
}

impl Address {
    pub fn authority(self) -> String {
        format!("localhost:{}", self.port)
    }

    pub fn url(self) -> String {
        format!("https://{}", self.authority())
    }

    /// The URL of a name under `localhost`.
    pub fn url_of(self, subdomain: &str) -> String {
        format!("https://{subdomain}.{}", self.authority())
    }
}

#[derive(Debug, Clone, Default)]
pub struct Request {
    pub method: String,
    /// In lower case, without the port.
    pub host: String,
    pub path: String,
    pub query: String,
    pub bearer_token: Option<String>,
    pub auxiliary_tokens: Vec<String>,
    pub correlation_id: Option<String>,
    pub if_match: Option<String>,
    pub if_none_match: Option<String>,
    pub body: Vec<u8>,
}

impl Request {
    /// The path's segments, decoded. An encoded slash stays encoded, so that it can't start a segment.
    pub fn segments(&self) -> Vec<String> {
        let parts = self.path.split('/').filter(|part| !part.is_empty());
        parts.map(|part| percent_decode_str(part).decode_utf8_lossy().replace('/', "%2F")).collect()
    }

    pub fn query_value(&self, name: &str) -> Option<String> {
        form_value(self.query.as_bytes(), name)
    }

    pub fn form_value(&self, name: &str) -> Option<String> {
        form_value(&self.body, name)
    }

    pub fn json(&self) -> Result<Value, Refusal> {
        serde_json::from_slice(&self.body)
            .map_err(|error| Refusal::new(400, "InvalidRequestContent", format!("The body is not JSON: {error}.")))
    }

    pub fn patch_body(&mut self, patch: &Value) {
        if let Ok(mut body) = self.json() {
            json_patch::merge(&mut body, patch);
            self.body = body.to_string().into_bytes();
        }
    }
}

fn form_value(form: &[u8], name: &str) -> Option<String> {
    url::form_urlencoded::parse(form).find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

#[derive(Debug, Clone)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Body,
}

#[derive(Debug, Clone)]
pub enum Body {
    Empty,
    Json(Value),
    Page(String),
}

impl Reply {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: Vec::new(), body: Body::Empty }
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self { body: Body::Json(body), ..Self::empty(status) }
    }

    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.push((name.to_owned(), value.into()));
        self
    }

    /// With the IDs that Azure gives every reply, unless a fault has set them.
    pub fn traced(self, request: &Request) -> Self {
        let ids = [("x-ms-request-id", None), (CORRELATION_ID, request.correlation_id.clone())];
        ids.into_iter().fold(self, |reply, (name, id)| {
            let is_set = reply.headers.iter().any(|(other, _)| other.eq_ignore_ascii_case(name));
            if is_set { reply } else { reply.header(name, id.unwrap_or_else(|| Uuid::new_v4().to_string())) }
        })
    }
}

/// An error in Azure's envelope.
#[derive(Debug, Clone)]
pub struct Refusal {
    pub status: u16,
    pub code: String,
    pub inner_code: Option<String>,
    pub message: String,
}

impl Refusal {
    pub fn new(status: u16, code: &str, message: impl Into<String>) -> Self {
        Self { status, code: code.to_owned(), inner_code: None, message: message.into() }
    }

    pub fn with_inner(self, code: &str) -> Self {
        Self { inner_code: Some(code.to_owned()), ..self }
    }

    pub fn not_emulated(request: &Request) -> Self {
        Self::new(400, "NotEmulated", format!("The emulator doesn't carry out {} {}.", request.method, request.path))
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        let mut error = json!({ "code": refusal.code, "message": refusal.message });
        if let Some(code) = refusal.inner_code {
            error["innererror"] = json!({ "code": code });
        }
        Self::json(refusal.status, json!({ "error": error }))
    }
}

pub type Answer = Result<Reply, Refusal>;

/// What the server does with a connection.
#[derive(Debug)]
pub struct Outcome {
    /// `None` drops the connection.
    pub reply: Option<Reply>,
    pub delay: Duration,
}

impl Outcome {
    pub fn now(reply: Reply) -> Self {
        Self { reply: Some(reply), delay: Duration::ZERO }
    }
}
