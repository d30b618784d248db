//! Bringing what the service reports into a state.

use super::compare::{is_hidden_tag, key_in, member_of, same, same_items};
use super::echo::{Judge, Round, as_sent, closed, is_mask, opened};
use super::pairing::{at, counterparts, covers, pair_with_replies};
use super::{Marks, object_of};
use crate::schema::{Attribute, Role, Schema, Type};
use crate::value::Value;

/// How much enters a state of what belongs to someone else: identities and keys that it lacks, the items of
/// a shared list, and what the service added to configured values.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reveal {
    Nothing,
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
        // One of the two is required, so a state that lacks the secret comes of its write-only twin.
        let twin = attribute.write_only_twin(siblings).map(|twin| twin.role);
        self == Self::Nothing
            && (attribute.is_feature() || matches!(twin, Some(Role::WriteOnly { required: true, .. })))
    }

    fn attribute(self, attribute: &Attribute, holder: Role, prior: &Value, remote: &Value, marks: &Marks) -> Value {
        let is_local = matches!(attribute.role, Role::Local | Role::Timeouts | Role::WriteOnly { .. });
        let is_withheld = remote.is_null() || remote.as_str().is_some_and(is_mask);
        // A variant says which kind the object is, even with no members.
        let is_blank = prior.is_empty() && !matches!(attribute.role, Role::Variant { .. });
        if is_local
            || (attribute.sensitive || attribute.unreturned) && is_withheld
            || (attribute.unreturned || attribute.sensitive && marks.loose) && !prior.is_null()
            || remote.is_null() && (is_blank || marks.loose && attribute.kind.attributes().is_some())
        {
            return prior.clone();
        }
        let restated = self.restated(attribute, holder, prior, remote, marks);
        let remote = restated.as_ref().unwrap_or(remote);
        match (attribute.kind, attribute.kind.attributes(), remote) {
            (Type::Object(attributes), _, Value::Object(_)) => {
                self.object(attributes, attribute.role, prior, remote, marks)
            }
            (_, Some(attributes), Value::List(items)) => self.list(attribute, attributes, prior.items(), items, marks),
            (_, Some(attributes), Value::Object(members)) => {
                let is_shown = |key: &str| self == Self::Everything || !marks.added.iter().any(|added| added == key);
                let refreshed = members.iter().filter(|(key, _)| is_shown(key)).map(|(key, member)| {
                    let key = key_in(prior, key);
                    (key.to_owned(), self.object(attributes, attribute.role, prior.get(key), member, marks.get(key)))
                });
                Value::Object(refreshed.collect())
            }
            (Type::List(item), _, Value::List(items))
                if !prior.is_null() && same_items(attribute, *item, prior.items(), items) =>
            {
                prior.clone()
            }
            (Type::Map(_), _, Value::Object(members)) if self == Self::Nothing && !prior.is_null() => {
                let is_shown = |key: &str| !is_hidden_tag(attribute, key) || !member_of(prior, key).is_null();
                let shown = members.iter().filter(|(key, _)| is_shown(key));
                let shown = Value::Object(shown.map(|(key, member)| (key.clone(), member.clone())).collect());
                if same(attribute, holder, prior, &shown) { prior.clone() } else { shown }
            }
            _ if same(attribute, holder, prior, remote) => prior.clone(),
            _ => remote.clone(),
        }
    }

    /// `remote` in the words that were sent, as far as it is still the service's answer to them.
    fn restated(
        self,
        attribute: &Attribute,
        holder: Role,
        prior: &Value,
        remote: &Value,
        marks: &Marks,
    ) -> Option<Value> {
        let got = (marks.echo.is_some() || marks.loose).then(|| opened(attribute, remote))?;
        let (sent, echo) = match &marks.echo {
            Some(echo) => (Value::from(&echo.sent), Value::from(&echo.got)),
            None if prior.is_null() || attribute.kind.attributes().is_some() => return None,
            None => {
                let sent = opened(attribute, prior);
                let before = if got.is_null() { &Value::Null } else { &sent };
                let judge = Judge { attribute, holder, was_configured: true };
                let echo = judge.accept(Round { sent: &sent, shown: &sent, before, got: &got }, &mut Vec::new());
                (sent, echo)
            }
        };
        Some(closed(attribute, as_sent(&sent, &echo, &got, self == Self::Everything)))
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
        let places = pair_with_replies(list, priors, items);
        let kept = places.iter().enumerate().filter_map(|(index, place)| Some((Some(index), (*place)?)));
        let is_foreign = |item: &Value| {
            list.shared && !marks.is_empty() || marks.added.iter().any(|added| covers(list, &added.into(), item))
        };
        let is_new = |place: &usize| !places.contains(&Some(*place));
        let added =
            (0..items.len()).filter(is_new).filter(|&place| self == Self::Everything || !is_foreign(&items[place]));
        let refreshed = kept.chain(added.map(|place| (None, place))).map(|(index, place)| {
            let prior = at(priors, index);
            self.object(attributes, list.role, prior, &items[place], marks.item(priors, index))
        });
        Value::List(refreshed.collect())
    }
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
                    .map(|(key, member)| (key.clone(), settle(attributes, member, member_of(remote, key))))
                    .collect(),
            ),
            _ => planned.clone(),
        }
    })
}
