//! Assertions for the tests of generated resources.
//!
//! A `state` is JSON with Terraform's names and without its nulls. A single block is an object, a
//! repeated block is a list, and raw JSON is a string.

use crate::model::Json;
use crate::resource::Resource;
use crate::value::Value;

#[track_caller]
fn parse(text: &str) -> Json {
    match serde_json::from_str(text) {
        Ok(json) => whole_numbers(json),
        Err(error) => panic!("the test's JSON is invalid: {error}"),
    }
}

fn whole_numbers(json: Json) -> Json {
    match json {
        Json::Array(items) => items.into_iter().map(whole_numbers).collect(),
        Json::Object(members) => members.into_iter().map(|(name, json)| (name, whole_numbers(json))).collect(),
        scalar => Value::from(&scalar).to_json(),
    }
}

#[track_caller]
fn assert_same(what: &str, actual: &Json, expected: &Json) {
    assert!(actual == expected, "{what} gave {actual:#}\nbut the test expects {expected:#}");
}

/// Expanding `state` gives exactly `body`.
#[track_caller]
pub fn assert_expands(resource: &Resource, state: &str, body: &str) {
    assert_same("expand", &resource.expand(&Value::from(&parse(state))), &parse(body));
}

/// Flattening `reply` gives exactly `state`.
#[track_caller]
pub fn assert_flattens(resource: &Resource, reply: &str, state: &str) {
    assert_same("flatten", &resource.flatten(&parse(reply)).to_json(), &parse(state));
}

/// `state` expands to `body`, which flattens to `state`.
#[track_caller]
pub fn assert_round_trip(resource: &Resource, state: &str, body: &str) {
    assert_expands(resource, state, body);
    assert_flattens(resource, body, state);
}

/// Flattening `reply` and expanding the result gives exactly `body`.
#[track_caller]
pub fn assert_resends(resource: &Resource, reply: &str, body: &str) {
    assert_same("flatten, then expand,", &resource.expand(&resource.flatten(&parse(reply))), &parse(body));
}

/// For each member of `reply` at any depth, null there flattens just as its absence does.
#[track_caller]
pub fn assert_null_is_absent(resource: &Resource, reply: &str) {
    let reply = parse(reply);
    for (parent, name) in members(&reply, "") {
        let (mut nulled, mut removed) = (reply.clone(), reply.clone());
        if let Some(Json::Object(members)) = nulled.pointer_mut(&parent) {
            members.insert(name.clone(), Json::Null);
        }
        if let Some(Json::Object(members)) = removed.pointer_mut(&parent) {
            members.remove(&name);
        }
        // Expanded again, so that a null inside raw JSON, where it is data, can be set aside.
        let [nulled, removed] =
            [nulled, removed].map(|reply| Value::from(&resource.expand(&resource.flatten(&reply))).to_json());
        assert_same(&format!("null at {parent}/{name}"), &nulled, &removed);
    }
}

/// Every member at any depth, as its parent's pointer and its own name.
fn members(json: &Json, pointer: &str) -> Vec<(String, String)> {
    match json {
        Json::Array(items) => {
            items.iter().enumerate().flat_map(|(index, item)| members(item, &format!("{pointer}/{index}"))).collect()
        }
        Json::Object(object) => object
            .iter()
            .flat_map(|(name, member)| {
                let token = name.replace('~', "~0").replace('/', "~1");
                let mut found = members(member, &format!("{pointer}/{token}"));
                found.push((pointer.to_owned(), name.clone()));
                found
            })
            .collect(),
        _ => Vec::new(),
    }
}
