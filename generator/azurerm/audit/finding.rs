//! The audit's report, as its JSON has it.

use arcstr::ArcStr;
use serde::Serialize;

use super::conclusion::Conclusion;
use super::coverage::{MappedResource, UnmappedResource};
use super::feature::Feature;
use super::offer::is_encryption_set;
use super::subject::Subject;
use super::upgrade::Upgrades;
use super::verdict::{Availability, Verdict};
use crate::azurerm::checkout::{Location, Resource};
use crate::plan::gaps::Gap;
use crate::report::{self, Graded};
use crate::spec::model::{ApiVersion, PropertyPath, TypeName, TypePatterns};
use crate::spec::read::Locator;

#[derive(Debug, Serialize)]
pub struct Audit {
    /// How many resources have an ARM type and a version.
    pub mapped: usize,
    /// What can be done today comes first.
    pub findings: Vec<Finding>,
    pub resources: Vec<MappedResource>,
    pub unmapped: Vec<UnmappedResource>,
    #[serde(skip)]
    pub types: TypePatterns,
    /// Whether the specs have any of those types.
    #[serde(skip)]
    pub has_specs: bool,
    /// How many resources could not be searched for properties and values, if those were looked for.
    #[serde(skip)]
    pub unfollowed: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Available,
    NeedsUpgrade,
    Blocked,
    PreviewOnly,
    Unknown,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub terraform_resource: String,
    #[serde(rename = "type")]
    pub type_name: TypeName,
    /// The one that the provider uses.
    pub api_version: ApiVersion,
    pub feature: Feature,
    pub status: Status,
    /// The version that the status speaks of.
    pub since: Option<ApiVersion>,
    /// Whether the pinned SDK has `since`, where that is a version to move to. Null if that can't be told.
    pub in_sdk: Option<bool>,
    /// Null for a data source.
    pub path: Option<PropertyPath>,
    /// For a key that a child resource holds: the type in whose body `path` lies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub child_type: Option<TypeName>,
    /// For an enum: the values that are lacking, and the argument that takes the others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument: Option<String>,
    /// For a data source that exists: what it lacks of its resource.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    pub message: String,
    /// The other Terraform resources of this ARM type.
    pub shared_with: Vec<String>,
    /// What moving to `since` breaks. Null without such a move, or if the specs lack either version.
    pub breaks: Option<Vec<String>>,
    pub blocked_by: Vec<Blocker>,
    pub evidence: Vec<Evidence>,
    pub fingerprint: String,
    /// Hardly worth acting on: it is deprecated, frozen or left out on purpose, or it may never leave preview.
    pub minor: bool,
}

#[derive(Debug, Serialize)]
pub struct Evidence {
    pub side: Side,
    /// Relative to the spec source for the specs, else to the checkout.
    pub file: ArcStr,
    pub line: usize,
    pub fact: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Provider,
    Sdk,
    Specs,
}

#[derive(Debug, Serialize)]
pub struct Blocker {
    pub rule: &'static str,
    pub message: String,
    pub file: ArcStr,
    pub line: usize,
    pub fingerprint: String,
}

impl Finding {
    /// An `available` one. `resource` is the subject or its companion, and `parts` tell this finding from its others.
    pub(super) fn new(subject: &Subject, resource: &Resource, feature: Feature, parts: &[&str], words: String) -> Self {
        let mapping = resource.mapping.as_ref().unwrap_or(subject.mapping);
        let deprecation = match (resource.deprecated, resource.frozen) {
            (true, _) => "; it is deprecated",
            (_, true) => "; it is frozen",
            _ => "",
        };
        Self {
            terraform_resource: resource.name.clone(),
            type_name: subject.mapping.type_name.clone(),
            api_version: mapping.version.clone(),
            feature,
            status: Status::Available,
            since: Some(mapping.version.clone()),
            in_sdk: None,
            path: None,
            child_type: None,
            values: Vec::new(),
            argument: None,
            arguments: Vec::new(),
            message: format!("{words}{deprecation}"),
            shared_with: subject.siblings.iter().map(|sibling| sibling.name.clone()).collect(),
            breaks: None,
            blocked_by: Vec::new(),
            evidence: vec![Evidence::at(Side::Provider, &mapping.location, format!("it uses {}", mapping.version))],
            fingerprint: report::fingerprint([&[resource.name.as_str(), feature.name()], parts].concat()),
            minor: resource.deprecated || resource.frozen,
        }
    }

    /// With the place where the provider lacks the feature, and what shows that it is on offer.
    pub(super) fn between(mut self, location: &Location, fact: String, offered: Option<Evidence>) -> Self {
        self.evidence.insert(0, Evidence::at(Side::Provider, location, fact));
        self.evidence.extend(offered);
        self
    }

    pub(super) fn order(&self) -> impl Ord {
        (self.status, self.minor, &self.terraform_resource, self.feature, &self.path, &self.values)
    }

    pub(super) fn of_verdict(verdict: &Verdict, upgrades: &Upgrades, locator: &Locator) -> Self {
        let Verdict { subject, feature, absence, availability } = verdict;
        let Conclusion { status, since, words, offer: (path, offered), upgrade } =
            Conclusion::of(availability, subject, upgrades, locator);
        let way = match availability.child() {
            Some(child) => format!("; the key lies in a child resource, {child}"),
            None if is_encryption_set(&path) => "; the key lies in a disk encryption set".to_owned(),
            None => String::new(),
        };
        let is_shared = !subject.siblings.is_empty() && status != Status::Unknown;
        let caveat = if is_shared { "; other resources share its type" } else { "" };
        let words = format!("{}; {words}{way}{caveat}", absence.words);
        let finding = Self::new(subject, subject.resource, (*feature).into(), &[], words);
        Self {
            status,
            since,
            in_sdk: upgrade.in_sdk,
            path: Some(path),
            child_type: availability.child().cloned(),
            blocked_by: upgrade.blockers.iter().map(|gap| Blocker::new(gap, locator)).collect(),
            breaks: upgrade.breaks,
            minor: finding.minor || matches!(availability, Availability::Preview { doubt: Some(_), .. }),
            ..finding.between(absence.location, absence.fact.to_owned(), Some(offered))
        }
    }
}

impl Evidence {
    pub(super) fn at(side: Side, location: &Location, fact: String) -> Self {
        Self { side, file: location.file.clone(), line: location.line, fact }
    }
}

impl Blocker {
    fn new(gap: &Gap, locator: &Locator) -> Self {
        Self {
            rule: gap.rule.id,
            message: gap.message.clone(),
            file: gap.origin.file.clone(),
            line: locator.line(&gap.origin),
            fingerprint: gap.fingerprint(),
        }
    }
}

impl Graded for Finding {
    const REPORT: &'static str = "audit";
    const GRADES: &'static [&'static str] = &["available", "needs_upgrade", "blocked", "preview_only", "unknown"];
    const FAIL_ON: &'static str = "none";

    fn grade(&self) -> &'static str {
        Self::GRADES[self.status as usize]
    }

    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn describe(&self) -> String {
        format!("{} {}", self.terraform_resource, self.message)
    }
}
