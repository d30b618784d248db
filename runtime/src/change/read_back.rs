//! Comparing the reply after a write with what the write should have brought about.

use super::compare::{member_of, same};
use super::echo::{Echo, Fate, Judge, Round, is_idle, opened};
use super::memory::item_key;
use super::pairing::{at, counterparts, covers, pair, pair_with_replies, unpaired};
use super::setting::arguments;
use super::{Marks, default_of};
use crate::diagnostic::{Path, Step};
use crate::key::KEY_ID;
use crate::schema::{Attribute, Presence, Role, Type};
use crate::value::Value;

/// A value of a resource, as each party had it around a write.
#[derive(Clone, Copy)]
pub(crate) struct Versions<'a> {
    pub config: &'a Value,
    /// What the write was made from: the configured values among those that were carried over.
    pub wanted: &'a Value,
    /// What a refresh would have put into the state just before the write.
    pub shown: &'a Value,
    /// The reply before the write.
    pub before: &'a Value,
    pub got: &'a Value,
    pub marks: &'a Marks,
}

#[derive(Default)]
pub(crate) struct ReadBack {
    pub marks: Marks,
    pub misses: Vec<Miss>,
}

/// A value that the reply doesn't show as it was meant.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Miss {
    pub path: Path,
    pub fate: Fate,
    /// It is create-only, so another write would not help.
    pub is_final: bool,
}

pub(crate) fn read_back(attributes: &[Attribute], versions: Versions) -> ReadBack {
    let mut reader = Reader::default();
    let marks = reader.object(attributes, Role::Plain, versions, &Path::default());
    ReadBack { marks, misses: reader.misses }
}

impl<'a> Versions<'a> {
    fn get(self, name: &str) -> Self {
        let [config, wanted, shown, before, got] =
            [self.config, self.wanted, self.shown, self.before, self.got].map(|object| member_of(object, name));
        Self { config, wanted, shown, before, got, marks: self.marks.get(name) }
    }
}

#[derive(Default)]
struct Reader {
    misses: Vec<Miss>,
}

impl Reader {
    fn miss(&mut self, path: &Path, fate: Fate) {
        self.misses.push(Miss { path: path.clone(), fate, is_final: false });
    }

    fn object(&mut self, attributes: &[Attribute], holder: Role, versions: Versions, path: &Path) -> Marks {
        let mut marks = Marks::default();
        for attribute in attributes.iter().filter(|attribute| attribute.is_sent()) {
            let (own, path, earlier) =
                (versions.get(attribute.name), path.attribute(attribute.name), self.misses.len());
            let was_configured = versions.marks.has(attribute.name);
            let judge = Judge { attribute, holder, was_configured };
            let own_marks = match own.config {
                Value::Null => (was_configured && is_unreset(judge, own)).then(|| own.marks.clone()),
                _ if is_identity_elsewhere(attribute, own, versions.got) => {
                    Some(Marks { loose: true, ..Marks::default() })
                }
                _ => Some(self.configured(judge, own, &path)),
            };
            marks.within.extend(own_marks.map(|own| (attribute.name.to_owned(), own)));
            let is_told = self.misses[earlier..].iter().any(|miss| miss.fate >= Fate::Vanished);
            if !is_told && has_vanished(attribute, own.wanted, own.before, own.got) {
                self.miss(&path, Fate::Vanished);
            }
            self.misses[earlier..].iter_mut().for_each(|miss| miss.is_final |= attribute.force_new);
        }
        marks
    }

