//! Runs each resource's own example against the emulator.

mod batch;
mod case;
mod request;
mod summary;
mod verdict;

use itertools::Itertools;
use miette::Result;
use rayon::prelude::*;

use self::batch::Batch;
use self::case::{Case, Kind};
pub use self::summary::Summary;
use self::verdict::Verdict;
use super::journal::Journal;
use super::progress::Progress;
use super::terraform::Terraform;
use super::{BATCH_SIZE, Options};
use crate::emulator::Server;
use crate::plan::ResourcePlan;
use crate::plan::example::Examples;
use crate::spec::read::Specs;

pub fn verify(plans: &[&ResourcePlan], specs: &Specs, emulator: &Server, options: &Options) -> Result<Summary> {
    let examples: Vec<_> = plans.par_iter().map(|plan| Examples::load(plan, specs)).collect();
    let subjects: Vec<_> = plans.iter().copied().zip(&examples).collect();
    let cases = |kind| subjects.iter().filter_map(move |(plan, examples)| Case::new(plan, examples, kind));
    let rounds = [Kind::Example, Kind::Blocks].map(|kind| cases(kind).collect_vec());

    let terraform = Terraform::start(options, emulator.environment())?;
    let mut journal = Journal::open(options)?;
    let is_undone = |case: &&Case| journal.find(&Verdict::new(case, None)).is_none();
    let undone = rounds.each_ref().map(|cases| cases.iter().filter(is_undone).collect_vec());
    let progress = Progress::new(undone.iter().map(Vec::len).sum(), "configurations");
    for cases in undone.iter().flat_map(|cases| cases.chunks(BATCH_SIZE)) {
        journal.record(Batch::new(cases, &terraform, emulator, &progress).run()?)?;
        progress.advance(cases.len());
    }
    let verdicts = rounds.iter().flatten().filter_map(|case| journal.find(&Verdict::new(case, None)));
    Ok(Summary::new(&subjects, verdicts.collect()))
}
