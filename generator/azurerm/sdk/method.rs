//! The HTTP request behind a client's method, in go-azure-sdk and in the two generations of SDK before it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::text::{captured, function, patterns, struct_fields};
use super::{GoType, Hop, IdType};
use crate::spec::model::{ApiVersion, Method};

patterns! {
    VERB = r"(?:http\.Method|autorest\.As)(Put|Patch|Delete|Get|Post)";
    WHOLE_PATH = r#"WithPathParameters\("([^"]+)""#;
    PATH_SUFFIX = r#"Sprintf\("%s([^"]+)", id\.ID\(\)"#;
    BODY_VARIABLE = r"(?:WithJSON|req\.Marshal)\(([A-Za-z0-9]+)\)";
    FIXED_VERSION = r#"const APIVersion = "([^"]+)""#;
    OPTION = r#"out\.Append\("([^"]+)", fmt\.Sprintf\("%v", \*o\.([A-Za-z0-9]+)\)"#;
    HEADING = r"func \(c ([A-Za-z0-9]+)\) ([A-Za-z0-9]+)\(ctx [^)]*\) \(result ([A-Za-z0-9]+), err error\) \{\s+opts := ";
}

/// What one function of any of the SDKs sends.
pub struct Request {
    pub verb: Option<Method>,
    /// The type of the ID that its path starts with, as the package writes it. The oldest SDK has no such types.
    pub id: Option<String>,
    /// What follows the ID, or else the whole path.
    pub path: String,
    pub body: Option<GoType>,
    /// Set where the function names its own, in place of the package's.
    pub version: Option<ApiVersion>,
    /// A data plane's host differs for each account.
    pub has_own_host: bool,
}

/// One method of a client of today's go-azure-sdk.
pub struct Operation {
    pub verb: Method,
    pub client: String,
    /// The type of its ID, as the package writes it.
    pub id: String,
    /// What it appends to the ID.
    pub suffix: String,
    pub call: Call,
}

/// How to call one operation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// The method that sees the operation through: `Get`, `CreateThenPoll`, `ListComplete`.
    pub method: String,
    /// It takes a callback too, and runs that before it polls.
    pub with_callback: Option<String>,
    /// The function that makes its default options, if it takes any.
    pub options: Option<String>,
    /// The fields of those options, by the names of their headers and query parameters.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, Hop>,
    pub body: Option<GoType>,
    pub reply: Option<GoType>,
    /// Set where the SDK has it elsewhere than the resource's PUT.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub home: Option<Home>,
}

/// The package and the client that have an operation, and the ID that it takes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Home {
    pub package: String,
    pub client: String,
    pub id: IdType,
}

impl Request {
    /// `source` is the function that builds it, from its parameters on.
    pub fn read(source: &str) -> Self {
        let verb = captured(&VERB, source).unwrap_or_default();
        let whole = captured(&WHOLE_PATH, source);
        Self {
            verb: Method::ALL.into_iter().find(|method| verb.eq_ignore_ascii_case(method.as_str())),
            id: parameter(source, "id").filter(|_| whole.is_none()).map(str::to_owned),
            path: whole.or_else(|| captured(&PATH_SUFFIX, source)).unwrap_or_default().to_owned(),
            body: captured(&BODY_VARIABLE, source).and_then(|name| parameter(source, name)).map(GoType::parse),
            version: captured(&FIXED_VERSION, source).map(ApiVersion::new),
            has_own_host: source.contains("WithCustomBaseURL"),
        }
    }
}

impl Operation {
    /// From the text of a `method_*.go` file.
    pub(super) fn read(text: &str) -> Option<Self> {
        let (_, [client, name, response]) = HEADING.captures(text)?.extract();
        let source = function(text, &format!(" {client}) {name}("))?;
        let Request { verb, id, path, body, .. } = Request::read(source);
        let variant =
            |ending: &str| Some(format!("{name}{ending}")).filter(|name| text.contains(&format!(" {client}) {name}(")));
        let reply = struct_fields(text, response).find(|(field, _)| *field == "Model");
        let options = parameter(source, "options");
        let parameters = OPTION.captures_iter(text).filter_map(|found| {
            let (_, [parameter, field]) = found.extract();
            let (_, go_type) = struct_fields(text, options?).find(|(own, _)| *own == field)?;
            Some((parameter.to_owned(), Hop { name: field.to_owned(), go_type: GoType::parse(go_type) }))
        });
        let call = Call {
            method: variant("ThenPoll").or_else(|| variant("Complete")).unwrap_or_else(|| name.to_owned()),
            with_callback: variant("CallbackThenPoll"),
            options: options.map(|options| format!("Default{options}")),
            parameters: parameters.collect(),
            body,
            reply: reply.map(|(_, go_type)| GoType::parse(go_type)),
            home: None,
        };
        Some(Self { verb: verb?, client: client.to_owned(), id: id?, suffix: path, call })
    }
}

impl Call {
    /// For a call that keeps its default options.
    pub(super) fn without_parameters(self) -> Self {
        Self { parameters: BTreeMap::new(), ..self }
    }

    /// Whether the method returns an error alone.
    pub fn polls(&self) -> bool {
        self.method.ends_with("ThenPoll")
    }

    /// Whether the method's result has `Items` rather than a `Model`.
    pub fn pages(&self) -> bool {
        self.method.ends_with("Complete")
    }
}

/// The type of a function's parameter.
fn parameter<'t>(source: &'t str, name: &str) -> Option<&'t str> {
    let (parameters, _) = source.split_once(')')?;
    parameters.split(", ").find_map(|parameter| parameter.strip_prefix(name)?.strip_prefix(' '))
}
