//! POST actions. Their results follow from the resource, so that two calls, or two actions, agree.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::fill;
use crate::emulator::http::{Answer, Refusal, Reply, Request};
use crate::emulator::resource_id::ResourceId;
use crate::emulator::store::Stored;
use crate::emulator::{Emulator, values};
use crate::spec::conform::{self, MismatchKind};
use crate::spec::model::{Api, ApiVersion, Operation, SchemaId, Shape};

/// How many levels of objects a result has.
const DEPTH: usize = 4;
/// Words in the names of values that are made from the resource's keys.
const SECRET: [&str; 6] = ["key", "password", "secret", "token", "credential", "connectionstring"];
/// What tells the first key from the second, in a name or a request.
const SLOTS: [[&str; 2]; 2] = [["primary", "1"], ["secondary", "2"]];

impl Emulator {
    pub(super) fn act(&mut self, request: &Request, path: &ResourceId, api: &Api, operation: &Operation) -> Answer {
        let id = self.subject_of(path, &api.version)?;
        let body = match operation.body() {
            Some(body) if body.required || !request.body.is_empty() => {
                values::accept(api, operation, request.json()?, self.settings.refuse_read_only, None)?
            }
            _ => Value::Null,
        };
        let action = path.name().to_lowercase();
        let stored = self.store.get_mut(&id).ok_or_else(|| id.not_found())?;
        if ["regenerate", "rotate", "renew"].iter().any(|verb| action.contains(verb)) {
            let named = body.as_object().into_iter().flatten().find_map(|(_, value)| slot_in(value.as_str()?));
            let named = named.or_else(|| slot_in(&action)).or(body.is_object().then_some(0));
            named.map_or(0..2, |slot| slot..slot + 1).for_each(|slot| stored.regenerations[slot] += 1);
        }
        let Some(schema) = operation.success_schema() else { return Ok(Reply::empty(200)) };
        let topic = match action.strip_prefix("list").or(action.strip_prefix("get")).unwrap_or(&action) {
            "" => path.prefix(path.segments().len() - 1).name().to_lowercase(),
            topic => topic.to_owned(),
        };
        let result = Maker { api, id: &id, stored, topic: &topic }.value(schema, "value", 0, 0);
        Ok(Reply::json(200, result.unwrap_or(json!({}))))
    }

    /// The nearest resource on the path. What can't be deleted may be there without anyone making it, and is passed over.
    fn subject_of(&mut self, path: &ResourceId, version: &ApiVersion) -> Result<ResourceId, Refusal> {
        let nearest = path.prefix(path.segments().len().saturating_sub(1));
        for length in (1..path.segments().len()).rev().filter(|length| length % 2 == 0) {
            let id = path.prefix(length);
            if self.store.get(&id).is_some() {
                return Ok(id);
            }
            let is_made = self.catalog.target(&id, version).is_some_and(|target| target.path.delete.is_some());
            if is_made || id.parent().is_none() {
                return Err(id.not_found());
            }
        }
        Err(nearest.not_found())
    }
}

fn slot_in(text: &str) -> Option<usize> {
    let text = text.to_lowercase();
    SLOTS.iter().position(|[word, number]| text.contains(word) || text.ends_with(number))
}

struct Maker<'a> {
    api: &'a Api,
    id: &'a ResourceId,
    stored: &'a Stored,
    /// What the action is about, in lower case: `keys`, `appsettings`.
    topic: &'a str,
}

