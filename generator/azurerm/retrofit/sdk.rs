//! The SDK package that a resource uses, of any of the three generations.

use std::path::Path;

use super::Refusal;
use crate::azurerm::checkout::{Mapping, Resource};
use crate::azurerm::sdk::{self, GoType, Hop, MODULE, Models, Package};
use crate::spec::model::Method;

pub struct Sdk {
    pub mapping: Mapping,
    pub package: Package,
    pub models: Models,
    /// It is not go-azure-sdk, and so has no `PossibleValuesFor…` functions.
    pub is_old: bool,
}

/// What a method of the client sends and receives.
pub struct Operation {
    pub verb: Method,
    /// The type of its ID and what follows that. The oldest SDK has no IDs, and only a path.
    pub address: (Option<String>, String),
    pub body: Option<GoType>,
    pub reply: Option<GoType>,
}

impl Sdk {
    pub fn open(root: &Path, resource: &Resource) -> Result<Self, Refusal> {
        let mapping = resource.mapping.clone().map_err(Refusal::Unmapped)?;
        let Some(path) = mapping.sdk_package.strip_prefix(MODULE).map(|path| path.trim_start_matches('/')) else {
            let package = Package::vendored(root, &mapping.sdk_package);
            let models = Some(old_models(&package)).filter(|models| !models.structs.is_empty());
            let models = models.ok_or_else(|| Refusal::NoModels(mapping.sdk_package.clone()))?;
            return Ok(Self { mapping, package, models, is_old: true });
        };
        let package =
            sdk::Sdk::locate(root, None).and_then(|sdk| Package::open(&sdk, path)).map_err(Refusal::Unreadable)?;
        Ok(Self { models: package.models().map_err(Refusal::Unreadable)?, mapping, package, is_old: false })
    }

    pub fn operation(&self, client: &str, method: &str) -> Option<Operation> {
        let request = self.package.request(client, method)?;
        let reply = self.package.reply(client, method).map(|reply| reply.body);
        Some(Operation { verb: request.verb?, address: (request.id, request.path), body: request.body, reply })
    }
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
