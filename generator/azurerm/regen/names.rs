//! Gives out the names of resources, data sources and Go types, so that the provider has none twice.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToUpperCamelCase;

use super::provider::{Declaration, Provider};
use crate::azurerm::emit::imports;
use crate::azurerm::schema::{Field, Resource};
use crate::azurerm::{Refusal, Warning};

/// What follows a resource's Go name in that of its data source: the first that is free.
pub const DATA_SOURCE_ENDINGS: [&str; 2] = ["DataSource", "LookupDataSource"];

pub struct Names<'a> {
    provider: &'a Provider,
    /// The files that this run replaces or removes.
    written: &'a [String],
    /// The configured resource that has each name.
    given: BTreeMap<String, &'a str>,
    /// What the Go names of each service start with.
    stems: BTreeMap<String, BTreeSet<String>>,
}

impl<'a> Names<'a> {
    pub fn new(provider: &'a Provider, written: &'a [String]) -> Self {
        Self { provider, written, given: BTreeMap::new(), stems: BTreeMap::new() }
    }

    /// Keeps a resource's Go name from the blocks of others.
    pub fn reserve(&mut self, service: &str, name: &str) {
        self.stems(service).insert(name.to_upper_camel_case());
    }

    pub fn stems(&mut self, service: &str) -> &mut BTreeSet<String> {
        self.stems.entry(service.to_owned()).or_insert_with(|| self.provider.stems(service))
    }

    /// Fails if the provider, or this run, has such a resource already.
    pub fn check(&self, service: &str, name: &str) -> Result<(), Refusal> {
        if imports::is_keyword(service) || service == "main" {
            return Err(Refusal::ServiceName(service.to_owned()));
        }
        if let Some(other) = self.rival(self.provider.resource(name), service) {
            return Err(Refusal::NameTaken { file: other.file.clone(), name: name.to_owned() });
        }
        if let Some(other) = self.given.get(name) {
            return Err(Refusal::NameTwice { other: (*other).to_owned(), name: name.to_owned() });
        }
        let go_names = ["Resource", "Model", "ListResource"].map(|ending| name.to_upper_camel_case() + ending);
        match go_names.into_iter().find(|go_name| self.provider.declares(service, go_name)) {
            Some(name) => Err(Refusal::GoName { service: service.to_owned(), name }),
            None => Ok(()),
        }
    }

    /// Takes the names of a resource that has passed [`Self::check`], and gives it a data source if it can have one.
    pub fn take(&mut self, owner: &'a str, service: &str, resource: &mut Resource) -> Result<Option<Warning>, Refusal> {
        let companions = resource.companions();
        companions.iter().try_for_each(|companion| self.check(service, &companion.name))?;
        let names = companions.into_iter().map(|companion| companion.name).chain([resource.name.to_owned()]);
        self.given.extend(names.map(|name| (name, owner)));

        let blocks = resource.body.walk().into_iter().filter_map(Field::block).map(|block| block.name.clone());
        self.stems(service).extend(blocks);
        if let Some(other) = self.rival(self.provider.data_source(resource.name), service) {
            return Ok(Some(Warning::DataSourceTaken(other.file.clone())));
        }
        let provider = self.provider;
        let mut candidates = DATA_SOURCE_ENDINGS.iter().map(|ending| format!("{}{ending}", resource.go));
        resource.data_source =
            candidates.find(|go| !provider.declares(service, go) && self.stems(service).insert(go.clone()));
        Ok(None)
    }

    /// A declaration that would still be there after this run.
    fn rival<'d>(&self, declarations: &'d [Declaration], service: &str) -> Option<&'d Declaration> {
        let is_ours = |it: &Declaration| it.is_generated && (it.service == service || self.written.contains(&it.file));
        declarations.iter().find(|declaration| !is_ours(declaration))
    }
}
