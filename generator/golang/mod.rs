//! Go source as a syntax tree: a thin layer over `tree-sitter-go`. It knows nothing of Azure or Terraform.
//!
//! Node kinds and field names are those of that grammar.

mod declarations;
mod file;
mod layout;
mod node;

pub use declarations::{Field, Function, Import, Parameter, TypeRef};
pub use file::{File, source_files};
pub use layout::{align, format, indent, quote};
pub use node::Node;