    fn configured(&mut self, judge: Judge, versions: Versions, path: &Path) -> Marks {
        let Judge { attribute, holder, .. } = judge;
        let Versions { config, wanted, shown, before, got, marks } = versions;
        let is_unchanged = !shown.is_null() && same(attribute, holder, wanted, shown);
        let earlier = self.misses.len();
        let mut own = match (attribute.kind, attribute.kind.attributes()) {
            // The plan left alone a create-only value that the service has moved.
            _ if attribute.force_new && is_unchanged && judge.was_configured => return marks.clone(),
            (_, None) if attribute.sensitive || attribute.unreturned => {
                let differs = !same(attribute, holder, config, got);
                // Replies showed the last secret as it was, and still do.
                let is_ignored = differs && judge.was_configured && !marks.loose && !got.is_unset() && got == shown;
                if is_ignored {
                    self.miss(path, Fate::Ignored);
                }
                return Marks { loose: differs && !is_ignored, ..Marks::default() };
            }
            (_, None) => self.plain(judge, versions, path),
            (Type::Object(inner), _) => self.object(inner, attribute.role, versions, path),
            (Type::Map(_), Some(inner)) => self.map(inner, versions, path),
            (_, Some(inner)) => self.list(attribute, inner, versions, path),
        };
        if got.is_null() && attribute.kind.attributes().is_some() {
            let within = self.misses.drain(earlier..).map(|miss| miss.fate).max();
            let fate = match attribute.kind {
                _ if attribute.sensitive || attribute.unreturned || config.is_empty() => None,
                _ if attribute.is_feature() => Some(Fate::Ignored),
                Type::Object(_) if is_idle(config) => None,
                Type::Object(_) => within,
                _ if !before.is_unset() => Some(Fate::Ignored),
                _ => Some(Fate::Unreturned),
            };
            own.loose = fate <= Some(Fate::Unreturned);
            fate.into_iter().for_each(|fate| self.miss(path, fate));
        }
        if is_unchanged {
            // The user heard of these when the value was first sent.
            self.misses.extract_if(earlier.., |miss| miss.fate <= Fate::Adjusted).for_each(drop);
        }
        // Someone may have added them while the write was running.
        if own.extra_items() > marks.extra_items() {
            self.miss(path, Fate::Rewritten);
        }
        own
    }

    fn plain(&mut self, judge: Judge, versions: Versions, path: &Path) -> Marks {
        let [sent, shown, before, got] = [versions.config, versions.shown, versions.before, versions.got]
            .map(|value| opened(judge.attribute, value));
        let mut fates = Vec::new();
        let echo = judge.accept(Round { sent: &sent, shown: &shown, before: &before, got: &got }, &mut fates);
        fates.into_iter().max().into_iter().for_each(|fate| self.miss(path, fate));
        // The version that a service adds to a key changes with each rotation.
        let is_key = matches!(judge.holder, Role::Key(_)) && judge.attribute.name == KEY_ID;
        match echo {
            _ if echo == sent => Marks::default(),
            _ if echo.is_null() || is_key => Marks { loose: true, ..Marks::default() },
            _ => Marks { echo: Some(Echo { sent: sent.to_json(), got: echo.to_json() }), ..Marks::default() },
        }
    }

    fn map(&mut self, attributes: &[Attribute], versions: Versions, path: &Path) -> Marks {
        let Value::Object(members) = versions.config else { return Marks::default() };
        let within = members.keys().map(|key| {
            (key.clone(), self.item(attributes, Role::Plain, versions.get(key), &path.then(Step::Key(key.clone()))))
        });
        let within = within.collect();
        let replied = if let Value::Object(replied) = versions.got { Some(replied.keys()) } else { None };
        let is_added =
            |key: &&String| [versions.config, versions.shown].iter().all(|map| member_of(map, key).is_null());
        let added = replied.into_iter().flatten().filter(is_added).map(|key| key.as_str().into());
        Marks { within, added: added.collect(), ..Marks::default() }
    }

