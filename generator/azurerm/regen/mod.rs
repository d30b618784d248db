//! The `azurerm` target of `regen`. It reads the SDK and the provider's files, has each resource's schema chosen and
//! its files emitted, and registers them.

mod names;
mod provider;
mod relatives;
mod service;
mod wiring;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use miette::Result;
use rayon::prelude::*;
use serde::Deserialize;

use self::names::Names;
pub use self::provider::Provider;
pub use self::relatives::Relatives;
use self::service::Service;
use self::wiring::Wiring;
use crate::azurerm::emit::code::Package;
use crate::azurerm::emit::imports;
use crate::azurerm::schema::{self, Form, Resource, Selector, Variant};
use crate::azurerm::sdk::{Binding, MODULE, Query, Sdk};
use crate::azurerm::{Refusal, Warning};
use crate::files::File;
use crate::knowledge::{Knowledge, ResourceConfig};
use crate::plan::ResourcePlan;
use crate::spec::model::TypeName;
use crate::spec::read::Specs;

/// Has either `provider`, or `output` and `sdk`.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AzurermTarget {
    /// A checkout of terraform-provider-azurerm to write into.
    pub provider: Option<PathBuf>,
    pub output: Option<PathBuf>,
    /// The version of go-azure-sdk's module.
    pub sdk: Option<String>,
    /// The licence text that each Go file starts with, without comment marks.
    pub header: Option<String>,
}

/// A resource to emit.
pub struct Input<'a> {
    pub config: &'a ResourceConfig,
    pub plan: &'a ResourcePlan,
    pub knowledge: &'a Knowledge,
    /// What an earlier run read from the SDK.
    pub locked: Option<&'a Binding>,
}

/// Each by the resource's configured name.
#[derive(Default)]
pub struct Emitted {
    pub files: Vec<File>,
    pub bindings: BTreeMap<String, Binding>,
    /// Why a resource has no Go at all.
    pub refusals: Vec<(String, Refusal)>,
    /// What a resource's Go leaves out.
    pub warnings: Vec<(String, Warning)>,
}

/// A configured resource that the SDK has.
struct Bound<'a> {
    input: &'a Input<'a>,
    service: String,
    query: Query,
    binding: Binding,
}

/// One of the provider's resources to be: a configured one, or one of its variants.
struct Candidate<'a> {
    bound: &'a Bound<'a>,
    name: String,
    form: Form<'a>,
    binding: Cow<'a, Binding>,
    variant: Option<Variant>,
}

impl AzurermTarget {
    /// The checkout or the output folder, from the project's.
    pub fn folder(&self) -> PathBuf {
        self.provider.clone().or(self.output.clone()).unwrap_or_default()
    }
}

