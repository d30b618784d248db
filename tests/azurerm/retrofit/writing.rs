//! `--write` makes every change or none, and runs take turns.

use std::fs;

use serde_json::json;

use super::{NAMESPACE, checkout, property, retrofit};
use crate::azurerm::project::flowed;
use crate::support;

const PAGE: &str = "website/docs/r/handmade_namespace.html.markdown";
const JOURNAL: &str = ".armsmith-retrofit.json";

#[test]
#[ignore = "needs go"]
fn g5_a_write_that_was_killed_is_finished_by_the_next() {
    let project = checkout();
    let old = [NAMESPACE, PAGE].map(|path| project.read(path));
    retrofit(&project, "azurerm_handmade_namespace", "identity", &["--write"]).exits(0);
    let new = [NAMESPACE, PAGE].map(|path| project.read(path));

    // As a run leaves it that is killed between the code and the page.
    let journal =
        json!([{ "path": NAMESPACE, "old": old[0], "new": new[0] }, { "path": PAGE, "old": old[1], "new": new[1] }]);
    support::write(&project.provider().join(JOURNAL), journal.to_string());
    support::write(&project.provider().join(PAGE), "edited since");
    let blocked = retrofit(&project, "azurerm_handmade_namespace", "identity", &["--write"]).exits(2);
    assert!(flowed(&blocked.stderr).contains("has changed since") && project.read(PAGE) == "edited since");

    support::write(&project.provider().join(PAGE), &old[1]);
    let printing = retrofit(&project, "azurerm_handmade_namespace", "identity", &[]).exits(2);
    assert!(flowed(&printing.stderr).contains("cut short") && project.read(PAGE) == old[1]);
    retrofit(&project, "azurerm_handmade_namespace", "identity", &["--write"]).exits(0);
    assert!(project.read(PAGE) == new[1] && !project.provider().join(JOURNAL).exists());
}

#[test]
#[ignore = "needs go"]
fn g5_runs_at_once_lose_nothing_and_a_failed_one_writes_nothing() {
    let project = checkout();
    let before = project.read(NAMESPACE);
    property(&project, "azurerm_handmade_namespace", "properties.alternateName", &["--property", "nothing", "--write"])
        .exits(2);
    // No page can be written where its folder is a dangling link.
    #[cfg(unix)]
    {
        let folder = project.provider().join("website/docs/d");
        _ = fs::remove_dir_all(&folder);
        std::os::unix::fs::symlink("nowhere", &folder).unwrap();
        let flags = ["--property", "properties.alternateName", "--write"];
        let failed = retrofit(&project, "azurerm_handmade_namespace", "data_source", &flags).exits(2);
        assert!(failed.stderr.contains("the checkout is unchanged"), "{}", failed.stderr);
        assert!(!project.provider().join(NAMESPACE.replace("resource", "data_source")).exists());
    }
    assert_eq!(project.read(NAMESPACE), before);

    std::thread::scope(|scope| {
        for path in ["properties.alternateName", "properties.kafkaEnabled", "sku.capacity"] {
            let project = &project;
            scope.spawn(move || property(project, "azurerm_handmade_namespace", path, &["--write"]).exits(0));
        }
    });
    let (code, page) = (project.read(NAMESPACE), project.read(PAGE));
    for name in ["alternate_name", "kafka_enabled", "capacity"] {
        assert!(code.contains(&format!("\"{name}\": {{")) && page.contains(&format!("* `{name}`")), "{name} is lost");
    }
}
