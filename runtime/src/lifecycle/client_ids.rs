//! Users name a key's identity by resource ID, where some APIs take its client ID.

use azure_core::http::Method;

use crate::azure::Client;
use crate::diagnostic::{Error, Result};
use crate::id::is_resource_id;
use crate::key::KEY_IDENTITY;
use crate::model::Reply;
use crate::schema::{Attribute, Type};
use crate::value::Value;

const IDENTITY_API_VERSION: &str = "2023-01-31";

/// The identities that one operation has looked up.
#[derive(Default)]
pub(super) struct ClientIds {
    /// Resource IDs, each with its client ID.
    known: Vec<(String, String)>,
}

impl ClientIds {
    /// `state` as the API takes it.
    pub async fn for_api(&mut self, client: &Client, attributes: &[Attribute], mut state: Value) -> Result<Value> {
        for place in places(attributes, &mut state) {
            if is_resource_id(place) {
                let missing = || Error::new(format!("The identity {place} does not exist, or may not be read."));
                *place = self.look_up(client, place).await?.ok_or_else(missing)?;
            }
        }
        Ok(state)
    }

    /// `remote` as users write it. The identity is sought in `hint` and among those of the resource.
    pub async fn for_user(
        &mut self,
        client: &Client,
        attributes: &[Attribute],
        mut remote: Value,
        hint: &Value,
    ) -> Result<Value> {
        let mut candidates: Vec<String> =
            places(attributes, &mut hint.clone()).into_iter().map(std::mem::take).collect();
        let attached = remote.get("identity").get("identity_ids").items();
        candidates.extend(attached.iter().filter_map(Value::as_str).map(str::to_owned));
        candidates.retain(|id| is_resource_id(id));
        for place in places(attributes, &mut remote) {
            for id in &candidates {
                if self.look_up(client, id).await?.is_some_and(|client_id| client_id.eq_ignore_ascii_case(place)) {
                    place.clone_from(id);
                    break;
                }
            }
        }
        Ok(remote)
    }

    async fn look_up(&mut self, client: &Client, id: &str) -> Result<Option<String>> {
        if let Some((_, client_id)) = self.known.iter().find(|(other, _)| other.eq_ignore_ascii_case(id)) {
            return Ok(Some(client_id.clone()));
        }
        let response = client.send(&client.call(Method::Get, id, IDENTITY_API_VERSION).await?).await?;
        if matches!(response.status, 403 | 404) {
            return Ok(None);
        }
        let client_id = Reply::new(&response.into_resource()?).text("/properties/clientId").map(str::to_owned);
        self.known.extend(client_id.clone().map(|client_id| (id.to_owned(), client_id)));
        Ok(client_id)
    }
}

/// The identity of each key, at any depth, that the API picks by client ID.
fn places<'a>(attributes: &[Attribute], object: &'a mut Value) -> Vec<&'a mut String> {
    let Value::Object(members) = object else { return Vec::new() };
    let mut found = Vec::new();
    for (name, member) in members {
        let Some(attribute) = attributes.iter().find(|attribute| attribute.name == name) else { continue };
        let Some(inner) = attribute.kind.attributes() else { continue };
        let objects: Vec<&mut Value> = match (attribute.kind, member) {
            (Type::Object(_), member) => vec![member],
            (_, Value::List(items)) => items.iter_mut().collect(),
            (_, Value::Object(entries)) => entries.values_mut().collect(),
            _ => Vec::new(),
        };
        for object in objects {
            if !attribute.key_shape().is_some_and(|shape| shape.identity_by_client_id) {
                found.extend(places(inner, object));
            } else if let Value::Object(key) = object
                && let Some(Value::String(identity)) = key.get_mut(KEY_IDENTITY)
            {
                found.push(identity);
            }
        }
    }
    found
}
