//! The generated pages, against the provider that they describe.

use std::fs;

use crate::support::run;
use crate::terraform::harness::Case;

on_both!(every_example_is_formatted_valid_and_has_no_literal_id);
fn every_example_is_formatted_valid_and_has_no_literal_id(case: Case) {
    let examples = case.project.built().project_folder.join("generated/examples/resources");
    run(case.command().args(["fmt", "-check", "-diff", "-recursive"]).arg(&examples)).exits(0);
    let folders = fs::read_dir(examples).unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    assert!(folders.len() > 10);
    for folder in folders {
        let example = fs::read_to_string(folder.join("resource.tf")).unwrap();
        assert!(!example.replace("/subscriptions/${", "").contains("subscriptions/"), "{example}");
        case.write(&example);
        run(case.command().arg("validate")).exits(0);
    }
}

on_samples!(the_index_has_each_setting_of_the_provider);
fn the_index_has_each_setting_of_the_provider(case: Case) {
    case.write("");
    let schemas = case.run(&["providers", "schema", "-json"]).exits(0).json();
    let settings = schemas["provider_schemas"]["localhost/armsmith/arm"]["provider"]["block"]["attributes"].as_object();
    let index = fs::read_to_string(case.project.built().project_folder.join("generated/docs/index.md")).unwrap();
    for (name, setting) in settings.unwrap() {
        let row = index.lines().find(|line| line.starts_with(&format!("| `{name}` |"))).unwrap_or_default();
        assert!(row.contains(setting["description"].as_str().unwrap()), "{name}: {row}");
    }
}