impl Maker<'_> {
    /// `slot` is the key that it belongs to, unless its name says otherwise.
    fn value(&self, id: SchemaId, name: &str, slot: usize, depth: usize) -> Option<Value> {
        let (schema, folded) = (&self.api[id], name.to_lowercase());
        let is_content = depth <= 1 && matches!(name, "value" | "properties");
        if let Some(given) = self.given(id, name, is_content) {
            return Some(given);
        }
        let slot = slot_in(name).unwrap_or(slot);
        Some(match &schema.shape {
            _ if folded.ends_with("nextlink") || folded.contains("error") => return None,
            Shape::Array(items) if depth < DEPTH => {
                let about = if is_content { self.topic } else { &folded };
                let count = if about.ends_with("keys") || about.ends_with("passwords") { 2 } else { 1 };
                (0..count).filter_map(|slot| self.value(*items, about, slot, depth + 1)).collect()
            }
            Shape::Object(object) if depth < DEPTH => {
                let variant = schema.variants().first();
                let properties = self.api[variant.map_or(id, |variant| variant.schema)].properties().iter();
                let member = |name: &str, schema| Some((name.to_owned(), self.value(schema, name, slot, depth + 1)?));
                let mut members: Map<_, _> = properties.filter_map(|it| member(&it.name, it.schema)).collect();
                // The settings that a resource was given are all that it has.
                if let Some(entry) = object.additional.filter(|_| !is_content) {
                    members.extend(self.value(entry, name, slot, depth + 1).map(|it| ("default".to_owned(), it)));
                }
                let tag = object.discriminator.as_ref().zip(variant);
                members.extend(tag.map(|(union, variant)| (union.property.clone(), variant.value.as_str().into())));
                members.into()
            }
            Shape::String if schema.enumeration.is_none() => match self.text(&folded, slot, depth) {
                Some(text) if schema.format.as_deref() == Some("byte") => BASE64_STANDARD.encode(text).into(),
                Some(text) if schema.format.as_deref().is_none_or(|format| format == "password") => text.into(),
                _ => fill::invented(self.api, id, name, self.id)?,
            },
            Shape::Array(_) | Shape::Object(_) => return None,
            _ => fill::invented(self.api, id, name, self.id)?,
        })
    }

    fn text(&self, name: &str, slot: usize, depth: usize) -> Option<String> {
        let purpose = SLOTS.iter().flatten().fold(name.to_owned(), |name, mark| name.replace(mark, ""));
        Some(match purpose.as_str() {
            "id" if depth <= 1 => self.id.to_string(),
            "name" | "keyname" if depth <= 1 => self.id.name().to_owned(),
            "name" | "keyname" => format!("key{}", slot + 1),
            "value" => self.key("key", slot),
            _ if purpose.contains("connectionstring") => {
                format!("Endpoint=https://{}.invalid/;SharedAccessKey={}", self.id.name(), self.key("key", slot))
            }
            _ if SECRET.iter().any(|word| purpose.trim_end_matches('s').ends_with(word)) => self.key(&purpose, slot),
            _ => return None,
        })
    }

    fn key(&self, purpose: &str, slot: usize) -> String {
        let generation = self.stored.regenerations[slot];
        BASE64_STANDARD.encode(Sha256::digest(self.id.guid(&format!("{purpose}/{slot}/{generation}"))))
    }

    /// What the resource was given under this name or, for the result's content, under the action's topic.
    fn given(&self, id: SchemaId, name: &str, is_content: bool) -> Option<Value> {
        let (schema, body) = (&self.api[id], &self.stored.body);
        let found = match name {
            "properties" if is_content && self.id.name().eq_ignore_ascii_case(self.topic) => body.get(name)?,
            _ if is_content => member(&body["properties"], self.topic)?,
            "id" | "name" | "type" | "value" => return None,
            _ => member(&body["properties"], name).filter(|found| found.is_string())?,
        };
        let mut found = match (&schema.shape, found) {
            (Shape::Object(object), Value::Array(entries)) => {
                let is_text = self.api[object.additional?].is_string();
                let value = |entry: &Value| {
                    let text = member(entry, "value").or_else(|| member(entry, self.topic.trim_end_matches('s')));
                    if is_text { json!(text) } else { json!({ "value": text, "type": entry["type"] }) }
                };
                entries.iter().filter_map(|entry| Some((entry["name"].as_str()?, value(entry)))).collect()
            }
            _ => found.clone(),
        };
        values::confine(self.api, id, &mut found);
        let mismatches = conform::check(self.api, id, &found);
        (!mismatches.iter().any(|it| matches!(it.kind, MismatchKind::WrongType { .. }))).then_some(found)
    }
}

/// The outermost member of this name, in any letter case.
fn member<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    let members = value.as_object()?;
    let own = members.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, found)| found);
    own.or_else(|| members.values().find_map(|inner| member(inner, name)))
}
