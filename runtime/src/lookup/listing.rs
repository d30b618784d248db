//! Finding the resources of one type, for a data source and for `terraform query`.

use std::collections::HashSet;
use std::sync::Arc;

use async_trait::async_trait;

use super::Lookup;
use crate::azure::Client;
use crate::diagnostic::{Diagnostic, Result};
use crate::id::IdFormat;
use crate::lifecycle::{Lifecycle, Listed, Subject};
use crate::schema::{Attribute, Presence, Role, Type};
use crate::value::Value;

const SUBSCRIPTION: &str = "subscription_id";

pub(crate) struct Listing {
    pub subject: Subject,
    pub kind: Arc<dyn Lifecycle>,
}

impl Listing {
    /// The arguments of the ID but its name. Each narrows the list, and is required if no request can do without it.
    pub fn arguments(&self) -> Vec<Attribute> {
        let resource = self.subject.resource;
        let parts = self.subject.address_arguments().filter(|part| part.name != "name");
        let argument = |part: Attribute| {
            let is_in = |path: &&'static str| IdFormat::new(path).placeholders().any(|(name, _)| name == part.name);
            let is_needed = part.name == resource.parent_argument() || resource.lists.iter().all(is_in);
            // The resource's schema has the description.
            Attribute { presence: if is_needed { Presence::Required } else { Presence::Explicit }, ..part.doc("") }
        };
        parts.map(argument).collect()
    }

    /// At most `limit` resources, each once, in Azure's order.
    pub async fn find(&self, client: &Client, config: &Value, limit: usize) -> Result<Vec<Listed>> {
        let resource = self.subject.resource;
        let mut scope = config.clone();
        if resource.id.placeholders().any(|(name, _)| name == SUBSCRIPTION) {
            scope.set(SUBSCRIPTION, client.settings().subscription()?.into());
        }
        let is_given = |path: &&'static str| IdFormat::new(path).placeholders().all(|it| !scope.get(it.0).is_null());
        let path = resource.lists.iter().copied().find(is_given).unwrap_or_default();

        // A scope's list also has what it inherits and what lies below it, and a page may repeat an entry.
        let (arguments, mut seen) = (self.arguments(), HashSet::new());
        let mut is_wanted = |found: &Listed| {
            arguments.iter().all(|argument| is_match(argument, config, &found.values))
                && seen.insert(found.id.to_lowercase())
        };
        let mut all = Vec::new();
        let mut take = |page: Vec<Listed>| {
            all.extend(page.into_iter().filter(&mut is_wanted));
            all.len() < limit
        };
        self.kind.list(client, path, &scope, &mut take).await?;
        all.truncate(limit);
        Ok(all)
    }
}

fn is_match(argument: &Attribute, config: &Value, values: &Value) -> bool {
    let wanted = config.get(argument.name);
    wanted.is_null() || crate::change::same(argument, Role::Plain, wanted, values.get(argument.name))
}

#[async_trait]
impl Lookup for Listing {
    fn description(&self) -> String {
        String::new()
    }

    fn attributes(&self) -> Vec<Attribute> {
        let ids = Attribute::new("ids", Type::List(&Type::String), Presence::Computed);
        let values = Attribute::new("values", Type::Object(self.subject.resource.attributes), Presence::Computed);
        self.arguments().into_iter().chain([ids, Attribute { role: Role::Listed, ..values }]).collect()
    }

    fn check(&self, config: &Value) -> Vec<Diagnostic> {
        self.kind.check_address(config)
    }

    async fn read(&self, client: &Client, config: &Value) -> Result<Value> {
        let mut all = self.find(client, config, usize::MAX).await?;
        // Azure's order changes, which would show as a change of whatever uses the list.
        all.sort_by_cached_key(|found| found.id.to_lowercase());
        let (ids, values) = all.into_iter().map(|found| (Value::String(found.id), found.values)).unzip();
        let mut state = Value::Null;
        state.set("ids", Value::List(ids));
        state.set("values", Value::List(values));
        Ok(state)
    }
}
