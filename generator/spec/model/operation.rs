use std::fmt;
use std::sync::Arc;

use arcstr::ArcStr;
use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{Origin, PathTemplate, SchemaId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Put,
    Get,
    Patch,
    Delete,
    Post,
    Head,
}

impl Method {
    pub const ALL: [Self; 6] = [Self::Put, Self::Get, Self::Patch, Self::Delete, Self::Post, Self::Head];

    /// In lower case, as in a spec. `Display` gives upper case, as on the wire.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Put => "put",
            Self::Get => "get",
            Self::Patch => "patch",
            Self::Delete => "delete",
            Self::Post => "post",
            Self::Head => "head",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.as_str().to_ascii_uppercase())
    }
}

#[derive(Debug, Clone)]
pub struct Operation {
    pub origin: Origin,
    pub method: Method,
    pub path: Arc<PathTemplate>,
    pub id: Option<String>,
    /// Only that of a POST is kept, where it tells what the action does.
    pub description: ArcStr,
    pub tags: Vec<CompactString>,
    /// The operation's own in the spec's order, then those of its path. The body is one of them.
    pub parameters: Vec<Arc<Parameter>>,
    pub responses: Vec<Response>,
    /// `x-ms-long-running-operation`.
    pub long_running: bool,
    /// `x-ms-pageable`.
    pub pageable: bool,
    /// Sorted by title.
    pub examples: Vec<ExampleRef>,
}

impl Operation {
    pub fn body(&self) -> Option<&Parameter> {
        self.parameters_in(ParameterLocation::Body).next()
    }

    pub fn parameters_in(&self, location: ParameterLocation) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().map(Arc::as_ref).filter(move |parameter| parameter.location == location)
    }

    pub fn path_parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters_in(ParameterLocation::Path).find(|parameter| parameter.name == name)
    }

    pub fn response(&self, status: u16) -> Option<&Response> {
        self.responses.iter().find(|response| response.status == Some(status))
    }

    /// The body of the first successful response that has one.
    pub fn success_schema(&self) -> Option<SchemaId> {
        let successes = self.responses.iter().filter(|response| matches!(response.status, Some(200..300)));
        successes.filter_map(|response| response.schema).next()
    }
}

#[derive(Debug, Clone)]
pub struct Parameter {
    /// Where it is defined, which for a shared parameter is outside the operation.
    pub origin: Origin,
    pub name: CompactString,
    pub location: ParameterLocation,
    pub required: bool,
    pub description: ArcStr,
    pub schema: SchemaId,
    /// `x-ms-skip-url-encoding`: the value may span several path segments.
    pub skip_url_encoding: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParameterLocation {
    Path,
    Query,
    Header,
    Body,
    Other,
}

#[derive(Debug, Clone)]
pub struct Response {
    /// `None` for `default`, which sorts last.
    pub status: Option<u16>,
    pub schema: Option<SchemaId>,
}

/// An entry of `x-ms-examples`.
#[derive(Debug, Clone)]
pub struct ExampleRef {
    pub title: String,
    /// Where the example is written: nearly always a whole file, which may be missing.
    pub target: Origin,
}
