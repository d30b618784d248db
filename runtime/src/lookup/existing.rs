//! Reading one resource by the arguments of its ID.

use std::sync::Arc;

use async_trait::async_trait;

use super::Lookup;
use crate::azure::Client;
use crate::change::{Marks, Reveal};
use crate::diagnostic::{Diagnostic, Result};
use crate::hooks::Operation;
use crate::lifecycle::{self, Lifecycle};
use crate::schema::{Attribute, Role};
use crate::value::Value;

pub(crate) struct Existing(pub Arc<dyn Lifecycle>);

#[async_trait]
impl Lookup for Existing {
    /// The resource's own schema has the text.
    fn description(&self) -> String {
        String::new()
    }

    fn attributes(&self) -> Vec<Attribute> {
        let attributes = self.0.schema().attributes.into_iter().filter(Attribute::is_remote);
        attributes.map(|it| if matches!(it.role, Role::Address) { it } else { it.exported() }).collect()
    }

    fn check(&self, config: &Value) -> Vec<Diagnostic> {
        self.0.check_address(config)
    }

    fn timeouts(&self) -> &'static [(Operation, u64)] {
        self.0.timeouts()
    }

    async fn read(&self, client: &Client, config: &Value) -> Result<Value> {
        let id = self.0.id(config, client.settings())?;
        let state =
            lifecycle::read(self.0.as_ref(), client, &id, config, &Marks::default(), Reveal::Everything).await?;
        state.ok_or_else(|| lifecycle::not_found(&id))
    }
}
