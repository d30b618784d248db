//! `gaps --recordings`, and a replay that has nothing to run.

use serde_json::{Value, json};

use crate::generate::project::Project;
use crate::support;

/// A project with the samples' Event Hub, and an episode whose reply has an identity and more.
fn project(version: &str) -> Project {
    let project =
        Project::generate("arm", &support::samples(), &["Microsoft.EventHub/namespaces/eventhubs@2024-01-01"]);
    let reply =
        json!({ "identity": { "type": "SystemAssigned", "principalId": "p" }, "properties": { "token": "hunter2" } });
    let steps =
        json!([{ "role": "resource", "method": "PUT", "url": "/x", "status": 200, "request": {}, "reply": reply }]);
    let episode = json!({ "id": "one", "type": "Microsoft.EventHub/namespaces/eventhubs", "api_version": version, "steps": steps });
    support::write(&project.workspace().join("../a.jsonl"), episode.to_string());
    project
}

#[test]
fn what_a_reply_has_and_the_spec_lacks_is_a_gap_whose_fix_gives_the_resource_its_identity() {
    let project = project("2024-01-01");
    let findings = || {
        let report = project.armsmith(&["gaps", "--recordings", "a.jsonl", "--format", "json"]).json();
        let of_replies = |gap: &&Value| gap["rule"].as_str().unwrap().starts_with("reply-");
        report["gaps"].as_array().unwrap().iter().filter(of_replies).cloned().collect::<Vec<_>>()
    };
    let found = findings();
    let rules: Vec<_> = found.iter().map(|gap| &gap["rule"]).collect();
    assert_eq!(rules, ["reply-reveals-feature", "reply-unknown-property"]);
    assert!(!json!(found).to_string().contains("hunter2"));

    for gap in &found {
        project
            .armsmith(&["gaps", "--recordings", "a.jsonl", "--apply-fix", gap["fingerprint"].as_str().unwrap()])
            .exits(0);
    }
    assert_eq!(findings(), [Value::Null; 0]);
    project.armsmith(&["regen"]).exits(0);
    assert!(project.read("../armsmith.lock").contains("SystemAssigned"));
}

#[test]
fn a_replay_with_no_episode_of_the_projects_versions_says_what_to_add() {
    let told = project("2021-11-01").armsmith(&["verify", "--recordings", "a.jsonl"]).exits(2).stderr;
    assert!(told.contains("eventhubs@2021-11-01"), "{told}");
}
