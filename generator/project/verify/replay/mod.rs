//! Runs a provider against recorded replies, with configurations that are made from the recorded requests.

mod batch;
mod case;
mod edits;
mod expected;
mod redact;
mod summary;
mod tamper;
mod verdict;

use std::cmp::Reverse;
use std::collections::HashSet;

use itertools::Itertools;
use miette::Result;
use rayon::prelude::*;

use self::batch::Batch;
use self::case::Case;
pub use self::summary::Summary;
use self::verdict::Verdict;
use super::journal::Journal;
use super::progress::Progress;
use super::terraform::Terraform;
use super::{BATCH_SIZE, Options};
use crate::emulator::Server;
use crate::plan::ResourcePlan;
use crate::project::recordings::Episode;

pub fn replay(plans: &[&ResourcePlan], episodes: &[Episode], server: &Server, options: &Options) -> Result<Summary> {
    let by_type = plans.iter().copied().into_group_map_by(|plan| &plan.type_name);
    let made: Vec<_> = (episodes.par_iter().enumerate())
        .map(|(index, episode)| Case::new(index, episode, by_type.get(&episode.type_name).map_or(&[], Vec::as_slice)))
        .collect();
    let cases = made.iter().flatten().collect_vec();
    let skipped = made.iter().zip(episodes).filter_map(|(made, episode)| Some((episode, *made.as_ref().err()?)));
    if cases.is_empty() {
        return Err(summary::nothing_to_replay(&skipped.collect_vec()));
    }

    let terraform = Terraform::start(options, server.environment())?;
    let mut journal = Journal::open(options)?;
    let undone = cases.iter().copied().filter(|case| journal.find(&Verdict::new(case)).is_none()).collect_vec();
    let progress = Progress::new(undone.len(), "episodes");
    for cases in batches(undone) {
        journal.record(Batch::new(&cases, &terraform, server, &progress).run()?)?;
        progress.advance(cases.len());
    }
    Ok(Summary::new(cases.iter().filter_map(|case| journal.find(&Verdict::new(case))).collect(), skipped))
}

/// Tests reuse names, so episodes of one ID go into different batches. Long lives share theirs, since a batch takes
/// as many rounds as its longest.
fn batches<'a>(mut cases: Vec<&'a Case<'a>>) -> Vec<Vec<&'a Case<'a>>> {
    cases.sort_by_key(|case| Reverse(case.updates.len()));
    let mut batches = Vec::new();
    while !cases.is_empty() {
        let mut taken = HashSet::new();
        let fits = |case: &mut &Case| {
            taken.len() < BATCH_SIZE && taken.insert((case.path.to_lowercase(), case.plan.api_version().clone()))
        };
        batches.push(cases.extract_if(.., fits).collect());
    }
    batches
}
