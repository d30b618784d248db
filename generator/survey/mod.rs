//! What `scan` and `explain` say: each type's features and support, version by version.

mod explanation;
mod scan;
mod summary;
mod timeline;

pub use explanation::Explanation;
pub use scan::Scan;
pub use summary::Summary;
pub use timeline::timelines;

use itertools::Itertools;

use crate::detect::Detector;
use crate::gaps;
use crate::model::{Api, Inventory, Listing, ResourceType, TypePatterns};
use crate::read::Specs;

pub fn read(specs: &Specs, patterns: &TypePatterns) -> Inventory<Summary> {
    specs.map_apis(patterns, |api| summaries(api, patterns)).into_iter().flatten().collect()
}

fn summaries(api: &Api, patterns: &TypePatterns) -> Vec<(Listing, Summary)> {
    let detector = Detector::new(api);
    // A defect in one type's features never costs another type, so those of the rest are left out.
    let detect = |resource: &ResourceType| patterns.matches(&resource.name).then(|| detector.features(resource));
    let features = api.resources.iter().map(|resource| detect(resource).unwrap_or_default()).collect_vec();
    let support = gaps::support(api, &features);
    let all = api.resources.iter().zip(&features).zip(support);
    all.filter(|((resource, _), _)| patterns.matches(&resource.name))
        .map(|((resource, features), support)| (Listing::new(api, resource), Summary::new(features, support)))
        .collect()
}
