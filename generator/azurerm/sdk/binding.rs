//! Everything that one resource needs of the SDK. The lock keeps it, so the SDK is read once.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use miette::Result;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::catalog::Entry;
use super::listing::{self, Listing};
use super::search::Found;
use super::{Call, Endpoint, GoType, IdType, Models, Sdk, leaf};
use crate::spec::model::{ApiVersion, Method, PropertyPath};

/// What to look for.
#[derive(Debug, Clone)]
pub struct Query {
    pub endpoint: Endpoint,
    /// How many of the path's segments are its parent's ID.
    pub parent_length: usize,
    pub properties: BTreeSet<PropertyPath>,
    pub parameters: Vec<Parameter>,
    /// Whether to look for the listing of all that it holds.
    pub is_container: bool,
    /// Whether to look for its PATCH.
    pub is_patched: bool,
    /// The object, if any, whose variants are a resource each: the body, or one of its members.
    pub union: Option<PropertyPath>,
    /// What its properties hold the IDs of, in snake_case: `delegated_subnet`.
    pub references: BTreeSet<String>,
}

/// A header or a query parameter that every request of one method must have.
#[derive(Debug, Clone)]
pub struct Parameter {
    pub method: Method,
    pub name: String,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    /// A digest of the SDK's version and of what was looked for in it.
    pub resolved_for: String,
    /// `<service>/<version>/<group>`.
    pub package: String,
    pub client: String,
    pub id: IdType,
    pub parent: Option<IdType>,
    /// The name that the argument for the parent's ID was given, which users' configurations then have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent_argument: Option<String>,
    pub create: Call,
    pub read: Call,
    /// The PATCH.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub update: Option<Call>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delete: Option<Call>,
    #[serde(default)]
    pub lists: Vec<Listing>,
    /// Lists all that a container holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contents: Option<Call>,
    /// The shared IDs that its properties are named after.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<IdType>,
    /// For the union that the resource is, the struct of each value of the discriminator.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub variants: BTreeMap<String, BTreeMap<String, GoType>>,
    /// Only what lies along the wanted properties.
    pub models: Models,
}

/// The SDK can't manage a resource at its API version.
#[derive(Debug, thiserror::Error)]
#[error(
    "go-azure-sdk {sdk} has no {operations} for it in {api_version}{}",
    nearest.iter().map(|version| format!("; the nearest version that it has is {version}")).join("")
)]
pub struct Missing {
    sdk: String,
    operations: &'static str,
    api_version: ApiVersion,
    nearest: Option<ApiVersion>,
}

impl Query {
    /// Without `extras`, it leaves out what a resource can do without: the PATCH and the shared IDs.
    fn digest(&self, sdk: &Sdk, extras: bool) -> String {
        let Self { endpoint, parent_length, properties, parameters, is_container, is_patched, union, references } =
            self;
        let Endpoint { api_version, path, has_delete, .. } = endpoint;
        let mut text = format!("{} {api_version} {path} {parent_length} {}", sdk.version, properties.iter().join(" "));
        let parameters = parameters.iter().filter(|parameter| extras || parameter.method != Method::Patch);
        text.extend(parameters.map(|parameter| format!(" {}:{}", parameter.method, parameter.name)));
        text.extend(is_container.then_some(" contents"));
        text.extend((!has_delete).then_some(" lasting"));
        text.extend(union.iter().map(|path| format!(" union:{path}")));
        text.extend((extras && *is_patched).then_some(" patch"));
        text.extend((extras && !references.is_empty()).then_some(" references"));
        hex::encode(&Sha256::digest(text)[..8])
    }
}

impl Binding {
    /// `locked` if it answers the same question. Otherwise reads the SDK, whose absence is the outer error.
    pub fn resolve(sdk: &Sdk, query: &Query, locked: Option<&Self>) -> Result<Result<Self, Missing>> {
        let will_do = |locked: &&Self| {
            locked.resolved_for == query.digest(sdk, true)
                || (locked.resolved_for == query.digest(sdk, false) && sdk.require_source().is_err())
        };
        if let Some(locked) = locked.filter(will_do) {
            return Ok(Ok(locked.clone()));
        }
        let endpoint = &query.endpoint;
        Ok(match Self::find(sdk, query)? {
            Some(binding) => Ok(binding),
            None => Err(Missing {
                sdk: sdk.version.clone(),
                operations: if endpoint.has_delete { "PUT, GET and DELETE" } else { "PUT and GET" },
                api_version: endpoint.api_version.clone(),
                nearest: endpoint.other_versions(sdk)?.next().cloned(),
            }),
        })
    }

    /// As [`Self::resolve`], without the slow search for a version that the SDK does have.
    pub fn find(sdk: &Sdk, query: &Query) -> Result<Option<Self>> {
        query.endpoint.find(sdk)?.map(|found| Self::read(sdk, query, found)).transpose()
    }

