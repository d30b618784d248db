//! Keys in the shapes that no sample has.

use serde_json::json;

use super::bench::{Bench, ID, SECRET_SIGN_IN, config};
use super::widget::{self, CustomerManagedKey, Widget, WidgetId};
use crate::value::Value;
use crate::{Attribute, KeyRemoval, KeyShape, Provider, Resource, Type};

const IDENTITY: &str = "/subscriptions/s/resourceGroups/g/providers/Microsoft.ManagedIdentity/userAssignedIdentities/a";
const KEY: &str = "https://v.vault.azure.net/keys/one";

/// A widget whose key takes a client ID, is create-only, and goes only with the widget.
static STRICT: Resource = Resource::new::<Widget>(
    "widget",
    "2024-01-01",
    WidgetId::FORMAT,
    &[
        Attribute::computed("id", Type::String),
        Attribute::required("name", Type::String),
        Attribute::required("resource_group_name", Type::String),
        Attribute::identity(&Widget::IDENTITY),
        Attribute::key(
            "customer_managed_key",
            Type::List(&Type::Object(CustomerManagedKey::SCHEMA)),
            &KeyShape { identity_by_client_id: true, removal: KeyRemoval::Replace, ..CustomerManagedKey::SHAPE },
        )
        .force_new(),
    ],
);

#[tokio::test]
async fn a_client_id_is_looked_up_in_both_directions_and_an_import_replaces_nothing() {
    let mut bench = Bench::of(Provider::new("arm", &[&[&STRICT]]), "arm_widget", &SECRET_SIGN_IN);
    let identity = json!({"type": "UserAssigned", "identity_ids": [IDENTITY]});
    let key = json!([{"key_vault_key_id": KEY, "user_assigned_identity_id": IDENTITY}]);
    let encrypted = config(json!({"identity": identity, "customer_managed_key": key}));
    assert!(bench.try_apply(&encrypted).await.contains("does not exist"));

    bench.azure.store().resources.insert(IDENTITY.to_owned(), json!({"properties": {"clientId": "c1"}}));
    bench.apply(&encrypted).await;
    assert_eq!(bench.stored()["properties"]["encryption"]["keys"][0]["identity"], "c1");
    assert_eq!(bench.plan(&config(json!({"identity": identity}))).await.replace, ["customer_managed_key"]);

    assert_eq!(bench.import(ID).await, "");
    assert!(bench.plan(&encrypted).await.replace.is_empty());
    assert_eq!(bench.apply(&encrypted).await, []);
}

#[tokio::test]
async fn a_companion_changes_only_its_key_and_switches_it_off_when_destroyed() {
    let provider = Provider::new("arm", &[&[&widget::RESOURCE]]);
    let mut bench = Bench::of(provider, "arm_widget_customer_managed_key", &SECRET_SIGN_IN);
    let parent =
        json!({"location": "westeurope", "identity": {"type": "SystemAssigned"}, "properties": {"replicas": 2}});
    bench.edit(parent.clone());
    let key = |url: &str| Value::from(&json!({"parent_id": ID, "key_vault_key_id": url}));
    bench.apply(&key(&format!("{KEY}/"))).await;
    bench.apply(&key(&format!("{KEY}/7"))).await;
    assert_eq!(bench.stored()["properties"]["encryption"]["keys"][0]["keyVersion"], "7");

    let state = std::mem::take(&mut bench.state);
    assert!(bench.try_apply(&key(KEY)).await.contains("already has another key"));
    bench.state = state;

    assert_eq!(bench.try_apply(&Value::Null).await, "");
    assert_eq!(bench.stored()["properties"]["encryption"], json!({"keySource": "Platform"}));
    bench.edit(json!({"properties": {"encryption": null}}));
    assert_eq!(bench.stored(), parent);
}
