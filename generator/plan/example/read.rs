//! From the API's JSON to Terraform's state.

use serde_json::{Map, Value};

use super::State;
use super::key_url::KeyUrl;
use crate::knowledge::detect::{IdsShape, KeyForm, VaultBy};
use crate::plan::{Attribute, IdentityBlock, KeyBlock, Object, Presence, ResourcePlan, Role, Type};
use crate::spec::model::{PropertyPath, Step};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// Only what can be configured, and stays as it was set.
    Request,
    Reply,
}

/// The attributes that `json` holds, without those of the ID.
pub fn state_of(plan: &ResourcePlan, json: &Value, side: Side) -> State {
    Reader { plan, side }.object(plan.root(), Cursor::of(json), None)
}

/// Whether each key that `request` names is a well-formed key URL.
pub(super) fn has_usable_keys(plan: &ResourcePlan, request: &Value) -> bool {
    let mut usable = true;
    super::walk(plan, plan.root(), &state_of(plan, request, Side::Request), &mut |attribute, value| {
        usable &= attribute.role != Role::KeyUrl || value.as_str().and_then(KeyUrl::parse).is_some();
    });
    usable
}

/// A member in any letter case, unless it is null.
pub(super) fn member<'a>(json: &'a Value, name: &str) -> Option<&'a Value> {
    let members = json.as_object()?;
    let in_other_case = || members.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, json)| json);
    members.get(name).or_else(in_other_case).filter(|json| !json.is_null())
}

/// A scalar as text.
pub(super) fn text(json: &Value) -> Option<String> {
    match json {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(json.to_string()),
        _ => None,
    }
}

/// An object, and which item of a list of keys is meant.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    json: &'a Value,
    index: usize,
}

impl<'a> Cursor<'a> {
    fn of(json: &'a Value) -> Self {
        Self { json, index: 0 }
    }

    fn find(self, steps: &[Step]) -> Option<&'a Value> {
        steps.iter().try_fold(self.json, |json, step| match step {
            Step::Field(name) => member(json, name),
            _ => json.get(self.index),
        })
    }

    fn text(self, path: &PropertyPath) -> Option<&'a str> {
        self.find(&path.0)?.as_str().filter(|text| !text.is_empty())
    }
}

struct Reader<'a> {
    plan: &'a ResourcePlan,
    side: Side,
}

