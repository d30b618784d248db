//! The one place where detection, facts and overrides meet.

use std::sync::{Arc, OnceLock};

use super::detect::{Detector, Feature, Features, Identity, Key};
use super::facts::{Fact, Facts, Index, Statement, Timeouts};
use super::{Claim, Claims, Marks, Overrides, Properties, ResourceConfig, Unused, identity, keys};
use crate::spec::model::{Api, ApiVersion, PathTemplate, Resource, ResourceType, TypeName};

/// All that is known besides the specs.
#[derive(Clone)]
pub struct Knowledge {
    facts: Arc<Index>,
    configured: Arc<[ResourceConfig]>,
}

/// What is known about one version of one type. All but `detected` is worked out when it is first asked for.
pub struct Resolved {
    pub resource: Resource,
    /// What the spec alone shows.
    pub detected: Features,
    pub overrides: Overrides,
    index: Arc<Index>,
    facts: OnceLock<Facts>,
    identity: OnceLock<Settled<Option<Identity>>>,
    keys: OnceLock<Settled<Vec<Key>>>,
}

/// A feature with the facts and overrides applied.
pub(super) struct Settled<T> {
    pub value: T,
    pub claims: Vec<Claims>,
    pub unused: Vec<Unused>,
}

impl Knowledge {
    /// The facts of a project's `files` come on top of the built-in ones, a later file's on top of an earlier one's.
    pub fn new(files: Vec<Vec<Fact>>, configured: &[ResourceConfig]) -> Self {
        Self { facts: Arc::new(Index::new(files)), configured: configured.into() }
    }

    /// For what is outside any project.
    pub fn built_in() -> Self {
        Self::new(Vec::new(), &[])
    }

    /// With no facts: for reports on the specs themselves, which say the same in every project.
    pub fn specs_only() -> Self {
        Self { facts: Arc::default(), configured: Arc::default() }
    }

    pub fn without_overrides(&self) -> Self {
        Self { configured: Arc::default(), ..self.clone() }
    }

    pub fn configured(&self) -> &[ResourceConfig] {
        &self.configured
    }

    pub fn facts(&self, name: &TypeName, version: &ApiVersion) -> Facts {
        self.facts.of(name, version)
    }

    /// Whether writes to any type are known to take turns under this one.
    pub fn is_locked(&self, ancestor: &TypeName) -> bool {
        self.facts.under(ancestor).iter().any(|fact| fact.statement == Statement::Lock(ancestor.clone()))
    }

    /// The name of the azurerm resource that stands for the type, without `azurerm_`.
    pub fn azurerm_name(&self, name: &TypeName, version: &ApiVersion) -> Option<String> {
        self.facts(name, version).all().iter().find_map(|fact| match &fact.statement {
            Statement::Name(name) => Some(name.strip_prefix("azurerm_").unwrap_or(name).to_owned()),
            _ => None,
        })
    }

    /// With the overrides of the type's `[[resource]]`, whichever version that pins.
    pub fn resolve(&self, resource: &Resource) -> Resolved {
        self.resolve_as(resource, self.config_of(resource))
    }

    /// With the overrides of this `[[resource]]`, since a type may have several.
    pub fn resolve_as(&self, resource: &Resource, config: Option<&ResourceConfig>) -> Resolved {
        self.combine(resource.clone(), Detector::new(resource.api(), [&**resource]).features(resource), config)
    }

    /// Each of `api.resources`, in the same order.
    pub fn resolve_all(&self, api: &Arc<Api>) -> Vec<Resolved> {
        self.resolve_chosen(api, |_| true)
    }

    /// As [`Self::resolve_all`], but nothing is detected in the types that are not `chosen`.
    pub fn resolve_chosen(&self, api: &Arc<Api>, chosen: impl Fn(&ResourceType) -> bool) -> Vec<Resolved> {
        let detector = Detector::new(api, api.resources.iter().filter(|resource| chosen(resource)));
        let resolved = Resource::all(api).map(|resource| {
            let detected = if chosen(&resource) { detector.features(&resource) } else { Features::default() };
            let config = self.config_of(&resource);
            self.combine(resource, detected, config)
        });
        resolved.collect()
    }

    fn combine(&self, resource: Resource, detected: Features, config: Option<&ResourceConfig>) -> Resolved {
        let overrides = config.map(|config| config.overrides.clone()).unwrap_or_default();
        let (facts, identity, keys) = Default::default();
        Resolved { resource, detected, overrides, index: self.facts.clone(), facts, identity, keys }
    }

