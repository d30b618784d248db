//! Adds a managed identity or a key to a hand-written resource of terraform-provider-azurerm.
//!
//! Each place is found in the syntax tree. Where one is in doubt, nothing of that resource changes.

mod acceptance;
mod access;
mod addition;
mod docs;
mod job;
mod journal;
mod key_identity;
mod offer;
mod parts;
mod patch;
mod refusal;
mod requests;
mod service;
mod widening;

use std::collections::BTreeMap;
use std::path::Path;

use miette::Result;

use self::job::Job;
use self::offer::Offer;
pub use self::patch::Patch;
pub use self::refusal::Refusal;
use self::service::Service;
use crate::azurerm::audit::{is_system_only, key_arguments, picks_identity};
use crate::azurerm::checkout::{Checkout, Resource};
use crate::azurerm::schema::Field;
use crate::knowledge::Knowledge;
use crate::knowledge::detect::Feature;
use crate::spec::read::Specs;

pub enum Outcome {
    /// With what the patch leaves to a maintainer.
    Patched {
        notes: Vec<String>,
    },
    /// The resource has the feature.
    Present,
    Stopped {
        cause: Refusal,
        fragments: Vec<Fragment>,
    },
}

/// Code to add by hand.
pub struct Fragment {
    pub place: &'static str,
    code: String,
}

impl Fragment {
    pub fn formatted(&self) -> String {
        crate::azurerm::golang::format(&self.code).trim_end().to_owned()
    }

    fn new(place: &'static str, code: impl ToString) -> Self {
        Self { place, code: code.to_string() }
    }
}

/// Adds the changes for one resource to `patch`, all of them or none.
pub fn retrofit(
    checkout: &Checkout,
    specs: &Specs,
    knowledge: &Knowledge,
    name: &str,
    feature: Feature,
    patch: &mut Patch,
) -> Result<Outcome> {
    let mut resource = checkout.resource(name)?;
    let companion = checkout.resource(&format!("{name}_customer_managed_key")).ok();
    if feature == Feature::CmkIdentity && key_arguments(&resource.schema).is_empty() {
        resource = companion.clone().unwrap_or(resource);
    }
    if let Some(moved) = patch.mapping(&resource.name) {
        resource.mapping = Ok(moved.clone());
    }
    if has(&resource, feature) || (feature == Feature::Cmk && companion.is_some()) {
        return Ok(Outcome::Present);
    }
    // A resource with no identity gets a whole one, which then has to take a user's.
    let has_identity = has(&resource, Feature::Identity);
    let service = Service::read(patch, &resource)?;
    let mut fragments = Vec::new();
    let changed = Offer::find(checkout, specs, knowledge, &resource, feature).and_then(|offer| {
        let job = Job::new(&service, &resource, &offer);
        match feature {
            Feature::UserAssignedIdentity if has_identity => widening::widen(&job, &mut fragments),
            Feature::CmkIdentity => key_identity::add(&job, &mut fragments),
            _ => addition::add(&job, feature, &mut fragments),
        }
    });
    let Change { mut files, mut notes, added } = match changed {
        Ok(change) => change,
        Err(cause) => return Ok(Outcome::Stopped { cause, fragments }),
    };
    match acceptance::add(patch, &resource, &added)? {
        Ok((path, text)) => _ = files.insert(path, text),
        Err(cause) => notes.push(format!("no test was added: {cause}")),
    }
    match docs::add(patch, &resource, &added)? {
        Some((path, text)) => _ = files.insert(path, text),
        None => notes.push("its page was not changed, for lack of the usual sections".to_owned()),
    }
    let generated = files.keys().filter(|path| path.ends_with("_gen.go"));
    notes.extend(generated.map(|path| format!("{path} is generated, and its generator will undo the change")));
    files.into_iter().for_each(|(path, text)| patch.set(path, text));
    Ok(Outcome::Patched { notes })
}

/// The Go files as they are to be, and what the test and the docs have to show.
struct Change {
    files: BTreeMap<String, String>,
    notes: Vec<String>,
    added: Added,
}

/// What is new in the schema.
enum Added {
    Block(Box<Field>),
    /// The identity block, which now takes user-assigned identities.
    Wider(Box<Field>),
    /// A key's identity, beside the key's argument, in this block or at the top.
    KeyIdentity {
        field: Box<Field>,
        block: Option<String>,
        beside: String,
    },
}

fn has(resource: &Resource, feature: Feature) -> bool {
    let identity = resource.schema.iter().find(|attribute| attribute.name == "identity" && attribute.settable);
    let keys = key_arguments(&resource.schema);
    match feature {
        Feature::Identity => identity.is_some(),
        Feature::UserAssignedIdentity => identity.is_some_and(|identity| !is_system_only(identity)),
        Feature::Cmk => !keys.is_empty(),
        Feature::CmkIdentity => keys.iter().flat_map(|(_, block)| *block).any(picks_identity),
    }
}

/// The folder of a file of the checkout.
fn folder_of(file: &str) -> &str {
    Path::new(file).parent().and_then(Path::to_str).unwrap_or_default()
}
