//! Adds an `identity` block or a key block to a resource that has none, and says what else that needs.

use std::sync::LazyLock;

use regex::Regex;

use super::addition::Wanted;
use super::job::Job;
use super::offer::Offer;
use super::{Attempt, Change, Choices, Refusal};
use crate::azurerm::audit::is_system_only;
use crate::azurerm::checkout::Resource;
use crate::azurerm::schema::Kind;
use crate::azurerm::sdk::GoType;
use crate::knowledge::detect::{Feature, IdentityModel};
use crate::knowledge::{Basis, KeyRemoval};
use crate::plan::{Attribute, Presence, Role};
use crate::spec::model::PropertyPath;

/// "Only required when utilizing managed identity."
static NEEDED_BY_IDENTITY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\b(required|mandatory) (when|if|for) [^.]*\bmanaged identit").expect("valid"));

/// `needs_user` says that an identity block has to take user-assigned identities.
pub fn add(attempt: &mut Attempt, offer: &Offer, attribute: &Attribute, needs_user: bool) -> Result<Change, Refusal> {
    let (job, choices) = (attempt.job, attempt.choices);
    let wanted = if let Role::Key(key) = &attribute.role { Some(key.removal) } else { None };
    let (attribute, mut notes) = prepared(offer, attribute, choices);
    let make = |name: &str, models: [Option<&GoType>; 2]| {
        let field = offer.field(job, name, &attribute, models)?;
        match &field.kind {
            Kind::Identity(identity) if needs_user && !identity.model.offers_user() => {
                Err(Refusal::SystemIdentityOnly { package: job.sdk.package.path.clone() })
            }
            _ => Ok(field),
        }
    };
    let mut change = attempt.add(&Wanted {
        parent: PropertyPath::default(),
        block: Vec::new(),
        make: &make,
        is_computed: false,
        force_new: choices.force_new,
    })?;
    let given = change.field().and_then(|field| {
        Some(if field.attribute.force_new { KeyRemoval::Replace } else { field.key()?.plan.removal })
    });
    if let Some((wanted, given)) = wanted.zip(given).filter(|(wanted, given)| wanted != given) {
        let cause = match (wanted, given) {
            (_, KeyRemoval::Replace) => "removing the key replaces the resource, as any change of it does",
            (KeyRemoval::Replace, _) => "removing the key is an error: to replace the resource takes a `CustomizeDiff`",
            _ => "removing the key is an error, since the update is a PATCH that can't clear it",
        };
        if offer.plan.winning_claims("key_removal").any(|claim| claim.basis == Basis::Override) {
            return Err(Refusal::KeyRemoval(cause));
        }
        notes.push(cause.to_owned());
    }
    change.notes.append(&mut notes);
    Ok(change)
}

fn prepared(offer: &Offer, attribute: &Attribute, choices: &Choices) -> (Attribute, Vec<String>) {
    // An existing resource can't start to require something.
    let mut attribute = Attribute { presence: Presence::Optional, ..attribute.clone() };
    let mut notes = Vec::new();
    if let Role::Key(key) = &mut attribute.role {
        attribute.name = choices.name.clone().unwrap_or(attribute.name);
        if key.removal == KeyRemoval::Replace && !choices.force_new.unwrap_or(attribute.force_new) {
            key.removal = KeyRemoval::Forbidden;
        }
        for (fact, question) in [("key_version", "needs a version"), ("key_removal", "can be removed")] {
            if offer.plan.winning_claims(fact).next().is_none() {
                notes.push(format!(
                    "the specs don't say whether the key {question}: check it, or give `--{}`",
                    fact.replace('_', "-")
                ));
            }
        }
    }
    (attribute, notes)
}

/// Takes from a key the field for its identity if the resource sends that already, and says so.
pub fn leave_identity(
    offer: &mut Offer,
    key: &mut Attribute,
    is_sent: impl Fn(&PropertyPath) -> bool,
) -> Option<String> {
    let (block, Role::Key(own)) = (key.kind.object()?, &mut key.role) else { return None };
    let identity = own.identity.take_if(|identity| is_sent(&identity.path))?;
    offer.plan.objects[block.0].attributes.retain(|member| member.role != Role::KeyIdentity);
    Some(format!("the key has no identity of its own, since the resource sets `{}` already", identity.path))
}

/// The identity that a resource lacks, and can't reach this key without.
pub fn identity_needed(job: &Job, offer: &Offer, key: &Attribute) -> Option<Feature> {
    let Role::Key(key) = &key.role else { return None };
    let (_, offered) = offer.plan.identity().filter(|(attribute, _)| attribute.presence != Presence::Computed)?;
    let needs_user = key.needs.user_assigned_identity || offered.detected.model == IdentityModel::User;
    match job.resource.schema.iter().find(|attribute| attribute.name == "identity" && attribute.settable) {
        // An earlier change of this patch may have added it.
        None => (!job.parts.root(job).names().any(|name| name == "identity")).then_some(Feature::Identity),
        Some(own) => (needs_user && is_system_only(own)).then_some(Feature::UserAssignedIdentity),
    }
}

/// The properties that the spec requires along with an identity, and the resource never sets.
pub fn properties_needed(resource: &Resource, offer: &Offer) -> Vec<PropertyPath> {
    let attributes = offer.plan.root().attributes.iter();
    let needed = attributes.filter(|it| {
        it.role == Role::Field && it.presence == Presence::Optional && NEEDED_BY_IDENTITY.is_match(&it.description)
    });
    let unset = needed.filter(|it| it.path.fields().next_back().is_some_and(|name| !resource.payload.sets(name)));
    unset.map(|attribute| attribute.path.clone()).collect()
}
