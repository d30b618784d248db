//! An item in the data plane of its parent, addressed by the parent's resource ID.

use std::sync::Arc;

use async_trait::async_trait;
use azure_core::http::Method;
use url::Url;

use super::plane::{Endpoint, Endpoints, Plane};
use super::subject::{already_exists, name_is_held};
use super::{Apply, Lifecycle, Subject};
use crate::azure::{Client, Settings};
use crate::change::{self, Change, Marks, Memory, Plan, Reveal, desired, refresh};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::hooks::AnyHooks;
use crate::item::NestedItem;
use crate::model::{Json, Reply};
use crate::schema::{Attribute, Presence, Role, Schema, Type};
use crate::value::Value;

const VERSION: &str = "version";
const VERSIONLESS_ID: &str = "versionless_id";

pub(crate) struct Item {
    pub subject: Subject,
    pub routes: &'static NestedItem,
    pub endpoints: Arc<Endpoints>,
}

#[async_trait]
impl Lifecycle for Item {
    fn description(&self) -> String {
        self.subject.resource.description.to_owned()
    }

    fn moved(&self) -> &[(&str, &str)] {
        self.subject.resource.moved
    }

    fn schema(&self) -> Schema {
        self.subject.schema()
    }

    fn hooks(&self) -> Option<&dyn AnyHooks> {
        self.subject.hooks.as_deref()
    }

    fn check_address(&self, config: &Value) -> Vec<Diagnostic> {
        self.subject.check_address(config)
    }

    /// A change that PATCH can't make gives a new version, of which only the name is known.
    fn plan(&self, config: &Value, prior: &Value, memory: &Memory) -> Plan {
        let schema = self.schema();
        let mut plan = change::plan(&schema, config, prior, memory);
        if prior.is_null() || config.is_null() {
            return plan;
        }
        let address = schema.attributes.iter().filter(|attribute| matches!(attribute.role, Role::Address));
        let address: Vec<&str> = address.map(|attribute| attribute.name).collect();
        if !plan.replace.is_empty() || !self.can_patch(&schema.attributes, prior, &plan.state, memory) {
            let mut fresh = change::plan(&schema, config, &Value::Null, &Memory::default()).state;
            address.iter().chain(&[VERSIONLESS_ID]).for_each(|name| fresh.set(name, plan.state.get(name).clone()));
            plan.state = fresh;
        }
        // A create-only argument belongs to one version, not to the item.
        plan.replace.retain(|name| address.contains(name));
        plan
    }

    fn id(&self, state: &Value, settings: &Settings) -> Result<String> {
        self.subject.id(state, settings)
    }

    fn lock_key(&self, id: &str) -> String {
        id.to_owned()
    }

    fn remains(&self, id: &str) -> Value {
        let mut remains = self.subject.addressed(id, Value::Null).unwrap_or_default();
        remains.set("id", Value::Null);
        remains
    }

    async fn read(&self, client: &Client, id: &str, prior: &Value) -> Result<Option<Value>> {
        let Some(plane) = self.plane(client, id, prior).await? else { return Ok(None) };
        let response = plane.send(Method::Get, plane.own, None).await?;
        if plane.says_gone(&response) {
            return Ok(None);
        }
        // A disabled item exists, and refuses to be read.
        if response.status == 403 && response.has_code("Disabled") && !prior.get("id").is_null() {
            return Ok(Some(prior.clone()));
        }
        self.values(id, &response.into_resource()?).map(Some)
    }

    async fn create(&self, client: &Client, apply: &Apply) -> Result<Value> {
        let plane = self.existing_plane(client, apply).await?;
        let found = plane.send(Method::Get, plane.own, None).await?;
        if found.is_success() || found.has_code("Disabled") {
            return Err(already_exists(apply.id));
        }
        if !plane.says_gone(&found) {
            return Err(found.error());
        }
        let config = desired(&self.schema().attributes, apply.config, &Value::Null, &Value::Null, &Marks::default());
        let (create, body) = (&self.routes.create, self.subject.expand(&config));
        let mut response = plane.send(create.method, create.path, Some(body.clone())).await?;
        if let (409, Some(deleted)) = (response.status, self.routes.deleted) {
            if !client.settings().recovers() {
                return Err(name_is_held(&format!("{} ({})", apply.id, response.error())));
            }
            plane.recover(deleted).await?;
            response = plane.insist(create.method, create.path, Some(body), &[409]).await?;
        }
        self.values(apply.id, &plane.outcome(response, self.routes.pending).await?)
    }

    async fn update(&self, client: &Client, apply: &Apply) -> Result<Value> {
        let Apply { id, config, prior, planned, memory } = *apply;
        let (schema, marks) = (self.schema(), &memory.configured);
        let plane = self.existing_plane(client, apply).await?;
        let remote = self
            .read(client, id, prior)
            .await?
            .ok_or_else(|| Error::new(format!("{id} no longer exists. Plan again.")))?;
        let current = refresh(&schema, prior, &remote, marks, Reveal::Everything);
        let after = self.subject.expand(&desired(&schema.attributes, config, prior, &current, marks));
        if *planned.get(VERSION) == Value::Unknown {
            let response = plane.send(self.routes.create.method, self.routes.create.path, Some(after)).await?;
            return self.values(id, &plane.outcome(response, self.routes.pending).await?);
        }
        let change = Change { before: self.subject.expand(&current), after };
        let mut members = change.members();
        members.retain(|member| self.takes_patch_of(member));
        match self.routes.update.filter(|_| !members.is_empty()) {
            Some(path) => {
                let response =
                    plane.at(current.get(VERSION)).send(Method::Patch, path, Some(change.patch(&members))).await?;
                self.values(id, &response.into_resource()?)
            }
            None => Ok(remote),
        }
    }

