//! Finds the objects of a request body that are worth a close look, without expanding the rest.

use std::sync::Arc;

use super::words::{Folded, fold};
use crate::spec::model::{Api, Property, PropertyPath, Schema, SchemaId, Shape, Step};

/// No real body comes near these. They stop one whose schemas expand exponentially.
const MOST_VISITS: usize = 20_000;
const DEEPEST: usize = 48;

/// An object of a body, on the way to a site.
#[derive(Debug, Clone)]
pub struct Level<'a> {
    pub path: PropertyPath,
    pub schema: &'a Schema,
    /// The nearest property that leads here. `None` for the body itself.
    pub property: Option<&'a Property>,
}

/// A property with its place in the body.
#[derive(Debug, Clone)]
pub struct Field<'a> {
    pub path: PropertyPath,
    pub property: &'a Property,
    pub schema: &'a Schema,
    pub name: Folded,
}

/// An object, with the objects around it, outermost first.
#[derive(Debug, Clone)]
pub struct Site<'a> {
    pub api: &'a Api,
    pub outer: Vec<Level<'a>>,
    pub holder: Level<'a>,
}

impl<'a> Level<'a> {
    pub fn body(api: &'a Api, body: SchemaId) -> Self {
        Self { path: PropertyPath::default(), schema: &api[body], property: None }
    }

    pub fn name(&self) -> &'a str {
        self.property.map_or("", |property| &property.name)
    }

    /// Read-only ones included.
    pub fn all_fields(&self, api: &'a Api) -> impl Iterator<Item = Field<'a>> {
        self.schema.properties().iter().map(move |property| self.field(api, property))
    }

    /// Those that are objects, read-only ones included.
    pub fn objects(&self, api: &'a Api) -> impl Iterator<Item = Field<'a>> {
        let objects = self.schema.properties().iter().filter(|property| api[property.schema].as_object().is_some());
        objects.map(move |property| self.field(api, property))
    }

    /// Those that a request may set.
    pub fn fields(&self, api: &'a Api) -> impl Iterator<Item = Field<'a>> {
        self.all_fields(api).filter(|field| !field.property.read_only)
    }

    fn field(&self, api: &'a Api, property: &'a Property) -> Field<'a> {
        Field {
            path: self.path.field(&property.name),
            property,
            schema: &api[property.schema],
            name: fold(&property.name),
        }
    }
}

impl<'a> Field<'a> {
    pub fn inside(&self) -> Level<'a> {
        Level { path: self.path.clone(), schema: self.schema, property: Some(self.property) }
    }

    /// A string that takes any value.
    pub fn is_text(&self) -> bool {
        self.schema.is_string() && self.schema.enumeration.is_none()
    }

    pub fn description(&self) -> &'a str {
        &self.property.description
    }
}

impl<'a> Site<'a> {
    /// From the holder outwards.
    pub fn levels(&self) -> impl Iterator<Item = &Level<'a>> {
        std::iter::once(&self.holder).chain(self.outer.iter().rev())
    }
}

/// Knows which schemas of an API have, or lead to, a property of interest.
pub struct Sites<'a> {
    api: &'a Api,
    holds: Vec<bool>,
    leads: Vec<bool>,
}

impl<'a> Sites<'a> {
    /// `schemas` are those to look at, with all that lies inside them.
    pub fn new(api: &'a Api, schemas: &[SchemaId], is_of_interest: fn(&Schema, &Property, &Api) -> bool) -> Self {
        let mut holds = vec![false; api.schemas.len()];
        for &id in schemas {
            holds[id.0] = writable(&api[id]).any(|property| is_of_interest(&api[id], property, api));
        }
        let mut leads = holds.clone();
        let mut pending: Vec<SchemaId> = schemas.iter().copied().filter(|id| holds[id.0]).collect();
        if !pending.is_empty() {
            let edges = schemas.iter().flat_map(|&outer| api[outer].children().map(move |inner| (inner, outer)));
            let mut edges: Vec<_> = edges.filter(|(inner, _)| !is_scalar(&api[*inner])).collect();
            edges.sort_unstable();
            while let Some(inner) = pending.pop() {
                let first = edges.partition_point(|edge| edge.0 < inner);
                let outers = edges[first..].iter().take_while(|edge| edge.0 == inner).map(|edge| edge.1);
                pending.extend(outers.filter(|outer| !std::mem::replace(&mut leads[outer.0], true)));
            }
        }
        Self { api, holds, leads }
    }

    pub fn api(&self) -> &'a Api {
        self.api
    }

    /// The objects of interest that a request can set, and whether the search reached them all.
    pub fn within(&self, body: SchemaId) -> (Vec<Site<'a>>, bool) {
        let mut search = Search { sites: self, ancestors: Vec::new(), outer: Vec::new(), found: Vec::new(), visits: 0 };
        search.visit(body, PropertyPath::default(), None, None);
        (search.found, search.visits <= MOST_VISITS)
    }
}

struct Search<'s, 'a> {
    sites: &'s Sites<'a>,
    ancestors: Vec<SchemaId>,
    outer: Vec<Level<'a>>,
    found: Vec<Site<'a>>,
    visits: usize,
}

impl<'a> Search<'_, 'a> {
    /// `union` is set for a variant, whose inherited members were already seen in the union itself.
    fn visit(&mut self, id: SchemaId, path: PropertyPath, property: Option<&'a Property>, union: Option<&Schema>) {
        self.visits += if self.ancestors.len() < DEEPEST { 1 } else { MOST_VISITS };
        if self.visits > MOST_VISITS || self.ancestors.contains(&id) {
            return;
        }
        let Sites { api, holds, leads } = self.sites;
        let schema = &api[id];
        self.ancestors.push(id);
        let level = Level { path: path.clone(), schema, property };
        if holds[id.0] {
            self.found.push(Site { api, outer: self.outer.clone(), holder: level.clone() });
        }
        match &schema.shape {
            Shape::Array(items) if leads[items.0] => self.visit(*items, path.join(Step::Item), property, None),
            Shape::Object(object) => {
                for variant in schema.variants().iter().filter(|variant| union.is_none() && leads[variant.schema.0]) {
                    self.visit(variant.schema, path.join(Step::Variant(variant.value.clone())), property, Some(schema));
                }
                self.outer.push(level);
                let is_inherited = |member: &Property| {
                    union
                        .and_then(|union| union.property(&member.name))
                        .is_some_and(|base| base.schema == member.schema)
                };
                for member in writable(schema).filter(|member| leads[member.schema.0] && !is_inherited(member)) {
                    self.visit(member.schema, path.field(&member.name), Some(member), None);
                }
                if let Some(values) = object.additional.filter(|values| leads[values.0]) {
                    self.visit(values, path.join(Step::MapValue), property, None);
                }
                self.outer.pop();
            }
            _ => {}
        }
        self.ancestors.pop();
    }
}

fn writable(schema: &Schema) -> impl Iterator<Item = &Property> {
    schema.properties().iter().map(Arc::as_ref).filter(|property| !property.read_only)
}

fn is_scalar(schema: &Schema) -> bool {
    !matches!(schema.shape, Shape::Array(_) | Shape::Object(_))
}
