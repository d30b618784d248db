//! Errors and warnings for the user, and the place in the configuration that they concern.

use std::fmt;

use crate::id::IdError;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed, in words for the user.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    code: Option<String>,
    status: Option<u16>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), code: None, status: None }
    }

    pub(crate) fn with_code(self, code: Option<&str>) -> Self {
        Self { code: code.map(str::to_owned), ..self }
    }

    pub(crate) fn with_status(self, status: u16) -> Self {
        Self { status: Some(status), ..self }
    }

    pub(crate) fn with_line(self, line: &str) -> Self {
        Self { message: format!("{}\n{line}", self.message), ..self }
    }

    /// The status of the reply that refused a request.
    pub(crate) fn status(&self) -> Option<u16> {
        self.status
    }

    /// Azure's error code, if the error is Azure's.
    pub fn code(&self) -> Option<&str> {
        self.code.as_deref()
    }

    /// Another library's error, with its chain of causes.
    pub(crate) fn caused_by(error: &(dyn std::error::Error + 'static)) -> Self {
        let mut message = error.to_string();
        for cause in std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string) {
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        Self::new(message)
    }
}

impl From<IdError> for Error {
    fn from(error: IdError) -> Self {
        Self::new(error.to_string())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Attribute(&'static str),
    Index(usize),
    Key(String),
}

/// A place in a resource's configuration.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Path(pub Vec<Step>);

impl Path {
    pub fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn attribute(&self, name: &'static str) -> Self {
        self.then(Step::Attribute(name))
    }

    /// The resource's own attribute that this lies in.
    pub fn top(&self) -> Option<&'static str> {
        self.names().next()
    }

    /// The path without its indexes and keys.
    pub fn address(&self) -> String {
        self.names().collect::<Vec<_>>().join(".")
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter_map(|step| match step {
            Step::Attribute(name) => Some(*name),
            _ => None,
        })
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Attribute(name) if position == 0 => f.write_str(name),
            Step::Attribute(name) => write!(f, ".{name}"),
            Step::Index(index) => write!(f, "[{index}]"),
            Step::Key(key) => write!(f, "[{key:?}]"),
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub is_error: bool,
    pub summary: String,
    pub detail: String,
    pub path: Path,
}

impl Diagnostic {
    pub fn error(summary: impl Into<String>, detail: impl ToString) -> Self {
        Self { is_error: true, summary: summary.into(), detail: detail.to_string(), path: Path::default() }
    }

    pub fn warning(summary: impl Into<String>, detail: impl ToString) -> Self {
        Self { is_error: false, ..Self::error(summary, detail) }
    }

    /// An error in the configuration. `problem` continues a sentence that starts with the path.
    pub fn invalid(path: &Path, problem: &str) -> Self {
        Self::error("Invalid configuration", format!("`{path}` {problem}.")).at(path)
    }

    pub fn at(self, path: &Path) -> Self {
        Self { path: path.clone(), ..self }
    }
}
