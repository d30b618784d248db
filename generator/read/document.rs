//! One parsed file, and the nodes inside it.

use std::fmt;
use std::sync::Arc;

use serde_json_borrow::{OwnedValue, Value};

use super::limits;
use crate::model::Origin;

/// A file that could not be read, and why.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, thiserror::Error, miette::Diagnostic)]
pub struct Unreadable {
    pub file: String,
    pub line: Option<usize>,
    pub cause: String,
}

impl Unreadable {
    pub(super) fn new(file: &str, cause: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line: None, cause: cause.into() }
    }

    pub(super) fn invalid_json(file: &str, error: &serde_json::Error) -> Self {
        let message = error.to_string();
        let cause = match message.split(" at line ").next().unwrap_or_default() {
            "recursion limit exceeded" => format!("it nests deeper than the limit of {} levels", limits::NESTING),
            fault => format!("it is not valid JSON: {fault}, at column {}", error.column()),
        };
        Self { line: Some(error.line()), ..Self::new(file, cause) }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "cannot read {}{line}: {}", self.file, self.cause)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Swagger2,
    OpenApi3,
    /// JSON that is no spec, though a spec may refer to parts of it.
    Fragment,
}

pub struct Document {
    pub file: Arc<str>,
    pub dialect: Dialect,
    json: OwnedValue,
}

impl Document {
    pub fn parse(file: &str, text: String) -> Result<Self, Unreadable> {
        if is_yaml(file) {
            return Err(Unreadable::new(file, "it is YAML; convert it to JSON"));
        }
        let json = OwnedValue::from_string(text).map_err(|error| {
            // The parser hides its position inside an I/O error.
            match error.get_ref().and_then(|inner| inner.downcast_ref()) {
                Some(error) => Unreadable::invalid_json(file, error),
                None => Unreadable::new(file, format!("it is not valid JSON: {error}")),
            }
        })?;
        let dialect = dialect(json.get_value()).map_err(|cause| Unreadable::new(file, cause))?;
        Ok(Self { file: file.into(), dialect, json })
    }

    pub fn root(&self) -> Node<'_> {
        Node { document: self, value: self.json.get_value(), origin: Origin::new(self.file.clone(), "") }
    }

    /// The object that holds the named schemas.
    pub fn definitions(&self) -> Option<Node<'_>> {
        self.root().get("definitions").or_else(|| self.root().get("components")?.get("schemas"))
    }

    /// Each URL template, with the object that holds its operations.
    pub fn paths(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        let sections = ["paths", "x-ms-paths"].into_iter().filter_map(|section| self.root().get(section));
        sections.flat_map(|section| section.members()).filter(|(path, _)| !path.starts_with("x-"))
    }

    pub fn version(&self) -> Option<&str> {
        self.root().get("info")?.text("version").map(str::trim).filter(|version| !version.is_empty())
    }
}

pub fn is_yaml(file: &str) -> bool {
    let extension = file.rsplit('.').next().unwrap_or_default();
    extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
}

fn dialect<'d>(json: &'d Value<'d>) -> Result<Dialect, String> {
    let declared = |key: &str| {
        let value = json.as_object()?.get(key)?;
        value.as_str().map(str::to_owned).or_else(|| Some(format!("{:.1}", value.as_f64()?)))
    };
    let unsupported = |format: String| Err(format!("it is {format}; only Swagger 2.0 and OpenAPI 3.0 are read"));
    match (declared("swagger"), declared("openapi")) {
        (Some(version), _) if version == "2.0" => Ok(Dialect::Swagger2),
        (Some(version), _) => unsupported(format!("Swagger {version}")),
        (_, Some(version)) if version.starts_with("3.0") => Ok(Dialect::OpenApi3),
        (_, Some(version)) => unsupported(format!("OpenAPI {version}")),
        _ if json.get("paths").is_object() && json.get("info").is_object() => {
            Err("it has paths, but neither a `swagger` nor an `openapi` version".into())
        }
        _ => Ok(Dialect::Fragment),
    }
}

/// A JSON value that knows where it is.
#[derive(Clone)]
pub struct Node<'d> {
    pub document: &'d Document,
    pub value: &'d Value<'d>,
    pub origin: Origin,
}

impl<'d> Node<'d> {
    /// Tells this node from any other, however it was reached.
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self.value).addr()
    }

    pub fn child(&self, token: &str, value: &'d Value<'d>) -> Self {
        self.descendant(&[token], value)
    }

    pub fn descendant(&self, tokens: &[&str], value: &'d Value<'d>) -> Self {
        Self { document: self.document, value, origin: self.origin.descendant(tokens) }
    }

    pub fn raw(&self, key: &str) -> Option<&'d Value<'d>> {
        self.value.as_object()?.get(key)
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        self.raw(key).map(|value| self.child(key, value))
    }

    pub fn text(&self, key: &str) -> Option<&'d str> {
        self.raw(key)?.as_str()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.raw(key).and_then(Value::as_bool).unwrap_or(false)
    }

    pub fn description(&self) -> Arc<str> {
        self.text("description").or_else(|| self.text("summary")).map(Arc::from).unwrap_or_default()
    }

    /// Empty for anything but an object.
    pub fn entries(&self) -> impl Iterator<Item = (&'d str, &'d Value<'d>)> + use<'d> {
        entries(Some(self.value))
    }

    pub fn members(self) -> impl Iterator<Item = (&'d str, Self)> {
        self.entries().map(move |(key, value)| (key, self.child(key, value)))
    }

    /// Empty for anything but an array.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let items = self.value.as_array().unwrap_or_default().iter().enumerate();
        items.map(move |(index, value)| self.child(&index.to_string(), value))
    }
}

/// The members of `value`, if it is an object.
pub fn entries<'d>(value: Option<&'d Value<'d>>) -> impl Iterator<Item = (&'d str, &'d Value<'d>)> {
    value.and_then(Value::as_object).into_iter().flat_map(|object| object.iter())
}
