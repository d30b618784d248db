//! Runs a project's provider through Terraform: with the specs' examples, or with recorded traffic.

mod differences;
pub mod examples;
mod journal;
mod progress;
mod provider;
pub mod replay;
mod request;
mod share;
mod terraform;
mod writes;

use std::path::Path;

/// Terraform loads every schema once per command, which favours large batches, and rewrites the whole state after
/// each resource, which favours small ones.
const BATCH_SIZE: usize = 200;

pub struct Options<'a> {
    /// The provider's name.
    pub provider: &'a str,
    /// The folder of its workspace.
    pub workspace: &'a Path,
    /// `terraform`, `tofu` or a path.
    pub program: &'a Path,
    /// Keep the results of the last run, and do what it left undone.
    pub resume: bool,
}
