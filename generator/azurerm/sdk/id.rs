//! The SDK's resource ID types.

use std::collections::BTreeMap;

use heck::ToSnakeCase;
use serde::{Deserialize, Serialize};

use super::text::{captured, function, patterns, struct_fields};
use crate::spec::model::{PathTemplate, Segment};

patterns! {
    NAME = r"func \([a-z]+ \*?([A-Za-z0-9]+)\) Segments\(\)";
    SEGMENT = r#"resourceids\.([A-Za-z]+)Segment\("[^"]*", (?:"([^"]*)")?"#;
    FORMAT = r#"fmtString := "([^"]+)""#;
    FUNCTION = r"\nfunc ([A-Za-z0-9]+)\(";
}

/// An ID's struct and its functions. Those of `commonids` have that qualifier; the package's own have none.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct IdType {
    pub name: String,
    /// With the struct's fields as parameters, in the constructor's order. `{+Scope}` spans segments.
    pub path: String,
    pub new: String,
    pub parse: String,
    pub parse_insensitively: String,
    pub validate: String,
    /// The enum of each field that is not a string.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub enums: BTreeMap<String, String>,
}

impl IdType {
    /// The ID that a file declares, if any.
    pub(super) fn read(text: &str, qualifier: &str) -> Option<Self> {
        let name = captured(&NAME, text)?;
        let function = |prefix: &str, insensitive: bool| {
            let mut names = FUNCTION.captures_iter(text).map(|found| found.extract::<1>().1[0]);
            let found =
                names.find(|name| name.starts_with(prefix) && name.ends_with("Insensitively") == insensitive)?;
            Some(format!("{qualifier}{found}"))
        };
        let enums = struct_fields(text, name).filter(|(_, kind)| *kind != "string");
        let enums = enums.map(|(field, kind)| (field.to_owned(), format!("{qualifier}{kind}")));
        Some(Self {
            name: format!("{qualifier}{name}"),
            path: path(text, name)?,
            new: function("New", false)?,
            parse: function("Parse", false)?,
            parse_insensitively: function("Parse", true)?,
            validate: function("Validate", false)?,
            enums: enums.collect(),
        })
    }

    pub fn segments(&self) -> Vec<Segment> {
        PathTemplate::parse(&self.path).segments
    }

    pub fn has_scope(&self) -> bool {
        self.path.contains("{+")
    }

    /// What it is the ID of, in snake_case: `storage_account`.
    pub fn noun(&self) -> String {
        self.name.rsplit('.').next().unwrap_or_default().trim_end_matches("Id").to_snake_case()
    }

    /// Whether a name ends in its noun, as `delegated_subnet` does in `subnet`.
    pub fn is_meant_by(&self, name: &str) -> bool {
        name.strip_suffix(&self.noun()).is_some_and(|start| start.is_empty() || start.ends_with('_'))
    }

    /// The fields of its struct, in the constructor's order.
    pub fn fields(&self) -> Vec<String> {
        let field = |segment| match segment {
            Segment::Parameter(field) => Some(field.trim_start_matches('+').to_owned()),
            Segment::Literal(_) => None,
        };
        self.segments().into_iter().filter_map(field).collect()
    }

    /// Whether segments of this ID, or of what follows it, are those of the spec. The SDK turns a parameter with one
    /// possible value into a literal, and a choice of literals into an enum.
    pub(super) fn spells(&self, own: &[Segment], spec: &[Segment], fixed: &BTreeMap<String, String>) -> bool {
        let agree = |(own, spec): (&Segment, &Segment)| match (own, spec) {
            (Segment::Literal(_), Segment::Parameter(name)) => {
                fixed.get(name.as_str()).is_some_and(|value| own.is(value))
            }
            (Segment::Literal(text), _) => spec.is(text),
            (Segment::Parameter(field), Segment::Literal(_)) => self.enums.contains_key(field.as_str()),
            (Segment::Parameter(_), Segment::Parameter(_)) => true,
        };
        own.len() == spec.len() && own.iter().zip(spec).rev().all(agree)
    }
}

/// What the ID type `name` prints, with `%s` for each field, if this text declares it.
pub(super) fn format_string<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    captured(&FORMAT, function(text, &format!(" {name}) ID() string"))?)
}

/// Its path, with the name of each field.
fn path(text: &str, name: &str) -> Option<String> {
    let mut fields = struct_fields(text, name).map(|(field, _)| field);
    let segments = SEGMENT.captures_iter(function(text, &format!(" {name}) Segments()"))?).map(|found| {
        Some(match &found[1] {
            "Static" | "ResourceProvider" => format!("/{}", found.get(2)?.as_str()),
            "Scope" => format!("/{{+{}}}", fields.next()?),
            _ => format!("/{{{}}}", fields.next()?),
        })
    });
    segments.collect()
}
