//! The ways in which one text is written as another: those that keep its meaning, and those that only may.

use azure_core::time::{OffsetDateTime, parse_rfc3339};
use url::Url;

use crate::id::is_resource_id;
use crate::model::Json;

/// Nearly every region's name has one of these.
const COMPASS: [&str; 5] = ["north", "south", "east", "west", "central"];

/// Whether both are one time, duration or web address. Specs often lack the `format`, so the texts decide.
pub(super) fn same_by_format(left: &str, right: &str) -> bool {
    fn both<T: PartialEq>(left: &str, right: &str, parse: fn(&str) -> Option<T>) -> bool {
        parse(left).is_some_and(|left| Some(left) == parse(right))
    }
    both(left, right, instant) || both(left, right, duration) || both(left, right, web_address)
}

/// Services leave the zone out of a time in UTC.
fn instant(text: &str) -> Option<OffsetDateTime> {
    parse_rfc3339(text).or_else(|_| parse_rfc3339(&format!("{text}Z"))).ok()
}

/// An ISO 8601 duration in months and seconds, since months differ in length.
fn duration(text: &str) -> Option<(f64, f64)> {
    let sum = |part: &str, units: &[(char, f64, f64)]| {
        part.split_inclusive(char::is_alphabetic).try_fold((0.0, 0.0), |(months, seconds), term| {
            let (amount, (_, in_months, in_seconds)) =
                units.iter().find_map(|unit| Some((term.strip_suffix(unit.0)?.parse::<f64>().ok()?, unit)))?;
            Some((months + amount * in_months, seconds + amount * in_seconds))
        })
    };
    let terms = text.strip_prefix('P').filter(|terms| terms.len() > 1)?;
    let (date, time) = terms.split_once('T').unwrap_or((terms, ""));
    let (months, days) = sum(date, &[('Y', 12.0, 0.0), ('M', 1.0, 0.0), ('W', 0.0, 604_800.0), ('D', 0.0, 86_400.0)])?;
    Some((months, days + sum(time, &[('H', 0.0, 3600.0), ('M', 0.0, 60.0), ('S', 0.0, 1.0)])?.1))
}

fn web_address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && !text.contains(char::is_whitespace))
}

/// Whether both name one region: `(US) Central US (Stage)` is `centralusstage`.
pub(super) fn same_region(left: &str, right: &str) -> bool {
    let name = |text: &str| {
        let text = text.strip_prefix('(').and_then(|rest| rest.split_once(')')).map_or(text, |(_, name)| name);
        text.replace([' ', '(', ')'], "").to_lowercase()
    };
    name(left) == name(right)
}

/// Whether the text could be a region's short name or its display name.
pub(super) fn looks_like_region(text: &str) -> bool {
    text.len() < 40 && text.chars().all(|c| c.is_ascii_alphanumeric() || " ()".contains(c))
}

/// Whether one is a region's short name and the other its display name, whatever holds them.
fn is_region_renamed(left: &str, right: &str) -> bool {
    let is_short = |text: &str| {
        let text = text.to_lowercase();
        text.chars().all(|c| c.is_ascii_alphanumeric())
            && COMPASS.iter().any(|word| text.contains(word) && text != *word)
    };
    (is_short(left) || is_short(right)) && same_region(left, right)
}

/// Whether two texts differ only in ways that services are free with: letter case, white space, a last `/`, a
/// version's `.0`, or the order of JSON's members. It may still be a change that the user means.
pub(super) fn is_respelling(left: &str, right: &str) -> bool {
    let plain = |text: &str| {
        let sorted = serde_json::from_str::<Json>(text).ok().filter(|json| json.is_object() || json.is_array());
        let text: String = sorted.map_or(text.to_owned(), |json| json.to_string()).split_whitespace().collect();
        text.trim_end_matches('/').trim_end_matches(".0").to_lowercase()
    };
    plain(left) == plain(right)
}

/// Whether `got` is `sent` as a service may rewrite it: respelled, or in a longer form, as an ID is of a name.
pub(super) fn resembles(sent: &str, got: &str) -> bool {
    let (part, whole) = (words(sent), words(got.strip_prefix('v').unwrap_or(got)));
    is_respelling(sent, got)
        || !part.is_empty() && whole.windows(part.len()).any(|run| run == part)
        || !part.is_empty() && got.strip_prefix(sent).is_some_and(|rest| rest.starts_with(char::is_uppercase))
        || is_evidently(sent, got)
}

/// Whether `got` can only be `sent`, wherever the two stand: a name and its ID, a region's two names, or one document
/// laid out in two ways.
pub(super) fn is_evidently(sent: &str, got: &str) -> bool {
    let is_document = sent.trim_start().starts_with(['<', '{', '[']);
    let marks = |text: &str| text.split_whitespace().collect::<String>();
    is_name_of(sent, got)
        || is_name_of(got, sent)
        || is_region_renamed(sent, got)
        || is_document && marks(sent) == marks(got)
}

/// Whether `got` is the version `sent`, or a release of it.
pub(super) fn is_release_of(sent: &str, got: &str) -> bool {
    let rest = got.strip_prefix(sent).or_else(|| got.strip_prefix('v')?.strip_prefix(sent));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn is_name_of(name: &str, id: &str) -> bool {
    is_resource_id(id) && id.rsplit('/').next().is_some_and(|last| last.eq_ignore_ascii_case(name))
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