    pub fn api_version(&self) -> &str {
        self.package.split('/').nth(1).unwrap_or_default()
    }

    /// Its operations, each with its HTTP method.
    pub fn calls(&self) -> impl Iterator<Item = (Method, &Call)> {
        let optional = [(Method::Patch, &self.update), (Method::Delete, &self.delete)].into_iter();
        let optional = optional.filter_map(|(method, call)| Some((method, call.as_ref()?)));
        [(Method::Put, &self.create), (Method::Get, &self.read)].into_iter().chain(optional)
    }

    fn read(sdk: &Sdk, query: &Query, found: Found) -> Result<Self> {
        let Found { entry, id, create, read, update, delete } = found;
        let with_parameters = |method, mut call: Call| {
            let sent = query.parameters.iter().filter(|parameter| parameter.method == method).collect_vec();
            call.parameters.retain(|name, _| sent.iter().any(|parameter| parameter.name.eq_ignore_ascii_case(name)));
            call
        };
        let shared_ids = sdk.shared_ids()?;
        let parent = query.endpoint.id_of_start(query.parent_length, shared_ids.iter().chain(entry.ids()));
        let is_referred_to = |id: &&IdType| query.references.iter().any(|name| id.is_meant_by(name));
        let mut binding = Self {
            resolved_for: query.digest(sdk, true),
            package: entry.package.path.clone(),
            client: create.client.clone(),
            id: id.go.clone(),
            parent: parent.map(|parent| parent.go.clone()),
            parent_argument: None,
            create: with_parameters(Method::Put, create.call.clone()),
            read: with_parameters(Method::Get, read),
            update: update.filter(|_| query.is_patched).map(|call| with_parameters(Method::Patch, call)),
            delete: delete.map(|call| with_parameters(Method::Delete, call)),
            lists: Vec::new(),
            contents: query.is_container.then(|| listing::contents(entry, &id.go)).flatten(),
            references: shared_ids.iter().map(|id| &id.go).filter(is_referred_to).cloned().collect(),
            variants: BTreeMap::new(),
            models: Models::default(),
        };
        binding.read_models(entry, query);
        Ok(binding)
    }

    fn read_models(&mut self, entry: &Entry, query: &Query) {
        let Some(reply) = self.read.reply.clone() else { return };
        let own_calls = self.calls().map(|(_, call)| call).filter(|call| call.home.is_none());
        let options = own_calls.flat_map(|call| call.parameters.values()).map(|field| field.go_type.clone());
        let enums = options.chain(self.id.enums.values().cloned().map(GoType::Local)).collect_vec();
        let patch = self.update.as_ref().and_then(|call| call.body.clone());
        let all = entry.models(enums.iter().chain(&self.create.body).chain([&reply]).chain(&patch));
        for go_type in &enums {
            self.models.adopt(&all, go_type, &PropertyPath::default());
        }
        let id = PropertyPath::parse("id");
        let paths = query.properties.iter().chain([&id]).cloned().collect_vec();
        self.models.adopt_both(&all, self.create.body.as_ref(), &reply, &paths);
        for (root, path) in patch.iter().cartesian_product(&paths) {
            self.models.adopt(&all, root, path);
        }

        if let Some(base) = &query.union {
            let inner = paths.iter().filter_map(|path| Some(PropertyPath(path.0.strip_prefix(&base.0[..])?.to_vec())));
            let inner = inner.collect_vec();
            let variants = |root: Option<&GoType>| {
                let route = all.route(root?, &base.0)?;
                let union = Some(if route.is_empty() { root? } else { leaf(&route) }).filter(|it| all.is_union(it))?;
                let (_, variants) = entry.package.model(union.local()?)?.variants?;
                let variants = variants.into_iter().map(|(value, name)| (value, GoType::Local(name)));
                Some((union.local()?.to_owned(), variants.collect::<BTreeMap<_, _>>()))
            };
            let [sent, read] = [self.create.body.as_ref(), Some(&reply)].map(variants);
            let structs = sent.iter().chain(&read).flat_map(|(_, variants)| variants.values());
            let all = entry.models(structs.chain([&reply]));
            for (value, request) in sent.iter().flat_map(|(_, variants)| variants) {
                let replied = read.as_ref().and_then(|(_, variants)| variants.get(value));
                self.models.adopt_both(&all, Some(request), replied.unwrap_or(&reply), &inner);
            }
            self.variants.extend(sent.into_iter().chain(read));
        }

        self.lists = listing::of_type(entry, &self.id, self.parent.as_ref(), &reply);
        for page in self.lists.iter().filter(|it| !it.call.pages()).filter_map(|it| it.call.reply.as_ref()) {
            self.models.adopt(&entry.models([page]), page, &PropertyPath::parse("value"));
        }
    }
}
