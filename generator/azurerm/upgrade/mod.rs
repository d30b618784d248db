//! Moves hand-written resources of terraform-provider-azurerm to another API version.
//!
//! The code is typed against the SDK that it uses, and each name is translated to its counterpart in the new version.
//! It is then typed again: values that no longer fit are converted, and what is still wrong is listed.

mod counterparts;
mod edit;
mod mend;
mod operations;
mod pages;
mod places;
mod source;
mod target;
mod translate;
mod users;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use miette::Result;

use self::counterparts::Counterparts;
use self::edit::{Converters, Rewrite};
use self::operations::Operations;
pub use self::places::Place;
use self::places::Record;
use self::source::{Code, Unit};
pub use self::target::{Refusal, Target};
use self::users::Users;
use crate::azurerm::checkout::{Checkout, Resource};
use crate::azurerm::golang::types::Program;
use crate::azurerm::retrofit::Patch;
use crate::azurerm::sdk::Sdk;
use crate::spec::model::ApiVersion;

/// The moves of one patch. Features may be added to the patch before it is [finished](Upgrade::finish).
pub struct Upgrade {
    sdk: Sdk,
    /// For each file that may be touched, by path.
    records: BTreeMap<String, Record>,
}

pub enum Outcome {
    Moved {
        from: ApiVersion,
        to: ApiVersion,
        /// The resources and data sources that share its client.
        others: Vec<String>,
    },
    /// It is on this version, which is the one asked for, or newer than the newest stable one.
    Present(ApiVersion),
    /// It has moved with an earlier resource.
    Along,
    Stopped(Refusal),
}

impl Upgrade {
    pub fn new(checkout: &Checkout) -> Result<Self> {
        Ok(Self { sdk: Sdk::locate(checkout.root(), None)?, records: BTreeMap::new() })
    }

    /// Moves one of `resources`, and whatever shares its client. Any of the others that come along are remapped too.
    pub fn start(
        &mut self,
        resource: &Resource,
        resources: &[Resource],
        to: &Target,
        patch: &mut Patch,
    ) -> Result<Outcome> {
        let name = &resource.name;
        let mapping = match &resource.mapping {
            _ if patch.mapping(name).is_some() => return Ok(Outcome::Along),
            Ok(mapping) => mapping.clone(),
            Err(cause) => return Ok(Outcome::Stopped(Refusal::Unmapped(*cause))),
        };
        let code = Code::new(patch, &self.sdk)?;
        let program = Program::new(&code);
        let operations = Operations::new(&program, &self.sdk);
        let own = [&mapping.location.file, &resource.location.file].into_iter().unique();
        let own: Vec<Unit> = own.map(|path| code.unit(path)).try_collect()?;
        let route = match target::route(&operations, &own, &mapping, to)? {
            Ok(Some(route)) => route,
            Ok(None) => return Ok(Outcome::Present(mapping.version)),
            Err(cause) => return Ok(Outcome::Stopped(cause)),
        };
        let Users { packages, units, bystanders } = users::find(&code, &program, &route, &resource.location.file)?;
        let checked = units.iter().map(|unit| unit.check(&program)).collect_vec();
        let counterparts = Counterparts::new(&operations, &route, &packages, &checked);

        let (mut converters, mut texts, mut moved) = (Converters::default(), BTreeMap::new(), BTreeSet::new());
        let mut failing = Vec::new();
        for (unit, checked) in units.iter().zip(&checked) {
            let mut rewrite = Rewrite::new(&program, unit, checked, &mut converters);
            failing.extend(translate::translate(&mut rewrite, &counterparts));
            let (text, places) = rewrite.finish()?;
            self.records.entry(unit.path.clone()).or_insert_with(|| Record::new(unit, checked)).add(unit, places);
            texts.extend(text.map(|text| (unit.path.clone(), text)));
            moved.extend(pages::update(patch, &counterparts, unit, checked, &mut texts)?);
        }
        let builder = translate::handle_errors(&code, &program, &failing)?;
        for unit in bystanders.iter().chain(builder.iter().map(|(unit, _)| unit)) {
            self.records.entry(unit.path.clone()).or_insert_with(|| Record::new(unit, &unit.check(&program)));
        }
        texts.extend(builder.map(|(unit, text)| (unit.path, text)));
        let along = resources.iter().filter_map(|other| {
            let old = other.mapping.as_ref().ok().filter(|_| patch.mapping(&other.name).is_none())?;
            let at = units.iter().position(|unit| *unit.path == *old.location.file)?;
            Some((other.name.clone(), counterparts.mapping(old, &checked[at])?))
        });
        let along = along.collect_vec();

        let (from, to) = (mapping.version, route.version.clone());
        texts.into_iter().for_each(|(path, text)| patch.set(path, text));
        along.into_iter().for_each(|(name, mapping)| patch.remap(&name, mapping));
        Ok(Outcome::Moved { from, to, others: moved.into_iter().filter(|other| other != name).collect() })
    }

    /// Converts the values that don't fit, and lists what is left, by the lines of the patched files.
    pub fn finish(self, patch: &mut Patch) -> Result<Vec<Place>> {
        mend::mend(patch, &self.sdk, &self.records)
    }
}
