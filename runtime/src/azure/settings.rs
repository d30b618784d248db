//! The provider's configuration: its block, else the variables that azurerm reads.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use uuid::Uuid;

use super::sign_in::SignIn;
use super::{cli, cloud};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::schema::{Attribute, Presence, Type, Validator};
use crate::value::Value;

const fn text(name: &'static str, description: &'static str) -> Attribute {
    Attribute::new(name, Type::String, Presence::Explicit).doc(description)
}

const fn flag(name: &'static str, description: &'static str) -> Attribute {
    Attribute::new(name, Type::Bool, Presence::Explicit).doc(description)
}

const REGISTRATIONS: &[&str] = &["none", "core", "extended", "all", "legacy"];

/// Each but the last three defaults to its variable.
pub(crate) const SCHEMA: &[Attribute] = &[
    text("subscription_id", "The subscription of new resources. With the Azure CLI, it defaults to that of the CLI."),
    text("tenant_id", "The tenant to sign in to."),
    Attribute::new("auxiliary_tenant_ids", Type::List(&Type::String), Presence::Explicit)
        .doc("Up to three more tenants whose resources a request may refer to.")
        .validate(&[Validator::MaxItems(3)]),
    text("environment", "The cloud. Defaults to `public`.").validate(&[Validator::OneOf(cloud::NAMES)]),
    text("metadata_host", "The host that describes a custom cloud."),
    text("client_id", "The application, or the user-assigned identity, to sign in as."),
    text("client_id_file_path", "A file that holds `client_id`."),
    text("client_certificate", "A PKCS #12 archive with a certificate and its key, in base64.").sensitive(),
    text("client_certificate_path", "The file of such an archive."),
    text("client_certificate_password", "The password of that archive.").sensitive(),
    text("client_secret", "The application's secret.").sensitive(),
    text("client_secret_file_path", "A file that holds `client_secret`."),
    flag("use_oidc", "Sign in with a federated token."),
    text("oidc_token", "The federated token.").sensitive(),
    text("oidc_token_file_path", "A file that holds `oidc_token`."),
    text("oidc_request_url", "Where GitHub Actions or Azure Pipelines issues a federated token."),
    text("oidc_request_token", "The bearer token for `oidc_request_url`.").sensitive(),
    text("ado_pipeline_service_connection_id", "The service connection, in Azure Pipelines."),
    flag("use_aks_workload_identity", "Sign in as an AKS workload."),
    flag("use_msi", "Sign in with a managed identity."),
    text("msi_endpoint", "Where a managed identity gets its tokens, if not in the usual place."),
    text("msi_api_version", "The API version of `msi_endpoint`."),
    flag("use_cli", "Sign in through the Azure CLI. Defaults to true."),
    text("resource_provider_registrations", "With `none`, no resource provider is registered when Azure asks for it.")
        .validate(&[Validator::OneOf(REGISTRATIONS)]),
    text("partner_id", "A GUID that attributes usage to a Microsoft partner."),
    flag("disable_correlation_request_id", "Don't give all the requests of a run one correlation ID."),
    flag("recover_soft_deleted", "Recover a soft-deleted resource that holds a new one's name. Defaults to true."),
    flag("purge_on_destroy", "Purge a soft-deleted resource when destroying it. Defaults to false."),
    flag(
        "prevent_deletion_if_contains_resources",
        "Refuse to delete a resource group that holds anything. Defaults to true.",
    ),
];

/// Those that have no variable, as in azurerm.
const BLOCK_ONLY: [&str; 3] = ["recover_soft_deleted", "purge_on_destroy", "prevent_deletion_if_contains_resources"];

const CORRELATION_ID: &str = "ARM_CORRELATION_REQUEST_ID";
const SKIP_REGISTRATION: &str = "skip_provider_registration";

/// The variables that stand for no setting, and still are not ignored.
const OTHER_VARIABLES: [&str; 7] = [
    CORRELATION_ID,
    "ARM_SKIP_PROVIDER_REGISTRATION",
    // No partner ID is sent unless one is set.
    "ARM_DISABLE_TERRAFORM_PARTNER_ID",
    // Terraform's own backend for Azure Storage reads these.
    "ARM_ACCESS_KEY",
    "ARM_SAS_TOKEN",
    "ARM_SNAPSHOT",
    "ARM_USE_AZUREAD",
];

