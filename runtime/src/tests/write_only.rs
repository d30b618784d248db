//! Secrets that are given as `<name>_wo`.

use serde_json::json;

use super::bench::{Bench, config};
use super::widget::WidgetId;
use crate::prelude::*;
use crate::value::Value;

model! {
    Database {
        id: String = derived(),
        name: String = id_part(),
        resource_group_name: String = id_part(),
        location: String = required("/location").location(),
        tags: BTreeMap<String, String> = optional("/tags"),
        size: i64 = optional("/properties/size"),
        password: String = optional("/properties/password").sensitive(),
        password_wo: String = write_only("password"),
        password_wo_version: i64 = local(),
        seed: String = optional("/properties/seed").sensitive().force_new(),
        seed_wo: String = write_only("seed"),
        seed_wo_version: i64 = local(),
        login: Login = optional("/properties/login").sensitive(),
        login_wo: Login = write_only("login"),
        login_wo_version: i64 = local(),
    }
}

model! {
    Login {
        token: String = required("/token"),
    }
}

static DATABASE: Resource =
    Resource::new::<Database>("database", "2024-01-01", WidgetId::FORMAT).patchable(&["/tags", "/properties/password"]);

fn with(password: &str, version: u8, more: Json) -> Value {
    let mut config = config(more);
    config.set("password_wo", password.into());
    config.set("password_wo_version", Value::Number(version.into()));
    config
}

fn traces(bench: &Bench) -> String {
    format!("{:?} {}", bench.state, String::from_utf8(bench.memory.to_bytes()).unwrap())
}

#[tokio::test]
async fn it_is_sent_with_a_new_version_and_in_every_put_and_is_never_stored() {
    for is_returned in [true, false] {
        let mut bench = Bench::with(&DATABASE);
        if !is_returned {
            bench.azure.store().habits.shows.push(|reply| super::server::omit(reply, "/properties", "password"));
        }
        bench.apply(&with("secret1", 1, json!({}))).await;
        let writes = bench.apply(&with("secret2", 1, json!({"tags": {"a": "b"}}))).await;
        assert_eq!(writes, [("PATCH".to_owned(), json!({"tags": {"a": "b"}}))]);
        let writes = bench.apply(&with("secret2", 2, json!({"tags": {"a": "b"}}))).await;
        assert_eq!(writes, [("PATCH".to_owned(), json!({"properties": {"password": "secret2"}}))]);
        bench.apply(&with("secret2", 2, json!({"tags": {"a": "b"}, "size": 2}))).await;
        assert_eq!(bench.stored()["properties"], json!({"password": "secret2", "size": 2}));
        assert!(!traces(&bench).contains("secret"), "{}", traces(&bench));
        assert_eq!(bench.warnings, "");
    }
}

#[tokio::test]
async fn an_object_that_the_service_rewrites_leaves_no_trace() {
    let mut bench = Bench::with(&DATABASE);
    bench.azure.store().habits.shows.push(|reply| reply["properties"]["login"]["token"] = json!("SECRET/"));
    bench.apply(&config(json!({"login_wo": {"token": "secret"}}))).await;
    assert_eq!(bench.stored()["properties"]["login"], json!({"token": "secret"}));
    assert!(!traces(&bench).to_lowercase().contains("secret"), "{}", traces(&bench));
}

#[tokio::test]
async fn a_failed_create_neither_quotes_nor_stores_it() {
    let mut bench = Bench::with(&DATABASE);
    let error = json!({"code": "Weak", "message": r#"{"password":"a\"secret"} is weak"#});
    bench.azure.answer("PUT", 200, &[], json!({"properties": {"provisioningState": "Failed"}, "error": error}));
    let error = bench.try_apply(&with("a\"secret", 1, json!({}))).await;
    assert!(error.contains("is weak") && !error.contains("secret"), "{error}");
    assert_eq!(bench.refresh().await, "");
    assert!(!bench.state.is_null() && !traces(&bench).contains("secret"), "{}", traces(&bench));
}

#[tokio::test]
async fn switching_to_it_clears_the_state_and_writes_nothing() {
    let mut bench = Bench::with(&DATABASE);
    bench.apply(&config(json!({"password": "secret1", "seed": "secret2"}))).await;
    let switched = with("secret1", 1, json!({"seed_wo": "secret2", "seed_wo_version": 1}));
    assert_eq!(bench.plan(&switched).await.replace, [""; 0]);
    assert_eq!(bench.apply(&switched).await, []);
    assert!(!traces(&bench).contains("secret"), "{}", traces(&bench));

    let reseeded = with("secret1", 1, json!({"seed_wo": "secret3", "seed_wo_version": 2}));
    assert_eq!(bench.plan(&reseeded).await.replace, ["seed_wo_version"]);
}

#[tokio::test]
async fn a_secret_that_azure_makes_up_is_still_exported() {
    let mut bench = Bench::with(&DATABASE);
    bench.apply(&config(json!({}))).await;
    bench.edit(json!({"properties": {"password": "generated"}}));
    bench.assert_no_changes(&config(json!({}))).await;
    assert_eq!(bench.state.get("password").as_str(), Some("generated"));
}

#[tokio::test]
async fn one_that_no_plan_would_send_is_a_warning() {
    let mut bench = Bench::with(&DATABASE);
    bench.apply(&config(json!({}))).await;
    bench.assert_no_changes(&config(json!({"password_wo": "secret"}))).await;
    assert!(bench.warnings.contains("Set or change `password_wo_version`"), "{}", bench.warnings);
}
