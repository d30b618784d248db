//! The values of an enum that no configuration can send.

use itertools::Itertools;

use super::offered::Member;
use super::usage::{Usage, is_same};
use super::{Lack, Reference, Standing, Witness};
use crate::azurerm::arguments::Argument;
use crate::azurerm::audit::wording::{self, folded};
use crate::azurerm::checkout::Resource;
use crate::spec::model::PropertyPath;
use crate::spec::read::Locator;

/// An argument that feeds a property from a closed list.
struct Choice<'a> {
    resource: &'a Resource,
    argument: &'a Argument,
    /// What it and the other arguments of that property take, folded.
    taken: Vec<String>,
    /// What can't get there.
    lacking: Vec<String>,
}

pub fn lacking<'a>(usage: &Usage<'a>, reference: Reference, locator: &Locator) -> Vec<Lack<'a>> {
    let mut lacks = Vec::new();
    let objects = reference.offered.objects(usage).into_iter();
    for (index, object, described) in objects.filter(|(_, it, _)| it.path().fields().next() != Some("identity")) {
        for member in described.members.iter().filter(|it| it.is_setting && object.sets(&it.property.name)) {
            let (name, path) = (&member.property.name, object.path().field(&member.property.name));
            let Some(Choice { resource, argument, taken, lacking }) = choice(usage, member, &path, reference.standing)
            else {
                continue;
            };
            let newest = reference.newest.and_then(|newest| newest.member(index, name));
            let attribute = resource.attribute(&argument.name);
            let why_minor = |value: &String| {
                if attribute.is_some_and(|attribute| wording::excuses(&attribute.comment, value, &lacking)) {
                    Some("a comment in the provider leaves it out")
                } else if [member].into_iter().chain(newest).any(|it| is_retired(it, value, locator)) {
                    Some("the specs call it deprecated, internal or reserved")
                } else {
                    wording::is_outdated(name, value, &taken)
                        .then_some("it is older than every version that the argument takes")
                }
            };
            let is_small_part = lacking.len() > (2 * taken.len()).max(4);
            let groups = lacking.iter().cloned().into_group_map_by(why_minor).into_iter().sorted();
            lacks.extend(groups.map(|(minor, values)| Lack {
                resource,
                object: index,
                path: path.clone(),
                argument: Some(&argument.name),
                location: attribute.map_or(&resource.location, |attribute| &attribute.location),
                witness: match values.iter().all(|value| member.values().any(|own| own.eq_ignore_ascii_case(value))) {
                    true => Witness::Both(member.property.origin.clone()),
                    false => Witness::Sdk(&object.model.symbol),
                },
                values,
                minor,
                doubt:
                    is_small_part.then(|| "the argument takes so few that the rest may be for other uses".to_owned()),
            }));
        }
    }
    lacks.into_iter().unique_by(|lack| (lack.path.clone(), lack.minor)).collect()
}

fn choice<'a>(usage: &Usage<'a>, member: &Member, path: &PropertyPath, standing: Standing) -> Option<Choice<'a>> {
    let sent = usage.sent(path);
    let offered = match standing {
        Standing::Nearest => sent.first()?.listed.iter().map(String::as_str).collect(),
        Standing::Same | Standing::Future => member.values().collect_vec(),
    };
    let feeders = usage.feeders(path);
    let lists: Vec<_> = feeders.iter().map(|(_, argument)| argument.choices.as_ref()).collect::<Option<_>>()?;
    let taken = lists.into_iter().flatten().map(|value| folded(value)).unique().collect_vec();
    // Other values than the API's are translated on the way.
    if 2 * offered.iter().filter(|value| taken.contains(&folded(value))).count() < taken.len() {
        return None;
    }
    let stands_for_it = |argument: &Argument| argument.target.as_ref().is_some_and(|it| is_same(&it.path, path));
    let &((resource, code), argument) = feeders.iter().find(|(_, argument)| stands_for_it(argument))?;

    // What the code sends by itself, and what tells a sibling from it.
    let of_siblings = usage.siblings.iter().flat_map(|(_, code)| &code.sent);
    let of_siblings = of_siblings.filter(|(target, _)| is_same(&target.path, path)).map(|(_, sent)| sent);
    let constants = sent.iter().copied().chain(of_siblings).flat_map(|sent| &sent.constants);
    // Where one enum serves several arguments, a list with nothing in common shows a split of its values.
    let peers = code.settable().filter(|other| other.own_name() == argument.own_name());
    let peers = peers.chain(usage.siblings.iter().flat_map(|(_, code)| code.settable().filter(|it| stands_for_it(it))));
    let lists = peers.filter_map(|peer| peer.choices.as_ref());
    let apart = lists.filter(|list| !list.iter().any(|value| taken.contains(&folded(value)))).flatten();
    let elsewhere = constants.chain(apart).map(|value| folded(value)).collect_vec();

    let is_optional = code.lineage(argument).any(|outer| !outer.required);
    let is_state = ["state", "status"].iter().any(|ending| folded(&member.property.name).ends_with(ending));
    let is_lacking = |value: &&str| {
        let value = folded(value);
        let is_reported =
            is_state && ["ing", "deleted", "failed", "error"].iter().any(|ending| value.ends_with(ending));
        !(taken.contains(&value)
            || elsewhere.contains(&value)
            || wording::is_unsaid(&value, is_optional)
            || is_reported)
    };
    let lacking = offered.into_iter().filter(is_lacking).unique_by(|value| folded(value));
    Some(Choice { resource, argument, lacking: lacking.map(str::to_owned).collect(), taken })
}

fn is_retired(member: &Member, value: &str, locator: &Locator) -> bool {
    let own = member.enumeration.as_ref().and_then(|enumeration| locator.description_of(enumeration, value));
    own.is_some_and(|own| wording::is_retired(&own))
        || [&member.property.description, &member.type_description].iter().any(|text| wording::retires(text, value))
}
