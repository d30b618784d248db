//! What lies between the version that each of a provider's resources uses and its counterpart in the newer specs.

use std::collections::HashMap;

use itertools::Itertools;
use miette::Result;
use rayon::prelude::*;

use super::watch::Question;
use crate::azurerm::arguments;
use crate::azurerm::audit::{Code, Subject, Usage};
use crate::azurerm::checkout::{self, Checkout, Comparison, Mapping};
use crate::plan::compare::{Difference, Impact};
use crate::plan::history::VersionDetails;
use crate::spec::model::{ApiVersion, Inventory, Resource, TypeName};
use crate::spec::read::Specs;

type Pin = (TypeName, ApiVersion);

/// The older or the newer specs, with their versions.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub specs: &'a Specs,
    pub versions: &'a Inventory<VersionDetails>,
}

pub struct Moves {
    /// Each is worked out once, however many resources share it.
    by_pin: HashMap<Pin, Move>,
    /// For each resource by name, the properties and values that have arrived, and in which version.
    arrivals: HashMap<String, Vec<(ApiVersion, Difference)>>,
}

struct Move {
    from: Resource,
    to: Resource,
    comparison: Comparison,
    /// The newest stable version after the pin, if that is new.
    successor: Option<Resource>,
    /// The one that was the newest before it.
    predecessor: Option<Resource>,
}

impl Moves {
    /// `counterparts` has the version to compare each pin with.
    pub fn read(counterparts: Vec<(&Mapping, &ApiVersion)>, old: Side, new: Side, question: &Question) -> Self {
        let ends = counterparts.into_iter().unique_by(|(mapping, _)| pin(mapping)).map(|(mapping, to)| {
            let at = |version: &ApiVersion| (mapping.type_name.clone(), version.clone());
            let (known, newest) = (old.newest_after(mapping), new.newest_after(mapping));
            let successor = newest.filter(|_| question.to.is_none() && known < newest);
            ([Some(pin(mapping)), successor.and(known).map(at)], [Some(at(to)), successor.map(at)])
        });
        let ends = ends.collect_vec();
        let olds = old.read(ends.iter().flat_map(|(olds, _)| olds).flatten());
        let news = new.read(ends.iter().flat_map(|(_, news)| news).flatten());
        let by_pin = ends.into_par_iter().filter_map(|(in_old, in_new)| {
            let pin = in_old[0].clone()?;
            let [from, predecessor] = in_old.map(|pin| olds.get(&pin?).cloned());
            let [to, successor] = in_new.map(|pin| news.get(&pin?).cloned());
            let (from, to) = (from?, to?);
            Some((
                pin,
                Move { comparison: Comparison::new(&from, &to, question.by()), from, to, successor, predecessor },
            ))
        });
        Self { by_pin: by_pin.collect(), arrivals: HashMap::new() }
    }

    /// Finds what has arrived that the resources could take up. `specs` are the newer.
    pub fn with_arrivals(self, checkout: &Checkout, resources: &[checkout::Resource], specs: &Specs) -> Result<Self> {
        let behaviours = arguments::trace(checkout, resources)?;
        let (subjects, code, locator) = (Subject::all(resources), Code::new(resources, &behaviours), specs.locator());
        let arrivals = subjects.par_iter().filter_map(|subject| {
            let Move { from, to, successor, predecessor, .. } = self.by_pin.get(&pin(subject.mapping))?;
            let usage = Usage::of(subject, &code)?;
            let later = successor.iter().map(|new| ([from, to].into_iter().chain(predecessor).collect_vec(), new));
            let found = [(vec![from], to)].into_iter().chain(later).flat_map(|(known, new)| {
                let arrivals = usage.arrivals(&known, new, &locator).into_iter();
                arrivals.map(|(name, arrival)| (name.to_owned(), (new.api().version.clone(), arrival)))
            });
            Some(found.collect_vec())
        });
        let arrivals: Vec<_> = arrivals.flatten().collect();
        Ok(Self { arrivals: arrivals.into_iter().into_group_map(), ..self })
    }

    /// Those between its pin and the counterpart.
    pub fn differences(&self, resource: &checkout::Resource, mapping: &Mapping) -> Vec<Difference> {
        let Some(Move { to, comparison, .. }) = self.by_pin.get(&pin(mapping)) else { return Vec::new() };
        let mut differences = comparison.concerning(resource);
        for (_, arrival) in self.arrivals_of(resource).filter(|(version, _)| *version == to.api().version) {
            match differences.iter_mut().find(|planned| is_same_news(planned, arrival)) {
                Some(planned) if planned.impact == Impact::Breaking => {}
                Some(planned) => *planned = arrival.clone(),
                None => differences.push(arrival.clone()),
            }
        }
        differences
    }

    /// What a version that is new itself brings.
    pub fn of_successor(&self, resource: &checkout::Resource, mapping: &Mapping) -> Vec<(&ApiVersion, Difference)> {
        let successor = self.by_pin.get(&pin(mapping)).and_then(|it| it.successor.as_ref());
        let brought =
            self.arrivals_of(resource).filter(|(version, _)| successor.is_some_and(|it| it.api().version == *version));
        brought
            .map(|(version, it)| (version, Difference { text: format!("{} in {version}", it.text), ..it.clone() }))
            .collect()
    }

    fn arrivals_of(&self, resource: &checkout::Resource) -> impl Iterator<Item = &(ApiVersion, Difference)> + use<'_> {
        self.arrivals.get(&resource.name).into_iter().flatten()
    }
}

impl Side<'_> {
    fn newest_after(&self, mapping: &Mapping) -> Option<&ApiVersion> {
        let mut listings = self.versions.versions(&mapping.type_name).iter().map(|(listing, _)| listing);
        listings.rfind(|listing| !listing.preview && listing.version > mapping.version).map(|listing| &listing.version)
    }

    fn read<'p>(&self, pins: impl Iterator<Item = &'p Pin>) -> HashMap<Pin, Resource> {
        let pins = pins.unique().cloned().collect_vec();
        let found = self.specs.pinned(&pins);
        pins.into_iter().zip(found).filter_map(|(pin, resource)| Some((pin, resource?))).collect()
    }
}

fn pin(mapping: &Mapping) -> Pin {
    (mapping.type_name.clone(), mapping.version.clone())
}

/// The two may list different values, since an argument may take some already.
fn is_same_news(planned: &Difference, arrival: &Difference) -> bool {
    let opening = |difference: &Difference| difference.aspect.to_string().split(' ').next().map(str::to_owned);
    planned.path == arrival.path && opening(planned) == opening(arrival)
}
