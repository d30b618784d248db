//! Writes Go, tests and pages for a chosen schema, in the provider's conventions. It never reads the disk.

mod acceptance;
mod calls;
pub mod code;
pub mod configuration;
pub mod docs;
mod files;
pub mod imports;
mod resource;
pub mod sample;
mod unit_tests;

pub use files::{Destination, SERVICES, files};
