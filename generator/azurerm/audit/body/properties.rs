//! The properties that a resource never sends. Any doubt counts for the provider.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::kinds::{self, Kind};
use super::offered::{Described, Member};
use super::usage::{Object, Usage};
use super::{Lack, Reference, Standing, Witness};
use crate::azurerm::arguments::{Flow, ROOT, Target};
use crate::azurerm::audit::wording::{self, folded, words};
use crate::spec::model::PropertyPath;
use crate::spec::read::Locator;

/// What Resource Manager itself keeps of every resource.
const ENVELOPE: [&str; 7] = ["name", "type", "location", "managedby", "managedbyextended", "identity", "properties"];
/// What follows from a SKU's name.
const SKU_DETAILS: [&str; 3] = ["size", "family", "capabilities"];

pub fn lacking<'a>(usage: &Usage<'a>, reference: Reference, locator: &Locator) -> Vec<Lack<'a>> {
    let judge = Judge::new(usage);
    let mut lacks = Vec::new();
    for (index, object, described) in reference.offered.objects(usage) {
        let settings = described.members.iter().filter(|member| member.is_setting);
        let in_specs = settings.filter_map(|member| {
            let (name, origin) = (member.property.name.as_str(), member.property.origin.clone());
            let witness = match reference.standing {
                _ if object.declares(name) => Witness::Both(origin),
                Standing::Same if described.agrees => Witness::Specs(origin),
                Standing::Future => Witness::Specs(origin),
                Standing::Same | Standing::Nearest => return None,
            };
            Some((name, Some(member), witness))
        });
        let is_new =
            |name: &&str| reference.standing == Standing::Nearest && reference.offered.member(index, name).is_none();
        let in_sdk = object.model.members.iter().map(|name| name.as_str()).filter(is_new);
        let in_sdk = in_sdk.filter(|name| !wording::may_be_output(name));
        for (name, member, witness) in
            in_specs.chain(in_sdk.map(|name| (name, None, Witness::Sdk(&object.model.symbol))))
        {
            let newest = reference.newest.and_then(|newest| newest.member(index, name));
            let readings = || member.into_iter().chain(newest);
            if object.sets(name)
                || is_boilerplate(object, described, name, member)
                || readings()
                    .any(|it| !it.is_setting || wording::is_output(name, &it.property.description, it.values()))
                || judge.is_managed(object, name)
            {
                continue;
            }
            let doubt = match kinds::of_property(usage, object, name, member.map_or("", |it| &it.property.description))
            {
                Kind::Any => judge.twin(object, name).map(|twin| format!("perhaps only as another place for `{twin}`")),
                Kind::Perhaps(other) => Some(format!("perhaps only for the kind that `{}` manages", other.name)),
                Kind::Other => continue,
            };
            let is_retired = readings()
                .any(|it| wording::is_retired(&it.property.description) || locator.is_deprecated(&it.property.origin));
            // A preview may have what no stable version has yet.
            let is_dropped = !usage.subject.mapping.version.has_preview_suffix()
                && reference.newest.is_some_and(|it| it.0[index].is_some() && newest.is_none());
            let minor = (is_retired.then_some("the specs call it deprecated, internal or reserved"))
                .or(is_dropped.then_some("the newest stable version has dropped it"));
            let resource = object.builder.0;
            lacks.push(Lack {
                resource,
                object: index,
                path: object.path().field(name),
                values: Vec::new(),
                argument: None,
                location: &resource.location,
                witness,
                minor,
                doubt,
            });
        }
    }
    lacks.into_iter().unique_by(|lack| lack.path.clone()).collect()
}

/// What the specs repeat for every resource, whether or not it is a setting there. An identity is a feature of its own.
fn is_boilerplate(object: &Object, described: &Described, name: &str, member: Option<&Member>) -> bool {
    let name = name.to_ascii_lowercase();
    let is_common = || member.is_some_and(|member| member.property.origin.file.contains("common-types"));
    match object.path().fields().next_back() {
        _ if name == "id" || object.path().fields().next() == Some("identity") => true,
        Some(outer) if outer.eq_ignore_ascii_case("sku") => match member {
            _ if is_common() => true,
            Some(tier) if name == "tier" => !is_separate_tier(described, tier),
            _ => SKU_DETAILS.contains(&name.as_str()),
        },
        Some(_) if !described.is_resource => false,
        _ if name == "kind" => member.is_none_or(|member| member.values().count() < 2),
        _ if ENVELOPE.contains(&name.as_str()) => true,
        // A shared base has what some of its heirs take. One with no location has no tags or zones either.
        _ => member.is_some_and(|it| it.is_inherited) && (name == "sku" || name == "plan" || !object.sets("location")),
    }
}