    async fn delete(&self, client: &Client, id: &str, prior: &Value) -> Result<()> {
        let Some(plane) = self.plane(client, id, prior).await? else { return Ok(()) };
        let response = plane.send(Method::Delete, plane.own, None).await?;
        let was_gone = plane.says_gone(&response);
        if !was_gone {
            response.success()?;
        }
        if let Some(deleted) = self.routes.deleted.filter(|_| client.settings().purges()) {
            // The item shows as deleted only a while after the reply.
            let passing: &[u16] = if was_gone { &[409] } else { &[404, 409] };
            let response = plane.insist(Method::Delete, deleted, None, passing).await?;
            if !plane.says_gone(&response) {
                response.success()?;
            }
        }
        Ok(())
    }
}

impl Item {
    fn can_patch(&self, attributes: &[Attribute], prior: &Value, planned: &Value, memory: &Memory) -> bool {
        let mut prior = prior.clone();
        for attribute in attributes {
            let value = planned.get(attribute.name);
            if matches!(attribute.role, Role::Local) && value != prior.get(attribute.name) {
                return false;
            }
            // An import could not read it, so the configuration is believed.
            if memory.imported && attribute.unreturned && prior.get(attribute.name).is_null() {
                prior.set(attribute.name, value.clone());
            }
        }
        let after = self.subject.expand(&with_stand_ins(attributes, planned));
        Change { before: self.subject.expand(&prior), after }.members().iter().all(|member| self.takes_patch_of(member))
    }

    fn takes_patch_of(&self, member: &str) -> bool {
        self.routes.update.is_some() && self.subject.resource.takes_patch_of(member)
    }

    /// The item's place, or `None` if Resource Manager says that its parent is gone.
    async fn plane<'a>(&self, client: &'a Client, id: &str, prior: &Value) -> Result<Option<Plane<'a>>> {
        let address = self.subject.addressed(id, Value::Null)?;
        let parent = address.get(self.routes.parent_argument).as_str().unwrap_or_default();
        let endpoint = match self.endpoints.find(client, parent, self.routes).await {
            Endpoint::At(url) => url,
            Endpoint::Gone => return Ok(None),
            // Who may use the data but not read the parent goes by the URL in the state.
            Endpoint::Unreadable(error) => {
                let url = prior.get(VERSIONLESS_ID).as_str().and_then(|url| Url::parse(url).ok()?.join("/").ok());
                url.ok_or(error)?
            }
        };
        Ok(Some(Plane::new(client, self.subject.resource, endpoint, address)))
    }

    async fn existing_plane<'a>(&self, client: &'a Client, apply: &Apply<'_>) -> Result<Plane<'a>> {
        let (parent, _) = self.subject.resource.id.split(apply.id)?;
        self.endpoints.forget_absence(&parent).await;
        self.plane(client, apply.id, apply.prior).await?.ok_or_else(|| Error::new(format!("{parent} does not exist.")))
    }

    fn values(&self, id: &str, reply: &Json) -> Result<Value> {
        let mut values = self.subject.flatten(id, reply)?;
        let url = Reply::new(reply).text(self.routes.url).map(|url| url.trim_end_matches('/'));
        let url = url.ok_or_else(|| Error::new(format!("The reply for {id} lacks {}.", self.routes.url)))?;
        let depth = self.subject.resource.id.own_template().matches('/').count();
        let has_version = url.matches('/').count() > "https://".matches('/').count() + depth;
        let (versionless, version) = url.rsplit_once('/').filter(|_| has_version).unwrap_or((url, ""));
        values.set("id", url.into());
        values.set(VERSIONLESS_ID, versionless.into());
        values.set(VERSION, version.into());
        Ok(values)
    }
}

/// A plan with some value for each unknown argument, so that expand shows where it goes.
fn with_stand_ins(attributes: &[Attribute], planned: &Value) -> Value {
    let mut planned = planned.clone();
    for attribute in attributes.iter().filter(|attribute| attribute.presence != Presence::Computed) {
        let value = match (attribute.kind, planned.get(attribute.name)) {
            (Type::Object(inner), object @ Value::Object(_)) => with_stand_ins(inner, object),
            (Type::Object(_) | Type::Map(_), Value::Unknown) => Value::Object(Default::default()),
            (Type::List(_) | Type::Set(_), Value::Unknown) => Value::List(Vec::new()),
            (Type::Bool, Value::Unknown) => Value::Bool(true),
            (_, Value::Unknown) => "-1".into(),
            _ => continue,
        };
        planned.set(attribute.name, value);
    }
    planned
}
