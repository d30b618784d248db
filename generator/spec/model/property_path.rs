use std::fmt;

use compact_str::CompactString;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Api, Edge, Property, SchemaId};

/// A place in a body, in the API's spelling: `properties.encryption.keyVaultProperties[].keyName`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PropertyPath(pub Vec<Step>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Field(CompactString),
    /// Each item of an array, written `[]`.
    Item,
    /// Each value of a map, written `.*`.
    MapValue,
    /// The subtype with this discriminator value. It is no level of the JSON, so it isn't written.
    Variant(String),
}

impl PropertyPath {
    /// Reads the written form, which has no variant steps.
    pub fn parse(text: &str) -> Self {
        let mut steps = Vec::new();
        for part in text.split('.').filter(|part| !part.is_empty()) {
            let name = part.trim_end_matches("[]");
            match name {
                "" => {}
                "*" => steps.push(Step::MapValue),
                _ => steps.push(Step::Field(name.into())),
            }
            steps.extend(std::iter::repeat_n(Step::Item, (part.len() - name.len()) / 2));
        }
        Self(steps)
    }

    pub fn join(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn field(&self, name: &str) -> Self {
        self.join(Step::Field(name.into()))
    }

    pub fn parent(&self) -> Self {
        Self(self.0.split_last().map_or_else(Vec::new, |(_, parent)| parent.to_vec()))
    }

    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }

    pub fn fields(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(|step| match step {
            Step::Field(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The last property on this path, starting from the schema `root`.
    /// A field that only subtypes have is looked for in each.
    pub fn property<'a>(&self, api: &'a Api, root: SchemaId) -> Option<&'a Property> {
        let mut at = root;
        let mut last = None;
        for step in &self.0 {
            let edge = api.step(at, step)?;
            if let Edge::Property(property) = edge {
                last = Some(property);
            }
            at = edge.schema();
        }
        last
    }

    /// Each value at this path in a body, with the index or the map key that each `[]` and `*` stands for.
    pub fn find_in<'a>(&self, body: &'a Value) -> Vec<(Vec<String>, &'a Value)> {
        let mut found = vec![(Vec::new(), body)];
        for step in &self.0 {
            let inside = found.into_iter().flat_map(|(choices, value)| {
                let choose = |choice: String| [choices.clone(), vec![choice]].concat();
                match (step, value) {
                    (Step::Variant(_), _) => vec![(choices, value)],
                    (Step::Field(name), _) => Vec::from_iter(value.get(name.as_str()).map(|member| (choices, member))),
                    (Step::Item, Value::Array(items)) => {
                        items.iter().enumerate().map(|(index, item)| (choose(index.to_string()), item)).collect()
                    }
                    (Step::MapValue, Value::Object(map)) => {
                        map.iter().map(|(key, item)| (choose(key.clone()), item)).collect()
                    }
                    _ => Vec::new(),
                }
            });
            found = inside.collect();
        }
        found
    }
}

impl fmt::Display for PropertyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Step::written(&self.0).try_for_each(|part| f.write_str(part))
    }
}

impl Step {
    /// The written form of these steps, in pieces.
    pub fn written(steps: &[Self]) -> impl Iterator<Item = &str> {
        let levels = steps.iter().filter_map(|step| match step {
            Self::Field(name) => Some([".", name.as_str()]),
            Self::Item => Some(["", "[]"]),
            Self::MapValue => Some([".", "*"]),
            Self::Variant(_) => None,
        });
        levels.flatten().skip(1)
    }
}

impl Serialize for PropertyPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_written_form_round_trips_without_variants() {
        let path = PropertyPath::parse("a.b[][].*.c");
        assert_eq!(path.0.len(), 6);
        assert_eq!(path.join(Step::Variant("V".into())).field("d").to_string(), "a.b[][].*.c.d");
    }
}
