use std::process::ExitCode;

use itertools::Either::{Left, Right};
use itertools::Itertools;
use miette::{Result, bail, miette};

use super::globals::{Globals, no_such_type, report_unreadable};
use crate::azurerm::sdk::Endpoint;
use crate::plan;
use crate::project::{Added, DataPlanes, GoTarget, KnownItem, Project, WantedItem};
use crate::report::{self, one_line};
use crate::spec::model::{ApiVersion, Inventory, Listing, Method, Resource, TypeName, TypePatterns, default_version};
use crate::spec::read::Specs;

/// Add resources to armsmith.toml, or move one to another API version
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  armsmith add Microsoft.EventHub/namespaces           Its newest version that can be managed, stable ones first
  armsmith add Microsoft.Cdn/profiles@2024-02-01       That version; moves the pin if the type is there
  armsmith add Microsoft.KeyVault/vaults/keys          A vault's keys, and their rotation policy
  armsmith add --all                                   Every type that can be managed, and a vault's items")]
pub struct Args {
    /// Resource types, in any letter case
    #[arg(value_name = "TYPE[@VERSION]", required_unless_present = "all")]
    types: Vec<String>,

    /// Add every type that has a PUT, a GET and a DELETE, every setting, and a vault's items
    #[arg(long)]
    all: bool,
}

type Offered = Inventory<Offer>;

/// One version of a type.
struct Offer {
    /// It is a setting that has no DELETE.
    is_setting: bool,
    /// What to look for in go-azure-sdk, if the project has that target.
    endpoint: Option<Endpoint>,
}

/// An item that was named, with the version that was asked for.
type NamedItem = (&'static KnownItem, Option<ApiVersion>);

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let project = Project::open_to_change()?;
        let specs = project.specs(globals.specs.as_deref())?.specs;
        let mut planes = DataPlanes::new(&specs);
        let (named_items, named): (Vec<_>, Vec<_>) = self.named()?.into_iter().partition_map(|(name, version)| {
            as_item(&project, &planes, &name, version).ok_or((name, version)).map_or_else(Right, Left)
        });

        let parents = named_items.iter().map(|(item, _)| &item.config.parent.type_name);
        let chosen = named.iter().map(|(name, _)| name).chain(parents).filter(|_| !self.all).cloned();
        let mut go = GoTarget::of(&project, self.all);
        let offered = specs.inventory(&TypePatterns::of_types(chosen), |it| Offer {
            is_setting: is_lasting_setting(&project, it),
            endpoint: go.is_some().then(|| Endpoint::of(it)),
        });
        report_unreadable(&specs, offered.names().next().is_some())?;

        let wanted = named
            .iter()
            .map(|(name, version)| Ok((choose(&specs, &offered, name, *version, go.as_mut())?, version.is_some())));
        let mut wanted: Vec<(&Listing, bool)> = wanted.collect::<Result<_>>()?;
        let others = offered.iter().filter(|(name, _)| self.all && named.iter().all(|(typed, _)| typed != *name));
        wanted.extend(others.filter_map(|(_, versions)| Some((manageable(versions, go.as_mut())?, false))));

        let mut item = |known: &'static KnownItem, asked: Option<&ApiVersion>| {
            let parent = &known.config.parent.type_name;
            let added = wanted.iter().find(|(listing, is_exact)| *is_exact && listing.name == *parent);
            let configured = project.config().resources.iter().find(|resource| resource.type_name == *parent);
            let version = match added.map(|(it, _)| &it.version).or(configured.map(|it| &it.api_version)) {
                Some(version) => version,
                None => &choose(&specs, &offered, parent, None, None)?.version,
            };
            planes.choose(known, version, asked)
        };
        let items = named_items.iter().map(|(known, asked)| item(known, asked.as_ref()));
        let mut items: Vec<WantedItem> = items.collect::<Result<_>>()?;
        // Nobody named these, so they come only if the specs have them.
        let settings = named_items.iter().flat_map(|(known, _)| known.settings());
        let is_offered = |known: &&KnownItem| !offered.versions(&known.config.parent.type_name).is_empty();
        let others = settings.chain(KnownItem::all().iter().filter(|_| self.all)).filter(is_offered);
        items.extend(others.filter_map(|known| item(known, None).ok()));
        let items = items.into_iter().unique_by(|item| &item.known.type_name).collect_vec();

        if wanted.is_empty() && items.is_empty() {
            bail!("the specs have no type with a PUT, a GET and a DELETE");
        }
        let results = project.add(&wanted, &items, go.as_mut())?;
        for warning in go.iter().flat_map(|go| &go.warnings) {
            anstream::eprintln!("warning: {}", one_line(warning));
        }
        let pins = wanted.iter().map(|(listing, _)| (&listing.name, &listing.version));
        let pins = pins.chain(items.iter().map(|item| (&item.known.type_name, &item.version)));
        let lines = pins.zip(results).map(|((type_name, version), added)| match added {
            Added::New { name } => format!("Added {type_name}@{version} as {name}"),
            Added::Moved { name, from } => format!("Moved {name} from {from} to {version}"),
            Added::Present { name, version } => format!("Kept {type_name}@{version} as {name}"),
        });
        report::print(&lines.map(|line| one_line(&line) + "\n").collect::<String>())?;
        Ok(ExitCode::SUCCESS)
    }

    fn named(&self) -> Result<Vec<(TypeName, Option<&str>)>> {
        let named = self.types.iter().map(|typed| {
            let (name, version) =
                typed.split_once('@').map_or((typed.as_str(), None), |(name, version)| (name, Some(version)));
            let name = TypeName::new(name.trim().trim_matches('/'));
            (KnownItem::named(&name).map_or(name, |item| item.type_name.clone()), version)
        });
        let named = named.unique().collect_vec();
        if let Some(name) = named.iter().map(|(name, _)| name).duplicates().next() {
            bail!(help = "Name each type once.", "{name} is given with different versions");
        }
        Ok(named)
    }
}

