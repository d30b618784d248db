//! Tells from a file's text, without parsing it, that it can't describe any chosen type.

use itertools::Itertools;
use regex::bytes::{Regex, RegexBuilder};

use super::resources::IMPLICIT_NAMESPACE;
use crate::model::TypePatterns;

/// What follows a namespace that names a type: the rest of a path, which is a key, or the end of an enum's value.
/// Descriptions mention other services far more often.
const IN_PATH_OR_ENUM: &str = r#"(?:"|(?:[^"\\]|\\.)*"\s*:)"#;

/// Each of its searches must find something. The default lets every file pass.
#[derive(Default)]
pub struct Prefilter(Vec<Regex>);

impl Prefilter {
    pub fn new(patterns: &TypePatterns) -> Self {
        let Some(parts) = patterns.fixed_parts() else { return Self::default() };
        let is_written = |namespace: &&str| !namespace.eq_ignore_ascii_case(IMPLICIT_NAMESPACE);
        // Nearly every file holds the vendor's name, so only what follows it is worth a search.
        let distinctive = |namespace: &str| namespace[namespace.find('.').unwrap_or(0)..].to_owned();
        let namespaces = parts.iter().map(|(namespace, _)| Some(*namespace).filter(is_written).map(distinctive));
        let segments = parts.iter().map(|(_, segment)| segment.map(str::to_owned));
        Self([any_of(namespaces, IN_PATH_OR_ENUM), any_of(segments, "")].into_iter().flatten().collect())
    }

    pub fn passes(&self, text: &str) -> bool {
        self.0.iter().all(|search| search.is_match(text.as_bytes()))
    }
}

/// `None` unless every word is known.
fn any_of(words: impl Iterator<Item = Option<String>>, followed_by: &str) -> Option<Regex> {
    let words: Vec<String> = words.map(|word| word.filter(|word| word.is_ascii())).collect::<Option<_>>()?;
    let pattern = words.iter().unique().map(|word| regex::escape(word)).join("|");
    RegexBuilder::new(&format!("(?:{pattern}){followed_by}")).case_insensitive(true).unicode(false).build().ok()
}

#[test]
fn a_namespace_counts_in_a_path_or_an_enum_but_not_in_prose() {
    let prefilter = Prefilter::new(&TypePatterns::of_types([crate::model::TypeName::new("Contoso.Factory/widgets")]));
    assert!(prefilter.passes("{ \"/providers/contoso.factory/widgets/{name}\"\r\n : {} }"));
    assert!(prefilter.passes(r#"{ "\/providers\/Contoso.Factory\/widgets\/{name}": {} }"#));
    assert!(prefilter.passes(r#"{ "/providers/{namespace}/widgets/{name}": { "enum": ["Contoso.Factory"] } }"#));
    assert!(
        !prefilter
            .passes(r#"{ "description": "An ID with /providers/Contoso.Factory/widgets/one", "type": "string" }"#)
    );
}
