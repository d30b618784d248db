//! What holds for a type as a whole: its name, timeouts, identities and lock, and whether it is a setting.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Claim, Witness};
use crate::azurerm::arguments::{Lock, Phase, Request, Target, UrlPart};
use crate::knowledge::facts::{IdentityKinds, Statement, Timeouts};
use crate::plan;
use crate::spec::model::{Method, PropertyPath, TypeName};

pub fn claims<'a>(witnesses: &'a [Witness<'a>]) -> Vec<Claim<'a>> {
    let mut claims = settings(witnesses);
    for (_, all) in witnesses.iter().into_group_map_by(|witness| witness.type_name()) {
        // Companions count only where the type has nothing else.
        let main = all.iter().copied().max_set_by_key(|witness| (witness.mapping.owned, !witness.resource.deprecated));
        claims.extend(name(&main));
        claims.extend(timeouts(&main));
        claims.extend(identity(&all));
        claims.extend(main.iter().find_map(|it| Some(it.claim_of_type(Statement::Lock(lock(it, witnesses)?)))));
    }
    claims
}

/// Of several resources, the one whose words all the others have too, else the only one that is called as the type
/// is. Those for one kind each don't name the type.
fn name<'a>(resources: &[&'a Witness<'a>]) -> Option<Claim<'a>> {
    let is_general = |one: &&&Witness| {
        resources.iter().all(|other| {
            let mut words = other.resource.name.split('_');
            one.resource.name.split('_').all(|word| words.any(|other| other == word))
        })
    };
    let noun = plan::singular(&plan::snake(resources.first()?.type_name().segments().last()?)).replace('_', "");
    let joined = |witness: &Witness| witness.resource.name.replace('_', "");
    let namesake = || {
        let only = resources.iter().filter(|it| joined(it).contains(&noun)).exactly_one().ok();
        only.filter(|it| joined(it).ends_with(&noun))
    };
    let chosen = resources.iter().find(is_general).or_else(namesake);
    let chosen = chosen.filter(|it| it.mapping.owned || is_never_deleted(it))?;
    Some(chosen.claim_of_type(Statement::Name(chosen.resource.name.clone())))
}

/// The longest of each, since one that is too short fails an operation that would succeed.
fn timeouts<'a>(resources: &[&'a Witness<'a>]) -> Option<Claim<'a>> {
    let longest = |of: fn(&Timeouts) -> Option<u32>| resources.iter().filter_map(|it| of(&it.code.timeouts)).max();
    let timeouts = Timeouts {
        create: longest(|timeouts| timeouts.create),
        read: longest(|timeouts| timeouts.read),
        update: longest(|timeouts| timeouts.update),
        delete: longest(|timeouts| timeouts.delete),
    };
    let slowest = resources.iter().find(|it| it.code.timeouts.create == timeouts.create)?;
    (timeouts != Timeouts::default()).then(|| slowest.claim_of_type(Statement::Timeouts(timeouts)))
}

/// The kinds that any resource of the type accepts.
fn identity<'a>(resources: &[&'a Witness<'a>]) -> Option<Claim<'a>> {
    let accepted = resources.iter().flat_map(|witness| {
        let kinds = witness.values().filter(move |argument| {
            let own = argument.target.as_ref().filter(|target| target.type_name == *witness.type_name());
            own.is_some_and(|target| target.path.fields().eq(["identity", "type"]))
        });
        kinds.flat_map(|kind| &kind.validators).map(move |value| (*witness, value))
    });
    let (mut kinds, mut cited) = (IdentityKinds::default(), None);
    for (witness, value) in accepted {
        let kind = match (value.contains("SystemAssigned"), value.contains("UserAssigned")) {
            (true, true) => &mut kinds.both,
            (true, false) => &mut kinds.system,
            (false, true) => &mut kinds.user,
            (false, false) => continue,
        };
        if !std::mem::replace(kind, true) {
            cited = Some(witness);
        }
    }
    Some(cited?.claim_of_type(Statement::Identity(kinds)))
}

fn is_never_deleted(witness: &Witness) -> bool {
    let code = witness.code;
    [Method::Put, Method::Patch].into_iter().any(|verb| code.sends(Phase::Create, verb, witness.type_name()))
        && code
            .requests
            .iter()
            .all(|sent| sent.phase != Phase::Delete || !matches!(sent.verb, Method::Delete | Method::Post))
}

/// The children that a resource reads and writes as if they were there already, and that no resource deletes.
fn settings<'a>(witnesses: &'a [Witness<'a>]) -> Vec<Claim<'a>> {
    let requests = || witnesses.iter().flat_map(|witness| witness.code.requests.iter().map(move |it| (witness, it)));
    let deleted = requests().filter(|(_, sent)| sent.verb == Method::Delete).map(|(_, sent)| &sent.type_name);
    let deleted: HashSet<_> = deleted.collect();
    let writes = requests().filter(|(witness, sent)| {
        let (code, child) = (witness.code, &sent.type_name);
        let is_named = code.settable().any(|argument| argument.url == Some(UrlPart::Name));
        let is_taken_over = match child == witness.type_name() {
            true => is_never_deleted(witness) && !(is_named && code.refuses_existing),
            false => sent.has_fixed_name && child.parent().as_ref() == Some(witness.type_name()),
        };
        matches!((sent.phase, sent.verb), (Phase::Create, Method::Put | Method::Patch))
            && is_taken_over
            && child.parent().is_some()
            && code.sends(Phase::Read, Method::Get, child)
            && !deleted.contains(child)
    });
    let claim = |(witness, sent): (&'a Witness<'a>, &Request)| {
        let child = Target { type_name: sent.type_name.clone(), path: PropertyPath::default() };
        witness.claim(&child, Statement::Setting(true))
    };
    writes.map(claim).collect()
}

/// The outermost ancestor that the resource locks while it creates.
fn lock(witness: &Witness, all: &[Witness]) -> Option<TypeName> {
    let code = witness.code;
    let locked = code.locks.iter().filter_map(|lock| match lock {
        Lock::Type(type_name) => Some(type_name.clone()),
        Lock::Resource(name) => all.iter().find(|it| it.resource.name == *name).map(|it| it.type_name().clone()),
        // The one argument that says where the resource lies is its parent's ID.
        Lock::Arguments(parts) => {
            let scope = code.arguments.iter().positions(|argument| argument.url == Some(UrlPart::Scope));
            let is_parent = parts.len() == 1 && scope.eq(parts.iter().copied());
            witness.type_name().parent().filter(|_| is_parent)
        }
    });
    let locked = locked.collect_vec();
    std::iter::successors(witness.type_name().parent(), TypeName::parent).filter(|it| locked.contains(it)).last()
}
