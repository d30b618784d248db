//! Create, read, update and delete, for each kind of Terraform resource that a declaration gives.

mod client_ids;
mod companion;
mod container;
mod item;
mod item_setting;
mod list;
mod managed;
mod plane;
mod remote;
mod report;
mod session;
mod setting;
mod subject;
mod version;
mod write;

use async_trait::async_trait;

pub(crate) use companion::Companion;
pub(crate) use item::Item;
pub(crate) use list::{Listed, Take};
pub(crate) use managed::Managed;
pub(crate) use plane::Endpoints;
pub(crate) use session::{Outcome, Session, read};
pub(crate) use subject::{Subject, not_found};

use crate::azure::{Client, Settings};
use crate::change::{self, Intent, Marks, Memory, Plan};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::hooks::AnyHooks;
use crate::schema::Schema;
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

impl<'a> Apply<'a> {
    fn intent(&self) -> Intent<'a> {
        Intent { config: self.config, prior: self.prior, planned: self.planned, marks: &self.memory.configured }
    }
}

/// A resource as it was read back after a write.
pub(crate) struct Written {
    pub remote: Value,
    pub marks: Marks,
    /// Azure accepted the write, but didn't carry all of it out.
    pub error: Option<Error>,
}

/// A kind of Terraform resource. Its operations return the remote values as flatten gives them,
/// with the ID and its arguments; [`Session`] makes states of those.
#[async_trait]
pub(crate) trait Lifecycle: Send + Sync {
    fn description(&self) -> String;

    fn schema(&self) -> Schema;

    /// The old and new addresses of arguments that earlier states have elsewhere. A state of version `n` has had the first `n`.
    fn moved(&self) -> &[(&str, &str)] {
        &[]
    }

    fn hooks(&self) -> Option<&dyn AnyHooks>;

    /// Checks the arguments that make up the ID.
    fn check_address(&self, config: &Value) -> Vec<Diagnostic>;

    fn validate(&self, config: &Value) -> Vec<Diagnostic> {
        let Schema { attributes, role } = self.schema();
        [change::validate(&attributes, role, config), self.check_address(config)].concat()
    }

    fn plan(&self, config: &Value, prior: &Value, memory: &Memory) -> Plan {
        change::plan(&self.schema(), config, prior, memory)
    }

    /// The ID, in Resource Manager's form, of what a state or a configuration describes.
    fn id(&self, state: &Value, settings: &Settings) -> Result<String>;

    /// The values of a state that follow from its ID. It is an error if the ID has another form.
    fn address(&self, id: &str) -> Result<Value>;

    /// The ID of the one with this name under a parent or a scope, if that is all it takes.
    fn id_under(&self, _parent: &str, _name: &str) -> Option<String> {
        None
    }

    /// The default timeouts, in minutes, that are not the usual ones.
    fn timeouts(&self) -> &'static [(crate::Operation, u64)] {
        &[]
    }

    /// Writes with the same key take turns.
    fn lock_key(&self, id: &str) -> String {
        crate::id::family(id)
    }

    /// What to keep of a create that failed after Azure may have accepted it; null for nothing.
    fn remains(&self, id: &str) -> Value {
        self.address(id).unwrap_or_default()
    }

    /// Reads the list at `path`, whose placeholders and parent are in `scope`.
    async fn list(&self, _client: &Client, _path: &'static str, _scope: &Value, _take: Take<'_>) -> Result<()> {
        Err(Error::new("This resource has no list."))
    }

    /// `None` if there is proof that it is gone. `prior` is null for an import.
    async fn read(&self, client: &Client, id: &str, prior: &Value) -> Result<Option<Value>>;

    async fn create(&self, client: &Client, apply: &Apply) -> Result<Written>;

    async fn update(&self, client: &Client, apply: &Apply) -> Result<Written>;

    async fn delete(&self, client: &Client, id: &str, prior: &Value, memory: &Memory) -> Result<()>;
}
