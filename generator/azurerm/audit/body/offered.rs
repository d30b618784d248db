//! What one version of the specs says of the objects that a resource fills in.

use std::sync::Arc;

use arcstr::ArcStr;
use itertools::Itertools;

use super::usage::{Object, Usage};
use crate::spec::model::{Api, Enum, Property, Resource, Schema, SchemaId, Step};

/// Deeper than this, an object is taken to have something to set.
const MAX_DEPTH: usize = 3;

/// For each of a [`Usage`]'s objects, its description, if the version has one.
pub struct Offered(pub(super) Vec<Option<Described>>);

pub(super) struct Described {
    /// Those that the resource leaves out, and those with an enum.
    pub members: Vec<Member>,
    /// It has every member of the SDK's struct, so the two are about the same thing.
    pub agrees: bool,
    /// It has an `id` and `properties`, as a resource has.
    pub is_resource: bool,
    /// It is the body of a type of its own.
    pub is_other_resource: bool,
}

pub(super) struct Member {
    pub property: Arc<Property>,
    /// Its own, or its items'.
    pub enumeration: Option<Arc<Enum>>,
    /// False for what is read-only throughout, a discriminator, and a list of other resources.
    pub is_setting: bool,
    /// A base that many resources extend declares it.
    pub is_inherited: bool,
    /// That of its schema, which may say more than its own.
    pub type_description: ArcStr,
}

impl Member {
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.enumeration.iter().flat_map(|enumeration| &enumeration.values).filter_map(|value| value.as_str())
    }
}

impl Offered {
    pub fn read(usage: &Usage, resource: &Resource) -> Self {
        let api = resource.api();
        let bodies = resource.paths().filter_map(|path| path.put_body()).unique().collect_vec();
        Self(usage.objects.iter().map(|object| describe(api, &bodies, object)).collect())
    }

    /// The objects to judge. Another resource inside the body is a reference to it, or a child's short form.
    pub(super) fn objects<'o, 'a>(&'o self, usage: &'o Usage<'a>) -> Vec<(usize, &'o Object<'a>, &'o Described)> {
        let all = usage.objects.iter().zip(&self.0).enumerate();
        let mut all = all.filter_map(|(index, (object, it))| Some((index, object, it.as_ref()?))).collect_vec();
        let others = all.iter().filter(|(_, object, described)| {
            described.is_other_resource && object.builder.0.name == usage.subject.resource.name
        });
        let others = others.map(|(_, object, _)| object.path()).collect_vec();
        all.retain(|(_, object, _)| !others.iter().any(|other| object.path().starts_with(other)));
        all
    }

    pub(super) fn member(&self, object: usize, name: &str) -> Option<&Member> {
        self.0[object].as_ref()?.members.iter().find(|member| member.property.name.eq_ignore_ascii_case(name))
    }
}

fn describe(api: &Api, bodies: &[SchemaId], object: &Object) -> Option<Described> {
    let candidates = candidates(api, bodies, &object.path().0);
    let shared = |id: SchemaId| api[id].properties().iter().filter(|it| object.declares(&it.name)).count();
    let is_namesake =
        |id: SchemaId| api[id].name.as_ref().is_some_and(|name| is_named(name, &object.model.symbol.name));
    let best = match candidates[..] {
        [only] => only,
        _ => (candidates.iter().copied().find(|id| is_namesake(*id))).or_else(|| {
            // Without a name to go by, the members must leave no doubt.
            let fit = |id: &SchemaId| (shared(*id), std::cmp::Reverse(api[*id].properties().len()));
            candidates.iter().copied().max_set_by_key(fit).into_iter().exactly_one().ok()
        })?,
    };
    let schema = Some(&api[best]).filter(|_| shared(best) > 0)?;
    let discriminators = candidates.iter().filter_map(|id| api[*id].as_object()?.discriminator.as_ref());
    let discriminators = discriminators.map(|it| it.property.as_str()).collect_vec();
    let members = schema.properties().iter().filter_map(|property| {
        let element = element(api, property.schema);
        let enumeration = api[element].enumeration.clone();
        (enumeration.is_some() || !object.sets(&property.name)).then(|| {
            let is_setting = !property.read_only
                && !discriminators.contains(&property.name.as_str())
                && (element == property.schema || !is_other_resource(api, element))
                && has_setting(api, element, MAX_DEPTH);
            let is_inherited = property.origin.file != schema.origin.file
                || !property.origin.pointer.strip_prefix(&*schema.origin.pointer).is_some_and(|it| it.starts_with('/'));
            let type_description = api[element].description.clone();
            Member { property: property.clone(), enumeration, is_setting, is_inherited, type_description }
        })
    });
    Some(Described {
        members: members.collect(),
        agrees: shared(best) == object.model.members.len(),
        is_resource: is_resource(schema),
        is_other_resource: !object.path().0.is_empty() && is_other_resource(api, best),
    })
}

/// The schemas that an object at this path may have, through any variant.
fn candidates(api: &Api, bodies: &[SchemaId], steps: &[Step]) -> Vec<SchemaId> {
    let with_variants = |ids: Vec<SchemaId>| {
        let variants = |id: SchemaId| api[id].variants().iter().map(|variant| variant.schema);
        ids.into_iter().flat_map(|id| [id].into_iter().chain(variants(id))).sorted().dedup().collect_vec()
    };
    steps.iter().fold(with_variants(bodies.to_vec()), |ids, step| {
        let inner = ids.into_iter().filter_map(|id| match step {
            Step::Field(name) => {
                api[id].properties().iter().find(|it| it.name.eq_ignore_ascii_case(name)).map(|it| it.schema)
            }
            _ => api.schema_at(id, std::slice::from_ref(step)),
        });
        with_variants(inner.collect())
    })
}

fn is_named(definition: &str, model: &str) -> bool {
    let letters = definition.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase());
    letters.eq(model.chars().map(|letter| letter.to_ascii_lowercase()))
}

fn element(api: &Api, id: SchemaId) -> SchemaId {
    api[id].items().unwrap_or(id)
}

fn is_resource(schema: &Schema) -> bool {
    schema.property("id").is_some() && schema.property("properties").is_some()
}

/// Whether it is the body of a type of its own.
fn is_other_resource(api: &Api, id: SchemaId) -> bool {
    is_resource(&api[id]) && api.resources.iter().any(|other| other.path.put_body() == Some(id))
}

fn has_setting(api: &Api, id: SchemaId, depth: usize) -> bool {
    let schema = &api[element(api, id)];
    let is_setting = |property: &Arc<Property>| !property.read_only && has_setting(api, property.schema, depth - 1);
    !schema.read_only && (depth == 0 || schema.properties().is_empty() || schema.properties().iter().any(is_setting))
}
