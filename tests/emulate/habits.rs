//! What the emulator takes as Azure does, and Azure's habits in replies.

use serde_json::{Value, json};

use super::{emulator, namespace, write_namespace};

#[test]
fn t8_a_request_is_read_as_leniently_as_azure_reads_it() {
    let arm = emulator();
    let properties = json!({ "MaximumThroughputUnits": "3", "unknown": null, "location": "westeurope" });
    let reply = write_namespace(&arm, "PUT", json!({ "kind": "a", "etag": "b", "properties": properties })).ok();
    assert_eq!(reply["properties"]["maximumThroughputUnits"], 3);
    assert!(reply.get("kind").is_none() && reply["properties"].get("location").is_none(), "{reply}");
    for properties in [json!({ "unknown": 1 }), json!({ "maximumThroughputUnits": "three" })] {
        assert_eq!(write_namespace(&arm, "PUT", json!({ "properties": properties })).status, 400);
    }
}

#[test]
fn t8_with_habits_a_reply_is_no_echo_and_may_be_sent_back() {
    let arm = emulator();
    arm.settings(json!({ "habits": true }));
    let properties = json!({ "publicNetworkAccess": "Disabled", "alternateName": "" });
    let shown = write_namespace(&arm, "PUT", json!({ "tags": { "a": "B" }, "properties": properties })).ok();
    assert_eq!([&shown["location"], &shown["properties"]["publicNetworkAccess"]], ["West Europe", "disabled"]);
    assert_eq!((shown["tags"].as_object().unwrap().len(), &shown["properties"]["alternateName"]), (2, &Value::Null));
    assert_eq!(arm.call("PUT", &namespace("telemetry"), shown.clone()).ok()["tags"], shown["tags"]);
}
