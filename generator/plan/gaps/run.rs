//! Runs the rules on one API, and finds the types that each defect touches.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::context::Context;
use super::rule::{Check, Defect, Scope};
use super::{Cost, Gap, RULES, Rule, Severity, Support};
use crate::spec::model::{Origin, without_parameter_names};

impl Context<'_> {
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
        let mut shared = Cost::default();
        for (rule, defect) in self.defects(Severity::Degrading) {
            let cost = defect.cost(rule.cost);
            shared = shared.or_worse(cost.to_whole_api());
            for index in self.affected_types(&defect.scope) {
                costs[index] = costs[index].or_worse(cost);
            }
        }
        costs.into_iter().map(|cost| cost.or_worse(shared).into()).collect()
    }

    /// The types whose support a defect lowers.
    pub fn affected_types(&self, scope: &Scope) -> Vec<usize> {
        let (resources, usage) = (&self.api.resources, &self.usage);
        match scope {
            Scope::Api => (0..resources.len()).collect(),
            Scope::Resource(name) => {
                resources.binary_search_by(|resource| resource.name.cmp(name)).into_iter().collect()
            }
            Scope::Resources(indexes) => indexes.clone(),
            Scope::Sent(schema) => usage.senders(*schema).to_vec(),
            Scope::Used(schemas) => {
                schemas.iter().flat_map(|&id| [usage.senders(id), usage.readers(id)]).flatten().copied().collect()
            }
        }
    }

    /// The types that meet a defect in any of their operations.
    fn mentioning_types(&self, scope: &Scope) -> Vec<usize> {
        let schemas = match scope {
            Scope::Sent(schema) => std::slice::from_ref(schema),
            Scope::Used(schemas) => schemas,
            _ => &[],
        };
        schemas.iter().flat_map(|&id| self.usage.mentioners(id)).copied().collect()
    }

    fn defects(&self, least: Severity) -> impl Iterator<Item = (&'static Rule, Defect)> {
        let defects = RULES.iter().filter(move |rule| rule.cost.reaches(least)).flat_map(|&rule| {
            let defects =
                if let Check::Api(check) | Check::Traffic(check) = rule.check { check(self) } else { Vec::new() };
            defects.into_iter().map(move |defect| (rule, defect))
        });
        defects.filter(move |(_, defect)| defect.limit >= least)
    }

    fn gap(&self, rule: &'static Rule, defect: Defect) -> Gap {
        let mut cost = defect.cost(rule.cost);
        let shared = cost.to_whole_api();
        let mut touched = self.affected_types(&defect.scope);
        if touched.is_empty() {
            cost = cost.at_most(Severity::Note).or_worse(shared);
        }
        if !cost.reaches(Severity::Degrading) {
            touched.extend(self.mentioning_types(&defect.scope));
        }
        let everyone = if shared.reaches(Severity::Blocking) { self.affected_types(&Scope::Api) } else { Vec::new() };
        let name = |&index: &usize| self.api.resources[index].name.clone();
        let related = defect.related.into_iter().filter(|place| *place != defect.origin).unique().collect();
        Gap {
            cost,
            types: touched.iter().chain(&everyone).sorted().dedup().map(name).collect(),
            bystanders: everyone.iter().filter(|index| !touched.contains(index)).map(name).collect(),
            subject: defect.subject.unwrap_or_else(|| subject_at(&defect.origin)),
            related,
            among_equals: defect.among_equals,
            patch: defect.patch,
            ..Gap::new(rule, &self.api.version, defect.origin, defect.message, defect.fix)
        }
    }
}

/// The pointer, without what versions of one URL path spell differently: letter case and parameters' names.
fn subject_at(origin: &Origin) -> String {
    if !origin.pointer.starts_with("/paths/") {
        return origin.pointer.to_string();
    }
    without_parameter_names(&origin.pointer).to_lowercase()
}
