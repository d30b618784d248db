//! What a spec's examples show Azure doing with a property by itself.

use serde_json::Value;

use crate::plan::ResourcePlan;
use crate::spec::model::{Operation, PropertyPath};
use crate::spec::read::Specs;

#[derive(Clone, Copy)]
pub struct Shown {
    /// The reply to a create has a value that the request lacks.
    pub is_filled: bool,
    /// A reply has `true`, and no request with it asked for that.
    pub is_on: bool,
}

impl Shown {
    pub fn of(specs: &Specs, plan: &ResourcePlan, path: &PropertyPath) -> Self {
        let (created, read) =
            (unasked(specs, &plan.operations.create, path), unasked(specs, &plan.operations.read, path));
        let says_something = |value: &Value| match value {
            Value::Null | Value::Bool(false) => false,
            Value::Array(items) => !items.is_empty(),
            Value::Object(members) => !members.is_empty(),
            _ => *value != "" && value.as_f64() != Some(0.0),
        };
        Self { is_filled: created.iter().any(says_something), is_on: created.iter().chain(&read).any(|it| *it == true) }
    }
}

/// The values in the replies of those of an operation's examples whose request has none.
fn unasked(specs: &Specs, operation: &Operation, path: &PropertyPath) -> Vec<Value> {
    let mut values = Vec::new();
    for origin in operation.examples.iter().map(|example| &example.target) {
        let file = specs.read_json(&origin.file).unwrap_or_default();
        let example = file.pointer(&origin.pointer).unwrap_or_default();
        let request = operation.body().map_or(&Value::Null, |body| &example["parameters"][body.name.as_str()]);
        // An object that the request lacks says nothing of a member that is left out of one.
        let is_unasked = path.find_in(request).is_empty()
            && (operation.body().is_none() || !path.parent().find_in(request).is_empty() || path.0.len() <= 2);
        let replies = example["responses"].as_object().into_iter().flatten().filter(|_| is_unasked);
        values.extend(replies.flat_map(|(_, reply)| path.find_in(&reply["body"])).map(|(_, value)| value.clone()));
    }
    values
}