/// Resource Manager has types of the same names as some items. One of those is meant if the version is none of the
/// data plane's or, with no version, if the project has it already.
fn as_item(project: &Project, planes: &DataPlanes, name: &TypeName, version: Option<&str>) -> Option<NamedItem> {
    let item = KnownItem::named(name)?;
    let is_resource = || project.config().resources.iter().any(|resource| resource.type_name == *name);
    let Some(version) = version else { return (!is_resource()).then_some((item, None)) };
    let found = planes.versions(item).into_iter().find(|known| known.as_str().eq_ignore_ascii_case(version));
    // Resource Manager's versions are dates, so any other is a slip in naming the item.
    let is_date = version.split('-').next().is_some_and(|year| year.len() == 4 && !year.contains('.'));
    found.or_else(|| (!is_date).then(|| ApiVersion::new(version))).map(|version| (item, Some(version)))
}

fn is_lasting_setting(project: &Project, resource: &Resource) -> bool {
    resource.path.get.is_some()
        && resource.path.delete.is_none()
        && plan::obstacles(resource.api(), resource).is_empty()
        && plan::is_setting(&project.knowledge, resource)
}

fn choose<'a>(
    specs: &Specs,
    offered: &'a Offered,
    name: &TypeName,
    version: Option<&str>,
    go: Option<&mut GoTarget>,
) -> Result<&'a Listing> {
    let versions = offered.versions(name);
    let (default, _) = default_version(versions).ok_or_else(|| no_such_type(specs, name.as_str()))?;
    let Some(version) = version else {
        // A type that is named is added even if nothing deletes it.
        let found = match go {
            Some(go) if manageable(versions, None).is_none() => {
                best(versions.iter().filter(|(it, _)| it.methods.contains(&Method::Get)), Some(go))
            }
            go => manageable(versions, go),
        };
        return Ok(found.unwrap_or(default));
    };
    let listings = || versions.iter().map(|(listing, _)| listing);
    listings().find(|listing| listing.version.as_str().eq_ignore_ascii_case(version)).ok_or_else(|| {
        let help = format!("Its versions are {}.", listings().map(|listing| &listing.version).join(", "));
        miette!(help = help, "{} has no version `{version}`", default.name)
    })
}

/// The default among the versions that have a GET and a DELETE, else among those in which it is a setting.
fn manageable<'a>(versions: &'a [(Listing, Offer)], go: Option<&mut GoTarget>) -> Option<&'a Listing> {
    best(versions.iter().filter(|(listing, offer)| offer.is_setting || listing.is_manageable()), go)
}

fn best<'a>(versions: impl Iterator<Item = &'a (Listing, Offer)>, go: Option<&mut GoTarget>) -> Option<&'a Listing> {
    let mut ranked = versions.sorted_by_key(|(it, _)| (it.is_manageable(), !it.preview, &it.version)).rev();
    match go {
        Some(go) => go.choose(&ranked.filter_map(|(it, offer)| Some((it, offer.endpoint.as_ref()?))).collect_vec()),
        None => ranked.next().map(|(listing, _)| listing),
    }
}
