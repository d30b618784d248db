//! Runs every rule over a source, and keeps what was asked for.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::context::Context;
use super::release::Release;
use super::rule::Check;
use super::{Finding, Gap, RULES, Severity, Target, Traffic};
use crate::knowledge::Knowledge;
use crate::spec::model::{Api, ApiVersion, Inventory, TypeName, TypePatterns, default_version};
use crate::spec::read::Specs;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Versions {
    /// A configured type's pin, if the specs have it. Otherwise a type's newest stable version, else its newest preview.
    Current,
    All,
}

pub struct Query {
    pub patterns: TypePatterns,
    pub versions: Versions,
    pub targets: Vec<Target>,
    /// With the project's pins and overrides.
    pub knowledge: Knowledge,
    /// Rules to keep quiet, each for the types that match.
    pub silences: Vec<(&'static str, TypePatterns)>,
    /// What it shows is reported in whichever version it was recorded.
    pub traffic: Traffic,
}

/// The versions to report for each type, or `None` for all.
struct Chosen(Option<FxHashMap<TypeName, Vec<ApiVersion>>>);

impl Query {
    /// The findings, worst first, and the types and versions that were looked at.
    pub fn run(&self, specs: &Specs) -> (Vec<Finding>, Inventory<Release>) {
        let chosen = self.choose(specs);
        let (gaps, releases): (Vec<_>, Vec<_>) =
            specs.map_apis(&self.patterns, |api| self.visit(specs, api, &chosen)).into_iter().unzip();
        let releases: Inventory<_> =
            releases.into_iter().flatten().map(|release| (release.listing.clone(), release)).collect();
        let mut gaps = gaps.into_iter().flatten().collect_vec();
        gaps.extend(beyond_one_api(specs, &releases));

        let later = LaterVersions::new(&gaps, &releases);
        let fixed_in: Vec<_> = gaps.par_iter().map(|gap| later.first_without(gap)).collect();
        let kept =
            gaps.into_iter().zip(fixed_in).filter_map(|(gap, fixed_in)| Some((self.narrow(gap, &chosen)?, fixed_in)));
        (Finding::all(specs, kept.collect(), &self.targets), releases)
    }

    fn choose(&self, specs: &Specs) -> Chosen {
        if self.versions == Versions::All {
            return Chosen(None);
        }
        let inventory = specs.inventory(&self.patterns, |_| ());
        let current = inventory.iter().map(|(name, versions)| {
            let pins = self.knowledge.configured().iter().filter(|config| config.type_name == *name);
            let mut chosen = pins.filter_map(|config| inventory.get(name, &config.api_version)).collect_vec();
            if chosen.is_empty() {
                chosen.extend(default_version(versions));
            }
            (name.clone(), chosen.into_iter().map(|(listing, ())| listing.version.clone()).collect())
        });
        Chosen(Some(current.collect()))
    }

    fn visit(&self, specs: &Specs, api: &Arc<Api>, chosen: &Chosen) -> (Vec<Gap>, Vec<Release>) {
        let resolved = self.knowledge.resolve_all(api);
        let mut context = Context::new(api, &resolved);
        let matching = context.resources().filter(|(resource, _)| self.patterns.matches(&resource.name));
        let releases = matching.map(|(resource, features)| Release::new(api, resource, features)).collect();

        let matters = |name: &TypeName| self.patterns.matches(name) && chosen.needs(name, api);
        context.compare(&self.traffic);
        let is_wanted = !context.contradictions.is_empty() || api.resources.iter().any(|it| matters(&it.name));
        if self.versions == Versions::Current && !is_wanted {
            return (Vec::new(), releases);
        }
        context.study(specs, |resource| matters(&resource.name));
        (context.gaps(Severity::Note), releases)
    }

