//! Turns plans into files, as values. It writes nothing.

mod file;
pub mod rust;

pub use file::{File, HEADER, Ownership};
