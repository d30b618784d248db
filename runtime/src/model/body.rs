//! Building a request's body.

use serde_json::Map;

use super::{Field, Json, Model, tokens};

/// One object of a request, under construction. Its methods take JSON pointers from that object.
pub struct Body {
    json: Json,
    /// What `*` in a pointer stands for.
    index: usize,
}

impl Body {
    pub(crate) fn of(model: &dyn Model) -> Json {
        let mut body = Self { json: Json::Object(Map::new()), index: 0 };
        model.expand(&mut body);
        body.json
    }

    /// Writes `member` into a finished body.
    pub(crate) fn insert(json: &mut Json, pointer: &str, member: Json) {
        let mut body = Self { json: json.take(), index: 0 };
        body.put(pointer, member);
        *json = body.json;
    }

    /// Writes a field, unless it is unset. An object is merged with what is already there.
    pub fn set(&mut self, pointer: &str, field: &dyn Field) {
        self.put(pointer, field.write());
    }

    /// Writes a fixed string.
    pub fn constant(&mut self, pointer: &str, text: &str) {
        self.put(pointer, text.into());
    }

    /// Makes sure of an object that the API requires even when it is empty.
    pub fn ensure(&mut self, pointer: &str) {
        self.put(pointer, Json::Object(Map::new()));
    }

    /// Writes a union's variant, if it is set: `tag` at `discriminator`, and its fields beside that.
    pub fn variant(&mut self, discriminator: &str, tag: &str, variant: &dyn Field) {
        let json = variant.write();
        if !json.is_null() {
            self.put(discriminator.rsplit_once('/').map_or("", |(object, _)| object), json);
            self.constant(discriminator, tag);
        }
    }

    /// Writes a key block, whose pointers start at this object.
    pub fn key(&mut self, key: &dyn Field) {
        self.set("", key);
    }

    /// Writes a repeated key block, each in its place in the API's list.
    pub fn keys<K: Model>(&mut self, keys: &Option<Vec<K>>) {
        for (index, key) in keys.iter().flatten().enumerate() {
            self.index = index;
            key.expand(self);
        }
        self.index = 0;
    }

    pub(crate) fn put(&mut self, pointer: &str, json: Json) {
        if json.is_null() {
            return;
        }
        let index = self.index;
        let place = tokens(pointer).fold(&mut self.json, |parent, token| match token.as_str() {
            "*" => item(parent, index),
            _ => member(parent, token),
        });
        merge(place, json);
    }
}

fn member(parent: &mut Json, name: String) -> &mut Json {
    if !parent.is_object() {
        *parent = Json::Null;
    }
    &mut parent[name]
}

fn item(parent: &mut Json, index: usize) -> &mut Json {
    let mut items = match parent.take() {
        Json::Array(items) => items,
        _ => Vec::new(),
    };
    items.resize(items.len().max(index + 1), Json::Object(Map::new()));
    *parent = Json::Array(items);
    &mut parent[index]
}

fn merge(place: &mut Json, json: Json) {
    match (place, json) {
        (Json::Object(members), Json::Object(added)) => {
            for (name, json) in added {
                merge(members.entry(name).or_insert(Json::Null), json);
            }
        }
        (place, json) => *place = json,
    }
}
