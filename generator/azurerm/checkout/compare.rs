//! Carries differences between plans over to a hand-written resource, which has its own names and may
//! cover only one variant of its type.

use std::iter;

use itertools::Itertools;

use super::harm;
use crate::azurerm::checkout::{self, Attribute};
use crate::plan::compare::{Aspect, Difference, Impact, Transition, parent, plans};
use crate::plan::outline::Outline;
use crate::plan::{ResourcePlan, Role};
use crate::spec::model::Resource;

pub struct Comparison {
    differences: Vec<Difference>,
    variants: Vec<Variant>,
}

struct Variant {
    address: String,
    /// Its definition, after which the SDK names a struct.
    model: String,
}

/// What moving `resource` from one version to another breaks, a sentence each. Those that spare it say why.
pub fn upgrade_breaks(resource: &checkout::Resource, from: &Resource, to: &Resource) -> Vec<String> {
    let differences =
        Comparison::new(from, to, Transition::Upgrade).carried_over(resource, Impact::Breaking).into_iter();
    let breaking = differences.filter(|difference| difference.impact == Impact::Breaking);
    breaking.sorted_by_key(|difference| difference.attribute.is_none()).map(|it| it.message()).unique().collect()
}

impl Comparison {
    pub fn new(from: &Resource, to: &Resource, by: Transition) -> Self {
        let [from, to] = [from, to].map(plans::without_overrides);
        let mut differences = plans::since(from.plan.as_ref().map(Outline::of).as_ref(), &to, by);
        differences.retain(|difference| difference.aspect != Aspect::TooLarge);
        Self { differences, variants: from.plan.iter().chain(&to.plan).flat_map(variants).collect() }
    }

    pub fn concerning(&self, resource: &checkout::Resource) -> Vec<Difference> {
        self.carried_over(resource, Impact::Additive)
    }

    /// `if_harmless` is the impact of a breaking change that can't break this resource.
    fn carried_over(&self, resource: &checkout::Resource, if_harmless: Impact) -> Vec<Difference> {
        let foreign = self.foreign_variants(resource);
        let is_foreign = |difference: &&Difference| {
            let mut around = iter::successors(difference.attribute.as_deref(), |address| parent(address));
            around.any(|address| foreign.contains(&address))
        };
        let mut schema = Vec::new();
        collect_addresses(&resource.schema, "", &mut schema);
        let addresses = schema.iter().map(|(address, _)| address.clone()).collect_vec();
        let own = self.differences.iter().filter(|difference| !is_foreign(difference));
        let is_owner = resource.mapping.as_ref().is_ok_and(|mapping| mapping.owned);
        let carried = own.filter_map(|planned| {
            let mut difference = renamed(planned.clone(), &addresses);
            let argument = schema.iter().find(|(address, _)| Some(address) == difference.attribute.as_ref());
            let argument = argument.map(|(_, argument)| *argument);
            if !is_owner && argument.is_none() && !harm::touches_companion(planned, resource) {
                return None;
            }
            if difference.impact == Impact::Breaking
                && let Some(reason) = harm::why_harmless(planned, argument, resource)
            {
                difference.impact = if_harmless;
                difference.text += &format!("; {reason}");
            }
            Some(difference)
        });
        carried.collect()
    }

    /// The variants of the resource itself, or of an object in it, of which it builds only others.
    fn foreign_variants(&self, resource: &checkout::Resource) -> Vec<&str> {
        let is_built =
            |variant: &&Variant| resource.payload.models.iter().any(|model| model.eq_ignore_ascii_case(&variant.model));
        let (built, unbuilt): (Vec<_>, Vec<_>) = self.variants.iter().partition(is_built);
        let is_passed_over = |address: &&str| {
            built.iter().any(|built| parent(&built.address) == parent(address))
                && built.iter().all(|built| built.address != *address)
        };
        unbuilt.into_iter().map(|variant| variant.address.as_str()).filter(is_passed_over).collect()
    }
}

fn variants(plan: &ResourcePlan) -> Vec<Variant> {
    let placed = plan.walk().into_iter().filter(|placed| matches!(placed.attribute.role, Role::Variant(_)));
    let named = placed.filter_map(|placed| {
        Some(Variant { model: plan.api[placed.attribute.schema?].name.clone()?, address: placed.address })
    });
    named.collect()
}

/// Where no argument clearly stands for the property, its path is shown instead.
fn renamed(difference: Difference, addresses: &[String]) -> Difference {
    let Some(planned) = difference.attribute.as_deref() else { return difference };
    let attribute = counterpart(planned, addresses).map(str::to_owned);
    // The ID and its parts are in no body.
    let path = difference.path.clone().or_else(|| attribute.is_none().then(|| planned.to_owned()));
    Difference { attribute, path, ..difference }
}

fn collect_addresses<'a>(attributes: &'a [Attribute], prefix: &str, found: &mut Vec<(String, &'a Attribute)>) {
    for attribute in attributes {
        let address = format!("{prefix}{}", attribute.name);
        collect_addresses(&attribute.children, &format!("{address}."), found);
        found.push((address, attribute));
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
