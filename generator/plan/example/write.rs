//! From Terraform's state to the API's JSON: what generated tests expect of `expand`.

use serde_json::{Map, Value, json};

use super::key_url::KeyUrl;
use super::{State, invent};
use crate::knowledge::detect::{IdsShape, KeyForm, VaultBy};
use crate::plan::{IdentityBlock, KeyBlock, Object, ResourcePlan, Role, Type};
use crate::spec::model::{PropertyPath, Step};

/// The JSON that holds `state`, whether its attributes are arguments or exported.
pub fn body_of(plan: &ResourcePlan, state: &State) -> Value {
    object(plan, plan.root(), state)
}

fn object(plan: &ResourcePlan, object: &Object, state: &State) -> Value {
    let mut writer = Writer { plan, json: json!({}), index: 0 };
    writer.attributes(object, state);
    writer.json
}

fn value(plan: &ResourcePlan, kind: &Type, state: &Value) -> Value {
    match (kind, state) {
        (Type::Json, Value::String(text)) => serde_json::from_str(text).unwrap_or_default(),
        (Type::Reference, id) => json!({ "id": id }),
        (Type::List(item), Value::Array(items)) => items.iter().map(|state| value(plan, item, state)).collect(),
        (Type::Map(item), Value::Object(members)) => {
            members.iter().map(|(name, state)| (name.clone(), value(plan, item, state))).collect()
        }
        (Type::Object(id), Value::Object(members)) => object(plan, &plan[*id], members),
        _ => state.clone(),
    }
}

struct Writer<'a> {
    plan: &'a ResourcePlan,
    json: Value,
    /// Which item of a list of keys is meant.
    index: usize,
}

impl Writer<'_> {
    fn attributes(&mut self, object: &Object, state: &State) {
        for (path, constant) in &object.constants {
            self.put(path, constant.clone());
        }
        for attribute in &object.attributes {
            let Some(state) = state.get(&attribute.name) else { continue };
            match &attribute.role {
                Role::Id | Role::IdPart | Role::Parameter { .. } | Role::KeyUrl => {}
                Role::Field | Role::KeyIdentity => self.put(&attribute.path, value(self.plan, &attribute.kind, state)),
                Role::Variant(tag) => {
                    self.put(&attribute.path.parent(), value(self.plan, &attribute.kind, state));
                    self.put(&attribute.path, tag.as_str().into());
                }
                Role::Identity(block) => self.identity(&attribute.path, block, state),
                Role::Key(block) => {
                    let Some(object) = attribute.kind.object() else { continue };
                    let keys = state.as_array().map_or(std::slice::from_ref(state), Vec::as_slice);
                    for (index, key) in keys.iter().filter_map(Value::as_object).enumerate() {
                        self.index = index;
                        self.key(block, key);
                        self.attributes(&self.plan[object], key);
                    }
                }
            }
        }
    }

    fn identity(&mut self, path: &PropertyPath, block: &IdentityBlock, state: &Value) {
        let name = state["type"].as_str().unwrap_or_default();
        let spelling = block.types.iter().find(|spelling| invent::kinds(spelling) == invent::kinds(name));
        if let Some(field) = &block.detected.type_field {
            self.put(&path.field(field), spelling.map_or(name, String::as_str).into());
        }
        if let (Some(place), Some(ids)) = (&block.detected.ids, state["identity_ids"].as_array()) {
            let json = match place.shape {
                IdsShape::Map => ids.iter().filter_map(Value::as_str).map(|id| (id, json!({}))).collect(),
                IdsShape::List => json!(ids),
                IdsShape::Single => json!(ids.first()),
            };
            self.put(&path.field(&place.field), json);
        }
    }

    fn key(&mut self, block: &KeyBlock, state: &State) {
        let url = state.get("key_vault_key_id").and_then(Value::as_str).unwrap_or_default();
        if let Some(switch) = &block.switch {
            self.put(&switch.path, switch.on.clone());
        }
        if let Some(selector) = block.identity.as_ref().and_then(|identity| identity.selector.as_ref()) {
            let by_user = state.contains_key("user_assigned_identity_id");
            self.put(&selector.path, if by_user { selector.on.clone() } else { json!(selector.off) });
        }
        let KeyForm::Split { vault, vault_by, name, version } = &block.form else {
            return self.put(block.form.main_path(), url.into());
        };
        let Some(key) = KeyUrl::parse(url) else { return };
        match vault_by {
            VaultBy::Url if block.form.has_vault_name() => self.put(vault, key.vault_name().into()),
            VaultBy::Url => self.put(vault, format!("{}/", key.vault).into()),
            VaultBy::ResourceId => {}
        }
        self.put(name, key.name.into());
        if let Some(path) = version {
            self.put(path, key.version.into());
        }
    }

    fn put(&mut self, path: &PropertyPath, json: Value) {
        if json.is_null() {
            return;
        }
        let index = self.index;
        let place = path.0.iter().fold(&mut self.json, |parent, step| match step {
            Step::Field(name) => {
                if !parent.is_object() {
                    *parent = Map::new().into();
                }
                &mut parent[name.as_str()]
            }
            _ => {
                let mut items = parent.as_array().cloned().unwrap_or_default();
                items.resize(items.len().max(index + 1), json!({}));
                *parent = items.into();
                &mut parent[index]
            }
        });
        if place.is_object() { json_patch::merge(place, &json) } else { *place = json }
    }
}
