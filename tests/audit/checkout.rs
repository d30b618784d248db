//! A real checkout against the answer key.

use itertools::Itertools;

use crate::support::{armsmith, corpus_2023, key, repository, run};

#[test]
#[ignore = "needs ARMSMITH_AZURERM_2023, a checkout of v3.78.0"]
fn v3_78_lacks_what_was_added_later_and_nothing_that_it_had() {
    let provider = std::env::var("ARMSMITH_AZURERM_2023").unwrap();
    let flags = ["audit", "--format", "json", "--provider", &provider, "--specs"];
    let report = run(armsmith(repository()).args(flags).arg(corpus_2023())).exits(0).json();
    let find = |resource: &str, feature: &str| {
        let mut findings = report["findings"].as_array().unwrap().iter();
        findings.find(|finding| finding["terraform_resource"] == resource && finding["feature"] == feature)
    };
    let wrong = key("audit.tsv").into_iter();
    let wrong =
        wrong.filter(|row| find(&row["terraform_resource"], &row["feature"]).is_some() != (row["expect"] == "missing"));
    assert_eq!(wrong.collect_vec(), []);

    let resources = report["resources"].as_array().unwrap();
    let arguments = resources.iter().flat_map(|resource| resource["arguments"].as_array().unwrap()).collect_vec();
    let mapped = arguments.iter().filter(|argument| argument["path"].is_string()).count();
    assert!(arguments.len() > 15_000 && mapped * 100 >= arguments.len() * 85, "{mapped} of {}", arguments.len());

    let front_door = find("azurerm_cdn_frontdoor_profile", "identity").unwrap();
    assert_eq!([&front_door["status"], &front_door["since"]], ["blocked", "2023-05-01"]);
}

#[test]
#[ignore = "needs ARMSMITH_AZURERM_2023, a checkout of v3.78.0"]
fn v3_78_lacks_the_properties_that_it_gained_later_and_not_those_that_it_had() {
    let provider = std::env::var("ARMSMITH_AZURERM_2023").unwrap();
    let flags = ["audit", "--feature", "property", "--format", "json", "--provider", &provider, "--specs"];
    let report = run(armsmith(repository()).args(flags).arg(corpus_2023())).exits(0).json();
    let findings = report["findings"].as_array().unwrap();
    let is_reported = |resource: &str, path: &str| {
        let own = findings.iter().filter(|finding| finding["terraform_resource"] == resource);
        own.filter_map(|finding| path.strip_prefix(finding["path"].as_str()?))
            .any(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let (missing, present): (Vec<_>, Vec<_>) =
        key("added-arguments.tsv").into_iter().partition(|row| row["expect"] == "missing");
    let [found, wrong] = [&missing, &present]
        .map(|rows| rows.iter().filter(|row| is_reported(&row["terraform_resource"], &row["path"])).count());
    assert!(!missing.is_empty() && 10 * found >= 9 * missing.len(), "{found} of {} are found", missing.len());
    assert!(100 * wrong <= present.len(), "{wrong} of {} are reported", present.len());
}
