//! Takes a wish apart into steps, each of which reads the service as the one before has left it.

use itertools::Itertools;
use miette::Result;

use super::acceptance::Tests;
use super::data_source::{self, Attributes};
use super::docs::{self, Page};
use super::job::Job;
use super::offer::Offer;
use super::property::{self, is_same, is_within};
use super::sdk::Sdk;
use super::service::Service;
use super::ways::Ways;
use super::{Attempt, Change, Choices, Fragment, Inputs, Outcome, Patch, Refusal, Wish};
use super::{calls, feature, key_identity, values, widening};
use crate::azurerm::arguments::{self, Argument, Behaviour, Flow};
use crate::azurerm::audit::{self, is_system_only, key_arguments, picks_identity};
use crate::azurerm::checkout::Resource;
use crate::azurerm::schema::Helper;
use crate::azurerm::sdk::leaf;
use crate::knowledge::detect::Feature;
use crate::plan::example::hcl::Body;
use crate::plan::{Attribute, Presence, Role, Validator};
use crate::spec::model::PropertyPath;

/// Adds all the changes for one wish to `patch`, or none of them.
pub fn retrofit(inputs: &Inputs, name: &str, wish: &Wish, choices: &Choices, patch: &mut Patch) -> Result<Outcome> {
    let mut resource = inputs.checkout.resource(name)?;
    if let Wish::Feature(feature) = wish {
        let is_about_keys =
            matches!(feature, Feature::Cmk | Feature::CmkIdentity) && key_arguments(&resource.schema).is_empty();
        let companion =
            is_about_keys.then(|| inputs.checkout.resource(&format!("{name}_customer_managed_key")).ok()).flatten();
        let has_companion = companion.is_some();
        resource = companion.unwrap_or(resource);
        if has(&resource, *feature) || (*feature == Feature::Cmk && has_companion) {
            return Ok(Outcome::Present { notes: Vec::new() });
        }
    }
    let code = arguments::trace(inputs.checkout, std::slice::from_ref(&resource))?.pop().flatten().unwrap_or_default();
    let source = match wish {
        Wish::DataSource => arguments::trace_data_source(inputs.checkout, &resource)?.map(|source| source.code),
        _ => None,
    };
    if let Some(moved) = patch.mapping(&resource.name) {
        resource.mapping = Ok(moved.clone());
    }
    let page = resource.docs.as_ref().map(|path| patch.read(path)).transpose()?.flatten().unwrap_or_default();
    let run = |patch: &mut Patch, sdk: &Sdk| {
        let mut steps = Steps { inputs, resource: &resource, sdk, code: &code, patch, record: Record::default() };
        let done = match wish {
            Wish::Feature(feature) => steps.feature(*feature, choices),
            Wish::Property(path) => steps.property(path, choices),
            Wish::DataSource => steps.data_source(source.as_ref(), &page, choices),
        };
        let Record { mut notes, resources, fragments, is_changed, .. } = steps.record;
        notes.extend((resource.deprecated && is_changed).then(|| "the resource is deprecated".to_owned()));
        match done {
            Ok(()) if is_changed => Outcome::Patched { notes: notes.into_iter().unique().collect(), resources },
            Ok(()) => Outcome::Present { notes },
            Err(cause) => Outcome::Stopped { cause, fragments },
        }
    };
    let mut twins = Vec::new();
    loop {
        let sdk = match if resource.frozen { Err(Refusal::Frozen) } else { Sdk::open(patch, &resource, &twins) } {
            Ok(sdk) => sdk,
            Err(cause) => return Ok(Outcome::Stopped { cause, fragments: Vec::new() }),
        };
        let outcome = patch.attempt(|patch| run(patch, &sdk), |outcome| !matches!(outcome, Outcome::Stopped { .. }));
        // A resource that shares a block may fill the same structs from a package of its own.
        let Outcome::Stopped { cause: Refusal::SharedWith(twin, _), .. } = &outcome else { return Ok(outcome) };
        let mapping = patch.mapping(twin).cloned().or_else(|| inputs.checkout.resource(twin).ok()?.mapping.ok());
        match mapping.map(|it| it.sdk_package).filter(|package| sdk.can_take(package)) {
            Some(package) => twins.push(package),
            None => return Ok(outcome),
        }
    }
}

