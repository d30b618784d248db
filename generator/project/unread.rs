//! Fails a resource that would be generated from only a part of its spec.

use itertools::Itertools;

use super::config::Setting;
use super::lock::{LockedResource, Outline};
use super::regen::spec_files;
use super::{Planned, Problem, Project, Severity};
use crate::plan::ResourcePlan;
use crate::spec::model::Resource;
use crate::spec::read::{Needs, Specs};

impl Project {
    pub(super) fn unread(&self, planned: &Planned, specs: &Specs) -> Option<Problem> {
        let plan = planned.plan()?;
        let item = || self.config().items.iter().find(|item| item.name == planned.name).map(|item| &item.overrides);
        let overrides = planned.config.map(|config| &config.overrides).or_else(item)?;
        let needs = Needs::of(&plan.api, plan.operations.all(), &overrides.omit);
        let locked = self.lock.resources.get(planned.name).filter(|locked| {
            locked.plan.is_some() && locked.type_name == plan.type_name && locked.api_version == *plan.api_version()
        });
        let subtypes = needs.unions().map(|name| format!("/{name}\""));
        let lacking = subtypes.chain(plan.operations.delete.is_none().then(|| "\"delete\"".to_owned())).collect_vec();
        let cause = unmet(&needs, specs)
            .or_else(|| lost_file(plan, locked?, specs))
            .or_else(|| unreadable_beside(&plan.operations.create.origin.file, &lacking, specs))?;
        Some(problem(planned.name, &planned.setting, &cause))
    }
}

/// A resource without a plan may lack its body or its GET only because a file is unread.
pub(super) fn of_blocked(planned: &Planned, resource: &Resource, specs: &Specs) -> Option<Problem> {
    let path = &resource.path;
    let beside =
        || unreadable_beside(&path.put.origin.file, &["\"get\"".to_owned()], specs).filter(|_| path.get.is_none());
    let cause = unmet(&Needs::of(resource.api(), path.operations(), &[]), specs).or_else(beside)?;
    Some(problem(planned.name, &planned.setting, &cause))
}

pub(super) fn unmet(needs: &Needs, specs: &Specs) -> Option<String> {
    let (origin, reference, cause) = needs.unmet()?;
    Some(format!("{cause} ({}:{} refers to `{reference}`)", origin.file, specs.locator().line(origin)))
}

pub(super) fn problem(name: &str, setting: &Setting, cause: &str) -> Problem {
    let help = "Repair or restore the file. If it is gone for good, patch out what refers to it, and take it out of the \
        resource's `files` in the lock.";
    let message = format!("`{name}` is not generated: {cause}");
    Problem::new(Severity::Unread, setting.join(&["type"]), message, help)
}

/// Why a file in the folder of `file` can't be read, if it may hold one of the `marks`.
fn unreadable_beside(file: &str, marks: &[String], specs: &Specs) -> Option<String> {
    if marks.is_empty() {
        return None;
    }
    let folder = file.rfind('/').map_or("", |slash| &file[..=slash]);
    let may_hold = |file: &str| {
        let whole = specs.read_text(file).ok().filter(|text| text.trim_end().ends_with('}'));
        whole.is_none_or(|text| marks.iter().any(|mark| text.contains(mark)))
    };
    let mut failures = specs.unreadable().into_iter();
    failures.find(|failure| failure.file.starts_with(folder) && may_hold(&failure.file)).map(|it| it.to_string())
}

/// A file that the resource came from and that nothing refers to, such as one of subtypes.
fn lost_file(plan: &ResourcePlan, locked: &LockedResource, specs: &Specs) -> Option<String> {
    let files = spec_files(plan);
    let mut dropped = locked.files.iter().filter(|file| !files.contains(file));
    dropped.find_map(|file| {
        let error = specs.read_json(file).err()?;
        // Upstream moves and merges files. That brings new ones, or costs the resource nothing.
        let is_reorganised = || files.iter().any(|file| !locked.files.contains(file)) || !has_shrunk(plan, locked);
        (specs.has_file(file) || !is_reorganised()).then(|| error.to_string())
    })
}

fn has_shrunk(plan: &ResourcePlan, locked: &LockedResource) -> bool {
    let new = Outline::of(plan);
    locked.plan.as_ref().is_some_and(|old| {
        old.operations.len() > new.operations.len()
            || old.attributes.keys().any(|address| !new.attributes.contains_key(address))
    })
}
