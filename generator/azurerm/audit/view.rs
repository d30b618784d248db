//! The audit for people.

use std::cmp::Reverse;

use itertools::Itertools;

use super::coverage::Coverage;
use super::feature::Feature;
use super::finding::{Audit, Finding, Side, Status};
use super::offer::is_encryption_set;
use super::wording::some_of;
use crate::report::{self, Block, Graded, Level, Location, Table, View, count};

impl Audit {
    pub fn summary(&self) -> String {
        let grades = self.findings.iter().map(Finding::grade).dedup_with_count();
        let grades = grades.map(|(number, grade)| format!("{number} {}", grade.replace('_', " "))).join(", ");
        let found = match self.findings.len() {
            0 => "No findings".to_owned(),
            number => format!("{} ({grades})", count(number, "finding")),
        };
        let unchecked = match self.resources.iter().filter(|resource| resource.is_unchecked()).count() {
            0 => String::new(),
            number => {
                format!(" Neither the specs nor a vendored SDK describe the version of {}.", count(number, "resource"))
            }
        };
        let unfollowed = match self.unfollowed {
            0 => String::new(),
            number => format!(" The properties of {} can't be told.", count(number, "resource")),
        };
        format!(
            "{found} in {}; {} unmapped.{unchecked}{unfollowed}",
            count(self.mapped, "mapped resource"),
            self.unmapped.len()
        )
    }

    pub fn followed_none(&self) -> bool {
        self.unfollowed == self.resources.iter().filter(|resource| !resource.companion).count()
    }

    /// `only_news` is for a run against a baseline, which should not repeat the unmapped resources each time.
    pub fn view(&self, summary: String, only_news: bool) -> View {
        let mut blocks = vec![Block::Findings(self.findings.iter().map(Finding::view).collect())];
        if !only_news && !self.unmapped.is_empty() {
            let rows = self.unmapped.iter().map(|entry| vec![entry.terraform_resource.clone(), entry.reason.clone()]);
            blocks.push(Block::Heading("Unmapped".into()));
            blocks.push(Block::Table(Table { columns: vec!["resource", "reason"], rows: rows.collect() }));
        }
        View::new("Audit of terraform-provider-azurerm", summary, blocks)
    }

    /// A table of how much of its API each resource covers, with those that lack most first.
    pub fn coverage(&self) -> Vec<Block> {
        let measured = self.resources.iter().filter_map(|resource| Some((resource, resource.coverage?)));
        let rows = measured.sorted_by_key(|(_, it)| Reverse(it.lacking)).map(|(resource, coverage)| {
            let Coverage { covered, lacking } = coverage;
            let share = (100 * covered).checked_div(covered + lacking).unwrap_or(100);
            let (name, version) = (resource.terraform_resource.clone(), resource.api_version.to_string());
            vec![name, version, covered.to_string(), lacking.to_string(), format!("{share}%")]
        });
        let columns = vec!["resource", "api version", "covered", "lacking", "coverage"];
        let table = Table { columns, rows: rows.collect() };
        if table.rows.is_empty() { Vec::new() } else { vec![Block::Heading("Coverage".into()), Block::Table(table)] }
    }
}

impl Finding {
    fn view(&self) -> report::Finding {
        let evidence = self.evidence.iter().map(|evidence| Location {
            foreign: evidence.side == Side::Specs,
            ..Location::new(&*evidence.file, Some(evidence.line), &evidence.fact)
        });
        let blockers = self
            .blocked_by
            .iter()
            .map(|gap| Location { foreign: true, ..Location::new(&*gap.file, Some(gap.line), &gap.message) });
        let mut places = evidence.chain(blockers);
        let breaks = match (&self.breaks, self.status) {
            (Some(breaks), _) if breaks.is_empty() => "nothing".to_owned(),
            (Some(breaks), _) => some_of(breaks, "; "),
            (None, Status::NeedsUpgrade | Status::Blocked) => "not known".to_owned(),
            (None, _) => String::new(),
        };
        report::Finding {
            rule: self.feature.to_string(),
            level: match self.status {
                _ if self.minor => Level::Note,
                Status::Available => Level::Warning,
                _ => Level::Info,
            },
            grade: self.grade(),
            subject: self.terraform_resource.clone(),
            message: self.message.clone(),
            place: places.next(),
            related: places.collect(),
            details: vec![
                ("type", self.type_name.to_string()),
                ("api version", self.api_version.to_string()),
                ("since", self.since.iter().join("")),
                ("upgrade breaks", breaks),
                ("type shared with", some_of(&self.shared_with, ", ")),
            ],
            fix: self.next_step(),
            fingerprint: self.fingerprint.clone(),
            ..report::Finding::default()
        }
    }

    fn retrofit_flag(&self) -> String {
        let is_property = matches!(self.feature, Feature::Property | Feature::EnumValue);
        match self.path.as_ref().filter(|path| is_property || is_encryption_set(path)) {
            Some(path) => format!("--property '{path}'"),
            None => format!("--feature {}", self.feature),
        }
    }

    fn next_step(&self) -> Option<String> {
        let Self { terraform_resource: name, type_name, .. } = self;
        match (self.status, &self.since) {
            (Status::Available, _) if self.child_type.is_none() => {
                Some(format!("try `armsmith retrofit {name} --provider DIR {}`", self.retrofit_flag()))
            }
            (Status::NeedsUpgrade, Some(since)) if self.in_sdk == Some(true) && self.child_type.is_none() => {
                Some(format!("try `armsmith retrofit {name} --provider DIR --to {since} {}`", self.retrofit_flag()))
            }
            (Status::NeedsUpgrade, Some(since)) if self.breaks.is_some() => {
                Some(format!("`armsmith drift {type_name} --provider DIR --to {since}` shows the whole upgrade"))
            }
            _ => None,
        }
    }
}
