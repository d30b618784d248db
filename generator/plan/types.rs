//! Chooses the Terraform type of a value, and where to stop expanding it.

use super::body::{Position, Walker};
use super::draft::Draft;
use super::members::NESTED_RESERVED;
use super::{NoteKind, Type, embedded};
use crate::spec::model::{Property, Schema, SchemaId, Shape, Step};

/// Lists and maps in a row, beyond which a value is JSON. An array may be its own item.
const DEEPEST_COLLECTION: usize = 4;

impl Walker<'_> {
    /// `None` for an object that has no attribute left.
    pub(super) fn value_type(&mut self, position: &Position, property: &Property) -> Option<Type> {
        self.element_type(position, 0).unwrap_or_else(|(kind, detail)| {
            self.findings.note(kind, &position.path, &property.origin, detail);
            Some(Type::Json)
        })
    }

    /// The error says why the whole value is JSON.
    fn element_type(&mut self, position: &Position, collections: usize) -> Result<Option<Type>, (NoteKind, String)> {
        let api = self.bodies.api;
        let schema = &api[position.schema];
        let kind = match &schema.shape {
            Shape::Boolean => Type::Bool,
            Shape::Integer => Type::Integer,
            Shape::Number => Type::Number,
            Shape::String => Type::String,
            Shape::Unresolved => return Err((NoteKind::Unresolved, "its `$ref` leads nowhere".to_owned())),
            _ if schema.is_free_form() => {
                return Err((NoteKind::FreeForm, "the spec doesn't say what it holds".to_owned()));
            }
            _ => match contained(schema) {
                Some(_) if collections == DEEPEST_COLLECTION => return Err(nested_collections()),
                Some((step, element)) => {
                    let collect = if step == Step::Item { Type::List } else { Type::Map };
                    let reply = position.reply.and_then(|reply| contained(&api[reply])).map(|(_, element)| element);
                    let element = self.element_type(&position.inner(step, element, reply), collections + 1)?;
                    return Ok(element.map(|element| collect(Box::new(element))));
                }
                None => return self.object_type(position, collections),
            },
        };
        Ok(Some(kind))
    }

    fn object_type(&mut self, position: &Position, collections: usize) -> Result<Option<Type>, (NoteKind, String)> {
        let api = self.bodies.api;
        let schema = &api[position.schema];
        let repeated = self.ancestors.contains(&position.schema);
        let may_be_id = !self.usage.includes_inside(&position.path);
        if may_be_id && embedded::is_pointer(api, schema) && !self.has_key_field(&position.path) {
            return Ok(Some(Type::Reference));
        }
        if may_be_id && self.embedded.is_resource(position.schema, schema, position.computed, repeated) {
            let detail = format!("{} is a resource of its own", label(schema));
            self.findings.note(NoteKind::EmbeddedResource, &position.path, &schema.origin, detail);
            return Ok(Some(Type::Reference));
        }
        if repeated {
            return Err((NoteKind::Recursion, format!("{} contains itself", label(schema))));
        }
        if collections > 1 {
            return Err(nested_collections());
        }
        if position.path.0.len() > self.depth_limit {
            return Err((
                NoteKind::TooLarge,
                "the resource would be too large or too deep with its attributes".to_owned(),
            ));
        }
        self.depth = self.depth.max(position.path.0.len());
        let mut draft = Draft::default();
        self.members(position, &mut draft);
        self.key_blocks(position, &mut draft);
        let object = draft.finish(Some(position.schema), &position.noun, NESTED_RESERVED);
        Ok((!object.attributes.is_empty()).then(|| Type::Object(self.objects.share(object))))
    }

    pub(super) fn can_flatten(&self, position: &Position) -> bool {
        let schema = &self.bodies.api[position.schema];
        let has_members = !schema.properties().is_empty() || !schema.variants().is_empty();
        has_members && !self.ancestors.contains(&position.schema) && position.path.0.len() <= self.depth_limit
    }
}

/// The items of a list, or the values of a map.
fn contained(schema: &Schema) -> Option<(Step, SchemaId)> {
    let edge = schema.contents()?;
    Some((if schema.items().is_some() { Step::Item } else { Step::MapValue }, edge.schema()))
}

fn nested_collections() -> (NoteKind, String) {
    (NoteKind::NestedCollections, "Terraform has no nested attributes under several lists or maps in a row".to_owned())
}

fn label(schema: &Schema) -> String {
    schema.name.as_ref().map_or_else(|| "the object".to_owned(), |name| format!("`{name}`"))
}
