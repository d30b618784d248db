//! One request of a recording, and its reply.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::emulator::Recorded;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Step {
    pub role: Role,
    pub method: String,
    /// Without its host.
    #[serde(default)]
    pub url: String,
    pub status: u16,
    #[serde(default)]
    pub request: Value,
    #[serde(default)]
    pub reply: Value,
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Resource,
    /// A GET of a polling URL.
    Poll,
    /// A write to a child, or an action.
    Aside,
}

impl Step {
    pub fn path(&self) -> &str {
        path_of(&self.url)
    }

    pub fn recorded(&self) -> Recorded {
        Recorded { status: self.status, body: self.reply.clone() }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, text)| text.as_str())
    }

    /// The path in a header, unless it is the resource's own.
    pub fn polling_path(&self, header: &str) -> Option<&str> {
        self.header(header).map(path_of).filter(|path| !path.is_empty() && !path.eq_ignore_ascii_case(self.path()))
    }

    pub fn is_write(&self) -> bool {
        self.role == Role::Resource && matches!(self.method.as_str(), "PUT" | "PATCH" | "DELETE")
    }

    /// Whether the reply is the resource.
    pub fn is_resource(&self) -> bool {
        let is_own = self.role == Role::Resource || self.reply.get("type").is_some();
        self.status < 300 && self.reply.is_object() && is_own
    }

    /// A GET that showed the resource.
    pub fn is_read(&self) -> bool {
        self.role == Role::Resource && self.method == "GET" && self.is_resource()
    }

    pub fn is_absence(&self) -> bool {
        self.role == Role::Resource && self.method == "GET" && matches!(self.status, 204 | 400 | 404 | 410)
    }

    /// Whether nothing in the reply says that work is going on.
    pub fn is_settled(&self) -> bool {
        let state = self.reply["properties"]["provisioningState"].as_str().unwrap_or_default().to_ascii_lowercase();
        let is_final = ["", "succeeded", "failed", "canceled", "cancelled"].contains(&state.as_str());
        // A service's own word for a resource that is ready counts only from a GET.
        self.status != 202 && (is_final || self.method == "GET" && ["ready", "running"].contains(&state.as_str()))
    }

    pub fn has_failed(&self) -> bool {
        let is_failure = |state: &Value| {
            state.as_str().is_some_and(|state| ["failed", "canceled"].contains(&state.to_ascii_lowercase().as_str()))
        };
        self.role == Role::Poll && is_failure(&self.reply["status"])
            || is_failure(&self.reply["properties"]["provisioningState"])
    }

    /// Whether a client stops polling at this reply.
    pub fn ends_operation(&self) -> bool {
        match self.reply["status"].as_str() {
            _ if self.status >= 400 => self.status < 500,
            Some(_) if !self.is_resource() => self.has_failed() || self.says("status", "Succeeded"),
            _ => self.is_settled(),
        }
    }

    pub fn says(&self, member: &str, word: &str) -> bool {
        self.reply[member].as_str().is_some_and(|said| said.eq_ignore_ascii_case(word))
    }
}

fn path_of(url: &str) -> &str {
    url.split_once('?').map_or(url, |(path, _)| path)
}
