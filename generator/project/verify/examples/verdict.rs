//! How far one configuration got.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::case::{Case, Kind};
use crate::project::verify::journal::Entry;
use crate::spec::model::{ApiVersion, TypeName};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Verdict {
    pub resource: String,
    #[serde(rename = "type")]
    pub type_name: TypeName,
    pub api_version: ApiVersion,
    pub kind: Kind,
    pub failure: Option<Failure>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failure {
    pub stage: Stage,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Create,
    /// Comparing what create sent with the example.
    Request,
    Plan,
    Import,
    Destroy,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Verdict {
    pub fn new(Case { plan, kind, .. }: &Case, failure: Option<Failure>) -> Self {
        let (type_name, api_version) = (plan.type_name.clone(), plan.api_version().clone());
        Self { resource: plan.name.clone(), type_name, api_version, kind: *kind, failure }
    }
}

impl Entry for Verdict {
    const FILE: &str = "verify.json";

    fn key(&self) -> String {
        format!("{} {} {:?}", self.resource, self.api_version, self.kind)
    }
}
