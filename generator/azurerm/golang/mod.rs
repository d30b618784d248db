//! Go, with no knowledge of Azure or Terraform: [`ast`] for what we write, and a thin layer over `tree-sitter-go`
//! for what we read and edit, with [`code`] for what we analyse. Node kinds and field names are those of that grammar.

pub mod ast;
pub mod code;
mod declarations;
mod edit;
mod file;
mod flow;
mod layout;
mod node;
mod scope;
mod tree;
pub mod types;

pub use declarations::{Field, Function, Import, TypeRef};
pub use edit::{Edit, apply};
pub use file::{File, source_files};
pub use flow::{Binding, binding, initial_value, is_not_nil, variables};
pub use layout::{format, realign};
pub use node::Node;
pub use scope::{declaration, declares, is_variable_at};
