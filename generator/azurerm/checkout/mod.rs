//! Reads a checkout of terraform-provider-azurerm: its resources, their schemas, and the ARM type
//! and API version that each one writes. It needs no Go toolchain, and never reads the specs.

mod compare;
mod data_sources;
mod docs;
mod harm;
mod mapping;
mod outline;
mod packages;
mod registry;
mod requests;
mod resource;
mod schema;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use itertools::Itertools;
use miette::{Result, bail, miette};
use rayon::prelude::*;

pub use compare::{Comparison, upgrade_breaks};
pub use data_sources::DataSource;
pub use packages::{HELPERS, is_sdk};
pub use resource::{Attribute, Location, Mapping, Payload, Resource, Style, Unmapped};

use crate::azurerm::golang::{self, code};
use crate::spec::model::nearest;
use docs::Docs;
use packages::Packages;
use registry::Registration;

const SERVICES: &str = "internal/services";
const UPSTREAM_MODULE: &str = "github.com/hashicorp/terraform-provider-azurerm";
const HELP: &str = "give the top folder of a checkout of terraform-provider-azurerm";

pub struct Checkout {
    root: PathBuf,
    /// Folders, relative to the root.
    services: Vec<String>,
    packages: Packages,
    docs: Docs,
}

impl Checkout {
    pub fn open(root: &Path) -> Result<Self> {
        let name = root.display();
        if !root.is_dir() {
            bail!(help = HELP, "{name} is not a folder");
        }
        let Ok(entries) = fs::read_dir(root.join(SERVICES)) else {
            bail!(help = HELP, "{name} is not a checkout of terraform-provider-azurerm: it has no `{SERVICES}` folder");
        };
        let folders = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        let go_mod = fs::read_to_string(root.join("go.mod")).unwrap_or_default();
        let module = go_mod.lines().find_map(|line| line.trim_start_matches('\u{feff}').strip_prefix("module"));
        Ok(Self {
            root: root.to_owned(),
            services: folders.map(|folder| format!("{SERVICES}/{folder}")).sorted().collect(),
            packages: Packages::new(root, module.map_or(UPSTREAM_MODULE, str::trim)),
            docs: Docs::read(root),
        })
    }

    /// Makes it keep the code of each package that it reads, for [`Checkout::code`].
    pub fn with_code(mut self) -> Self {
        self.packages.keeps_code = true;
        self
    }

    pub fn has_code(&self) -> bool {
        self.packages.keeps_code
    }

    /// The package with this import path. It is empty unless it is the provider's, or one of its schema helpers.
    pub fn code(&self, package: &str) -> Arc<code::Package> {
        self.packages.get(package).code.clone()
    }

    /// The type or the function that is registered as a resource.
    pub fn entry(&self, resource: &Resource) -> code::Symbol {
        let (Style::Typed { type_name: name } | Style::Untyped { function: name }) = &resource.style;
        let folder = resource.location.file.rsplit_once('/').map_or("", |(folder, _)| folder);
        code::Symbol { package: self.packages.import_path(folder).into(), name: name.clone() }
    }

    /// Fails if a file read so far was not Go.
    pub fn check(&self) -> Result<()> {
        self.packages.check()
    }

    /// The start of its commit's hash. `None` without git, or if it is not the top of a repository.
    pub fn commit(&self) -> Option<String> {
        let mut git = Command::new("git");
        let output = git.arg("--git-dir").arg(self.root.join(".git")).args(["rev-parse", "HEAD"]).output().ok()?;
        String::from_utf8(output.stdout).ok()?.get(..10).filter(|_| output.status.success()).map(str::to_owned)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Every registered resource, by name.
    pub fn resources(&self) -> Result<Vec<Resource>> {
        let registered: Vec<_> =
            self.services.par_iter().with_max_len(1).flat_map_iter(|s| self.registered(s)).collect();
        let registered = registered.iter().sorted_by_key(|entry| &entry.name).dedup_by(|a, b| a.name == b.name);
        let resources: Vec<_> = registered.collect_vec().into_par_iter().map(|entry| self.describe(entry)).collect();
        self.packages.check()?;
        if resources.is_empty() {
            let name = self.root.display();
            bail!(
                help = HELP,
                "{name} is not a checkout of terraform-provider-azurerm: `{SERVICES}` registers no `azurerm_` resource"
            );
        }
        Ok(resources)
    }

    pub fn data_sources(&self) -> Vec<DataSource> {
        let paths = self.services.iter().map(|service| self.packages.import_path(service));
        paths.flat_map(|path| data_sources::registered(&self.packages, &path)).collect()
    }

    /// Those of the service that has this resource.
    pub fn data_sources_beside(&self, resource: &Resource) -> Vec<DataSource> {
        data_sources::registered(&self.packages, &self.entry(resource).package)
    }

    /// One resource, for which only its own service is parsed.
    pub fn resource(&self, name: &str) -> Result<Resource> {
        let mentioning = self.services.iter().filter(|service| self.mentions(service, name));
        let entry = mentioning.flat_map(|service| self.registered(service)).find(|entry| entry.name == name);
        let resource = entry.map(|entry| self.describe(&entry));
        self.packages.check()?;
        resource.ok_or_else(|| {
            let suggestion = nearest(name, self.docs.names().filter(|known| *known != name));
            let help = suggestion.map_or(HELP.to_owned(), |known| format!("did you mean `{known}`?"));
            miette!(help = help, "{} registers no resource `{name}`", self.root.display())
        })
    }

    fn mentions(&self, service: &str, name: &str) -> bool {
        let (folder, quoted) = (self.root.join(service), format!("\"{name}\""));
        let mut texts =
            golang::source_files(&folder).into_iter().flat_map(|file| fs::read_to_string(folder.join(file)));
        texts.any(|text| text.contains(&quoted))
    }

    fn registered(&self, service: &str) -> Vec<Registration> {
        registry::registered(&self.packages, &self.packages.import_path(service))
    }

    fn describe(&self, entry: &Registration) -> Resource {
        let page = self.docs.page(&entry.name);
        let reach = self.packages.reach(&entry.functions);
        let mut payload = Payload::default();
        for function in &reach.functions {
            payload.fields.extend(function.sets.iter().cloned());
            payload.cleared.extend(function.clears.iter().cloned());
            payload.models.extend(function.builds.iter().cloned());
        }
        let flatteners = self.packages.flatteners(&reach.functions);
        let own = reach.functions.iter().chain(&flatteners).filter(|it| it.location.file.starts_with(SERVICES));
        payload.members = own.flat_map(|function| &function.members).map(|name| name.to_ascii_lowercase()).collect();
        payload.handles_json = payload
            .members
            .iter()
            .any(|name| name.starts_with("unmarshal") || name.starts_with("marshal") || name == "newdecoder");
        Resource {
            name: entry.name.clone(),
            style: entry.style.clone(),
            location: entry.location.clone(),
            docs: page.map(|page| page.file.clone()),
            deprecated: entry.functions.iter().any(|function| function.deprecates),
            frozen: page.is_some_and(|page| page.is_frozen),
            schema: schema::attributes(&self.packages, &entry.functions),
            mapping: mapping::map(&self.root, &reach, page.and_then(|page| page.import_id.as_deref())),
            payload,
        }
    }
}
