//! Finds declarations in the SDKs' text. They are generated, so their layout is regular, and an audit looks into
//! thousands of their files, some of megabytes, which would take too long to parse.

use itertools::Itertools;
use regex::Regex;

macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {
        $(static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));)*
    };
}

pub(crate) use patterns;

pub fn captured<'t>(pattern: &Regex, text: &'t str) -> Option<&'t str> {
    Some(pattern.captures(text)?.get(1)?.as_str())
}

/// What follows a heading, up to the end of its declaration.
pub fn function<'t>(text: &'t str, heading: &str) -> Option<&'t str> {
    Some(text.split_once(heading)?.1.split_once("\n}")?.0)
}

/// The name and the type of each field of a struct.
pub fn struct_fields<'t>(text: &'t str, name: &str) -> impl Iterator<Item = (&'t str, &'t str)> + use<'t> {
    let lines = function(text, &format!("type {name} struct {{")).unwrap_or_default().lines();
    lines.filter(|line| !line.trim_start().starts_with("//")).filter_map(|line| line.split_whitespace().next_tuple())
}
