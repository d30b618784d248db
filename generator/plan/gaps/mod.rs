//! Finds what in a spec blocks or degrades a Terraform resource. Each rule is a file in `rules/`.

mod bodies;
mod context;
mod cost;
mod enums;
mod examples;
mod finding;
mod gap;
mod issue;
mod marks;
mod packages;
mod reference;
mod release;
mod required;
mod rule;
mod rules;
mod run;
mod search;
mod target;
#[cfg(test)]
mod testing;
mod traffic;
mod undeclared;
mod usage;
mod view;
mod words;

use std::sync::Arc;

pub use cost::{Cost, Level, Severity, Support};
pub use finding::Finding;
pub use gap::Gap;
pub use issue::draft_issue;
pub use reference::describe;
pub use rule::Rule;
pub use rules::RULES;
pub use search::{Query, Versions};
pub use target::Target;
pub use traffic::{Exchange, Traffic};
pub use view::view;

use crate::knowledge::{Knowledge, Resolved};
use crate::spec::model::Api;
use crate::spec::read::Specs;
use context::Context;

pub fn rule(id: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.id.eq_ignore_ascii_case(id))
}

/// The gaps of at least this severity that `api` shows by itself, without its examples or a plan.
pub fn check(api: &Arc<Api>, least: Severity) -> Vec<Gap> {
    check_with(api, &Knowledge::specs_only().resolve_all(api), least)
}

/// As [`check`], for a caller that has resolved each of `api.resources`, in the same order.
pub fn check_with(api: &Api, resolved: &[Resolved], least: Severity) -> Vec<Gap> {
    Context::new(api, resolved).gaps(least)
}

/// Whether any rule finds the gap with this fingerprint in `api` or its examples.
pub fn has(specs: &Specs, knowledge: &Knowledge, api: &Arc<Api>, fingerprint: &str) -> bool {
    let resolved = knowledge.resolve_all(api);
    let mut context = Context::new(api, &resolved);
    let is_found = |context: &Context| context.gaps(Severity::Note).iter().any(|gap| gap.fingerprint() == fingerprint);
    is_found(&context) || {
        context.study(specs, |_| true);
        is_found(&context)
    }
}

/// How well each of `api.resources` is supported, given each as resolved, in the same order.
pub fn support(api: &Api, resolved: &[Resolved]) -> Vec<Support> {
    Context::new(api, resolved).support()
}
