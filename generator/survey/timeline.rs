//! Each type's versions with their features and gaps, for the HTML page.

use itertools::Itertools;

use crate::detect::{Detector, Feature, Features};
use crate::gaps::{self, Gap, Severity, Support, Target};
use crate::model::{Inventory, Listing, TypeName, TypePatterns, default_version};
use crate::read::Specs;
use crate::report::{Level, Milestone, Obstacle, Timeline};

struct Version {
    facets: Vec<(&'static str, String)>,
    milestone: Milestone,
}

pub fn timelines(specs: &Specs, patterns: &TypePatterns) -> Vec<Timeline> {
    let entries = specs.map_apis(patterns, |api| {
        let detector = Detector::new(api);
        let features = api.resources.iter().map(|resource| detector.features(resource)).collect_vec();
        let mut gaps = gaps::check(api, Severity::Degrading);
        gaps.sort_by_key(|gap| std::cmp::Reverse(gap.cost.worst(&Target::ALL)));
        let all = api.resources.iter().zip(&features).zip(gaps::support(api, &features));
        let chosen = all.filter(|((resource, _), _)| patterns.matches(&resource.name));
        let entry = chosen.map(|((resource, features), support)| {
            let listing = Listing::new(api, resource);
            let version =
                Version { facets: facets(features, support), milestone: milestone(&listing, features, &gaps) };
            (listing, version)
        });
        entry.collect_vec()
    });
    let inventory: Inventory<Version> = entries.into_iter().flatten().collect();
    inventory.iter().filter_map(|(name, versions)| timeline(name, versions)).collect()
}

fn timeline(name: &TypeName, versions: &[(Listing, Version)]) -> Option<Timeline> {
    let (listing, default) = default_version(versions)?;
    Some(Timeline {
        type_name: name.to_string(),
        version: listing.version.to_string(),
        facets: default.facets.clone(),
        milestones: versions.iter().map(|(_, version)| version.milestone.clone()).collect(),
    })
}

fn facets(features: &Features, support: Support) -> Vec<(&'static str, String)> {
    let encryption = match features.keys.as_slice() {
        [] => "none",
        _ if Feature::Cmk.is_in(features) => "direct",
        _ => "indirect",
    };
    vec![
        ("identity", features.identity_model().to_string()),
        ("encryption", encryption.to_owned()),
        ("rust", support.rust.to_string()),
        ("azurerm", support.azurerm.to_string()),
    ]
}

fn milestone(listing: &Listing, features: &Features, gaps: &[Gap]) -> Milestone {
    let label = |feature| match feature {
        Feature::Identity => "identity",
        Feature::UserAssignedIdentity => "user-assigned identity",
        Feature::Cmk => "key",
        Feature::CmkIdentity => "key's identity",
    };
    Milestone {
        version: listing.version.to_string(),
        preview: listing.preview,
        features: Feature::ALL.into_iter().filter(|feature| feature.is_in(features)).map(label).collect(),
        obstacles: gaps.iter().filter(|gap| gap.types.contains(&listing.name)).map(obstacle).collect(),
    }
}

fn obstacle(gap: &Gap) -> Obstacle {
    let worst = gap.cost.worst(&Target::ALL);
    let (level, verb) =
        if worst == Some(Severity::Blocking) { (Level::Error, "blocks") } else { (Level::Warning, "degrades") };
    let targets = Target::ALL.into_iter().filter(|target| gap.cost.to(*target) == worst).join(", ");
    Obstacle { level, grade: format!("{verb} {targets}"), rule: gap.rule.id, message: gap.message.clone() }
}
