//! One self-contained page. The report travels as JSON, which the page's script shows as text only.

use askama::Template;
use base64::Engine;
use itertools::Itertools;
use miette::{IntoDiagnostic, Result};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Block, Finding, Obstacle, Timeline, View};

const SCRIPT: &str = include_str!("../../templates/report/page.js");
const STYLE: &str = include_str!("../../templates/report/page.css");

#[derive(Template)]
#[template(path = "report/page.html")]
struct Page<'a> {
    view: &'a View,
    data: String,
    style: String,
    script: String,
    script_hash: String,
}

pub fn render(view: &View) -> Result<String> {
    // A browser hashes the script after it has turned each CRLF into LF.
    let script = SCRIPT.replace('\r', "");
    let page = Page {
        view,
        data: data(view).to_string().replace('<', r"\u003c"),
        style: STYLE.replace('\r', ""),
        script_hash: base64::prelude::BASE64_STANDARD.encode(Sha256::digest(&script)),
        script,
    };
    Ok(page.render().into_diagnostic()? + "\n")
}

fn data(view: &View) -> Value {
    // One gap recurs in many types and versions, so each is written once and then named by its index.
    let milestones = view.timelines.iter().flat_map(|timeline| &timeline.milestones);
    let obstacles = milestones.flat_map(|milestone| &milestone.obstacles).unique().collect_vec();
    let indexes = obstacles.iter().copied().zip(0..).collect();
    json!({
        "findings": view.findings().map(|findings| findings.iter().map(finding).collect_vec()),
        "facets": view.timelines.iter().take(1).flat_map(|first| &first.facets).map(|(label, _)| label).collect_vec(),
        "types": view.timelines.iter().map(|entry| timeline(entry, &indexes)).collect_vec(),
        "obstacles": obstacles,
        "appendices": view.blocks.iter().tuple_windows().filter_map(appendix).collect_vec(),
    })
}

/// A table under a heading of its own.
fn appendix(blocks: (&Block, &Block)) -> Option<Value> {
    let (Block::Heading(name), Block::Table(table)) = blocks else { return None };
    Some(json!({ "name": name.to_lowercase(), "columns": table.columns, "rows": table.rows }))
}

fn finding(finding: &Finding) -> Value {
    let places = finding.place.iter().chain(&finding.related);
    json!({
        "level": finding.level,
        "grade": finding.grade,
        "rule": finding.rule,
        "subject": finding.subject,
        "message": finding.message,
        "places": places.map(|place| [place.position(), place.label.clone()]).collect_vec(),
        "facts": finding.facts().chain([("fingerprint", finding.fingerprint.as_str())]).collect_vec(),
    })
}

fn timeline(timeline: &Timeline, indexes: &FxHashMap<&Obstacle, usize>) -> Value {
    let milestones = timeline.milestones.iter().map(|milestone| {
        let obstacles = milestone.obstacles.iter().map(|obstacle| indexes[obstacle]).collect_vec();
        json!([milestone.version, milestone.preview, milestone.features, obstacles])
    });
    json!({
        "name": timeline.type_name,
        "version": timeline.version,
        "facets": timeline.facets.iter().map(|(_, value)| value).collect_vec(),
        "milestones": milestones.collect_vec(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spec_text_cannot_open_or_close_an_element() {
        let page = render(&View::saying("</script><img src=x><!--")).unwrap();
        assert_eq!(page.matches("</script>").count(), 2);
        assert!(!page.contains("<img") && !page.contains("<!--"));
    }
}
