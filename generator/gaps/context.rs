//! What a rule may look at, and how its defects become gaps.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::rule::{Defect, Scope};
use super::usage::Usage;
use super::{Cost, Gap, RULES, Rule, Severity, Support};
use crate::detect::Features;
use crate::model::{Api, ResourceType};

pub struct Context<'a> {
    pub api: &'a Api,
    pub usage: Usage<'a>,
    features: &'a [Features],
}

impl<'a> Context<'a> {
    pub fn new(api: &'a Api, features: &'a [Features]) -> Self {
        Self { api, usage: Usage::new(api), features }
    }

    pub fn resources(&self) -> impl Iterator<Item = (&'a ResourceType, &'a Features)> + use<'a> {
        self.api.resources.iter().zip(self.features)
    }

    pub fn gaps(&self, least: Severity) -> Vec<Gap> {
        let mut gaps: BTreeMap<_, Gap> = BTreeMap::new();
        for (rule, defect) in self.defects(least) {
            let gap = self.gap(rule, defect);
            let key = (rule.id, gap.origin.file.clone(), gap.subject.clone());
            match gaps.get_mut(&key) {
                Some(known) => known.absorb(gap),
                None => drop(gaps.insert(key, gap)),
            }
        }
        gaps.into_values().filter(|gap| gap.cost.reaches(least)).collect()
    }

    pub fn support(&self) -> Vec<Support> {
        let mut costs = vec![Cost::default(); self.api.resources.len()];
        for (rule, defect) in self.defects(Severity::Degrading) {
            for index in self.bearers(&defect.scope) {
                costs[index] = costs[index].or_worse(rule.cost.at_most(defect.limit));
            }
        }
        costs.into_iter().map(Support::from).collect()
    }

    fn defects(&self, least: Severity) -> impl Iterator<Item = (&'static Rule, Defect)> {
        let rules = RULES.iter().filter(move |rule| rule.cost.reaches(least));
        let defects = rules.flat_map(|&rule| (rule.check)(self).into_iter().map(move |defect| (rule, defect)));
        defects.filter(move |(_, defect)| defect.limit >= least)
    }

    fn gap(&self, rule: &'static Rule, defect: Defect) -> Gap {
        let mut cost = rule.cost.at_most(defect.limit);
        let mut touched = self.bearers(&defect.scope);
        if touched.is_empty() {
            cost = cost.at_most(Severity::Note);
        }
        if !cost.reaches(Severity::Degrading) {
            touched.extend(self.bystanders(&defect.scope));
        }
        let types = touched.into_iter().sorted().dedup().map(|index| self.api.resources[index].name.clone());
        Gap {
            rule,
            cost,
            types: types.collect(),
            api_version: self.api.version.clone(),
            subject: defect.subject.unwrap_or_else(|| defect.origin.pointer.to_string()),
            origin: defect.origin,
            related: defect.related,
            message: defect.message,
            fix: defect.fix,
            patch: defect.patch,
        }
    }

    /// The types that pay a defect's cost.
    fn bearers(&self, scope: &Scope) -> Vec<usize> {
        let usage = &self.usage;
        match scope {
            Scope::Api => (0..self.api.resources.len()).collect(),
            Scope::Resource(name) => self.api.resources.iter().positions(|resource| resource.name == *name).collect(),
            Scope::Operation(operation) => usage.owner(operation).into_iter().collect(),
            Scope::Sent(schema) => usage.senders(*schema).to_vec(),
            Scope::Used(schemas) => {
                schemas.iter().flat_map(|&id| [usage.senders(id), usage.readers(id)]).flatten().copied().collect()
            }
        }
    }

    /// The types that meet a defect in any of their operations.
    fn bystanders(&self, scope: &Scope) -> Vec<usize> {
        let schemas = match scope {
            Scope::Sent(schema) => std::slice::from_ref(schema),
            Scope::Used(schemas) => schemas,
            _ => &[],
        };
        schemas.iter().flat_map(|&id| self.usage.mentioners(id)).copied().collect()
    }
}
