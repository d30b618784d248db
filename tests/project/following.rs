//! What a maintainer wrote by hand follows the output and the specs.

use serde_json::json;

use super::*;

const OLD: &str = "factory/resource-manager/Contoso.Factory/stable/2023-01-01";
const NEW: &str = "factory/resource-manager/Contoso.Factory/Factory/stable/2023-01-01";

#[test]
fn c4_hooks_follow_the_output() {
    for output in ["out/provider", "generated/rust", "."] {
        let project = Project::generated();
        project.write(HOOKS, "mod mine;\r\n");
        project.write("generated/provider/src/hooks/mine.rs", "// mine\n");
        project.replace(CONFIG, "\"generated\"", &format!("{output:?}"));
        project.run("regen --check").exits(1);
        project.run("regen").exits(0);
        assert_eq!(project.read(&format!("{output}/provider/src/hooks.rs")), "mod mine;\r\n");
        assert_eq!(project.read(&format!("{output}/provider/src/hooks/mine.rs")), "// mine\n");
        assert!(!project.path(WIDGET).exists() && !project.path("generated/provider").exists());
        assert_eq!(project.path("generated").exists(), output.starts_with("generated"));
        project.run("regen --check").exits(0);
    }
}

#[test]
fn c4_hooks_follow_without_a_lock() {
    let project = Project::generated();
    project.write(HOOKS, "// mine\n");
    fs::remove_file(project.path(LOCK)).unwrap();
    project.replace(CONFIG, "\"generated\"", "\"out\"");
    project.run("regen").exits(0);
    assert_eq!(project.read("out/provider/src/hooks.rs"), "// mine\n");
    assert!(!project.path("generated").exists());
    project.run("regen --check").exits(0);
}

#[test]
fn c4_hooks_in_both_places_stop_the_run() {
    let project = Project::generated();
    project.write(HOOKS, "// mine\n");
    project.write("out/provider/src/hooks.rs", "// another's\n");
    project.replace(CONFIG, "\"generated\"", "\"out\"");
    assert_has(&project.refuses("regen"), "hooks.rs has to follow");
}

#[test]
fn c4_another_spelling_of_the_output_is_no_change() {
    for output in ["generated/", "./generated", "other/../generated"] {
        let project = Project::generated();
        project.replace(CONFIG, "\"generated\"", &format!("{output:?}"));
        project.run("regen --check").exits(0);
        project.replace(CONFIG, "name = \"widget\"", "name = \"thing\"");
        project.run("regen").exits(0);
        assert!(!project.path(WIDGET).exists());
    }
}

/// The samples with their lock, which spares reading the Go SDK.
fn samples() -> Project {
    let project = Project::empty();
    support::copy_tree(&support::samples(), &project.path("specs"));
    for file in [CONFIG, LOCK] {
        fs::copy(support::repository().join(file), project.path(file)).unwrap();
    }
    project
}

#[test]
fn c4_go_leaves_its_former_folder_and_is_unregistered_there() {
    let project = samples();
    project.run("regen").exits(0);
    project.replace(CONFIG, "\"generated/azurerm\"", "\"go\"");
    project.run("regen").exits(0);
    for (folder, is_there) in [("generated/azurerm", false), ("go", true)] {
        let service = format!("{folder}/internal/services/storage");
        assert_eq!(project.path(&format!("{service}/storage_account_resource.go")).exists(), is_there);
        assert_eq!(project.read(&format!("{service}/registration.go")).contains("StorageAccountResource{}"), is_there);
    }
}

#[test]
fn c17_counts_and_support_are_those_of_each_target() {
    let project = samples();
    let summary = project.run("regen").exits(0).stdout;
    let with_go = project.read(LOCK).matches(".go_sdk]").count();
    assert_has(&summary, &format!("13 resources for rust and {with_go} resources for azurerm"));

    let support = || project.run("scan Microsoft.Cdn/profiles --format json").json()["resources"][0]["support"].clone();
    assert_ne!(support()["azurerm"], "blocked");
    let mut lock: toml::Table = project.read(LOCK).parse().unwrap();
    lock["resources"]["cdn_frontdoor_profile"].as_table_mut().unwrap().remove("go_sdk");
    project.write(LOCK, lock.to_string());
    assert_eq!(support()["azurerm"], "blocked");
}

#[test]
fn c17_support_is_checked_against_the_sdk_or_says_that_it_was_not() {
    let project = Project::stored();
    let gadgets = || {
        let row = project.run("scan Contoso.Factory/gadgets --format json").exits(0).json()["resources"][0].clone();
        (row["support"]["azurerm"] == "blocked", row["go_sdk_checked"] == true)
    };
    project.append(CONFIG, "\n[targets.azurerm]\noutput = 'go'\nsdk = 'v0.0.1'\n");
    assert_eq!(gadgets(), (false, false));
    assert_has(&project.run("scan").stdout, "which was not checked");

    for package in ["go-azure-sdk/resource-manager", "go-azure-helpers/resourcemanager/commonids"] {
        project.write(&format!("go/vendor/github.com/hashicorp/{package}/doc.go"), "package empty\n");
    }
    assert_eq!(gadgets(), (true, true));
}

