//! An item in the data plane of its parent, addressed by the parent's resource ID.

use std::sync::Arc;

use async_trait::async_trait;
use azure_core::http::Method;
use url::Url;

use super::plane::{Endpoint, Endpoints, Plane};
use super::report::{Severity, report};
use super::subject::{already_exists, name_is_held, purge_is_forbidden};
use super::{Apply, Lifecycle, Subject, Take, Written, list, version};
use crate::azure::{Client, Settings};
use crate::change::{self, Change, Intent, Memory, Plan, Reveal, Versions, desired, read_back, refresh};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::hooks::AnyHooks;
use crate::item::NestedItem;
use crate::model::{Json, Reply};
use crate::schema::{Attribute, Role, Schema, Type};
use crate::value::Value;

const VERSION: &str = "version";
const VERSIONLESS_ID: &str = "versionless_id";
const ENABLED: &str = "enabled";
const RECOVERY_LEVEL: &str = "/attributes/recoveryLevel";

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
        if self.subject.resource.is_setting {
            return self.subject.plan(config, prior, memory);
        }
        let mut plan = version::plan_in_place(&schema, config, prior, memory);
        if prior.is_null() || config.is_null() {
            return plan;
        }
        if !plan.replace.is_empty() || !version::can_patch(self, &schema.attributes, config, prior, &plan.state, memory)
        {
            let address = schema.attributes.iter().filter(|attribute| matches!(attribute.role, Role::Address));
            let mut fresh = change::plan(&schema, config, &Value::Null, &Memory::default()).state;
            let lasting = address.map(|attribute| attribute.name).chain([VERSIONLESS_ID]);
            lasting.for_each(|name| fresh.set(name, plan.state.get(name).clone()));
            plan.state = fresh;
        }
        plan
    }

    fn id(&self, state: &Value, settings: &Settings) -> Result<String> {
        self.subject.id(state, settings)
    }

    fn lock_key(&self, id: &str) -> String {
        id.to_owned()
    }

    fn address(&self, id: &str) -> Result<Value> {
        let mut address = self.subject.addressed(id, Value::Null)?;
        address.set("id", Value::Null);
        Ok(address)
    }

    async fn list(&self, client: &Client, path: &'static str, scope: &Value, take: Take<'_>) -> Result<()> {
        list::of_items(self, client, path, scope, take).await
    }

    async fn read(&self, client: &Client, id: &str, prior: &Value) -> Result<Option<Value>> {
        let Some(plane) = self.plane(client, id, prior).await? else { return Ok(None) };
        let response = plane.send(Method::Get, plane.own, None).await?;
        if plane.says_gone(&response) {
            return Ok(None);
        }
        // A disabled item exists, and refuses to be read.
        if response.status == 403 && response.has_code("Disabled") && !prior.get("id").is_null() {
            let mut disabled = prior.clone();
            if disable(self.subject.resource.attributes, &mut disabled) {
                client.warn("The item is disabled", &format!("Someone has disabled {id}, so it can't be read."));
            }
            return Ok(Some(disabled));
        }
        self.values(id, &response.into_resource()?).map(Some)
    }

    async fn create(&self, client: &Client, apply: &Apply) -> Result<Written> {
        if self.subject.resource.is_setting {
            return self.take_over(client, apply).await;
        }
        let plane = self.existing_plane(client, apply).await?;
        let found = plane.send(Method::Get, plane.own, None).await?;
        if found.is_success() || found.has_code("Disabled") {
            return Err(already_exists(apply.id));
        }
        if !plane.says_gone(&found) {
            return Err(found.error());
        }
        let wanted = desired(&self.schema().attributes, apply.intent(), &Value::Null);
        let (create, body) = (&self.routes.create, self.subject.expand(&wanted));
        let mut response = plane.send(create.method, create.path, Some(body.clone())).await?;
        if let (409, Some(deleted)) = (response.status, self.routes.deleted) {
            if !client.settings().recovers() {
                return Err(name_is_held(&format!("{} ({})", apply.id, response.error())));
            }
            plane.recover(deleted).await?;
            response = plane.retry(create.method, create.path, Some(body), &[409]).await?;
        }
        let got = self.values(apply.id, &plane.outcome(response, self.routes.pending).await?)?;
        Ok(self.confirm(client, apply, [&wanted, &Value::Null], got, &Change::default()))
    }

    async fn update(&self, client: &Client, apply: &Apply) -> Result<Written> {
        if self.subject.resource.is_setting {
            return self.rewrite(client, apply).await;
        }
        let Apply { id, config, prior, planned, memory } = *apply;
        let schema = self.schema();
        let plane = self.existing_plane(client, apply).await?;
        let before = self.read(client, id, prior).await?;
        let before = before.ok_or_else(|| Error::new(format!("{id} no longer exists. Plan again.")))?;
        let current = refresh(&schema, prior, &before, &memory.configured, Reveal::Everything);
        // A new version has what the old one has, though its plan knows none of that.
        let in_place = version::plan_in_place(&schema, config, prior, memory).state;
        let wanted = desired(&schema.attributes, Intent { planned: &in_place, ..apply.intent() }, &current);
        let change = Change::new(&[], self.subject.expand(&current), self.subject.expand(&wanted));
        if *planned.get(VERSION) == Value::Unknown {
            let response = plane.send(self.routes.create.method, self.routes.create.path, Some(change.after)).await?;
            let got = self.values(id, &plane.outcome(response, self.routes.pending).await?)?;
            return Ok(self.confirm(client, apply, [&wanted, &before], got, &Change::default()));
        }
        let mut members = change.members();
        members.retain(|member| self.takes_patch_of(member));
        let got = match self.routes.update.filter(|_| !members.is_empty()) {
            Some(path) => {
                let patch = change.patch(self.subject.resource, &members);
                let plane = plane.at(current.get(VERSION));
                let reply = plane.send(Method::Patch, path, Some(patch)).await?.into_resource()?;
                // The reply lacks a secret's value, but is all there is of a disabled item.
                let response = plane.send(Method::Get, plane.own, None).await?;
                let mut got = self.values(id, if response.is_success() { &response.body } else { &reply })?;
                let secrets =
                    schema.attributes.iter().filter(|attribute| attribute.sensitive && !response.is_success());
                secrets.for_each(|secret| got.set(secret.name, before.get(secret.name).clone()));
                got
            }
            None => before.clone(),
        };
        Ok(self.confirm(client, apply, [&wanted, &before], got, &change))
    }

    async fn delete(&self, client: &Client, id: &str, prior: &Value, memory: &Memory) -> Result<()> {
        let Some(plane) = self.plane(client, id, prior).await? else { return Ok(()) };
        if self.subject.resource.is_setting {
            return self.put_back(&plane, prior, memory).await;
        }
        let response = plane.send(Method::Delete, plane.own, None).await?;
        let was_gone = plane.says_gone(&response);
        let reply = if was_gone { Json::Null } else { response.success()?.body };
        let deleted = self.routes.deleted.filter(|_| client.settings().purges());
        if deleted.is_some()
            && Reply::new(&reply).text(RECOVERY_LEVEL).is_some_and(|level| !level.contains("Purgeable"))
        {
            purge_is_forbidden(client, id);
        } else if let Some(deleted) = deleted {
            // The item shows as deleted only a while after the reply.
            let passing: &[u16] = if was_gone { &[409] } else { &[404, 409] };
            let response = plane.retry(Method::Delete, deleted, None, passing).await?;
            if !plane.says_gone(&response) {
                response.success()?;
            }
        }
        Ok(())
    }
}

