//! `verify --recordings`, on a cassette of the samples' Event Hub namespace.

use itertools::Itertools;
use serde_json::{Value, json};

use super::go_vcr;
use crate::generate::project::Project;
use crate::support;

const SECRET: &str = "s3cr3t-Value";

/// The interactions of one namespace: a method, a request, a status and a reply each.
fn life(name: &str, steps: Vec<(&str, Value, u16, Value)>) -> String {
    let id = format!(
        "/subscriptions/12345678-0000-4000-8000-000000000000/resourceGroups/g/providers/Microsoft.EventHub/namespaces/{name}"
    );
    let interactions = steps.into_iter().map(|(method, request, status, reply)| {
        let url = format!("https://management.azure.com{id}?api-version=2024-01-01");
        let [request, reply] =
            [request, reply].map(|body| if body.is_null() { String::new() } else { body.to_string() });
        go_vcr(method, url, request, status, reply).replace(super::POLLING, "")
    });
    interactions.collect()
}

fn cassette() -> String {
    let sent = |tls: &str| json!({ "location": "westus2", "tags": { "note": SECRET }, "properties": { "minimumTlsVersion": tls } });
    let shown = |tls: &str| json!({ "location": "West US 2", "tags": { "NOTE": SECRET, "added": "x" }, "properties": { "minimumTlsVersion": tls } });
    let refusal = |code: &str, message: &str| json!({ "error": { "code": code, "message": message } });
    let sound = life(
        "sound-one",
        vec![
            ("PUT", sent("1.1"), 409, refusal("Conflict", "The namespace is busy.")),
            ("PUT", sent("1.1"), 200, shown("1.1")),
            ("GET", Value::Null, 200, shown("1.1")),
            ("PUT", sent("1.0"), 400, refusal("TlsTooOld", &format!("Not with {SECRET}."))),
            ("PUT", sent("1.2"), 200, shown("1.2")),
            ("DELETE", Value::Null, 200, Value::Null),
            ("GET", Value::Null, 404, Value::Null),
        ],
    );
    let stubborn = life(
        "stubborn",
        vec![
            ("PUT", sent("1.1"), 400, refusal("NoQuota", &format!("No room for {SECRET}, sorry."))),
            ("PUT", sent("1.1"), 200, shown("1.1")),
            ("PUT", sent("1.2"), 200, shown("1.1")),
        ],
    );
    format!("version: 1\ninteractions:\n{sound}{stubborn}")
}

#[test]
#[ignore = "needs terraform"]
fn a_cassette_is_replayed_and_judged_and_its_values_reach_no_report() {
    let project = Project::to_build("replayed", &support::samples(), &["Microsoft.EventHub/namespaces@2024-01-01"]);
    support::write(&project.workspace().join("../cassettes/a.yaml"), cassette());
    let verify =
        |flags: &[&str]| project.armsmith(&[&["verify", "--recordings", "cassettes"], flags].concat()).exits(1);
    let report = verify(&["--format", "json"]).json();

    let failed = |result: &Value| {
        let checks = result["checks"].as_array().unwrap().iter().filter(|check| !check["failure"].is_null());
        checks.map(|check| format!("{} {}", check["stage"].as_str().unwrap(), check["step"])).join(", ")
    };
    // Only a write of our own shows that the added tag is Azure's.
    assert_eq!(failed(&report["results"][0]), "import 0", "{report:#}");
    assert_eq!(failed(&report["results"][1]), "retry 0, import 0, update 2, plan 2", "{report:#}");
    for (stage, count, of) in
        [("retry", 1, 2), ("refusal", 2, 2), ("drift", 2, 2), ("deleted", 1, 1), ("destroy", 1, 1)]
    {
        assert_eq!(report["stages"][stage], json!({ "count": count, "of": of }), "{stage}");
    }
    assert_eq!(report["made_up"]["not_found"], 2);

    let text = verify(&["--resume"]);
    assert!(!text.stderr.contains("Ran ") && text.stdout.contains("NoQuota"), "{}{}", text.stdout, text.stderr);
    for told in [report.to_string(), text.stdout, text.stderr, project.read("target/replay.json")] {
        assert!(!told.contains("s3cr3t") && !told.contains("12345678"), "{told}");
    }
}
