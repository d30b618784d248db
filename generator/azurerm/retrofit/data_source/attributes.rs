//! A resource's arguments and attributes as fields of a data source, with the same names and shapes.

use heck::ToUpperCamelCase;
use itertools::Itertools;

use crate::azurerm::arguments::{Argument, Behaviour, Flow, Phase, ROOT};
use crate::azurerm::retrofit::blocks::{self, member};
use crate::azurerm::retrofit::conversion::positions;
use crate::azurerm::retrofit::docs::Page;
use crate::azurerm::retrofit::entry::exported;
use crate::azurerm::retrofit::job::Job;
use crate::azurerm::retrofit::offer::Offer;
use crate::azurerm::schema::{Block, Field, Kind, Scalar, holds};
use crate::azurerm::sdk::{GoType, Models, leaf};
use crate::plan::{Attribute, Presence, Type};
use crate::spec::model::{Origin, PropertyPath, Step};

pub struct Attributes<'s, 'a> {
    pub job: &'s Job<'a>,
    pub models: &'s Models,
    pub code: &'s Behaviour,
    pub root: blocks::Block<'a>,
    /// The resource's.
    pub page: Page,
    pub identity: Option<&'s (Offer, Attribute)>,
}

impl<'s> Attributes<'s, '_> {
    /// The members of a block that the resource reads from Azure, and that are no secret.
    pub fn inside(&self, block: usize) -> impl Iterator<Item = &'s Argument> {
        let code = self.code;
        let members = code.arguments[block].children.iter().map(|index| &code.arguments[*index]);
        members.filter(|it| !it.sensitive && !it.is_deprecated && it.url.is_none() && is_read(code, it))
    }

    /// Whether every configuration of the resource has this text, number or flag.
    pub fn is_required_value(&self, name: &str) -> bool {
        let argument = self.code.child(ROOT, name).map(|index| &self.code.arguments[index]);
        argument.is_some_and(|it| it.required && !it.is_list && !it.is_map)
    }

    fn path_of(&self, argument: &Argument) -> Option<PropertyPath> {
        let mut path =
            argument.target.as_ref().filter(|it| it.type_name == self.job.sdk.mapping.type_name)?.path.clone();
        path.0.pop_if(|last| matches!(last, Step::Item | Step::MapValue));
        Some(path)
    }

    /// The object of the API that has an argument's property.
    pub fn parent_of(&self, argument: &Argument) -> Option<PropertyPath> {
        if argument.name == "identity" { Some(PropertyPath::default()) } else { Some(self.path_of(argument)?.parent()) }
    }

    /// Those that can be read from the struct `owner`, which is at `base`. Their Go names start with `name`.
    pub fn fields(
        &self,
        arguments: &[&Argument],
        name: &str,
        owner: &GoType,
        base: &PropertyPath,
        left_out: &mut Vec<String>,
    ) -> Vec<Field> {
        let fields = arguments.iter().filter_map(|argument| {
            let mut inner = Vec::new();
            let field = self.field(argument, name, owner, base, &mut inner);
            left_out.extend(if field.is_some() { inner } else { vec![argument.name.clone()] });
            field
        });
        fields
            .sorted_by_key(|field| (field.name() != "location", field.name() == "tags", field.name().to_owned()))
            .collect()
    }

    fn field(
        &self,
        argument: &Argument,
        name: &str,
        owner: &GoType,
        base: &PropertyPath,
        left_out: &mut Vec<String>,
    ) -> Option<Field> {
        let (models, address) = (self.models, argument.name.split('.').collect_vec());
        if argument.name == "identity" {
            let (offer, attribute) = self.identity?;
            return offer
                .field(self.job, name, attribute, [Some(owner); 2])
                .ok()
                .filter(|it| it.read.is_some())
                .map(exported);
        }
        let path = self.path_of(argument)?;
        let steps = path.0.strip_prefix(&base.0[..]).filter(|steps| !steps.is_empty())?;
        let is_union = self.job.models.route(owner, steps).is_some_and(|route| models.is_union(leaf(&route).value()));
        let route = models.route(owner, steps).filter(|_| !is_union)?;
        let (go_type, go_name) = (leaf(&route).value(), argument.own_name().to_upper_camel_case());
        let kind = if argument.is_block() {
            let (item, inner) = if let GoType::Slice(item) = go_type {
                (&**item, path.join(Step::Item))
            } else {
                (go_type, path.clone())
            };
            let members = self.inside(self.code.child(argument.parent, argument.own_name())?).collect_vec();
            let name = format!("{name}{go_name}");
            let fields = self.fields(&members, &name, item, &inner, left_out);
            let block = Block {
                model: format!("{name}Model"),
                name,
                repeated: item != go_type,
                fields,
                reply: Some(item.clone()),
                ..Block::default()
            };
            Kind::Block(Box::new(Some(block).filter(|block| !block.fields.is_empty() && !item.is_pointer())?))
        } else {
            self.kind(argument, &address, &path, go_type)?
        };
        let attribute = Attribute {
            description: self.page.meaning(&address).unwrap_or_default().into(),
            ..Attribute::new(argument.own_name(), Type::String, Presence::Computed, Origin::default())
        };
        Some(Field { go_name, read: Some(route), ..Field::new(attribute, kind) })
    }

    /// `None` unless the state has the property's value as it is, or as a flag.
    fn kind(&self, argument: &Argument, address: &[&str], path: &PropertyPath, go_type: &GoType) -> Option<Kind> {
        let (models, name) = (self.models, argument.own_name());
        let block = self.root.clone().descend(self.job, &address[..address.len() - 1]);
        let definition = block.and_then(|block| block.definitions(self.job, name).pop());
        let written = definition.and_then(|it| member(it, "Type")).and_then(|it| it.node.text().rsplit(".Type").next());
        let scalar = |go_type: &GoType| {
            let candidates = [Scalar::String, Scalar::Bool, Scalar::Float, Scalar::Int].into_iter();
            candidates
                .filter(|it| holds(models, go_type, *it))
                .find(|it| *it != Scalar::Float || go_type.is_builtin("float64"))
        };
        let links = argument.links.iter().filter(|link| link.phase == Phase::Read && link.flow > Flow::Decides);
        let is_own = |target: &PropertyPath| target.fields().eq(path.fields());
        // These are only put into their usual spelling.
        let is_respelled =
            ["location", "tags", "zones"].contains(&name) || name.ends_with("_id") || name.ends_with("_ids");
        let flows =
            links.map(|link| is_own(&link.target.path) && (link.flow == Flow::Copied || is_respelled)).collect_vec();
        let is_copy = !flows.is_empty() && flows.iter().all(|it| *it);
        let is_flag = written == Some("Bool") && name.ends_with("enabled");
        let disables = path.fields().next_back().is_some_and(|it| it.to_lowercase().contains("disable"));
        let is_plain = |item: &GoType| !item.is_pointer() && !item.is_builtin("int32");
        Some(match go_type {
            _ if is_flag && disables => Some(Kind::Negated).filter(|_| go_type.is_builtin("bool"))?,
            _ if is_flag && positions(models, go_type).is_some() => Kind::Scalar(Scalar::Bool),
            _ if !is_copy => return None,
            _ if name == "location" && go_type.is_builtin("string") => Kind::Location,
            GoType::Slice(item) if is_plain(item) && matches!(written, None | Some("List" | "Set")) => {
                Kind::List(scalar(item)?)
            }
            GoType::Map(item) if is_plain(item) && !models.is_enum(item) && matches!(written, None | Some("Map")) => {
                Kind::Map(scalar(item)?)
            }
            _ => Kind::Scalar(match (scalar(go_type)?, written) {
                (Scalar::Int | Scalar::Float, Some("Int")) => Scalar::Int,
                (Scalar::Int | Scalar::Float, Some("Float")) => Scalar::Float,
                (own @ Scalar::String, None | Some("String")) | (own @ Scalar::Bool, Some("Bool")) => own,
                _ => return None,
            }),
        })
    }
}

fn is_read(code: &Behaviour, argument: &Argument) -> bool {
    argument.links.iter().any(|link| link.phase == Phase::Read)
        || argument.children.iter().any(|it| is_read(code, &code.arguments[*it]))
}
