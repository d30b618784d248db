//! Finds what in a spec blocks or degrades a Terraform resource. Each rule is a file in `rules/`.

mod context;
mod cost;
mod gap;
mod rule;
mod rules;
mod usage;

pub use cost::{Cost, Level, Severity, Support, Target};
pub use gap::Gap;
pub use rule::Rule;
pub use rules::RULES;

use crate::detect::{Detector, Features};
use crate::model::Api;
use context::Context;

pub fn rule(id: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.id.eq_ignore_ascii_case(id))
}

/// The gaps of at least this severity that `api` shows by itself, without its examples or a plan.
pub fn check(api: &Api, least: Severity) -> Vec<Gap> {
    let features = features_of(api);
    Context::new(api, &features).gaps(least)
}

/// How well each of `api.resources` is supported, given the features of each, in the same order.
pub fn support(api: &Api, features: &[Features]) -> Vec<Support> {
    Context::new(api, features).support()
}

fn features_of(api: &Api) -> Vec<Features> {
    let detector = Detector::new(api);
    api.resources.iter().map(|resource| detector.features(resource)).collect()
}
