//! Tells settings and containers from ordinary resources, by their shape.

use super::body::PROPERTIES;
use super::{IdPlan, id, names};
use crate::knowledge::Knowledge;
use crate::spec::model::{Api, Method, Parameter, PathTemplate, Resource, ResourcePath, Segment};

/// Members of a reply that describe a value which the service already has.
const DESCRIBES_A_VALUE: [&str; 2] = ["defaultValue", "allowedValues"];
/// The last words of collections whose members nobody makes.
const KINDS_OF_SETTING: [&str; 4] = ["settings", "configurations", "configs", "quotas"];

/// Whether it may exist as soon as its parent does: by a fact, else by its shape.
pub fn is_setting(knowledge: &Knowledge, resource: &Resource) -> bool {
    let (api, path) = (resource.api(), &resource.path);
    let by_shape = || id::plan(api, path).is_ok_and(|id| looks_like_a_setting(api, path, &id));
    knowledge.facts(&resource.name, &api.version).is_setting().unwrap_or_else(by_shape)
}

pub fn looks_like_a_setting(api: &Api, path: &ResourcePath, id: &IdPlan) -> bool {
    let Some(name) = id.placeholders.iter().find(|placeholder| placeholder.name == id::NAME) else { return true };
    path.put.path_parameter(&name.parameter).is_some_and(|name| is_predetermined(api, name))
        || (only_updates(path) && !is_deployed(api, path))
        || (path.delete.is_none() && (describes_a_value(api, path) || is_called_a_setting(path)))
}

/// Whether the service chooses the name: from a list, or by a pattern that only one word matches.
fn is_predetermined(api: &Api, name: &Parameter) -> bool {
    let schema = &api[name.schema];
    let pattern = schema.constraints.as_ref().and_then(|limits| limits.pattern.as_deref());
    let word = pattern.map(|pattern| pattern.trim_matches(['^', '$', '(', ')']));
    schema.enumeration.is_some()
        || word.is_some_and(|word| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphabetic()))
}

fn only_updates(path: &ResourcePath) -> bool {
    let verb = path.put.id.as_deref().and_then(|id| id.rsplit('_').next()).unwrap_or_default().to_ascii_lowercase();
    verb.starts_with("update") && !verb.contains("create")
}

/// What needs a location is something that runs there, such as a scale set's machine.
fn is_deployed(api: &Api, path: &ResourcePath) -> bool {
    path.put_body().and_then(|body| api[body].property("location")).is_some_and(|location| location.required)
}

fn describes_a_value(api: &Api, path: &ResourcePath) -> bool {
    let properties = path.get_body().and_then(|body| api[body].property(PROPERTIES));
    let members = properties.iter().flat_map(|properties| api[properties.schema].properties());
    members.into_iter().any(|member| member.read_only && DESCRIBES_A_VALUE.contains(&member.name.as_str()))
}

fn is_called_a_setting(path: &ResourcePath) -> bool {
    let collection = path.template.segments.iter().rev().find_map(Segment::as_literal).map(names::snake);
    collection.is_some_and(|words| words.rsplit('_').next().is_some_and(|last| KINDS_OF_SETTING.contains(&last)))
}

/// Whether it is a scope that any service's resources lie in, which lists them under `/resources`.
pub fn is_container(api: &Api, path: &ResourcePath) -> bool {
    let own = &path.template.segments;
    let lists_it = |list: &PathTemplate| {
        let same = |(a, b): (&Segment, &Segment)| a.as_literal().map_or(b.as_literal().is_none(), |text| b.is(text));
        list.segments.split_last().is_some_and(|(last, scope)| {
            last.is("resources") && scope.len() == own.len() && scope.iter().zip(own).all(same)
        })
    };
    path.delete.is_some()
        && !own.iter().any(|segment| segment.is("providers"))
        && api.operations.iter().any(|operation| operation.method == Method::Get && lists_it(&operation.path))
}
