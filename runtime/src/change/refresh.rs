//! Bringing what the service reports into a state.

use super::compare::{counterparts, echoes, entry, pair, same, same_items};
use super::{Marks, object_of};
use crate::schema::{Attribute, Presence, Role, Schema, Type};
use crate::value::Value;

/// Which identities and keys enter a state that lacks them. The rest belong to someone else.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reveal {
    Nothing,
    /// All but optional keys: a configuration without the block would plan their removal.
    Imported,
    Everything,
}

/// The `remote` values, in the `prior` state's spelling and order wherever they mean the same.
pub(crate) fn refresh(schema: &Schema, prior: &Value, remote: &Value, marks: &Marks, reveal: Reveal) -> Value {
    reveal.object(&schema.attributes, schema.role, prior, remote, marks)
}

impl Reveal {
    fn object(self, attributes: &[Attribute], holder: Role, prior: &Value, remote: &Value, marks: &Marks) -> Value {
        object_of(attributes, |attribute| {
            let (prior, remote) = (prior.get(attribute.name), remote.get(attribute.name));
            if prior.is_null() && self.hides(attribute, attributes) {
                return Value::Null;
            }
            self.attribute(attribute, holder, prior, remote, marks.get(attribute.name))
        })
    }

    fn hides(self, attribute: &Attribute, siblings: &[Attribute]) -> bool {
        match self {
            Self::Nothing => attribute.is_feature() || attribute.has_write_only_twin(siblings),
            Self::Imported => attribute.key_shape().is_some() && attribute.presence != Presence::Required,
            Self::Everything => false,
        }
    }

    fn attribute(self, attribute: &Attribute, holder: Role, prior: &Value, remote: &Value, marks: &Marks) -> Value {
        let is_local = matches!(attribute.role, Role::Local | Role::Timeouts | Role::WriteOnly { .. });
        let is_withheld = (attribute.sensitive || attribute.unreturned) && (remote.is_null() || is_mask(remote));
        if is_local
            || is_withheld
            || attribute.unreturned && !prior.is_null()
            || remote.is_null() && prior.is_empty()
            || marks.loose && !prior.is_null() && echoes(attribute, holder, prior, remote)
        {
            return prior.clone();
        }
        match (attribute.kind, attribute.kind.attributes(), remote) {
            (Type::Object(attributes), _, Value::Object(_)) => {
                self.object(attributes, attribute.role, prior, remote, marks)
            }
            (_, Some(attributes), Value::List(items)) => self.list(attribute, attributes, prior.items(), items, marks),
            (_, Some(attributes), Value::Object(members)) => {
                let refreshed = members.iter().map(|(key, member)| {
                    let key = spelling(prior, key);
                    (key.to_owned(), self.object(attributes, attribute.role, prior.get(key), member, marks.get(key)))
                });
                Value::Object(refreshed.collect())
            }
            (Type::List(item), _, Value::List(items))
                if !prior.is_null() && same_items(attribute, *item, prior.items(), items) =>
            {
                prior.clone()
            }
            _ if same(attribute, holder, prior, remote) => prior.clone(),
            _ => remote.clone(),
        }
    }

    /// Services reorder lists, so the items that were there keep their order and new ones follow.
    fn list(
        self,
        list: &Attribute,
        attributes: &[Attribute],
        priors: &[Value],
        items: &[Value],
        marks: &Marks,
    ) -> Value {
        let places = pair(list, priors, items);
        let kept = places.iter().enumerate().filter_map(|(index, place)| Some((Some(index), (*place)?)));
        let shows_added = !list.shared || self != Self::Nothing || marks.is_empty();
        let added =
            (0..items.len()).filter(|place| shows_added && !places.contains(&Some(*place))).map(|place| (None, place));
        let refreshed = kept.chain(added).map(|(index, place)| {
            let prior = index.map_or(&Value::Null, |index| &priors[index]);
            self.object(attributes, list.role, prior, &items[place], marks.item(priors, index))
        });
        Value::List(refreshed.collect())
    }
}

/// A map's key as `prior` spells it.
fn spelling<'a>(prior: &'a Value, key: &'a str) -> &'a str {
    let Value::Object(members) = prior else { return key };
    let found = entry(prior, key);
    members.iter().find(|(_, member)| std::ptr::eq(*member, found)).map_or(key, |(key, _)| key)
}

fn is_mask(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.chars().all(|c| c == '*'))
}

/// The state after an apply: the plan, which Terraform holds us to, with its unknowns from `remote`.
pub(crate) fn settle(attributes: &[Attribute], planned: &Value, remote: &Value) -> Value {
    if planned.is_null() {
        return Value::Null;
    }
    object_of(attributes, |attribute| {
        let (planned, remote) = (planned.get(attribute.name), remote.get(attribute.name));
        match (attribute.kind, attribute.kind.attributes(), planned) {
            (_, _, Value::Unknown) => {
                Reveal::Nothing.attribute(attribute, Role::Plain, &Value::Null, remote, &Marks::default())
            }
            (Type::Object(attributes), ..) => settle(attributes, planned, remote),
            (_, Some(attributes), Value::List(items)) => {
                let pairs = items.iter().zip(counterparts(attribute, items, remote));
                Value::List(pairs.map(|(item, remote)| settle(attributes, item, remote)).collect())
            }
            (_, Some(attributes), Value::Object(members)) => Value::Object(
                members
                    .iter()
                    .map(|(key, member)| (key.clone(), settle(attributes, member, entry(remote, key))))
                    .collect(),
            ),
            _ => planned.clone(),
        }
    })
}
