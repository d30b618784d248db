//! What a resource keeps in its private state, beside its attributes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::compare::same;
use super::create_only::FormerValues;
use super::echo::{Echo, closed};
use super::pairing::name_of;
use crate::diagnostic::{Error, Result};
use crate::model::Json;
use crate::schema::{Attribute, Role, Type};
use crate::value::Value;

const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Memory {
    format_version: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub imported: bool,
    #[serde(default)]
    pub configured: Marks,
    #[serde(default, skip_serializing_if = "FormerValues::is_empty")]
    pub former: FormerValues,
    /// The arguments of a setting as they were when it was taken over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found: Option<Json>,
    /// It came from another provider's state, and has not been read since.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unread: bool,
    /// The secrets that are given write-only, which no reply may bring into the state.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub write_only: BTreeSet<String>,
    /// Those of them that Azure has.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub sent_write_only: BTreeSet<String>,
}

impl Default for Memory {
    fn default() -> Self {
        let (configured, former, write_only, sent_write_only) = Default::default();
        let (imported, unread, found) = Default::default();
        Self {
            format_version: FORMAT_VERSION,
            imported,
            configured,
            former,
            found,
            unread,
            write_only,
            sent_write_only,
        }
    }
}

impl Memory {
    pub fn moved_in() -> Self {
        Self { imported: true, unread: true, ..Self::default() }
    }

    /// Keeps the write-only secrets out of a state.
    pub fn conceal(&self, state: &mut Value) {
        for name in &self.write_only {
            if state.is_object() {
                state.set(name, Value::Null);
            }
        }
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        match serde_json::from_slice::<Self>(bytes) {
            Ok(memory) if memory.format_version > FORMAT_VERSION => {
                Err(Error::new("A newer release of the provider wrote this resource's state. Upgrade the provider."))
            }
            memory => Ok(memory.unwrap_or_default()),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).unwrap_or_default()
    }

    /// No configuration has been applied since the import, so a difference need not be an edit.
    pub fn is_fresh_import(&self) -> bool {
        self.imported && self.configured.is_empty()
    }
}

/// The arguments that the last applied configuration set, and how the service answered them. The state
/// alone can't tell them from the server's values, and only they are reset when the configuration lacks them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Marks {
    /// Replies leave this value out, hide it, or add to it in a way that keeps changing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) loose: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) echo: Option<Echo>,
    /// What the service added: to a list of objects, the arguments of each item; to a map of them, each key.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) added: Vec<Json>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) within: BTreeMap<String, Marks>,
}

pub(super) static UNMARKED: Marks = Marks { loose: false, echo: None, added: Vec::new(), within: BTreeMap::new() };

impl Marks {
    /// The marks of a configuration whose write was not read back.
    pub fn of(attributes: &[Attribute], config: &Value) -> Self {
        let set = attributes.iter().filter(|attribute| attribute.is_sent() && !config.get(attribute.name).is_null());
        let within = set.map(|attribute| match attribute.kind {
            Type::Object(inner) => (attribute.name.to_owned(), Self::of(inner, config.get(attribute.name))),
            _ => (attribute.name.to_owned(), Self::default()),
        });
        Self { within: within.collect(), ..Self::default() }
    }

    /// These marks as those of the first `block` of a resource.
    pub fn under(self, block: &Attribute) -> Self {
        let wrap = |key: &str, marks| Self { within: BTreeMap::from([(key.to_owned(), marks)]), ..Self::default() };
        wrap(block.name, if matches!(block.kind, Type::Object(_)) { self } else { wrap("0", self) })
    }

    /// The marks of a resource's first `block`.
    pub fn of_first(&self, block: &Attribute) -> Self {
        let marks = self.get(block.name);
        if matches!(block.kind, Type::Object(_)) { marks.clone() } else { marks.get("0").clone() }
    }

    /// Whether the service answered the last write with this value, in place of the one that was sent.
    pub(super) fn is_answered_with(&self, attribute: &Attribute, holder: Role, value: &Value) -> bool {
        self.echo
            .as_ref()
            .is_some_and(|echo| same(attribute, holder, value, &closed(attribute, Value::from(&echo.got))))
    }

    /// How many items the service added to this list.
    pub(super) fn extra_items(&self) -> usize {
        let length = |json: &Json| json.as_array().map_or(0, Vec::len);
        self.added.len() + self.echo.as_ref().map_or(0, |echo| length(&echo.got).saturating_sub(length(&echo.sent)))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.within.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.within.contains_key(name)
    }

    pub fn get(&self, name: &str) -> &Marks {
        self.within.get(name).unwrap_or(&UNMARKED)
    }

    /// The marks of the item at this place in a list of the state.
    pub(super) fn item(&self, items: &[Value], place: Option<usize>) -> &Marks {
        let Some(place) = place else { return &UNMARKED };
        // An item that only the server names is filed under its place.
        self.within.get(&item_key(&items[place], place)).unwrap_or(self.get(&place.to_string()))
    }
}

pub(super) fn item_key(item: &Value, place: usize) -> String {
    name_of(item).map_or_else(|| place.to_string(), |name| format!("={name}"))
}