    /// Of several, the one with this version, then the one with this path, then the first.
    fn config_of(&self, resource: &Resource) -> Option<&ResourceConfig> {
        let has_other_path = |config: &ResourceConfig| {
            let chosen = config.path.as_ref().map(|path| resource.at(&PathTemplate::parse(path)));
            chosen.is_some_and(|chosen| chosen.is_none_or(|it| !Arc::ptr_eq(&it.path.put, &resource.path.put)))
        };
        let of_type = self.configured.iter().filter(|config| config.type_name == resource.name);
        of_type.min_by_key(|config| (config.api_version != resource.api().version, has_other_path(config)))
    }
}

impl Resolved {
    pub fn api(&self) -> &Arc<Api> {
        self.resource.api()
    }

    pub fn facts(&self) -> &Facts {
        self.facts.get_or_init(|| self.index.of(&self.resource.name, &self.api().version))
    }

    pub fn identity(&self) -> Option<&Identity> {
        self.settled_identity().value.as_ref()
    }

    /// The direct keys.
    pub fn keys(&self) -> &[Key] {
        &self.settled_keys().value
    }

    /// Whether it exists as long as its parent does, if a fact says.
    pub fn is_setting(&self) -> Option<bool> {
        self.facts().is_setting()
    }

    /// For each operation the longest that any fact gives, since a wait that is too long costs least. What no more than
    /// the usual half hour covers, or five minutes for a read, is left out.
    pub fn timeouts(&self) -> Timeouts {
        let all = self.statements().filter_map(|said| if let Statement::Timeouts(it) = said { Some(it) } else { None });
        let over = |usual, minutes: Option<u32>| minutes.filter(|minutes| *minutes > usual);
        all.fold(Timeouts::default(), |a, b| Timeouts {
            create: a.create.max(over(30, b.create)),
            read: a.read.max(over(5, b.read)),
            update: a.update.max(over(30, b.update)),
            delete: a.delete.max(over(30, b.delete)),
        })
    }

    /// The types under which writes to this one take turns.
    pub fn locks(&self) -> impl Iterator<Item = &TypeName> {
        self.statements().filter_map(|said| if let Statement::Lock(parent) = said { Some(parent) } else { None })
    }

    /// Those about the type, its identity and its keys. [`Self::properties`] has the rest.
    pub fn claims(&self) -> Vec<Claims> {
        let of_type =
            |name| self.facts().all().iter().filter(move |fact| fact.statement.name() == name).map(Claim::from);
        let rivals = [Claims(of_type("setting").collect())].into_iter();
        // These add up, so none overrules another.
        let single = ["timeouts", "lock", "name"].into_iter().flat_map(of_type).map(|claim| Claims(vec![claim]));
        let of_features = self.settled_identity().claims.iter().chain(&self.settled_keys().claims).cloned();
        rivals.chain(single).chain(of_features).filter(|claims| claims.winner().is_some()).collect()
    }

    /// Whether the spec shows the feature, or it is known otherwise.
    pub fn offers(&self, feature: Feature) -> bool {
        let known =
            || Features { identity: self.identity().cloned(), keys: self.keys().to_vec(), near_misses: Vec::new() };
        feature.is_in(&self.detected) || feature.is_in(&known())
    }

    pub fn properties(&self) -> Properties<'_> {
        let (path, identities) = (&self.resource.path, self.detected.identity.iter().chain(self.identity()));
        let marks = Marks::of(self.api(), path, identities, self.detected.keys.iter().chain(self.keys()));
        Properties::new(self.api(), path.put_body(), marks, &self.overrides).with(self.facts())
    }

    /// The overrides of the identity and the keys that do nothing.
    pub fn unused(&self) -> impl Iterator<Item = &Unused> {
        self.settled_identity().unused.iter().chain(&self.settled_keys().unused)
    }

    fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.facts().all().iter().map(|fact| &fact.statement)
    }

    fn settled_identity(&self) -> &Settled<Option<Identity>> {
        self.identity.get_or_init(|| identity::resolve(self))
    }

    fn settled_keys(&self) -> &Settled<Vec<Key>> {
        self.keys.get_or_init(|| keys::resolve(self))
    }
}
