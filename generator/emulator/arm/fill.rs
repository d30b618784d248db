//! What a service adds to a body: the envelope, defaults, and values for read-only properties.

use serde_json::{Map, Value, json};

use crate::emulator::catalog::Target;
use crate::emulator::login::TENANT_ID;
use crate::emulator::resource_id::ResourceId;
use crate::emulator::values;
use crate::spec::conform;
use crate::spec::model::{Api, Property, SchemaId, Shape};

/// How many levels of a read-only object are made up. Some reach most of their API.
const DEPTH: usize = 2;

pub fn canonical_location(location: &str) -> String {
    location.replace(' ', "").to_lowercase()
}

pub fn resource(target: &Target, body: &mut Value) {
    let (api, Some(schema)) = (target.api(), target.read_schema()) else { return };
    let actual = &api[conform::subtype(api, schema, body)];
    let Value::Object(members) = body else { return };
    members.retain(|_, member| !member.is_null());
    members.insert("id".into(), target.id.recased().into());
    members.entry("name").or_insert(target.id.name().into());
    if actual.property("type").is_none_or(|property| property.read_only) {
        members.entry("type").or_insert(target.resource.name.as_str().into());
    }
    let writable = actual.property("properties").filter(|property| !property.read_only);
    if writable.is_some_and(|property| !api[property.schema].properties().is_empty()) {
        members.entry("properties").or_insert(json!({}));
    }
    if let Some(Value::String(location)) = members.get_mut("location") {
        *location = canonical_location(location);
    }

    // The identity's read-only values depend on its type, and are there already.
    let identity = target.known.identity().map(|identity| values::pointer(&identity.path, &[]));
    let assigned = identity.as_ref().and_then(|pointer| body.pointer(pointer).cloned());
    // A reply's schema may mark a key read-only, yet no service makes one up.
    let key_fields = target.known.detected.keys.iter().flat_map(|key| key.form.paths());
    let key_fields = key_fields.map(|path| values::pointer(path, &[]));
    let unset: Vec<String> = key_fields.filter(|pointer| body.pointer(pointer).is_none()).collect();
    Filler { api, id: &target.id }.value(schema, body);
    for (parent, name) in unset.iter().filter_map(|pointer| pointer.rsplit_once('/')) {
        body.pointer_mut(parent).and_then(Value::as_object_mut).and_then(|members| members.remove(name));
    }
    if let (Some(place), Some(assigned)) = (identity.and_then(|pointer| body.pointer_mut(&pointer)), assigned) {
        *place = assigned;
    }
}

/// A made-up value for a member called `name`, in something about `id`.
pub fn invented(api: &Api, schema: SchemaId, name: &str, id: &ResourceId) -> Option<Value> {
    Filler { api, id }.invent(schema, name, DEPTH)
}

struct Filler<'a> {
    api: &'a Api,
    id: &'a ResourceId,
}

impl Filler<'_> {
    /// Innermost first, so that nothing made up is filled in turn: a recursive schema would never end.
    fn value(&self, schema: SchemaId, value: &mut Value) {
        let schema = &self.api[conform::subtype(self.api, schema, value)];
        match (&schema.shape, value) {
            (Shape::Array(items), Value::Array(values)) => values.iter_mut().for_each(|item| self.value(*items, item)),
            (Shape::Object(object), Value::Object(members)) => {
                members.retain(|name, member| !member.is_null() || schema.property(name).is_none());
                for (name, member) in members.iter_mut() {
                    match (schema.property(name), object.additional) {
                        (Some(property), _) if !property.read_only => self.value(property.schema, member),
                        (None, Some(values)) => self.value(values, member),
                        _ => {}
                    }
                }
                let absent = object.properties.iter().filter(|property| !members.contains_key(property.name.as_str()));
                let added: Map<_, _> =
                    absent.filter_map(|property| Some((property.name.to_string(), self.absent(property)?))).collect();
                members.extend(added);
            }
            _ => {}
        }
    }

    fn absent(&self, property: &Property) -> Option<Value> {
        let default = property.default.as_deref().filter(|default| !default.is_null());
        match default.filter(|default| conform::check(self.api, property.schema, default).is_empty()) {
            Some(default) => Some(default.clone()),
            None if property.read_only => self.invent(property.schema, &property.name, DEPTH),
            None => None,
        }
    }

    fn invent(&self, schema: SchemaId, name: &str, depth: usize) -> Option<Value> {
        let schema = &self.api[schema];
        if name == "provisioningState" && schema.is_string() {
            return Some("Succeeded".into());
        }
        if let Some(first) = schema.enumeration.as_ref().and_then(|enumeration| enumeration.values.first()) {
            return Some(first.clone());
        }
        Some(match &schema.shape {
            Shape::Boolean => false.into(),
            Shape::Integer | Shape::Number => {
                schema.constraints.as_ref().and_then(|limits| limits.minimum.clone()).map_or(0.into(), Value::Number)
            }
            Shape::String => self.text(name, schema.format.as_deref()).into(),
            Shape::Array(_) => json!([]),
            // A resource that works reports no error.
            Shape::Object(_) if depth > 0 && schema.variants().is_empty() && !name.to_lowercase().contains("error") => {
                let members = schema.properties().iter().filter_map(|property| {
                    Some((property.name.to_string(), self.invent(property.schema, &property.name, depth - 1)?))
                });
                Value::Object(members.collect())
            }
            _ => return None,
        })
    }

    fn text(&self, name: &str, format: Option<&str>) -> String {
        let guid = self.id.guid(name);
        match (name, format.unwrap_or_default()) {
            ("tenantId", _) => TENANT_ID.to_owned(),
            ("scope", _) => self.id.scope().to_string(),
            ("principalId" | "clientId" | "objectId", _) | (_, "uuid") => guid,
            (_, "date-time") => "2025-01-01T00:00:00Z".to_owned(),
            (_, "date-time-rfc1123") => "Wed, 01 Jan 2025 00:00:00 GMT".to_owned(),
            (_, "date") => "2025-01-01".to_owned(),
            (_, "duration") => "PT1H".to_owned(),
            (_, "byte" | "base64url") => guid[..8].to_owned(),
            (_, "uri" | "url") => format!("https://{}.invalid/", &guid[..8]),
            _ => format!("{name}-{}", &guid[..8]),
        }
    }
}
