//! What every provider that armsmith generates shares.
//!
//! Generated code declares a [`Resource`]: its [`IdFormat`], and a [`model!`] for each of its objects. The
//! rest of this crate is compiled once and works on dynamic values, guided by those declarations.

mod azure;
mod change;
mod declare;
mod diagnostic;
mod hooks;
mod id;
mod identity;
mod item;
mod key;
mod key_url;
mod lifecycle;
mod lookup;
mod model;
mod plugin;
pub mod prelude;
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
pub use lookup::Action;
pub use model::{Field, Json, Literal, Model, Reference};
pub use provider::Provider;
pub use resource::{Parameter, Resource, ResourceModel, SoftDelete};
pub use schema::{Attribute, Type, Validator};
#[doc(hidden)]
pub use value::Value;
