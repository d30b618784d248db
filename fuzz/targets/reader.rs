//! Any text, as a spec, is read or refused, and whatever is read can be searched and located.

#![no_main]

#[path = "../../generator/detect/mod.rs"]
mod detect;
#[path = "../../generator/model/mod.rs"]
mod model;
#[path = "../../generator/read/mod.rs"]
mod read;

use std::sync::LazyLock;

use tempfile::TempDir;

static FOLDER: LazyLock<(TempDir, read::Specs)> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("spec.json"), "{}").unwrap();
    let specs = read::Specs::open(folder.path()).unwrap();
    (folder, specs)
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let specs = FOLDER.1.with_overlay([("spec.json".to_owned(), text.to_owned())].into());
    specs.map_apis(&model::TypePatterns::default(), |api| {
        let (detector, locator) = (detect::Detector::new(api), specs.locator());
        for resource in &api.resources {
            detect::lookalikes(api, resource, &detector.features(resource));
        }
        for problem in &api.problems {
            assert!(locator.line(&problem.origin) <= text.lines().count());
        }
        assert!(api.schemas.iter().flat_map(model::Schema::children).all(|child| child.0 < api.schemas.len()));
    });
});
