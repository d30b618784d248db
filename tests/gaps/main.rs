//! The `gaps` command, on specs of our own and on Azure's.

mod corpus;
mod fixes;
mod reports;
#[path = "../support/mod.rs"]
mod support;
mod widgets;
