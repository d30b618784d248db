//! Changes as a report.

use itertools::Itertools;
use rayon::prelude::*;

use super::change::Change;
use super::{Drift, causes};
use crate::plan::compare::{Impact, Kind};
use crate::report::{self, Block, Finding, Graded, Level, Location, View, count};
use crate::spec::read::Specs;

const MOST_NAMED: usize = 10;

/// What the new versions of one finding have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// Each is a finding, for programs.
    None,
    Resource,
    Service,
}

/// Sorts the changes, the most pressing first, and finds the lines of those above cosmetic.
pub fn finish(mut changes: Vec<Change>, specs: &Specs) -> Vec<Change> {
    let is_located = |change: &&mut Change| change.impact != Impact::Cosmetic && change.kind != Kind::VersionRemoved;
    let located = changes.iter_mut().filter(is_located);
    located.into_group_map_by(|change| change.file.clone()).into_par_iter().for_each(|(_, in_file)| {
        let locator = specs.locator();
        for change in in_file {
            change.line = change.origin().map(|origin| locator.line(&origin));
        }
    });
    changes.par_sort_by(|a, b| a.order().cmp(&b.order()));
    changes.dedup_by(|later, first| later.fingerprint == first.fingerprint);
    causes::confirm(&mut changes);
    changes
}

pub fn summary(drift: &Drift, grouping: Grouping) -> String {
    let counted = drift.changes.iter().filter(|change| change.impact != Impact::Cosmetic);
    let (versions, others): (Vec<_>, Vec<_>) =
        counted.partition(|change| grouping == Grouping::Service && is_new_version(change));
    let parts = others.iter().map(|change| change.impact).dedup_with_count().map(|(number, impact)| match impact {
        Impact::Breaking => count(number, "breaking change"),
        Impact::Opportunity if number == 1 => "1 opportunity".to_owned(),
        Impact::Opportunity => format!("{number} opportunities"),
        Impact::Additive | Impact::Cosmetic => count(number, "additive change"),
    });
    let services = versions.iter().map(|change| service(change)).unique().count();
    let versions = (services > 0).then(|| format!("new versions of {}", count(services, "service")));
    let found = match parts.chain(versions).join(", ") {
        parts if parts.is_empty() => "Nothing that matters has changed.".to_owned(),
        parts if others.is_empty() => format!("There are {parts}."),
        parts => format!("{parts}."),
    };
    match drift.unchecked.len() {
        0 => found,
        number => format!("{found} {} could not be checked: `--format json` says why.", count(number, "resource")),
    }
}

pub fn view(drift: &Drift, summary: String, specs: &Specs, grouping: Grouping) -> View {
    let findings = match grouping {
        Grouping::None => drift.changes.iter().map(finding).collect(),
        Grouping::Resource => drift.changes.chunk_by(are_new_versions_of_one).map(of_resource).collect(),
        Grouping::Service => drift.changes.chunk_by(|a, b| a.impact == b.impact).flat_map(by_service).collect(),
    };
    View { root: Some(specs.root().to_owned()), ..View::new("Spec drift", summary, vec![Block::Findings(findings)]) }
}

fn is_new_version(change: &Change) -> bool {
    change.kind == Kind::VersionAdded
}

fn service(change: &Change) -> String {
    change.type_name.as_ref().map_or("", |name| name.namespace()).to_ascii_lowercase()
}

fn are_new_versions_of_one(a: &Change, b: &Change) -> bool {
    [a, b].iter().all(|change| is_new_version(change) && change.impact == Impact::Additive)
        && (&a.type_name, &a.terraform_resource) == (&b.type_name, &b.terraform_resource)
}

/// The last of a run stands for it.
fn of_resource(run: &[Change]) -> Finding {
    let (last, earlier) = run.split_last().expect("a run is never empty");
    let mut finding = finding(last);
    finding.details.push(("also new", earlier.iter().flat_map(|change| &change.to_version).join(", ")));
    finding
}

/// New versions come last, and among them the services that have a stable one first.
fn by_service(changes: &[Change]) -> Vec<Finding> {
    let (versions, others): (Vec<_>, Vec<_>) = changes.iter().partition(|change| is_new_version(change));
    let services = versions.into_iter().into_group_map_by(|change| service(change)).into_iter();
    let services = services.sorted_by_cached_key(|(name, all)| (all.iter().all(|it| it.to_preview), name.clone()));
    let (brought, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|change| change.with_new_version);
    let brought = brought.chunk_by(|a, b| service(a) == service(b)).map(brought_to_service);
    others.into_iter().map(finding).chain(brought).chain(services.map(|(_, changes)| of_service(&changes))).collect()
}

/// The properties and values that a service's new versions bring.
fn brought_to_service(changes: &[&Change]) -> Finding {
    let [first, _, ..] = changes else { return finding(changes[0]) };
    let names = changes.iter().filter_map(|change| change.attribute.as_ref().or(change.path.as_ref())).unique();
    let names = names.map(|name| format!("`{name}`")).collect_vec();
    let resources = changes.iter().map(|change| &change.terraform_resource).unique().count();
    Finding {
        subject: first.type_name.as_ref().map_or("", |name| name.namespace()).to_owned(),
        message: format!(
            "New versions bring properties or values for {}: {}",
            count(resources, "resource"),
            some_of(&names)
        ),
        place: None,
        details: Vec::new(),
        fingerprint: report::fingerprint(changes.iter().map(|change| change.fingerprint.as_str())),
        ..finding(first)
    }
}

fn some_of(names: &[String]) -> String {
    let named = names.iter().take(MOST_NAMED).join(", ");
    match names.len().saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

fn of_service(changes: &[&Change]) -> Finding {
    let versions = [("stable", false), ("preview", true)].into_iter().filter_map(|(stage, preview)| {
        let of_stage = changes.iter().filter(|change| change.to_preview == preview);
        let listed = of_stage.flat_map(|change| &change.to_version).sorted().rev().dedup().join(", ");
        (!listed.is_empty()).then(|| format!("{stage} {listed}"))
    });
    let first = changes[0];
    let touched = changes.iter().map(|change| (&change.type_name, &change.terraform_resource)).unique().count();
    let touched = count(touched, if first.terraform_resource.is_some() { "resource" } else { "type" });
    Finding {
        subject: first.type_name.as_ref().map_or("", |name| name.namespace()).to_owned(),
        message: format!("New for {touched}: {}", versions.collect_vec().join("; ")),
        place: None,
        fingerprint: report::fingerprint(changes.iter().map(|change| change.fingerprint.as_str())),
        ..finding(first)
    }
}

fn finding(change: &Change) -> Finding {
    let place = change.origin().map(|origin| Location::new(&*origin.file, change.line, ""));
    let property = change.path.clone().filter(|_| change.attribute.is_some() && change.attribute != change.path);
    Finding {
        rule: change.kind.to_string(),
        level: match change.impact {
            Impact::Breaking => Level::Error,
            Impact::Opportunity => Level::Warning,
            Impact::Additive => Level::Info,
            Impact::Cosmetic => Level::Note,
        },
        grade: change.grade(),
        subject: change.subject(),
        message: change.message.clone(),
        place,
        details: vec![("property", property.unwrap_or_default()), ("also affects", some_of(&change.also_affects))],
        fingerprint: change.fingerprint.clone(),
        ..Finding::default()
    }
}
