use super::rule::Edit;
use super::{Cost, Rule, Target};
use crate::model::{ApiVersion, Origin, TypeName};
use crate::report;

/// One defect in one API.
#[derive(Debug, Clone)]
pub struct Gap {
    pub rule: &'static Rule,
    pub cost: Cost,
    /// The types that it touches, sorted. Empty if no resource type uses the faulty part.
    pub types: Vec<TypeName>,
    pub api_version: ApiVersion,
    pub origin: Origin,
    /// Its further places.
    pub related: Vec<Origin>,
    /// What it is about, in terms that hold across versions and files: a definition, an enum's name.
    pub subject: String,
    pub message: String,
    pub fix: String,
    /// Empty unless the fix is mechanical.
    pub patch: Vec<Edit>,
}

impl Gap {
    /// Equal for the same defect in another version, or in another revision of the specs.
    pub fn defect(&self) -> (&'static str, &str) {
        (self.rule.id, &self.subject)
    }

    /// Names this defect in this file, wherever in the file it moves.
    pub fn fingerprint(&self) -> String {
        report::fingerprint([self.rule.id, &self.origin.file, &self.subject])
    }

    /// Takes in the same defect as found from another type or API.
    pub(super) fn absorb(&mut self, mut other: Self) {
        let worst = |gap: &Self| gap.cost.worst(&Target::ALL);
        if worst(&other) > worst(self) {
            std::mem::swap(self, &mut other);
        }
        // A type for which it is only a note must not be listed as blocked or degraded.
        if worst(&other) == worst(self) {
            self.types.extend(other.types);
            self.types.sort();
            self.types.dedup();
        }
        for place in other.related {
            if place != self.origin && !self.related.contains(&place) {
                self.related.push(place);
            }
        }
    }
}
