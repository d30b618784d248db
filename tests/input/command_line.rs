//! What every command owes its user: help, suggestions and quiet exits.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Ran, armsmith, run, samples};

fn on_samples(arguments: &[&str]) -> Ran {
    run(armsmith(&samples()).args(arguments).args(["--specs", "."]))
}

#[test]
fn every_command_has_help_with_an_example() {
    let help = on_samples(&["--help"]).exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.len() > 10, "{help}");
    for command in commands.into_iter().filter(|command| !["help", ""].contains(command)) {
        assert!(on_samples(&[command, "--help"]).exits(0).stdout.contains("Example"), "{command}");
    }
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(on_samples(&["completions", shell]).exits(0).stdout.contains("all-versions"), "{shell}");
    }
}

#[test]
fn a_typo_gets_a_suggestion() {
    for (arguments, suggestion) in [
        (["scan", "Microsoft.EventHubs"], "`Microsoft.EventHub`"),
        (["explain", "microsoft.eventhub/namespace"], "`Microsoft.EventHub/namespaces`"),
        (["explain", "Microsoft.EventHub/namespaces@2024-01-02"], "2024-01-01"),
        (["explain", "unamed-enum"], "`unnamed-enum`"),
    ] {
        let stderr = on_samples(&arguments).exits(2).stderr;
        assert!(stderr.contains(suggestion) && !stderr.contains('\x1b'), "{stderr}");
    }
}

#[test]
fn explain_cites_lines_and_says_when_each_feature_arrived() {
    let explanation = on_samples(&["explain", "Microsoft.EventHub/namespaces", "--format", "json"]).exits(0).json();
    let fact = &explanation["evidence"][1]["facts"][0];
    let source = std::fs::read_to_string(samples().join(fact["file"].as_str().unwrap())).unwrap();
    assert!(source.lines().nth(fact["line"].as_u64().unwrap() as usize - 1).unwrap().contains("\"keyName\""));
    assert_eq!(
        explanation["features"].as_array().unwrap()[2..],
        [
            json!({ "feature": "cmk", "first_preview": "2018-01-01-preview", "first_stable": "2024-01-01" }),
            json!({ "feature": "cmk_identity", "first_preview": null, "first_stable": "2024-01-01" }),
        ]
    );
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = run(armsmith(&samples()).args(["scan", "--specs", "."]).stdout(writer).stderr(Stdio::piped()));
    assert_eq!(ran.exits(0).stderr, "");
}
