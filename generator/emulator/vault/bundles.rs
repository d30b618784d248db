//! The JSON of keys, secrets and certificates. Key material has the right size and is otherwise made up.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use json_patch::merge;
use serde_json::{Value, json};

use super::items::{Call, Collection};
use crate::emulator::http::Refusal;
use crate::emulator::values::unix_time;

const RETENTION_DAYS: u64 = 90;

/// A new version in `collection`, which for a certificate's key and secret is not the call's own.
pub fn new(call: &Call, collection: Collection, version: &str, given: &Value) -> Value {
    let id = |collection| format!("{}/{version}", call.url(collection));
    let bytes = |count: u64| version.bytes().cycle().take(count as usize).collect::<Vec<_>>();
    let is_companion = collection != call.collection;
    let own = match collection {
        Collection::Secret if is_companion => {
            json!({ "id": id(collection), "value": BASE64_STANDARD.encode(bytes(48)) })
        }
        Collection::Secret => {
            json!({ "id": id(collection), "value": given["value"], "contentType": given["contentType"] })
        }
        Collection::Key => {
            let parameters =
                given.get("key").unwrap_or(if is_companion { &given["policy"]["key_props"] } else { given });
            let key = public_key(id(collection), parameters, |count| BASE64_URL_SAFE_NO_PAD.encode(bytes(count)));
            json!({ "key": key, "release_policy": given["release_policy"] })
        }
        Collection::Certificate => {
            let mut policy = json!({ "id": format!("{}/policy", call.url(collection)) });
            merge(&mut policy, given.get("policy").filter(|policy| policy.is_object()).unwrap_or(&json!({})));
            json!({
                "id": id(collection),
                "kid": id(Collection::Key),
                "sid": id(Collection::Secret),
                "x5t": BASE64_URL_SAFE_NO_PAD.encode(bytes(20)),
                "cer": BASE64_STANDARD.encode(bytes(96)),
                "policy": policy,
            })
        }
    };
    let mut bundle = json!({ "attributes": {
        "enabled": true,
        "created": unix_time(),
        "updated": unix_time(),
        "recoverableDays": RETENTION_DAYS,
        "recoveryLevel": if call.purge_protected { "Recoverable" } else { "Recoverable+Purgeable" },
    }});
    merge(&mut bundle, &own);
    merge(&mut bundle, &json!({ "tags": given["tags"], "managed": is_companion.then_some(true) }));
    if given["attributes"].is_object() {
        merge(&mut bundle["attributes"], &given["attributes"]);
    }
    if call.rest == "create" && awaits_signature(&bundle) {
        merge(&mut bundle, &json!({ "cer": null, "x5t": null, "attributes": { "enabled": false } }));
    }
    bundle
}

fn public_key(id: String, parameters: &Value, material: impl Fn(u64) -> String) -> Value {
    let kind = parameters["kty"].as_str().unwrap_or("RSA");
    let bits = parameters["key_size"].as_u64().unwrap_or(2048).min(4096);
    let (mut key, operations) = match kind.trim_end_matches("-HSM") {
        "EC" => {
            let curve = parameters["crv"].as_str().unwrap_or("P-256");
            (json!({ "crv": curve, "x": material(32), "y": material(32) }), json!(["sign", "verify"]))
        }
        "oct" => (json!({}), json!(["encrypt", "decrypt", "wrapKey", "unwrapKey"])),
        _ => (
            json!({ "n": material(bits / 8), "e": "AQAB" }),
            json!(["encrypt", "decrypt", "sign", "verify", "wrapKey", "unwrapKey"]),
        ),
    };
    merge(&mut key, &json!({ "kid": id, "kty": kind, "key_ops": parameters.get("key_ops").unwrap_or(&operations) }));
    key
}

/// The parameters that make another version like this one.
pub fn rotation(bundle: &Value) -> Value {
    let mut given = bundle.clone();
    let bits = bundle["key"]["n"].as_str().map(|modulus| modulus.len() * 6 / 8 * 8);
    merge(&mut given, &json!({ "key": { "key_size": bits }, "attributes": null }));
    given
}

/// A key has a policy from the start, which only gives notice of its expiry. A policy without that gets it too.
pub fn rotation_policy(call: &Call, given: Option<&Value>) -> Value {
    let mut policy = json!({ "attributes": {} });
    if let Some(given) = given {
        merge(&mut policy, given);
        policy["id"] = format!("{}/rotationpolicy", call.url(call.collection)).into();
    }
    let mut actions = policy["lifetimeActions"].as_array().cloned().unwrap_or_default();
    let notifies =
        |action: &Value| action["action"]["type"].as_str().is_some_and(|it| it.eq_ignore_ascii_case("Notify"));
    if !actions.iter().any(notifies) {
        actions.push(json!({ "trigger": { "timeBeforeExpiry": "P30D" }, "action": { "type": "Notify" } }));
    }
    policy["lifetimeActions"] = actions.into();
    policy
}

/// As terraform-provider-azurerm notes, a vault refuses even its own default for this.
pub fn check_rotation_policy(given: &Value) -> Result<(), Refusal> {
    let mut actions = given["lifetimeActions"].as_array().into_iter().flatten();
    if given["attributes"]["expiryTime"].is_null() && actions.any(|it| it["trigger"]["timeBeforeExpiry"].is_string()) {
        return Err(Refusal::new(400, "BadParameter", "A trigger before expiry needs an expiryTime."));
    }
    Ok(())
}

/// Tags are replaced whole. The vault takes a null for an absent value, so nothing is removed.
pub fn update(bundle: &mut Value, given: &Value) {
    for (name, value) in given.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        match name.as_str() {
            "tags" => bundle["tags"] = value.clone(),
            "key_ops" => bundle["key"]["key_ops"] = value.clone(),
            _ => merge(&mut bundle[name], value),
        }
    }
    merge(bundle, &json!({ "attributes": { "updated": unix_time() } }));
}

pub fn deleted(call: &Call, mut bundle: Value) -> Value {
    let deletion = json!({
        "value": null,
        "recoveryId": format!("{}/deleted{}/{}", call.vault_url, call.collection.segment(), call.name),
        "deletedDate": unix_time(),
        "scheduledPurgeDate": unix_time() + RETENTION_DAYS * 24 * 60 * 60,
    });
    merge(&mut bundle, &deletion);
    bundle
}

/// An entry of a list, which never holds a secret's value.
pub fn summary(bundle: &Value) -> Value {
    let mut summary = bundle.clone();
    merge(&mut summary, &json!({ "value": null, "key": null, "kid": bundle["key"]["kid"] }));
    summary
}

/// A certificate of the issuer `Unknown` stays pending until its owner has it signed elsewhere.
pub fn awaits_signature(bundle: &Value) -> bool {
    bundle["policy"]["issuer"]["name"].as_str().is_some_and(|issuer| issuer.eq_ignore_ascii_case("Unknown"))
}

/// The state of a certificate's creation.
pub fn issuance(call: &Call, bundle: &Value, issued: bool) -> Value {
    let url = call.url(Collection::Certificate);
    let state =
        if issued { json!({ "status": "completed", "target": url }) } else { json!({ "status": "inProgress" }) };
    let issuer = bundle["policy"]["issuer"]["name"].as_str().unwrap_or("Self");
    let mut operation = json!({ "id": format!("{url}/pending"), "issuer": { "name": issuer } });
    merge(&mut operation, &state);
    operation
}
