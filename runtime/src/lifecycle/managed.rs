//! A resource in Resource Manager.

use async_trait::async_trait;
use azure_core::http::Method;

use super::remote::{Probe, Remote};
use super::report::Severity;
use super::subject::{already_exists, name_is_held, path_of, purge_is_forbidden};
use super::write::Write;
use super::{Apply, Lifecycle, Subject, Take, Written, container, list, setting};
use crate::azure::{Client, Settings};
use crate::change::{Memory, Plan};
use crate::diagnostic::{Diagnostic, Result};
use crate::hooks::AnyHooks;
use crate::model::{Body, Json, Reply};
use crate::resource::SoftDelete;
use crate::schema::Schema;
use crate::value::Value;

pub(crate) struct Managed(pub Subject);

#[async_trait]
impl Lifecycle for Managed {
    fn description(&self) -> String {
        self.0.resource.description.to_owned()
    }

    fn moved(&self) -> &[(&str, &str)] {
        self.0.resource.moved
    }

    fn timeouts(&self) -> &'static [(crate::Operation, u64)] {
        self.0.resource.timeouts
    }

    fn schema(&self) -> Schema {
        self.0.schema()
    }

    fn hooks(&self) -> Option<&dyn AnyHooks> {
        self.0.hooks.as_deref()
    }

    fn check_address(&self, config: &Value) -> Vec<Diagnostic> {
        self.0.check_address(config)
    }

    fn plan(&self, config: &Value, prior: &Value, memory: &Memory) -> Plan {
        self.0.plan(config, prior, memory)
    }

    fn id(&self, state: &Value, settings: &Settings) -> Result<String> {
        state.get("id").as_str().map_or_else(|| self.0.id(state, settings), |id| Ok(id.to_owned()))
    }

    fn address(&self, id: &str) -> Result<Value> {
        self.0.addressed(id, Value::Null)
    }

    fn id_under(&self, parent: &str, name: &str) -> Option<String> {
        self.0.resource.id.join(parent, &[name]).ok()
    }

    async fn list(&self, client: &Client, path: &'static str, scope: &Value, take: Take<'_>) -> Result<()> {
        list::of_managed(&self.0, client, path, scope, take).await
    }

    async fn read(&self, client: &Client, id: &str, prior: &Value) -> Result<Option<Value>> {
        self.0.resource.id.split(id)?;
        let mut remote = Remote::new(&self.0, client, id);
        let Some(snapshot) = remote.get().await? else { return Ok(None) };
        remote.values(&snapshot.reply, prior).await.map(Some)
    }

    async fn create(&self, client: &Client, apply: &Apply) -> Result<Written> {
        let mut remote = Remote::new(&self.0, client, apply.id);
        let is_unseen = match remote.probe().await? {
            Probe::Found(snapshot) if self.0.resource.is_setting => {
                return setting::take_over(&mut remote, snapshot, apply).await;
            }
            Probe::Found(_) => return Err(already_exists(apply.id)),
            Probe::Absent => false,
            Probe::Forbidden => true,
        };
        let mut write = Write::new(&mut remote, apply.intent());
        let body = write.first_body().await?;
        if let Some(soft_delete) = self.0.resource.soft_delete
            && self.deleted(client, &self.deleted_path(soft_delete, apply.id, apply.config)?).await?.is_some()
        {
            if !client.settings().recovers() {
                return Err(name_is_held(apply.id));
            }
            let mut recovery = body.clone();
            Body::insert(&mut recovery, soft_delete.pointer, soft_delete.recover.into());
            // A recovery brings back the old settings and ignores the others in its body.
            write.put_new(recovery, false).await?;
        }
        let is_recovered = client.progress().may_have_written;
        write.put_new(body, is_unseen && !is_recovered).await?;
        write.confirm_new().await
    }

    async fn update(&self, client: &Client, apply: &Apply) -> Result<Written> {
        let mut remote = Remote::new(&self.0, client, apply.id);
        let snapshot = remote.get_existing().await?;
        let write = Write::new(&mut remote, apply.intent()).adopting(apply.memory.is_fresh_import());
        write.converge(snapshot, Severity::Error).await
    }

    async fn delete(&self, client: &Client, id: &str, prior: &Value, memory: &Memory) -> Result<()> {
        let (resource, mut remote) = (self.0.resource, Remote::new(&self.0, client, id));
        if resource.is_setting {
            return setting::put_back(&mut remote, prior, memory).await;
        }
        if !resource.has_delete {
            client.warn("The resource stays in Azure", &format!("{id} cannot be deleted. It only leaves the state."));
            return Ok(());
        }
        if resource.is_container && client.settings().guards_contents() {
            container::await_empty(client, id, resource.api_version).await?;
        }
        remote.delete(prior).await?;
        let Some(soft_delete) = resource.soft_delete.filter(|_| client.settings().purges()) else { return Ok(()) };
        let path = self.deleted_path(soft_delete, id, prior)?;
        match self.deleted(client, &path).await? {
            Some(deleted) if is_purge_protected(&deleted) => purge_is_forbidden(client, id),
            Some(_) => drop(client.post(&format!("{path}/purge"), resource.api_version, None).await?),
            None => {}
        }
        Ok(())
    }
}

impl Managed {
    fn deleted_path(&self, soft_delete: &SoftDelete, id: &str, state: &Value) -> Result<String> {
        let mut values = self.0.addressed(id, Value::Null)?;
        let location = state.get("location").as_str().unwrap_or_default();
        values.set("location", Value::String(location.to_lowercase().replace(' ', "")));
        path_of(soft_delete.deleted, &values)
    }

    /// The soft-deleted resource. Someone whose role covers only a resource group may not look, and is told nothing.
    async fn deleted(&self, client: &Client, path: &str) -> Result<Option<Json>> {
        let response = client.send(&client.call(Method::Get, path, self.0.resource.api_version).await?).await?;
        if matches!(response.status, 403 | 404) { Ok(None) } else { response.success().map(|found| Some(found.body)) }
    }
}

fn is_purge_protected(deleted: &Json) -> bool {
    let mut properties = Reply::new(deleted).find("/properties").and_then(Json::as_object).into_iter().flatten();
    properties.any(|(name, flag)| name.to_ascii_lowercase().contains("purgeprotection") && *flag == true)
}
