//! Turns what azurerm's code does into facts about Azure.

mod defaults;
mod keys;
mod lists;
mod mutability;
mod secrets;
mod types;

use itertools::Itertools;
use miette::Result;

use crate::azurerm::arguments::{self, Argument, Behaviour, Flow, Phase, Target};
use crate::azurerm::checkout::{Checkout, Mapping, Resource};
use crate::knowledge::facts::{Fact, Source, Statement, Versions};
use crate::spec::model::{PropertyPath, TypeName};

pub struct Learned {
    pub facts: Vec<Fact>,
    /// What could not be followed, and so gave no facts.
    pub warnings: Vec<String>,
}

/// A resource of the provider, as a witness of how Azure behaves.
struct Witness<'a> {
    resource: &'a Resource,
    mapping: &'a Mapping,
    code: &'a Behaviour,
}

/// A fact, and the resource that shows it.
struct Claim<'a> {
    about: Target,
    statement: Statement,
    witness: &'a Witness<'a>,
}

/// `commit` is what the facts cite. The checkout must have been opened [with its code](Checkout::with_code).
pub fn learn(checkout: &Checkout, commit: &str) -> Result<Learned> {
    let resources = checkout.resources()?;
    let behaviours = arguments::trace(checkout, &resources)?;
    let witnesses = resources.iter().zip(&behaviours).filter_map(|(resource, code)| {
        let code = code.as_ref().filter(|code| !code.is_partial)?;
        Some(Witness { resource, mapping: resource.mapping.as_ref().ok()?, code })
    });
    let witnesses = witnesses.collect_vec();
    let rules = [mutability::claims, secrets::claims, defaults::claims, lists::claims, keys::claims, types::claims];
    let claims = rules.iter().flat_map(|rule| rule(&witnesses));
    // The witnesses are in order of name, so the same one is cited each time.
    let claims = claims.unique_by(|claim| (claim.about.clone(), claim.statement.name()));
    let fact = |Claim { about, statement, witness }: Claim| Fact {
        type_name: about.type_name,
        path: about.path,
        statement,
        versions: Versions::All,
        source: Source::Azurerm { commit: commit.to_owned(), resource: witness.resource.name.clone() },
    };
    let facts = claims.filter(|claim| claim.about.writable_steps() == claim.about.path.0.len()).map(fact).collect();
    Ok(Learned { facts, warnings: warnings(&resources, &behaviours) })
}

fn warnings(resources: &[Resource], behaviours: &[Option<Behaviour>]) -> Vec<String> {
    let traced = || resources.iter().zip(behaviours).filter_map(|(resource, code)| Some((resource, code.as_ref()?)));
    let partial = traced().filter(|(_, code)| code.is_partial);
    let partial =
        partial.map(|(resource, _)| format!("the code of {} is too deep or too long to follow", resource.name));
    let missing = traced().flat_map(|(_, code)| &code.missing_packages).sorted().dedup();
    let missing = missing.collect_vec();
    let missing = missing.first().map(|first| match missing.len() - 1 {
        0 => format!("vendor/{first} has no models, so the arguments that go there give no facts"),
        rest => format!("vendor/{first} and {rest} more have no models, so the arguments that go there give no facts"),
    });
    partial.chain(missing).collect()
}

impl<'a> Witness<'a> {
    fn type_name(&self) -> &'a TypeName {
        &self.mapping.type_name
    }

    fn claim(&'a self, about: &Target, statement: Statement) -> Claim<'a> {
        Claim { about: about.clone(), statement, witness: self }
    }

    fn claim_of_type(&'a self, statement: Statement) -> Claim<'a> {
        self.claim(&Target { type_name: self.type_name().clone(), path: PropertyPath::default() }, statement)
    }

    /// The arguments that are neither blocks nor parts of the URL.
    fn values(&self) -> impl Iterator<Item = &'a Argument> + use<'a> {
        self.code.settable().filter(|argument| !argument.is_block() && argument.url.is_none())
    }
}

/// The properties that get an argument's value, or a part of it, in a phase.
fn fed_by(argument: &Argument, phase: Phase) -> impl Iterator<Item = &Target> {
    let links = argument.links.iter().filter(move |link| link.phase == phase && link.flow > Flow::Decides);
    links.map(|link| &link.target).unique()
}

/// Whether one property is the other, or lies in it.
fn is_within(inner: &Target, outer: &Target) -> bool {
    inner.type_name == outer.type_name && inner.path.starts_with(&outer.path)
}
