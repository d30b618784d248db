//! Telling a user's edit of a create-only argument from everything else that makes it differ.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::adoption::answers;
use super::compare::{entry, same, same_items, same_key};
use super::objects_in;
use super::pairing::pair_with_replies;
use super::spelling::is_respelling;
use crate::diagnostic::Path;
use crate::key::KEY_ID;
use crate::key_url::KeyUrl;
use crate::model::Json;
use crate::schema::{Attribute, Presence, Role, Type};
use crate::value::Value;

/// Whether `config` gives any part of `held` another value. A part that either lacks is no conflict, and
/// neither is another spelling or another version of a key.
pub(crate) fn conflicts(attribute: &Attribute, holder: Role, config: &Value, held: &Value) -> bool {
    let in_object = |config: &Value, held: &Value| {
        let members = attribute.kind.attributes().unwrap_or_default();
        members.iter().filter(|member| member.presence != Presence::Computed).any(|member| {
            let (value, other) = (config.get(member.name), held.get(member.name));
            let is_other_variant = member.variants(members).any(|variant| !config.get(variant.name).is_null());
            conflicts(member, attribute.role, value, other) || value.is_null() && !other.is_null() && is_other_variant
        })
    };
    match (attribute.kind, config, held) {
        (_, Value::Null, _) => false,
        _ if held.is_unset() || answers(attribute, holder, config, held) => false,
        // It may well be the key's next version.
        (_, Value::Unknown, _) => !(matches!(holder, Role::Key(_)) && attribute.name == KEY_ID),
        (Type::Object(_), ..) => in_object(config, held),
        (Type::List(Type::Object(_)), Value::List(items), Value::List(others)) => {
            let mut pairs = items.iter().zip(pair_with_replies(attribute, items, others));
            items.len() != others.len()
                || pairs.any(|(item, place)| place.is_none_or(|place| in_object(item, &others[place])))
        }
        (Type::Map(Type::Object(_)), Value::Object(members), Value::Object(others)) => {
            members.len() != others.len()
                || members.iter().any(|(key, member)| entry(held, key).is_null() || in_object(member, entry(held, key)))
        }
        (Type::List(item), Value::List(items), Value::List(others)) => !same_items(attribute, *item, items, others),
        (_, Value::String(text), Value::String(other)) => match holder {
            Role::Key(shape) if attribute.name == KEY_ID => !same_key(shape, &versionless(text), &versionless(other)),
            _ if attribute.sensitive || matches!(attribute.role, Role::Address) => {
                !same(attribute, holder, config, held)
            }
            _ => !same(attribute, holder, config, held) && !is_respelling(text, other),
        },
        _ => !same(attribute, holder, config, held),
    }
}

fn versionless(url: &str) -> String {
    KeyUrl::parse(url).map_or_else(|_| url.to_owned(), |key| KeyUrl { version: None, ..key }.to_string())
}

/// The values that create-only arguments had until the service moved them, by address. A configuration
/// that still has one of these was not edited.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct FormerValues(BTreeMap<String, Vec<Json>>);

impl FormerValues {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds what a refresh from `prior` to `state` has moved.
    pub fn record(&mut self, attributes: &[Attribute], prior: &Value, state: &Value) {
        self.record_in(attributes, Role::Plain, &[prior], &[state], &Path::default());
    }

    fn record_in(&mut self, attributes: &[Attribute], holder: Role, priors: &[&Value], states: &[&Value], at: &Path) {
        for attribute in attributes.iter().filter(|attribute| attribute.presence != Presence::Computed) {
            let path = at.attribute(attribute.name);
            let [priors, states] = [priors, states].map(|objects| {
                let values = objects.iter().map(|object| object.get(attribute.name));
                values.filter(|value| !value.is_null()).collect::<Vec<_>>()
            });
            let stays = |prior: &Value| states.iter().any(|state| !conflicts(attribute, holder, prior, state));
            for prior in priors.iter().filter(|prior| attribute.force_new && !stays(prior)) {
                let former = self.0.entry(path.address()).or_default();
                former.extend(Some(prior.to_json()).filter(|json| !former.contains(json)));
            }
            if let Some(inner) = attribute.kind.attributes() {
                let [priors, states] = [priors, states].map(|values| {
                    values.into_iter().flat_map(|value| objects_in(attribute, value)).collect::<Vec<_>>()
                });
                self.record_in(inner, attribute.role, &priors, &states, &path);
            }
        }
    }

    pub(super) fn has(&self, attribute: &Attribute, holder: Role, config: &Value, path: &Path) -> bool {
        let mut former = self.0.get(&path.address()).into_iter().flatten().map(Value::from);
        former.any(|value| !value.is_unset() && !conflicts(attribute, holder, config, &value))
    }
}
