//! What services make of the values that they are sent, after a write and after an import.

use serde_json::json;

use super::azure::merge;
use super::bench::{Bench, ID, config};
use super::widget::{IDENTITY, WidgetId};
use crate::prelude::*;

model! {
    Cache {
        id: String = derived(),
        name: String = id_part(),
        resource_group_name: String = id_part(),
        location: String = required("/location").location().force_new(),
        tags: BTreeMap<String, String> = optional("/tags"),
        model: String = optional("/properties/model"),
        version: String = optional("/properties/version"),
        description: String = optional("/properties/description"),
        peer_location: String = optional("/properties/peer_location").force_new(),
        size: i64 = optional("/properties/size").force_new().doc("If you specify 0, the default size applies."),
        count: i64 = optional("/properties/count"),
        limit: i64 = optional("/properties/limit").default(Integer(5)),
        command: Vec<String> = optional("/properties/command"),
        packages: BTreeMap<String, String> = optional("/properties/packages"),
        addons: BTreeMap<String, Addon> = optional("/properties/addons"),
        replicas: Vec<Addon> = optional("/properties/replicas"),
        firewall: Addon = optional("/properties/firewall"),
        source: Source = optional("/properties/source"),
        cluster_identity: Principal = computed("/properties/cluster_identity"),
        identity: Identity = identity(&IDENTITY),
    }
}

model! {
    Addon {
        name: String = optional("/name"),
        enabled: bool = optional("/enabled"),
        tier: String = optional("/tier").validate(&[KnownValues(&["Basic", "Premium"])]),
    }
}

model! {
    Source {
        public: Addon = variant("/kind", "Public"),
    }
}

model! {
    Principal {
        principal_id: String = computed("/principalId"),
    }
}

static CACHE: Resource = Resource::new::<Cache>("cache", "2024-01-01", WidgetId::FORMAT);

/// A cache that was created with `arguments`, and whose properties Azure has shown as `answer` ever since.
async fn created(arguments: &Json, answer: &Json) -> Bench {
    let mut bench = Bench::with(&CACHE);
    let reply = json!({"location": "westeurope", "properties": answer});
    bench.azure.answer("PUT", 200, &[], json!({}));
    bench.azure.store().script[0].instead = Some(reply);
    // What a second write sends changes nothing.
    bench.azure.store().habits.stores.push(|before, stored| stored.clone_from(before));
    assert_eq!(bench.try_apply(&config(arguments.clone())).await, "");
    bench
}

async fn imported(answer: &Json) -> Bench {
    let mut bench = Bench::with(&CACHE);
    bench.edit(json!({"location": "westeurope", "properties": answer}));
    assert_eq!(bench.import(ID).await, "");
    bench
}

/// What is sent, what comes back, and a real change to that.
fn evident_rewrites() -> Vec<[Json; 3]> {
    let text = |texts: [&str; 3]| texts.map(|text| json!({"model": text}));
    let regions = |names: [&str; 2]| json!({"replicas": names.map(|name| json!({"name": name}))});
    vec![
        text(["6", "6.0", "7.0"]),
        ["3.6", "v3.6.2000", "3.7.1"].map(|version| json!({"version": version})),
        text(["Standard_D3_V2", "standard_d3_v2", "standard_d4_v2"]),
        text(["PT60M", "PT1H", "PT2H"]),
        text(["2024-01-01T01:00:00+01:00", "2024-01-01T00:00:00", "2024-01-01T00:00:01"]),
        text(["https://A.example/", "https://a.example", "https://b.example"]),
        text(["pool", "/subscriptions/s/pools/pool", "/subscriptions/s/pools/other"]),
        text(["<a><b/></a>", "<a>\r\n\t<b />\r\n</a>", "<a><c /></a>"]),
        [regions(["westus", "eastus2"]), regions(["East US 2", "West US"]), regions(["East US", "West US"])],
    ]
}

#[tokio::test]
async fn t1_t2_a_rewritten_value_is_no_drift_and_a_moved_one_is() {
    for [sent, got, moved] in evident_rewrites() {
        for mut bench in [created(&sent, &got).await, imported(&got).await] {
            assert!(!bench.has_changes(&config(sent.clone())).await, "{sent} as {got}");
            bench.edit(json!({"properties": moved}));
            assert!(bench.has_changes(&config(sent.clone())).await, "{sent} as {moved}");
        }
    }
}

#[tokio::test]
async fn t1_t2_a_rewritten_create_only_value_replaces_nothing_and_needs_no_warning() {
    let sent = json!({"peer_location": "centralusstage", "size": 0});
    let got = json!({"peer_location": "Central US (Stage)", "size": 128});
    for mut bench in [created(&sent, &got).await, imported(&got).await] {
        let plan = bench.plan(&config(sent.clone())).await;
        assert!(plan.state == bench.state && plan.diagnostics.is_empty());
        let mut edited = sent.clone();
        merge(&mut edited, &json!({"model": "a"}));
        bench.azure.store().habits.stores = vec![|_, stored| stored["properties"]["size"] = json!(128)];
        bench.apply(&config(edited)).await;
    }
}

#[tokio::test]
async fn t3_what_azure_adds_omits_or_moves_is_no_drift() {
    let on = json!({"enabled": true});
    for (sent, got) in [
        (json!({"count": 0}), json!({"count": 3})),
        (json!({"packages": {"Az": "7"}}), json!({"packages": {"az": "7"}})),
        (json!({"addons": {"logs": on}}), json!({"addons": {"Logs": on, "policy": on}})),
        (json!({"firewall": {"enabled": false, "tier": "Basic"}}), json!({})),
        (json!({"identity": {"type": "SystemAssigned"}}), json!({"cluster_identity": {"principalId": "p"}})),
    ] {
        assert!(!created(&sent, &got).await.has_changes(&config(sent.clone())).await, "{sent}");
    }
}

