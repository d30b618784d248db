//! What a schema says about a value: its checks and its default.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Number, Value};

use super::{Type, Validator};
use crate::spec::model::{Api, Constraints, Schema, SchemaId, Shape};

/// The checks on a scalar, or on a list of scalars or objects.
pub fn validators(api: &Api, id: SchemaId) -> Vec<Validator> {
    let schema = &api[id];
    let (counts, element) = (schema.items().and(schema.constraints.as_deref()), api.element(schema));
    let none = Constraints::default();
    let limits = element.constraints.as_deref().unwrap_or(&none);
    let mut checks = match element.shape {
        Shape::String => string_checks(element, limits),
        Shape::Integer | Shape::Number => number_checks(element, limits),
        _ => Vec::new(),
    };
    checks.extend(counts.and_then(|counts| counts.min_items).filter(|count| *count > 0).map(Validator::MinItems));
    checks.extend(counts.and_then(|counts| counts.max_items).map(Validator::MaxItems));
    checks
}

fn string_checks(schema: &Schema, limits: &Constraints) -> Vec<Validator> {
    let values: Vec<String> = schema.enum_strings().sorted().dedup().map(str::to_owned).collect();
    let listed = schema.enumeration.as_ref().filter(|_| !values.is_empty());
    let pattern = limits.pattern.as_ref().filter(|pattern| regress::Regex::new(pattern).is_ok());
    [
        listed.map(|listed| if listed.extensible { Validator::KnownValues(values) } else { Validator::OneOf(values) }),
        pattern.cloned().map(Validator::Pattern),
        limits.min_length.filter(|length| *length > 0).map(Validator::MinLength),
        limits.max_length.map(Validator::MaxLength),
        (schema.format.as_deref() == Some("arm-id")).then_some(Validator::ResourceId),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn number_checks(schema: &Schema, limits: &Constraints) -> Vec<Validator> {
    let closed = schema.enumeration.iter().filter(|listed| !listed.extensible).flat_map(|listed| &listed.values);
    let by_size = |a: &Number, b: &Number| a.as_f64().unwrap_or_default().total_cmp(&b.as_f64().unwrap_or_default());
    let values: Vec<Number> = closed.filter_map(Value::as_number).map(plain).sorted_by(by_size).collect();
    // An exclusive bound on a fraction is left to the service.
    let inclusive = |bound: &Number, exclusive: bool, step: i64| match plain(bound).as_i64() {
        Some(whole) if exclusive && matches!(schema.shape, Shape::Integer) => whole.saturating_add(step).into(),
        _ => plain(bound),
    };
    [
        (!values.is_empty()).then_some(Validator::OneOfNumbers(values)),
        limits.minimum.as_ref().map(|bound| Validator::Minimum(inclusive(bound, limits.exclusive_minimum, 1))),
        limits.maximum.as_ref().map(|bound| Validator::Maximum(inclusive(bound, limits.exclusive_maximum, -1))),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The default, unless it is of another type or empty.
pub fn default(kind: &Type, default: Option<&Arc<Value>>) -> Option<Arc<Value>> {
    fn respelled(value: &Value) -> Value {
        match value {
            Value::Number(number) => plain(number).into(),
            Value::Array(items) => items.iter().map(respelled).collect(),
            other => other.clone(),
        }
    }
    default.map(|value| respelled(value)).filter(|value| fits(kind, value)).map(Arc::new)
}

/// `3` for `3.0`, which JSON doesn't tell apart.
fn plain(number: &Number) -> Number {
    const LARGEST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let whole = number.as_f64().filter(|value| value.fract() == 0.0 && value.abs() < LARGEST_EXACT);
    whole.map_or_else(|| number.clone(), |whole| (whole as i64).into())
}

fn fits(kind: &Type, value: &Value) -> bool {
    match (kind, value) {
        (Type::String | Type::Location, Value::String(text)) => !text.is_empty(),
        (Type::Bool, Value::Bool(_)) | (Type::Number, Value::Number(_)) => true,
        (Type::Integer, Value::Number(number)) => number.is_i64(),
        (Type::List(inner), Value::Array(items)) => items.iter().all(|item| fits(inner, item)),
        _ => false,
    }
}

/// Whether any update may change the value with this snake_case name.
pub fn is_volatile(name: &str) -> bool {
    let is_change = |word| matches!(word, "modified" | "updated" | "changed" | "modification");
    is_etag(name) || name == "system_data" || name.split('_').any(is_change)
}

pub fn is_etag(name: &str) -> bool {
    matches!(name, "etag" | "e_tag")
}

/// Whether a description says so. That `true` is for good doesn't tell, since `false` may be taken until then.
pub fn refuses_false(description: &str) -> bool {
    let text = description.to_ascii_lowercase().replace(['\'', '"', '`'], "");
    ["not accept false", "doesnt accept false"].iter().any(|phrase| text.contains(phrase))
}
