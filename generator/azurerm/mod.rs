//! All that knows Go: new resources for terraform-provider-azurerm, and audits and patches of a checkout.

pub mod arguments;
pub mod audit;
pub mod checkout;
pub mod emit;
pub mod golang;
pub mod learn;
mod refusal;
pub mod regen;
pub mod retrofit;
pub mod schema;
pub mod sdk;
pub mod upgrade;

pub use refusal::{Refusal, Warning};
