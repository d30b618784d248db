//! Finds the SDK's operations on a path of the spec.

use std::collections::BTreeMap;

use itertools::Itertools;
use miette::Result;

use super::catalog::{Entry, Folder, Id};
use super::{Call, Home, Operation, Sdk};
use crate::spec::model::{ApiVersion, Method, ParameterLocation, PathTemplate, Resource, Segment};

/// A resource's URL at one API version.
#[derive(Debug, Clone)]
pub struct Endpoint {
    pub api_version: ApiVersion,
    pub path: PathTemplate,
    /// The value of each parameter of the path that has only one.
    pub fixed: BTreeMap<String, String>,
    pub has_delete: bool,
}

/// The operations on an endpoint. The package and the ID are those of the PUT.
pub(super) struct Found<'a> {
    pub entry: &'a Entry,
    pub id: &'a Id,
    pub create: &'a Operation,
    pub read: Call,
    pub update: Option<Call>,
    pub delete: Option<Call>,
}

#[derive(Clone, Copy)]
struct Match<'a> {
    entry: &'a Entry,
    id: &'a Id,
    operation: &'a Operation,
}

impl Endpoint {
    /// `template` is `path` with the values of its fixed parameters.
    pub fn new(api_version: &ApiVersion, path: &PathTemplate, template: &PathTemplate, has_delete: bool) -> Self {
        let fixed = path.segments.iter().zip(&template.segments).filter_map(|pair| match pair {
            (Segment::Parameter(name), Segment::Literal(value)) => Some((name.to_string(), value.to_string())),
            _ => None,
        });
        Self { api_version: api_version.clone(), path: path.clone(), fixed: fixed.collect(), has_delete }
    }

    /// Of a resource that has not been planned.
    pub fn of(resource: &Resource) -> Self {
        let (api, path) = (resource.api(), &resource.path);
        let mut endpoint = Self::new(&api.version, &path.put.path, &path.template, path.delete.is_some());
        for parameter in path.put.parameters_in(ParameterLocation::Path) {
            if let Ok(only) = api[parameter.schema].enum_strings().exactly_one() {
                endpoint.fixed.insert(parameter.name.to_string(), only.to_owned());
            }
        }
        endpoint
    }

    /// A segment of the path, with its value in place of a parameter that has only one.
    pub fn spelled(&self, segment: &Segment) -> Segment {
        match segment {
            Segment::Parameter(name) if self.fixed.contains_key(name.as_str()) => {
                Segment::Literal(self.fixed[name.as_str()].as_str().into())
            }
            other => other.clone(),
        }
    }

    /// Whether the SDK can manage it. The error is that the SDK's source is not on this machine.
    pub fn is_in(&self, sdk: &Sdk) -> Result<bool> {
        Ok(self.find(sdk)?.is_some())
    }

    /// The versions at which the SDK can manage it: the later ones in order, then the earlier ones backwards.
    pub fn other_versions<'a>(&'a self, sdk: &'a Sdk) -> Result<impl Iterator<Item = &'a ApiVersion>> {
        let shared = sdk.shared_ids()?;
        let folders = sdk.folders().iter().filter(|folder| folder.version != self.api_version);
        let (later, earlier): (Vec<_>, Vec<_>) =
            folders.sorted_by_key(|folder| &folder.version).partition(|folder| folder.version > self.api_version);
        // Services are mostly named after their namespace. Reading the others would take minutes.
        let namespace =
            self.path.segments.iter().filter_map(|segment| segment.as_literal()?.rsplit_once('.')).next_back();
        let word = namespace.map_or_else(|| "resources".to_owned(), |(_, word)| word.to_lowercase());
        let collection = format!("/{}", self.collection());
        let is_likely =
            move |entry: &Entry| entry.package.path.contains(&word) || entry.package.path.ends_with(&collection);
        let has_it = move |folder: &&Folder| {
            self.find_among(folder.packages(sdk).iter().filter(|entry| is_likely(entry)).collect(), shared).is_some()
        };
        Ok(later.into_iter().chain(earlier.into_iter().rev()).filter(has_it).map(|folder| &folder.version))
    }

