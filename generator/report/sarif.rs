//! SARIF 2.1.0, as GitHub code scanning takes it.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::{Finding, Level, Place, View};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const URI_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log(view: &View) -> Value {
    let findings = view.findings().unwrap_or_default();
    let rules = findings.iter().map(|finding| finding.rule.as_str());
    let rules = rules.unique().sorted().map(|id| rule(view, id));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.collect_vec(),
            }},
            "results": findings.iter().map(|finding| result(view, finding)).collect_vec(),
        }],
    })
}

fn rule(view: &View, id: &str) -> Value {
    match view.rules.iter().find(|rule| rule.id == id) {
        Some(rule) => json!({
            "id": id,
            "shortDescription": { "text": rule.summary },
            "fullDescription": { "text": rule.help },
            "help": { "text": rule.help },
        }),
        None => json!({ "id": id, "shortDescription": { "text": id.replace(['_', '-'], " ") } }),
    }
}

fn result(view: &View, finding: &Finding) -> Value {
    let level = match finding.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Info | Level::Note => "note",
    };
    let text = match &finding.fix {
        Some(fix) => format!("{}\nFix: {fix}", finding.headline()),
        None => finding.headline(),
    };
    let locations = finding.place.iter().map(|place| location(view, place));
    // The ids keep two related places on one line distinct, as the schema demands.
    let related = finding.related.iter().zip(1..).map(|(place, id)| {
        let mut location = location(view, place);
        location["id"] = json!(id);
        location
    });
    let properties: Map<_, _> = finding
        .facts()
        .chain([("grade", finding.grade)])
        .map(|(label, value)| (label.replace(' ', "_"), json!(value)))
        .collect();
    json!({
        "ruleId": finding.rule,
        "level": level,
        "message": message(&text),
        "locations": locations.collect_vec(),
        "relatedLocations": related.collect_vec(),
        "partialFingerprints": { "armsmith/v1": finding.fingerprint },
        "properties": properties,
    })
}

fn location(view: &View, place: &Place) -> Value {
    let uri = utf8_percent_encode(&view.repository_path(place), URI_PATH).to_string();
    let mut location = json!({ "physicalLocation": {
        "artifactLocation": { "uri": uri },
        "region": { "startLine": place.line.unwrap_or(1) },
    }});
    if !place.label.is_empty() {
        location["message"] = message(&place.label);
    }
    location
}

/// In a SARIF message, `[text](target)` is a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        let literal = text.replace('\\', r"\\");
        json!({ "text": literal.replace('[', r"\[").replace(']', r"\]") })
    } else {
        json!({ "text": text })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spec_text_is_neither_link_nor_placeholder_nor_bad_uri() {
        let log = log(&View::saying("é [a](b) {0}"));
        let location = &log["runs"][0]["results"][0]["locations"][0];
        assert_eq!(location["message"]["text"], r"é \[a\](b) {{0}}");
        assert_eq!(location["physicalLocation"]["artifactLocation"]["uri"], "%C3%A9%20%5Ba%5D%28b%29%20%7B0%7D");
    }
}