/// Settings by their name in the block. One that the block lacks is read from `ARM_<NAME>`.
#[derive(Default)]
pub(crate) struct Settings {
    block: Value,
    environment: BTreeMap<String, String>,
    default_subscription: OnceLock<Result<String>>,
}

impl Settings {
    pub fn new(block: Value, environment: BTreeMap<String, String>) -> Self {
        Self { block, environment, default_subscription: OnceLock::new() }
    }

    pub fn is_known(&self) -> bool {
        self.block.is_known()
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.environment.get(name).map(String::as_str).filter(|text| !text.is_empty())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        let configured = self.block.get(name).as_str().filter(|text| !text.is_empty());
        configured.or_else(|| variables_of(name).iter().find_map(|variable| self.variable(variable)))
    }

    /// A variable may spell it as Go does.
    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        match (self.block.get(name), self.text(name).map(str::to_ascii_lowercase).as_deref()) {
            (Value::Bool(flag), _) => Ok(*flag),
            (_, None) => Ok(default),
            (_, Some("true" | "t" | "1")) => Ok(true),
            (_, Some("false" | "f" | "0")) => Ok(false),
            _ => Err(Error::new(format!("{} must be true or false.", variables_of(name)[0]))),
        }
    }

    /// A setting that may also be in the file that `<name>_file_path` names.
    pub fn text_or_file(&self, name: &str) -> Result<Option<String>> {
        let (given, file) = (self.text(name).map(str::trim).filter(|it| !it.is_empty()), format!("{name}_file_path"));
        let Some((path, source)) = self.text(&file).zip(self.source(&file)) else {
            return Ok(given.map(str::to_owned));
        };
        let content = Self::read_text(&source, path)?;
        if given.is_some_and(|text| text != content) {
            return Err(Error::new(format!("`{name}` differs from the content of {source}. Set only one.")));
        }
        Ok(Some(content))
    }

    /// The text of the file that the setting `source` names.
    pub(super) fn read_text(source: &str, path: &str) -> Result<String> {
        let content =
            std::fs::read_to_string(path).map_err(|error| Error::new(format!("{source}: {path}: {error}")))?;
        let content = Some(content.trim_start_matches('\u{feff}').trim()).filter(|text| !text.is_empty());
        content.map(str::to_owned).ok_or_else(|| Error::new(format!("{source}: {path} is empty.")))
    }

    /// Where the user has set it, unless that is to `false`.
    pub(super) fn source(&self, name: &str) -> Option<String> {
        if !self.block.get(name).is_empty() {
            return Some(format!("`{name}`"));
        }
        let is_off = name.starts_with("use_") && !self.flag(name, false).unwrap_or(true);
        variables_of(name).into_iter().find(|it| !is_off && it.starts_with("ARM_") && self.variable(it).is_some())
    }

    /// The subscription of new resources.
    pub fn subscription(&self) -> Result<&str> {
        let missing = || Self::missing("subscription_id");
        let of_cli = || match SignIn::choose(self) {
            Ok(SignIn::Cli) if self.is_known() => {
                cli::default_subscription().map_err(|cause| Error::new(format!("{} {cause}", missing())))
            }
            _ => Err(missing()),
        };
        let default = || self.default_subscription.get_or_init(of_cli).as_deref().map_err(Error::clone);
        self.text("subscription_id").map_or_else(default, Ok)
    }

    pub(super) fn auxiliary_tenants(&self) -> Result<Vec<&str>> {
        let mut tenants: Vec<&str> =
            self.block.get("auxiliary_tenant_ids").items().iter().filter_map(Value::as_str).collect();
        if tenants.is_empty() {
            let listed = self.text("auxiliary_tenant_ids").unwrap_or_default().split(';').map(str::trim);
            tenants.extend(listed.filter(|tenant| !tenant.is_empty()));
        }
        if tenants.len() > 3 {
            return Err(Error::new("ARM_AUXILIARY_TENANT_IDS has more than the three tenants that Azure takes."));
        }
        Ok(tenants)
    }

    /// Whether a resource provider is registered when Azure asks for that.
    pub(super) fn registers(&self) -> Result<bool> {
        match self.text("resource_provider_registrations").map(str::to_ascii_lowercase) {
            Some(set) if REGISTRATIONS.contains(&set.as_str()) => Ok(set != "none"),
            Some(_) => Err(Error::new(format!(
                "ARM_RESOURCE_PROVIDER_REGISTRATIONS must be one of {}.",
                REGISTRATIONS.join(", ")
            ))),
            None => Ok(!self.flag(SKIP_REGISTRATION, false)?),
        }
    }

    /// A new ID for the requests of one process, unless the user has given one or wants none.
    pub(super) fn correlation_id(&self) -> Result<Option<String>> {
        let id = self.variable(CORRELATION_ID).map_or_else(|| Uuid::new_v4().to_string(), str::to_owned);
        if !id.chars().all(|c| c.is_ascii_graphic()) {
            return Err(Error::new(format!("{CORRELATION_ID} must be a GUID.")));
        }
        Ok((!self.flag("disable_correlation_request_id", false)?).then_some(id))
    }

    /// What a partner's ID adds to the user agent.
    pub(super) fn partner(&self) -> Result<Option<String>> {
        let Some(id) = self.text("partner_id").map(|id| id.trim_start_matches("pid-")) else { return Ok(None) };
        Uuid::try_parse(id.trim_end_matches("-partnercenter"))
            .map_err(|_| Error::new("`partner_id` must be a GUID."))?;
        Ok(Some(format!("pid-{id}")))
    }

    /// A warning for what is set and has no effect. It names no value, which may be a secret.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let known = SCHEMA.iter().filter(|it| !BLOCK_ONLY.contains(&it.name)).flat_map(|it| variables_of(it.name));
        let known: Vec<String> = known.chain(OTHER_VARIABLES.map(str::to_owned)).collect();
        let is_unknown =
            |name: &&String| name.starts_with("ARM_") && self.variable(name).is_some() && !known.contains(name);
        let unknown = self.environment.keys().filter(is_unknown).cloned().collect();
        let mut causes = vec![("This provider has no such setting".to_owned(), unknown)];
        if let (true, Ok(sign_in)) = (self.is_known(), SignIn::choose(self)) {
            let cause = format!("The provider signs in with {}, the first credential that is complete", sign_in.name());
            causes.push((cause, sign_in.unused(self)));
        }
        for (first, second) in [("metadata_host", "environment"), ("client_certificate", "client_certificate_path")] {
            let overruled = self.source(first).zip(self.source(second));
            causes.extend(overruled.map(|(first, second)| (format!("{first} is used in its place"), vec![second])));
        }
        let warning = |(cause, names): (String, Vec<String>)| {
            Diagnostic::warning(format!("No effect: {}", names.join(", ")), format!("{cause}."))
        };
        causes.into_iter().filter(|(_, names)| !names.is_empty()).map(warning).collect()
    }

    pub fn missing(name: &str) -> Error {
        Error::new(format!("Set `{name}` in the provider block, or {}.", variables_of(name)[0]))
    }

    pub fn recovers(&self) -> bool {
        *self.block.get("recover_soft_deleted") != Value::Bool(false)
    }

    pub fn guards_contents(&self) -> bool {
        *self.block.get("prevent_deletion_if_contains_resources") != Value::Bool(false)
    }

    pub fn purges(&self) -> bool {
        *self.block.get("purge_on_destroy") == Value::Bool(true)
    }
}

/// The first that is set counts.
fn variables_of(name: &str) -> Vec<String> {
    let others: &[&str] = match name {
        "metadata_host" => return vec!["ARM_METADATA_HOSTNAME".to_owned()],
        "oidc_request_url" => &["ACTIONS_ID_TOKEN_REQUEST_URL", "SYSTEM_OIDCREQUESTURI"],
        "oidc_request_token" => &["ACTIONS_ID_TOKEN_REQUEST_TOKEN", "SYSTEM_ACCESSTOKEN"],
        "ado_pipeline_service_connection_id" => &["ARM_OIDC_AZURE_SERVICE_CONNECTION_ID"],
        _ => &[],
    };
    std::iter::once(format!("ARM_{}", name.to_ascii_uppercase()))
        .chain(others.iter().map(|&it| it.to_owned()))
        .collect()
}
