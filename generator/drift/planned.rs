//! A resource as the newer specs have it, compared with an outline of what it was.

use std::collections::HashMap;
use std::iter;

use super::change::{Difference, Impact, Kind};
use super::compare::{self, Move};
use crate::detect::Detector;
use crate::lock::Outline;
use crate::model::Resource;
use crate::plan::{self, Options, Outcome, ResourcePlan};

/// What moving a type from one version to another gains and breaks, with no overrides. The worst comes first.
pub fn upgrade(from: &Resource, to: &Resource) -> Vec<Difference> {
    let mut differences = between(from, to, Move::Upgrade);
    differences.sort_by_key(|difference| difference.impact);
    differences
}

pub(super) fn between(old: &Resource, new: &Resource, by: Move) -> Vec<Difference> {
    let plan = |resource: &Resource| {
        plan::plan(resource, &Detector::new(resource.api()).features(resource), Options::default())
    };
    since(plan(old).plan.as_ref().map(Outline::of).as_ref(), &plan(new), by)
}

/// `old` is `None` for a resource that could not be planned.
pub(super) fn since(old: Option<&Outline>, new: &Outcome, by: Move) -> Vec<Difference> {
    match (old, &new.plan) {
        (Some(old), Some(plan)) => placed(compare::outlines(old, &Outline::of(plan), by), plan),
        (Some(_), None) => {
            let blocking = new.notes.iter().filter(|note| note.kind.is_blocking()).take(1);
            blocking.map(|note| Difference { origin: Some(note.origin.clone()), ..blocked(&note.detail) }).collect()
        }
        (None, Some(plan)) => {
            let text = "It can now be a Terraform resource";
            placed(vec![Difference::new(Kind::ResourceChanged, Impact::Opportunity, "unblocked", text)], plan)
        }
        (None, None) => Vec::new(),
    }
}

pub(super) fn blocked(cause: &str) -> Difference {
    let text = format!("It can no longer be a Terraform resource: {cause}");
    Difference::new(Kind::ResourceChanged, Impact::Breaking, "blocked", text)
}

/// Points each difference at its attribute in the spec, or at the nearest thing around it that is left.
fn placed(mut differences: Vec<Difference>, plan: &ResourcePlan) -> Vec<Difference> {
    if differences.is_empty() {
        return differences;
    }
    let origins: HashMap<_, _> =
        plan.walk().into_iter().map(|placed| (placed.address, &placed.attribute.origin)).collect();
    for difference in &mut differences {
        let around = iter::successors(difference.attribute.as_deref(), |address| compare::parent(address));
        let mut found = around.filter_map(|address| origins.get(address).copied());
        let origin = found.find(|origin| !origin.file.is_empty()).unwrap_or(&plan.operations.create.origin);
        difference.origin = Some(origin.clone());
    }
    differences
}
