//! How a value without attributes of its own comes back from a write, and what later replies mean by it.

use serde::{Deserialize, Serialize};

use super::compare::{TAGS, is_hidden_tag, key_in, member_of, parse_json, same, same_as, same_key};
use super::default_of;
use super::spelling::{is_respelling, resembles};
use crate::id::is_resource_id;
use crate::key::{KEY_ID, KeyForm};
use crate::key_url::KeyUrl;
use crate::model::Json;
use crate::schema::{Attribute, Role, Type, Validator};
use crate::value::Value;

/// The members of an enum that a spec describes as any text.
const SWITCH_WORDS: [&str; 9] = ["true", "false", "enabled", "disabled", "on", "off", "allow", "deny", "none"];

/// A value as it was sent, and as the service then showed it. Only a reply that moves from there is drift.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Echo {
    pub sent: Json,
    pub got: Json,
}

/// What became of a value that a reply doesn't simply repeat, from the harmless to the grave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    /// It came back in another form, or among more items.
    Rewritten,
    /// No reply has held it, and perhaps none will.
    Unreturned,
    /// The service put a value of its own in its place.
    Adjusted,
    /// The configuration doesn't set it, and the write made it vanish.
    Vanished,
    /// The reply gives no sign that it was taken. It stays a change.
    Unconfirmed,
    /// The service has lost it, or has another value. It stays a change.
    Ignored,
}

/// One value around a write.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub sent: &'a Value,
    /// What a refresh would have put into the state just before the write.
    pub shown: &'a Value,
    /// The reply before the write.
    pub before: &'a Value,
    pub got: &'a Value,
}

/// Judges the replies for one attribute.
#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub attribute: &'a Attribute,
    pub holder: Role,
    /// The last applied configuration set it too.
    pub was_configured: bool,
}

