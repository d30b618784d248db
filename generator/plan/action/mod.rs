//! A resource's POST actions that only read, such as `listKeys`. Each is a data source and an ephemeral resource.

mod objects;
mod reading;

use std::sync::Arc;

use itertools::Itertools;

use super::{
    Attribute, IdPlan, Operations, Placeholder, Presence, ResourcePlan, Role, Type, id, names, resource_name, values,
};
use crate::spec::model::{Api, Method, Operation, Parameter, ParameterLocation, ResourcePath, Segment};

#[derive(Debug, Clone)]
pub struct ActionPlan {
    /// What follows its resource's name in its own: `list_keys`.
    pub suffix: String,
    /// In a resource's form, so that models, examples and pages are made the same way. Its parent is the resource,
    /// its `create` and `read` are the POST, and its results are the attributes that are computed.
    pub plan: ResourcePlan,
    /// The whole reply is the attribute `value`.
    pub is_one_value: bool,
}

impl ActionPlan {
    pub fn operation(&self) -> &Operation {
        &self.plan.operations.create
    }
}

/// Sorted by name.
pub fn actions(resource: &ResourcePlan) -> Vec<ActionPlan> {
    let api = &*resource.api;
    let own = api.resource(&resource.type_name).into_iter().flat_map(|found| found.paths());
    let Some(own) = own.into_iter().find(|path| Arc::ptr_eq(&path.put, &resource.operations.create)) else {
        return Vec::new();
    };
    let posts = api.operations.iter().filter(|operation| operation.method == Method::Post);
    let found = posts.filter_map(|post| Some((post, rest_of(api, own, post)?)));
    let found = found.filter(|(post, rest)| is_usable(api, post, rest) && !is_of_a_child(api, own, post));
    let mut actions: Vec<ActionPlan> = Vec::new();
    // Of two with one last segment, the nearer has the short name.
    for (post, rest) in found.sorted_by_key(|(_, rest)| rest.len()) {
        let is_free = |suffix: &String| actions.iter().all(|other| other.suffix != *suffix);
        let suffix = suffixes(api, post, rest).into_iter().find(is_free);
        actions.extend(suffix.and_then(|suffix| plan(resource, post, rest, suffix)));
    }
    actions.sort_by(|a, b| a.suffix.cmp(&b.suffix));
    actions
}

/// The segments of the POST's path that follow the resource's ID.
fn rest_of<'a>(api: &Api, own: &ResourcePath, post: &'a Operation) -> Option<&'a [Segment]> {
    let (start, rest) = post.path.segments.split_at_checked(own.template.segments.len())?;
    let is_same = |(ours, theirs): (&Segment, &Segment)| match (ours, theirs) {
        (Segment::Parameter(_), Segment::Parameter(_)) => true,
        (Segment::Literal(_), Segment::Literal(text)) => ours.is(text),
        (Segment::Literal(_), Segment::Parameter(name)) => values_of(api, post, name).any(|value| ours.is(value)),
        (Segment::Parameter(name), Segment::Literal(_)) => {
            values_of(api, &own.put, name).exactly_one().is_ok_and(|only| theirs.is(only))
        }
    };
    (!rest.is_empty() && own.template.segments.iter().zip(start).all(is_same)).then_some(rest)
}

fn values_of<'a>(api: &'a Api, operation: &Operation, parameter: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let schema = operation.path_parameter(parameter).map(|parameter| &api[parameter.schema]);
    schema.into_iter().flat_map(|schema| schema.enum_strings())
}

/// The text of a segment that leaves no choice.
fn fixed<'a>(api: &'a Api, post: &Operation, segment: &'a Segment) -> Option<&'a str> {
    match segment {
        Segment::Literal(text) => Some(text),
        Segment::Parameter(name) => values_of(api, post, name).exactly_one().ok(),
    }
}

/// Whether it belongs to a child that can be a resource itself, or to another service's extension.
fn is_of_a_child(api: &Api, own: &ResourcePath, post: &Operation) -> bool {
    let depth = own.template.segments.len();
    let mut deeper = api.resources.iter().map(|other| &other.path).filter(|it| it.template.segments.len() > depth);
    post.path.segments[depth..].iter().any(|segment| segment.is("providers"))
        || deeper.any(|path| path.get.is_some() && rest_of(api, path, post).is_some())
}

