//! The types that a model's fields can have.

use std::collections::BTreeMap;

use serde_json::json;

use super::{Body, Json, Model, Reply};
use crate::identity::Identity;
use crate::value::{self, Value};

/// A type that a model can hold: `String`, `bool`, `i64`, `f64`, [`Json`], [`Reference`],
/// [`Identity`], another model, or an `Option`, `Vec` or `BTreeMap` of those.
pub trait Field {
    /// Takes Terraform's value; false if it is null, unknown or of another type.
    #[doc(hidden)]
    fn load(&mut self, value: &Value) -> bool;
    #[doc(hidden)]
    fn store(&mut self) -> Value;
    /// The API's value; null if unset.
    #[doc(hidden)]
    fn write(&self) -> Json;
    /// Takes the API's value; false if it is null or of another type.
    #[doc(hidden)]
    fn read(&mut self, json: &Json) -> bool;
}

/// The ID of another resource: a string in Terraform, and `{"id": …}` in the API.
#[derive(Default)]
pub struct Reference(pub String);

/// Services do not always keep to their specs' scalar types, so each is read leniently.
macro_rules! scalar {
    ($type:ty, $read:expr) => {
        impl Field for $type {
            fn load(&mut self, value: &Value) -> bool {
                self.read(&value.to_json())
            }
            fn store(&mut self) -> Value {
                Value::from(&self.write())
            }
            fn write(&self) -> Json {
                Value::from(&json!(self)).to_json()
            }
            fn read(&mut self, json: &Json) -> bool {
                scalar_text(json).and_then($read).map(|read| *self = read).is_some()
            }
        }
    };
}

scalar!(String, Some);
scalar!(bool, |text| text.to_ascii_lowercase().parse().ok());
scalar!(f64, |text| text.parse().ok());
scalar!(i64, |text| text.parse().ok().or_else(|| value::number(text.parse().ok()?)?.as_i64()));

fn scalar_text(json: &Json) -> Option<String> {
    match json {
        Json::String(text) => Some(text.clone()),
        Json::Bool(_) | Json::Number(_) => Some(json.to_string()),
        _ => None,
    }
}

impl Field for Json {
    fn load(&mut self, value: &Value) -> bool {
        let json = value.as_str().and_then(|text| serde_json::from_str(text).ok());
        json.is_some_and(|json| self.read(&json))
    }
    fn store(&mut self) -> Value {
        Value::String(self.to_string())
    }
    fn write(&self) -> Json {
        self.clone()
    }
    fn read(&mut self, json: &Json) -> bool {
        self.clone_from(json);
        !json.is_null()
    }
}

impl Field for Reference {
    fn load(&mut self, value: &Value) -> bool {
        self.0.load(value)
    }
    fn store(&mut self) -> Value {
        self.0.store()
    }
    fn write(&self) -> Json {
        json!({ "id": self.0 })
    }
    fn read(&mut self, json: &Json) -> bool {
        Reply::new(json).find("/id").is_some_and(|id| self.0.read(id))
    }
}

/// An identity has no JSON of its own: its `IdentityShape` expands and flattens it.
impl Field for Identity {
    fn load(&mut self, value: &Value) -> bool {
        super::load_with(&mut |fields| self.fields(fields), value)
    }
    fn store(&mut self) -> Value {
        super::store_with(&mut |fields| self.fields(fields))
    }
    fn write(&self) -> Json {
        Json::Null
    }
    fn read(&mut self, _: &Json) -> bool {
        false
    }
}

impl<M: Model> Field for M {
    fn load(&mut self, value: &Value) -> bool {
        super::load(self, value)
    }
    fn store(&mut self) -> Value {
        super::store(self)
    }
    fn write(&self) -> Json {
        Body::of(self)
    }
    fn read(&mut self, json: &Json) -> bool {
        self.flatten(Reply::new(json));
        json.is_object()
    }
}

impl<T: Field + Default> Field for Option<T> {
    fn load(&mut self, value: &Value) -> bool {
        let mut inner = T::default();
        *self = if !value.is_null() && inner.load(value) { Some(inner) } else { None };
        self.is_some()
    }
    fn store(&mut self) -> Value {
        match self {
            Some(inner) => inner.store(),
            None => Value::Null,
        }
    }
    fn write(&self) -> Json {
        match self {
            Some(inner) => inner.write(),
            None => Json::Null,
        }
    }
    fn read(&mut self, json: &Json) -> bool {
        let mut inner = T::default();
        *self = if inner.read(json) { Some(inner) } else { None };
        self.is_some()
    }
}

// Plain loops here: iterator adapters would be instantiated again for every generated model.
impl<T: Field + Default> Field for Vec<T> {
    fn load(&mut self, value: &Value) -> bool {
        let Value::List(values) = value else { return false };
        for value in values {
            let mut item = T::default();
            if item.load(value) {
                self.push(item);
            }
        }
        true
    }
    fn store(&mut self) -> Value {
        let mut values = Vec::new();
        for item in self {
            values.push(item.store());
        }
        Value::List(values)
    }
    fn write(&self) -> Json {
        let mut values = Vec::new();
        for item in self {
            values.push(item.write());
        }
        Json::Array(values)
    }
    fn read(&mut self, json: &Json) -> bool {
        let Json::Array(values) = json else { return false };
        for value in values {
            let mut item = T::default();
            if item.read(value) {
                self.push(item);
            }
        }
        true
    }
}

impl<T: Field + Default> Field for BTreeMap<String, T> {
    fn load(&mut self, value: &Value) -> bool {
        let Value::Object(members) = value else { return false };
        for (name, value) in members {
            let mut item = T::default();
            if item.load(value) {
                self.insert(name.clone(), item);
            }
        }
        true
    }
    fn store(&mut self) -> Value {
        let mut members = BTreeMap::new();
        for (name, item) in self {
            members.insert(name.clone(), item.store());
        }
        Value::Object(members)
    }
    fn write(&self) -> Json {
        let mut members = serde_json::Map::new();
        for (name, item) in self {
            members.insert(name.clone(), item.write());
        }
        Json::Object(members)
    }
    fn read(&mut self, json: &Json) -> bool {
        let Json::Object(members) = json else { return false };
        for (name, value) in members {
            let mut item = T::default();
            if item.read(value) {
                self.insert(name.clone(), item);
            }
        }
        true
    }
}
