//! Which way to sign in the settings choose, in azurerm's order. Nothing is probed.

use super::Settings;
use super::assertion::Assertion;
use super::certificate::Certificate;
use crate::diagnostic::{Error, Result};

/// The settings that only some ways use.
const CERTIFICATE: &[&str] = &["client_certificate", "client_certificate_path", "client_certificate_password"];
const SECRET: &[&str] = &["client_secret", "client_secret_file_path"];
const FEDERATION: &[&str] = &["use_oidc", "use_aks_workload_identity"];
const TOKEN: &[&str] = &["oidc_token", "oidc_token_file_path"];
const TOKEN_REQUEST: &[&str] = &["oidc_request_url", "oidc_request_token", "ado_pipeline_service_connection_id"];
const MANAGED_IDENTITY: &[&str] = &["use_msi", "msi_endpoint", "msi_api_version"];
const CLIENT: &[&str] = &["client_id", "client_id_file_path"];
const OTHER_TENANTS: &[&str] = &["auxiliary_tenant_ids"];

pub(super) enum SignIn {
    Application { tenant_id: String, client_id: String, proof: Proof },
    ManagedIdentity { client_id: Option<String> },
    Cli,
}

/// How an application proves who it is.
pub(super) enum Proof {
    Secret(String),
    Assertion(Assertion),
}

impl SignIn {
    /// It reads the files anew, since their tokens are short-lived.
    pub fn choose(settings: &Settings) -> Result<Self> {
        let in_aks = settings.flag("use_aks_workload_identity", false)?;
        let tenant_id = settings.text("tenant_id").map(str::to_owned);
        let tenant_id = of_workload(settings, "tenant_id", tenant_id, "AZURE_TENANT_ID")?;
        let client_id = of_workload(settings, "client_id", settings.text_or_file("client_id")?, "AZURE_CLIENT_ID")?;
        let is_federated = in_aks || settings.flag("use_oidc", false)?;

        let shortfall = match (Proof::find(settings, is_federated)?, tenant_id, client_id.clone()) {
            (Some(proof), Some(tenant_id), Some(client_id)) => {
                return Ok(Self::Application { tenant_id, client_id, proof });
            }
            (Some(_), None, _) => Settings::missing("tenant_id"),
            (Some(_), ..) => Settings::missing("client_id"),
            _ if is_federated => Error::new(
                "There is no federated token. Set ARM_OIDC_TOKEN, ARM_OIDC_TOKEN_FILE_PATH, or ARM_OIDC_REQUEST_URL and ARM_OIDC_REQUEST_TOKEN.",
            ),
            _ => Error::new(
                "There is no credential. Set ARM_CLIENT_CERTIFICATE_PATH, ARM_CLIENT_SECRET, ARM_USE_OIDC, ARM_USE_MSI or ARM_USE_CLI.",
            ),
        };
        if settings.flag("use_msi", false)? {
            return Ok(Self::ManagedIdentity { client_id });
        }
        settings.flag("use_cli", true)?.then_some(Self::Cli).ok_or(shortfall)
    }

    pub fn name(&self) -> &'static str {
        self.parts().0
    }

    /// The settings that are given, and that this way doesn't use.
    pub fn unused(&self, settings: &Settings) -> Vec<String> {
        let all = [CERTIFICATE, SECRET, FEDERATION, TOKEN, TOKEN_REQUEST, MANAGED_IDENTITY, CLIENT, OTHER_TENANTS];
        let unused = all.into_iter().filter(|group| !self.parts().1.contains(group)).flatten();
        unused.filter_map(|name| settings.source(name)).collect()
    }

    fn parts(&self) -> (&'static str, &'static [&'static [&'static str]]) {
        match self {
            Self::Application { proof, .. } => match proof {
                Proof::Secret(_) => ("a client secret", &[SECRET, CLIENT, OTHER_TENANTS]),
                Proof::Assertion(Assertion::Certificate(_)) => {
                    ("a client certificate", &[CERTIFICATE, CLIENT, OTHER_TENANTS])
                }
                Proof::Assertion(Assertion::Token(_)) => {
                    ("a federated token", &[FEDERATION, TOKEN, CLIENT, OTHER_TENANTS])
                }
                Proof::Assertion(Assertion::Request { .. }) => {
                    ("a pipeline's federated token", &[FEDERATION, TOKEN_REQUEST, CLIENT, OTHER_TENANTS])
                }
            },
            Self::ManagedIdentity { .. } => ("a managed identity", &[MANAGED_IDENTITY, CLIENT]),
            Self::Cli => ("the Azure CLI", &[OTHER_TENANTS]),
        }
    }
}

impl Proof {
    fn find(settings: &Settings, is_federated: bool) -> Result<Option<Self>> {
        if let Some(certificate) = Certificate::find(settings)? {
            return Ok(Some(Self::Assertion(Assertion::Certificate(certificate))));
        }
        if let Some(secret) = settings.text_or_file("client_secret")? {
            return Ok(Some(Self::Secret(secret)));
        }
        if !is_federated {
            return Ok(None);
        }
        let token = of_workload(settings, "oidc_token", settings.text_or_file("oidc_token")?, TOKEN_FILE)?;
        let text = |name| settings.text(name).map(str::to_owned);
        let request = text("oidc_request_url").zip(text("oidc_request_token")).map(|(url, bearer)| {
            Assertion::Request { url, bearer, service_connection: text("ado_pipeline_service_connection_id") }
        });
        Ok(token.map(Assertion::Token).or(request).map(Self::Assertion))
    }
}

const TOKEN_FILE: &str = "AZURE_FEDERATED_TOKEN_FILE";

/// A setting that AKS gives a workload in `variable`. One that is `given` too has to agree with it.
fn of_workload(settings: &Settings, name: &str, given: Option<String>, variable: &str) -> Result<Option<String>> {
    let in_aks = settings.flag("use_aks_workload_identity", false)?;
    let Some(text) = settings.variable(variable).filter(|_| in_aks) else { return Ok(given) };
    let own = if variable == TOKEN_FILE { Settings::read_text(variable, text)? } else { text.to_owned() };
    if given.is_some_and(|given| !given.eq_ignore_ascii_case(&own)) {
        return Err(Error::new(format!("`{name}` is not what {variable} gives this workload. Set only one.")));
    }
    Ok(Some(own))
}
