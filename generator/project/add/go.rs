//! What the `azurerm` target asks of a new resource: a version that the SDK has, and a name that the provider lacks.

use std::collections::{BTreeMap, HashMap};

use miette::{Result, bail};
use toml_edit::{InlineTable, Item, Table};

use crate::azurerm::regen::{Provider, Relatives};
use crate::azurerm::sdk::{Endpoint, Sdk};
use crate::project::{Project, config};
use crate::spec::model::{ApiVersion, Listing, TypeName};

const UNCHECKED: &str =
    "go-azure-sdk's source is not on this machine, so it may lack these versions: run `go mod download`";

pub struct GoTarget {
    /// `None` if its source is not on this machine.
    sdk: Option<Sdk>,
    provider: Provider,
    /// The names of its hand-written resources, by type.
    handwritten: HashMap<TypeName, Vec<String>>,
    /// Whether a resource that gets no Go is still wanted.
    may_skip: bool,
    /// For each type of which the SDK has no version that the specs have, the one to call.
    substitutes: BTreeMap<TypeName, ApiVersion>,
    pub warnings: Vec<String>,
}

impl GoTarget {
    /// `None` for a project without that target. `is_bulk` says that nobody named the types.
    pub fn of(project: &Project, is_bulk: bool) -> Option<Self> {
        let targets = &project.config().targets;
        let target = targets.azurerm.as_ref()?;
        let folder = project.root.join(target.folder());
        let sdk = Sdk::locate(&folder, target.sdk.as_deref()).and_then(|sdk| sdk.require_source().map(|()| sdk));
        let provider = Provider::read(&folder);
        Some(Self {
            warnings: sdk.is_err().then(|| UNCHECKED.to_owned()).into_iter().collect(),
            sdk: sdk.ok(),
            handwritten: Relatives::read(&folder, &provider).by_type(),
            provider,
            may_skip: is_bulk || targets.rust.is_some(),
            substitutes: BTreeMap::new(),
        })
    }

    /// The first of these versions that the SDK has, or else the first.
    pub fn choose<'a>(&mut self, versions: &[(&'a Listing, &Endpoint)]) -> Option<&'a Listing> {
        let &(first, endpoint) = versions.first()?;
        let Some(sdk) = &self.sdk else { return Some(first) };
        if let Some((listing, _)) = versions.iter().find(|(_, endpoint)| endpoint.is_in(sdk).unwrap_or_default()) {
            return Some(listing);
        }
        let others = |stable: bool| endpoint.other_versions(sdk).ok()?.find(|it| !stable || !it.has_preview_suffix());
        match others(true).or_else(|| others(false)) {
            Some(version) => drop(self.substitutes.insert(first.name.clone(), version.clone())),
            None if self.may_skip => {}
            None => self.warnings.push(format!("the SDK has {} at no version, so it gets no Go", first.name)),
        }
        Some(first)
    }

    /// Gives a new resource's table the `azurerm` settings that it needs, or refuses it.
    pub(super) fn settle(&mut self, type_name: &TypeName, name: &str, table: &mut Table) -> Result<()> {
        let mut settings = InlineTable::new();
        if let Some(other) = self.provider.resource(name).iter().find(|it| !it.is_generated) {
            let taken = format!("{} has \"azurerm_{name}\" already", other.file);
            if !self.may_skip {
                let help = format!(
                    "`retrofit` changes that resource. For a second one, write its `[[resource]]` in {} with another name.",
                    config::FILE_NAME
                );
                bail!(help = help, "{type_name} is not added: {taken}");
            }
            settings.insert("skip", true.into());
            self.warnings.push(format!("`{name}` gets no Go: {taken}"));
        } else if let Some(version) = self.substitutes.get(type_name) {
            settings.insert("api_version", version.as_str().into());
            self.warnings
                .push(format!("the SDK has no version of {type_name} that the specs have, so its Go calls {version}"));
        }
        if let Some(others) = self.handwritten.get(type_name).filter(|_| !settings.contains_key("skip")) {
            self.warnings
                .push(format!("the provider manages {type_name} already, as azurerm_{}", others.join(", azurerm_")));
        }
        if !settings.is_empty() {
            table.insert("azurerm", Item::Value(settings.into()));
        }
        Ok(())
    }
}
