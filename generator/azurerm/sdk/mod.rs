//! Reads the Azure SDKs' source, for names that can't be derived from the specs. It needs no Go toolchain.

mod api;
mod binding;
mod catalog;
mod id;
mod listing;
mod method;
mod models;
mod package;
mod releases;
mod search;
mod source;
mod structs;
mod text;

pub use api::SdkModel;
pub use binding::{Binding, Missing, Parameter, Query};
pub use id::IdType;
pub use method::{Call, Home, Operation, Request};
pub use models::{GoType, Hop, Models, Route, leaf, parents};
pub use package::{Package, version_of_package};
pub use search::Endpoint;
pub use source::{MODULE, Sdk};
pub use structs::{Constant, Member};
pub(super) use text::patterns;
