//! Text from a spec as Markdown that has no HTML, which registries don't show.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use crate::report::{inline_markdown, one_line};

/// The tags that stand within a line.
const INLINE: [&str; 9] = ["a", "b", "code", "em", "i", "span", "strong", "sup", "u"];

/// A spec's description without its formatting tags, and with the full stop that many lack.
pub fn sentence(description: &str) -> Option<String> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let names = "a|b|br|code|div|em|h[1-6]|i|li|ol|p|pre|span|strong|sup|table|td|th|tr|u|ul";
        Regex::new(&format!(r"(?i)</?({names})(\s[^<>]*=[^<>]*)?\s*/?>")).expect("a valid pattern")
    });
    let gap = |tag: &Captures| if INLINE.contains(&tag[1].to_ascii_lowercase().as_str()) { "" } else { " " };
    let text = TAG.replace_all(description, gap).split_whitespace().join(" ");
    let stop = if text.ends_with(['.', '?', '!', ':']) { "" } else { "." };
    (!text.is_empty()).then(|| prose(&text) + stop)
}

pub fn prose(text: &str) -> String {
    // What is inside these is escaped, and reads as well without them.
    inline_markdown(text).replace("<code>", "").replace("</code>", "")
}

/// Exactly this text: as code, unless a careless reader of Markdown could take a part of it for a tag or a link.
pub fn code(text: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"</?[A-Za-z]|\]\([a-z]+:").expect("a valid pattern"));
    if MARKUP.is_match(text) {
        return prose(text);
    }
    let text = one_line(text);
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

pub fn listed(values: &[impl AsRef<str>]) -> String {
    values.iter().map(|value| code(value.as_ref())).join(", ")
}
