//! The SDK packages that a resource uses, of any of the three generations.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Patch, Refusal};
use crate::azurerm::checkout::{Mapping, Resource};
use crate::azurerm::golang::{File, Node};
use crate::azurerm::sdk::{self, GoType, Hop, MODULE, Models, Package};
use crate::spec::model::Method;

pub struct Sdk {
    pub mapping: Mapping,
    /// The one that creates the resource.
    pub package: Package,
    /// Those of the same API version that have its other operations, or those of resources that share its code.
    siblings: Vec<Package>,
    /// Of all these packages, which each have a copy of the models that they share.
    pub models: Models,
    /// It is not go-azure-sdk, and so has no `PossibleValuesFor…` functions.
    pub is_old: bool,
    /// The variants of an old SDK's unions.
    old_variants: BTreeMap<String, Vec<String>>,
}

/// One of a resource's SDK packages. The default is the one that creates it.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct PackageId(Option<usize>);

/// What a method of the client sends and receives.
pub struct Operation {
    pub package: PackageId,
    pub verb: Method,
    /// The type of its ID and what follows that. The oldest SDK has no IDs, and only a path.
    pub address: (Option<String>, String),
    pub body: Option<GoType>,
    pub reply: Option<GoType>,
}

impl Sdk {
    /// `twins` are the import paths of the packages of resources that share code with it.
    pub fn open(patch: &Patch, resource: &Resource, twins: &[String]) -> Result<Self, Refusal> {
        let mapping = resource.mapping.clone().map_err(Refusal::Unmapped)?;
        let Some(path) = path_in_sdk(&mapping.sdk_package) else {
            let package = Package::vendored(patch.root(), &mapping.sdk_package);
            let (mut models, old_variants) = (old_models(&package), package.old_unions());
            if models.structs.is_empty() {
                return Err(Refusal::NoModels(mapping.sdk_package));
            }
            models.unions.extend(old_variants.keys().cloned());
            return Ok(Self { mapping, package, siblings: Vec::new(), models, is_old: true, old_variants });
        };
        let open = || {
            let sdk = sdk::Sdk::locate(patch.root(), None)?;
            let package = Package::open(&sdk, path)?;
            let file = File::parse(patch.read(&resource.location.file)?.unwrap_or_default())?;
            let mut siblings = siblings(&sdk, &package, mapping.method.as_deref().unwrap_or_default(), &file);
            for twin in twins.iter().filter_map(|twin| path_in_sdk(twin)) {
                siblings.push(Package::open(&sdk, twin)?);
            }
            let mut models = Models::default();
            for package in siblings.iter().chain([&package]) {
                let Models { structs, enums, unions } = package.models()?;
                models.structs.extend(structs);
                models.enums.extend(enums);
                models.unions.extend(unions);
            }
            Ok((package, siblings, models))
        };
        let (package, siblings, models) = open().map_err(Refusal::Unreadable)?;
        Ok(Self { mapping, package, siblings, models, is_old: false, old_variants: BTreeMap::new() })
    }

    pub fn packages(&self) -> impl Iterator<Item = PackageId> + use<> {
        std::iter::once(None).chain((0..self.siblings.len()).map(Some)).map(PackageId)
    }

    pub fn get(&self, id: PackageId) -> &Package {
        id.0.map_or(&self.package, |index| &self.siblings[index])
    }

    pub fn import_path(&self, id: PackageId) -> String {
        id.0.map_or_else(|| self.mapping.sdk_package.clone(), |_| format!("{MODULE}/{}", self.get(id).path))
    }

    pub fn imported_as(&self, import_path: &str) -> Option<PackageId> {
        let sibling = || self.siblings.iter().position(|it| Some(it.path.as_str()) == path_in_sdk(import_path));
        if import_path == self.mapping.sdk_package { Some(None) } else { sibling().map(Some) }.map(PackageId)
    }

    /// Whether it is one more package of the same API version, and so has the same models.
    pub fn can_take(&self, import_path: &str) -> bool {
        !self.is_old
            && self.imported_as(import_path).is_none()
            && version(import_path) == version(&self.mapping.sdk_package)
    }

    pub fn operation(&self, package: PackageId, client: &str, method: &str) -> Option<Operation> {
        let request = self.get(package).request(client, method)?;
        let reply = self.get(package).reply(client, method).map(|reply| reply.body);
        Some(Operation { package, verb: request.verb?, address: (request.id, request.path), body: request.body, reply })
    }

    /// The structs that a union's interface stands for.
    pub fn variants(&self, union: &str) -> Vec<String> {
        let declared = || {
            let (_, variants) = self.packages().find_map(|id| self.get(id).model(union))?.variants?;
            Some(variants.into_iter().map(|(_, name)| name).collect())
        };
        self.old_variants.get(union).cloned().or_else(declared).unwrap_or_default()
    }
}

/// A package's path without its last part.
fn version(path: &str) -> Option<&str> {
    path.rsplit_once('/').map(|(version, _)| version)
}

/// `<service>/<version>/<group>`, for a package of go-azure-sdk.
fn path_in_sdk(import_path: &str) -> Option<&str> {
    import_path.strip_prefix(MODULE)?.strip_prefix('/')
}

/// The other packages of its version through which a file sends requests to the address that `create` does.
fn siblings(sdk: &sdk::Sdk, own: &Package, create: &str, file: &File) -> Vec<Package> {
    let address = |package: &Package, method: &str| package.operation(method).map(|it| (it.id, it.suffix));
    let Some(created) = address(own, create) else { return Vec::new() };
    let requests =
        file.root().descendants().filter_map(Node::method_call).filter(|(_, _, arguments)| {
            arguments.first().is_some_and(|first| first.text().to_lowercase().contains("ctx"))
        });
    let methods = requests.map(|(_, method, _)| method).unique();
    let elsewhere = methods.filter(|method| own.operation(method).is_none()).collect_vec();
    let paths = file.imports().filter_map(|import| path_in_sdk(import.path));
    let others = paths.filter(|path| *path != own.path && version(path) == version(&own.path));
    let others = others.filter_map(|path| Package::open(sdk, path).ok());
    others.filter(|other| elsewhere.iter().any(|method| address(other, method).as_ref() == Some(&created))).collect()
}

fn old_models(package: &Package) -> Models {
    let mut models = Models::default();
    for (name, members) in package.structs("models.go") {
        let fields = members.into_iter().filter_map(|it| Some((it.json?, Hop { name: it.name, go_type: it.go_type })));
        models.structs.insert(name, fields.collect());
    }
    for constant in package.constants() {
        models.enums.entry(constant.of).or_default().insert(constant.value, constant.name);
    }
    models
}
