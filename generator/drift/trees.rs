//! Compares two whole spec trees. Every version that both have counts as being in use.

use itertools::Itertools;
use rayon::prelude::*;

use super::change::{Change, Difference, Impact, Kind, Subject};
use super::compare::Move;
use super::history::{GapFilter, History};
use super::planned;
use crate::lock::Survey;
use crate::model::{Inventory, Listing, Resource, TypeName, TypePatterns, default_version};
use crate::read::Specs;

/// The old tree's versions, each with its resource; and the new tree's, each with its edits in place.
pub struct Trees {
    old: Inventory<(Survey, Resource)>,
    new: Inventory<(Survey, Vec<Difference>)>,
}

impl Trees {
    pub fn read(old: &Specs, new: &Specs, patterns: &TypePatterns) -> Self {
        let old = surveyed(old, patterns, Resource::clone);
        let new = surveyed(new, patterns, |resource| match old.get(&resource.name, &resource.api().version) {
            Some((_, (_, before))) => planned::between(before, resource, Move::InPlace),
            None => Vec::new(),
        });
        Self { old, new }
    }

    pub fn names(&self) -> Vec<&TypeName> {
        self.new.names().chain(self.old.names()).unique().collect()
    }

    pub fn changes(&self, filter: &GapFilter) -> Vec<Change> {
        self.names().into_par_iter().flat_map_iter(|name| self.of_type(name, filter)).collect()
    }

    fn of_type(&self, type_name: &TypeName, filter: &GapFilter) -> Vec<Change> {
        let subject = Subject { type_name, name: None };
        let (old, new) = (self.old.versions(type_name), self.new.versions(type_name));
        let Some((default, _)) = default_version(old) else {
            let first = default_version(new).map(|(listing, (survey, _))| new_type(subject, listing, survey));
            return first.into_iter().collect();
        };
        let known = old.iter().map(|(_, (survey, _))| survey.offer.clone()).collect_vec();
        let current = new.iter().map(|(_, (survey, _))| survey).collect();
        let history = History { subject, pin: &default.version, known: &known, current, filter };
        let mut changes = history.news();
        for offer in &known {
            let version = Some(&offer.version);
            match self.new.get(type_name, &offer.version) {
                Some((_, (survey, edits))) => {
                    changes.extend(edits.iter().map(|edit| subject.change(version, version, edit.clone())));
                    changes.extend(history.gaps_between(offer, survey));
                }
                None => changes.push(subject.version_removed(&offer.version, None)),
            }
        }
        changes
    }
}

fn surveyed<T: Send>(
    specs: &Specs,
    patterns: &TypePatterns,
    describe: impl Fn(&Resource) -> T + Sync,
) -> Inventory<(Survey, T)> {
    let entries = specs.map_apis(patterns, |api| {
        let chosen = Resource::all(api).filter(|resource| patterns.matches(&resource.name)).collect_vec();
        let surveys = Survey::of_each(api, &chosen).into_iter().zip(&chosen);
        surveys.map(|((listing, survey), resource)| (listing, (survey, describe(resource)))).collect_vec()
    });
    entries.into_iter().flatten().collect()
}

fn new_type(subject: Subject, listing: &Listing, survey: &Survey) -> Change {
    let difference = Difference::new(Kind::VersionAdded, Impact::Additive, "", "The type is new");
    subject.change(None, Some(&listing.version), Difference { origin: Some(survey.origin.clone()), ..difference })
}
