//! Drift for the hand-written resources of a terraform-provider-azurerm checkout.

use itertools::Itertools;
use miette::{Result, bail};
use rayon::prelude::*;

use super::change::{Change, Subject};
use super::moves::{Moves, Side};
use super::watch::{Drift, Question, Watch};
use crate::azurerm::checkout::{Checkout, Mapping};
use crate::plan;
use crate::spec::model::ApiVersion;
use crate::spec::read::Specs;

/// What changed from `old` to `new` in the versions that a checkout uses, or what moving them would change.
/// It must have been opened [with its code](Checkout::with_code).
pub fn of_provider(checkout: &Checkout, old: &Specs, new: &Specs, question: &Question) -> Result<Drift> {
    let resources = checkout.resources()?;
    let mut drift = Drift::default();
    let mut mapped = Vec::new();
    for resource in &resources {
        match &resource.mapping {
            Ok(mapping) if question.patterns.matches(&mapping.type_name) => mapped.push((resource, mapping)),
            Err(reason) if question.patterns.is_empty() => drift.skip(&resource.name, reason.to_string()),
            _ => {}
        }
    }
    let chosen = mapped.len() + drift.unchecked.len();
    let types = mapped.iter().map(|(_, mapping)| &mapping.type_name).collect_vec();
    if let Some(typed) = question.patterns.unmatched(&types).first() {
        bail!(
            help = "A pattern is an ARM type, a namespace or a glob.",
            "no resource of the provider matches `{typed}`"
        );
    }
    let pin = |mapping: &Mapping, version: &ApiVersion| (mapping.type_name.clone(), version.clone());
    let oldest = mapped.iter().map(|(_, mapping)| pin(mapping, question.oldest(&mapping.version))).collect_vec();
    let now = plan::history::read(new, &oldest);
    question.require_destination(&now)?;
    let earlier = (old.root() != new.root()).then(|| plan::history::read(old, &oldest));
    let before = earlier.as_ref().unwrap_or(&now);

    let mut watched = Vec::new();
    for (resource, mapping) in mapped {
        let Mapping { type_name, version, .. } = mapping;
        let counterpart = question.counterpart(version, now.versions(type_name));
        if before.get(type_name, version).is_none() {
            drift.skip(&resource.name, format!("the specs lack {type_name} {version}"));
        } else if counterpart.is_none() && question.to.is_some() {
            drift.skip(&resource.name, format!("{type_name} has no such version to move to"));
        } else {
            watched.push((resource, mapping, counterpart));
        }
    }
    drift.require_checked(chosen)?;
    let counterparts = watched.iter().filter_map(|(_, mapping, to)| Some((*mapping, to.as_ref()?))).collect();
    let sides = (Side { specs: old, versions: before }, Side { specs: new, versions: &now });
    let moves = Moves::read(counterparts, sides.0, sides.1, question).with_arrivals(checkout, &resources, new)?;
    let changes = watched.par_iter().flat_map_iter(|(resource, mapping, counterpart)| {
        let differences = moves.differences(resource, mapping).into_iter();
        let subject = Subject { type_name: &mapping.type_name, name: Some(&resource.name) };
        let was = before.get(&mapping.type_name, &mapping.version).filter(|_| counterpart.is_none());
        let removed = was.map(|(_, was)| subject.version_removed(&mapping.version, &[&was.origin.file], new));
        let brought = moves.of_successor(resource, mapping).into_iter().map(|(version, arrival)| Change {
            with_new_version: true,
            ..subject.change(Some(&mapping.version), Some(version), arrival)
        });
        if !mapping.owned {
            // News of versions and gaps goes to the resource whose ID it borrows.
            let own = differences.map(|own| subject.change(Some(&mapping.version), counterpart.as_ref(), own));
            return own.chain(removed).chain(brought).collect();
        }
        let known = before.versions(&mapping.type_name).iter().map(|(_, details)| details.record.clone()).collect_vec();
        let watch = Watch { subject, pin: &mapping.version, known: &known };
        let mut changes = watch.changes(question, &now, counterpart.as_ref(), differences.collect());
        changes.extend(removed.into_iter().chain(brought));
        changes
    });
    drift.changes = changes.collect();
    drift.unchecked.sort_by(|a, b| a.terraform_resource.cmp(&b.terraform_resource));
    Ok(drift)
}
