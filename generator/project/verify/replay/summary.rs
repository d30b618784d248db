//! The figures of a replay.

use std::collections::BTreeMap;

use itertools::Itertools;
use miette::{Report, miette};
use serde::Serialize;

use super::case::Skip;
use super::verdict::{Stage, Verdict};
use crate::project::recordings::{Episode, MadeUp};
use crate::project::verify::share::Share;
use crate::report::{Block, Table, View, count};

#[derive(Serialize)]
pub struct Summary {
    episodes: usize,
    replayed: usize,
    /// Of the checks at each stage, those that passed.
    stages: BTreeMap<Stage, Share>,
    /// The number of episodes that needed each.
    made_up: BTreeMap<MadeUp, usize>,
    /// The IDs of the episodes.
    skipped: BTreeMap<Skip, Vec<String>>,
    results: Vec<Verdict>,
}

impl Summary {
    pub(super) fn new<'a>(results: Vec<Verdict>, skipped: impl Iterator<Item = (&'a Episode, Skip)>) -> Self {
        let skipped = skipped.map(|(episode, skip)| (skip, episode.id.clone())).into_group_map();
        let checks = results.iter().flat_map(|verdict| &verdict.checks);
        let stages = checks.map(|check| (check.stage, check.failure.is_none())).into_group_map();
        Self {
            episodes: results.len() + skipped.values().map(Vec::len).sum::<usize>(),
            replayed: results.len(),
            stages: stages.into_iter().map(|(stage, passed)| (stage, passed.into_iter().collect())).collect(),
            made_up: results.iter().flat_map(|verdict| &verdict.made_up).copied().counts().into_iter().collect(),
            skipped: skipped.into_iter().collect(),
            results,
        }
    }

    fn failed(&self) -> impl Iterator<Item = &Verdict> {
        let has_failed = |verdict: &&Verdict| {
            verdict.checks.iter().any(|check| check.failure.is_some() && check.stage.fails_the_run())
        };
        self.results.iter().filter(has_failed)
    }

    pub fn all_passed(&self) -> bool {
        self.failed().next().is_none()
    }

    pub fn view(&self) -> View {
        let failures = self.results.iter().flat_map(|verdict| {
            verdict.checks.iter().filter_map(|check| {
                Some(vec![
                    verdict.episode.clone(),
                    check.step.to_string(),
                    check.stage.to_string(),
                    check.failure.clone()?,
                ])
            })
        });
        let failures = Table { columns: vec!["episode", "step", "failed at", "because"], rows: failures.collect() };
        let stages = self
            .stages
            .iter()
            .map(|(stage, share)| vec![stage.to_string(), share.to_string(), stage.meaning().to_owned()]);
        let stages = Table { columns: vec!["stage", "passed", "check"], rows: stages.collect() };
        let made_up = self.made_up.iter().map(|(what, episodes)| (describe(*what), count(*episodes, "episode")));
        let skipped = self.skipped.iter().map(|(skip, episodes)| (explain(*skip), count(episodes.len(), "episode")));
        let blocks = vec![Block::Table(failures), Block::Table(stages), Block::Facts(made_up.chain(skipped).collect())];
        let (episodes, failed) = (count(self.episodes, "episode"), self.failed().count());
        let summary = format!("Replayed {} of {episodes}; {failed} failed. Nothing ran on Azure.", self.replayed);
        View::new("Recorded traffic under Terraform", summary, blocks)
    }
}

pub(super) fn nothing_to_replay(skipped: &[(&Episode, Skip)]) -> Report {
    let is_addable = |skip: &Skip| matches!(skip, Skip::TypeNotInProject | Skip::VersionNotInProject);
    let addable = skipped.iter().find(|(_, skip)| is_addable(skip)).map(|(episode, _)| episode);
    let help = addable.map_or("An episode needs a PUT, and a reply that shows how it ended.".to_owned(), |episode| {
        let pin = format!("{}@{}", episode.type_name, episode.api_version);
        format!("An episode needs a resource of its type and API version. `armsmith add {pin}` adds one.")
    });
    miette!(help = help, "none of the {} can be replayed", count(skipped.len(), "recorded episode"))
}

fn describe(made_up: MadeUp) -> &'static str {
    match made_up {
        MadeUp::Create => "Made up: the create, to reach the updates",
        MadeUp::Read => "Made up: a GET, from a write's own reply",
        MadeUp::EndOfOperation => "Made up: the last poll of an operation",
        MadeUp::NotFound => "Made up: the 404 before the create",
    }
}

fn explain(skip: Skip) -> &'static str {
    match skip {
        Skip::TypeNotInProject => "Skipped: the project lacks the type",
        Skip::VersionNotInProject => "Skipped: the project has another API version",
        Skip::OtherPath => "Skipped: the URL is not that of the resource",
        Skip::NoFinishedWrite => "Skipped: no write is seen to end",
    }
}
