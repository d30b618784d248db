//! Go needs more than a sound spec: go-azure-sdk must have the type's operations at that version.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Summary;
use crate::azurerm::schema::{self, Form, Selector};
use crate::azurerm::sdk::{Binding, Sdk};
use crate::knowledge::Overrides;
use crate::plan;
use crate::plan::gaps::{Level, Target};
use crate::project::{Project, plan_resource};
use crate::spec::model::{ApiVersion, Inventory, Listing, Resource, TypeName, TypePatterns, default_version};
use crate::spec::read::Specs;

type Pin = (TypeName, ApiVersion);

/// In a project with the `azurerm` target, blocks each shown version for which `regen` would write no Go.
pub fn check_go_sdk(
    inventory: Inventory<Summary>,
    project: &Project,
    specs: &Specs,
    all_versions: bool,
) -> Inventory<Summary> {
    let Some(target) = &project.config().targets.azurerm else { return inventory };
    let mut answers = locked_answers(project);
    let shown = inventory.iter().flat_map(|(_, versions)| match all_versions {
        true => versions,
        false => default_version(versions).map_or(&[][..], std::slice::from_ref),
    });
    let open =
        shown.filter(|(listing, it)| it.support.azurerm != Level::Blocked && !answers.contains_key(&pin(listing)));
    let open: BTreeSet<_> = open.map(|(listing, _)| (pin(listing), listing.file.clone())).collect();
    let folder = project.root.join(target.folder());
    if let Some(sdk) = Sdk::locate(&folder, target.sdk.as_deref()).ok().filter(|_| !open.is_empty()) {
        let patterns = TypePatterns::of_types(open.iter().map(|((name, _), _)| name.clone()));
        let found = specs.map_apis(&patterns, |api| {
            let answer = |resource: Resource| {
                let key = ((resource.name.clone(), api.version.clone()), resource.path.put.origin.file.clone());
                Some((open.get(&key)?.0.clone(), gets_go(&resource, project, &sdk)?))
            };
            Resource::all(api).filter_map(answer).collect_vec()
        });
        answers.extend(found.into_iter().flatten());
    }
    let entries = inventory.iter().flat_map(|(_, versions)| versions).cloned().map(|(listing, mut summary)| {
        let answer = answers.get(&pin(&listing));
        summary.go_sdk_checked = answer.is_some();
        if answer == Some(&false) {
            summary.support.azurerm = Level::Blocked;
        }
        (listing, summary)
    });
    entries.collect()
}

fn pin(listing: &Listing) -> Pin {
    (listing.name.clone(), listing.version.clone())
}

/// Whether the last `regen` wrote Go, for each version that it was asked to.
fn locked_answers(project: &Project) -> BTreeMap<Pin, bool> {
    let has_run = project.lock.targets.contains_key(&Target::Azurerm);
    let ordered = project.config().resources.iter().filter(|config| has_run && !config.azurerm.skip);
    let locked = ordered.filter_map(|config| project.lock.resources.get(&config.name));
    locked.map(|it| ((it.type_name.clone(), it.api_version.clone()), it.go_sdk.is_some())).collect()
}

/// `None` if the SDK can't be read.
fn gets_go(resource: &Resource, project: &Project, sdk: &Sdk) -> Option<bool> {
    let config = project.config().resources.iter().find(|config| config.type_name == resource.name);
    let outcome = match config {
        Some(config) => plan_resource(&project.knowledge, config, resource),
        None => plan::plan(&project.knowledge.resolve(resource), None),
    };
    let Some(plan) = outcome.plan else { return Some(false) };
    let no_overrides = Overrides::default();
    let overrides = config.map_or(&no_overrides, |config| &config.overrides);
    let Ok(query) = Selector::new(&plan, overrides).query() else { return Some(false) };
    let Some(binding) = Binding::find(sdk, &query).ok()? else { return Some(false) };
    let is_written = |form: &Form| {
        form.bind(&binding).is_ok_and(|(binding, _)| {
            schema::Resource::new(&mut Selector::new(&form.plan, overrides), &query, &binding, &plan.name).is_ok()
        })
    };
    Some(Form::all(&plan).iter().any(is_written))
}
