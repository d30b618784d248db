//! Compares an azurerm checkout with the specs: which resources lack an identity or a key that their API offers.

mod catalogue;
mod finding;
mod offer;
mod outlook;
mod provision;
mod sdk_model;
mod subject;
mod upgrade;
mod verdict;
mod view;

use itertools::Itertools;
use miette::Result;
use rayon::prelude::*;

pub use finding::{Audit, Finding};
pub use provision::{is_system_only, key_arguments, picks_identity};
pub use sdk_model::SdkModel;

use crate::checkout::Checkout;
use crate::model::TypePatterns;
use crate::read::Specs;
use finding::UnmappedResource;
use subject::Subject;

pub fn audit(checkout: &Checkout, specs: &Specs) -> Result<Audit> {
    let resources = checkout.resources()?;
    let subjects = Subject::all(&resources);
    let types = TypePatterns::of_types(subjects.iter().map(|subject| subject.mapping.type_name.clone()).unique());
    let inventory = catalogue::read(specs, &types);

    let judge = |subject| verdict::judge(subject, &inventory, checkout.root());
    let verdicts: Vec<_> = subjects.par_iter().flat_map_iter(judge).collect();
    let upgrades = upgrade::Upgrades::read(specs, &verdicts);
    let locator = specs.locator();
    let findings = verdicts.iter().map(|verdict| Finding::new(verdict, &upgrades, &locator));
    let findings =
        findings.sorted_by_key(|finding| (finding.status, finding.doubtful, finding.terraform_resource.clone()));
    let unmapped = resources.iter().filter_map(UnmappedResource::of).collect_vec();
    let has_specs = inventory.names().next().is_some();
    Ok(Audit { has_specs, mapped: resources.len() - unmapped.len(), findings: findings.collect(), unmapped, types })
}