fn is_usable(api: &Api, post: &Operation, rest: &[Segment]) -> bool {
    let is_json = |reply| api[reply].declared_type != Some("file") && api[reply].format.as_deref() != Some("binary");
    let is_usual = |name: &str| ["content-type", "accept"].iter().any(|usual| usual.eq_ignore_ascii_case(name));
    let is_plain = |text: &str| text.starts_with(char::is_alphanumeric) && id::literal(text).is_ok();
    rest.last().and_then(Segment::as_literal).is_some_and(|last| reading::only_reads(post, last))
        && rest.iter().filter_map(|segment| fixed(api, post, segment)).all(is_plain)
        && post.path.query.is_none()
        && post.success_schema().is_some_and(is_json)
        && post.body().is_none_or(|body| !body.required || !objects::is_one_value(api, body.schema))
        && post.parameters_in(ParameterLocation::Header).all(|header| !header.required || is_usual(&header.name))
}

/// The last segment where that says enough, then that with the segments before it.
fn suffixes(api: &Api, post: &Operation, rest: &[Segment]) -> Vec<String> {
    let texts = rest.iter().map(|segment| fixed(api, post, segment)).collect_vec();
    let last = reading::words(post, texts[texts.len() - 1].unwrap_or_default());
    let before = texts.iter().tuple_windows().filter_map(|(text, next)| match (*text)? {
        "default" => None,
        collection if next.is_none() => Some(resource_name::noun(collection)),
        text => Some(names::snake(text)),
    });
    let long = before.chain([last.clone()]).filter(|words| !words.is_empty()).join("_");
    let says_enough = !reading::is_bare_verb(&last) && texts.iter().all(Option::is_some);
    let suffixes = says_enough.then_some(last).into_iter().chain([long]);
    suffixes.map(|suffix| names::identifier(suffix, "action")).collect()
}

fn plan(resource: &ResourcePlan, post: &Arc<Operation>, rest: &[Segment], suffix: String) -> Option<ActionPlan> {
    let (api, reply) = (&resource.api, post.success_schema()?);
    let mut id = IdPlan { parent: resource.id.template(), own: String::new(), ..resource.id.clone() };
    let description = format!("The ID of the {}.", resource.noun.replace('_', " ")).into();
    let parent = Attribute::new(id::PARENT, Type::String, Presence::Required, post.origin.clone());
    let mut leading = vec![Attribute { role: Role::IdPart, description, ..parent }];
    for segment in rest {
        let text = match (fixed(api, post, segment), segment) {
            (None, Segment::Parameter(parameter)) => {
                let mut argument = argument(api, post.path_parameter(parameter)?, &leading, &id);
                (argument.role, argument.presence, argument.default) = (Role::IdPart, Presence::Required, None);
                let (name, parameter) = (argument.name.clone(), parameter.to_string());
                leading.push(argument);
                id.placeholders.push(Placeholder { name: name.clone(), parameter, scope: false });
                format!("{{{name}}}")
            }
            (text, _) => text?.to_owned(),
        };
        id.own.extend(["/", &text]);
    }
    for parameter in post.parameters_in(ParameterLocation::Query) {
        let plain = parameter.name.to_ascii_lowercase().replace(['$', '-'], "");
        if !["apiversion", "skiptoken", "continuationtoken"].contains(&plain.as_str()) {
            leading.push(argument(api, parameter, &leading, &id));
        }
    }

    let name = format!("{}_{suffix}", resource.name);
    let plan = ResourcePlan {
        objects: objects::plan(api, post, reply, &name, &leading),
        description: post.description.trim_start_matches("Description for ").into(),
        operations: Operations { create: post.clone(), read: post.clone(), update: None, delete: None },
        claims: Vec::new(),
        name,
        id,
        ..resource.clone()
    };
    Some(ActionPlan { suffix, plan, is_one_value: objects::is_one_value(api, reply) })
}

/// A parameter of the URL. It is text there, whatever its type.
fn argument(api: &Api, parameter: &Parameter, others: &[Attribute], id: &IdPlan) -> Attribute {
    let schema = &api[parameter.schema];
    let is_free = |name: &str| {
        !super::root::RESERVED.contains(&name)
            && others.iter().all(|other| other.name != name)
            && id.placeholders.iter().all(|other| other.name != name)
    };
    let name = names::distinct(&names::identifier(names::snake(&parameter.name), "request"), "request", is_free);
    let evident = schema.default.as_deref().and_then(|it| it.as_str()).or(schema.enum_strings().exactly_one().ok());
    let default = evident.filter(|_| parameter.required);
    let presence = if parameter.required && default.is_none() { Presence::Required } else { Presence::Optional };
    Attribute {
        role: Role::Parameter { method: Method::Post, name: parameter.name.to_string() },
        description: parameter.description.clone(),
        validators: if schema.is_string() { values::validators(api, parameter.schema) } else { Vec::new() },
        default: default.map(|text| Arc::new(text.into())),
        schema: Some(parameter.schema),
        ..Attribute::new(name, Type::String, presence, parameter.origin.clone())
    }
}
