//! Turns plans into files, as values. It writes nothing.

pub mod azurerm;
mod file;
pub mod rust;

pub use file::{File, HEADER, Ownership};