impl Item {
    /// Compares the reply to a write with what was `wanted`.
    pub(super) fn confirm(
        &self,
        client: &Client,
        apply: &Apply,
        [wanted, before]: [&Value; 2],
        got: Value,
        change: &Change,
    ) -> Written {
        let Intent { config, prior, marks, .. } = apply.intent();
        let schema = self.schema();
        let shown =
            if before.is_null() { Value::Null } else { refresh(&schema, prior, before, marks, Reveal::Nothing) };
        let read_back =
            read_back(&schema.attributes, Versions { config, wanted, shown: &shown, before, got: &got, marks });
        let severity = if prior.is_null() { Severity::Warning } else { Severity::Error };
        let error =
            report(client, apply.id, &read_back.misses, &change.unremoved(&self.subject.expand(&got)), severity);
        Written { remote: got, marks: read_back.marks, error }
    }

    pub(super) fn takes_patch_of(&self, member: &str) -> bool {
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

    pub(super) async fn existing_plane<'a>(&self, client: &'a Client, apply: &Apply<'_>) -> Result<Plane<'a>> {
        let (parent, _) = self.subject.resource.id.split(apply.id)?;
        self.endpoints.forget_absence(&parent).await;
        self.plane(client, apply.id, apply.prior).await?.ok_or_else(|| Error::new(format!("{parent} does not exist.")))
    }

    fn values(&self, id: &str, reply: &Json) -> Result<Value> {
        let mut values = self.subject.flatten(id, reply)?;
        if self.subject.resource.is_setting {
            return Ok(values);
        }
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

/// Sets the item's `enabled` to false. Gives whether that is news.
fn disable(attributes: &[Attribute], values: &mut Value) -> bool {
    attributes.iter().any(|attribute| {
        let mut value = values.get(attribute.name).clone();
        let is_news = match attribute.kind {
            Type::Bool if attribute.name == ENABLED => {
                std::mem::replace(&mut value, Value::Bool(false)) != Value::Bool(false)
            }
            Type::Object(inner) => disable(inner, &mut value),
            _ => false,
        };
        values.set(attribute.name, value);
        is_news
    })
}
