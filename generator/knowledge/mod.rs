//! What is known about a resource type: what its spec shows, the facts, and what a project says. It does no I/O.
//!
//! They meet in [`Knowledge::resolve`]. All that plans, checks or emulates a type starts from its result.

mod claim;
mod declaration;
mod descriptions;
pub mod detect;
pub mod facts;
mod identity;
mod keys;
mod mutability;
mod overrides;
mod properties;
mod resolved;
mod secrets;

pub use claim::{Basis, Claim, Claims};
pub use declaration::{ItemConfig, ItemOperations, ResourceConfig};
pub use keys::KeyNeeds;
pub use mutability::{Marks, Objection};
pub use overrides::{KeyOverride, KeyRemoval, KeyVersion, Overrides, PropertyOverride, Unused};
pub use properties::{Extent, Properties, Subject};
pub use resolved::{Knowledge, Resolved};
pub use secrets::is_named_like_a_secret;
