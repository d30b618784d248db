//! The generated provider under real Terraform and OpenTofu, against the emulator.

#[macro_use]
mod harness;
#[path = "../support/mod.rs"]
mod support;
