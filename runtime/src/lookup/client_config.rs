//! Who the provider is signed in as.

use async_trait::async_trait;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

use super::Lookup;
use crate::azure::Client;
use crate::diagnostic::{Error, Result};
use crate::model::Json;
use crate::schema::{Attribute, Presence, Type};
use crate::value::Value;

pub(crate) struct ClientConfig;

#[async_trait]
impl Lookup for ClientConfig {
    fn description(&self) -> String {
        "The tenant, subscription and principal that the provider works as.".to_owned()
    }

    fn attributes(&self) -> Vec<Attribute> {
        let names = ["id", "client_id", "object_id", "subscription_id", "tenant_id"];
        names.map(|name| Attribute::new(name, Type::String, Presence::Computed)).to_vec()
    }

    async fn read(&self, client: &Client, _: &Value) -> Result<Value> {
        let claims = claims_of(&client.token().await?).unwrap_or_default();
        let claim = |names: &[&str]| names.iter().find_map(|name| claims[name].as_str());
        let (tenant, object) = claim(&["tid"]).zip(claim(&["oid"])).ok_or_else(|| {
            Error::new("The access token doesn't tell its tenant and principal: it lacks the claim `tid` or `oid`.")
        })?;
        let mut found = Value::Null;
        found.set("id", Value::String(format!("{tenant}/{object}")));
        found.set("tenant_id", tenant.into());
        found.set("object_id", object.into());
        // Tokens of version 2 call the application `azp`.
        found.set("client_id", claim(&["appid", "azp"]).map_or(Value::Null, Value::from));
        found.set("subscription_id", client.settings().subscription().map_or(Value::Null, Value::from));
        Ok(found)
    }
}

fn claims_of(token: &str) -> Option<Json> {
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?.trim_end_matches('=')).ok()?).ok()
}