/// `folder` is the checkout or the output folder, and `written` the files that earlier runs generated in it.
pub fn emit(
    folder: &Path,
    target: &AzurermTarget,
    inputs: &[Input],
    written: &[String],
    specs: &Specs,
) -> Result<Emitted> {
    let sdk = Sdk::locate(folder, target.sdk.as_deref())?;
    let provider = Provider::read(folder);
    let relatives = Relatives::read(folder, &provider);
    let licence = target.header.iter().map(|text| imports::comment(text)).collect_vec();
    let (mut wiring, mut names) = (Wiring::new(folder, &licence), Names::new(&provider, written));
    // Each is a configured resource, the variant that it is about if any, and the cause.
    let mut refused = Vec::new();

    let found: Vec<_> = inputs.par_iter().map(|input| input.look_up(&sdk)).collect::<Result<_>>()?;
    let mut bound = Vec::new();
    for (input, found) in inputs.iter().zip(found) {
        match found {
            Ok((query, mut binding)) => {
                binding.parent_argument = input.parent_argument(&binding, inputs, &relatives);
                bound.push(Bound {
                    input,
                    service: input.service(&binding, &provider, &relatives, &wiring),
                    query,
                    binding,
                });
            }
            Err(cause) => refused.push((input, None, cause)),
        }
    }
    let candidates = bound.iter().flat_map(|bound| bound.candidates(&mut refused)).collect_vec();
    candidates.iter().for_each(|candidate| names.reserve(&candidate.bound.service, &candidate.name));

    let (mut emitted, mut services) = (Emitted::default(), service::earlier(written));
    for candidate in &candidates {
        let Bound { input, service, binding, .. } = candidate.bound;
        match candidate.resource(&mut names, &mut wiring) {
            Ok((mut resource, warnings)) => {
                resource.lock = relatives.lock(input.knowledge, input.plan, &binding.id);
                services.entry(service).or_default().push(resource);
                emitted.bindings.entry(input.config.name.clone()).or_insert_with(|| binding.clone());
                let warnings = warnings.into_iter().map(|warning| (input.config.name.clone(), warning));
                emitted.warnings.extend(warnings);
            }
            Err(cause) => refused.push((input, candidate.form.value().map(|_| candidate.name.clone()), cause)),
        }
    }
    for (input, variant, cause) in refused {
        let key = input.config.name.clone();
        // Users may have a variant that was generated before in their states.
        let is_lost = variant.iter().flat_map(|name| provider.resource(name)).any(|it| written.contains(&it.file));
        match variant.filter(|_| emitted.bindings.contains_key(&key) && !is_lost && !cause.is_misconfiguration()) {
            Some(name) => emitted.warnings.push((key, Warning::LeftOut { name, cause })),
            None => emitted.refusals.push((key, cause)),
        }
    }
    // Variants share most of their causes.
    emitted.refusals = without_repeats(emitted.refusals);
    emitted.warnings = without_repeats(emitted.warnings);

    // The files of a resource that has failed stay, so they stay registered.
    let has_failed = |input: &Input| input.locked.is_some() && !emitted.bindings.contains_key(&input.config.name);
    let written = if inputs.iter().any(has_failed) { &[] } else { written };
    for (name, resources) in &services {
        let service = Service { folder, name, resources, licence: &licence, written, specs, relatives: &relatives };
        emitted.files.extend(service.files(&mut wiring)?);
    }
    emitted.files.extend(wiring.finish());
    Ok(emitted)
}

fn without_repeats<T: ToString>(said: Vec<(String, T)>) -> Vec<(String, T)> {
    said.into_iter().unique_by(|(name, text)| (name.clone(), text.to_string())).collect()
}

impl Input<'_> {
    fn name(&self) -> &str {
        self.config.azurerm.name.as_deref().unwrap_or(&self.plan.name)
    }

    /// The outer error is that the SDK's source is not on this machine.
    fn look_up(&self, sdk: &Sdk) -> Result<Result<(Query, Binding), Refusal>> {
        let mut query = match Selector::new(self.plan, &self.config.overrides).query() {
            Ok(query) => query,
            Err(cause) => return Ok(Err(cause)),
        };
        if let Some(version) = &self.config.azurerm.api_version {
            query.endpoint.api_version = version.clone();
        }
        Ok(Binding::resolve(sdk, &query, self.locked)?.map(|binding| (query, binding)).map_err(Refusal::NotInSdk))
    }

    /// The folder of its relatives, unless it has been generated in the namespace's own.
    fn service(&self, binding: &Binding, provider: &Provider, relatives: &Relatives, wiring: &Wiring) -> String {
        let is_settled =
            provider.resource(self.name()).iter().any(|it| it.is_generated && it.service == self.plan.service);
        let package = format!("{MODULE}/{}", binding.package);
        let has_client = |service: &str| {
            wiring.takes_clients(service) || wiring.within_meta_client(&package, &binding.client).is_some()
        };
        let related = || relatives.service(&self.plan.type_name).filter(|&it| !is_settled && has_client(it));
        self.config.azurerm.service.as_deref().or_else(related).unwrap_or(&self.plan.service).to_owned()
    }

    /// Once users' configurations have it, only the setting changes it.
    fn parent_argument(&self, binding: &Binding, inputs: &[Input], relatives: &Relatives) -> Option<String> {
        let of_sdk = schema::parent_argument(binding.parent.as_ref()?);
        let earlier = self.locked.filter(|it| it.parent.is_some());
        let earlier =
            earlier.and_then(|it| it.parent_argument.clone().or(it.parent.as_ref().map(schema::parent_argument)));
        let chosen = || {
            let parent = TypeName::of_id(&self.plan.id.parent)?;
            let known = || self.knowledge.azurerm_name(&parent, self.plan.api_version());
            let generated =
                || inputs.iter().find(|other| other.plan.type_name == parent).map(|it| it.name().to_owned());
            let name = || relatives.name(&parent).map(str::to_owned).or_else(generated).or_else(known);
            relatives.parent_argument(&parent).map(str::to_owned).or_else(|| Some(name()? + "_id"))
        };
        self.config.azurerm.parent.clone().or(earlier).or_else(chosen).or(Some(of_sdk))
    }
}

