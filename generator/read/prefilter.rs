//! Tells from a file's text, without parsing it, that it can't describe any chosen type.

use itertools::Itertools;
use regex::bytes::{Regex, RegexBuilder};

use super::resources::IMPLICIT_NAMESPACE;
use crate::model::TypePatterns;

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
        Self([any_of(namespaces), any_of(segments)].into_iter().flatten().collect())
    }

    pub fn passes(&self, text: &str) -> bool {
        self.0.iter().all(|search| search.is_match(text.as_bytes()))
    }
}

/// `None` unless every word is known.
fn any_of(words: impl Iterator<Item = Option<String>>) -> Option<Regex> {
    let words: Vec<String> = words.map(|word| word.filter(|word| word.is_ascii())).collect::<Option<_>>()?;
    let pattern = words.iter().unique().map(|word| regex::escape(word)).join("|");
    RegexBuilder::new(&pattern).case_insensitive(true).unicode(false).build().ok()
}
