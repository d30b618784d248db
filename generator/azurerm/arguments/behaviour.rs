//! What a resource's code does with its arguments, and with Azure.

use std::collections::HashSet;

use arcstr::ArcStr;
use compact_str::CompactString;
use rustc_hash::FxHashMap;

use crate::azurerm::golang::code::Symbol;
use crate::knowledge::facts::Timeouts;
use crate::knowledge::{KeyRemoval, KeyVersion};
use crate::spec::model::{Method, PropertyPath, Step, TypeName};

/// The index of the block that stands for the resource itself.
pub const ROOT: usize = 0;

/// The validators of Key Vault IDs, and the constants that they take, from the most lenient on.
const KEY_VALIDATORS: [(&str, KeyVersion); 9] = [
    ("VersionTypeAny", KeyVersion::Any),
    ("NestedItemIdWithOptionalVersion", KeyVersion::Any),
    ("KeyVaultChildIDWithOptionalVersion", KeyVersion::Any),
    ("VersionTypeVersioned", KeyVersion::Required),
    ("NestedItemId", KeyVersion::Required),
    ("KeyVaultChildID", KeyVersion::Required),
    ("VersionTypeVersionless", KeyVersion::Forbidden),
    ("VersionlessNestedItemId", KeyVersion::Forbidden),
    ("VersionlessNestedItemID", KeyVersion::Forbidden),
];

#[derive(Debug, Default)]
pub struct Behaviour {
    /// Each block comes before what it holds.
    pub arguments: Vec<Argument>,
    pub has_update: bool,
    pub timeouts: Timeouts,
    pub requests: Vec<Request>,
    /// The properties to which its PUTs and PATCHes give a value of their own. The empty path is the whole body.
    pub sent: FxHashMap<Target, Sent>,
    /// The structs that it fills in for a PUT.
    pub models: Vec<Model>,
    /// What it locks while it creates.
    pub locks: Vec<Lock>,
    /// Its create fails if it finds the resource there already.
    pub refuses_existing: bool,
    /// The properties of replies that its read looks at.
    pub looked_at: HashSet<Target>,
    /// The objects that its create sends without some of their members.
    pub partly_sent: HashSet<Target>,
    /// The lists that its create fetches, adds to and writes back.
    pub extended: HashSet<Target>,
    /// The properties of replies that it compares with its ID or an argument.
    pub compared: HashSet<Target>,
    /// The SDK packages whose models it builds, and which the checkout lacks.
    pub missing_packages: HashSet<ArcStr>,
    /// Its code was too deep or too long to follow to the end.
    pub is_partial: bool,
}

/// What a property is given.
#[derive(Debug, Default)]
pub struct Sent {
    /// The text of an argument goes there. For an object, that may hold any member.
    pub is_raw: bool,
    pub constants: Vec<String>,
    /// The values of its enum in the SDK.
    pub listed: Vec<String>,
}

/// A struct, at its place in a body.
#[derive(Debug)]
pub struct Model {
    pub target: Target,
    pub symbol: Symbol,
    /// Its fields' names in JSON.
    pub members: Vec<CompactString>,
}

/// An argument, attribute or block.
#[derive(Debug, Default)]
pub struct Argument {
    /// With its blocks: `network.subnet_id`.
    pub name: String,
    pub parent: usize,
    pub children: Vec<usize>,
    pub is_map: bool,
    /// A list or set that may have several items.
    pub is_list: bool,
    pub settable: bool,
    pub required: bool,
    /// Left out, it takes Azure's value, or a default that is a text or a number other than zero.
    pub is_filled: bool,
    /// Always, and not only under a condition.
    pub force_new: bool,
    pub sensitive: bool,
    /// The names and the values that its validation mentions.
    pub validators: Vec<String>,
    /// The only values that it takes, if its validation lists them.
    pub choices: Option<Vec<String>>,
    pub is_deprecated: bool,
    pub url: Option<UrlPart>,
    /// Else only a part of it goes there.
    pub is_copied_to_url: bool,
    /// Every property that it reaches or comes from.
    pub links: Vec<Link>,
    /// The maps and the free-form JSON that it is sent in, under keys that no spec lists.
    pub containers: Vec<Target>,
    /// The read copies it from the configuration or the old state.
    pub is_kept: bool,
    /// For a key: what removing it does, if that is no update.
    pub removal: Option<KeyRemoval>,
    /// The property that it stands for. `None` where that is unsure.
    pub target: Option<Target>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Target {
    pub type_name: TypeName,
    pub path: PropertyPath,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    pub target: Target,
    pub phase: Phase,
    pub flow: Flow,
}

/// How one value depends on another, from the weakest on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    /// Through a condition.
    Decides,
    /// It is computed from it.
    Derived,
    Copied,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Create,
    Read,
    Update,
    Delete,
    Plan,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum UrlPart {
    /// The last segment.
    Name,
    /// The resource group, a parent or a scope.
    Scope,
}

#[derive(Debug)]
pub struct Request {
    pub phase: Phase,
    pub verb: Method,
    pub type_name: TypeName,
    /// Its path ends in a name that the caller does not choose.
    pub has_fixed_name: bool,
}

#[derive(Debug)]
pub enum Lock {
    /// By the name of a Terraform resource.
    Resource(String),
    Type(TypeName),
    /// By an ID of unknown type, which is made of these arguments.
    Arguments(Vec<usize>),
}

impl Behaviour {
    pub fn child(&self, block: usize, name: &str) -> Option<usize> {
        self.arguments[block].children.iter().copied().find(|child| self.arguments[*child].own_name() == name)
    }

    /// An argument and the blocks around it, from the inside out.
    pub fn lineage<'a>(&'a self, argument: &'a Argument) -> impl Iterator<Item = &'a Argument> {
        std::iter::successors(Some(argument), |inner| (inner.parent != ROOT).then(|| &self.arguments[inner.parent]))
    }

    pub fn settable(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().filter(|argument| argument.settable)
    }

    pub fn sends(&self, phase: Phase, verb: Method, type_name: &TypeName) -> bool {
        self.requests.iter().any(|sent| sent.phase == phase && sent.verb == verb && sent.type_name == *type_name)
    }
}

impl Target {
    /// How many of its path's steps can be written as text.
    pub fn writable_steps(&self) -> usize {
        let is_plain = |letter: char| letter.is_ascii_graphic() && !".[]*".contains(letter);
        self.path.0.iter().take_while(|step| !matches!(step, Step::Field(name) if !name.chars().all(is_plain))).count()
    }
}

impl Argument {
    /// Without its blocks.
    pub fn own_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub fn is_block(&self) -> bool {
        !self.children.is_empty()
    }

    /// Whether it takes a key's version. `None` unless it is the ID of a key in Key Vault.
    pub fn key_version(&self) -> Option<KeyVersion> {
        let mentions = |name: &str| self.validators.iter().any(|own| own == name);
        let is_key = match self.validators.iter().any(|name| name.starts_with("NestedItemType")) {
            true => mentions("NestedItemTypeKey"),
            false => self.own_name().replace("key_vault", "").contains("key"),
        };
        let mut versions = KEY_VALIDATORS.iter().filter(|(name, _)| is_key && mentions(name)).map(|(_, it)| *it);
        let first = versions.next()?;
        Some(if versions.all(|other| other == first) { first } else { KeyVersion::Any })
    }
}