struct Judge<'a, 'u> {
    usage: &'u Usage<'a>,
    /// The folded names of the properties that the family is seen to send in its own type's body.
    followed: FxHashSet<String>,
    /// The stems of the arguments that may stand for any property of their name.
    loose: FxHashSet<String>,
    /// The stems of the arguments at the top.
    on_top: FxHashSet<String>,
    /// The properties that arguments and attributes are read from.
    read: Vec<&'a PropertyPath>,
}

impl<'a, 'u> Judge<'a, 'u> {
    fn new(usage: &'u Usage<'a>) -> Self {
        let type_name = &usage.subject.mapping.type_name;
        let sent = usage.family.iter().flat_map(|(_, code)| code.sent.keys()).filter(|it| it.type_name == *type_name);
        let arguments = || usage.family.iter().flat_map(|(_, code)| &code.arguments);
        // A telling name can be served in another way, as a language's version is by a string for the whole stack.
        let loose = arguments().filter(|argument| match &argument.target {
            None => argument.settable,
            Some(Target { type_name: own, path }) => {
                let is_in_place =
                    own == type_name && path.fields().next_back().map(stem) == Some(stem(argument.own_name()));
                !is_in_place && argument.own_name().contains('_')
            }
        });
        let on_top = usage.family[0].1.settable().filter(|argument| argument.parent == ROOT);
        let links = arguments().flat_map(|argument| &argument.links);
        let read = links.filter(|link| link.flow > Flow::Decides && link.target.type_name == *type_name);
        Self {
            usage,
            followed: sent.filter_map(|target| target.path.fields().next_back()).map(folded).collect(),
            loose: loose.map(|argument| stem(argument.own_name())).collect(),
            on_top: on_top.map(|argument| stem(&argument.name)).collect(),
            read: read.map(|link| &link.target.path).collect(),
        }
    }

    /// A property of the same compound name that the resource sets in an object around this one, or inside it.
    fn twin(&self, object: &Object, name: &str) -> Option<PropertyPath> {
        let is_in_line =
            |other: &Object| other.path().starts_with(object.path()) || object.path().starts_with(other.path());
        let other = self.usage.objects.iter().find(|other| other.sets(name) && is_in_line(other))?;
        (words(name).len() > 1).then(|| other.path().field(name))
    }

    /// Whether the provider deals with a property in another way than by setting it here.
    fn is_managed(&self, object: &Object, name: &str) -> bool {
        let (Usage { family, objects, children, .. }, path) = (self.usage, object.path().field(name));
        let (is_followed, own) = (self.followed.contains(&folded(name)), stem(name));
        let is_on_top = path.0.len() <= 2 && object.path().fields().all(|outer| outer == "properties");

        let has_child = is_on_top && children.iter().any(|child| singular(child) == singular(name));
        let has_argument = self.loose.contains(&own) || (is_on_top && self.on_top.contains(&own));
        // It may go to an action or another type, or take a way that can't be followed.
        let is_set_out_of_sight = !is_followed && family.iter().any(|(resource, _)| resource.payload.sets(name));
        // A struct that serves in several places has members that are for some of them only.
        let is_for_other_place =
            objects.iter().any(|other| other.model.symbol == object.model.symbol && other.sets(name));
        let is_shown = self.read.iter().any(|read| read.starts_with(&path));
        has_child || has_argument || is_set_out_of_sight || is_for_other_place || is_shown
    }
}

/// A tier that repeats a part of the SKU's names follows from the name. Any other is a choice of its own.
fn is_separate_tier(described: &Described, tier: &Member) -> bool {
    let names = described.members.iter().filter(|member| member.property.name == "name").flat_map(Member::values);
    let names = names.map(folded).collect_vec();
    let repeats = |value: &str| names.iter().any(|name| name.contains(&folded(value)));
    !names.is_empty() && tier.values().count() > 1 && !tier.values().any(repeats)
}

fn singular(name: &str) -> String {
    folded(name).trim_end_matches('s').to_owned()
}

/// A name as the provider and the API would both have it.
fn stem(name: &str) -> String {
    let words = words(name).into_iter().filter(|word| !["enable", "enabled", "is"].contains(&word.as_str()));
    singular(&words.collect::<String>())
}