    pub(super) fn find<'a>(&self, sdk: &'a Sdk) -> Result<Option<Found<'a>>> {
        let shared = sdk.shared_ids()?;
        let folders = sdk.folders().iter().filter(|folder| folder.version == self.api_version);
        Ok(self.find_among(folders.flat_map(|folder| folder.packages(sdk)).collect(), shared))
    }

    /// The SDK's ID for the first `length` segments.
    pub(super) fn id_of_start<'a>(&self, length: usize, ids: impl IntoIterator<Item = &'a Id>) -> Option<&'a Id> {
        ids.into_iter().find(|id| id.go.spells(&id.segments, &self.path.segments[..length], &self.fixed))
    }

    fn find_among<'a>(&self, mut entries: Vec<&'a Entry>, shared: &'a [Id]) -> Option<Found<'a>> {
        // A package named after the collection is the usual home of an operation that several have.
        let collection = self.collection();
        entries.sort_by_key(|entry| !entry.package.path.ends_with(&collection));
        let shared = shared.iter().filter(|id| self.is_addressed_by(id)).collect_vec();
        let mut all = Vec::new();
        for entry in entries {
            for id in entry.ids().iter().filter(|id| self.is_addressed_by(id)).chain(shared.iter().copied()) {
                let rest = &self.path.segments[id.segments.len()..];
                let is_on_path = |operation: &&Operation| {
                    operation.id == id.go.name
                        && id.go.spells(&PathTemplate::parse(&operation.suffix).segments, rest, &self.fixed)
                };
                let own = entry.operations().iter().filter(is_on_path).map(|operation| Match { entry, id, operation });
                let own = own.collect_vec();
                if let Some(found) = self.assemble(&own) {
                    return Some(found);
                }
                all.extend(own);
            }
        }
        self.assemble(&all)
    }

    /// The SDK puts an operation where its `operationId` says, so those of one resource may lie in several packages.
    fn assemble<'a>(&self, matches: &[Match<'a>]) -> Option<Found<'a>> {
        let put = matches.iter().find(|found| found.operation.verb == Method::Put)?;
        let is_beside = |found: &Match| std::ptr::eq(found.entry, put.entry) && std::ptr::eq(found.id, put.id);
        let call = |verb| {
            let alike = matches.iter().filter(|found| found.id.segments.len() == put.id.segments.len());
            let found = alike.filter(|found| found.operation.verb == verb).min_by_key(|found| !is_beside(found))?;
            let home = (!is_beside(found)).then(|| Home {
                package: found.entry.package.path.clone(),
                client: found.operation.client.clone(),
                id: found.id.go.clone(),
            });
            Some(Call { home, ..found.operation.call.clone() })
        };
        Some(Found {
            entry: put.entry,
            id: put.id,
            create: put.operation,
            read: call(Method::Get)?,
            update: call(Method::Patch).filter(|patch| patch.home.is_none()),
            delete: if self.has_delete { Some(call(Method::Delete)?) } else { None },
        })
    }

    /// A resource with a fixed name may have its parent's ID, and the rest of its path in each operation.
    fn is_addressed_by(&self, id: &Id) -> bool {
        self.path.segments.split_at_checked(id.segments.len()).is_some_and(|(start, rest)| {
            id.go.spells(&id.segments, start, &self.fixed)
                && rest.iter().all(|segment| self.spelled(segment).as_literal().is_some())
        })
    }

    /// The last literal that a parameter follows, in lower case.
    fn collection(&self) -> String {
        let pairs = self.path.segments.iter().tuple_windows();
        let named = pairs.filter(|(_, next): &(&Segment, &Segment)| next.as_literal().is_none());
        named.filter_map(|(segment, _)| segment.as_literal()).last().unwrap_or_default().to_lowercase()
    }
}
