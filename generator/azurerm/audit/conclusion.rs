//! Turns where a feature is on offer into a status, in words and with its evidence.

use itertools::Itertools;

use super::finding::{Evidence, Side, Status};
use super::subject::Subject;
use super::upgrade::{Upgrade, Upgrades};
use super::verdict::{Availability, Doubt, Source};
use crate::spec::model::{ApiVersion, PropertyPath};
use crate::spec::read::Locator;

pub struct Conclusion {
    pub status: Status,
    pub since: Option<ApiVersion>,
    /// Ends a sentence that has named the feature.
    pub words: String,
    pub offer: (PropertyPath, Evidence),
    pub upgrade: Upgrade,
}

impl Conclusion {
    pub fn of(availability: &Availability, subject: &Subject, upgrades: &Upgrades, locator: &Locator) -> Self {
        let in_use = &subject.mapping.version;
        let in_specs = |Source { listing, offer }: &Source| {
            let fact = format!("{} has `{}`", listing.version, offer.path);
            let (file, line) = (offer.origin.file.clone(), locator.line(&offer.origin));
            (offer.path.clone(), Evidence { side: Side::Specs, file, line, fact })
        };
        let available = |since, offer| {
            Self::new(Status::Available, Some(since), format!("{in_use}, which it uses, offers one"), offer)
        };
        match availability {
            Availability::InUse { source, since } => available(*since, in_specs(source)),
            Availability::InSdk { path, field, since } => {
                let fact = format!("the SDK's model of {in_use} has `{path}`");
                available(*since, (path.clone(), Evidence::at(Side::Sdk, field, fact)))
            }
            Availability::Later(sources) => {
                let (since, source, upgrade) = upgrades.best(subject, sources);
                let (status, words) = if upgrade.blockers.is_empty() {
                    (Status::NeedsUpgrade, format!("it uses {in_use}, and {since} offers one"))
                } else {
                    let rules = upgrade.blockers.iter().map(|gap| format!("`{}`", gap.rule.id)).unique().join(", ");
                    (Status::Blocked, format!("{since} offers one, but is blocked by {rules}"))
                };
                let words = words + &upgrades.sdk.caveat(upgrade.in_sdk);
                Self { upgrade, ..Self::new(status, Some(&since), words, in_specs(source)) }
            }
            Availability::Preview { source, doubt } => {
                let since = &source.listing.version;
                let words = match doubt {
                    None => format!("only previews offer one, from {since}"),
                    Some(Doubt::Abandoned) => format!("only previews older than its {in_use} offer one, last {since}"),
                    Some(Doubt::Ancestors) => {
                        format!("previews from {since} show one, inherited along with its parent's")
                    }
                };
                let in_sdk = upgrades.sdk.has(subject.mapping, since);
                let words = words + &upgrades.sdk.caveat(in_sdk);
                let upgrade = Upgrade { in_sdk, ..Upgrade::default() };
                Self { upgrade, ..Self::new(Status::PreviewOnly, Some(since), words, in_specs(source)) }
            }
            Availability::Disputed(source) => {
                let words = format!("the specs of {in_use} offer one, but the SDK's model of that version does not");
                Self::new(Status::Unknown, None, words, in_specs(source))
            }
            Availability::OtherKind { source, sibling } => {
                let since = &source.listing.version;
                let words = format!("{since} offers one, but perhaps only for the newer kind that `{sibling}` manages");
                Self::new(Status::Unknown, None, words, in_specs(source))
            }
            Availability::Undescribed(source) => {
                let words =
                    format!("other versions offer one, but neither the specs nor a vendored SDK describe {in_use}");
                Self::new(Status::Unknown, None, words, in_specs(source))
            }
        }
    }

    fn new(status: Status, since: Option<&ApiVersion>, words: String, offer: (PropertyPath, Evidence)) -> Self {
        Self { status, since: since.cloned(), words, offer, upgrade: Upgrade::default() }
    }
}
