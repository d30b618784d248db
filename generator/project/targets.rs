//! Calls the emitter of each configured target.

use std::path::PathBuf;

use itertools::Itertools;
use miette::Result;

use super::{Planned, Project};
use crate::config::Target;
use crate::emit::{self, File};
use crate::read::Specs;

pub struct Output {
    pub target: Target,
    /// From the project's folder.
    pub folder: PathBuf,
    pub files: Vec<File>,
}

impl Project {
    pub(super) fn emit(&self, planned: &[Planned], specs: &Specs) -> Result<Vec<Output>> {
        let mut outputs = Vec::new();
        if let Some(rust) = &self.config().targets.rust {
            let plans = planned.iter().filter_map(Planned::plan).sorted_by_key(|plan| &plan.name).collect_vec();
            let files = emit::rust::emit(&self.absolute_root()?, rust, &plans, specs)?;
            outputs.push(Output { target: Target::Rust, folder: rust.output.clone(), files });
        }
        Ok(outputs)
    }
}
