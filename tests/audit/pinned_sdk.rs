//! An upgrade names a version that the checkout's SDK has, or says that the SDK must move first.

use serde_json::{Value, json};

use super::Scene;
use super::provider::WIDGET;
use super::specs::{any_identity, widgets};
use crate::support::{armsmith, run, write};

const MODULE: &str = "github.com/hashicorp/go-azure-sdk/resource-manager";
const IDENTITY: &str = r#"Identity *identity.SystemAssigned `json:"identity"`"#;

/// The specs have an identity in 2024 and 2025. Each of `packages` is a version, a type and its model's fields.
fn finding(packages: &[(&str, &str, &str)]) -> Value {
    let later = ["2024-01-01", "2025-01-01"].map(|version| widgets(version, any_identity()));
    let scene = Scene::new(&[WIDGET], &[&[widgets("2023-01-01", json!({}))], &later[..]].concat());
    let go_mod = std::fs::read_to_string(scene.path("provider/go.mod")).unwrap();
    write(&scene.path("provider/go.mod"), format!("{go_mod}require {MODULE} v0.1.0\n"));
    for (version, plural, fields) in packages {
        let folder = scene.path(&format!("cache/{MODULE}@v0.1.0/factory/{version}/renamed"));
        let file = |name: &str, text: &str| write(&folder.join(name), format!("package renamed\n\n{text}\n"));
        let path = format!("/subscriptions/%s/resourceGroups/%s/providers/Contoso.Factory/{plural}/%s");
        file("id_item.go", &format!("func (id ItemId) ID() string {{\n\tfmtString := \"{path}\"\n}}"));
        file("model_body.go", &format!("type Body struct {{\n\t{fields}\n}}"));
        let put = "func (c ItemsClient) Put(ctx context.Context, id ItemId, input Body) (result Reply, err error) {\n\
                   \topts := Options{HttpMethod: http.MethodPut, Path: id.ID()}\n\treq.Marshal(input)\n}";
        file("method_put.go", put);
    }
    let flags = ["audit", "--provider", "provider", "--specs", "specs", "--format", "json"];
    run(armsmith(&scene.path("")).args(flags).env("GOMODCACHE", scene.path("cache"))).exits(0).json()["findings"][0]
        .take()
}

fn outcome(finding: &Value) -> Value {
    let must_move = finding["message"].as_str().unwrap().contains("the SDK must move first");
    json!([finding["status"], finding["since"], finding["in_sdk"], must_move])
}

#[test]
fn a_version_that_the_sdk_lacks_is_passed_over() {
    let found = finding(&[("2024-01-01", "gadgets", IDENTITY), ("2025-01-01", "widgets", IDENTITY)]);
    assert_eq!(outcome(&found), json!(["needs_upgrade", "2025-01-01", true, false]));
    assert_eq!(found["breaks"], json!([]));
}

#[test]
fn a_version_that_only_the_sdk_has_counts_if_its_model_has_the_feature() {
    let found = finding(&[("2026-01-01", "widgets", ""), ("2027-01-01", "widgets", IDENTITY)]);
    assert_eq!(outcome(&found), json!(["needs_upgrade", "2027-01-01", true, false]));
    assert_eq!(found["breaks"], json!(null));
}

#[test]
fn without_such_a_version_the_sdk_must_move_first() {
    assert_eq!(
        outcome(&finding(&[("2023-01-01", "widgets", "")])),
        json!(["needs_upgrade", "2024-01-01", false, true])
    );
    assert_eq!(outcome(&finding(&[])), json!(["needs_upgrade", "2024-01-01", null, true]));
}
