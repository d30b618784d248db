//! Chooses a resource's schema and Go names from its plan, and finds each field in the SDK's models.
//!
//! Whatever can be refused is refused here, so that the emitters, which take the result, can't fail. It writes no Go.

mod address;
mod conventions;
mod exported;
mod field;
mod filled;
mod format;
mod identity;
mod key;
mod kinds;
mod patch;
mod resource;
mod select;
mod support;
mod variant;

pub use address::{Address, IdArgument, IdKind, IdValue, parent_argument};
pub use conventions::only_setting;
pub use field::{Block, Field, Kind, Scalar};
pub use format::Format;
pub use identity::{Helper, Identity};
pub use key::{Key, KeyLayout, Slot};
pub use kinds::holds;
pub use patch::Patch;
pub use resource::{Companion, Lock, NamedLock, Resource};
pub use select::Selector;
pub use variant::{Form, Variant};
