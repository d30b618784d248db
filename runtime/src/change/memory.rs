//! What a resource keeps in its private state, beside its attributes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::compare::{counterparts, echoes, entry, name_of, same};
use crate::diagnostic::{Error, Result};
use crate::schema::{Attribute, Presence, Role, Type};
use crate::value::Value;

const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Memory {
    format_version: u32,
    /// The resource was imported, so its state may lack what Azure doesn't tell.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub imported: bool,
    #[serde(default)]
    pub configured: Marks,
}

impl Default for Memory {
    fn default() -> Self {
        Self { format_version: FORMAT_VERSION, imported: false, configured: Marks::default() }
    }
}

impl Memory {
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
}

/// The arguments that the last applied configuration set. The state alone can't tell them from the
/// server's values, and only they are reset when the configuration lacks them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Marks {
    /// The service accepted this value, but its replies leave it out, hide it or add to it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) loose: bool,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    within: BTreeMap<String, Marks>,
}

static UNMARKED: Marks = Marks { loose: false, within: BTreeMap::new() };

impl Marks {
    /// The marks of a configuration, given what the service showed right after taking it.
    pub fn of(attributes: &[Attribute], holder: Role, config: &Value, remote: &Value) -> Self {
        let within = attributes
            .iter()
            .filter(|attribute| attribute.presence != Presence::Computed && !config.get(attribute.name).is_null())
            .filter(|attribute| !matches!(attribute.role, Role::Address | Role::Timeouts | Role::WriteOnly { .. }))
            .map(|attribute| {
                let (sent, got) = (config.get(attribute.name), remote.get(attribute.name));
                let loose = !same(attribute, holder, sent, got) && echoes(attribute, holder, sent, got);
                (attribute.name.to_owned(), Self { loose, ..Self::inside(attribute, sent, got) })
            });
        Self { loose: false, within: within.collect() }
    }

    fn inside(attribute: &Attribute, sent: &Value, got: &Value) -> Self {
        let Some(attributes) = attribute.kind.attributes() else { return Self::default() };
        let of = |sent, got| Self::of(attributes, attribute.role, sent, got);
        let within = match sent {
            Value::List(items) => {
                let pairs = items.iter().zip(counterparts(attribute, items, got)).enumerate();
                pairs.map(|(index, (item, got))| (item_key(item, index), of(item, got))).collect()
            }
            Value::Object(members) if matches!(attribute.kind, Type::Map(_)) => {
                members.iter().map(|(key, member)| (key.clone(), of(member, entry(got, key)))).collect()
            }
            _ => return of(sent, got),
        };
        Self { loose: false, within }
    }

    /// These marks as those of the first `block` of a resource.
    pub fn under(self, block: &Attribute) -> Self {
        let wrap = |key: &str, marks| Self { loose: false, within: BTreeMap::from([(key.to_owned(), marks)]) };
        wrap(block.name, if matches!(block.kind, Type::Object(_)) { self } else { wrap("0", self) })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.within.is_empty()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.within.contains_key(name)
    }

    pub(super) fn get(&self, name: &str) -> &Marks {
        self.within.get(name).unwrap_or(&UNMARKED)
    }

    /// The marks of the item at this place in a list of the state.
    pub(super) fn item(&self, items: &[Value], place: Option<usize>) -> &Marks {
        let Some(place) = place else { return &UNMARKED };
        // An item that only the server names is filed under its place.
        self.within.get(&item_key(&items[place], place)).unwrap_or(self.get(&place.to_string()))
    }
}

fn item_key(item: &Value, place: usize) -> String {
    name_of(item).map_or_else(|| place.to_string(), |name| format!("={name}"))
}