impl Reader<'_> {
    fn object(&self, object: &Object, cursor: Cursor, key_url: Option<&str>) -> State {
        let wanted = |attribute: &&Attribute| {
            self.side == Side::Reply || attribute.presence != Presence::Computed && !attribute.volatile
        };
        let members = object.attributes.iter().filter(wanted).filter_map(|attribute| {
            let value = match &attribute.role {
                Role::Id | Role::IdPart | Role::Parameter { .. } => None,
                Role::Field | Role::KeyIdentity => {
                    let reply_path = attribute.reply_path.as_ref().filter(|_| self.side == Side::Reply);
                    self.value(&attribute.kind, cursor.find(&reply_path.unwrap_or(&attribute.path).0)?)
                }
                Role::Variant(tag) if cursor.text(&attribute.path)?.eq_ignore_ascii_case(tag) => {
                    self.value(&attribute.kind, cursor.find(&attribute.path.parent().0)?)
                }
                Role::Variant(_) => None,
                Role::Identity(block) => self.identity(block, cursor.find(&attribute.path.0)?),
                Role::Key(block) => self.keys(attribute, block, cursor),
                Role::KeyUrl => key_url.map(Value::from),
            };
            Some((attribute.name.clone(), value?))
        });
        members.collect()
    }

    fn value(&self, kind: &Type, json: &Value) -> Option<Value> {
        match kind {
            Type::String | Type::Location => text(json).map(Value::from),
            Type::Bool => text(json)?.to_ascii_lowercase().parse::<bool>().ok().map(Value::from),
            Type::Integer => text(json)?.parse::<i64>().ok().map(Value::from),
            Type::Number => text(json)?.parse::<f64>().ok().map(Value::from),
            Type::Json => (!json.is_null()).then(|| json.to_string().into()),
            Type::Reference => self.value(&Type::String, member(json, "id")?),
            Type::Identity => None,
            Type::List(item) => Some(json.as_array()?.iter().filter_map(|json| self.value(item, json)).collect()),
            Type::Map(item) => {
                let members = json.as_object()?.iter();
                Some(members.filter_map(|(name, json)| Some((name.clone(), self.value(item, json)?))).collect())
            }
            Type::Object(id) => json.is_object().then(|| self.object(&self.plan[*id], Cursor::of(json), None).into()),
        }
    }

    fn identity(&self, block: &IdentityBlock, json: &Value) -> Option<Value> {
        let detected = &block.detected;
        let field = |name: &str| member(json, name)?.as_str().filter(|text| !text.is_empty());
        let [principal, tenant] = block.system_fields().map(field);
        let ids: Vec<&str> = match detected.ids.as_ref().and_then(|ids| Some((ids.shape, member(json, &ids.field)?))) {
            Some((IdsShape::Map, Value::Object(members))) => {
                members.iter().filter(|(_, details)| !details.is_null()).map(|(id, _)| id.as_str()).collect()
            }
            Some((IdsShape::List, Value::Array(items))) => items.iter().filter_map(Value::as_str).collect(),
            Some((IdsShape::Single, Value::String(id))) if !id.is_empty() => vec![id],
            _ => Vec::new(),
        };
        let (system, user) = match detected.type_field.as_deref().and_then(field) {
            Some(spelling) => super::invent::kinds(spelling),
            None => (principal.is_some(), !ids.is_empty()),
        };
        let mut state = Map::from_iter([("type".to_owned(), super::invent::identity_type((system, user))?.into())]);
        if user && !ids.is_empty() {
            state.insert("identity_ids".to_owned(), ids.into());
        }
        if system && self.side == Side::Reply {
            let exported = [("principal_id", principal), ("tenant_id", tenant)];
            state.extend(exported.into_iter().filter_map(|(name, text)| Some((name.into(), text?.into()))));
        }
        Some(state.into())
    }

    fn keys(&self, attribute: &Attribute, block: &KeyBlock, cursor: Cursor) -> Option<Value> {
        let object = &self.plan[attribute.kind.object()?];
        let key = |cursor| Some(Value::from(self.object(object, cursor, Some(&key_url(block, cursor)?))));
        if matches!(attribute.kind, Type::Object(_)) {
            return key(cursor);
        }
        let list = block.form.main_path().0.split(|step| *step == Step::Item).next()?;
        let indexes = 0..cursor.find(list)?.as_array()?.len();
        let keys: Vec<_> = indexes.filter_map(|index| key(Cursor { index, ..cursor })).collect();
        (!keys.is_empty()).then(|| keys.into())
    }
}

/// The key's URL, unless there is none or it is switched off.
fn key_url(block: &KeyBlock, cursor: Cursor) -> Option<String> {
    if let Some(switch) = &block.switch
        && let (Some(off), Some(position)) = (&switch.off, cursor.find(&switch.path.0))
        && off.to_string().eq_ignore_ascii_case(&position.to_string())
    {
        return None;
    }
    let KeyForm::Split { vault, vault_by, name, version } = &block.form else {
        return cursor.text(block.form.main_path()).map(str::to_owned);
    };
    let vault = cursor.text(vault)?;
    let vault = if block.form.has_vault_name() || *vault_by == VaultBy::ResourceId {
        format!("https://{}.vault.azure.net", vault.rsplit('/').next()?)
    } else {
        vault.trim_end_matches('/').to_owned()
    };
    let version = version.as_ref().and_then(|path| cursor.text(path)).map(|version| format!("/{version}"));
    Some(format!("{vault}/keys/{}{}", cursor.text(name)?, version.unwrap_or_default()))
}
