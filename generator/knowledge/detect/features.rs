//! What detection finds. Paths start at the PUT body.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::site::Field;
use super::words::fold;
use crate::knowledge::{KeyNeeds, KeyRemoval, KeyVersion};
use crate::spec::model::{Origin, PropertyPath};

#[derive(Debug, Clone, Default)]
pub struct Features {
    pub identity: Option<Identity>,
    /// One per independent key, sorted by path.
    pub keys: Vec<Key>,
    /// What resembles an identity or a key, and why it was not taken for one.
    pub near_misses: Vec<NearMiss>,
}

impl Features {
    pub fn identity_model(&self) -> IdentityModel {
        self.identity.as_ref().map_or(IdentityModel::None, |identity| identity.model)
    }

    pub fn direct_keys(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter().filter(|key| key.form.is_direct())
    }
}

/// One fact that an answer rests on.
#[derive(Debug, Clone)]
pub struct Evidence {
    pub origin: Origin,
    pub fact: String,
}

impl Evidence {
    pub(super) fn on(field: &Field<'_>, predicate: &str) -> Self {
        Self { origin: field.property.origin.clone(), fact: format!("`{}` {predicate}", field.path) }
    }
}

#[derive(Debug, Clone)]
pub struct NearMiss {
    pub feature: Feature,
    pub path: PropertyPath,
    pub origin: Origin,
    pub reason: String,
    /// The spec doesn't settle it either way, so an override has to.
    pub undecided: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    Identity,
    UserAssignedIdentity,
    /// A direct customer-managed key.
    Cmk,
    /// A field that picks the identity which reaches the key.
    CmkIdentity,
}

impl Feature {
    pub const ALL: [Self; 4] = [Self::Identity, Self::UserAssignedIdentity, Self::Cmk, Self::CmkIdentity];

    pub fn is_in(self, features: &Features) -> bool {
        match self {
            Self::Identity => features.identity.is_some(),
            Self::UserAssignedIdentity => features.identity.as_ref().is_some_and(Identity::takes_user_assigned),
            Self::Cmk => features.direct_keys().next().is_some(),
            Self::CmkIdentity => features.direct_keys().any(|key| key.identity.is_some()),
        }
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IdentityModel {
    None,
    System,
    User,
    SystemOrUser,
    SystemAndUser,
    /// There is a managed identity, but the spec doesn't say which kinds.
    Unknown,
}

impl IdentityModel {
    pub fn offers_system(self) -> bool {
        matches!(self, Self::System | Self::SystemOrUser | Self::SystemAndUser)
    }

    pub fn offers_user(self) -> bool {
        matches!(self, Self::User | Self::SystemOrUser | Self::SystemAndUser)
    }
}

impl fmt::Display for IdentityModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A managed identity. The `*_field` names are members of the object at `path`.
#[derive(Debug, Clone)]
pub struct Identity {
    /// Never [`IdentityModel::None`].
    pub model: IdentityModel,
    pub path: PropertyPath,
    /// The identity object's schema.
    pub origin: Origin,
    /// The service assigns it, and a request can't change it.
    pub read_only: bool,
    pub type_field: Option<String>,
    pub type_values: IdentityTypeValues,
    pub ids: Option<IdentityIds>,
    pub principal_id_field: Option<String>,
    pub tenant_id_field: Option<String>,
    pub evidence: Vec<Evidence>,
}

impl Identity {
    /// Whether the body has a place for a user-assigned identity, and the type doesn't rule one out.
    pub fn takes_user_assigned(&self) -> bool {
        self.ids.is_some() && self.model != IdentityModel::System
    }
}

/// How this API spells each kind. `None` where its enum doesn't list the kind.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct IdentityTypeValues {
    pub none: Option<String>,
    pub system: Option<String>,
    pub user: Option<String>,
    pub both: Option<String>,
}

/// Where the IDs of user-assigned identities go.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IdentityIds {
    pub field: String,
    pub shape: IdsShape,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IdsShape {
    /// An object keyed by ID.
    Map,
    /// An array of IDs.
    List,
    /// One ID.
    Single,
}

/// A customer-managed key.
#[derive(Debug, Clone)]
pub struct Key {
    pub form: KeyForm,
    /// The property that names the key.
    pub origin: Origin,
    pub identity: Option<KeyIdentity>,
    pub switch: Option<KeySwitch>,
    /// The object that holds this key's fields and is about it alone; its other members are the key's settings.
    /// `None` where the key's fields lie among unrelated ones.
    pub block: Option<PropertyPath>,
    /// Why setting the key's own fields may not be enough. Such a key gets no block until an override settles it.
    pub incomplete: Option<Incomplete>,
    pub evidence: Vec<Evidence>,
    /// What the project calls it. Detection leaves this and the rest to [`Resolved::keys`](crate::knowledge::Resolved::keys).
    pub name: Option<String>,
    pub version: Option<KeyVersion>,
    pub removal: Option<KeyRemoval>,
    pub needs: KeyNeeds,
}

impl Key {
    pub fn new(form: KeyForm, origin: Origin, evidence: Vec<Evidence>) -> Self {
        let (identity, switch, block, incomplete, name, version, removal, needs) = Default::default();
        Self { form, origin, identity, switch, block, incomplete, evidence, name, version, removal, needs }
    }

