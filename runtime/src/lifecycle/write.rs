//! Reading and writing one resource in Resource Manager.

use azure_core::http::Method;

use super::Subject;
use super::client_ids::ClientIds;
use crate::azure::{Call, Client};
use crate::change::{Change, Marks, Reveal, desired, refresh, with_idle_switches};
use crate::diagnostic::{Error, Result};
use crate::model::{Body, Json};
use crate::resource::Parameter;
use crate::schema::{Attribute, Role};
use crate::value::Value;

/// One resource, for the length of one operation.
pub(super) struct Remote<'a> {
    subject: &'a Subject,
    client: &'a Client,
    id: &'a str,
    client_ids: ClientIds,
}

/// What a write should bring about. Its values have the resource's own schema.
pub(super) struct Intent<'a> {
    pub config: &'a Value,
    pub prior: &'a Value,
    pub marks: &'a Marks,
}

impl<'a> Remote<'a> {
    pub fn new(subject: &'a Subject, client: &'a Client, id: &'a str) -> Self {
        Self { subject, client, id, client_ids: ClientIds::default() }
    }

    pub async fn get(&self) -> Result<Option<Json>> {
        let response = self.client.send(&self.call(Method::Get).await?).await?;
        if response.proves_absence(self.subject.resource.bare_not_found) {
            Ok(None)
        } else {
            response.into_resource().map(Some)
        }
    }

    /// The resource before a create, when any sign of absence will do.
    pub async fn probe(&self) -> Result<Option<Json>> {
        let response = self.client.send(&self.call(Method::Get).await?).await?;
        if matches!(response.status, 404 | 204) { Ok(None) } else { response.into_resource().map(Some) }
    }

    /// A resource that was just written may take a while to show.
    async fn get_written(&self) -> Result<Json> {
        let mut pace = self.client.pace();
        loop {
            let unseen = Error::new(format!("Azure accepted {}, but answers 404 for it.", self.id));
            match self.probe().await? {
                Some(reply) => return Ok(reply),
                None if !pace.is_patient() => return Err(unseen),
                None => self.client.progress().obstacle = Some(unseen),
            }
            pace.wait(None).await;
        }
    }

    pub async fn values(&mut self, reply: &Json, hint: &Value) -> Result<Value> {
        let values = self.subject.flatten(self.id, reply)?;
        self.client_ids.for_user(self.client, self.subject.resource.attributes, values, hint).await
    }

    async fn body(&mut self, state: Value) -> Result<Json> {
        let state = self.client_ids.for_api(self.client, self.subject.resource.attributes, state).await?;
        Ok(self.subject.expand(&state))
    }

    /// The body of the resource as it is. A key that is switched off keeps its fields, and a merge
    /// would revive them beside a new key's, so they count as present when `config` has a key.
    async fn present_body(&mut self, mut current: Value, reply: &Json, config: &Value) -> Result<Json> {
        let mut idle = Vec::new();
        for block in self.subject.resource.attributes {
            let is_added = current.get(block.name).is_null() && !config.get(block.name).is_null();
            let Some(switch) = block.key_shape().and_then(|shape| shape.switch).filter(|_| is_added) else { continue };
            let mut switched_on = reply.clone();
            Body::insert(&mut switched_on, switch.pointer, switch.position(true));
            let dormant = self.subject.flatten(self.id, &switched_on)?.get(block.name).clone();
            idle.extend((!dormant.is_null()).then_some(switch));
            current.set(block.name, dormant);
        }
        let mut body = self.body(current).await?;
        idle.iter().for_each(|switch| Body::insert(&mut body, switch.pointer, switch.position(false)));
        Ok(body)
    }

    /// The body that creates the resource.
    pub async fn first_body(&mut self, config: &Value) -> Result<Json> {
        let state = desired(&self.subject.schema().attributes, config, &Value::Null, &Value::Null, &Marks::default());
        let body = self.body(self.subject.addressed(self.id, state)?).await?;
        Ok(with_idle_switches(self.subject.resource, body))
    }

