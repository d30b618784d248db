//! What the replay of one episode showed.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::case::Case;
use crate::project::recordings::MadeUp;
use crate::project::verify::journal::Entry;
use crate::spec::model::{ApiVersion, TypeName};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Verdict {
    pub episode: String,
    pub resource: String,
    #[serde(rename = "type")]
    pub type_name: TypeName,
    pub api_version: ApiVersion,
    pub checks: Vec<Check>,
    pub made_up: BTreeSet<MadeUp>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    pub stage: Stage,
    /// The place among the episode's steps of the write that it is about.
    pub step: usize,
    pub failure: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Validate,
    Create,
    Update,
    Request,
    Plan,
    InPlace,
    Drift,
    Import,
    Refusal,
    Retry,
    Deleted,
    Destroy,
}

impl Stage {
    /// What passing it means.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Validate => "The provider takes the configuration",
            Self::Create => "The create succeeds",
            Self::Update => "The update succeeds",
            Self::Request => "The request holds what the recorded one did",
            Self::Plan => "The plan after a create or an update is empty",
            Self::InPlace => "No replacement is planned",
            Self::Drift => "A change made behind Terraform's back is seen",
            Self::Import => "An import plans nothing, or only to send what replies lack",
            Self::Refusal => "Azure's reason for a refusal reaches the user",
            Self::Retry => "A refused request that later passed is tried again",
            Self::Deleted => "A deleted resource plans a create",
            Self::Destroy => "The destroy succeeds",
        }
    }

    /// A request may pass later because its client has since made what it needs, which Terraform would have made first.
    pub fn fails_the_run(self) -> bool {
        self != Self::Retry
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Verdict {
    pub fn new(case: &Case) -> Self {
        Self {
            episode: case.episode.id.clone(),
            resource: case.plan.name.clone(),
            type_name: case.plan.type_name.clone(),
            api_version: case.plan.api_version().clone(),
            checks: Vec::new(),
            made_up: case.made_up.clone(),
        }
    }
}

impl Entry for Verdict {
    const FILE: &str = "replay.json";

    fn key(&self) -> String {
        format!("{} {} {}", self.episode, self.resource, self.api_version)
    }
}
