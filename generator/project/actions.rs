//! The actions that a project's provider gets.

use std::collections::HashSet;

use rayon::prelude::*;

use super::{Planned, Problem, Severity, unread};
use crate::plan::{self, ActionPlan};
use crate::project::config::is_name;
use crate::spec::read::{Needs, Specs};

/// Those of each resource, by the resource's name, and a warning for each that has to be left out.
pub fn plan<'a>(planned: &'a [Planned], specs: &Specs) -> (Vec<(&'a str, ActionPlan)>, Vec<Problem>) {
    let all = planned
        .par_iter()
        .flat_map_iter(|owner| owner.plan().into_iter().flat_map(plan::actions).map(move |action| (owner, action)));
    let mut taken: HashSet<String> = planned.iter().map(|planned| planned.name.to_owned()).collect();
    let (mut actions, mut problems) = (Vec::new(), Vec::new());
    for (owner, action) in all.collect::<Vec<_>>() {
        let name = &action.plan.name;
        let (cause, help) = match unread::unmet(&Needs::of(&action.plan.api, [action.operation()], &[]), specs) {
            Some(cause) => (cause, "Repair or restore the file."),
            None if !is_name(name) => ("its name is too long".to_owned(), "Shorten the resource's."),
            None if !taken.insert(name.clone()) => {
                ("another data source has its name".to_owned(), "Rename one of the resources.")
            }
            None => {
                actions.push((owner.name, action));
                continue;
            }
        };
        let message = format!("the action `{name}` is not generated: {cause}");
        problems.push(Problem::new(Severity::Blocked, owner.setting.join(&["type"]), message, help));
    }
    (actions, problems)
}
