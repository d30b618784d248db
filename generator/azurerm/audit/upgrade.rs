//! What stands between the version in use and a later one that has a feature.

use std::collections::HashMap;

use itertools::Itertools;

use super::pinned_sdk::PinnedSdk;
use super::subject::Subject;
use super::verdict::{Availability, Source, Verdict};
use crate::azurerm::checkout;
use crate::plan::gaps::{self, Gap, Severity, Target};
use crate::spec::model::{ApiVersion, Resource, TypeName};
use crate::spec::read::Specs;

pub struct Upgrades<'c> {
    resources: HashMap<(TypeName, ApiVersion), Resource>,
    pub sdk: PinnedSdk<'c>,
}

#[derive(Default)]
pub struct Upgrade {
    /// The gaps that keep the version from azurerm.
    pub blockers: Vec<Gap>,
    /// `None` if the specs lack either version.
    pub breaks: Option<Vec<String>>,
    /// Whether the pinned SDK has the version, if that can be told.
    pub in_sdk: Option<bool>,
}

impl<'c> Upgrades<'c> {
    pub fn read(specs: &Specs, verdicts: &[Verdict], sdk: PinnedSdk<'c>) -> Self {
        let pins = verdicts.iter().flat_map(|verdict| {
            let mapping = verdict.subject.mapping;
            let later = candidates(verdict).iter().map(|source| &source.listing.version);
            let versions = later.flat_map(|version| [version, &mapping.version]);
            versions.map(|version| (mapping.type_name.clone(), version.clone()))
        });
        let pins = pins.unique().collect_vec();
        let resources = specs.pinned(&pins);
        let resources = pins.into_iter().zip(resources).filter_map(|(pin, resource)| Some((pin, resource?)));
        Self { resources: resources.collect(), sdk }
    }

    /// The version to move to, and the source that shows the feature. A version that the SDK has comes first, and no
    /// gap blocks that. Failing those, it is the first of `sources` that nothing blocks, else the first of all.
    pub fn best<'a>(&self, subject: &Subject, sources: &'a [Source<'a>]) -> (ApiVersion, &'a Source<'a>, Upgrade) {
        let mapping = subject.mapping;
        let resource = |version: &ApiVersion| self.resources.get(&(mapping.type_name.clone(), version.clone()));
        let in_sdk = |source: &Source| self.sdk.has(mapping, &source.listing.version);
        let blockers_of = |source: &Source| resource(&source.listing.version).map(blockers).unwrap_or_default();
        let listed = sources.iter().find(|source| in_sdk(source) == Some(true));
        let at_hand = listed.map(|source| (source.listing.version.clone(), source)).or_else(|| {
            let last = sources.last()?;
            Some((self.sdk.later_with(mapping, &sources[0].listing.version, &last.offer)?, last))
        });
        let (version, source, blockers, in_sdk) = match at_hand {
            Some((version, source)) => (version, source, Vec::new(), Some(true)),
            None => {
                let source = sources.iter().find(|source| blockers_of(source).is_empty()).unwrap_or(&sources[0]);
                (source.listing.version.clone(), source, blockers_of(source), in_sdk(source))
            }
        };
        let ends = resource(&mapping.version).zip(resource(&version));
        let breaks = ends.map(|(from, to)| checkout::upgrade_breaks(subject.resource, from, to));
        (version, source, Upgrade { blockers, breaks, in_sdk })
    }
}

fn candidates<'a>(verdict: &'a Verdict) -> &'a [Source<'a>] {
    match &verdict.availability {
        Availability::Later(sources) => sources,
        _ => &[],
    }
}

fn blockers(resource: &Resource) -> Vec<Gap> {
    let mut gaps = gaps::check(resource.api(), Severity::Blocking);
    gaps.retain(|gap| gap.cost_to(&resource.name).to(Target::Azurerm) == Some(Severity::Blocking));
    gaps
}
