//! Reading a reply's body.

use super::{Field, Json, Model, tokens};
use crate::key::KeyShape;

/// One object of a reply. Its methods take JSON pointers from that object, and leave a field unset
/// where the reply lacks it, has null, or has something of another type.
#[derive(Clone, Copy)]
pub struct Reply<'a> {
    json: &'a Json,
    /// What `*` in a pointer stands for.
    index: usize,
}

impl<'a> Reply<'a> {
    pub(crate) fn new(json: &'a Json) -> Self {
        Self { json, index: 0 }
    }

    pub fn get(self, pointer: &str, field: &mut dyn Field) {
        if let Some(json) = self.find(pointer) {
            field.read(json);
        }
    }

    /// Reads a union's variant, if `discriminator` holds its `tag`.
    pub fn variant(self, discriminator: &str, tag: &str, variant: &mut dyn Field) {
        if self.text(discriminator).is_some_and(|found| found.eq_ignore_ascii_case(tag)) {
            self.get(discriminator.rsplit_once('/').map_or("", |(object, _)| object), variant);
        }
    }

    /// Reads a key block, if the reply has a key that is switched on.
    pub fn key(self, shape: &KeyShape, key: &mut dyn Field) {
        if shape.flatten(self).is_some() {
            key.read(self.json);
        }
    }

    /// Reads a repeated key block.
    pub fn keys<K: Model + Default>(self, shape: &KeyShape, keys: &mut Option<Vec<K>>) {
        for reply in self.each_key(shape) {
            let mut key = K::default();
            key.flatten(reply);
            keys.get_or_insert_default().push(key);
        }
    }

    fn each_key(self, shape: &KeyShape) -> Vec<Self> {
        let list = shape.anchor().split_once("/*").and_then(|(list, _)| self.find(list)?.as_array());
        let replies = (0..list.map_or(0, Vec::len)).map(|index| Self { index, ..self });
        replies.filter(|reply| shape.flatten(*reply).is_some()).collect()
    }

    /// Member names match in any letter case, since services stray from their specs in that.
    pub(crate) fn member(self, name: &str) -> Option<&'a Json> {
        let members = self.json.as_object()?;
        let in_any_case = || members.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, json)| json);
        members.get(name).or_else(in_any_case)
    }

    pub(crate) fn find(self, pointer: &str) -> Option<&'a Json> {
        let found = tokens(pointer).try_fold(self.json, |parent, token| match parent {
            Json::Array(items) if token == "*" => items.get(self.index),
            _ => Self::new(parent).member(&token),
        });
        found.filter(|json| !json.is_null())
    }

    /// A string that is not empty.
    pub(crate) fn text(self, pointer: &str) -> Option<&'a str> {
        self.find(pointer)?.as_str().filter(|text| !text.is_empty())
    }
}
