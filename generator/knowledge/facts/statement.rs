//! What a fact says: the columns `fact` and `value`.

use itertools::Itertools;

use crate::knowledge::{KeyRemoval, KeyVersion};
use crate::spec::model::{PropertyPath, TypeName, nearest};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Statement {
    /// False means that it changes in place.
    CreateOnly(bool),
    Secret(bool),
    /// Replies leave it out.
    Unreturned(bool),
    /// Azure chooses a value if a create has none.
    Filled(bool),
    /// A list that other resources add to.
    Shared(bool),
    /// The members that tell a list's items apart.
    ListKey(Vec<PropertyPath>),
    /// How Azure rewrites the value, in a word.
    Rewritten(String),
    /// The resource exists as long as its parent does.
    Setting(bool),
    Identity(IdentityKinds),
    Timeouts(Timeouts),
    /// Writes take turns with others under the ancestor of this type.
    Lock(TypeName),
    /// azurerm's name for the type.
    Name(String),
    KeyVersion(KeyVersion),
    KeyRemoval(KeyRemoval),
    /// What the service does with the key, as an access policy spells it.
    KeyPermissions(Vec<String>),
    KeyNeedsPurgeProtection(bool),
    KeyNeedsUserIdentity(bool),
    /// A write that leaves the key's version out keeps it, and only `""` clears it.
    KeyKeepsVersion(bool),
}

/// The kinds of managed identity that a service takes. Written `system,user,both`, or `none`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct IdentityKinds {
    pub system: bool,
    pub user: bool,
    /// Both at once.
    pub both: bool,
}

/// In minutes. Written `create=90m,delete=30m`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Timeouts {
    pub create: Option<u32>,
    pub read: Option<u32>,
    pub update: Option<u32>,
    pub delete: Option<u32>,
}

type Parser = fn(&str) -> Result<Statement, String>;

const PARSERS: [(&str, Parser); 18] = [
    ("create_only", |value| flag(value).map(Statement::CreateOnly)),
    ("secret", |value| flag(value).map(Statement::Secret)),
    ("unreturned", |value| flag(value).map(Statement::Unreturned)),
    ("filled", |value| flag(value).map(Statement::Filled)),
    ("shared", |value| flag(value).map(Statement::Shared)),
    ("list_key", |value| Ok(Statement::ListKey(list(value)?.into_iter().map(PropertyPath::parse).collect()))),
    ("rewritten", |value| Ok(Statement::Rewritten(value.to_owned()))),
    ("setting", |value| flag(value).map(Statement::Setting)),
    ("identity", |value| IdentityKinds::parse(value).map(Statement::Identity)),
    ("timeouts", |value| Timeouts::parse(value).map(Statement::Timeouts)),
    ("lock", |value| type_name(value).map(Statement::Lock)),
    ("name", |value| Ok(Statement::Name(value.to_owned()))),
    ("key_version", |value| choice(value, &KEY_VERSIONS).map(Statement::KeyVersion)),
    ("key_removal", |value| choice(value, &KEY_REMOVALS).map(Statement::KeyRemoval)),
    ("key_permissions", |value| Ok(Statement::KeyPermissions(list(value)?.into_iter().map_into().collect()))),
    ("key_needs_purge_protection", |value| flag(value).map(Statement::KeyNeedsPurgeProtection)),
    ("key_needs_user_identity", |value| flag(value).map(Statement::KeyNeedsUserIdentity)),
    ("key_keeps_version", |value| flag(value).map(Statement::KeyKeepsVersion)),
];

const KEY_VERSIONS: [(&str, KeyVersion); 3] =
    [("any", KeyVersion::Any), ("required", KeyVersion::Required), ("forbidden", KeyVersion::Forbidden)];
const KEY_REMOVALS: [(&str, KeyRemoval); 3] =
    [("disable", KeyRemoval::Disable), ("replace", KeyRemoval::Replace), ("forbidden", KeyRemoval::Forbidden)];

