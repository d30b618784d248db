//! Reading and writing one resource in Resource Manager.

use azure_core::http::Method;

use super::Subject;
use super::client_ids::ClientIds;
use crate::azure::{Call, Client};
use crate::change::{Change, Marks, Reveal, desired, refresh, with_idle_switches};
use crate::diagnostic::{Error, Result};
use crate::model::Json;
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

    /// The body that creates the resource.
    pub async fn first_body(&mut self, config: &Value) -> Result<Json> {
        let state = desired(&self.subject.attributes(), config, &Value::Null, &Value::Null, &Marks::default());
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
        let (resource, attributes) = (self.subject.resource, self.subject.attributes());
        let remote = self.values(&reply, prior).await?;
        let current = refresh(&attributes, prior, &remote, marks, Reveal::Everything);
        let wanted = desired(&attributes, config, prior, &current, marks);
        let change = Change { before: self.body(current).await?, after: self.body(wanted).await? };

        let members = change.members();
        let patched = members.iter().all(|member| resource.takes_patch_of(member));
        let reply = match (members.is_empty(), patched) {
            (true, _) => return Ok(remote),
            (_, true) => self.patch(change.patch(&members)).await?,
            (_, false) => self.put(change.put(resource, &reply)).await?,
        };
        let mut remote = self.values(&reply, config).await?;

        // Where PUT keeps what it leaves out, only PATCH can remove it.
        let mut kept = change.unremoved(&self.body(remote.clone()).await?);
        kept.retain(|member| !patched && resource.takes_patch_of(member));
        if !kept.is_empty() {
            let reply = self.patch(change.patch(&kept)).await?;
            remote = self.values(&reply, config).await?;
        }
        attributes.iter().try_for_each(|attribute| confirm_removal(attribute, config, prior, &remote))?;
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