    pub fn fields(&self) -> impl Iterator<Item = &PropertyPath> {
        self.form.fields_with(self.switch.as_ref(), self.identity.as_ref())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Incomplete {
    /// This field may have to be set for the key to take effect, and it is unclear to what.
    Switch(PropertyPath),
    /// The key encrypts no data, only the secret at this path, which does.
    WrapsSecret(PropertyPath),
}

impl fmt::Display for Incomplete {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(path) => write!(f, "`{path}` may have to be set for the key to take effect"),
            Self::WrapsSecret(path) => write!(f, "it only wraps the secret at `{path}`, and does nothing alone"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum KeyForm {
    /// One field holds the key's URL.
    Uri {
        url: PropertyPath,
    },
    Split {
        vault: PropertyPath,
        vault_by: VaultBy,
        name: PropertyPath,
        version: Option<PropertyPath>,
    },
    /// The field names another resource, which holds the key.
    Indirect {
        reference: PropertyPath,
    },
}

impl KeyForm {
    pub fn is_direct(&self) -> bool {
        !matches!(self, Self::Indirect { .. })
    }

    /// Whether the vault's field takes the first label of its host instead of a URL.
    pub fn has_vault_name(&self) -> bool {
        let Self::Split { vault, vault_by: VaultBy::Url, .. } = self else { return false };
        vault.fields().next_back().is_some_and(|field| fold(field).ends(&["name"]))
    }

    /// The URL; or the vault, name and version; or the reference.
    pub fn paths(&self) -> Vec<&PropertyPath> {
        match self {
            Self::Uri { url } => vec![url],
            Self::Split { vault, name, version, .. } => [vault, name].into_iter().chain(version).collect(),
            Self::Indirect { reference } => vec![reference],
        }
    }

    /// The key's own fields, its switch, and the fields that pick its identity.
    pub fn fields_with<'a>(
        &'a self,
        switch: Option<&'a KeySwitch>,
        identity: Option<&'a KeyIdentity>,
    ) -> impl Iterator<Item = &'a PropertyPath> {
        let selector = identity.and_then(|identity| identity.selector.as_ref());
        let switches = switch.into_iter().chain(selector).map(|switch| &switch.path);
        self.paths().into_iter().chain(switches).chain(identity.map(|identity| &identity.path))
    }

    /// The path that stands for the key: its URL, its name, or the reference.
    pub fn main_path(&self) -> &PropertyPath {
        match self {
            Self::Uri { url: path } | Self::Split { name: path, .. } | Self::Indirect { reference: path } => path,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VaultBy {
    Url,
    ResourceId,
}

/// The field that picks the user-assigned identity which reaches a key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeyIdentity {
    pub path: PropertyPath,
    pub by: IdentityBy,
    pub notation: IdentityNotation,
    /// A field beside it that says which kind of identity is meant: `on` for a user-assigned one,
    /// `off` for the system's.
    pub selector: Option<KeySwitch>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IdentityBy {
    ResourceId,
    ClientId,
}

/// How a key's identity field takes the ID.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IdentityNotation {
    Plain,
    /// As the key of an empty object, as in `userAssignedIdentities`.
    MapKey,
    /// Inside a longer string, whose form the spec doesn't give.
    Unstated,
}

/// A field that must be set for the key to take effect.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeySwitch {
    pub path: PropertyPath,
    pub on: Value,
    /// `None` where the API has no value for "off".
    pub off: Option<Value>,
}
