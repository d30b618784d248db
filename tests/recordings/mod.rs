//! What reads recorded traffic. Here: `learn --recordings`, on episodes and on both kinds of cassette.

mod corpus;
mod gaps;
mod terraform;

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{self, Ran, armsmith, run};

const ID: &str = "/subscriptions/s/resourceGroups/g/providers/Contoso.Factory/widgets/w";

/// A method, a path, a request, a status and a reply.
type Exchange = (&'static str, &'static str, Value, u16, Value);

/// A create, a change in place, a refused change, and a change whose operation fails.
fn life() -> Vec<Exchange> {
    let widget = |size: &str, zone: &str| json!({ "tags": { "ann": "x" }, "properties": { "disk": { "size": size }, "zone": zone } });
    let mut first = widget("1", "a");
    json_patch::merge(
        &mut first,
        &json!({ "properties": { "script": "echo hunter2", "version": "6", "public": true } }),
    );
    let mut shown = widget("1", "a");
    shown["properties"]["version"] = json!("6.0");
    let refusal = json!({ "error": { "code": "PropertyChangeNotAllowed", "target": "zone" } });
    vec![
        ("PUT", ID, first, 201, shown.clone()),
        ("GET", ID, Value::Null, 200, shown),
        ("PUT", ID, widget("2", "a"), 200, widget("2", "a")),
        ("PUT", ID, widget("3", "b"), 409, refusal),
        ("PATCH", ID, json!({ "tags": { "ann": "y" } }), 202, Value::Null),
        ("GET", "/operations/1", Value::Null, 200, json!({ "status": "Failed" })),
    ]
}

const LEARNED: [&str; 4] = [
    "properties.disk.size create_only false *",
    "properties.script unreturned true 2024-01-01..2024-01-01",
    "properties.version rewritten longer *",
    "properties.zone create_only true 2024-01-01..2024-01-01",
];

fn episode() -> String {
    let steps = life().into_iter().map(|(method, path, request, status, reply)| {
        let role = if path == ID { "resource" } else { "poll" };
        json!({ "role": role, "method": method, "url": path, "request": request, "status": status, "reply": reply })
    });
    let steps = steps.collect_vec();
    json!({ "id": "one", "type": "Contoso.Factory/widgets", "api_version": "2024-01-01", "steps": steps }).to_string()
}

fn cassette(interaction: fn(&str, String, String, u16, String) -> String) -> String {
    let interactions = life().into_iter().map(|(method, path, request, status, reply)| {
        let url = format!("https://management.azure.com{path}?api-version=2024-01-01");
        interaction(method, url, request.to_string(), status, reply.to_string())
    });
    format!("version: 1\ninteractions:\n{}", interactions.collect::<String>())
}

const POLLING: &str = "    headers:\n      Azure-Asyncoperation:\n      - https://management.azure.com/operations/1\n";

fn vcrpy(method: &str, url: String, request: String, status: u16, reply: String) -> String {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(reply.as_bytes()).unwrap();
    let packed = format!("!!binary |\n        {}", STANDARD.encode(packed.finish().unwrap()));
    let (request, reply) =
        if method == "GET" { ("null".to_owned(), packed) } else { (format!("'{request}'"), format!("'{reply}'")) };
    format!(
        "- request:\n    body: {request}\n    method: {method}\n    uri: {url}\n  response:\n    body:\n      string: {reply}\n{POLLING}    status:\n      code: {status}\n      message: OK\n"
    )
}

fn go_vcr(method: &str, url: String, request: String, status: u16, reply: String) -> String {
    format!(
        "- id: 0\n  request:\n    body: '{request}'\n    url: {url}\n    method: {method}\n  response:\n    body: '{reply}'\n{POLLING}    status: {status} OK\n    code: {status}\n"
    )
}

fn learn(name: &str, contents: impl AsRef<[u8]>) -> (Ran, String) {
    let folder = tempfile::tempdir().unwrap();
    support::write(&folder.path().join("traffic").join(name), contents);
    support::write(&folder.path().join("traffic/workflow.yml"), "on: push\n");
    let ran = run(armsmith(folder.path()).args(["learn", "--recordings", "traffic", "--output", "facts.tsv"]));
    (ran, std::fs::read_to_string(folder.path().join("facts.tsv")).unwrap_or_default())
}

#[test]
fn every_format_gives_the_same_facts_and_no_recorded_value() {
    let mut compressed = Vec::new();
    lzma_rs::xz_compress(&mut episode().as_bytes(), &mut compressed).unwrap();
    let on_windows = |text: String| format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")).into_bytes();
    for (name, contents, source) in [
        ("a.jsonl", on_windows(episode()), "recording:one"),
        ("a.jsonl.xz", compressed, "recording:one"),
        ("cli/a.yaml", on_windows(cassette(vcrpy)), "recording:cli/a.yaml#1"),
        ("a.yml", cassette(go_vcr).into_bytes(), "recording:a.yml#1"),
    ] {
        let (ran, file) = learn(name, contents);
        ran.exits(0);
        let facts = file.lines().filter_map(|line| line.strip_prefix("Contoso.Factory/widgets\t"));
        let expected = LEARNED.map(|fact| format!("{fact} {source}"));
        assert_eq!(facts.map(|fact| fact.replace('\t', " ")).collect_vec(), expected, "{name}");
        assert!(!file.contains("hunter2") && !file.contains(".ann"), "{file}");
    }
}

#[test]
fn a_recording_that_cannot_be_read_is_named_with_the_place() {
    for (name, contents, cause) in [
        ("a.jsonl", episode() + "\n{", "line 2"),
        ("a.jsonl.xz", episode(), "a.jsonl.xz"),
        ("a.yaml", "interactions:\n- request: 1\n".to_owned(), "line 2"),
        ("a.txt", String::new(), "no recorded PUT"),
    ] {
        let (ran, file) = learn(name, contents);
        let error = ran.exits(2).stderr;
        assert!(error.contains("traffic") && error.contains(cause) && file.is_empty(), "{error}");
    }
}