impl Judge<'_> {
    /// What stands for `sent` in replies from now on. Where the service didn't take a part, that is the
    /// part as it was sent, so that the next refresh shows the difference.
    pub fn accept(self, round: Round, fates: &mut Vec<Fate>) -> Value {
        let Round { sent, shown, before, got } = round;
        match (sent, got) {
            _ if self.same(sent, got) => sent.clone(),
            _ if got.is_null() || got.as_str().is_some_and(is_mask) => self.missing(round, fates),
            (Value::Object(own), Value::Object(replied)) => {
                let accepted = own.iter().filter(|(_, sent)| !sent.is_null()).map(|(name, sent)| {
                    let [shown, before, got] = [shown, before, got].map(|object| member_of(object, name));
                    (key_in(round.got, name).to_owned(), self.accept(Round { sent, shown, before, got }, fates))
                });
                // What was to be seen before the write, and is still the same, is someone's edit and not the
                // service's answer.
                let is_new =
                    |name: &str| member_of(shown, name).is_null() || member_of(before, name) != member_of(got, name);
                let is_added = |name: &str| {
                    member_of(sent, name).is_null() && (is_new(name) || is_hidden_tag(self.attribute, name))
                };
                let added = replied.iter().filter(|(name, _)| is_added(name) && !self.is_exact());
                Value::Object(accepted.chain(added.map(|(name, added)| (name.clone(), added.clone()))).collect())
            }
            (Value::List(items), Value::List(_)) => self.list(items, round, fates),
            _ => {
                let fate = self.other_value(round);
                let fate =
                    if fate == Some(Fate::Ignored) && self.is_adjusted(round) { Some(Fate::Adjusted) } else { fate };
                fates.extend(fate);
                if fate > Some(Fate::Adjusted) { sent.clone() } else { got.clone() }
            }
        }
    }

    fn same(self, left: &Value, right: &Value) -> bool {
        match self.attribute.kind {
            Type::Json | Type::List(Type::Json) | Type::Map(Type::Json) => {
                same_as(self.attribute, Type::String, left, right)
            }
            Type::List(item) | Type::Set(item) | Type::Map(item) if left.as_str().is_some() => {
                same_as(self.attribute, *item, left, right)
            }
            _ => same(self.attribute, self.holder, left, right),
        }
    }

    /// An identity is what the configuration says, and nothing more.
    fn is_exact(self) -> bool {
        matches!(self.holder, Role::Identity(_))
    }

    fn missing(self, Round { sent, before, got, .. }: Round, fates: &mut Vec<Fate>) -> Value {
        let is_masked = got.as_str().is_some_and(|text| !text.is_empty());
        let fate = match () {
            _ if sent.is_empty() || is_masked || self.is_default(sent) || is_nothing(sent) && !self.is_exact() => None,
            _ if !before.is_unset() || self.is_exact() => Some(Fate::Ignored),
            _ if self.is_expected_in_replies() => Some(Fate::Unconfirmed),
            _ => Some(Fate::Unreturned),
        };
        fates.extend(fate);
        if fate > Some(Fate::Unreturned) { sent.clone() } else { got.clone() }
    }

    fn is_default(self, value: &Value) -> bool {
        default_of(self.attribute).is_some_and(|default| self.same(&default, value))
    }

    /// Recorded replies all but always hold tags, switches and choices, unless those only say how to create.
    fn is_expected_in_replies(self) -> bool {
        let Attribute { name, kind, force_new, .. } = *self.attribute;
        let is_choice = matches!(kind, Type::Bool) || matches!(kind, Type::String) && !self.choices().is_empty();
        name == TAGS || is_choice && !force_new && !name.split('_').any(|word| word == "create")
    }

    fn choices(self) -> &'static [&'static str] {
        let listed = self.attribute.validators.iter().find_map(|validator| match validator {
            Validator::OneOf(words) | Validator::KnownValues(words) => Some(*words),
            _ => None,
        });
        listed.unwrap_or_default()
    }

    fn other_value(self, Round { sent, shown, before, got }: Round) -> Option<Fate> {
        let (text, reply) = match (sent, got) {
            (Value::String(text), Value::String(reply)) => (text.clone(), reply.clone()),
            (Value::Number(_), Value::Number(_)) if sent.is_empty() && zero_is_default(self.attribute) => {
                return Some(Fate::Rewritten);
            }
            // Some services hold numbers in 32 bits.
            (Value::Number(sent), Value::Number(got)) if sent.is_f64() => {
                let [sent, got] = [sent, got].map(|number| number.as_f64().map(|float| float as f32));
                return (sent != got).then_some(Fate::Ignored);
            }
            // Inside JSON, a service may answer a number or a boolean as text, or the reverse.
            (Value::String(text), other) | (other, Value::String(text)) => {
                return (!is_respelling(text, &other.to_json().to_string())).then_some(Fate::Ignored);
            }
            _ => return Some(Fate::Ignored),
        };
        let is_old = got == before && !self.same(sent, shown);
        let is_choice = |text: &str| self.choices().iter().any(|word| word.eq_ignore_ascii_case(text));
        match self.holder {
            Role::Key(shape) if self.attribute.name == KEY_ID => {
                let versionless = KeyUrl::parse(&reply).map(|key| KeyUrl { version: None, ..key }.to_string());
                let stays_pinned = is_old && (self.was_configured || !matches!(shape.form, KeyForm::Url(_)));
                let adds_version = versionless.is_ok_and(|versionless| same_key(shape, &text, &versionless));
                (stays_pinned || !adds_version).then_some(Fate::Ignored)
            }
            _ if self.is_exact() || !resembles(&text, &reply) || is_choice(&text) && is_choice(&reply) => {
                Some(Fate::Ignored)
            }
            _ if is_respelling(&text, &reply) => is_old.then_some(Fate::Rewritten),
            _ if is_old && self.was_configured => Some(Fate::Unconfirmed),
            _ => Some(Fate::Rewritten),
        }
    }

    /// Whether a single value that came back unlike itself is the service's answer to it, as a rounded size is, and
    /// not a sign that the service passed it over.
    fn is_adjusted(self, Round { sent, shown, before, got }: Round) -> bool {
        // A new value has to move the reply. An unchanged one must not, or someone else has been at work.
        let is_answer = self.same(sent, shown) == (got == before);
        let is_rival = match (sent.as_str(), got.as_str()) {
            (Some(sent), Some(got)) if is_resource_id(sent) && is_resource_id(got) => {
                !sent.rsplit('/').next().zip(got.rsplit('/').next()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
            }
            (_, Some(got)) => self.choices().iter().chain(&SWITCH_WORDS).any(|word| word.eq_ignore_ascii_case(got)),
            _ => false,
        };
        matches!(self.attribute.kind, Type::String | Type::Integer | Type::Number)
            && matches!(self.holder, Role::Plain | Role::Variant { .. })
            && is_answer
            && !is_rival
            && !got.is_unset()
            && !self.is_default(got)
    }

    /// Services reorder lists, and add to them.
    fn list(self, items: &[Value], round: Round, fates: &mut Vec<Fate>) -> Value {
        let mut others: Vec<&Value> = round.got.items().iter().collect();
        for (index, sent) in items.iter().enumerate() {
            let before = round.before.items().get(index).filter(|_| sent.as_str().is_none()).unwrap_or(&Value::Null);
            let worst = |got: &Value| {
                let mut fates = Vec::new();
                // An item that was to be seen before is the old one, not this one rewritten.
                let is_old = got.as_str().is_some() && round.shown.items().contains(got);
                let (shown, before) = if is_old { (got, got) } else { (sent, before) };
                self.accept(Round { sent, shown, before, got }, &mut fates);
                (!self.same(sent, got), fates.into_iter().max())
            };
            match others.iter().map(|got| worst(got)).zip(0..).min() {
                Some(((_, fate), place)) if fate <= Some(Fate::Unreturned) => {
                    fates.extend(fate);
                    others.remove(place);
                }
                _ => {
                    fates.push(Fate::Ignored);
                    return round.sent.clone();
                }
            }
        }
        let was_shown = |other: &&Value| round.shown.items().iter().any(|shown| self.same(shown, other));
        if self.is_exact() || others.iter().any(was_shown) { round.sent.clone() } else { round.got.clone() }
    }
}

