//! One of the provider's service packages: what it has on disk, and its registration.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use heck::ToUpperCamelCase;
use itertools::Itertools;
use miette::Result;
use rayon::prelude::*;
use serde_json::Value;

use super::names::DATA_SOURCE_ENDINGS;
use super::relatives::Relatives;
use super::wiring::Wiring;
use crate::azurerm::emit::{Destination, SERVICES, files};
use crate::azurerm::schema::{Resource, Variant};
use crate::files::{File, has_header};
use crate::plan::example::Examples;
use crate::spec::read::Specs;

pub struct Service<'a> {
    pub folder: &'a Path,
    pub name: &'a str,
    pub resources: &'a [Resource<'a>],
    pub licence: &'a [String],
    pub written: &'a [String],
    pub specs: &'a Specs,
    pub relatives: &'a Relatives<'a>,
}

/// The services that earlier runs wrote into, whose registrations may have entries to drop.
pub fn earlier<T>(written: &[String]) -> BTreeMap<&str, Vec<T>> {
    written.iter().filter_map(|path| Some((service_and_file(path)?.0, Vec::new()))).collect()
}

/// The service and the name of a file in one.
fn service_and_file(path: &str) -> Option<(&str, &str)> {
    path.strip_prefix(SERVICES)?.strip_prefix('/')?.split_once('/')
}

impl Service<'_> {
    pub fn files(&self, wiring: &mut Wiring) -> Result<Vec<File>> {
        let own = |resource: &Resource| {
            std::iter::once(resource.go.clone())
                .chain(resource.companions().into_iter().map(|companion| companion.go))
                .collect_vec()
        };
        let types = self.resources.iter().flat_map(own).map(|name| name + "Resource").collect_vec();
        let lists = self
            .resources
            .iter()
            .filter(|resource| resource.has_list())
            .map(|resource| format!("{}ListResource", resource.go))
            .collect_vec();
        let data_sources = self.resources.iter().filter_map(|resource| resource.data_source.clone()).collect_vec();
        let entries = [("Resources", types), ("DataSources", data_sources), ("ListResources", lists)];
        let is_gone = |name: &String| entries.iter().all(|(_, names)| !names.contains(name));
        let gone = self.registered_earlier().filter(is_gone).collect_vec();
        let (package, category) = wiring.register(self.name, &entries, &gone)?;
        let to = Destination { service: self.name, package, licence: self.licence };
        let files = self.resources.par_iter().map(|resource| {
            let category = self.relatives.category(&resource.plan.type_name, self.name).unwrap_or(&category);
            self.resource_files(&to, category, resource)
        });
        Ok(files.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// The types of the files that are still ours. One whose header was taken off stays, and stays registered.
    fn registered_earlier(&self) -> impl Iterator<Item = String> {
        let is_ours =
            |path: &&String| fs::read_to_string(self.folder.join(path)).map_or(true, |text| has_header(&text));
        let files = self
            .written
            .iter()
            .filter(is_ours)
            .filter_map(|path| service_and_file(path))
            .filter(|(service, _)| *service == self.name);
        files.flat_map(|(_, file)| {
            let named = |(ending, kind)| Some(format!("{}{kind}", file.strip_suffix(ending)?.to_upper_camel_case()));
            let data_sources = DATA_SOURCE_ENDINGS.map(|kind| ("_data_source.go", kind));
            let kinds = [("_resource.go", "Resource"), ("_resource_list.go", "ListResource")];
            kinds.into_iter().chain(data_sources).filter_map(named).collect_vec()
        })
    }

    fn resource_files(&self, to: &Destination, category: &str, resource: &Resource) -> Result<Vec<File>> {
        let is_of_variant = |request: &Value| {
            let tag = |variant: &Variant| variant.tag.fields().try_fold(request, |at, name| at.get(name)).cloned();
            resource.variant.is_none_or(|variant| tag(variant).is_some_and(|value| value == variant.value))
        };
        let example = Examples::load(resource.plan, self.specs)
            .usable
            .into_iter()
            .map(|example| example.request)
            .find(is_of_variant)
            .unwrap_or_default();
        let parent = self.resources.iter().find(|other| {
            resource.binding.parent.as_ref().is_some_and(|id| id.path == other.binding.id.path)
                && other.has_resource_identity()
        });
        files(to, category, resource, parent, &example)
    }
}
