//! Compares an azurerm checkout with the specs: what its resources lack of what their API offers.

mod body;
mod catalogue;
mod conclusion;
mod coverage;
mod data_sources;
mod feature;
mod finding;
mod offer;
mod pinned_sdk;
mod subject;
mod support;
mod upgrade;
mod verdict;
mod view;
mod wording;

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use miette::Result;
use rayon::prelude::*;

pub use body::{Code, Usage};
pub use data_sources::lacking_attributes;
pub use feature::Feature;
pub use finding::{Audit, Finding};
pub use offer::encryption_sets;
pub use subject::Subject;
pub use support::{is_system_only, key_arguments, picks_identity};
pub use wording::{excuses, is_outdated, is_unsaid};

use crate::azurerm::arguments;
use crate::azurerm::checkout::Checkout;
use crate::knowledge::detect;
use crate::spec::model::{Inventory, TypePatterns};
use crate::spec::read::{Locator, Specs};
use body::Reference;
use coverage::{Coverage, MappedResource, UnmappedResource};
use data_sources::DataSources;
use pinned_sdk::PinnedSdk;

/// Resources have their arguments only if the checkout was opened [with its code](Checkout::with_code), which
/// [some features need](Feature::needs_code).
pub fn audit(checkout: &Checkout, specs: &Specs, features: &[Feature]) -> Result<Audit> {
    let resources = checkout.resources()?;
    let behaviours = arguments::trace(checkout, &resources)?;
    let (subjects, code) = (Subject::all(&resources), Code::new(&resources, &behaviours));
    let reads_bodies = features.contains(&Feature::Property) || features.contains(&Feature::EnumValue);
    let usages: Vec<_> = subjects.par_iter().filter(|_| reads_bodies).filter_map(|it| Usage::of(it, &code)).collect();
    let usages = usages.into_iter().into_group_map_by(|usage| &usage.subject.mapping.type_name);
    let types = TypePatterns::of_types(subjects.iter().map(|subject| subject.mapping.type_name.clone()).unique());
    let inventory = catalogue::read(specs, &types, &usages);

    let detected = detect::Feature::ALL.into_iter().filter(|it| features.contains(&(*it).into())).collect_vec();
    let judge = |subject| verdict::judge(subject, &inventory, checkout.root(), &detected);
    let (sides, verdicts): (Vec<_>, Vec<_>) = subjects.par_iter().map(judge).unzip();
    let verdicts = verdicts.into_iter().flatten().collect_vec();
    let upgrades = upgrade::Upgrades::read(specs, &verdicts, PinnedSdk::of(checkout.root()));
    let locator = specs.locator();
    let mut findings = verdicts.iter().map(|verdict| Finding::of_verdict(verdict, &upgrades, &locator)).collect_vec();

    let followed = usages.iter().filter(|(name, _)| !inventory.versions(name).is_empty()).flat_map(|(_, all)| all);
    let unfollowed = if reads_bodies { subjects.len() - followed.count() } else { 0 };
    // A service's types share their files, which the locator keeps only a few of.
    let usages = usages.iter().sorted_by_key(|(name, _)| **name).flat_map(|(_, all)| all.iter().enumerate());
    let judge = |(index, usage)| judge_body(usage, index, &inventory, features, checkout.root(), &locator);
    let (lacks, coverage): (Vec<_>, Vec<_>) = usages.collect_vec().into_par_iter().filter_map(judge).unzip();
    findings.extend(lacks.into_iter().flatten());
    let coverage: HashMap<_, _> = coverage.into_iter().flatten().collect();

    if features.contains(&Feature::DataSource) {
        let sources = arguments::trace_data_sources(checkout, checkout.data_sources())?;
        let sources = DataSources::new(&sources, &resources);
        findings.extend(subjects.iter().filter_map(|subject| sources.finding(subject, code.of(subject.resource)?.1)));
    }
    findings.sort_by(|a, b| a.order().cmp(&b.order()));
    findings.dedup_by(|later, first| later.fingerprint == first.fingerprint);

    let judged: HashMap<_, _> = subjects.iter().map(|subject| subject.resource.name.as_str()).zip(sides).collect();
    let mapped = resources.iter().zip(&behaviours).filter_map(|(resource, code)| {
        MappedResource::of(resource, code.as_ref(), &judged, coverage.get(resource.name.as_str()).copied())
    });
    let mapped = mapped.collect_vec();
    let unmapped = resources.iter().filter_map(UnmappedResource::of).collect_vec();
    let has_specs = inventory.names().next().is_some();
    Ok(Audit { has_specs, unfollowed, mapped: mapped.len(), findings, resources: mapped, unmapped, types })
}

type Measured<'a> = Vec<(&'a str, Coverage)>;

/// `index` is the usage's place among those of its type. `None` if the specs lack the type.
fn judge_body<'a>(
    usage: &Usage<'a>,
    index: usize,
    inventory: &Inventory<catalogue::Version>,
    features: &[Feature],
    root: &Path,
    locator: &Locator,
) -> Option<(Vec<Finding>, Measured<'a>)> {
    let mapping = usage.subject.mapping;
    let versions = inventory.versions(&mapping.type_name).iter().map(|(listing, it)| (listing, &it.bodies[index]));
    let reference = Reference::among(&versions.collect_vec(), &mapping.version)?;
    let (mut lacks, mut coverage) = (Vec::new(), Vec::new());
    if features.contains(&Feature::Property) {
        lacks = usage.lacking_properties(reference, locator);
        let counts = lacks.iter().filter(|it| it.is_certain() && it.minor.is_none()).counts_by(|it| &it.resource.name);
        coverage.extend(usage.covered().into_iter().map(|(resource, covered)| {
            (resource.name.as_str(), Coverage { covered, lacking: counts.get(&resource.name).copied().unwrap_or(0) })
        }));
    }
    if features.contains(&Feature::EnumValue) {
        lacks.extend(usage.lacking_values(reference, locator));
    }
    Some((lacks.iter().map(|lack| lack.finding(usage.subject, root, locator)).collect(), coverage))
}
