//! The `azurerm` target and `retrofit`, against the real go-azure-sdk and a stand-in for the provider.

mod conventions;
mod corpus;
mod project;
mod regen;
mod retrofit;
mod samples;
mod schema;
mod upgrade;
