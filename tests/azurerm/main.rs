//! The `azurerm` target and `retrofit`, against the real go-azure-sdk and a stand-in for the provider.

mod project;
mod real_specs;
mod regen;
mod retrofit;
mod samples;
#[path = "../support/mod.rs"]
mod support;
