//! What names, descriptions and comments say of a property or a value.

use std::sync::LazyLock;

use heck::ToSnakeCase;
use itertools::Itertools;
use regex::bytes::Regex;

fn compile(alternatives: &[&str]) -> Regex {
    Regex::new(&format!("(?i-u){}", alternatives.join("|"))).expect("a valid pattern")
}

static RETIRED: LazyLock<Regex> = LazyLock::new(|| {
    compile(&[
        r"(^|[.,:;(\[*-])\s*(deprecated|obsolete|retired)\b",
        r"\b(is|are|been|be|being|now|marked as) (deprecated|obsolete|obsoleted|retired)\b",
        r"[(\[](internal|reserved)[)\]]|^\W*(reserved|internal|unused)\W*$",
        r"\breserved (for (\w+ )?(future|internal)|(property|field|value)\b)",
        r"\b(this|it|property|field|value) is reserved\b",
        r"\b(internal (use|usage|only|purpose|property|field)|used internally|for future use|for microsoft use)",
        r"\b(do not|don't|should not be) used?(\s*[.,;!]|\s*$| this)",
        r"\bno longer (used|in use|supported|needed|has any effect)",
        r"(^|[.,:;(]\s*|\b(this|it|property|field|value) is )(currently )?not (currently |yet )?(in use|used|implemented|supported)( yet| currently| anymore)?\s*([.,;!)]|$)",
        r"\bbackwards?.compatib",
    ])
});

static OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
    compile(&[
        r"(^|[.,:;(\[-])\s*(read.?only|output.only)\s*([.,:;)\]-]|$)",
        r"\b(is|it's) (an? )?read.?only( (property|field|value))?\s*([.,;]|$| and)",
        r"\b(system|server|service|auto).?(generated|populated|assigned) (unique|id|guid|value|property|field)\b",
        r"\b(set|populated|filled( in)?|generated|assigned|computed) by the (server|service|system|platform|resource provider)\s*([.,;]|$)",
        r"^gets (the|a|an|list)\b|^(the )?current\b|\bread.only information\b",
    ])
});

static EXCUSE: LazyLock<Regex> = LazyLock::new(|| {
    compile(&[r"support|deprecat|retire|\bonly\b|\bnot\b|n't\b|intentional|omit|exclud|remov|preview|invalid"])
});

/// Whether a description calls its subject deprecated, internal or reserved.
pub fn is_retired(description: &str) -> bool {
    RETIRED.is_match(description.as_bytes())
}

/// Whether a property is something that the service reports, though not every spec marks that read-only.
pub fn is_output<'v>(name: &str, description: &str, values: impl Iterator<Item = &'v str>) -> bool {
    const EVENTS: [&str; 7] = ["created", "creation", "modified", "updated", "changed", "deleted", "deletion"];
    const STAMPS: [&str; 9] = ["at", "on", "by", "time", "date", "timestamp", "utc", "type", "datetime"];
    const SWITCHES: [&str; 5] = ["enabled", "disabled", "on", "off", "down"];
    let (words, values) = (words(name), values.map(folded).collect_vec());
    let words = words.iter().map(String::as_str).collect_vec();
    let is_named_so = match words[..] {
        [.., "on", "error" | "errors"] => false,
        [.., "etag" | "error" | "errors" | "statuses"]
        | [.., "e", "tag"]
        | ["system", "data"]
        | ["resource", "guid"] => true,
        [.., "provisioning", _] => words.ends_with(&["state"]) || words.ends_with(&["status"]),
        [.., "state" | "status"] => !values.iter().any(|value| SWITCHES.contains(&value.as_str())),
        ["is", event] => EVENTS.contains(&event),
        ["current" | "effective" | "used", ..] => true,
        ["last", ref rest @ ..] => rest.iter().any(|word| EVENTS.contains(word) || STAMPS.contains(word)),
        [.., last] if EVENTS.contains(&last) => words.len() == 1 || STAMPS.contains(&words[0]),
        [first, ref rest @ ..] => EVENTS.contains(&first) && rest.iter().all(|word| STAMPS.contains(word)),
        [] => false,
    };
    // "Read-only" may be what the property chooses.
    let is_about_access = values.iter().chain([&folded(name)]).any(|text| text.contains("readonly"));
    is_named_so || (!is_about_access && OUTPUT.is_match(description.as_bytes()))
}

/// Whether a name is more often that of something reported than of a setting. For where no spec can tell.
pub fn may_be_output(name: &str) -> bool {
    words(name).last().is_some_and(|last| ["info", "at", "time", "date"].contains(&last.as_str()))
        || is_output(name, "", std::iter::empty())
}

/// Whether a configuration has no need to say a value: a reply holds it where nothing was chosen, or the provider has
/// users say it by leaving the argument out.
pub fn is_unsaid(value: &str, is_optional: bool) -> bool {
    const PLACEHOLDERS: [&str; 7] = ["", "unknown", "notspecified", "unspecified", "undefined", "invalid", "notset"];
    const BY_OMISSION: [&str; 5] = ["none", "off", "default", "disabled", "notconfigured"];
    let value = folded(value);
    PLACEHOLDERS.contains(&value.as_str()) || (is_optional && BY_OMISSION.contains(&value.as_str()))
}

/// Whether a comment on an argument accounts for one of the values that it lacks. If it names none, it may speak of all.
pub fn excuses(comment: &str, value: &str, lacking: &[String]) -> bool {
    mentions(comment, value) || (EXCUSE.is_match(comment.as_bytes()) && !lacking.iter().any(|it| mentions(comment, it)))
}

/// Whether a sentence that names the value calls it deprecated.
pub fn retires(description: &str, value: &str) -> bool {
    description.split_inclusive(". ").any(|sentence| mentions(sentence, value) && is_retired(sentence))
}

/// As a word, as the end of a constant's name, or in prose by its first words: "Ultra SSDs" for `UltraSSD_LRS`.
fn mentions(text: &str, value: &str) -> bool {
    let head = value.split_once('_').map(|(head, _)| head).filter(|head| words(head).len() > 1).map(folded);
    let mut words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"_-".contains(letter));
    words.any(|word| folded(word).ends_with(&folded(value))) || head.is_some_and(|head| folded(text).contains(&head))
}

/// A name without what Go's and JSON's spellings differ in.
pub fn folded(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

pub fn words(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').map(str::to_owned).collect()
}

/// The first few, as code.
pub fn listed(names: &[String]) -> String {
    some_of(&names.iter().map(|name| format!("`{name}`")).collect_vec(), ", ")
}

pub fn some_of(items: &[String], separator: &str) -> String {
    const MOST: usize = 4;
    let rest = items.len().checked_sub(MOST).filter(|rest| *rest > 0).map(|rest| format!("and {rest} more"));
    items.iter().take(MOST).chain(&rest).join(separator)
}

/// The provider drops old versions of TLS as Azure retires them, and the specs keep them.
pub fn is_outdated(property: &str, value: &str, taken: &[String]) -> bool {
    let digits = |value: &str| value.chars().filter(char::is_ascii_digit).collect::<String>();
    let is_tls = folded(property).contains("tls") || folded(value).starts_with("tls");
    is_tls
        && taken.iter().map(|own| digits(own)).filter(|own| !own.is_empty()).min().is_some_and(|it| digits(value) < it)
}