fn has(resource: &Resource, feature: Feature) -> bool {
    let identity = resource.schema.iter().find(|attribute| attribute.name == "identity" && attribute.settable);
    let keys = key_arguments(&resource.schema);
    match feature {
        Feature::Identity => identity.is_some(),
        Feature::UserAssignedIdentity => identity.is_some_and(|it| !is_system_only(it) && !takes_either(resource)),
        Feature::Cmk => !keys.is_empty(),
        Feature::CmkIdentity => keys.iter().flat_map(|(_, block)| *block).any(picks_identity),
    }
}

fn takes_either(resource: &Resource) -> bool {
    let identity = resource.schema.iter().filter(|attribute| attribute.name == "identity");
    identity.filter_map(|it| it.common_schema.as_ref()).any(|helper| helper.starts_with("SystemOrUser"))
}

struct Steps<'s> {
    inputs: &'s Inputs<'s>,
    resource: &'s Resource,
    sdk: &'s Sdk,
    code: &'s Behaviour,
    patch: &'s mut Patch,
    record: Record,
}

#[derive(Default)]
struct Record {
    notes: Vec<String>,
    resources: Vec<String>,
    fragments: Vec<Fragment>,
    is_changed: bool,
    /// The arguments that earlier steps have added, and that the later ones need.
    needed: Vec<Body>,
}

