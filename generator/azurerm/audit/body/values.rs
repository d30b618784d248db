//! The values of an enum that no configuration can send.

use itertools::Itertools;

use super::offered::Member;
use super::usage::{Usage, is_same};
use super::{Lack, Reference, Witness};
use crate::azurerm::arguments::{Argument, Flow};
use crate::azurerm::audit::wording::{self, folded};
use crate::azurerm::checkout::Resource;
use crate::spec::model::PropertyPath;
use crate::spec::read::Locator;

/// What a reply holds where nothing was chosen.
const PLACEHOLDERS: [&str; 7] = ["", "unknown", "notspecified", "unspecified", "undefined", "invalid", "notset"];
/// What the provider has users say by leaving an argument out.
const BY_OMISSION: [&str; 5] = ["none", "off", "default", "disabled", "notconfigured"];

pub fn lacking<'a>(usage: &Usage<'a>, reference: Reference, locator: &Locator) -> Vec<Lack<'a>> {
    let mut lacks = Vec::new();
    for (index, object) in usage.objects.iter().enumerate() {
        let members = reference.offered.0[index].iter().flat_map(|described| &described.members);
        for member in members.filter(|member| member.is_setting && object.sets(&member.property.name)) {
            let path = object.path().field(&member.property.name);
            let Some((resource, argument, values)) = untaken(usage, member, &path, reference.is_exact) else {
                continue;
            };
            let newest = reference.newest.and_then(|newest| newest.member(index, &member.property.name));
            let attribute = resource.attribute(&argument.name);
            let why_minor = |value: &String| {
                let is_excused = attribute.is_some_and(|attribute| wording::excuses(&attribute.comment, value));
                let is_retired = || [member].into_iter().chain(newest).any(|it| is_retired(it, value, locator));
                (is_excused.then_some("a comment in the provider leaves it out"))
                    .or_else(|| is_retired().then_some("the specs call it deprecated, internal or reserved"))
            };
            let groups = values.into_iter().into_group_map_by(why_minor).into_iter().sorted();
            lacks.extend(groups.map(|(minor, values)| Lack {
                resource,
                path: path.clone(),
                argument: Some(&argument.name),
                location: attribute.map_or(&resource.location, |attribute| &attribute.location),
                witness: match values.iter().all(|value| listed(member).any(|own| own.eq_ignore_ascii_case(value))) {
                    true => Witness::Both(member.property.origin.clone()),
                    false => Witness::Sdk(&object.model.symbol),
                },
                values,
                minor,
            }));
        }
    }
    lacks.into_iter().unique_by(|lack| (lack.path.clone(), lack.minor)).collect()
}

fn listed(member: &Member) -> impl Iterator<Item = &str> {
    member.enumeration.iter().flat_map(|enumeration| &enumeration.values).filter_map(|value| value.as_str())
}

/// The argument that feeds a property from a closed list, and the values that can't get there.
fn untaken<'a>(
    usage: &Usage<'a>,
    member: &Member,
    path: &PropertyPath,
    is_exact: bool,
) -> Option<(&'a Resource, &'a Argument, Vec<String>)> {
    let sent = usage.sent(path);
    let offered = match is_exact {
        true => listed(member).collect_vec(),
        false => sent.first()?.listed.iter().map(String::as_str).collect(),
    };
    let feeders = usage.linked(path, false).into_iter().filter(|(.., flow)| *flow > Flow::Decides).collect_vec();
    let lists: Vec<_> = feeders.iter().map(|(_, argument, _)| argument.choices.as_ref()).collect::<Option<_>>()?;
    let mut taken = lists.into_iter().flatten().map(|value| folded(value)).unique().collect_vec();
    // Other values than the API's are translated on the way.
    if 2 * offered.iter().filter(|value| taken.contains(&folded(value))).count() < taken.len() {
        return None;
    }
    let stands_for_it = |argument: &Argument| argument.target.as_ref().is_some_and(|it| is_same(&it.path, path));
    let &(resource, argument, _) = feeders.iter().find(|(_, argument, _)| stands_for_it(argument))?;

    let of_siblings = usage.siblings.iter().flat_map(|(_, code)| &code.sent);
    let of_siblings = of_siblings.filter(|(target, _)| is_same(&target.path, path)).map(|(_, sent)| sent);
    taken.extend(sent.iter().copied().chain(of_siblings).flat_map(|sent| &sent.constants).map(|value| folded(value)));
    let (_, code) = usage.family.iter().find(|(own, _)| own.name == resource.name)?;
    let is_optional = code.lineage(argument).any(|outer| !outer.required);
    let is_lacking = |value: &&str| {
        let value = folded(value);
        let is_omission = is_optional && BY_OMISSION.contains(&value.as_str());
        !(taken.contains(&value) || PLACEHOLDERS.contains(&value.as_str()) || is_omission)
    };
    let values = offered.into_iter().filter(is_lacking).unique_by(|value| folded(value));
    let values = values.map(str::to_owned).collect_vec();
    (!values.is_empty()).then_some((resource, argument, values))
}

fn is_retired(member: &Member, value: &str, locator: &Locator) -> bool {
    let own = member.enumeration.as_ref().and_then(|enumeration| locator.description_of(enumeration, value));
    own.is_some_and(|own| wording::is_retired(&own)) || wording::retires(&member.property.description, value)
}
