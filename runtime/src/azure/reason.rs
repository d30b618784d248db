//! What the body of a refusal or a failure says, in the many shapes that services give it.

use crate::diagnostic::Error;
use crate::model::{Json, Reply};

/// Parts of the codes, and phrases of the messages, that mean "busy with another operation".
const BUSY_CODES: [&str; 8] = [
    "inprogress",
    "anotheroperation",
    "isbeing",
    "retryableerror",
    "busy",
    "intransition",
    "concurrentoperation",
    "ongoing",
];
const BUSY_PHRASES: [&str; 8] = [
    "is busy",
    "another operation",
    "conflicting operation",
    "ongoing operation",
    "operation in progress",
    "operation is in progress",
    "already in progress",
    "currently in progress",
];

/// The same for what often passes within minutes: a principal or a grant that has yet to replicate, a resource that is
/// not ready, or a failure that the service can't explain.
const PASSING_CODES: [&str; 7] = [
    "principalnotfound",
    "forbiddenbyrbac",
    "failedidentityoperation",
    "notready",
    "operationpreempted",
    "longrunningoperationfailure",
    "transient",
];
const PASSING_PHRASES: [&str; 9] = [
    "try again later",
    "try again in",
    "try again after",
    "retry later",
    "retry after",
    "retry the request later",
    "invalid provisioning state",
    "not ready",
    "is being",
];

/// The members that may wrap an error, or hold further ones.
const HOLDERS: [&str; 9] = [
    "error",
    "errors",
    "errorresponse",
    "odata.error",
    "innererror",
    "details",
    "errordetails",
    "provisioningerror",
    "properties",
];

/// The errors in a body, outermost first.
pub(crate) struct Reason(Vec<Told>);

struct Told {
    code: Option<String>,
    message: Option<String>,
}

impl Reason {
    pub fn of(body: &Json) -> Self {
        let mut told = Vec::new();
        collect(body, &mut told);
        Self(told)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The outermost.
    pub fn code(&self) -> Option<&str> {
        self.0.iter().find_map(|told| told.code.as_deref())
    }

    /// Whether a code has one of these parts, which are in lower case.
    pub fn has_code(&self, parts: &[&str]) -> bool {
        self.0.iter().any(|told| contains(told.code.as_deref(), parts))
    }

    /// Whether a message has one of these phrases, which are in lower case.
    pub fn says(&self, phrases: &[&str]) -> bool {
        self.0.iter().any(|told| contains(told.message.as_deref(), phrases))
    }

    pub fn is_busy(&self) -> bool {
        !self.has_code(&["nonretryable", "notretryable"]) && (self.has_code(&BUSY_CODES) || self.says(&BUSY_PHRASES))
    }

    pub fn may_pass(&self) -> bool {
        // Services say "busy" with a bare `Conflict` too, and a name that is taken stays so.
        let is_bare_conflict = self.code().is_some()
            && self.0.iter().filter_map(|told| told.code.as_deref()).all(|code| code.eq_ignore_ascii_case("Conflict"))
            && !self.says(&["already", "not available", "cannot be", "not allowed", "not supported"]);
        is_bare_conflict || self.has_code(&PASSING_CODES) || self.says(&PASSING_PHRASES)
    }

    /// An error that tells `what` happened, then every code and message.
    pub fn error(&self, what: &str) -> Error {
        let line = |told: &Told| {
            [told.code.as_deref(), told.message.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(": ")
        };
        let mut lines: Vec<String> = self.0.iter().map(line).collect();
        lines.dedup();
        let message = if lines.is_empty() { format!("{what}.") } else { format!("{what}: {}", lines.join("\n")) };
        Error::new(message).with_code(self.code())
    }
}

fn contains(text: Option<&str>, parts: &[&str]) -> bool {
    text.map(str::to_lowercase).is_some_and(|text| parts.iter().any(|part| text.contains(part)))
}

fn collect(json: &Json, told: &mut Vec<Told>) {
    match json {
        Json::String(text) if !text.is_empty() => told.push(Told { code: None, message: Some(text.clone()) }),
        Json::Array(items) => items.iter().for_each(|item| collect(item, told)),
        Json::Object(_) => {
            let text = |name: &str| Reply::new(json).text(&format!("/{name}")).map(str::to_owned);
            let code = ["code", "errorCode"].into_iter().find_map(text);
            let message = ["message", "errorMessage", "statusMessage", "detail"].into_iter().find_map(text);
            told.extend((code.is_some() || message.is_some()).then_some(Told { code, message }));
            HOLDERS.iter().filter_map(|name| Reply::new(json).member(name)).for_each(|inner| collect(inner, told));
        }
        _ => {}
    }
}
