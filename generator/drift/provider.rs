//! Drift for the hand-written resources of a terraform-provider-azurerm checkout.

use itertools::Itertools;
use miette::{Result, bail};
use rayon::prelude::*;

use super::change::{Difference, Subject};
use super::planned;
use super::watch::{Drift, Question, Watch};
use crate::checkout::{Attribute, Mapping, Resource};
use crate::lock;
use crate::model::{ApiVersion, TypeName};
use crate::read::Specs;

/// What changed from `old` to `new` in the versions that `resources` use, or what moving them would change.
pub fn of_provider(resources: &[Resource], old: &Specs, new: &Specs, question: &Question) -> Result<Drift> {
    let mut drift = Drift::default();
    let mut mapped = Vec::new();
    for resource in resources {
        match &resource.mapping {
            Ok(mapping) if question.patterns.matches(&mapping.type_name) => mapped.push((resource, mapping)),
            Err(reason) if question.patterns.is_empty() => drift.skip(&resource.name, reason.to_string()),
            _ => {}
        }
    }
    let types = mapped.iter().map(|(_, mapping)| &mapping.type_name).collect_vec();
    if let Some(typed) = question.patterns.unmatched(&types).first() {
        bail!(
            help = "A pattern is an ARM type, a namespace or a glob.",
            "no resource of the provider matches `{typed}`"
        );
    }
    let pin = |mapping: &Mapping, version: &ApiVersion| (mapping.type_name.clone(), version.clone());
    let oldest = mapped.iter().map(|(_, mapping)| pin(mapping, question.oldest(&mapping.version))).collect_vec();
    let now = lock::surveys(new, &oldest);
    question.require_destination(&now)?;
    let earlier = (old.root() != new.root()).then(|| lock::surveys(old, &oldest));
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
    let from = old.pinned(&watched.iter().map(|(_, mapping, _)| pin(mapping, &mapping.version)).collect_vec());
    let to: Vec<(TypeName, ApiVersion)> =
        watched.iter().map(|(_, mapping, to)| pin(mapping, to.as_ref().unwrap_or(&mapping.version))).collect();
    let compared = watched.par_iter().zip(from).zip(new.pinned(&to));
    let changes = compared.flat_map_iter(|(((resource, mapping, counterpart), from), to)| {
        let differences = from.zip(to).map(|(from, to)| planned::between(&from, &to, question.by()));
        let differences = differences.into_iter().flatten().map(|difference| in_terms_of(resource, difference));
        let subject = Subject { type_name: &mapping.type_name, name: Some(&resource.name) };
        if !mapping.owned {
            // It borrows another resource's ID, so only what it has an argument for concerns it.
            let own = differences.filter(|difference| difference.attribute.is_some());
            return own.map(|own| subject.change(Some(&mapping.version), counterpart.as_ref(), own)).collect();
        }
        let known = before.versions(&mapping.type_name).iter().map(|(_, survey)| survey.offer.clone()).collect_vec();
        let watch = Watch { subject, pin: &mapping.version, known: &known };
        let mut changes = watch.changes(question, &now, counterpart.as_ref(), differences.collect());
        changes.extend(counterpart.is_none().then(|| subject.version_removed(&mapping.version, None)));
        changes
    });
    drift.changes = changes.collect();
    drift.unchecked.sort_by(|a, b| a.terraform_resource.cmp(&b.terraform_resource));
    Ok(drift)
}

/// A hand-written schema has its own names. Where none clearly stands for the property, its path is shown.
fn in_terms_of(resource: &Resource, difference: Difference) -> Difference {
    let Some(planned) = difference.attribute.as_deref() else { return difference };
    let mut addresses = Vec::new();
    collect_addresses(&resource.schema, "", &mut addresses);
    let attribute = counterpart(planned, &addresses).map(str::to_owned);
    // The ID and its parts are in no body.
    let path = difference.path.clone().or_else(|| attribute.is_none().then(|| planned.to_owned()));
    Difference { attribute, path, ..difference }
}

fn collect_addresses(attributes: &[Attribute], prefix: &str, addresses: &mut Vec<String>) {
    for attribute in attributes {
        let address = format!("{prefix}{}", attribute.name);
        collect_addresses(&attribute.children, &format!("{address}."), addresses);
        addresses.push(address);
    }
}

/// The one address that has the same words as `planned`, in azurerm's manner: `sku_name` for `sku.name`,
/// `https_enabled` for `enable_https`, `rule` for `rules`.
fn counterpart<'a>(planned: &str, addresses: &'a [String]) -> Option<&'a str> {
    fn words(address: &str) -> Vec<&str> {
        let words = address.split(['.', '_']).filter(|word| !matches!(*word, "enable" | "enabled" | "is"));
        words.map(|word| word.trim_end_matches('s')).collect()
    }
    let exact = addresses.iter().find(|address| *address == planned);
    let alike = || addresses.iter().filter(|address| words(address) == words(planned)).exactly_one().ok();
    exact.or_else(alike).map(String::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_argument_with_the_same_words_stands_for_a_property() {
        let addresses = ["name", "sku_name", "https_enabled", "rule", "rule.action"].map(String::from);
        let found = ["sku.name", "enable_https", "rules.action", "rules.name", "action"]
            .map(|planned| counterpart(planned, &addresses));
        assert_eq!(found, [Some("sku_name"), Some("https_enabled"), Some("rule.action"), None, None]);
    }
}
