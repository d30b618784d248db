//! What only reads: data sources and ephemeral resources.

mod action;
mod client_config;
mod existing;
mod listing;

use async_trait::async_trait;

pub use action::Action;
pub(crate) use client_config::ClientConfig;
pub(crate) use existing::Existing;
pub(crate) use listing::Listing;

use crate::azure::Client;
use crate::diagnostic::{Diagnostic, Result};
use crate::hooks::Operation;
use crate::schema::Attribute;
use crate::timeouts;
use crate::value::Value;

/// A data source, an ephemeral resource, or both. They differ only in whether Terraform stores the result.
#[async_trait]
pub(crate) trait Lookup: Send + Sync {
    fn description(&self) -> String;

    /// The arguments, and the results, which are computed.
    fn attributes(&self) -> Vec<Attribute>;

    /// The attributes, and `timeouts`.
    fn schema(&self) -> Vec<Attribute> {
        self.attributes().into_iter().chain([timeouts::OF_DATA_SOURCE]).collect()
    }

    /// Checks what the arguments' validators can't.
    fn check(&self, _config: &Value) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// The default timeouts, in minutes, that are not the usual ones.
    fn timeouts(&self) -> &'static [(Operation, u64)] {
        &[]
    }

    /// The results. The arguments keep their configured values, whatever this gives for them.
    async fn read(&self, client: &Client, config: &Value) -> Result<Value>;
}
