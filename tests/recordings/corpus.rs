//! The built-in facts, the emulator and a provider, against the shared recordings.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::emulator::Emulator;
use crate::support::{self, armsmith, repository, run};

fn episodes() -> Vec<Value> {
    let file = std::path::Path::new(&std::env::var("ARMSMITH_RECORDINGS").unwrap()).join("episodes.jsonl.xz");
    let mut text = Vec::new();
    lzma_rs::xz_decompress(&mut std::fs::read(file).unwrap().as_slice(), &mut text).unwrap();
    serde_json::Deserializer::from_slice(&text).into_iter().map(Result::unwrap).collect()
}

/// An `armsmith.toml` with a resource for each `TYPE@VERSION`, named `r0`, `r1` and so on.
fn configuration<'a>(provider: &str, pins: impl IntoIterator<Item = &'a str>) -> String {
    let resources = pins.into_iter().enumerate().map(|(index, pin)| {
        let (arm_type, version) = pin.split_once('@').unwrap();
        format!("[[resource]]\ntype = {arm_type:?}\napi_version = {version:?}\nname = \"r{index}\"\n")
    });
    let target = format!("[targets.rust]\nname = {provider:?}\noutput = \"generated\"\n");
    format!("format_version = 1\nspecs.source = {:?}\n{target}{}", support::corpus(), resources.collect::<String>())
}

#[test]
#[ignore = "needs ARMSMITH_RECORDINGS and ARMSMITH_CORPUS"]
fn the_built_in_file_is_current_and_nothing_that_changed_in_place_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (recordings, specs) = (std::env::var("ARMSMITH_RECORDINGS").unwrap(), support::corpus());
    let mut learn = armsmith(folder.path());
    run(learn.args(["learn", "--output", "facts.tsv", "--recordings", &recordings, "--specs"]).arg(&specs)).exits(0);
    let learned = std::fs::read_to_string(folder.path().join("facts.tsv")).unwrap();
    assert!(learned == std::fs::read_to_string(repository().join("facts/recordings.tsv")).unwrap(), "learn it again");

    // Each path that changed, with the type and version of the episode that showed it.
    let facts = learned.lines().filter_map(|line| line.split('\t').collect_tuple());
    let changes = facts.filter(|(_, _, fact, value, _, _)| (*fact, *value) == ("create_only", "false"));
    let changes = changes.map(|(_, path, .., source)| (source["recording:".len()..].split('#').next().unwrap(), path));
    let changes = changes.collect_vec();
    let pins: BTreeSet<&str> = changes.iter().map(|(pin, _)| *pin).collect();
    let name = |pin: &str| format!("r{}", pins.iter().position(|other| *other == pin).unwrap());
    support::write(&folder.path().join("armsmith.toml"), configuration("arm", pins.iter().copied()));
    run(armsmith(folder.path()).arg("regen"));

    let lock: Value = toml::from_str(&std::fs::read_to_string(folder.path().join("armsmith.lock")).unwrap()).unwrap();
    let planned = changes
        .iter()
        .filter_map(|(pin, path)| Some((pin, path, lock["resources"][name(pin)]["plan"]["attributes"].as_object()?)));
    let planned = planned.collect_vec();
    let replacing = planned.iter().filter(|(_, path, attributes)| {
        let around = attributes
            .values()
            .filter(|attribute| attribute["force_new"] == true)
            .filter_map(|attribute| attribute["path"].as_str());
        around
            .into_iter()
            .any(|holder| path.strip_prefix(holder).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '['])))
    });
    println!("{} of {} paths that changed in place are in a plan", planned.len(), changes.len());
    assert_eq!(replacing.map(|(pin, path, _)| format!("{pin} {path}")).collect_vec(), [""; 0]);
    assert!(planned.len() * 100 >= changes.len() * 95);
}

#[test]
#[ignore = "needs ARMSMITH_RECORDINGS and ARMSMITH_CORPUS"]
fn t8_the_emulator_accepts_the_creates_that_azure_accepted() {
    let arm = Emulator::on_specs(&support::corpus());
    arm.settings(json!({ "polling": "none" }));
    let (mut sent, mut refused) = (0, Vec::new());
    for episode in episodes() {
        let mut steps = episode["steps"].as_array().unwrap().iter();
        let first = steps.find(|step| step["role"] == "resource" && step["status"].as_u64() < Some(300));
        // A request that is a string was cut short.
        let Some(create) = first.filter(|step| step["method"] == "PUT" && !step["request"].is_string()) else {
            continue;
        };
        arm.control("DELETE", "resources", Value::Null).ok();
        let reply = arm.call("PUT", &create["url"].as_str().unwrap().replace(' ', "%20"), create["request"].clone());
        refused.extend((reply.status >= 300).then(|| format!("{} {}", episode["id"], reply.body["error"]["message"])));
        sent += 1;
    }
    println!("The emulator accepts {} of {sent} creates. It refuses:\n{}", sent - refused.len(), refused.join("\n"));
    assert!(sent > 1000 && refused.len() * 50 <= sent);
}

mod terraform {
    use super::*;

    /// With `ARMSMITH_REPLAY_ALL`, it replays every episode, and holds the shares of the whole.
    #[test]
    #[ignore = "needs ARMSMITH_RECORDINGS, ARMSMITH_CORPUS and terraform"]
    fn recorded_lives_are_replayed() {
        let (mut episodes, is_whole) = (episodes(), std::env::var_os("ARMSMITH_REPLAY_ALL").is_some());
        let sample = include_str!("sample.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let sample = sample.collect_vec();
        episodes.retain(|episode| is_whole || sample.contains(&episode["id"].as_str().unwrap()));
        let pins = episodes.iter().map(|episode| episode["id"].as_str().unwrap().split('#').next().unwrap());
        let folder = tempfile::tempdir().unwrap();
        let config = configuration("recorded", pins.unique_by(|pin| pin.to_lowercase()));
        support::write(&folder.path().join("armsmith.toml"), config);
        support::write(&folder.path().join("episodes.jsonl"), episodes.iter().join("\n"));
        support::rust::share_runtime(folder.path());
        run(armsmith(folder.path()).arg("regen")).exits(0);

        let mut verify = armsmith(folder.path());
        verify
            .args(["verify", "--recordings", "episodes.jsonl"])
            .env("CARGO_TARGET_DIR", support::rust::target_folder());
        println!("{}", run(&mut verify).stdout);
        let report = run(verify.args(["--resume", "--format", "json"])).json();
        let stages = report["stages"].as_object().unwrap();
        assert!(stages.len() == 12 && (is_whole || report["replayed"] == sample.len()), "{report:#}");
        for (stage, share) in stages {
            let least = match stage.as_str() {
                "validate" | "update" | "request" | "plan" if is_whole => 0.975,
                "import" if is_whole => 0.94,
                "retry" if is_whole => 0.0,
                _ => 1.0,
            };
            assert!(share["count"].as_f64().unwrap() >= least * share["of"].as_f64().unwrap(), "{stage}: {share}");
        }
    }
}
