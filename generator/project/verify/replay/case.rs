//! One episode, as the configurations that a user would have applied.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use regex::RegexBuilder;
use serde::Serialize;
use serde_json::{Value, json};

use super::{edits, expected};
use crate::emulator::{Attempt, Recorded};
use crate::plan::ResourcePlan;
use crate::plan::example::{SUBSCRIPTION, SampleId, State};
use crate::project::recordings::{Episode, Life, MadeUp, Turn, not_found};

pub struct Case<'a> {
    pub episode: &'a Episode,
    pub plan: &'a ResourcePlan,
    pub label: String,
    pub id: SampleId,
    /// The whole ID.
    pub path: String,
    /// What a GET answers before the create.
    pub absent: Recorded,
    /// The first create, if Azure refused it.
    pub refused: Option<Edit>,
    pub create: Option<Edit>,
    pub updates: Vec<Edit>,
    pub delete: Option<Turn>,
    /// What Azure answered for the resource while there was none.
    pub gone: Option<Recorded>,
    pub made_up: BTreeSet<MadeUp>,
}

/// A configuration, and the recorded write that it stands for.
pub struct Edit {
    pub config: State,
    pub turn: Turn,
    /// What the provider's request has to hold.
    pub expected: Value,
}

/// Why an episode is not replayed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    TypeNotInProject,
    VersionNotInProject,
    /// Its URL is not that of the resource.
    OtherPath,
    /// It doesn't show how any write ended.
    NoFinishedWrite,
}

impl<'a> Case<'a> {
    /// `plans` are those of the episode's type.
    pub fn new(index: usize, episode: &'a Episode, plans: &[&'a ResourcePlan]) -> Result<Self, Skip> {
        let mut pinned = plans.iter().copied().filter(|plan| *plan.api_version() == episode.api_version).peekable();
        pinned.peek().ok_or(if plans.is_empty() { Skip::TypeNotInProject } else { Skip::VersionNotInProject })?;
        let moved = episode.in_subscription(SUBSCRIPTION);
        let url = percent_decode_str(moved.path().ok_or(Skip::NoFinishedWrite)?).decode_utf8_lossy();
        let (plan, id) = pinned.find_map(|plan| Some((plan, id_of(plan, &url)?))).ok_or(Skip::OtherPath)?;

        let Life { writes, delete, absent, gone } = Life::of(&moved);
        let (creates, updates): (Vec<_>, Vec<_>) = writes.into_iter().partition(|turn| turn.before.is_none());
        let (passed, refused): (Vec<_>, Vec<_>) = creates.into_iter().partition(|turn| turn.success.is_some());
        let [refused, create] = [refused, passed].map(|turns| Some(Edit::create(plan, turns.into_iter().next()?)));
        let create = create.or_else(|| Edit::made_up_create(plan, &updates));
        let updates = create.as_ref().map(|create| Edit::updates(plan, create, updates)).unwrap_or_default();
        let create = create.filter(|create| !create.is_made_up() || !updates.is_empty());
        if create.is_none() && refused.is_none() {
            return Err(Skip::NoFinishedWrite);
        }

        // The destroy of a setting puts its values back, which no client records.
        let delete = delete.filter(|_| plan.operations.delete.is_some() && !plan.setting);
        let turns = refused.iter().chain(&create).chain(&updates).map(|edit| &edit.turn).chain(&delete);
        let made_up = turns.flat_map(|turn| turn.made_up.clone()).chain(absent.is_none().then_some(MadeUp::NotFound));
        Ok(Self {
            label: format!("episode_{index}"),
            path: id.whole(plan),
            made_up: made_up.collect(),
            gone: gone.or(absent.clone()),
            absent: absent.unwrap_or_else(not_found),
            episode,
            plan,
            id,
            refused,
            create,
            updates,
            delete,
        })
    }
}

impl Edit {
    fn create(plan: &ResourcePlan, turn: Turn) -> Self {
        let expected = expected::changes(plan, &turn.request, [&Value::Null; 2]);
        Self { config: edits::first(plan, &turn.request), turn, expected }
    }

    /// A create that leads to the resource as the first update found it.
    fn made_up_create(plan: &ResourcePlan, updates: &[Turn]) -> Option<Self> {
        let (first, found) = (updates.first()?, updates.first()?.before.clone()?);
        let reply = Recorded { status: 200, body: found.clone() };
        let (status_polls, location_polls) = Default::default();
        let attempt =
            Attempt { reads: vec![reply.clone()], reply, has_retry_after: false, status_polls, location_polls };
        let turn = Turn {
            before: None,
            refusals: Vec::new(),
            success: Some(attempt),
            after: Some(found.clone()),
            made_up: [MadeUp::Create].into(),
            ..first.clone()
        };
        Some(Self { config: edits::least(plan, &found, &first.request), turn, expected: Value::Null })
    }

    /// Those that change the configuration.
    fn updates(plan: &ResourcePlan, create: &Self, turns: Vec<Turn>) -> Vec<Self> {
        let (mut config, mut last) = (create.config.clone(), create.turn.after.clone().unwrap_or_default());
        // What earlier requests have said need not be said again, though no reply shows it.
        let mut said = if create.is_made_up() { json!({}) } else { create.expected.clone() };
        let edits = turns.into_iter().filter_map(|turn| {
            let before = turn.before.as_ref()?;
            config = edits::caught_up(plan, &config, &last, before);
            let edited = edits::edited(plan, &config, before, &turn);
            last = before.clone();
            if edited == config {
                return None;
            }
            let mut expected = expected::changes(plan, &turn.request, [before, &said]);
            // No update moves a resource, whatever its client sends.
            expected.as_object_mut().map(|members| members.remove("location"));
            if let Some(after) = &turn.after {
                json_patch::merge(&mut said, &expected);
                (config, last) = (edited.clone(), after.clone());
            }
            Some(Self { config: edited, expected, turn })
        });
        edits.collect()
    }

    pub fn is_made_up(&self) -> bool {
        self.turn.made_up.contains(&MadeUp::Create)
    }
}

fn id_of(plan: &ResourcePlan, url: &str) -> Option<SampleId> {
    let placeholders = &plan.id.placeholders;
    let pattern = placeholders.iter().fold(regex::escape(&plan.id.template()), |pattern, placeholder| {
        let (written, taken) = if placeholder.scope { ("/{+", "(.*)") } else { ("{", "([^/]+)") };
        pattern.replace(&regex::escape(&format!("{written}{}}}", placeholder.name)), taken)
    });
    let url = url.replace("//", "/");
    let found = RegexBuilder::new(&format!("^{pattern}/?$")).case_insensitive(true).build().ok()?.captures(&url)?;
    let values = found.iter().skip(1).flatten().map(|value| value.as_str().to_owned());
    Some(SampleId(placeholders.iter().map(|placeholder| placeholder.name.clone()).zip(values).collect()))
}