impl<'a> Bound<'a> {
    fn candidates(&'a self, refused: &mut Vec<(&'a Input<'a>, Option<String>, Refusal)>) -> Vec<Candidate<'a>> {
        let (input, mut forms) = (self.input, Form::all(self.input.plan));
        if let Some(wanted) = &input.config.azurerm.variants {
            let is = |form: &Form, value: &str| form.value().is_some_and(|own| own.eq_ignore_ascii_case(value));
            let unknown = wanted.iter().filter(|value| !forms.iter().any(|form| is(form, value)));
            refused.extend(unknown.map(|value| (input, None, Refusal::UnknownVariant(value.clone()))));
            forms.retain(|form| form.value().is_none() || wanted.iter().any(|value| is(form, value)));
        }
        let candidate = |form: Form<'a>| {
            let name = form.name(input.name());
            match form.bind(&self.binding) {
                Ok((binding, variant)) => Some(Candidate { bound: self, name, form, binding, variant }),
                Err(cause) => {
                    refused.push((input, Some(name), cause));
                    None
                }
            }
        };
        forms.into_iter().filter_map(candidate).collect()
    }
}

impl<'a> Candidate<'a> {
    /// Chooses its schema, takes its names, and gives its service the clients that it needs.
    fn resource(&'a self, names: &mut Names<'a>, wiring: &mut Wiring) -> Result<(Resource<'a>, Vec<Warning>), Refusal> {
        let (Bound { input, service, query, .. }, binding) = (self.bound, &*self.binding);
        names.check(service, &self.name)?;
        let mut selector = Selector::new(&self.form.plan, &input.config.overrides);
        selector.avoid(names.stems(service).iter().cloned());
        let mut resource = Resource::new(&mut selector, query, binding, &self.name)?;
        let is_distinct = resource.address.arguments.iter().map(|argument| &argument.name).all_unique();
        if let Some(name) = &input.config.azurerm.parent
            && (resource.address.parent().is_none() || !is_distinct)
        {
            return Err(Refusal::ParentArgument(name.clone()));
        }
        resource.variant = self.variant.as_ref();
        let no_data_source = names.take(&input.config.name, service, &mut resource)?;

        let mut client = |package: &str, client: &str| {
            wiring.client(service, &Package::new(package, &binding.models).import, client).map_err(Refusal::Client)
        };
        resource.client = client(&binding.package, &binding.client)?;
        for home in binding.calls().filter_map(|(_, call)| call.home.as_ref()) {
            resource.other_clients.insert(&home.package, client(&home.package, &home.client)?);
        }
        Ok((resource, selector.warnings.into_iter().chain(self.form.warnings()).chain(no_data_source).collect()))
    }
}
