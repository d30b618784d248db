//! A resource's ID, and the arguments that it is made of.

use rustc_hash::FxHashSet;

use super::{Attribute, IdPlan, Placeholder, Presence, Role, Type, Validator, names, values};
use crate::spec::model::{Api, Operation, ResourcePath, Segment, path_shape};

const SUBSCRIPTION: &str = "subscription_id";
const GROUP: &str = "resource_group_name";
pub const PARENT: &str = "parent_id";
pub const NAME: &str = "name";

/// Why a path gives no ID.
#[derive(Debug, thiserror::Error)]
pub enum NoId {
    #[error("a query string is needed to tell the resource from others at its path")]
    NeedsQuery,
    #[error("the path has no type and name")]
    TooShort,
    #[error("`{0}` cannot be a segment of an ID")]
    BadSegment(String),
    #[error("`{}` cannot be part of an ID's segment", .0.escape_debug())]
    BadCharacter(String),
}

pub fn plan(api: &Api, path: &ResourcePath) -> Result<IdPlan, NoId> {
    let segments = &path.template.segments;
    if path.template.query.is_some() {
        return Err(NoId::NeedsQuery);
    }
    if segments.len() < 2 {
        return Err(NoId::TooShort);
    }
    let own_start = own_start(path);
    let mut writer = Writer { api, put: &path.put, segments, placeholders: Vec::new(), taken: FxHashSet::default() };
    writer.taken.extend([NAME, PARENT, "id"].map(str::to_owned));
    let parent = writer.template(0, own_start)?;
    let own = writer.template(own_start, segments.len())?;
    Ok(IdPlan { parent, own, placeholders: writer.placeholders })
}

/// Whether `other` is only a special case of `path`, whose ID is `id`: one scope of any, with the same body.
pub fn reaches(id: &IdPlan, path: &ResourcePath, other: &ResourcePath) -> bool {
    let own =
        |path: &ResourcePath| path_shape(path.template.segments.get(path.first_type_segment..).unwrap_or_default());
    id.placeholders.first().is_some_and(|first| first.scope)
        && path.put_body() == other.put_body()
        && own(path) == own(other)
}

/// Where the parent's ID ends. A subscription or resource group is no parent: it has arguments of its own.
fn own_start(path: &ResourcePath) -> usize {
    let segments = &path.template.segments;
    let first = path.first_type_segment.min(segments.len());
    let last_pair = match (segments.len() - first, segments.last()) {
        (0..=2, _) => first,
        (count, _) if count % 2 == 0 => segments.len() - 2,
        (_, Some(Segment::Parameter(_))) => segments.len() - 3,
        _ => segments.len() - 1,
    };
    if last_pair > first {
        return last_pair;
    }
    let scope_end = if first >= 2 && segments[first - 2].is("providers") { first - 2 } else { first };
    match &segments[..scope_end] {
        [subscriptions, _] if subscriptions.is("subscriptions") => 0,
        [subscriptions, _, groups, _] if subscriptions.is("subscriptions") && groups.is("resourceGroups") => 0,
        _ => scope_end,
    }
}

struct Writer<'a> {
    api: &'a Api,
    put: &'a Operation,
    segments: &'a [Segment],
    placeholders: Vec<Placeholder>,
    taken: FxHashSet<String>,
}

impl<'a> Writer<'a> {
    fn template(&mut self, start: usize, end: usize) -> Result<String, NoId> {
        let mut template = String::new();
        for index in start..end {
            template.extend(["/", &self.segment(index)?]);
        }
        Ok(template)
    }

    fn segment(&mut self, index: usize) -> Result<String, NoId> {
        let text = match &self.segments[index] {
            Segment::Parameter(parameter) => {
                return self.fixed_value(parameter).map_or_else(|| Ok(self.placeholder(index, parameter)), literal);
            }
            Segment::Literal(text) => text,
        };
        match text.split_once('{').and_then(|(prefix, rest)| Some((prefix, rest.split_once('}')?))) {
            Some((prefix, (parameter, suffix))) => {
                Ok([affix(prefix)?, self.placeholder(index, parameter), affix(suffix)?].concat())
            }
            None => literal(text),
        }
    }

