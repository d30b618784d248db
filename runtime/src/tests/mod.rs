//! Tests of the runtime as a whole, on a resource written as the generator would write it.

mod azure;
mod bench;
mod credentials;
mod invariants;
mod keys;
mod lifecycle;
mod lists;
mod mapping;
mod operations;
mod parsers;
mod planning;
mod random;
mod read_back;
mod refusals;
mod replacement;
mod rewrites;
mod server;
mod settings;
pub(crate) mod widget;
mod write_only;
mod writes;
