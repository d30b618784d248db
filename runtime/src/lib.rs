//! What every provider that armsmith generates shares.
//!
//! Generated code declares a [`Resource`]: its [`IdFormat`], its schema of [`Attribute`]s and a
//! [`Model`] that maps it to and from the API's JSON. The rest of this crate is compiled once and
//! works on dynamic values, guided by that schema.

mod id;
mod identity;
mod key;
mod model;
mod resource;
mod schema;
pub mod testing;
#[cfg(test)]
mod tests;
mod value;

pub use id::{IdError, IdFormat};
pub use identity::{Identity, IdentityIds, IdentityShape};
pub use key::{KeyForm, KeyRemoval, KeyShape, KeySwitch, KeyUrl, KeyVersion};
pub use model::{Body, Field, Fields, Json, Model, Reference, Reply};
pub use resource::{Resource, ResourceModel};
pub use schema::{Attribute, Type, Validator};
