//! The arguments that make up a resource's ID, matched with the fields of the SDK's ID.

use heck::ToUpperCamelCase;

use crate::azurerm::Refusal;
use crate::azurerm::sdk::{Binding, IdType, Query};
use crate::plan::{Attribute, ResourcePlan, Role, snake};
use crate::spec::model::Segment;

pub struct Address<'a> {
    /// `name` first.
    pub arguments: Vec<IdArgument<'a>>,
    /// What the ID's constructor takes, each with the enum that it must be converted to.
    pub parts: Vec<(IdValue, Option<&'a str>)>,
}

pub enum IdValue {
    /// A field of the parent's ID.
    Inherited(String),
    Fixed(String),
    Subscription,
    /// By its name in the typed model.
    Argument(String),
}

pub struct IdArgument<'a> {
    pub name: String,
    pub go_name: String,
    pub kind: IdKind<'a>,
    /// The fields of the ID that it stands for: one, unless it is the parent's ID.
    pub fields: Vec<String>,
    pub enumeration: Option<&'a str>,
    pub description: String,
}

#[derive(Clone, Copy)]
pub enum IdKind<'a> {
    Segment(Option<&'a Attribute>),
    Group,
    Scope,
    Parent(&'a IdType),
}

impl<'a> Address<'a> {
    pub fn new(plan: &'a ResourcePlan, query: &Query, binding: &'a Binding) -> Result<Self, Refusal> {
        let (id, endpoint) = (&binding.id, &query.endpoint);
        let parent = binding.parent.as_ref().filter(|parent| !parent.has_scope() || parent.segments().len() > 1);
        let parent_segments = parent.map(IdType::segments).unwrap_or_default();
        let (mut arguments, mut parts, mut inherited) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (own, spec)) in id.segments().iter().zip(&endpoint.path.segments).enumerate() {
            let Segment::Parameter(field) = own else { continue };
            let (is_scope, field) = field.strip_prefix('+').map_or((false, field.as_str()), |field| (true, field));
            let enumeration = id.enums.get(field).map(String::as_str);
            if let Some(Segment::Parameter(above)) = parent_segments.get(index) {
                parts.push((IdValue::Inherited(above.trim_start_matches('+').to_owned()), enumeration));
                inherited.push(field.to_owned());
                continue;
            }
            let parameter = match endpoint.spelled(spec) {
                Segment::Parameter(name) => name.to_string(),
                Segment::Literal(text) => {
                    parts.push((IdValue::Fixed(text.to_string()), enumeration));
                    continue;
                }
            };
            let placeholder = plan.id.placeholders.iter().find(|placeholder| placeholder.parameter == parameter);
            let (name, kind) = match placeholder.ok_or(Refusal::IdParameter(parameter))?.name.as_str() {
                "subscription_id" => {
                    parts.push((IdValue::Subscription, None));
                    continue;
                }
                _ if is_scope => ("scope", IdKind::Scope),
                name @ "resource_group_name" => (name, IdKind::Group),
                name => (name, IdKind::Segment(plan.root().attribute(name).filter(|it| it.role == Role::IdPart))),
            };
            let argument = IdArgument { enumeration, ..IdArgument::new(name, kind, vec![field.to_owned()]) };
            parts.push((IdValue::Argument(argument.go_name.clone()), enumeration));
            arguments.push(argument);
        }
        if let Some(parent) = parent {
            let name = binding.parent_argument.clone().unwrap_or_else(|| parent_argument(parent));
            arguments.push(IdArgument::new(&name, IdKind::Parent(parent), inherited));
        }
        arguments.sort_by_key(|argument| (argument.name != "name", !matches!(argument.kind, IdKind::Group)));
        Ok(Self { arguments, parts })
    }

    /// The argument that holds the parent's ID, and that ID's type.
    pub fn parent(&self) -> Option<(&IdArgument<'a>, &'a IdType)> {
        self.arguments.iter().find_map(|argument| match argument.kind {
            IdKind::Parent(id) => Some((argument, id)),
            _ => None,
        })
    }
}

/// What the SDK suggests for the argument that takes this ID.
pub fn parent_argument(parent: &IdType) -> String {
    snake(parent.name.rsplit('.').next().unwrap_or_default())
}

impl<'a> IdArgument<'a> {
    fn new(name: &str, kind: IdKind<'a>, fields: Vec<String>) -> Self {
        let description = match kind {
            IdKind::Segment(Some(attribute)) => attribute.description.to_string(),
            IdKind::Segment(None) => format!("The {}.", name.replace('_', " ")),
            IdKind::Group => "The name of the Resource Group in which it should exist.".to_owned(),
            IdKind::Scope => "The ID of the scope that it applies to.".to_owned(),
            IdKind::Parent(_) => {
                format!("The ID of the {} that it belongs to.", name.trim_end_matches("_id").replace('_', " "))
            }
        };
        Self {
            name: name.to_owned(),
            go_name: name.to_upper_camel_case(),
            kind,
            fields,
            enumeration: None,
            description,
        }
    }
}
