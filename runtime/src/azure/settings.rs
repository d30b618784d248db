//! The provider's configuration: its block, else the variables that azurerm reads.

use std::collections::BTreeMap;

use crate::diagnostic::{Error, Result};
use crate::schema::{Attribute, Presence, Type, Validator};
use crate::value::Value;

const fn text(name: &'static str, description: &'static str) -> Attribute {
    Attribute::new(name, Type::String, Presence::Explicit).doc(description)
}

const fn flag(name: &'static str, description: &'static str) -> Attribute {
    Attribute::new(name, Type::Bool, Presence::Explicit).doc(description)
}

pub(crate) const SCHEMA: &[Attribute] =
    &[
        text("subscription_id", "The subscription of new resources. Defaults to `ARM_SUBSCRIPTION_ID`."),
        text("tenant_id", "Defaults to `ARM_TENANT_ID`."),
        text("client_id", "Defaults to `ARM_CLIENT_ID`."),
        text("client_secret", "Defaults to `ARM_CLIENT_SECRET`.").sensitive(),
        text("environment", "The cloud. Defaults to `ARM_ENVIRONMENT`, else `public`.")
            .validate(&[Validator::OneOf(&["public", "usgovernment", "china"])]),
        text("metadata_host", "The host that describes a custom cloud. Defaults to `ARM_METADATA_HOSTNAME`."),
        flag("use_oidc", "Sign in with a federated token. Defaults to `ARM_USE_OIDC`."),
        flag("use_aks_workload_identity", "Sign in as an AKS workload. Defaults to `ARM_USE_AKS_WORKLOAD_IDENTITY`."),
        flag("use_msi", "Sign in with a managed identity. Defaults to `ARM_USE_MSI`."),
        flag("use_cli", "Sign in through the Azure CLI. Defaults to `ARM_USE_CLI`, else true."),
        flag("recover_soft_deleted", "Recover a soft-deleted resource that holds a new one's name. Defaults to true."),
        flag("purge_on_destroy", "Purge a soft-deleted resource when destroying it. Defaults to false."),
        flag(
            "prevent_deletion_if_contains_resources",
            "Refuse to delete a resource group that holds anything. Defaults to true.",
        ),
    ];

/// Settings by their name in the block. One that the block lacks is read from `ARM_<NAME>`.
#[derive(Default)]
pub(crate) struct Settings {
    block: Value,
    environment: BTreeMap<String, String>,
}

impl Settings {
    pub fn new(block: Value, environment: BTreeMap<String, String>) -> Self {
        Self { block, environment }
    }

    pub fn is_known(&self) -> bool {
        self.block.is_known()
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.environment.get(name).map(String::as_str).filter(|text| !text.is_empty())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        let configured = self.block.get(name).as_str().filter(|text| !text.is_empty());
        configured.or_else(|| self.variable(&variable_of(name)))
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        match (self.block.get(name), self.text(name).map(str::to_ascii_lowercase).as_deref()) {
            (Value::Bool(flag), _) => Ok(*flag),
            (_, None) => Ok(default),
            (_, Some("true" | "1")) => Ok(true),
            (_, Some("false" | "0")) => Ok(false),
            _ => Err(Error::new(format!("{} must be true or false.", variable_of(name)))),
        }
    }

    /// A setting that may also be in the file that `ARM_<NAME>_FILE_PATH` names.
    pub fn text_or_file(&self, name: &str) -> Result<Option<String>> {
        let variable = variable_of(&format!("{name}_file_path"));
        let Some(path) = self.variable(&variable) else { return Ok(self.text(name).map(str::to_owned)) };
        let content =
            std::fs::read_to_string(path).map_err(|error| Error::new(format!("{variable}: {path}: {error}")))?;
        if self.text(name).is_some_and(|text| text != content.trim()) {
            return Err(Error::new(format!("{name} differs from the content of {variable}. Set only one.")));
        }
        Ok(Some(content.trim().to_owned()))
    }

    /// The subscription of new resources.
    pub fn subscription(&self) -> Result<&str> {
        self.text("subscription_id").ok_or_else(|| Self::missing("subscription_id"))
    }

    pub fn missing(name: &str) -> Error {
        Error::new(format!("Set `{name}` in the provider block, or {}.", variable_of(name)))
    }

    pub fn recovers(&self) -> bool {
        *self.block.get("recover_soft_deleted") != Value::Bool(false)
    }

    pub fn guards_contents(&self) -> bool {
        *self.block.get("prevent_deletion_if_contains_resources") != Value::Bool(false)
    }

    pub fn purges(&self) -> bool {
        *self.block.get("purge_on_destroy") == Value::Bool(true)
    }
}

fn variable_of(name: &str) -> String {
    match name {
        "metadata_host" => "ARM_METADATA_HOSTNAME".to_owned(),
        _ => format!("ARM_{}", name.to_ascii_uppercase()),
    }
}
