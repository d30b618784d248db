//! Where an API version has a feature.

use itertools::Itertools;

use crate::knowledge::detect::{Feature, Features, IdentityModel};
use crate::spec::model::{Origin, PropertyPath, TypeName};

/// One place in the PUT body that offers a feature.
#[derive(Debug, Clone)]
pub struct Offer {
    pub path: PropertyPath,
    /// For the field that picks a key's identity: that key.
    pub key: Option<PropertyPath>,
    /// The child type in whose body it lies, if not in the resource's own.
    pub child: Option<TypeName>,
    /// It is the value for an identity of both kinds, and not the field at `path`.
    pub is_both_kinds: bool,
    pub origin: Origin,
}

impl Offer {
    fn new(path: PropertyPath, origin: &Origin) -> Self {
        Self { path, key: None, child: None, is_both_kinds: false, origin: origin.clone() }
    }
}

/// The place of an identity that takes both kinds at once.
pub fn both_kinds(features: &Features) -> Option<Offer> {
    let identity = features.identity.as_ref().filter(|it| !it.read_only && it.model == IdentityModel::SystemAndUser)?;
    Some(Offer {
        is_both_kinds: true,
        ..Offer::new(identity.path.field(identity.type_field.as_ref()?), &identity.origin)
    })
}

/// The keys that a child type holds for its parent.
pub fn keys_in(child: &TypeName, features: &Features) -> impl Iterator<Item = Offer> {
    let offers = features.direct_keys().map(|key| Offer::new(key.form.main_path().clone(), &key.origin));
    offers.map(|offer| Offer { child: Some(child.clone()), ..offer })
}

pub fn is_encryption_set(path: &PropertyPath) -> bool {
    path.fields().any(|field| field.to_ascii_lowercase().contains("encryptionset"))
        && !path.fields().any(|field| field.to_ascii_lowercase().contains("encryptionsetting"))
}

/// Each by the field that is named after it, and the plainest first.
pub fn encryption_sets(features: &Features) -> impl Iterator<Item = Offer> {
    let sets = features.keys.iter().filter(|key| !key.form.is_direct() && is_encryption_set(key.form.main_path()));
    let offers = sets.map(|key| {
        let path = key.form.main_path();
        Offer::new(if path.fields().next_back() == Some("id") { path.parent() } else { path.clone() }, &key.origin)
    });
    offers.sorted_by_key(|offer| offer.path.to_string().len())
}

pub fn offers(feature: Feature, features: &Features) -> Vec<Offer> {
    let identity = features.identity.iter().filter(|identity| !identity.read_only);
    let offer = Offer::new;
    match feature {
        Feature::Identity => identity.map(|identity| offer(identity.path.clone(), &identity.origin)).collect(),
        Feature::UserAssignedIdentity => identity
            .filter(|identity| identity.takes_user_assigned())
            .filter_map(|identity| Some(offer(identity.path.field(&identity.ids.as_ref()?.field), &identity.origin)))
            .collect(),
        Feature::Cmk => {
            let direct = features.direct_keys().map(|key| offer(key.form.main_path().clone(), &key.origin));
            direct.chain(encryption_sets(features)).collect()
        }
        Feature::CmkIdentity => features
            .direct_keys()
            .filter_map(|key| {
                let chooser = offer(key.identity.as_ref()?.path.clone(), &key.origin);
                Some(Offer { key: Some(key.form.main_path().clone()), ..chooser })
            })
            .collect(),
    }
}
