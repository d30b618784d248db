//! Whether a request holds what its case does.

use serde_json::Value;

use super::case::{Case, Kind};
use crate::plan::Role;
use crate::plan::example::invent;
use crate::project::verify::request::{describe, lost};
use crate::spec::model::PropertyPath;

/// What `sent` lacks or has changed, if anything.
pub fn difference(case: &Case, sent: &Value) -> Option<String> {
    let mut lost = case.request.map(|request| lost(case.plan, request, sent)).unwrap_or_default();
    if case.kind == Kind::Blocks {
        let replaced = replaced_paths(case);
        lost.retain(|path| !replaced.iter().any(|start| path.starts_with(start)));
        lost.extend(missing_blocks(case, sent));
    }
    describe(&lost)
}

/// Where the blocks take the place of what the example has.
fn replaced_paths(case: &Case) -> Vec<String> {
    let placed = case.plan.walk().into_iter().flat_map(|placed| {
        let base = PropertyPath(placed.path.0[..placed.path.0.len() - placed.attribute.path.0.len()].to_vec());
        let paths = match &placed.attribute.role {
            Role::Identity(_) => vec![&placed.attribute.path],
            Role::Key(block) => {
                let settings = placed.attribute.kind.object().into_iter().flat_map(|id| &case.plan[id].attributes);
                let switches = block.switch.iter().chain(block.identity.iter().flat_map(|found| &found.selector));
                let paths = settings.map(|setting| &setting.path).chain(switches.map(|switch| &switch.path));
                paths.chain(block.form.paths()).filter(|path| !path.0.is_empty()).collect()
            }
            _ => Vec::new(),
        };
        paths.into_iter().map(move |path| PropertyPath([&base.0[..], &path.0[..]].concat()).to_string())
    });
    placed.collect()
}

/// The identity and the key must be somewhere in the request. The emulator has checked where.
fn missing_blocks(case: &Case, sent: &Value) -> impl Iterator<Item = String> {
    let text = sent.to_string().to_ascii_lowercase();
    let identity = case.instance.state.get("identity").filter(|_| case.plan.identity().is_some());
    let (system, user) = identity.and_then(|identity| identity["type"].as_str()).map(invent::kinds).unwrap_or_default();
    let expected = [
        (system, "system", "the system identity"),
        (user, invent::IDENTITY_ID, "the user-assigned identity"),
        (case.sets(|attribute| attribute.role == Role::KeyUrl), invent::VAULT_NAME, "the key"),
    ];
    let missing =
        expected.into_iter().filter(move |(is_set, mark, _)| *is_set && !text.contains(&mark.to_ascii_lowercase()));
    missing.map(|(.., what)| what.to_owned())
}