    /// A singleton's name may be written as a parameter that has one value.
    fn fixed_value(&self, parameter: &str) -> Option<&'a str> {
        let schema = &self.api[self.put.path_parameter(parameter)?.schema];
        match &schema.enumeration.as_ref()?.values[..] {
            [only] => only.as_str(),
            _ => None,
        }
    }

    fn placeholder(&mut self, index: usize, parameter: &str) -> String {
        let is_last = index + 1 == self.segments.len();
        let previous = index.checked_sub(1).map(|index| &self.segments[index]);
        let unencoded = self.put.path_parameter(parameter).is_some_and(|found| found.skip_url_encoding);
        let scope = !is_last && previous.is_none_or(|previous| unencoded && previous.as_literal().is_none());
        let wanted = match previous {
            Some(previous) if index == 1 && previous.is("subscriptions") => SUBSCRIPTION.to_owned(),
            Some(previous) if index == 3 && previous.is("resourceGroups") => GROUP.to_owned(),
            _ => names::identifier(names::snake(parameter), "part"),
        };
        let name = match is_last {
            true => NAME.to_owned(),
            false => names::distinct(&wanted, "parent", |name| self.taken.insert(name.to_owned())),
        };
        let text = [if scope { "{+" } else { "{" }, &name, "}"].concat();
        self.placeholders.push(Placeholder { name, parameter: parameter.to_owned(), scope });
        text
    }
}

pub fn literal(text: &str) -> Result<String, NoId> {
    if matches!(text, "" | "." | "..") {
        return Err(NoId::BadSegment(text.to_owned()));
    }
    let keywords = ["subscriptions", "resourceGroups", "providers"];
    affix(keywords.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(text)).unwrap_or(text))
}

fn affix(text: &str) -> Result<String, NoId> {
    match text.contains(|c: char| c.is_control() || matches!(c, '{' | '}' | '/' | '\\' | '?' | '#')) {
        true => Err(NoId::BadCharacter(text.to_owned())),
        false => Ok(text.to_owned()),
    }
}

/// `id`, then the arguments. `parent` names the one that takes the parent's ID.
pub fn attributes(api: &Api, id: &IdPlan, create: &Operation, parent: &str, noun: &str) -> Vec<Attribute> {
    let noun = noun.replace('_', " ");
    let part = |name: &str, description: String| Attribute {
        role: Role::IdPart,
        description: description.into(),
        force_new: true,
        ..Attribute::new(name, Type::String, Presence::Required, create.origin.clone())
    };
    let mut attributes = vec![exported("id", format!("The ID of the {noun}."), create)];
    let own = id.placeholders.iter().rev().filter(|placeholder| placeholder.is_in(&id.own));
    for placeholder in own.filter(|placeholder| placeholder.name != SUBSCRIPTION) {
        let mut attribute = part(&placeholder.name, format!("The name of the {noun}."));
        if let Some(parameter) = create.path_parameter(&placeholder.parameter) {
            attribute.origin = parameter.origin.clone();
            attribute.schema = Some(parameter.schema);
            if api[parameter.schema].is_string() {
                attribute.validators = values::validators(api, parameter.schema);
            }
            if !parameter.description.is_empty() {
                attribute.description = parameter.description.clone();
            }
        }
        if placeholder.name == GROUP {
            // Each service describes and constrains it in its own way, but the rules are the resource manager's.
            attribute.description = format!("The name of the resource group that holds the {noun}.").into();
            attribute.validators = vec![Validator::MinLength(1), Validator::MaxLength(90)];
        }
        attributes.push(attribute);
    }
    if !id.parent.is_empty() {
        let description = match id.placeholders.first() {
            Some(first) if first.scope && id.parent.matches('/').count() == 1 => {
                format!("The ID of the scope that the {noun} applies to.")
            }
            _ => format!("The ID of the parent of the {noun}: `{}`.", id.parent.replace("{+", "{")),
        };
        attributes.push(part(parent, description));
    }
    attributes
}

pub fn exported(name: &str, description: String, create: &Operation) -> Attribute {
    let attribute = Attribute::new(name, Type::String, Presence::Computed, create.origin.clone());
    Attribute { role: Role::Id, description: description.into(), ..attribute }
}

impl IdPlan {
    pub fn template(&self) -> String {
        [self.parent.as_str(), &self.own].concat()
    }

    /// The template of the parent's ID without the fixed names at its end, such as `/blobServices/default`.
    pub fn short_parent(&self) -> &str {
        let (start, fixed) = self.parent.split_at(self.parent.rfind('}').map_or(0, |end| end + 1));
        let is_child = fixed.starts_with('/') && fixed.matches('/').count() % 2 == 0 && !fixed.contains("/providers/");
        if is_child && !start.is_empty() { start } else { &self.parent }
    }
}

impl Placeholder {
    pub fn is_in(&self, template: &str) -> bool {
        template.contains(&format!("{{{}{}}}", if self.scope { "+" } else { "" }, self.name))
    }
}