    pub async fn put(&self, body: Json) -> Result<Json> {
        let call = Call { body: self.subject.resource.has_body.then_some(body), ..self.call(Method::Put).await? };
        self.client.run(&call).await?;
        self.get_written().await
    }

    async fn patch(&self, body: Json) -> Result<Json> {
        self.client.run(&self.call(Method::Patch).await?.with(body)).await?;
        self.get_written().await
    }

    pub async fn delete(&self) -> Result<()> {
        self.client.run(&self.call(Method::Delete).await?).await.map(drop)
    }

    /// Brings the resource from `reply` to `intent` with the least write that does it, and returns
    /// its values afterwards.
    pub async fn converge(&mut self, reply: Json, intent: Intent<'_>) -> Result<Value> {
        let Intent { config, prior, marks } = intent;
        let (resource, schema) = (self.subject.resource, self.subject.schema());
        let remote = self.values(&reply, prior).await?;
        let current = refresh(&schema, prior, &remote, marks, Reveal::Everything);
        let wanted = desired(&schema.attributes, config, prior, &current, marks);
        let change =
            Change { before: self.present_body(current, &reply, config).await?, after: self.body(wanted).await? };

        let members = change.members();
        let patched = members.iter().all(|member| resource.takes_patch_of(member));
        let reply = match (members.is_empty(), patched) {
            (true, _) => return Ok(remote),
            (_, true) => self.patch(change.patch(&members)).await?,
            (_, false) => self.put(change.put(resource, &reply, &self.subject.expand(config))).await?,
        };
        let mut remote = self.values(&reply, config).await?;

        // Where PUT keeps what it leaves out, only PATCH can remove it.
        let mut kept = change.unremoved(&self.body(remote.clone()).await?);
        let retried: Vec<String> = kept.extract_if(.., |member| !patched && resource.takes_patch_of(member)).collect();
        if !retried.is_empty() {
            let reply = self.patch(change.patch(&retried)).await?;
            remote = self.values(&reply, config).await?;
        }
        schema.attributes.iter().try_for_each(|attribute| confirm_removal(attribute, config, prior, &remote))?;
        if !kept.is_empty() {
            let detail = format!(
                "{} still has a value in {} that the configuration no longer sets. Unless that is the service's default, set the value you want.",
                self.id,
                kept.join(", ")
            );
            self.client.warn("Azure kept a value", &detail);
        }
        Ok(remote)
    }

    async fn call(&self, method: Method) -> Result<Call> {
        let mut call = self.client.call(method, self.id, self.subject.resource.api_version).await?;
        for parameter in self.subject.resource.parameters {
            match *parameter {
                Parameter::Header { method: of, name, value } if of == method.as_str() => {
                    call.headers.push((name, value))
                }
                Parameter::Query { method: of, name, value } if of == method.as_str() => {
                    call.url.query_pairs_mut().append_pair(name, value);
                }
                _ => {}
            }
        }
        Ok(call)
    }
}

/// Fails if Azure accepted the removal of an identity or a key, and still has it.
fn confirm_removal(attribute: &Attribute, config: &Value, prior: &Value, remote: &Value) -> Result<()> {
    let [config, prior, remote] = [config, prior, remote].map(|values| values.get(attribute.name));
    if !attribute.is_feature() || prior.is_null() {
        return Ok(());
    }
    if config.is_null() && !remote.is_null() {
        return Err(Error::new(format!("Azure accepted the removal of `{}`, but still reports it.", attribute.name)));
    }
    let ids = |block: &Value| -> Vec<String> {
        block.get("identity_ids").items().iter().filter_map(Value::as_str).map(str::to_owned).collect()
    };
    let has = |block: &Value, id: &String| ids(block).iter().any(|other| other.eq_ignore_ascii_case(id));
    match ids(prior).into_iter().find(|id| !has(config, id) && has(remote, id)) {
        Some(id) if matches!(attribute.role, Role::Identity(_)) => {
            Err(Error::new(format!("Azure accepted the update, but the identity {id} is still attached.")))
        }
        _ => Ok(()),
    }
}
