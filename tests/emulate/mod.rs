//! `armsmith emulate`, as an HTTP client sees it.

mod arm;
mod habits;
mod keys;
mod python;
mod rules;
mod vault;

use crate::support;
use crate::support::emulator::{Emulator, Reply, SUBSCRIPTION};
use serde_json::{Value, json};

/// The object ID of whoever signs in.
const CALLER: &str = "44444444-4444-4444-8444-444444444444";

/// On the samples, with writes that end at once.
fn emulator() -> Emulator {
    let emulator = Emulator::on_specs(&support::samples());
    emulator.settings(json!({ "polling": "none" }));
    emulator
}

fn group() -> String {
    format!("/subscriptions/{SUBSCRIPTION}/resourceGroups/g")
}

fn id(type_and_name: &str) -> String {
    format!("{}/providers/{type_and_name}", group())
}

/// The path and query of an Event Hub namespace, or of something under it.
fn namespace(name: &str) -> String {
    id(&format!("Microsoft.EventHub/namespaces/{name}?api-version=2024-01-01"))
}

/// Writes the namespace `telemetry`, in West Europe unless `body` says otherwise.
fn write_namespace(arm: &Emulator, method: &str, mut body: Value) -> Reply {
    body.as_object_mut().unwrap().entry("location").or_insert(json!("westeurope"));
    arm.call(method, &namespace("telemetry"), body)
}
