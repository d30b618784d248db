//! Compares the body that a resource sends with the one that its API takes: which properties and values it lacks.

mod arrivals;
mod kinds;
mod lack;
mod offered;
mod properties;
mod usage;
mod values;

pub use lack::{Lack, Witness};
pub use offered::Offered;
pub use usage::{Code, Usage};

use crate::spec::model::{ApiVersion, Listing};
use crate::spec::read::Locator;

/// The specs' word on a resource's version.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub offered: &'a Offered,
    pub standing: Standing,
    /// The newest stable version, if it is a later one. It may have taken a property back.
    pub newest: Option<&'a Offered>,
}

/// How a version of the specs stands to the one in use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Same,
    /// The specs lack the one in use, so the SDK says what exists and they say what it means.
    Nearest,
    /// The SDK has yet to follow it.
    Future,
}

impl<'a> Reference<'a> {
    /// `versions` are oldest first. Without the one in use, the nearest is the last before it, else the first after.
    pub fn among(versions: &[(&Listing, &'a Offered)], in_use: &ApiVersion) -> Option<Self> {
        let (earlier, later) = versions.split_at(versions.partition_point(|(listing, _)| listing.version <= *in_use));
        let (listing, offered) = earlier.last().or(later.first())?;
        let newest = later.iter().rfind(|(listing, _)| !listing.preview).map(|(_, offered)| *offered);
        let standing = if listing.version == *in_use { Standing::Same } else { Standing::Nearest };
        Some(Self { offered, standing, newest })
    }
}

impl<'a> Usage<'a> {
    pub fn lacking_properties(&self, reference: Reference, locator: &Locator) -> Vec<Lack<'a>> {
        properties::lacking(self, reference, locator)
    }

    pub fn lacking_values(&self, reference: Reference, locator: &Locator) -> Vec<Lack<'a>> {
        values::lacking(self, reference, locator)
    }
}
