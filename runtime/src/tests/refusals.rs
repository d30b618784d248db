//! Absence, "busy" and reasons, as services really say them.

use serde_json::json;

use super::bench::{Bench, ID, config};
use super::server::Server;
use crate::prelude::*;
use crate::value::Value;

fn error(code: &str, message: &str) -> Json {
    json!({"error": {"code": code, "message": message}})
}

/// Whether a refresh that gets these answers drops the resource, or else its error.
async fn is_dropped(answers: &[(u16, Json)]) -> Result<bool, String> {
    let mut bench = Bench::new();
    bench.apply(&config(json!({}))).await;
    answers.iter().for_each(|(status, body)| bench.azure.answer("GET", *status, &[], body.clone()));
    let error = bench.refresh().await;
    assert!(error.is_empty() || !bench.state.is_null());
    if error.is_empty() { Ok(bench.state.is_null()) } else { Err(error) }
}

#[tokio::test]
async fn t4_each_way_of_saying_gone_drops_the_resource() {
    let (bare, page) = ((404, Json::Null), (404, json!("<html>")));
    for answers in [
        vec![(204, Json::Null)],
        vec![(202, Json::Null), (204, Json::Null)],
        vec![(400, error("EntityNotFound", ""))],
        vec![(404, json!({"Code": "404"}))],
        vec![bare.clone(), (200, json!({"value": [{"name": "other"}]})), bare.clone()],
        vec![bare.clone(), (400, error("NoRegisteredProviderFound", "")), bare],
        vec![page.clone(), (200, json!({"value": []})), page],
    ] {
        assert_eq!(is_dropped(&answers).await, Ok(true), "{answers:?}");
    }
}

#[tokio::test]
async fn t4_a_proxys_404_is_no_proof() {
    let (bare, page) = ((404, Json::Null), (404, json!("<html>")));
    for answers in [
        vec![bare.clone(); 3],
        vec![page.clone(); 3],
        vec![bare.clone(), (200, json!({"value": [{"id": ID.to_uppercase()}]})), bare.clone()],
        vec![page.clone(), (403, error("AuthorizationFailed", "")), page],
        vec![(404, json!({"code": 404, "message": "no route"})); 3],
        vec![bare.clone(), (403, json!({"message": "blocked"})), bare.clone()],
        vec![
            bare.clone(),
            (200, json!({"value": [], "nextLink": "/2"})),
            (200, json!({"value": [{"name": "w"}]})),
            bare.clone(),
        ],
        // The proxy is gone by the second request.
        vec![bare, (403, error("AuthorizationFailed", ""))],
        vec![(400, error("KeyVaultNotFound", ""))],
    ] {
        assert!(is_dropped(&answers).await.is_err(), "{answers:?}");
    }
}

#[tokio::test]
async fn t4_a_topics_subscription_is_not_the_azure_subscription() {
    const FORMAT: IdFormat = IdFormat::new(
        "/subscriptions/{subscription_id}/resourceGroups/{resource_group_name}/providers/A.B/subscriptions/{name}",
    );
    static SUBSCRIPTION: Resource = Resource::new::<Server>("subscription", "2024-01-01", FORMAT);
    for (message, is_gone) in
        [("Subscription does not exist", true), ("The subscription 's' could not be found.", false)]
    {
        let mut bench = Bench::with(&SUBSCRIPTION);
        bench.apply(&config(json!({}))).await;
        bench.azure.answer("GET", 404, &[], error("SubscriptionNotFound", message));
        assert_eq!((bench.refresh().await.is_empty(), bench.state == Value::Null), (is_gone, is_gone));
    }
}

/// How many PUTs a create sends if the first gets this answer.
async fn attempts(status: u16, body: Json, fails_later: bool) -> usize {
    let mut bench = Bench::new();
    if fails_later {
        bench.azure.answer("PUT", 201, &[("azure-asyncoperation", "/op")], json!({}));
        bench.azure.answer("GET", 200, &[], json!({"status": "Failed", "error": body["error"]}));
    } else {
        bench.azure.answer("PUT", status, &[], body);
    }
    bench.azure.store().script[0].instead = Some(Json::Null);
    bench.try_apply(&config(json!({}))).await;
    bench.azure.take_writes().len()
}

#[tokio::test]
async fn t5_busy_is_tried_again_under_any_status() {
    for (status, code, message, expected) in [
        (409, "Conflict", "The cache is busy with an earlier update.", 2),
        (409, "Conflict", "", 2),
        (400, "BadRequest", "Another operation is running. Please try again later.", 2),
        (400, "OperationInProgress", "", 2),
        (409, "Conflict", "The name is already in use.", 1),
        (400, "NonRetryableError", "", 1),
        (400, "InvalidMaxConcurrentRuns", "", 1),
        (400, "ResourceOperationFailure", "It ended in the terminal provisioning state 'Failed'.", 1),
        (400, "InvalidParameter", "The size is too small.", 1),
    ] {
        for fails_later in [false, true] {
            assert_eq!(attempts(status, error(code, message), fails_later).await, expected, "{code} {message}");
        }
    }
}

#[tokio::test]
async fn t6_a_reason_in_any_shape_reaches_the_user() {
    for body in [
        json!({"ErrorResponse": error("500", "No room")}),
        json!({"odata.error": {"code": 7, "message": "No room"}}),
        json!({"errors": [{"errorMessage": "No room"}]}),
        json!({"error": "No room"}),
        json!({"because": "No room"}),
        json!("No room"),
    ] {
        let mut bench = Bench::new();
        bench.azure.answer("PUT", 400, &[], body.clone());
        let told = bench.try_apply(&config(json!({}))).await;
        assert!(told.contains("No room"), "{body}: {told}");
    }
}