/// Whether the spec says that zero stands for the service's own choice.
pub(super) fn zero_is_default(attribute: &Attribute) -> bool {
    attribute.description.to_lowercase().split(". ").any(|sentence| {
        let has = |wanted: &[&str]| sentence.split([' ', ',', '\'', '"']).any(|word| wanted.contains(&word));
        has(&["if", "specify", "use", "set"])
            && has(&["0", "zero"])
            && has(&["default"])
            && !sentence.contains("default is")
            && !sentence.contains("default value is")
    })
}

/// A word for "there is none", which a reply may say by silence.
fn is_nothing(value: &Value) -> bool {
    value.as_str().is_some_and(|word| word.eq_ignore_ascii_case("None"))
}

/// Whether an object's own switch says that it does nothing. Services leave out such an object, whatever else it has.
pub(super) fn is_idle(object: &Value) -> bool {
    *object.get("enabled") == Value::Bool(false)
        || object.get("default_action").as_str().is_some_and(|action| action.eq_ignore_ascii_case("Allow"))
            && matches!(object, Value::Object(members) if members.values().all(|member| member.items().is_empty()))
}

/// The stars that a service shows in place of a secret. One star is a wildcard.
pub(super) fn is_hidden(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.len() > 2 && is_mask(text))
}

/// Empty, or all stars.
pub(super) fn is_mask(text: &str) -> bool {
    text.chars().all(|c| c == '*')
}

/// `remote`, with each part that is still its `echo` as it was `sent`. What the service added to the echo
/// is left out, unless `with_added`.
pub(super) fn as_sent(sent: &Value, echo: &Value, remote: &Value, with_added: bool) -> Value {
    match (sent, echo, remote) {
        (Value::Object(own), Value::Object(_), Value::Object(replied)) => {
            let known = own.iter().map(|(name, sent)| {
                (name.clone(), as_sent(sent, member_of(echo, name), member_of(remote, name), with_added))
            });
            let is_shown =
                |name: &str| member_of(sent, name).is_null() && (with_added || member_of(echo, name).is_null());
            let added =
                replied.iter().filter(|(name, _)| is_shown(name)).map(|(name, added)| (name.clone(), added.clone()));
            Value::Object(known.chain(added).filter(|(_, member)| !member.is_null()).collect())
        }
        (Value::List(own), Value::List(echoed), Value::List(replied)) => {
            let is_echo = echoed.len() == replied.len() && echoed.iter().all(|item| replied.contains(item));
            if is_echo && !(with_added && replied.len() > own.len()) { sent.clone() } else { remote.clone() }
        }
        _ if remote == echo => sent.clone(),
        _ => remote.clone(),
    }
}

/// An attribute's value with the parts of JSON text laid open.
pub(super) fn opened(attribute: &Attribute, value: &Value) -> Value {
    match (attribute.kind, value) {
        (Type::Json, Value::String(text)) => parse_json(text).map_or_else(|| value.clone(), |json| Value::from(&json)),
        _ => value.clone(),
    }
}

/// The reverse of [`opened`].
pub(super) fn closed(attribute: &Attribute, value: Value) -> Value {
    match attribute.kind {
        Type::Json if !value.is_null() => Value::String(value.to_json().to_string()),
        _ => value,
    }
}
