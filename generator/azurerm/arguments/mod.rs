//! Maps the arguments of azurerm's resources to the API's properties, by following their values through the code.

mod behaviour;
mod choice;
mod machine;
mod program;

use miette::Result;
use rayon::prelude::*;

pub use behaviour::{Argument, Behaviour, Flow, Link, Lock, Model, Phase, ROOT, Request, Sent, Target, UrlPart};

use crate::azurerm::checkout::{Checkout, DataSource, Location, Resource};
use program::Program;

/// What the code of each resource does, in their order. It is `None` for one that manages no ARM resource,
/// and for all unless the checkout was opened [with its code](Checkout::with_code).
pub fn trace(checkout: &Checkout, resources: &[Resource]) -> Result<Vec<Option<Behaviour>>> {
    let program = Program::new(checkout);
    let trace = |resource: &Resource| {
        let mapping = resource.mapping.as_ref().ok().filter(|_| checkout.has_code())?;
        let mut behaviour = machine::run(&program, &checkout.entry(resource), &resource.style, mapping);
        choice::choose_targets(&mut behaviour, mapping);
        Some(behaviour)
    };
    let behaviours = resources.par_iter().map(trace).collect();
    checkout.check()?;
    Ok(behaviours)
}

/// A data source, with its attributes and the properties that they come from.
pub struct TracedSource {
    pub name: String,
    pub location: Location,
    pub code: Behaviour,
}

/// The checkout must have been opened [with its code](Checkout::with_code).
pub fn trace_data_sources(checkout: &Checkout, sources: Vec<DataSource>) -> Result<Vec<TracedSource>> {
    let program = Program::new(checkout);
    let trace = |source: DataSource| {
        let (name, code) = machine::run_data_source(&program, &source.entry, &source.style);
        Some(TracedSource { name: source.name.or(name)?, location: source.location, code })
    };
    let sources = sources.into_par_iter().filter_map(trace).collect();
    checkout.check()?;
    Ok(sources)
}

/// The data source that is named after a resource. No other service is read for it.
pub fn trace_data_source(checkout: &Checkout, resource: &Resource) -> Result<Option<TracedSource>> {
    let mut sources = checkout.data_sources_beside(resource);
    sources.retain(|source| source.name.as_ref().is_none_or(|name| *name == resource.name));
    Ok(trace_data_sources(checkout, sources)?.into_iter().find(|source| source.name == resource.name))
}
