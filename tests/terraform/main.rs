//! The generated provider under real Terraform and OpenTofu, against the emulator.

#[macro_use]
mod harness;

mod acceptance;
mod faults;
mod lifecycle;
#[path = "../support/mod.rs"]
mod support;
mod vault_reports;
