//! A declared resource with its hooks: its mapping, and its ID as arguments.

use std::sync::Arc;

use crate::azure::{Client, Settings};
use crate::change::{self, Memory, Plan, WriteOnly};
use crate::diagnostic::{Diagnostic, Error, Path, Result};
use crate::hooks::AnyHooks;
use crate::id::{IdFormat, is_segment};
use crate::model::Json;
use crate::resource::Resource;
use crate::schema::{Attribute, Role, Schema};
use crate::timeouts;
use crate::value::Value;

const SUBSCRIPTION: &str = "subscription_id";

#[derive(Clone)]
pub(crate) struct Subject {
    pub resource: &'static Resource,
    pub hooks: Option<Arc<dyn AnyHooks>>,
}

impl Subject {
    pub fn expand(&self, state: &Value) -> Json {
        self.hooks.as_ref().map_or_else(|| self.resource.expand(state), |hooks| hooks.expand(state))
    }

    /// The values of a reply, with the ID and its arguments.
    pub fn flatten(&self, id: &str, reply: &Json) -> Result<Value> {
        let flattened = self.hooks.as_ref().map_or_else(|| self.resource.flatten(reply), |hooks| hooks.flatten(reply));
        self.addressed(id, flattened)
    }

    /// `values`, with the ID and its arguments.
    pub fn addressed(&self, id: &str, mut values: Value) -> Result<Value> {
        let format = self.resource.id;
        let (parent, parts) = format.split(id)?;
        values.set("id", Value::String(format.join(&parent, &parts.iter().map(String::as_str).collect::<Vec<_>>())?));
        if format.parent().is_some() {
            values.set(self.resource.parent_argument(), Value::String(parent));
        }
        format.placeholders().zip(parts).for_each(|((name, _), part)| values.set(name, Value::String(part)));
        Ok(values)
    }

    /// The declared attributes, and `timeouts`.
    pub fn schema(&self) -> Schema {
        Schema { attributes: self.attributes().chain([timeouts::OF_RESOURCE]).collect(), role: Role::Plain }
    }

    /// The arguments that make up the ID.
    pub fn address_arguments(&self) -> impl Iterator<Item = Attribute> {
        self.attributes().filter(|attribute| matches!(attribute.role, Role::Address))
    }

    fn attributes(&self) -> impl Iterator<Item = Attribute> {
        self.resource.attributes.iter().map(|&attribute| match attribute.role {
            Role::Address if attribute.name == self.resource.parent_argument() => {
                Attribute { implied: self.resource.id.implied(), ..attribute }
            }
            _ => attribute,
        })
    }

    pub fn plan(&self, config: &Value, prior: &Value, memory: &Memory) -> Plan {
        let mut plan = change::plan(&self.schema(), config, prior, memory);
        if !prior.is_null() {
            let write_only = WriteOnly::used(self.resource.attributes, config);
            write_only.for_each(|secret| secret.amend(&mut plan, config, prior, memory));
        }
        if self.resource.is_setting && prior.is_null() && !config.is_null() {
            let detail =
                "Azure may have made it with its parent. If so, this create takes it over, and a destroy puts it back.";
            plan.diagnostics.push(Diagnostic::warning("This takes over a setting", detail));
        }
        plan
    }

    /// The ID that the arguments spell.
    pub fn id(&self, state: &Value, settings: &Settings) -> Result<String> {
        let format = self.resource.id;
        let parts = format.placeholders().map(|(name, _)| match (state.get(name).as_str(), name) {
            (Some(part), _) => Ok(part),
            (None, SUBSCRIPTION) => settings.subscription(),
            (None, _) => Err(Error::new(format!("`{name}` is not set."))),
        });
        let parent = format.parent().and_then(|_| state.get(self.resource.parent_argument()).as_str());
        Ok(format.join(parent.unwrap_or_default(), &parts.collect::<Result<Vec<_>>>()?)?)
    }

    pub fn check_address(&self, config: &Value) -> Vec<Diagnostic> {
        let format = self.resource.id;
        let mut found = Vec::new();
        for (name, is_single) in format.placeholders() {
            if is_single && config.get(name).as_str().is_some_and(|part| !is_segment(part)) {
                found.push(invalid(name, "must be one segment of a path: not empty, `.` or `..`, and without `/`"));
            }
        }
        let check = |parent| check_id(parent, self.resource.parent_argument(), config);
        found.extend(format.parent().and_then(check).and_then(|_| check(format.short_parent())));
        found
    }
}

/// Refuses an argument that is not an ID of this format.
pub(crate) fn check_id(format: IdFormat, argument: &'static str, config: &Value) -> Option<Diagnostic> {
    let error = format.split(config.get(argument).as_str()?).err()?;
    Some(invalid(argument, &format!("is wrong: {error}")))
}

fn invalid(argument: &'static str, problem: &str) -> Diagnostic {
    Diagnostic::invalid(&Path::default().attribute(argument), problem)
}

/// Fills a path's placeholders from `values`.
pub(super) fn path_of(template: &'static str, values: &Value) -> Result<String> {
    let format = IdFormat::new(template);
    let parts: Vec<&str> =
        format.placeholders().map(|(name, _)| values.get(name).as_str().unwrap_or_default()).collect();
    Ok(format.join("", &parts)?)
}

pub(crate) fn not_found(id: &str) -> Error {
    Error::new(format!("{id} was not found."))
}

pub(super) fn already_exists(id: &str) -> Error {
    Error::new(format!("{id} already exists. To manage it with Terraform, import it."))
}

pub(super) fn name_is_held(id: &str) -> Error {
    Error::new(format!(
        "A soft-deleted resource holds the name of {id}. Set `recover_soft_deleted = true` in the provider block to recover it, or purge it, or choose another name."
    ))
}

pub(super) fn purge_is_forbidden(client: &Client, id: &str) {
    let detail = format!("{id} is deleted, but has purge protection. Azure purges it when its retention ends.");
    client.warn("The resource was not purged", &detail);
}
