//! The `rust` target's output: it builds, passes its own tests, and works under Terraform.

mod actions;
mod awkward;
mod corpus;
mod lifecycle;
mod pages;
pub mod project;
mod samples;
