//! The one way to go from a schema to those inside it.

use rustc_hash::FxHashSet;

use super::{Api, Property, PropertyPath, Schema, SchemaId, Shape, Step, Variant};

/// A way from a schema to one directly inside it.
#[derive(Debug, Clone, Copy)]
pub enum Edge<'a> {
    Property(&'a Property),
    Item(SchemaId),
    MapValue(SchemaId),
    Variant(&'a Variant),
}

impl Edge<'_> {
    pub fn schema(self) -> SchemaId {
        match self {
            Self::Property(property) => property.schema,
            Self::Item(schema) | Self::MapValue(schema) => schema,
            Self::Variant(variant) => variant.schema,
        }
    }

    /// Whether a request can set what it leads to.
    pub fn is_writable(self) -> bool {
        !matches!(self, Self::Property(property) if property.read_only)
    }

    /// Where it leads in the JSON, from `path`. A variant is no level of the JSON.
    pub fn extend(self, path: &PropertyPath) -> PropertyPath {
        match self {
            Self::Property(property) => path.field(&property.name),
            Self::Item(_) => path.join(Step::Item),
            Self::MapValue(_) => path.join(Step::MapValue),
            Self::Variant(_) => path.clone(),
        }
    }
}

impl Schema {
    /// Its properties, then its items or map values, then its variants.
    pub fn edges(&self) -> impl Iterator<Item = Edge<'_>> {
        let contained = match &self.shape {
            Shape::Array(items) => Some(Edge::Item(*items)),
            Shape::Object(object) => object.additional.map(Edge::MapValue),
            _ => None,
        };
        let properties = self.properties().iter().map(|property| Edge::Property(property));
        properties.chain(contained).chain(self.variants().iter().map(Edge::Variant))
    }

    pub fn children(&self) -> impl Iterator<Item = SchemaId> {
        self.edges().map(Edge::schema)
    }

    /// What a member of this name is: a property, else one of a map's values.
    pub fn member(&self, name: &str) -> Option<Edge<'_>> {
        self.property(name).map(Edge::Property).or_else(|| self.as_object()?.additional.map(Edge::MapValue))
    }

    /// The way into a list, or into a map that has nothing but its values.
    pub fn contents(&self) -> Option<Edge<'_>> {
        match &self.shape {
            Shape::Array(items) => Some(Edge::Item(*items)),
            Shape::Object(object) if object.properties.is_empty() && self.variants().is_empty() => {
                object.additional.map(Edge::MapValue)
            }
            _ => None,
        }
    }

    pub fn items(&self) -> Option<SchemaId> {
        if let Shape::Array(items) = self.shape { Some(items) } else { None }
    }
}

impl Api {
    /// Where one step leads from a schema. A property that only variants have is looked for in each.
    pub fn step(&self, from: SchemaId, step: &Step) -> Option<Edge<'_>> {
        let schema = &self[from];
        match (step, &schema.shape) {
            (Step::Field(name), _) => {
                let in_variant = || schema.variants().iter().find_map(|variant| self[variant.schema].property(name));
                schema.property(name).or_else(in_variant).map(Edge::Property)
            }
            (Step::Item, Shape::Array(items)) => Some(Edge::Item(*items)),
            (Step::MapValue, Shape::Object(object)) => object.additional.map(Edge::MapValue),
            (Step::Variant(value), _) => schema.variants().iter().find(|it| it.value == *value).map(Edge::Variant),
            _ => None,
        }
    }

    /// The schema that a run of steps leads to.
    pub fn schema_at(&self, from: SchemaId, steps: &[Step]) -> Option<SchemaId> {
        steps.iter().try_fold(from, |schema, step| Some(self.step(schema, step)?.schema()))
    }

    /// Walks depth first, carrying a state such as a path. `follow` gives the state behind an edge, or `None` to
    /// stop there. Schemas can hold themselves, so `enter` must refuse what it has seen.
    pub fn walk<'a, S>(
        &'a self,
        roots: impl IntoIterator<Item = (SchemaId, S)>,
        mut enter: impl FnMut(SchemaId, &S) -> bool,
        mut follow: impl FnMut(&S, Edge<'a>) -> Option<S>,
    ) {
        let mut pending = Vec::from_iter(roots);
        while let Some((id, state)) = pending.pop() {
            if enter(id, &state) {
                pending.extend(self[id].edges().filter_map(|edge| Some((edge.schema(), follow(&state, edge)?))));
            }
        }
    }

    /// Walks two schemas side by side, passing over what they share. `visit` gets each pair once, and gives the
    /// pairs inside it that are to follow.
    pub fn walk_pairs<'a>(
        &'a self,
        roots: [SchemaId; 2],
        mut visit: impl FnMut(&'a Schema, &'a Schema) -> Vec<[SchemaId; 2]>,
    ) {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![roots]);
        while let Some(pair @ [one, other]) = pending.pop() {
            if one != other && seen.insert(pair) {
                let items = self[one].items().zip(self[other].items());
                pending.extend(items.map_or_else(|| visit(&self[one], &self[other]), |items| vec![items.into()]));
            }
        }
    }

    /// A list's items or a map's values. Of anything else, itself.
    pub fn element<'a>(&'a self, schema: &'a Schema) -> &'a Schema {
        schema.contents().map_or(schema, |edge| &self[edge.schema()])
    }

    /// The roots, and all that lies inside them.
    pub fn reachable(&self, roots: impl IntoIterator<Item = SchemaId>) -> FxHashSet<SchemaId> {
        let mut seen = FxHashSet::default();
        self.walk(roots.into_iter().map(|root| (root, ())), |id, _| seen.insert(id), |_, _| Some(()));
        seen
    }
}
