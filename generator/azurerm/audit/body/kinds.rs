//! Resources that share a body are kinds of one thing, and the spec does not say which property is for which kind.

use itertools::Itertools;

use super::usage::{Object, Traced, Usage, is_same};
use crate::azurerm::audit::wording::words;
use crate::azurerm::checkout::Resource;
use crate::spec::model::PropertyPath;

/// Among this many siblings, what only a few send is for those.
const MANY: usize = 5;

pub enum Kind<'a> {
    /// Nothing ties it to another kind.
    Any,
    /// It may be only for this resource's kind.
    Perhaps(&'a Resource),
    Other,
}

/// Which kind a property is for, that `object` leaves out.
pub fn of_property<'a>(usage: &Usage<'a>, object: &Object, name: &str, description: &str) -> Kind<'a> {
    let (own, path) = (object.builder.0, object.path().field(name));
    // A variant's own struct has only what is for that variant.
    let is_shared = |(_, code): &&Traced| code.models.iter().any(|it| it.symbol.name == object.model.symbol.name);
    let siblings = usage.siblings.iter().filter(is_shared).collect_vec();
    if siblings.is_empty() {
        return Kind::Any;
    }
    let setters = siblings.iter().filter(|sibling| sends(sibling, &path)).map(|(it, _)| *it).collect_vec();
    // A word of the type, or of the objects around the property, tells no kind.
    let common = words(&format!("{} {}", usage.subject.mapping.type_name, object.path()));
    let telling = |text: &str| {
        let is_common = |word: &String| common.iter().any(|it| it.trim_end_matches('s') == word.trim_end_matches('s'));
        words(text).into_iter().filter(|word| !is_common(word)).collect_vec()
    };
    let (in_name, in_description) = (telling(name), telling(description));
    let is_cleared = own.payload.cleared.iter().any(|field| field.eq_ignore_ascii_case(name));
    let is_others = |other: &&Resource| points_to(&in_name, other, own) || points_to(&in_description, other, own);
    let is_of_few = !setters.is_empty() && siblings.len() >= MANY && 2 * setters.len() < siblings.len();
    if is_cleared || is_of_few || setters.iter().any(is_others) || is_alternative(own, object, &words(name)) {
        return Kind::Other;
    }
    let suspect = setters.first().copied().or_else(|| siblings.iter().map(|(it, _)| *it).find(is_others));
    suspect.map_or(Kind::Any, Kind::Perhaps)
}

fn sends((_, code): &Traced, path: &PropertyPath) -> bool {
    code.sent.keys().any(|target| is_same(&target.path, path))
}

/// Whether a text has a word by which `other` differs from `own`, and none by which `own` differs from it.
fn points_to(text: &[String], other: &Resource, own: &Resource) -> bool {
    let has_word_of = |one: &Resource, unlike: &Resource| {
        let mut telling = one.name.split('_').filter(|word| !unlike.name.split('_').contains(word));
        telling.any(|word| text.iter().any(|own| own == word))
    };
    has_word_of(other, own) && !has_word_of(own, other)
}

/// Whether it ends in the resource's own noun, as a member that the resource sets does: one record beside another.
fn is_alternative(own: &Resource, object: &Object, name: &[String]) -> bool {
    let noun = own.name.rsplit('_').next();
    let ends_so = |words: &[String]| words.last().map(|word| word.trim_end_matches('s')) == noun;
    ends_so(name) && object.model.members.iter().any(|member| object.sets(member) && ends_so(&words(member)))
}