impl Statement {
    pub fn parse(name: &str, value: &str) -> Result<Self, String> {
        let Some((_, parse)) = PARSERS.iter().find(|(known, _)| *known == name) else {
            let hint = nearest(name, PARSERS.map(|(name, _)| name)).map(|near| format!("; did you mean `{near}`?"));
            return Err(format!("there is no fact `{name}`{}", hint.unwrap_or_default()));
        };
        if value.is_empty() {
            return Err(format!("`{name}` has no value"));
        }
        parse(value).map_err(|cause| format!("bad value of `{name}`: {cause}"))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::CreateOnly(_) => "create_only",
            Self::Secret(_) => "secret",
            Self::Unreturned(_) => "unreturned",
            Self::Filled(_) => "filled",
            Self::Shared(_) => "shared",
            Self::ListKey(_) => "list_key",
            Self::Rewritten(_) => "rewritten",
            Self::Setting(_) => "setting",
            Self::Identity(_) => "identity",
            Self::Timeouts(_) => "timeouts",
            Self::Lock(_) => "lock",
            Self::Name(_) => "name",
            Self::KeyVersion(_) => "key_version",
            Self::KeyRemoval(_) => "key_removal",
            Self::KeyPermissions(_) => "key_permissions",
            Self::KeyNeedsPurgeProtection(_) => "key_needs_purge_protection",
            Self::KeyNeedsUserIdentity(_) => "key_needs_user_identity",
            Self::KeyKeepsVersion(_) => "key_keeps_version",
        }
    }

    /// The value, if it is true or false.
    pub fn flag(&self) -> Option<bool> {
        match self {
            Self::CreateOnly(flag)
            | Self::Secret(flag)
            | Self::Unreturned(flag)
            | Self::Filled(flag)
            | Self::Shared(flag)
            | Self::Setting(flag)
            | Self::KeyNeedsPurgeProtection(flag)
            | Self::KeyNeedsUserIdentity(flag)
            | Self::KeyKeepsVersion(flag) => Some(*flag),
            _ => None,
        }
    }

    pub fn value(&self) -> String {
        match self {
            Self::CreateOnly(flag)
            | Self::Secret(flag)
            | Self::Unreturned(flag)
            | Self::Filled(flag)
            | Self::Shared(flag)
            | Self::Setting(flag)
            | Self::KeyNeedsPurgeProtection(flag)
            | Self::KeyNeedsUserIdentity(flag)
            | Self::KeyKeepsVersion(flag) => flag.to_string(),
            Self::ListKey(paths) => paths.iter().join(","),
            Self::Rewritten(text) | Self::Name(text) => text.clone(),
            Self::Identity(kinds) => kinds.text(),
            Self::Timeouts(timeouts) => timeouts.text(),
            Self::Lock(parent) => parent.to_string(),
            Self::KeyVersion(version) => word(version, &KEY_VERSIONS),
            Self::KeyRemoval(removal) => word(removal, &KEY_REMOVALS),
            Self::KeyPermissions(permissions) => permissions.join(","),
        }
    }

    pub fn is_about_keys(&self) -> bool {
        self.is_about_property().is_none()
    }

    /// `None` for a fact about keys, which may name one key or leave the path empty for all.
    pub(super) fn is_about_property(&self) -> Option<bool> {
        match self {
            Self::CreateOnly(_)
            | Self::Secret(_)
            | Self::Unreturned(_)
            | Self::Filled(_)
            | Self::Shared(_)
            | Self::ListKey(_)
            | Self::Rewritten(_) => Some(true),
            Self::Setting(_) | Self::Identity(_) | Self::Timeouts(_) | Self::Lock(_) | Self::Name(_) => Some(false),
            Self::KeyVersion(_)
            | Self::KeyRemoval(_)
            | Self::KeyPermissions(_)
            | Self::KeyNeedsPurgeProtection(_)
            | Self::KeyNeedsUserIdentity(_)
            | Self::KeyKeepsVersion(_) => None,
        }
    }
}

impl IdentityKinds {
    fn parse(text: &str) -> Result<Self, String> {
        let mut kinds = Self::default();
        for kind in list(text)? {
            match kind {
                "system" => kinds.system = true,
                "user" => kinds.user = true,
                "both" => kinds.both = true,
                "none" if text == kind => {}
                _ => return Err(format!("expected some of `system,user,both`, or `none`, not `{text}`")),
            }
        }
        Ok(kinds)
    }

    fn text(self) -> String {
        let kinds = [("system", self.system), ("user", self.user), ("both", self.both)];
        let text = kinds.iter().filter(|(_, taken)| *taken).map(|(name, _)| name).join(",");
        if text.is_empty() { "none".to_owned() } else { text }
    }
}

impl Timeouts {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn parse(text: &str) -> Result<Self, String> {
        let mut timeouts = Self::default();
        for entry in list(text)? {
            let error =
                || format!("expected minutes for create, read, update or delete, as in `create=90m`, not `{entry}`");
            let (operation, minutes) =
                entry.strip_suffix('m').and_then(|entry| entry.split_once('=')).ok_or_else(error)?;
            let slot = match operation {
                "create" => &mut timeouts.create,
                "read" => &mut timeouts.read,
                "update" => &mut timeouts.update,
                "delete" => &mut timeouts.delete,
                _ => return Err(error()),
            };
            *slot = Some(minutes.parse().ok().filter(|minutes| *minutes > 0).ok_or_else(error)?);
        }
        Ok(timeouts)
    }

    /// The operations that have a timeout, each with its minutes.
    pub fn entries(self) -> impl Iterator<Item = (&'static str, u32)> {
        let all = [("create", self.create), ("read", self.read), ("update", self.update), ("delete", self.delete)];
        all.into_iter().filter_map(|(operation, minutes)| Some((operation, minutes?)))
    }

    fn text(self) -> String {
        self.entries().map(|(operation, minutes)| format!("{operation}={minutes}m")).join(",")
    }
}

pub(super) fn type_name(text: &str) -> Result<TypeName, String> {
    let is_type = text.contains('/') && !text.contains(char::is_whitespace) && !text.split('/').any(str::is_empty);
    (is_type.then(|| TypeName::new(text)))
        .ok_or_else(|| format!("`{text}` is not a resource type, such as `Microsoft.EventHub/namespaces`"))
}

fn flag(text: &str) -> Result<bool, String> {
    choice(text, &[("true", true), ("false", false)])
}

fn list(text: &str) -> Result<Vec<&str>, String> {
    let items: Vec<&str> = text.split(',').map(str::trim).collect();
    if items.contains(&"") { Err(format!("`{text}` has an empty item")) } else { Ok(items) }
}

fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, value)| *value);
    let words = || choices.iter().map(|(word, _)| format!("`{word}`")).join(" or ");
    chosen.ok_or_else(|| format!("expected {}, not `{text}`", words()))
}

fn word<T: PartialEq>(value: &T, choices: &[(&str, T)]) -> String {
    choices.iter().filter(|(_, choice)| choice == value).map(|(word, _)| *word).collect()
}
