//! Pages as services really write them.

use serde_json::json;

use super::azure::HOST;
use super::bench::{Bench, ID, errors};
use super::server::server;
use crate::value::Value;
use crate::{Json, Provider, Resource};

static LISTED: Resource = server().lists(&[
    "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/Example.Widgets/widgets",
]);

/// The names in a group whose list has these pages, or the error; and the bench, with its warnings.
async fn names(pages: &[Json]) -> (Result<Json, String>, Bench) {
    let mut bench = Bench::with(&LISTED);
    pages.iter().for_each(|page| bench.azure.answer("GET", 200, &[], page.clone()));
    let lookup = Provider::new("arm", &[&[&LISTED]]).catalog().data_sources["arm_server_list"].clone();
    let outcome = bench.session.look_up(lookup.as_ref(), &Value::from(&json!({"resource_group_name": "g"}))).await;
    bench.warnings = outcome.diagnostics.iter().map(|found| found.detail.as_str()).collect();
    let names = outcome.state.get("values").items().iter().map(|found| found.get("name").to_json()).collect();
    (Some(errors(&outcome.diagnostics)).filter(|error| !error.is_empty()).map_or(Ok(names), Err), bench)
}

#[tokio::test]
async fn odd_pages_give_each_resource_once() {
    let (names, bench) = names(&[
        json!({"value": [], "nextLink": format!("{HOST}:443/page2")}),
        json!({"widgets": [{"id": ID}, {"name": "named"}], "@odata.nextLink": "/page3?api-version=1"}),
        json!({"value": null, "NextLink": "/page4"}),
        json!([{"id": ID[1..].to_uppercase()}, {"id": "/providers/Example.Widgets/widgets/builtin"}]),
    ])
    .await;
    assert_eq!(names, Ok(json!(["named", "w"])));
    assert!(bench.warnings.contains("widgets/builtin"), "{}", bench.warnings);
    assert!(bench.azure.store().log.iter().any(|sent| sent.url.ends_with("/page2?api-version=2024-01-01")));
}

#[tokio::test]
async fn a_list_that_cannot_be_read_whole_is_an_error() {
    let page = |link: &str| json!({"value": [{"id": ID}], "nextLink": link});
    for (pages, expected) in [
        (vec![page("https://other.localhost/page2")], "on another host"),
        (vec![page("/a"), page("/b"), page("/a")], "read already"),
        (vec![page("/a"), json!({"message": "a proxy's"})], "without a list"),
    ] {
        let error = names(&pages).await.0.unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
