//! Which client moves, and to which version.

use std::convert::Infallible;
use std::str::FromStr;

use itertools::Itertools;
use miette::{Result, bail};
use thiserror::Error;

use super::operations::{Operation, Operations, group_of, is_legacy};
use super::source::{Unit, folder_of};
use crate::azurerm::checkout::{Mapping, Unmapped};
use crate::azurerm::golang::types::{Checked, Symbol};
use crate::azurerm::sdk::MODULE;
use crate::spec::model::{ApiVersion, Method, TypeName};

#[derive(Debug, Clone)]
pub enum Target {
    /// The newest stable version that the SDK has for the resource.
    Latest,
    Version(ApiVersion),
}

impl FromStr for Target {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(if text == "latest" { Self::Latest } else { Self::Version(ApiVersion::new(text)) })
    }
}

#[derive(Debug, Error)]
pub enum Refusal {
    #[error("{0}")]
    Unmapped(Unmapped),
    #[error("its requests to {0} could not be traced to a client of Resource Manager. Is the SDK vendored?")]
    NoClient(String),
    #[error("go-azure-sdk {sdk} has {type_name} at {}", listed(offered, wanted))]
    NoVersion { sdk: String, type_name: TypeName, wanted: String, offered: Vec<ApiVersion> },
}

fn listed(offered: &[ApiVersion], wanted: &str) -> String {
    if offered.is_empty() {
        "no version".to_owned()
    } else {
        format!("{}, and not at {wanted}", offered.iter().join(", "))
    }
}

pub struct Route {
    /// The operation that writes the resource.
    pub anchor: Operation,
    /// Its client, then the others of that version that the resource writes with.
    pub clients: Vec<Symbol>,
    pub old_version: ApiVersion,
    pub version: ApiVersion,
    /// `<service>/<version>`, in go-azure-sdk.
    pub folder: String,
}

/// The operation that a mapping was made from.
pub fn anchor(operations: &Operations, checked: &Checked, mapping: &Mapping) -> Option<(Operation, &'static str)> {
    let own = checked.selections.iter().filter(|selection| *selection.owner.package == mapping.sdk_package);
    let named = own.filter(|selection| mapping.method.as_ref().is_none_or(|method| selection.member.name == *method));
    let nearest = named.sorted_by_key(|selection| selection.name.line().abs_diff(mapping.location.line));
    nearest.into_iter().find_map(|selection| operations.called(selection))
}

/// `None` if there is nowhere to go. `own` are the resource's files, first the one that writes it.
pub fn route(
    operations: &Operations,
    own: &[Unit],
    mapping: &Mapping,
    target: &Target,
) -> Result<Result<Option<Route>, Refusal>> {
    let sdk = operations.sdk;
    // A move from an older SDK is one even if the version stays.
    let is_old = is_legacy(&mapping.sdk_package);
    if !is_old && matches!(target, Target::Version(version) if *version == mapping.version) {
        return Ok(Ok(None));
    }
    if !sdk.is_whole() {
        bail!(
            help = format!("in the checkout, run `go mod download {MODULE}`"),
            "go-azure-sdk {} is not in Go's module cache, and `vendor` has only the versions in use",
            sdk.version
        );
    }
    let checked = own.iter().map(|unit| unit.check(operations.program)).collect_vec();
    let Some((anchor, _)) = checked.iter().find_map(|checked| anchor(operations, checked, mapping)) else {
        return Ok(Err(Refusal::NoClient(mapping.sdk_package.clone())));
    };
    let folders = folders(operations, &anchor);
    let has_it = |(_, folder): &&(ApiVersion, String)| {
        let packages = operations.packages(folder, &group_of(&anchor.client));
        packages.iter().any(|package| operations.like(package, &anchor).is_some())
    };
    let is_wanted = |(version, _): &&(ApiVersion, String)| match target {
        Target::Latest => !version.has_preview_suffix(),
        Target::Version(wanted) => version == wanted,
    };
    let Some((version, folder)) = folders.iter().rev().filter(is_wanted).find(has_it).cloned() else {
        return Ok(Err(Refusal::NoVersion {
            sdk: sdk.version.clone(),
            type_name: mapping.type_name.clone(),
            wanted: if let Target::Version(wanted) = target { wanted.to_string() } else { "a stable one".into() },
            offered: folders.iter().filter(has_it).map(|(version, _)| version.clone()).collect(),
        }));
    };
    if matches!(target, Target::Latest) && (version < mapping.version || (version == mapping.version && !is_old)) {
        return Ok(Ok(None));
    }
    let package = &anchor.client.package;
    let is_sibling = |other: &str| {
        if is_legacy(package) { other == package.as_str() } else { folder_of(other) == folder_of(package) }
    };
    let called = checked.iter().flat_map(|checked| &checked.selections).filter_map(|it| operations.called(it));
    let writers = called.filter(|(operation, _)| matches!(operation.verb, Method::Put | Method::Patch));
    let writers = writers.map(|(operation, _)| operation).filter(|operation| {
        let packages = || operations.packages(&folder, &group_of(&operation.client));
        is_sibling(&operation.client.package) && packages().iter().any(|it| operations.like(it, operation).is_some())
    });
    let clients = std::iter::once(anchor.client.clone()).chain(writers.map(|it| it.client)).unique().collect();
    Ok(Ok(Some(Route { anchor, clients, old_version: mapping.version.clone(), version, folder })))
}

/// The versions of the service in go-azure-sdk, from the oldest. The older SDKs may know it by another name.
fn folders(operations: &Operations, anchor: &Operation) -> Vec<(ApiVersion, String)> {
    let package = anchor.client.package.as_str();
    let services = match package.strip_prefix(MODULE) {
        Some(path) => path.split('/').skip(1).take(1).collect_vec(),
        None => {
            package.split('/').chain(anchor.namespace().and_then(|name| name.rsplit('.').next())).unique().collect()
        }
    };
    let folders = services.into_iter().flat_map(|service| operations.sdk.below(service));
    folders.map(|folder| (ApiVersion::new(folder.rsplit('/').next().unwrap_or_default()), folder)).sorted().collect()
}