/// In Azure's layout, with a patch that makes `port` a secret.
fn patched() -> Project {
    let project = Project::stored();
    project.write(&format!("specs/{OLD}/factory.json"), project.read(SPEC));
    fs::remove_file(project.path(SPEC)).unwrap();
    project.write("specs/common/types.json", json!({ "definitions": { "Count": { "type": "integer" } } }).to_string());
    project.replace(CONFIG, "2023-01-01/factory.json", &format!("{OLD}/factory.json"));
    let members = "/definitions/Widget/properties/properties/properties";
    let count = "{ \"$ref\" = \"../../../../../common/types.json#/definitions/Count\" }";
    let more = format!(
        "operations = [{{ op = 'add', path = '{members}/port/x-ms-secret', value = true }}, \
        {{ op = 'add', path = '{members}/teeth', value = {count} }}, "
    );
    project.replace(CONFIG, "operations = [", &more);
    project.run("regen").exits(0);
    project
}

fn move_spec(project: &Project, to: &str) {
    let from = format!("specs/{OLD}/factory.json");
    project.write(&format!("specs/{to}"), project.read(&from));
    fs::remove_file(project.path(&from)).unwrap();
}

#[test]
fn c5_a_patch_follows_its_file() {
    let renamed_service = "factory/resource-manager/Works/stable/2023-01-01";
    for (folder, name) in [(NEW, "factory"), (NEW, "openapi"), (OLD, "openapi"), (renamed_service, "openapi")] {
        let project = patched();
        let widget = project.read(WIDGET);
        move_spec(&project, &format!("{folder}/{name}.json"));
        assert_eq!(project.run("regen").exits(0).stderr, "");
        assert_eq!(project.read(WIDGET), widget);
        project.run("regen --check").exits(0);
    }
}

#[test]
fn c5_a_patch_that_cannot_apply_stops_regen() {
    let project = patched();
    move_spec(&project, "other/resource-manager/Contoso.Other/stable/2023-01-01/factory.json");
    assert_has(&project.refuses("regen"), "matches nothing");

    let project = patched();
    project.write(&format!("specs/{NEW}/two.json"), project.read(&format!("specs/{OLD}/factory.json")));
    move_spec(&project, &format!("{NEW}/one.json"));
    assert_has(&project.refuses("regen"), "fits several others");

    let project = Project::generated();
    project.write(SPEC, project.read(SPEC).replace("Widget\"", "Gizmo\""));
    assert_has(&project.refuses("regen"), "matches nothing at `/definitions/Widget/required`");
    project.run("regen --check").exits(1);
}

#[test]
fn c5_a_pin_does_not_move_away_from_the_patch_that_hides_a_secret() {
    let project = patched();
    project.run("add Contoso.Factory/widgets@2024-01-01").exits(0);
    assert_has(&project.refuses("regen"), "`port` would be shown");
    project.replace(CONFIG, "omit =", "property.'properties.port' = { sensitive = true }\nomit =");
    project.run("regen").exits(0);
}

#[test]
fn the_samples_give_the_same_provider_in_upstreams_newer_layout() {
    let project = Project::empty();
    project.run("init").exits(0);
    project.run("regen").exits(0);
    let before = files_in(&project.path("generated"));
    for (file, bytes) in files_in(&project.path("specs")) {
        let (name, text) = (file.to_str().unwrap().replace('\\', "/"), String::from_utf8(bytes).unwrap());
        if let Some((service, version)) = name.split_once("/stable/") {
            fs::remove_file(project.path("specs").join(&file)).unwrap();
            project
                .write(&format!("specs/{service}/Part/stable/{version}"), text.replace("../common-", "../../common-"));
            project.write(&format!("specs/{service}/Part/tspconfig.yaml"), "emit: []\n");
        }
    }
    assert_eq!(project.run("regen").exits(0).stderr, "");
    assert!(files_in(&project.path("generated")) == before);
}

#[test]
fn c18_a_file_that_quotes_the_header_is_the_users() {
    let header = "Code generated by armsmith. DO NOT EDIT.";
    for text in [format!("// This once said \"{header}\"\n"), format!("const MARK: &str = \"\n// {header}\n\";\n")] {
        let project = Project::generated();
        project.write(WIDGET, &text);
        assert_has(&project.refuses("regen"), "lacks the generated-file header");
    }
    let project = Project::generated();
    project.write(WIDGET, format!("// A licence\n\n{}", project.read(WIDGET)));
    project.run("regen").exits(0);
}
