//! For each feature that a resource lacks, finds the nearest API version that has it.

use std::cell::LazyCell;
use std::path::Path;

use itertools::Itertools;

use super::catalogue::Version;
use super::finding::Side;
use super::offer::{Offer, both_kinds, offers};
use super::subject::Subject;
use super::support::{Absence, Support};
use crate::azurerm::checkout::Location;
use crate::azurerm::sdk::SdkModel;
use crate::knowledge::detect::{Feature, Features};
use crate::spec::model::{ApiVersion, Inventory, Listing, PropertyPath, TypeName};

pub struct Verdict<'a> {
    pub subject: &'a Subject<'a>,
    pub feature: Feature,
    pub absence: Absence<'a>,
    pub availability: Availability<'a>,
}

/// A version of the specs that has the feature.
#[derive(Clone)]
pub struct Source<'a> {
    pub listing: &'a Listing,
    pub offer: Offer,
}

pub enum Availability<'a> {
    /// The version in use has it, as the specs show.
    InUse { source: Source<'a>, since: &'a ApiVersion },
    /// The version in use is not in the specs, and the SDK's model of it has the feature.
    InSdk { path: PropertyPath, field: Location, since: &'a ApiVersion },
    /// Later stable versions have it: at least one, oldest first.
    Later(Vec<Source<'a>>),
    /// The specs say that the version in use has it, but the SDK's model, which may correct them, does not.
    Disputed(Source<'a>),
    /// Only previews have it.
    Preview { source: Source<'a>, doubt: Option<Doubt> },
    /// Another version has it, but this sibling is the kind of the type that has moved on to newer versions.
    OtherKind { source: Source<'a>, sibling: &'a str },
    /// Another version has it, and nothing tells what the version in use has.
    Undescribed(Source<'a>),
}

/// Why a preview's feature may never become stable.
#[derive(Clone, Copy)]
pub enum Doubt {
    /// No preview after the version in use has it.
    Abandoned,
    /// It was put in a shared base for an ancestor's sake.
    Ancestors,
}

/// Also gives the side that describes the version in use, if one does.
pub fn judge<'a>(
    subject: &'a Subject<'a>,
    inventory: &'a Inventory<Version>,
    root: &Path,
    chosen: &[Feature],
) -> (Option<Side>, Vec<Verdict<'a>>) {
    let support = Support::of(subject);
    let sdk = LazyCell::new(|| subject.mapping.sdk_model(root).map(|model| (model.features(), model)));
    let versions = inventory.versions(&subject.mapping.type_name);
    let verdict = |feature| {
        let search = Search { subject, support: &support, versions, feature };
        let availability = search.availability(|| sdk.as_ref())?;
        Some(Verdict { subject, feature, absence: support.absence(feature), availability })
    };
    let is_retired = versions.last().is_some_and(|(_, newest)| newest.identity_is_retired);
    let features = chosen.iter().copied().filter(|feature| !(is_retired && is_about_identity(*feature)));
    let in_specs = inventory.get(&subject.mapping.type_name, &subject.mapping.version).map(|_| Side::Specs);
    (in_specs.or_else(|| sdk.as_ref().map(|_| Side::Sdk)), features.filter_map(verdict).collect())
}

impl Availability<'_> {
    /// The child type that holds the feature, if the resource itself does not.
    pub fn child(&self) -> Option<&TypeName> {
        let source = match self {
            Self::InSdk { .. } => return None,
            Self::Later(sources) => sources.first()?,
            Self::InUse { source, .. }
            | Self::Disputed(source)
            | Self::Preview { source, .. }
            | Self::OtherKind { source, .. }
            | Self::Undescribed(source) => source,
        };
        source.offer.child.as_ref()
    }
}

fn is_about_identity(feature: Feature) -> bool {
    matches!(feature, Feature::Identity | Feature::UserAssignedIdentity)
}

struct Search<'a, 'p> {
    subject: &'a Subject<'a>,
    support: &'p Support<'a>,
    versions: &'a [(Listing, Version)],
    feature: Feature,
}

impl<'a> Search<'a, '_> {
    fn availability<'s>(&self, sdk: impl Fn() -> Option<&'s (Features, SdkModel)>) -> Option<Availability<'a>> {
        let in_use = &self.subject.mapping.version;
        let offers = |version: &Version| {
            let in_children = version.keys_in_children.iter().filter(|_| self.feature == Feature::Cmk).cloned();
            self.offers(&version.features).into_iter().chain(in_children).collect_vec()
        };
        let offered = self.versions.iter().map(|(listing, version)| (listing, offers(version))).collect_vec();
        let everywhere = offered.iter().flat_map(|(_, offers)| offers).cloned().collect_vec();
        if !self.support.may_lack(self.feature, &everywhere) {
            return None;
        }
        let sources = offered.into_iter().filter(|(_, offers)| self.support.lacks(self.feature, offers));
        let sources =
            sources.filter_map(|(listing, offers)| Some(Source { listing, offer: offers.into_iter().next()? }));
        let sources = sources.collect_vec();
        let (earlier, later) = sources.split_at(sources.partition_point(|source| source.listing.version <= *in_use));
        let since = earlier.iter().find(|source| !source.listing.preview).or(earlier.first());
        let since = since.map_or(in_use, |source| &source.listing.version);

        if let Some(source) = earlier.last().filter(|source| source.listing.version == *in_use) {
            let disputed = source.offer.child.is_none()
                && sdk().is_some_and(|(features, model)| find(&source.offer, features, model).is_none());
            let source = source.clone();
            return Some(if disputed { Availability::Disputed(source) } else { Availability::InUse { source, since } });
        }
        if self.versions.iter().all(|(listing, _)| listing.version != *in_use) {
            let Some((features, model)) = sdk() else {
                return earlier.last().or(later.first()).cloned().map(Availability::Undescribed);
            };
            if let Some((path, field)) = self.in_sdk(&sources, features, model) {
                return Some(Availability::InSdk { path, field, since });
            }
        }
        if let Some((source, sibling)) = later.first().zip(self.subject.newer_sibling()) {
            return Some(Availability::OtherKind { source: source.clone(), sibling: &sibling.name });
        }
        let stable = later.iter().filter(|source| !source.listing.preview).cloned().collect_vec();
        if !stable.is_empty() {
            return Some(Availability::Later(stable));
        }
        // What a stable version once had and the one in use has dropped is not coming back.
        let withdrawn = later.is_empty() && earlier.iter().any(|source| !source.listing.preview);
        let source = later.first().or(earlier.last()).filter(|_| !withdrawn)?.clone();
        let is_ancestors = |(listing, version): &(Listing, Version)| {
            listing.version == source.listing.version && version.identity_is_ancestors
        };
        let inherited = self.feature == Feature::Identity && self.versions.iter().any(is_ancestors);
        let doubt = later.is_empty().then_some(Doubt::Abandoned).or(inherited.then_some(Doubt::Ancestors));
        Some(Availability::Preview { source, doubt })
    }

    fn offers(&self, features: &Features) -> Vec<Offer> {
        let offers = match self.feature == Feature::UserAssignedIdentity && self.support.takes_either_kind() {
            true => Vec::from_iter(both_kinds(features)),
            false => offers(self.feature, features),
        };
        offers.into_iter().filter(|offer| self.support.can_reach(offer)).collect()
    }

    /// The specs know what is read-only and what a field means, so the SDK alone speaks only of fields they never saw.
    fn in_sdk(&self, sources: &[Source], features: &Features, model: &SdkModel) -> Option<(PropertyPath, Location)> {
        let rejected = |path: &PropertyPath| {
            self.versions.last().is_some_and(|(_, Version { features: newest, .. })| {
                let read_only =
                    newest.identity.iter().filter(|identity| identity.read_only).map(|identity| &identity.path);
                read_only.chain(newest.near_misses.iter().map(|miss| &miss.path)).any(|miss| path.starts_with(miss))
            })
        };
        // Deeper in a body, an identity is usually one that the service assigns.
        let is_nested_identity =
            |offer: &Offer| is_about_identity(self.feature) && offer.path.fields().next() != Some("identity");
        let mut new = self.offers(features);
        new.retain(|offer| !rejected(&offer.path) && !is_nested_identity(offer));
        let new = new.iter().filter(|_| self.support.lacks(self.feature, &new));
        let mut candidates = sources.iter().rev().map(|source| &source.offer).chain(new);
        candidates.find_map(|offer| Some((offer.path.clone(), find(offer, features, model)?)))
    }
}

/// Where an SDK's model, which has these features, has the offer.
fn find(offer: &Offer, features: &Features, model: &SdkModel) -> Option<Location> {
    let is_whole = offer.child.is_none() && (!offer.is_both_kinds || both_kinds(features).is_some());
    model.find(&offer.path).filter(|_| is_whole).map(|(file, line)| Location { file, line })
}
