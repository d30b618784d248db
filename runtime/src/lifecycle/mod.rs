//! Create, read, update and delete, for each kind of Terraform resource that a declaration gives.

mod client_ids;
mod companion;
mod item;
mod managed;
mod plane;
mod session;
mod subject;
mod write;

use async_trait::async_trait;

pub(crate) use companion::Companion;
pub(crate) use item::Item;
pub(crate) use managed::Managed;
pub(crate) use plane::Endpoints;
pub(crate) use session::{Outcome, Session};
pub(crate) use subject::Subject;

use crate::azure::{Client, Settings};
use crate::change::{Memory, Plan};
use crate::diagnostic::{Diagnostic, Result};
use crate::hooks::AnyHooks;
use crate::schema::Attribute;
use crate::value::Value;

/// One create or update.
pub(crate) struct Apply<'a> {
    /// The ID in Resource Manager's form.
    pub id: &'a str,
    pub config: &'a Value,
    /// Null for a create.
    pub prior: &'a Value,
    pub planned: &'a Value,
    pub memory: &'a Memory,
}

/// A kind of Terraform resource. Its operations return the remote values as flatten gives them,
/// with the ID and its arguments; [`Session`] makes states of those.
#[async_trait]
pub(crate) trait Lifecycle: Send + Sync {
    fn description(&self) -> String;

    /// Without `timeouts`.
    fn attributes(&self) -> Vec<Attribute>;

    fn schema(&self) -> Vec<Attribute> {
        self.attributes().into_iter().chain([crate::timeouts::OF_RESOURCE]).collect()
    }

    /// The old and new addresses of arguments that earlier states have elsewhere.
    fn moved(&self) -> &[(&str, &str)] {
        &[]
    }

    fn hooks(&self) -> Option<&dyn AnyHooks>;

    fn validate(&self, config: &Value) -> Vec<Diagnostic>;

    fn plan(&self, config: &Value, prior: &Value, memory: &Memory) -> Plan {
        let mut plan = crate::change::plan(&self.schema(), config, prior, memory);
        if !prior.is_null() && !config.is_null() {
            self.amend(&mut plan, config, prior);
        }
        plan
    }

    /// Amends the plan of an update.
    fn amend(&self, _plan: &mut Plan, _config: &Value, _prior: &Value) {}

    /// The ID, in Resource Manager's form, of what a state or a configuration describes.
    fn id(&self, state: &Value, settings: &Settings) -> Result<String>;

    /// Writes with the same key take turns.
    fn lock_key(&self, id: &str) -> String {
        crate::id::family(id)
    }

    /// What to keep of a create that failed after Azure may have accepted it; null for nothing.
    fn remains(&self, id: &str) -> Value;

    /// `None` if there is proof that it is gone. `prior` is null for an import.
    async fn read(&self, client: &Client, id: &str, prior: &Value) -> Result<Option<Value>>;

    async fn create(&self, client: &Client, apply: &Apply) -> Result<Value>;

    async fn update(&self, client: &Client, apply: &Apply) -> Result<Value>;

    async fn delete(&self, client: &Client, id: &str, prior: &Value) -> Result<()>;
}
