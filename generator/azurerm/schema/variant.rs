//! A type whose body, or whose `properties`, is a union gives a resource for each variant.

use std::borrow::Cow;

use itertools::Itertools;

use super::select::{TERRAFORM_NAMES, joined};
use crate::azurerm::sdk::{Binding, GoType, Hop};
use crate::azurerm::{Refusal, Warning};
use crate::plan::{Attribute, Presence, ResourcePlan, Role, snake};
use crate::spec::model::{PropertyPath, Step};

/// The plan of one resource: the type's own, or one variant's.
pub struct Form<'a> {
    pub plan: Cow<'a, ResourcePlan>,
    /// The discriminator, and this variant's value of it.
    pub tag: Option<(PropertyPath, String)>,
    /// The keys that it had to leave out.
    keys: Vec<Attribute>,
}

/// How the SDK holds a variant.
#[derive(Debug, Clone)]
pub struct Variant {
    pub tag: PropertyPath,
    pub value: String,
    /// The field of the model that has the union. `None` if the model itself is the union.
    pub holder: Option<Hop>,
    /// The union in replies, and the variant's struct. `None` if they have a plain struct.
    pub reply: Option<(GoType, GoType)>,
}

/// The discriminator that splits the type, if it has one at the top of the body or of a member of it.
pub(super) fn discriminator(plan: &ResourcePlan) -> Option<&PropertyPath> {
    let splits = |it: &&Attribute| matches!(it.role, Role::Variant(_)) && it.presence != Presence::Computed;
    let paths = plan.root().attributes.iter().filter(splits).map(|attribute| &attribute.path);
    paths.min_by_key(|path| path.0.len()).filter(|path| path.0.len() <= 2)
}

impl<'a> Form<'a> {
    pub fn all(plan: &'a ResourcePlan) -> Vec<Self> {
        let Some(tag) = discriminator(plan) else {
            return vec![Self { plan: Cow::Borrowed(plan), tag: None, keys: Vec::new() }];
        };
        let variants = plan.root().attributes.iter().filter(|attribute| attribute.path == *tag);
        variants.filter_map(|variant| Self::of_variant(plan, variant)).collect()
    }

    /// The variant's attributes take the place of the union.
    fn of_variant(whole: &ResourcePlan, variant: &Attribute) -> Option<Self> {
        let Role::Variant(value) = &variant.role else { return None };
        let (mut plan, own, base) = (whole.clone(), &whole[variant.kind.object()?], variant.path.parent());
        let root = &mut plan.objects[0];
        root.attributes.retain(|attribute| attribute.path != variant.path);
        for attribute in &own.attributes {
            let is_taken =
                TERRAFORM_NAMES.contains(&attribute.name.as_str()) || root.attribute(&attribute.name).is_some();
            let name = if is_taken { format!("{}_{}", whole.noun, attribute.name) } else { attribute.name.clone() };
            root.attributes.push(Attribute { name, path: joined(&base, &attribute.path), ..attribute.clone() });
        }
        root.constants.extend(own.constants.iter().map(|(path, value)| (joined(&base, path), value.clone())));
        root.constants.push((variant.path.clone(), value.as_str().into()));

        // A key's functions work on the whole model, and can't look inside an interface.
        let is_inside = |it: &mut Attribute| matches!(it.role, Role::Key(_)) && !base.0.is_empty();
        let keys = root.attributes.extract_if(.., is_inside).collect();
        Some(Self { plan: Cow::Owned(plan), tag: Some((variant.path.clone(), value.clone())), keys })
    }

    pub fn value(&self) -> Option<&str> {
        self.tag.as_ref().map(|(_, value)| value.as_str())
    }

    /// The resource's name, given the type's.
    pub fn name(&self, of_type: &str) -> String {
        self.value().map_or_else(|| of_type.to_owned(), |value| format!("{of_type}_{}", snake(value)))
    }

    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.keys.iter().map(|key| Warning::LeftOut { name: key.name.clone(), cause: Refusal::KeyInVariant })
    }

    /// The binding with the variant's structs in place of the union's interfaces.
    pub fn bind<'b>(&self, whole: &'b Binding) -> Result<(Cow<'b, Binding>, Option<Variant>), Refusal> {
        let Some((tag, value)) = self.tag.clone() else { return Ok((Cow::Borrowed(whole), None)) };
        if self.keys.iter().any(|key| key.presence == Presence::Required) {
            return Err(Refusal::KeyInVariant);
        }
        let (mut binding, base) = (whole.clone(), tag.parent());
        let narrow = |root: &Option<GoType>| {
            let route = root.as_ref().and_then(|root| whole.models.route(root, &base.0));
            let held = route.and_then(|route| route.last().map(|hop| hop.go_type.clone()).or_else(|| root.clone()));
            let Some((variants, union)) = held.and_then(|held| Some((whole.variants.get(held.local()?)?, held))) else {
                return Ok(None);
            };
            let found = variants.iter().find(|(own, _)| own.eq_ignore_ascii_case(&value));
            found.map(|(_, own)| Some((union, own.clone()))).ok_or_else(|| Refusal::NoVariant(value.clone()))
        };
        let (request, reply) = (narrow(&whole.create.body)?, narrow(&whole.read.reply)?);
        let mut holder = None;
        match &base.0[..] {
            [Step::Field(member)] if request.is_some() || reply.is_some() => {
                let (_, own) =
                    request.filter(|it| Some(it) == reply.as_ref()).ok_or(Refusal::UnreadVariant(tag.clone()))?;
                for root in whole.create.body.iter().chain(&whole.read.reply).filter_map(GoType::local).unique() {
                    let fields = binding.models.structs.get_mut(root).into_iter().flatten();
                    for (_, hop) in fields.filter(|(json, _)| json.eq_ignore_ascii_case(member)) {
                        hop.go_type = own.clone();
                        holder = Some(hop.clone());
                    }
                }
            }
            _ => {
                binding.create.body = request.map(|(_, own)| own).or(binding.create.body);
                binding.read.reply = reply.clone().map(|(_, own)| own).or(binding.read.reply);
            }
        }
        Ok((Cow::Owned(binding), Some(Variant { tag, value, holder, reply })))
    }
}