#[tokio::test]
async fn a_value_that_azure_did_not_take_stays_a_change_and_is_told() {
    for (sent, got) in [
        (json!({"model": "Disabled"}), json!({"model": "Enabled"})),
        (json!({"model": "/subscriptions/s/keys/ours"}), json!({"model": "/subscriptions/s/keys/other"})),
        (json!({"limit": 9}), json!({"limit": 5})),
        (json!({"firewall": {"enabled": true}}), json!({"firewall": {"enabled": false}})),
        (json!({"firewall": {"enabled": true}}), json!({})),
        (json!({"firewall": {"tier": "Premium"}}), json!({"firewall": {"tier": "Basic"}})),
        (json!({"identity": {"type": "SystemAssigned"}}), json!({})),
    ] {
        let mut bench = created(&sent, &got).await;
        assert!(bench.warnings.contains("did not take"), "{sent}: {}", bench.warnings);
        assert!(bench.has_changes(&config(sent.clone())).await, "{sent}");
    }
}

#[tokio::test]
async fn a_value_that_azure_adjusts_is_told_once_and_can_still_drift() {
    let mut bench = created(&json!({"count": 1000}), &json!({"count": 1024})).await;
    bench.azure.store().habits.stores = vec![|_, stored| stored["properties"]["count"] = json!(1024)];
    let config = config(json!({"count": 1000, "model": "a"}));
    bench.apply(&config).await;
    assert_eq!(bench.warnings.matches("Azure chose another value").count(), 1, "{}", bench.warnings);
    bench.edit(json!({"properties": {"count": 2048}}));
    assert!(bench.has_changes(&config).await);
}

#[tokio::test]
async fn configuring_what_azure_made_of_a_create_only_value_replaces_nothing() {
    let mut bench = created(&json!({"size": 100}), &json!({"size": 128})).await;
    bench.assert_no_changes(&config(json!({"size": 128}))).await;
    assert_eq!(bench.plan(&config(json!({"size": 256}))).await.replace, ["size"]);
}

#[tokio::test]
async fn a_value_that_moves_during_another_update_is_no_answer() {
    let mut bench = Bench::with(&CACHE);
    bench.apply(&config(json!({"count": 1}))).await;
    bench.azure.store().habits.stores.push(|_, stored| stored["properties"]["count"] = json!(2));
    let config = config(json!({"count": 1, "model": "a"}));
    assert!(bench.try_apply(&config).await.contains("`count`"));
    assert!(bench.has_changes(&config).await);
}

#[tokio::test]
async fn an_import_keeps_every_difference_that_may_be_meant() {
    for (sent, got) in [
        (json!({"model": "/API"}), json!({"model": "/api"})),
        (json!({"packages": {"Foo": "1"}}), json!({"packages": {"FOO": "1"}})),
        (json!({"command": ["cp", "a", "b"]}), json!({"command": ["cp", "b", "a"]})),
        (json!({"description": "Test"}), json!({"description": "test"})),
        (json!({"model": "read"}), json!({"model": "read write"})),
        (json!({"version": "1.2"}), json!({"version": "1.25"})),
        (json!({"model": "1"}), json!({"model": "1.5"})),
        (json!({"model": "10.0.0.0"}), json!({"model": "10.0.0.0/8"})),
        (json!({"count": 0}), json!({"count": 3})),
        (json!({"packages": {"a": "1"}}), json!({"packages": {"a": "1", "b": "2"}})),
    ] {
        assert!(imported(&got).await.has_changes(&config(sent.clone())).await, "{sent}");
    }
}

#[tokio::test]
async fn an_import_is_not_replaced_for_a_value_that_is_not_known_yet() {
    let mut config = config(json!({}));
    config.set("location", crate::value::Value::Unknown);
    assert_eq!(imported(&json!({})).await.plan(&config).await.replace, [""; 0]);
}

#[tokio::test]
async fn an_import_writes_no_empty_value_that_replies_leave_out() {
    let mut bench = imported(&json!({"replicas": [{"enabled": true}]})).await;
    let config = config(json!({"model": "", "command": [], "replicas": [{"enabled": true, "name": ""}]}));
    assert_eq!(bench.apply(&config).await, []);
}

#[tokio::test]
async fn a_hidden_tag_is_azures_own() {
    let (mut bench, mut arguments) = (Bench::with(&CACHE), json!({"tags": {"a": "1"}}));
    bench.apply(&config(arguments.clone())).await;
    bench.edit(json!({"tags": {"a": "1", "hidden-link:x": "Resource"}}));
    bench.assert_no_changes(&config(arguments.clone())).await;
    bench.import(ID).await;
    bench.assert_no_changes(&config(arguments.clone())).await;
    merge(&mut arguments, &json!({"model": "b"}));
    bench.apply(&config(arguments)).await;
    assert_eq!(bench.stored()["tags"]["hidden-link:x"], "Resource");
}

#[tokio::test]
async fn a_variant_with_no_members_can_drift() {
    let (mut bench, config) = (Bench::with(&CACHE), config(json!({"source": {"public": {}}})));
    bench.apply(&config).await;
    bench.edit(json!({"properties": {"source": {"kind": "Newer"}}}));
    assert!(bench.has_changes(&config).await);
}
