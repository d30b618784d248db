//! Typed models, and their conversion to Terraform's values and to the API's JSON.
//!
//! Fields cross this boundary as trait objects, so that a generated model is three flat functions
//! and all the logic is compiled here, once.

mod body;
mod field;
mod reply;

pub use body::Body;
pub use field::{Field, Reference};
pub use reply::Reply;
pub use serde_json::Value as Json;

use crate::value::{Members, Value};

/// A resource or one of its nested objects.
pub trait Model {
    /// Binds each field to its name in Terraform.
    fn fields(&mut self, fields: &mut Fields);
    /// Writes the fields that are set into a request.
    fn expand(&self, body: &mut Body);
    /// Reads the fields that a reply has.
    fn flatten(&mut self, reply: Reply);
}

/// Carries a model's fields from Terraform, or to it.
pub struct Fields<'a>(Direction<'a>);

enum Direction<'a> {
    Load(&'a Value),
    Store(&'a mut Members),
}

impl Fields<'_> {
    pub fn bind(&mut self, name: &str, field: &mut dyn Field) {
        match &mut self.0 {
            Direction::Load(state) => drop(field.load(state.get(name))),
            Direction::Store(members) => drop(members.insert(name.to_owned(), field.store())),
        }
    }
}

fn load_with(bind: &mut dyn FnMut(&mut Fields), state: &Value) -> bool {
    bind(&mut Fields(Direction::Load(state)));
    matches!(state, Value::Object(_))
}

fn store_with(bind: &mut dyn FnMut(&mut Fields)) -> Value {
    let mut members = Members::new();
    bind(&mut Fields(Direction::Store(&mut members)));
    Value::Object(members)
}

pub(crate) fn load(model: &mut dyn Model, state: &Value) -> bool {
    load_with(&mut |fields| model.fields(fields), state)
}

pub(crate) fn store(model: &mut dyn Model) -> Value {
    store_with(&mut |fields| model.fields(fields))
}

/// The member names in a JSON pointer.
pub(crate) fn tokens(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(|token| token.replace("~1", "/").replace("~0", "~"))
}
