//! A resource in Resource Manager.

use async_trait::async_trait;
use azure_core::http::Method;

use super::subject::{already_exists, name_is_held, path_of};
use super::write::{Intent, Remote};
use super::{Apply, Lifecycle, Subject};
use crate::azure::{Client, Settings};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::hooks::AnyHooks;
use crate::model::Body;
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

    fn schema(&self) -> Schema {
        self.0.schema()
    }

    fn hooks(&self) -> Option<&dyn AnyHooks> {
        self.0.hooks.as_deref()
    }

    fn check_address(&self, config: &Value) -> Vec<Diagnostic> {
        self.0.check_address(config)
    }

    fn id(&self, state: &Value, settings: &Settings) -> Result<String> {
        state.get("id").as_str().map_or_else(|| self.0.id(state, settings), |id| Ok(id.to_owned()))
    }

    fn remains(&self, id: &str) -> Value {
        self.0.addressed(id, Value::Null).unwrap_or_default()
    }

    async fn read(&self, client: &Client, id: &str, prior: &Value) -> Result<Option<Value>> {
        self.0.resource.id.split(id)?;
        let mut remote = Remote::new(&self.0, client, id);
        let Some(reply) = remote.get().await? else { return Ok(None) };
        remote.values(&reply, prior).await.map(Some)
    }

    async fn create(&self, client: &Client, apply: &Apply) -> Result<Value> {
        let mut remote = Remote::new(&self.0, client, apply.id);
        match remote.probe().await? {
            Some(_) if self.0.resource.has_delete => return Err(already_exists(apply.id)),
            // What can't be deleted is always there, so it is taken over.
            Some(reply) => return remote.converge(reply, intent(apply)).await,
            None => {}
        }
        let body = remote.first_body(apply.config).await?;
        if let Some(soft_delete) = self.0.resource.soft_delete
            && self.is_soft_deleted(client, &self.deleted_path(soft_delete, apply.id, apply.config)?).await?
        {
            if !client.settings().recovers() {
                return Err(name_is_held(apply.id));
            }
            let mut recovery = body.clone();
            Body::insert(&mut recovery, soft_delete.pointer, soft_delete.recover.into());
            // A recovery brings back the old settings and ignores the others in its body.
            remote.put(recovery).await?;
        }
        let reply = remote.put(body).await?;
        remote.values(&reply, apply.config).await
    }

    async fn update(&self, client: &Client, apply: &Apply) -> Result<Value> {
        let mut remote = Remote::new(&self.0, client, apply.id);
        let reply =
            remote.get().await?.ok_or_else(|| Error::new(format!("{} no longer exists. Plan again.", apply.id)))?;
        remote.converge(reply, intent(apply)).await
    }

    async fn delete(&self, client: &Client, id: &str, prior: &Value) -> Result<()> {
        let resource = self.0.resource;
        if !resource.has_delete {
            client.warn("The resource stays in Azure", &format!("{id} cannot be deleted. It only leaves the state."));
            return Ok(());
        }
        Remote::new(&self.0, client, id).delete().await?;
        if let Some(soft_delete) = resource.soft_delete.filter(|_| client.settings().purges()) {
            let deleted = self.deleted_path(soft_delete, id, prior)?;
            if self.is_soft_deleted(client, &deleted).await? {
                client.post(&format!("{deleted}/purge"), resource.api_version, None).await?;
            }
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

    /// Someone whose role covers only a resource group may not look, and is told nothing.
    async fn is_soft_deleted(&self, client: &Client, path: &str) -> Result<bool> {
        let response = client.send(&client.call(Method::Get, path, self.0.resource.api_version).await?).await?;
        if matches!(response.status, 403 | 404) { Ok(false) } else { response.success().map(|_| true) }
    }
}

fn intent<'a>(apply: &Apply<'a>) -> Intent<'a> {
    Intent { config: apply.config, prior: apply.prior, marks: &apply.memory.configured }
}