    fn list(&mut self, list: &Attribute, attributes: &[Attribute], versions: Versions, path: &Path) -> Marks {
        let (items, shown, got) = (versions.config.items(), versions.shown.items(), versions.got.items());
        let (in_shown, in_got) = (pair(list, items, shown), pair_with_replies(list, items, got));
        let before = counterparts(list, items, versions.before);
        let within = items.iter().enumerate().map(|(index, config)| {
            let reply = at(got, in_got[index]);
            // An item that was to be seen before is the old one, not this one rewritten.
            let is_old = in_shown[index].is_none()
                && !versions.marks.is_empty()
                && !covers(list, config, reply)
                && shown.iter().any(|old| covers(list, old, reply));
            let item = Versions {
                config,
                wanted: versions.wanted.items().get(index).unwrap_or(config),
                shown: at(shown, in_shown[index]),
                before: if in_shown[index].is_some() { before[index] } else { &Value::Null },
                got: if is_old { &Value::Null } else { reply },
                marks: versions.marks.item(shown, in_shown[index]),
            };
            (item_key(config, index), self.item(attributes, list.role, item, &path.then(Step::Index(index))))
        });
        let within = within.collect();
        let added = unpaired(got, &in_got).into_iter().map(|item| arguments(attributes, item));
        // What was to be seen before the write is someone's edit, not the service's answer.
        let added = added.filter(|item| {
            !list.is_feature() && !item.is_empty() && !shown.iter().any(|other| covers(list, item, other))
        });
        Marks { within, added: added.map(|item| item.to_json()).collect(), ..Marks::default() }
    }

    fn item(&mut self, attributes: &[Attribute], holder: Role, versions: Versions, path: &Path) -> Marks {
        if versions.got.is_null() {
            self.miss(path, Fate::Ignored);
            return Marks::of(attributes, versions.config);
        }
        self.object(attributes, holder, versions, path)
    }
}

/// Whether a system identity was asked for, and the reply has its principal under another name.
fn is_identity_elsewhere(attribute: &Attribute, Versions { config, got, .. }: Versions, holder: &Value) -> bool {
    let Value::Object(siblings) = holder else { return false };
    matches!(attribute.role, Role::Identity(_))
        && got.is_null()
        && config.get("identity_ids").is_empty()
        && siblings.iter().any(|(name, other)| name.ends_with("_identity") && !other.get("principal_id").is_empty())
}

/// Whether the service still has the old value of a deleted argument, though the write named the new one.
/// It keeps its marks, and so stays a change.
fn is_unreset(Judge { attribute, holder, .. }: Judge, Versions { wanted, before, got, shown, .. }: Versions) -> bool {
    let is_emptied = wanted.is_unset() && !wanted.is_null() && !shown.is_unset();
    let is_defaulted = default_of(attribute).is_some_and(|default| default == *wanted);
    (is_emptied || is_defaulted) && !got.is_unset() && got == before && !same(attribute, holder, wanted, got)
}

/// Whether `got` lacks a part of `wanted` that the reply `before` had.
fn has_vanished(attribute: &Attribute, wanted: &Value, before: &Value, got: &Value) -> bool {
    let in_object = |wanted: &Value, before: &Value, got: &Value| {
        let mut members = attribute.kind.attributes().into_iter().flatten().filter(|member| member.is_sent());
        members
            .any(|member| has_vanished(member, wanted.get(member.name), before.get(member.name), got.get(member.name)))
    };
    match (attribute.kind, wanted) {
        _ if wanted.is_empty()
            || before.is_empty()
            || attribute.volatile
            || attribute.presence == Presence::Computed =>
        {
            false
        }
        (Type::Object(_), _) => in_object(wanted, before, got),
        (Type::List(Type::Object(_)), Value::List(items)) => {
            let replies = counterparts(attribute, items, before).into_iter().zip(counterparts(attribute, items, got));
            items.iter().zip(replies).any(|(item, (before, got))| in_object(item, before, got))
        }
        (Type::Map(_), Value::Object(members)) => {
            members.keys().any(|key| !member_of(before, key).is_empty() && member_of(got, key).is_null())
        }
        _ => got.is_unset(),
    }
}
