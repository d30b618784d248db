//! The properties that a resource never sends. Any doubt counts for the provider.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::offered::{Described, Member};
use super::usage::{Object, Usage, is_same};
use super::{Lack, Reference, Witness};
use crate::azurerm::arguments::Flow;
use crate::azurerm::audit::wording::{self, folded, words};
use crate::spec::model::PropertyPath;
use crate::spec::read::Locator;

/// What Resource Manager itself keeps of every resource.
const ENVELOPE: [&str; 7] = ["id", "name", "type", "location", "kind", "managedby", "managedbyextended"];
/// What follows from a SKU's name.
const SKU_DETAILS: [&str; 4] = ["tier", "size", "family", "capabilities"];

pub fn lacking<'a>(usage: &Usage<'a>, reference: Reference, locator: &Locator) -> Vec<Lack<'a>> {
    let judge = Judge::new(usage);
    let mut lacks = Vec::new();
    for (index, object) in usage.objects.iter().enumerate() {
        let Some(described) = &reference.offered.0[index] else { continue };
        let lack = |name: &str, witness, minor| {
            let (resource, path) = (object.builder.0, object.path().field(name));
            Lack { resource, path, values: Vec::new(), argument: None, location: &resource.location, witness, minor }
        };
        for member in described.members.iter().filter(|member| member.is_setting) {
            let (name, origin) = (&member.property.name, member.property.origin.clone());
            let witness = match object.declares(name) {
                true => Witness::Both(origin),
                false if reference.is_exact && described.agrees => Witness::Specs(origin),
                false => continue,
            };
            let newest = reference.newest.and_then(|newest| newest.member(index, name));
            let readings = || [member].into_iter().chain(newest);
            if judge.is_lacking(object, described, name) && !readings().any(is_output) {
                let is_retired = |it: &Member| {
                    wording::is_retired(&it.property.description) || locator.is_deprecated(&it.property.origin)
                };
                let minor = readings().any(is_retired).then_some("the specs call it deprecated, internal or reserved");
                lacks.push(lack(name, witness, minor));
            }
        }
        let is_new = |name: &&str| !reference.is_exact && reference.offered.member(index, name).is_none();
        let new = object.model.members.iter().map(|name| name.as_str()).filter(is_new);
        let new = new.filter(|name| judge.is_lacking(object, described, name));
        lacks.extend(new.map(|name| lack(name, Witness::Sdk(&object.model.symbol), None)));
    }
    lacks.into_iter().unique_by(|lack| lack.path.clone()).collect()
}

fn is_output(member: &Member) -> bool {
    !member.is_setting || wording::is_output(&member.property.description)
}

struct Judge<'a, 'u> {
    usage: &'u Usage<'a>,
    /// The folded names of the properties that the family is seen to send in its own type's body.
    followed: FxHashSet<String>,
}

impl<'a, 'u> Judge<'a, 'u> {
    fn new(usage: &'u Usage<'a>) -> Self {
        let sent = usage.family.iter().flat_map(|(_, code)| code.sent.keys());
        let sent = sent.filter(|target| target.type_name == usage.subject.mapping.type_name);
        Self { usage, followed: sent.filter_map(|target| target.path.fields().next_back()).map(folded).collect() }
    }

    fn is_lacking(&self, object: &Object, described: &Described, name: &str) -> bool {
        let path = object.path().field(name);
        !(object.sets(name)
            || is_boilerplate(object, described, name)
            || wording::is_named_like_output(name)
            || self.is_child(&path, name)
            || self.is_set_elsewhere(name)
            || self.is_read(&path)
            || self.is_for_sibling(object, &path, name))
    }

    /// A child resource of the same name manages it.
    fn is_child(&self, path: &PropertyPath, name: &str) -> bool {
        let singular = |name: &str| folded(name).trim_end_matches('s').to_owned();
        path.0.len() <= 2 && self.usage.children.iter().any(|child| singular(child) == singular(name))
    }

    /// The code sets a field of this name, or has an argument of this name, and it was not followed into this body.
    /// It may go to an action or another type, or take a way that can't be followed.
    fn is_set_elsewhere(&self, name: &str) -> bool {
        let stem = |name: &str| {
            let words = words(name).into_iter().filter(|word| !["enable", "enabled", "is"].contains(&word.as_str()));
            words.collect::<String>().trim_end_matches('s').to_owned()
        };
        let (is_followed, wanted) = (self.followed.contains(&folded(name)), stem(name));
        self.usage.family.iter().any(|(resource, code)| {
            let mut unmapped = code.settable().filter(|argument| argument.target.is_none());
            (!is_followed && resource.payload.sets(name)) || unmapped.any(|it| stem(it.own_name()) == wanted)
        })
    }

    /// The resource shows it, or something in it, in an attribute.
    fn is_read(&self, path: &PropertyPath) -> bool {
        let type_name = &self.usage.subject.mapping.type_name;
        let arguments = self.usage.family.iter().flat_map(|(_, code)| &code.arguments);
        arguments.flat_map(|argument| &argument.links).any(|link| {
            link.flow > Flow::Decides && link.target.path.starts_with(path) && link.target.type_name == *type_name
        })
    }

    /// Resources that share a type show what is for another kind by clearing it, or by having that kind's name in it.
    fn is_for_sibling(&self, object: &Object, path: &PropertyPath, name: &str) -> bool {
        let resource = object.builder.0;
        let is_cleared = || resource.payload.cleared.iter().any(|field| field.eq_ignore_ascii_case(name));
        self.usage.siblings.iter().any(|(sibling, code)| {
            let is_own = |word: &str| resource.name.split('_').any(|own| own == word);
            let mut kind = sibling.name.split('_').filter(|word| !is_own(word));
            let is_named = kind.any(|word| words(name).iter().any(|own| own == word));
            is_cleared() || (is_named && code.sent.keys().any(|target| is_same(&target.path, path)))
        })
    }
}

/// What the specs repeat for every resource, whether or not it is a setting there. An identity is a feature of its own.
fn is_boilerplate(object: &Object, described: &Described, name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let mut around = object.path().fields();
    match around.next_back() {
        _ if name == "properties" && (described.is_resource || object.path().0.is_empty()) => true,
        None => ENVELOPE.contains(&name.as_str()) || name == "identity",
        Some(_) if object.path().fields().next() == Some("identity") => true,
        Some(_) if described.is_resource => ENVELOPE.contains(&name.as_str()),
        Some(outer) => outer.eq_ignore_ascii_case("sku") && SKU_DETAILS.contains(&name.as_str()),
    }
}
