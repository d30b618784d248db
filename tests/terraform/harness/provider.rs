//! Builds each provider once per test run.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use toml_edit::{DocumentMut, value};

use crate::support::{self, armsmith, repository, run};

/// What the real project has beyond the samples' resources.
const MORE_REAL_RESOURCES: &str = r#"
[[resource]]
type = "Microsoft.ContainerService/managedClusters/agentPools"
api_version = "2024-09-01"
name = "agent_pool"

[[resource]]
type = "Microsoft.Network/virtualNetworks"
api_version = "2024-05-01"
name = "virtual_network"

[[resource]]
type = "Microsoft.Network/virtualNetworks/subnets"
api_version = "2024-05-01"
name = "subnet"

[[resource]]
type = "Microsoft.DBforPostgreSQL/flexibleServers"
api_version = "2024-08-01"
name = "database_server"

[[resource]]
type = "Microsoft.DBforPostgreSQL/flexibleServers/configurations"
api_version = "2024-08-01"
name = "server_parameter"

[[resource]]
type = "Microsoft.Storage/storageAccounts/blobServices/containers/immutabilityPolicies"
api_version = "2023-05-01"
name = "immutability_policy"

[[resource]]
type = "Microsoft.Storage/storageAccounts/blobServices/containers"
api_version = "2023-05-01"
name = "storage_container"

[[resource]]
type = "Microsoft.Consumption/budgets"
api_version = "2023-05-01"
name = "budget"

[[resource]]
type = "Microsoft.Web/sites"
api_version = "2024-04-01"
name = "web_site"

[[resource]]
type = "Microsoft.ServiceBus/namespaces/authorizationRules"
api_version = "2021-11-01"
name = "servicebus_namespace_authorization_rule"

[[item]]
name = "managed_hsm_key"
api_version = "7.5"
url = "key.kid"
parent = { type = "Microsoft.KeyVault/managedHSMs", api_version = "2023-07-01", endpoint = "properties.hsmUri" }
operations = { create = "CreateKey", read = "GetKey", update = "UpdateKey", delete = "DeleteKey" }
"#;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Project {
    /// The repository's own, with its checked-in output.
    Samples,
    /// The same resources under the same names, generated from the 2025 snapshot.
    Real,
}

pub struct Built {
    pub project_folder: PathBuf,
    /// For `dev_overrides`.
    pub provider_folder: PathBuf,
}

impl Project {
    pub fn built(self) -> &'static Built {
        static SAMPLES: LazyLock<Built> = LazyLock::new(|| build("samples", repository().to_owned()));
        static REAL: LazyLock<Built> = LazyLock::new(|| build("real", generate_real()));
        match self {
            Self::Samples => &SAMPLES,
            Self::Real => &REAL,
        }
    }
}

/// Kept between runs, so that cargo rebuilds only what changed.
fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("terraform").join(name)
}

fn generate_real() -> PathBuf {
    let text = std::fs::read_to_string(repository().join("armsmith.toml")).unwrap();
    let mut config: DocumentMut = (text + MORE_REAL_RESOURCES).parse().unwrap();
    config["specs"]["source"] = value(support::corpus().to_str().unwrap());
    config["targets"].as_table_mut().unwrap().remove("azurerm");
    for resource in config["resource"].as_array_of_tables_mut().unwrap().iter_mut() {
        // The sample of this one has a version that is newer than the snapshot.
        if resource["type"].as_str() == Some("Microsoft.ContainerService/managedClusters") {
            resource["api_version"] = value("2024-09-01");
        }
    }
    let folder = scratch("real-project");
    support::write(&folder.join("armsmith.toml"), config.to_string());
    support::rust::share_runtime(&folder);
    let manifest = folder.join("generated/Cargo.toml");
    for outdated in [&manifest, &folder.join("generated/Cargo.lock")] {
        let _ = std::fs::remove_file(outdated);
    }
    run(armsmith(&folder).arg("regen")).exits(0);
    // Its packages have the names and paths of the samples', so only a version keeps their builds apart.
    let mut workspace: DocumentMut = std::fs::read_to_string(&manifest).unwrap().parse().unwrap();
    workspace["workspace"]["package"]["version"] = value("0.0.0-corpus");
    support::write(&manifest, workspace.to_string());
    folder
}

fn build(name: &str, project_folder: PathBuf) -> Built {
    let provider_folder = scratch(name);
    support::rust::build(&project_folder.join("generated"), "arm", &provider_folder);
    Built { project_folder, provider_folder }
}
