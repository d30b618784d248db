//! What every provider that armsmith generates shares.
//!
//! Generated code declares a [`Resource`]: its [`IdFormat`], its schema of [`Attribute`]s and a
//! [`Model`] that maps it to and from the API's JSON. The rest of this crate is compiled once and
//! works on dynamic values, guided by that schema.

mod azure;
mod change;
mod diagnostic;
mod hooks;
mod id;
mod identity;
mod item;
mod key;
mod key_url;
mod lifecycle;
mod model;
mod plugin;
mod provider;
mod resource;
mod schema;
pub mod testing;
#[cfg(test)]
mod tests;
mod timeouts;
mod value;

pub use azure::Client;
pub use diagnostic::Error;
pub use hooks::{Hooks, Operation};
pub use id::{IdError, IdFormat};
pub use identity::{Identity, IdentityIds, IdentityShape};
pub use item::{NestedItem, Route};
pub use key::{KeyForm, KeyRemoval, KeyShape, KeySwitch, KeyVersion};
pub use key_url::KeyUrl;
pub use model::{Body, Field, Fields, Json, Model, Reference, Reply};
pub use provider::Provider;
pub use resource::{Parameter, Resource, ResourceModel, SoftDelete};
pub use schema::{Attribute, Type, Validator};
