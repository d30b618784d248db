//! What stands between the version in use and a later one that has a feature.

use std::collections::HashMap;

use itertools::Itertools;

use super::verdict::{Source, Supply, Verdict};
use crate::drift::{self, Impact};
use crate::gaps::{self, Gap, Severity, Target};
use crate::model::{ApiVersion, Resource, TypeName};
use crate::read::Specs;

pub struct Upgrades(HashMap<(TypeName, ApiVersion), Resource>);

pub struct Upgrade<'a> {
    pub source: &'a Source<'a>,
    /// The gaps that keep the version from azurerm.
    pub blockers: Vec<Gap>,
    /// `None` if the specs lack the version in use.
    pub breaks: Option<Vec<String>>,
}

impl Upgrades {
    pub fn read(specs: &Specs, verdicts: &[Verdict]) -> Self {
        let pins = verdicts.iter().flat_map(|verdict| {
            let mapping = verdict.subject.mapping;
            let later = candidates(verdict).iter().map(|source| &source.listing.version);
            let versions = later.flat_map(|version| [version, &mapping.version]);
            versions.map(|version| (mapping.type_name.clone(), version.clone()))
        });
        let pins = pins.unique().collect_vec();
        let resources = specs.pinned(&pins);
        Self(pins.into_iter().zip(resources).filter_map(|(pin, resource)| Some((pin, resource?))).collect())
    }

    /// The first later stable version that nothing blocks, else the first of all.
    pub fn best<'a>(&self, verdict: &'a Verdict) -> Option<Upgrade<'a>> {
        let mapping = verdict.subject.mapping;
        let resource = |version: &ApiVersion| self.0.get(&(mapping.type_name.clone(), version.clone()));
        let options = candidates(verdict).iter().map(|source| {
            let target = resource(&source.listing.version);
            (source, target, target.map(blockers).unwrap_or_default())
        });
        let (source, target, blockers) = options.into_iter().find_or_first(|(.., blockers)| blockers.is_empty())?;
        let breaks = resource(&mapping.version).zip(target).map(|(from, to)| breaks(from, to));
        Some(Upgrade { source, blockers, breaks })
    }
}

fn candidates<'a>(verdict: &'a Verdict) -> &'a [Source<'a>] {
    match &verdict.supply {
        Supply::Later(sources) => sources,
        _ => &[],
    }
}

fn blockers(resource: &Resource) -> Vec<Gap> {
    let mut gaps = gaps::check(resource.api(), Severity::Blocking);
    gaps.retain(|gap| gap.cost_to(&resource.name).to(Target::Azurerm) == Some(Severity::Blocking));
    gaps
}

fn breaks(from: &Resource, to: &Resource) -> Vec<String> {
    let breaking = drift::upgrade(from, to).into_iter().filter(|difference| difference.impact == Impact::Breaking);
    breaking.map(|difference| difference.message()).collect()
}
