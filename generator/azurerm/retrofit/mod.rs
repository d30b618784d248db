//! Adds a property, an enum's values, an identity, a key or a data source to a hand-written resource of
//! terraform-provider-azurerm.
//!
//! Each place is found in the syntax tree. Where one is in doubt, nothing of that change is made.
//!
//! | Job | Modules |
//! |---|---|
//! | What to do, and in which order | `steps` |
//! | What is wanted | `offer`, `examples`, `property`, `feature`, `data_source` |
//! | Reading the service | `service`, `sdk`, `job`, `typing`, `calls`, `parts`, `blocks`, `holder` |
//! | Finding the places | `ways`, `requests`, `gates`, `expanding`, `outputs`, `flattening`, `placement` |
//! | Adding a field | `addition`, `shape`, `entry`, `conversion`, `sending`, `receiving`, `hashing`, `fragments` |
//! | Changing what is there | `values`, `widening`, `key_identity` |
//! | Writing | `edits`, `acceptance`, `docs`, `patch`, `journal` |

mod acceptance;
mod addition;
mod blocks;
mod calls;
mod conversion;
mod data_source;
mod docs;
mod edits;
mod entry;
mod examples;
mod expanding;
mod feature;
mod flattening;
mod fragments;
mod gates;
mod hashing;
mod holder;
mod job;
mod journal;
mod key_identity;
mod offer;
mod outputs;
mod parts;
mod patch;
mod placement;
mod property;
mod receiving;
mod refusal;
mod requests;
mod sdk;
mod sending;
mod service;
mod shape;
mod steps;
mod typing;
mod values;
mod ways;
mod widening;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

pub use self::fragments::Fragment;
use self::job::Job;
pub use self::patch::Patch;
pub use self::refusal::Refusal;
pub use self::steps::retrofit;
use crate::azurerm::checkout::Checkout;
use crate::azurerm::schema::Field;
use crate::knowledge::detect::{Feature, IdentityModel};
use crate::knowledge::{KeyRemoval, KeyVersion, Knowledge, Overrides};
use crate::plan::example::hcl::Body;
use crate::spec::model::PropertyPath;
use crate::spec::read::Specs;

pub struct Inputs<'a> {
    /// Opened [with its code](Checkout::with_code) if a wish [needs that](Wish::needs_code).
    pub checkout: &'a Checkout,
    pub specs: &'a Specs,
    pub knowledge: &'a Knowledge,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Wish {
    Feature(Feature),
    /// The property, or the values that its enum lacks.
    Property(PropertyPath),
    DataSource,
}

/// What only a maintainer knows. It comes before the project's overrides.
#[derive(Clone, Default)]
pub struct Choices {
    pub name: Option<String>,
    pub force_new: Option<bool>,
    pub default: Option<String>,
    pub read_only: bool,
    /// The values to add to an enum, in place of all that it lacks.
    pub values: Vec<String>,
    pub key_version: Option<KeyVersion>,
    pub key_removal: Option<KeyRemoval>,
    pub identity: Option<IdentityModel>,
}

pub enum Outcome {
    Patched {
        /// What the patch leaves to a maintainer.
        notes: Vec<String>,
        /// The resources that have it now, since they share the code.
        resources: Vec<String>,
    },
    /// The resource has it.
    Present { notes: Vec<String> },
    Stopped {
        cause: Refusal,
        /// Code to add by hand.
        fragments: Vec<Fragment>,
    },
}

/// One step of a change.
struct Attempt<'s, 'a> {
    job: &'s Job<'a>,
    choices: &'s Choices,
    fragments: Vec<Fragment>,
}

/// The files as they are to be, and what the test and the pages have to show.
#[derive(Default)]
struct Change {
    files: BTreeMap<String, String>,
    notes: Vec<String>,
    /// The one that was asked for comes first.
    changed: Vec<Changed>,
    /// A new property's configuration.
    sample: Body,
}

/// A resource or a data source whose schema has grown.
struct Changed {
    name: String,
    file: String,
    is_data_source: bool,
    added: Added,
}

enum Added {
    Field {
        field: Box<Field>,
        /// The address of the block that has it.
        block: Vec<String>,
        /// The state keeps it from the configuration.
        is_unread: bool,
    },
    /// The identity block, which now takes more kinds.
    Wider(Box<Field>),
    /// A key's identity, beside the key's argument, in this block or at the top.
    KeyIdentity {
        field: Box<Field>,
        block: Option<String>,
        beside: String,
    },
    Values {
        address: Vec<String>,
        is_list: bool,
        old: Vec<String>,
        new: Vec<String>,
    },
}

impl Wish {
    /// Whether the resource's arguments have to be followed to the API's properties.
    pub fn needs_code(&self) -> bool {
        // A key may be a plain property, or use an identity that the resource sends already.
        matches!(self, Self::Property(_) | Self::DataSource | Self::Feature(Feature::Cmk))
    }
}

impl fmt::Display for Wish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Feature(feature) => feature.fmt(f),
            Self::Property(path) => path.fmt(f),
            Self::DataSource => f.write_str("data_source"),
        }
    }
}

impl Choices {
    /// The flags that were given, of those that only a key or an identity takes.
    fn feature_flags(&self) -> impl Iterator<Item = &'static str> {
        let Self { key_version, key_removal, identity, .. } = self;
        [key_version.map(|_| "--key-version"), key_removal.map(|_| "--key-removal"), identity.map(|_| "--identity")]
            .into_iter()
            .flatten()
    }

    fn apply(&self, overrides: &mut Overrides) {
        overrides.identity = self.identity.or(overrides.identity);
        overrides.key_version = self.key_version.or(overrides.key_version);
        overrides.key_removal = self.key_removal.or(overrides.key_removal);
        for key in &mut overrides.keys {
            key.key_version = self.key_version.or(key.key_version);
            key.key_removal = self.key_removal.or(key.key_removal);
        }
    }
}

impl Attempt<'_, '_> {
    fn add(&mut self, wanted: &addition::Wanted) -> Result<Change, Refusal> {
        addition::add(self.job, wanted)
            .inspect_err(|_| self.fragments = fragments::of(self.job, wanted).unwrap_or_default())
    }
}

impl Change {
    fn of_resource(job: &Job, files: BTreeMap<String, String>, notes: Vec<String>, added: Added) -> Self {
        let (name, file) = (job.resource.name.clone(), job.resource.location.file.to_string());
        Self { files, notes, changed: vec![Changed { name, file, is_data_source: false, added }], ..Self::default() }
    }

    fn extend(&mut self, other: Self) {
        self.files.extend(other.files);
        self.notes.extend(other.notes);
        self.changed.extend(other.changed);
    }

    fn field(&self) -> Option<&Field> {
        if let Added::Field { field, .. } = &self.changed.first()?.added { Some(field) } else { None }
    }
}

/// The folder of a file of the checkout.
fn folder_of(file: &str) -> &str {
    Path::new(file).parent().and_then(Path::to_str).unwrap_or_default()
}
