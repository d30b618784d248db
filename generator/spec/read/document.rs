//! One parsed file, and the nodes inside it.

use std::fmt;

use arcstr::ArcStr;
use compact_str::ToCompactString;
use simd_json::ErrorType;

use super::json::{Json, Parsed};
use super::limits;
use super::tree::Tree;
use crate::spec::model::Origin;

/// A file that could not be read, and why.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub struct Unreadable {
    pub file: String,
    pub line: Option<usize>,
    pub cause: String,
}

impl miette::Diagnostic for Unreadable {}

impl Unreadable {
    pub(super) fn new(file: &str, cause: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line: None, cause: cause.into() }
    }

    pub(super) fn invalid_json(file: &str, text: &str, error: &serde_json::Error) -> Self {
        let cause = if Parsed::of(text.into()).is_err_and(|error| *error.error() == ErrorType::DepthLimitExceeded) {
            format!("it nests deeper than the limit of {} levels", limits::NESTING)
        } else {
            let (message, column) = (error.to_string(), error.column());
            let fault = message.trim_end_matches(&format!(" at line {} column {column}", error.line()));
            format!("it is not valid JSON: {fault}, at column {column}")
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
    pub file: ArcStr,
    pub dialect: Dialect,
    json: Parsed,
}

impl Document {
    pub fn parse(tree: &Tree, file: &str, text: Vec<u8>) -> Result<Self, Unreadable> {
        if is_yaml(file) {
            return Err(Unreadable::new(file, "it is YAML; convert it to JSON"));
        }
        // The fast parser overwrites its text, and its errors name no line.
        let json = Parsed::of(text).map_err(|error| {
            let located = tree.read_json(file).err();
            located.unwrap_or_else(|| Unreadable::new(file, format!("it is not valid JSON: {error}")))
        })?;
        let dialect = dialect(json.root()).map_err(|cause| Unreadable::new(file, cause))?;
        Ok(Self { file: file.into(), dialect, json })
    }

    pub fn root(&self) -> Node<'_> {
        Node { document: self, value: self.json.root(), origin: Origin::new(self.file.clone(), "") }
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

fn dialect(json: Json<'_>) -> Result<Dialect, String> {
    let declared = |key: &str| {
        let value = json.get(key)?;
        value.as_str().map(str::to_owned).or_else(|| Some(format!("{:.1}", value.to_value().as_f64()?)))
    };
    let unsupported = |format: String| Err(format!("it is {format}; only Swagger 2.0 and OpenAPI 3.0 are read"));
    match (declared("swagger"), declared("openapi")) {
        (Some(version), _) if version == "2.0" => Ok(Dialect::Swagger2),
        (Some(version), _) => unsupported(format!("Swagger {version}")),
        (_, Some(version)) if version.starts_with("3.0") => Ok(Dialect::OpenApi3),
        (_, Some(version)) => unsupported(format!("OpenAPI {version}")),
        _ if ["paths", "info"].iter().all(|key| json.get(key).is_some_and(Json::is_object)) => {
            Err("it has paths, but neither a `swagger` nor an `openapi` version".into())
        }
        _ => Ok(Dialect::Fragment),
    }
}

/// A JSON value that knows where it is.
#[derive(Clone)]
pub struct Node<'d> {
    pub document: &'d Document,
    pub value: Json<'d>,
    pub origin: Origin,
}

impl<'d> Node<'d> {
    pub fn child(&self, token: &str, value: Json<'d>) -> Self {
        self.descendant(&[token], value)
    }

    pub fn descendant(&self, tokens: &[&str], value: Json<'d>) -> Self {
        Self { document: self.document, value, origin: self.origin.descendant(tokens) }
    }

    pub fn raw(&self, key: &str) -> Option<Json<'d>> {
        self.value.get(key)
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        self.raw(key).map(|value| self.child(key, value))
    }

    pub fn text(&self, key: &str) -> Option<&'d str> {
        self.value.text(key)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.raw(key).and_then(Json::as_bool).unwrap_or(false)
    }

    pub fn description(&self) -> ArcStr {
        self.text("description").or_else(|| self.text("summary")).map(ArcStr::from).unwrap_or_default()
    }

    /// Empty for anything but an object.
    pub fn members(self) -> impl Iterator<Item = (&'d str, Self)> {
        self.value.entries().map(move |(key, value)| (key, self.child(key, value)))
    }

    /// Empty for anything but an array.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.value.items().enumerate().map(move |(index, value)| self.child(&index.to_compact_string(), value))
    }
}

/// The members of `value`, if it is an object.
pub fn entries<'d>(value: Option<Json<'d>>) -> impl Iterator<Item = (&'d str, Json<'d>)> {
    value.into_iter().flat_map(Json::entries)
}
