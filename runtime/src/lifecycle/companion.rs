//! A resource's key as a resource of its own, for the order "create, grant, then encrypt".

use async_trait::async_trait;

use super::remote::{Remote, Snapshot};
use super::report::Severity;
use super::subject::check_id;
use super::write::Write;
use super::{Apply, Lifecycle, Subject, Written};
use crate::azure::{Client, Settings};
use crate::change::{Intent, Marks, Memory, same_key};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::hooks::AnyHooks;
use crate::key::{KEY_ID, KeyRemoval, KeyShape};
use crate::schema::{Attribute, Presence, Role, Schema, Type};
use crate::timeouts;
use crate::value::Value;

const PARENT_ID: &str = "parent_id";

/// Of a list of keys, it manages the first.
pub(crate) struct Companion {
    pub parent: Subject,
    pub block: &'static Attribute,
    pub shape: &'static KeyShape,
}

#[async_trait]
impl Lifecycle for Companion {
    fn description(&self) -> String {
        "Sets the customer-managed key of a resource that already exists, so that its system-assigned identity can be granted the key first.".to_owned()
    }

    fn timeouts(&self) -> &'static [(crate::Operation, u64)] {
        self.parent.resource.timeouts
    }

    fn schema(&self) -> Schema {
        let id = Attribute::new("id", Type::String, Presence::Computed).doc("The parent's ID.");
        let parent = Attribute::new(PARENT_ID, Type::String, Presence::Required)
            .force_new()
            .doc("The ID of the resource to encrypt.");
        // Replacing the companion would not replace the parent, so it could change nothing more.
        let arguments = self.block.kind.attributes().into_iter().flatten();
        let arguments = arguments.map(|argument| Attribute { force_new: false, ..*argument });
        let own = [id, Attribute { role: Role::Address, ..parent }, timeouts::OF_RESOURCE];
        Schema { attributes: own.into_iter().chain(arguments).collect(), role: self.block.role }
    }

    fn hooks(&self) -> Option<&dyn AnyHooks> {
        None
    }

    fn check_address(&self, config: &Value) -> Vec<Diagnostic> {
        check_id(self.parent.resource.id, PARENT_ID, config).into_iter().collect()
    }

    fn id(&self, state: &Value, _: &Settings) -> Result<String> {
        Ok(state.get(PARENT_ID).as_str().unwrap_or_default().to_owned())
    }

    fn address(&self, id: &str) -> Result<Value> {
        let id = self.parent.addressed(id, Value::Null)?.get("id").clone();
        Ok(Value::Object([("id".to_owned(), id.clone()), (PARENT_ID.to_owned(), id)].into()))
    }

    fn remains(&self, _: &str) -> Value {
        Value::Null
    }

    async fn read(&self, client: &Client, id: &str, prior: &Value) -> Result<Option<Value>> {
        self.parent.resource.id.split(id)?;
        let mut remote = Remote::new(&self.parent, client, id);
        let Some(snapshot) = remote.get().await? else { return Ok(None) };
        Ok(self.key_of(&remote.values(&snapshot.reply, &self.in_parent(prior, &[])).await?))
    }

    async fn create(&self, client: &Client, apply: &Apply) -> Result<Written> {
        self.update(client, apply).await
    }

    async fn update(&self, client: &Client, apply: &Apply) -> Result<Written> {
        let Apply { id, config, prior, planned, memory } = *apply;
        let mut remote = Remote::new(&self.parent, client, id);
        let snapshot = remote.get().await?.ok_or_else(|| Error::new(format!("{id} does not exist.")))?;
        let current = remote.values(&snapshot.reply, &self.in_parent(config, &[])).await?;
        let (first, others) = current.get(self.block.name).blocks().split_first().unzip();
        if prior.is_null() && first.is_some_and(|key| !self.names_one_key(key, config)) {
            return Err(Error::new(format!("{id} already has another key. To manage it with Terraform, import it.")));
        }
        // A key that is adopted keeps the settings that the configuration doesn't have.
        let prior = first.filter(|_| prior.is_null()).unwrap_or(prior);
        let planned = if apply.prior.is_null() { &self.plan(config, prior, memory).state } else { planned };
        let keys = [config, prior, planned].map(|key| self.in_parent(key, others.unwrap_or_default()));
        let written = self.write(&mut remote, snapshot, &keys, &memory.configured).await?;
        match (self.key_of(&written.remote), written.error) {
            (None, _) => Err(Error::new(format!("Azure accepted the key, but {id} reports none."))),
            // A tainted companion would be destroyed, and take the key with it.
            (_, Some(error)) if apply.prior.is_null() => Err(error),
            (Some(remote), error) => Ok(Written { remote, marks: written.marks.of_first(self.block), error }),
        }
    }

    async fn delete(&self, client: &Client, id: &str, prior: &Value, _: &Memory) -> Result<()> {
        if self.shape.removal != KeyRemoval::Disable {
            let detail = format!("The service can't stop using a customer-managed key, so {id} keeps it.");
            client.warn("The key stays in place", &detail);
            return Ok(());
        }
        let mut remote = Remote::new(&self.parent, client, id);
        let Some(snapshot) = remote.get().await? else { return Ok(()) };
        let current = remote.values(&snapshot.reply, &self.in_parent(prior, &[])).await?;
        let keys = current.get(self.block.name).blocks();
        let Some(own) = keys.iter().position(|key| self.names_one_key(key, prior)).or((keys.len() == 1).then_some(0))
        else {
            return Ok(());
        };
        let others = [&keys[..own], &keys[own + 1..]].concat();
        let (rest, all) = (self.in_parent(&Value::Null, &others), self.in_parent(&keys[own], &others));
        let written = self.write(&mut remote, snapshot, &[rest.clone(), all, rest], &Marks::default()).await?;
        if written.remote.get(self.block.name).blocks().len() > others.len() {
            return Err(Error::new(format!("Azure accepted the removal of the key, but {id} still reports it.")));
        }
        Ok(())
    }
}

impl Companion {
    async fn write(
        &self,
        remote: &mut Remote<'_>,
        snapshot: Snapshot,
        [config, prior, planned]: &[Value; 3],
        marks: &Marks,
    ) -> Result<Written> {
        let intent = Intent { config, prior, planned, marks: &marks.clone().under(self.block) };
        Write::new(remote, intent).converge(snapshot, Severity::Error).await
    }

    fn names_one_key(&self, left: &Value, right: &Value) -> bool {
        let urls = left.get(KEY_ID).as_str().zip(right.get(KEY_ID).as_str());
        urls.is_some_and(|(left, right)| same_key(self.shape, left, right))
    }

    /// The parent's values with nothing but this key, and the `others` of its list.
    fn in_parent(&self, key: &Value, others: &[Value]) -> Value {
        let mut parent = Value::Null;
        let keys: Vec<Value> = key.blocks().iter().chain(others).cloned().collect();
        match self.block.kind {
            _ if keys.is_empty() => {}
            Type::Object(_) => parent.set(self.block.name, key.clone()),
            _ => parent.set(self.block.name, Value::List(keys)),
        }
        parent
    }

    /// The companion's values, given the parent's.
    fn key_of(&self, parent: &Value) -> Option<Value> {
        let mut key = parent.get(self.block.name).blocks().first()?.clone();
        key.set("id", parent.get("id").clone());
        key.set(PARENT_ID, parent.get("id").clone());
        Some(key)
    }
}