impl Steps<'_> {
    fn look<T>(&self, look: impl for<'a> FnOnce(&Job<'a>) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let service = Service::read(self.patch, &self.resource.location.file).map_err(Refusal::Unreadable)?;
        look(&Job::new(self.patch, &service, self.resource, self.sdk)?)
    }

    /// Makes one change, with its test and its pages.
    fn step(
        &mut self,
        choices: &Choices,
        make: impl FnOnce(&mut Attempt) -> Result<Option<Change>, Refusal>,
    ) -> Result<(), Refusal> {
        let mut fragments = Vec::new();
        let made = self.look(|job| {
            let mut attempt = Attempt { job, choices, fragments: Vec::new() };
            let change = make(&mut attempt).inspect_err(|_| fragments = std::mem::take(&mut attempt.fragments))?;
            Ok(change.map(|change| (change, job.parts.root(job).names().contains(&"identity"))))
        });
        self.record.fragments = fragments;
        let Some((Change { files, mut notes, changed, sample }, has_identity)) = made? else { return Ok(()) };
        let generated = files.keys().filter(|path| path.ends_with("_gen.go"));
        notes.extend(generated.map(|path| format!("{path} is generated, and its generator will undo the change")));
        notes.extend(lacking_helpers(self.patch, files.values()));
        notes.extend(lacking_packages(self.patch, files.values()));
        files.into_iter().for_each(|(path, text)| self.patch.set(path, text));

        let is_settable =
            |added: &super::Added| !matches!(added, super::Added::Field { field, .. } if field.is_computed());
        if let Some(first) = changed.first().filter(|first| is_settable(&first.added)) {
            let with_test =
                |tests: &Tests| tests.with(self.patch, &first.added, (&sample, &self.record.needed), has_identity);
            match Tests::first(self.patch, &first.name, &first.file, with_test) {
                Ok((path, text)) => self.patch.set(path, text),
                Err(cause) => notes.push(format!("no test was added: {cause}")),
            }
        }
        let is_at_top = changed
            .first()
            .is_some_and(|it| matches!(&it.added, super::Added::Field { block, .. } if block.is_empty()));
        self.record.needed.extend((is_at_top && !sample.arguments.is_empty()).then_some(sample));
        for changed in changed {
            let own =
                self.resource.docs.clone().filter(|_| changed.name == self.resource.name && !changed.is_data_source);
            let path = own.unwrap_or_else(|| docs::path(&changed.name, changed.is_data_source));
            let mut page = Page::new(&self.patch.read(&path).map_err(Refusal::Unreadable)?.unwrap_or_default());
            match page.add(&changed.added) {
                Some(()) => self.patch.set(path, page.text()),
                None => notes.push(format!("{path} was not changed, for lack of the usual sections")),
            }
            self.record.resources.extend((!changed.is_data_source).then_some(changed.name));
        }
        self.record.notes.append(&mut notes);
        self.record.is_changed = true;
        Ok(())
    }

    /// Makes a change that another builds on.
    fn first(&mut self, wish: Wish, choices: &Choices) -> Result<(), Refusal> {
        let identity = choices.identity.filter(|_| matches!(wish, Wish::Feature(_)));
        let choices = Choices { identity, ..Choices::default() };
        let done = match &wish {
            Wish::Feature(feature) => self.feature(*feature, &choices),
            Wish::Property(path) => self.property(path, &choices),
            Wish::DataSource => Ok(()),
        };
        self.record.notes.push(format!("`{wish}` comes with it, since it can't work without"));
        done.map_err(|cause| Refusal::Needs(wish.to_string(), cause.into()))
    }

    fn feature(&mut self, feature: Feature, choices: &Choices) -> Result<(), Refusal> {
        let is_widened = feature == Feature::UserAssignedIdentity && has(self.resource, Feature::Identity);
        let offered = self.look(|job| match is_system_only_in_sdk(job) {
            true if feature == Feature::UserAssignedIdentity => {
                Err(Refusal::SystemIdentityOnly { package: job.sdk.package.path.clone() })
            }
            _ => Offer::of_feature(self.inputs, job, choices, feature),
        });
        let (offer, attribute) = match offered {
            Err(_) if is_widened && takes_either(self.resource) => return Ok(()),
            Err(cause) if feature == Feature::Cmk => {
                let set =
                    self.look(|job| Ok(Offer::all(self.inputs, job, choices, None).find_map(|it| it.encryption_set)));
                return self.property(&set?.ok_or(cause)?, choices);
            }
            offered => offered?,
        };
        match feature {
            _ if is_widened => self.step(choices, |attempt| widening::widen(attempt, &offer, &attribute)),
            Feature::CmkIdentity => {
                self.step(choices, |attempt| key_identity::add(attempt, &offer, &attribute).map(Some))
            }
            Feature::Cmk => self.key(offer, attribute, choices),
            Feature::Identity | Feature::UserAssignedIdentity => {
                for path in feature::properties_needed(self.resource, &offer) {
                    self.first(Wish::Property(path), choices)?;
                }
                let needs_user = feature == Feature::UserAssignedIdentity;
                self.step(choices, |attempt| feature::add(attempt, &offer, &attribute, needs_user).map(Some))
            }
        }
    }

    fn key(&mut self, mut offer: Offer, mut key: Attribute, choices: &Choices) -> Result<(), Refusal> {
        let is_sent = |path: &PropertyPath| self.code.sent.keys().any(|sent| is_same(&sent.path, path));
        self.record.notes.extend(feature::leave_identity(&mut offer, &mut key, is_sent));
        let (offer, key) = (&offer, &key);
        if let Some(identity) = self.look(|job| Ok(feature::identity_needed(job, offer, key)))? {
            self.first(Wish::Feature(identity), choices)?;
        }
        self.step(choices, |attempt| feature::add(attempt, offer, key, false).map(Some))
    }

    fn property(&mut self, path: &PropertyPath, choices: &Choices) -> Result<(), Refusal> {
        let (code, mapping) = (self.code, &self.sdk.mapping);
        let target = |argument: &Argument| {
            argument.target.clone().filter(|it| it.type_name == mapping.type_name).map(|it| it.path)
        };
        let own = code.settable().filter(|it| !it.is_block() && target(it).is_some_and(|own| is_same(&own, path)));
        let own = values::receivers(own.collect(), path, choices)?;
        let is_linked = |argument: &&Argument| {
            let mut links = argument
                .links
                .iter()
                .filter(|link| link.flow > Flow::Decides && link.target.type_name == mapping.type_name);
            links.any(|link| is_within(&link.target.path, path))
                || target(argument).is_some_and(|own| is_within(&own, path))
        };
        let linked = code.arguments.iter().filter(is_linked).collect_vec();
        let is_built = |variant: &str| {
            let variant = variant.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
            self.resource.payload.models.iter().any(|model| model.to_lowercase().contains(&variant))
        };
        let (mut is_omitted, inputs) = (false, self.inputs);
        let found = self.look(|job| {
            Ok(Offer::all(inputs, job, choices, Some(path)).find_map(|offer| {
                is_omitted |= offer.overrides.omits(path);
                property::find(&offer.plan, path, &is_built).map(|found| (offer, found))
            }))
        })?;
        for argument in &own {
            let listed =
                found.iter().flat_map(|(_, found)| &found.attribute.validators).flat_map(|validator| match validator {
                    Validator::OneOf(values) | Validator::KnownValues(values) => values.clone(),
                    _ => Vec::new(),
                });
            let listed = listed.collect_vec();
            self.step(choices, |attempt| {
                values::add(
                    attempt.job,
                    code,
                    argument,
                    &offered_values(attempt.job, argument).unwrap_or(listed),
                    &choices.values,
                )
            })?;
        }
        if own.is_empty() && !choices.values.is_empty() {
            return Err(Refusal::NoArgument(path.clone()));
        }
        let is_exported =
            found.as_ref().is_none_or(|(_, found)| found.attribute.presence == Presence::Computed) || choices.read_only;
        if let Some(first) = linked.iter().find(|it| it.settable || is_exported) {
            self.record.notes.extend((!self.record.is_changed).then(|| format!("see `{}`", first.name)));
            return Ok(());
        }
        let (mut offer, found) = found.ok_or_else(|| match is_omitted {
            true => Refusal::Omitted(path.clone()),
            false => Refusal::NotOffered(mapping.type_name.clone(), mapping.version.clone(), path.to_string()),
        })?;
        match &found.attribute.role {
            Role::Identity(_) => self.feature(Feature::Identity, choices),
            Role::Key(_) if found.base.0.is_empty() => {
                offer.doubt_settings(&found.attribute);
                self.key(offer, found.attribute, choices)
            }
            Role::Key(_) => Err(Refusal::NeedsDesign(path.clone())),
            _ => {
                let idle = choices.feature_flags().map(|flag| format!("`{flag}` does nothing for `{path}`"));
                self.record.notes.extend(idle);
                self.step(choices, |attempt| property::add(attempt, inputs.specs, &offer, &found, code).map(Some))
            }
        }
    }

    /// `source` is what its data source does, if it has one.
    fn data_source(&mut self, source: Option<&Behaviour>, page: &str, choices: &Choices) -> Result<(), Refusal> {
        let (code, inputs) = (self.code, self.inputs);
        let lacking = source.map(|source| audit::lacking_attributes(code, source));
        let needs_identity = lacking
            .as_ref()
            .map_or(has(self.resource, Feature::Identity), |it| it.iter().any(|name| name == "identity"));
        let identity = needs_identity
            .then(|| self.look(|job| Offer::of_feature(inputs, job, choices, Feature::Identity)).ok())
            .flatten();
        fn attributes<'s, 'a>(
            job: &'s Job<'a>,
            code: &'s Behaviour,
            page: &str,
            identity: Option<&'s (Offer, Attribute)>,
        ) -> Attributes<'s, 'a> {
            Attributes { job, models: job.models, code, root: job.parts.root(job), page: Page::new(page), identity }
        }
        let Some(lacking) = lacking else {
            return self.step(choices, |Attempt { job, .. }| {
                data_source::write(job, attributes(job, code, page, identity.as_ref())).map(Some)
            });
        };
        let mut left_out = Vec::new();
        for argument in code.arguments.iter().filter(|it| lacking.contains(&it.name)) {
            let extended = self.step(choices, |Attempt { job, .. }| {
                let source = calls::data_source(job).ok_or(Refusal::NoSchema)?;
                data_source::extend(job, &source, &attributes(job, code, page, identity.as_ref()), argument).map(Some)
            });
            match extended {
                Ok(()) | Err(Refusal::ArgumentTaken(_)) => {}
                Err(Refusal::NothingToExport) => left_out.push(argument.name.clone()),
                Err(cause) => self.record.notes.push(format!("`{}` is left out: {cause}", argument.name)),
            }
        }
        self.record.notes.extend(data_source::note(&left_out));
        Ok(())
    }
}