    /// The gap without the types that it doesn't count for, if it was asked for.
    fn narrow(&self, mut gap: Gap, chosen: &Chosen) -> Option<Gap> {
        gap.cost.worst(&self.targets)?;
        let silences =
            self.silences.iter().filter(|(rule, _)| *rule == gap.rule.id).map(|(_, types)| types).collect_vec();
        if gap.types.is_empty() {
            let asked = self.patterns.is_empty() || matches!(gap.rule.check, Check::Source(_));
            return (asked && !silences.iter().any(|types| types.is_empty())).then_some(gap);
        }
        let counts = |name: &&TypeName| {
            gap.cost_to(name).worst(&self.targets).is_some() && !silences.iter().any(|types| types.matches(name))
        };
        gap.types = gap.types.iter().filter(counts).cloned().collect();
        let is_chosen = |name| gap.rule.needs_traffic() || chosen.has(name, &gap.api_version);
        let asked = gap.types.iter().any(|name| self.patterns.matches(name) && is_chosen(name));
        asked.then_some(gap)
    }
}

impl Chosen {
    fn any(&self, name: &TypeName, test: impl Fn(&ApiVersion) -> bool) -> bool {
        self.0.as_ref().is_none_or(|chosen| chosen.get(name).is_some_and(|versions| versions.iter().any(test)))
    }

    fn has(&self, name: &TypeName, version: &ApiVersion) -> bool {
        self.any(name, |chosen| chosen == version)
    }

    /// Whether the API is a chosen version, or one in which its gaps may be fixed.
    fn needs(&self, name: &TypeName, api: &Api) -> bool {
        self.any(name, |chosen| *chosen == api.version || !api.preview && *chosen < api.version)
    }
}

fn beyond_one_api(specs: &Specs, releases: &Inventory<Release>) -> Vec<Gap> {
    let histories = releases
        .iter()
        .map(|(_, versions)| versions.iter().map(|(_, release)| release.clone()).collect_vec())
        .collect_vec();
    let gaps = RULES.iter().flat_map(|rule| match rule.check {
        Check::Api(_) | Check::Traffic(_) => Vec::new(),
        Check::History(check) => histories.iter().flat_map(|history| check(history)).collect(),
        Check::Source(check) => check(specs),
    });
    gaps.collect()
}

/// Answers whether later versions still have a defect.
struct LaterVersions<'a> {
    releases: &'a Inventory<Release>,
    /// By rule, version and each of a gap's [`likenesses`].
    types_with: FxHashMap<(&'static str, &'a ApiVersion, &'a str), Vec<&'a [TypeName]>>,
}

impl<'a> LaterVersions<'a> {
    fn new(gaps: &'a [Gap], releases: &'a Inventory<Release>) -> Self {
        let mut types_with: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for gap in gaps {
            for text in likenesses(gap) {
                types_with.entry((gap.rule.id, &gap.api_version, text)).or_default().push(&gap.types[..]);
            }
        }
        Self { releases, types_with }
    }

    /// The first later stable version of one of the gap's types in which none of them has it.
    fn first_without(&self, gap: &'a Gap) -> Option<ApiVersion> {
        match gap.rule.check {
            // A version that drops a feature is blamed once, though those after it may lack the feature too.
            Check::History(_) => return self.first_offering(gap),
            // A later version may only lack a recording.
            Check::Traffic(_) => return None,
            Check::Api(_) | Check::Source(_) => {}
        }
        let has_it = |version: &'a ApiVersion| {
            let same = likenesses(gap).map(|text| self.types_with.get(&(gap.rule.id, version, text)));
            same.into_iter()
                .flatten()
                .flatten()
                .any(|types| types.iter().any(|name| gap.types.binary_search(name).is_ok()))
        };
        let fixed = gap.types.iter().filter_map(|name| {
            self.stable_after(name, gap).map(|release| &release.listing.version).find(|version| !has_it(version))
        });
        fixed.min().cloned()
    }

    fn first_offering(&self, gap: &'a Gap) -> Option<ApiVersion> {
        let mut later = self.stable_after(gap.types.first()?, gap);
        later.find(|release| release.offers(&gap.subject)).map(|release| release.listing.version.clone())
    }

    fn stable_after(&self, name: &TypeName, gap: &'a Gap) -> impl Iterator<Item = &'a Release> + use<'a> {
        let versions = self.releases.versions(name);
        let later = &versions[versions.partition_point(|(listing, _)| listing.version <= gap.api_version)..];
        later.iter().filter(|(listing, _)| !listing.preview).map(|(_, release)| release)
    }
}

/// A later gap of the same rule that shares one of these is the same defect. A definition that was
/// only renamed keeps its message, and a version that the rule still keeps out of the Go SDK is no way out.
fn likenesses(gap: &Gap) -> [&str; 2] {
    [&gap.subject, if gap.cost.to_whole_api().reaches(Severity::Blocking) { "" } else { &gap.message }]
}
