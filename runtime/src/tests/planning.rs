//! What is planned and sent, for the shapes that a schema can have.

use serde_json::json;

use super::bench::{Bench, ID, config, errors};
use crate::value::Value;

#[tokio::test]
async fn json_is_compared_by_meaning() {
    let mut bench = Bench::new();
    bench.apply(&config(json!({"settings": r#"{"b": 1.0, "a": [true]}"#}))).await;
    bench.assert_no_changes(&config(json!({"settings": r#"{"a":[true],"b":1}"#}))).await;

    bench.edit(json!({"properties": {"settings": {"b": 2}}}));
    assert_eq!(bench.apply(&config(json!({"settings": r#"{"a":[true],"b":1}"#}))).await.len(), 1);
    assert_eq!(bench.stored()["properties"]["settings"], json!({"a": [true], "b": 1}));
}

#[tokio::test]
async fn what_the_service_never_echoes_or_adds_to_is_no_drift() {
    let mut bench = Bench::new();
    let shown = json!({"location": "westeurope", "properties": {"settings": {"a": 1, "added": 2}}});
    bench.azure.answer("PUT", 201, &[], json!({}));
    bench.azure.answer("GET", 200, &[], shown.clone());
    bench.azure.answer("GET", 200, &[], shown);
    bench.apply(&config(json!({"settings": r#"{"a":1}"#, "replicas": 3}))).await;
}

#[tokio::test]
async fn a_value_that_was_echoed_and_is_gone_is_drift() {
    let (mut bench, config) = (Bench::new(), config(json!({"replicas": 3})));
    bench.apply(&config).await;
    bench.edit(json!({"properties": {"replicas": null}}));
    assert_eq!(bench.apply(&config).await[0].1["properties"]["replicas"], 3);
}

#[tokio::test]
async fn another_variant_displaces_the_first() {
    let mut bench = Bench::new();
    bench.apply(&config(json!({"source": {"git": {"url": "a"}}}))).await;
    bench.apply(&config(json!({"source": {"archive": {"url": "b"}}}))).await;
    assert_eq!(bench.stored()["properties"]["source"], json!({"kind": "Archive", "url": "b"}));
    assert_eq!(bench.state.get("source").to_json(), json!({"archive": {"url": "b"}}));
}

#[tokio::test]
async fn items_keep_their_server_values_through_reordering() {
    let mut bench = Bench::new();
    let first = config(json!({"rules": [{"name": "a"}, {"name": "b", "action": "deny"}]}));
    bench.apply(&first).await;
    let (a, b) = (
        json!({"name": "a", "properties": {"priority": 1}}),
        json!({"name": "b", "properties": {"priority": 2, "action": "Deny"}}),
    );
    bench.edit(json!({"properties": {"rules": [b, a]}}));
    bench.assert_no_changes(&first).await;

    bench.apply(&config(json!({"rules": [{"name": "new"}, {"name": "b"}]}))).await;
    assert_eq!(
        bench.stored()["properties"]["rules"],
        json!([{"name": "new"}, {"name": "b", "properties": {"priority": 2}}])
    );
}

#[tokio::test]
async fn a_deleted_argument_is_reset_and_one_never_set_is_kept() {
    let mut bench = Bench::new();
    bench.apply(&config(json!({"replicas": 3, "tags": {"a": "b"}, "rules": [{"name": "a"}]}))).await;
    bench
        .edit(json!({"properties": {"settings": {"theirs": 1}, "legacyMode": true, "provisioningState": "Succeeded"}}));
    let body = json!({
        "location": "West Europe",
        "tags": {},
        "properties": {"replicas": 1, "rules": [], "settings": {"theirs": 1}, "legacyMode": true},
    });
    assert_eq!(bench.apply(&config(json!({}))).await, [("PUT".to_owned(), body)]);
}

#[tokio::test]
async fn embedded_resources_go_back_whole_unless_they_change() {
    let mut bench = Bench::new();
    bench.apply(&config(json!({}))).await;
    let subnet = json!({"id": "/subscriptions/s/subnets/a", "properties": {"prefix": "10.0.0.0/24"}});
    bench.edit(json!({"properties": {"subnets": [subnet]}}));
    bench.apply(&config(json!({"replicas": 2}))).await;
    assert_eq!(bench.stored()["properties"]["subnets"], json!([subnet]));

    bench.apply(&config(json!({"subnets": ["/subscriptions/s/subnets/b"]}))).await;
    assert_eq!(bench.stored()["properties"]["subnets"], json!([{"id": "/subscriptions/s/subnets/b"}]));
}

#[tokio::test]
async fn only_another_meaning_of_a_create_only_argument_replaces() {
    let mut bench = Bench::new();
    bench.apply(&config(json!({}))).await;
    bench.assert_no_changes(&config(json!({"location": "westeurope", "resource_group_name": "G"}))).await;
    assert_eq!(bench.plan(&config(json!({"location": "northeurope"}))).await.replace, ["location"]);

    let mut unknown = config(json!({}));
    unknown.set("name", Value::Unknown);
    assert_eq!(bench.plan(&unknown).await.replace, ["name"]);
}

#[tokio::test]
async fn an_import_takes_an_id_in_any_case_and_refuses_another_type() {
    let mut bench = Bench::new();
    let loose = ID.replace("resourceGroups", "resourcegroups");
    bench.azure.store().resources.insert(loose.clone(), json!({"location": "westeurope"}));
    assert_eq!(bench.import(&loose).await, "");
    assert_eq!(bench.state.get("id").as_str(), Some(ID));
    assert!(bench.import("/subscriptions/s/resourceGroups/g").await.contains("is not an ID of the form"));
    assert!(bench.import(ID).await.contains("was not found"));
}

#[test]
fn what_is_certain_to_fail_is_refused() {
    let id = "/subscriptions/s/identities/a";
    let key = |url: &str| json!({"customer_managed_key": [{"key_vault_key_id": url}]});
    let cases = [
        (json!({"name": "a/b"}), "`name` must be one segment"),
        (json!({"resource_group_name": ".\t."}), "`resource_group_name` must be one segment"),
        (json!({"name": "W"}), "`name` must match `^[a-z]`"),
        (json!({"password": "p"}), "`password` must have at least 2 characters"),
        (json!({"replicas": 1.5}), "`replicas` must be a whole number"),
        (json!({"replicas": 0}), "`replicas` must be at least 1"),
        (json!({"settings": "{"}), "`settings` must be JSON"),
        (json!({"subnets": ["a"]}), "`subnets[0]` must be a resource ID"),
        (json!({"rules": [null]}), "`rules[0]` must not be null"),
        (json!({"rules": [{"name": "a", "action": "Log"}]}), "`rules[0].action` must be one of `Allow`, `Deny`"),
        (json!({"source": {}}), "Set exactly one of `git`, `archive`"),
        (json!({"source": {"git": {"url": "a"}, "archive": {"url": "b"}}}), "Set exactly one of"),
        (json!({"identity": {"type": "None"}}), "`identity.type` must be a type that this resource offers"),
        (json!({"identity": {"type": "UserAssigned"}}), "must hold at least one ID"),
        (json!({"identity": {"type": "SystemAssigned", "identity_ids": [id]}}), "needs a `type` that includes"),
        (
            key("https://v.vault.azure.net/secrets/s"),
            "`customer_managed_key[0].key_vault_key_id` must be the URL of a key",
        ),
    ];
    for (more, expected) in cases {
        let found = errors(&Bench::new().kind.validate(&config(more)));
        assert!(found.contains(expected), "{found:?} lacks {expected:?}");
    }
}

#[tokio::test]
async fn a_put_repeats_an_empty_string_only_if_it_is_configured() {
    let mut bench = Bench::new();
    let with =
        |replicas| config(json!({"replicas": replicas, "source": {"git": {"url": ""}}, "rules": [{"name": "a"}]}));
    bench.apply(&with(1)).await;
    bench.edit(json!({"properties": {"rules": [{"name": "a", "action": ""}]}}));
    let sent = &bench.apply(&with(2)).await[0].1["properties"];
    assert_eq!(sent["source"]["url"], "");
    assert_eq!(sent["rules"][0].get("action"), None);
}
