//! Reading and reshaping JSON bodies, by property path and by schema.

use std::time::{SystemTime, UNIX_EPOCH};

use itertools::Itertools;
use json_patch::jsonptr::Token;
use serde_json::{Map, Value, json};

use super::http::Refusal;
use crate::spec::conform::{self, MismatchKind};
use crate::spec::model::{Api, Method, Operation, Property, PropertyPath, SchemaId, Shape, Step};

pub fn unix_time() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// One occurrence of a path in a body: the index or map key that each `[]` or `*` stands for.
pub type Choices = Vec<String>;

pub fn occurrences(body: &Value, path: &PropertyPath) -> Vec<Choices> {
    path.find_in(body).into_iter().map(|(choices, _)| choices).collect()
}

/// The JSON pointer of `path`, in the list items and map values of an occurrence.
pub fn pointer(path: &PropertyPath, choices: &[String]) -> String {
    let mut choices = choices.iter().map(String::as_str);
    let tokens = path.0.iter().filter_map(|step| match step {
        Step::Field(name) => Some(name.as_str()),
        Step::Item | Step::MapValue => Some(choices.next().unwrap_or("0")),
        Step::Variant(_) => None,
    });
    tokens.map(|token| format!("/{}", Token::new(token).encoded())).collect()
}

/// Rewrites the string at each occurrence of `path`.
pub fn rewrite(body: &mut Value, path: &PropertyPath, change: impl Fn(&str) -> String) {
    for choices in occurrences(body, path) {
        if let Some(Value::String(text)) = body.pointer_mut(&pointer(path, &choices)) {
            *text = change(text);
        }
    }
}

/// Calls `visit` on each object that has a schema, outermost first, with its path and the subtype that it names.
pub fn each_object(api: &Api, schema: SchemaId, body: &mut Value, visit: &mut VisitObject) {
    fn walk(api: &Api, schema: SchemaId, path: &PropertyPath, value: &mut Value, visit: &mut VisitObject) {
        let id = conform::subtype(api, schema, value);
        match (&api[id].shape, value) {
            (Shape::Array(items), Value::Array(values)) => {
                values.iter_mut().for_each(|item| walk(api, *items, &path.join(Step::Item), item, visit));
            }
            (Shape::Object(_), Value::Object(members)) => {
                visit(path, id, members);
                for (name, member) in members {
                    if let Some(edge) = api[id].member(name) {
                        walk(api, edge.schema(), &edge.extend(path), member, visit);
                    }
                }
            }
            _ => {}
        }
    }
    walk(api, schema, &PropertyPath::default(), body, visit);
}

type VisitObject<'a> = dyn FnMut(&PropertyPath, SchemaId, &mut Map<String, Value>) + 'a;

pub fn remove_properties(
    api: &Api,
    schema: SchemaId,
    body: &mut Value,
    is_unwanted: impl Fn(&PropertyPath, &Property) -> bool,
) {
    each_object(api, schema, body, &mut |path, id, members| {
        members.retain(|name, _| !api[id].property(name).is_some_and(|it| is_unwanted(&path.field(name), it)));
    });
}

/// Removes what the schema has no place for.
pub fn confine(api: &Api, schema: SchemaId, value: &mut Value) {
    each_object(api, schema, value, &mut |_, id, members| {
        let schema = &api[id];
        if !schema.is_free_form() && schema.as_object().is_some_and(|object| object.additional.is_none()) {
            members.retain(|name, _| schema.property(name).is_some());
        }
    });
}

/// What Resource Manager defines for every resource, and so takes whether or not a spec lists it.
const ENVELOPE: [&str; 8] = ["id", "name", "type", "location", "tags", "sku", "kind", "etag"];

/// Reads a body as services do: names in any letter case, numbers from text, and nulls, empty objects and the
/// envelope's members as absent where the schema has no use for them.
fn read_leniently(api: &Api, root: SchemaId, body: &mut Value) {
    let inner = api[conform::subtype(api, root, body)].property("properties").map(|property| property.schema);
    let inner = inner.map(|inner| conform::subtype(api, inner, &body["properties"]));
    each_object(api, root, body, &mut |path, id, members| {
        let schema = &api[id];
        let is_closed = !schema.is_free_form() && schema.as_object().is_some_and(|object| object.additional.is_none());
        let read = std::mem::take(members).into_iter().filter_map(|(name, value)| {
            let in_any_case = || schema.properties().iter().find(|it| is_closed && it.name.eq_ignore_ascii_case(&name));
            let Some(property) = schema.property(&name).or_else(|| in_any_case().map(|found| &**found)) else {
                let repeats = path.0.is_empty() && ENVELOPE.contains(&name.as_str())
                    || Some(id) == inner && ["name", "location"].contains(&name.as_str());
                return (!is_closed || !value.is_null() && !repeats).then_some((name, value));
            };
            let declared = &api[property.schema];
            let is_number = matches!(declared.shape, Shape::Integer | Shape::Number);
            let number = value.as_str().filter(|_| is_number).and_then(|text| text.parse().ok()).map(Value::Number);
            let is_hollow =
                !property.required && value == json!({}) && declared.properties().iter().any(|it| it.required);
            (!is_hollow).then(|| (property.name.to_string(), number.unwrap_or(value)))
        });
        *members = read.collect();
    });
}

/// A request's body without its read-only properties, if the operation's schema allows it.
/// The enum at `open` may have further values.
pub fn accept(
    api: &Api,
    operation: &Operation,
    mut body: Value,
    refuse_read_only: bool,
    open: Option<&PropertyPath>,
) -> Result<Value, Refusal> {
    let Some(schema) = operation.body().map(|parameter| parameter.schema) else { return Ok(body) };
    // A discriminator is sent even where a spec marks it read-only.
    let discriminators: Vec<&str> = (api.schemas.iter())
        .filter_map(|schema| Some(schema.as_object()?.discriminator.as_ref()?.property.as_str()))
        .collect();
    let is_discriminator = |name: &str| discriminators.contains(&name);
    read_leniently(api, schema, &mut body);
    if !refuse_read_only {
        remove_properties(api, schema, &mut body, |_, property| {
            property.read_only && !is_discriminator(&property.name)
        });
    }
    let mut mismatches = conform::check(api, schema, &body);
    mismatches.retain(|mismatch| match mismatch.kind {
        // An absent `properties` is an empty one.
        MismatchKind::MissingRequired if mismatch.path.to_string() == "properties" => {
            let inner =
                api[schema].property("properties").map(|property| conform::check(api, property.schema, &json!({})));
            operation.method != Method::Patch && inner.is_some_and(|mismatches| !mismatches.is_empty())
        }
        MismatchKind::MissingRequired => operation.method != Method::Patch,
        MismatchKind::WrongType { free_form, .. } => !free_form,
        MismatchKind::NotInEnum { extensible, .. } => !extensible && open != Some(&mismatch.path),
        MismatchKind::ReadOnly => !mismatch.path.fields().next_back().is_some_and(is_discriminator),
        _ => true,
    });
    if mismatches.is_empty() {
        return Ok(body);
    }
    let message = format!(
        "The body breaks the spec of {}: {}.",
        api.version,
        mismatches.iter().map(ToString::to_string).unique().join("; ")
    );
    Err(Refusal::new(400, "InvalidRequestContent", message))
}