/// The values of the SDK's enum for an argument's property.
fn offered_values(job: &Job, argument: &Argument) -> Option<Vec<String>> {
    let mut path = argument.target.as_ref()?.path.clone();
    path.0.pop_if(|last| *last == crate::spec::model::Step::Item);
    let (own, parent) = path.0.split_last()?;
    let ways =
        Ways::find(job, job.create.body.as_ref()?, parent, &|variant| job.resource.payload.models.contains(variant));
    let route = ways.0.iter().find_map(|way| job.models.route(&way.owner, std::slice::from_ref(own)))?;
    Some(job.models.enums.get(leaf(&route).element().local()?)?.keys().cloned().collect())
}

fn is_system_only_in_sdk(job: &Job) -> bool {
    let route = job.create.body.as_ref().and_then(|body| job.models.route(body, &PropertyPath::parse("identity").0));
    route.and_then(|route| Helper::of(leaf(&route))).is_some_and(|helper| !helper.offers.offers_user())
}

/// A note on the packages of go-azure-helpers that the files import, and that the checkout does not vendor.
fn lacking_packages<'t>(patch: &Patch, texts: impl Iterator<Item = &'t String>) -> Option<String> {
    const HELPERS: &str = "github.com/hashicorp/go-azure-helpers/";
    let is_vendored = |path: &str| patch.root().join("vendor").join(path).is_dir();
    let imports = texts.flat_map(|text| text.split('"')).filter(|it| it.starts_with(HELPERS));
    let lacking = imports.filter(|path| !is_vendored(path)).unique().join(", ");
    (is_vendored(HELPERS) && !lacking.is_empty())
        .then(|| format!("run `go mod vendor` for {lacking}, which may need a newer go-azure-helpers"))
}

/// A note on the functions that the files call, and that the checkout's older go-azure-helpers lacks.
fn lacking_helpers<'t>(patch: &Patch, texts: impl Iterator<Item = &'t String> + Clone) -> Option<String> {
    let vendored = patch.read("vendor/github.com/hashicorp/go-azure-helpers/lang/pointer/generic.go").ok()??;
    let is_lacking = |name: &&str| {
        !vendored.contains(&format!("func {name}["))
            && texts.clone().any(|text| ["(", "["].iter().any(|it| text.contains(&format!("pointer.{name}{it}"))))
    };
    let lacking = ["FromEnum", "FromEnumSlice", "ToEnum", "ToEnumSlice", "ToOrNil"]
        .into_iter()
        .filter(is_lacking)
        .join("`, `pointer.");
    (!lacking.is_empty()).then(|| format!("update go-azure-helpers, which has no `pointer.{lacking}` yet"))
}
