//! Why a resource gets no Go, and what its Go leaves out.

use miette::Report;
use thiserror::Error;

use super::sdk::{GoType, Missing};
use crate::spec::model::{Method, PropertyPath};

/// Why a resource, or one of its attributes, can't be written in Go.
#[derive(Debug, Error)]
pub enum Refusal {
    #[error(transparent)]
    NotInSdk(Missing),
    #[error("`{0}` can't name a Go package: set `azurerm.service`")]
    ServiceName(String),
    #[error("{file} has \"azurerm_{name}\" already: use `retrofit`, or set `azurerm.name`")]
    NameTaken { file: String, name: String },
    #[error("`{other}` gives \"azurerm_{name}\" too: set `azurerm.name`")]
    NameTwice { other: String, name: String },
    #[error("the Go package of `{service}` declares `{name}` already: set `azurerm.name`")]
    GoName { service: String, name: String },
    #[error("`azurerm.variants` has `{0}`, which is no variant of the type")]
    UnknownVariant(String),
    #[error("`azurerm.parent` is `{0}`, but it has no argument for a parent's ID, or another argument of that name")]
    ParentArgument(String),
    /// The provider's files have no place for its client.
    #[error("{0}")]
    Client(Report),
    #[error("it is an item of a data plane")]
    NestedItem,
    #[error("its {0} needs a choice of `{1}`, which has no safe default")]
    ParameterChoice(Method, String),
    #[error("the SDK's options have no `{0}` that we can fill")]
    Parameter(String),
    #[error("its DELETE deletes all that it holds, and the SDK can't list that first")]
    UnlistedContents,
    #[error("the SDK's GET returns no model")]
    NoReply,
    #[error("the SDK's `{0}` is no struct, nor a union that the spec has")]
    NoStruct(GoType),
    #[error("the SDK's {1} requires `{0}`, which the spec's version lacks")]
    NewlyRequired(PropertyPath, String),
    #[error("`{0}` is a union within a union, or too deep to split the resource by")]
    UnionProperty(PropertyPath),
    #[error("`{0}` is a map of unions, or a list of lists of them")]
    UnionItems(PropertyPath),
    #[error("the SDK has no model for the variant `{0}`")]
    NoVariant(String),
    #[error("the SDK's requests and replies have different models for the variants of `{0}`")]
    UnreadVariant(PropertyPath),
    #[error("a key can't be set in a resource whose `properties` is a union")]
    KeyInVariant,
    #[error("`{0}` is `shared`, which in Go only a list of named blocks at the top of the schema can be")]
    SharedList(PropertyPath),
    #[error("its ID has no place for `{0}`")]
    IdParameter(String),
    #[error("the SDK's model has no `{0}`")]
    NoField(PropertyPath),
    #[error("the SDK's model has nothing of `{0}`")]
    UnreadableField(PropertyPath),
    #[error("the SDK's `{0}` is no identity that we can fill")]
    IdentityType(GoType),
    #[error("the SDK's model has no `{0}` that we can fill")]
    KeyField(PropertyPath),
    #[error("`{0}` is no plain setting of its key")]
    KeySetting(PropertyPath),
}

impl Refusal {
    /// Whether the configuration has to change, rather than the spec or the SDK.
    pub fn is_misconfiguration(&self) -> bool {
        matches!(
            self,
            Self::NameTaken { .. } | Self::NameTwice { .. } | Self::UnknownVariant(_) | Self::ParentArgument(_)
        )
    }
}

/// Where a resource's Go is less than its plan.
#[derive(Debug, Error)]
pub enum Warning {
    #[error("{cause}, so `{name}` is left out")]
    LeftOut { name: String, cause: Refusal },
    #[error("the SDK's model has no `{0}` that we can fill, so it is left out")]
    KeySettingLeftOut(PropertyPath),
    #[error("`{0}` has no write-only twin, so its value is kept in the state")]
    NoWriteOnly(PropertyPath),
    #[error("`{0}` is a JSON string, since the plugin SDK has no schema for its `{1}`")]
    AsJson(PropertyPath, GoType),
    #[error("the SDK's `{0}` can't send each kind of identity that `identity` names, so the block offers what it can")]
    FewerIdentities(GoType),
    #[error("the key at `{0}` is in a list, where a plan can't refuse its removal or replace the resource for it")]
    KeyInList(PropertyPath),
    #[error("{0} has a data source of its name, so it gets none")]
    DataSourceTaken(String),
}
