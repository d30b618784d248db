//! Customer-managed keys, and their mapping to each shape that the APIs give them.

use crate::key_url::KeyUrl;
use crate::model::{Body, Json, Reply};

/// The argument of a key block that holds the key's URL.
pub(crate) const KEY_ID: &str = "key_vault_key_id";
/// The argument of a key block that picks the identity which reaches the key.
pub(crate) const KEY_IDENTITY: &str = "user_assigned_identity_id";

/// Completes a key's URL where the API tells only the vault's name.
const VAULT_SUFFIX: &str = "vault.azure.net";

/// Where an API holds a key. Pointers start at the object that has the block, and `*` stands for
/// the key's place in a list of keys.
#[derive(Clone, Copy)]
pub enum KeyForm {
    Url(&'static str),
    /// The vault's URL, the key's name and its version.
    Split {
        vault: &'static str,
        name: &'static str,
        version: Option<&'static str>,
    },
    /// As `Split`, with the vault's bare name.
    VaultName {
        vault: &'static str,
        name: &'static str,
        version: Option<&'static str>,
    },
    /// As `Split`, with the vault's resource ID, which is another argument of the block.
    VaultId {
        vault: &'static str,
        name: &'static str,
        version: Option<&'static str>,
    },
}

/// The field that turns a key on and off, with its two values as JSON.
#[derive(Clone, Copy)]
pub struct KeySwitch {
    pub pointer: &'static str,
    pub on: &'static str,
    pub off: Option<&'static str>,
}

impl KeySwitch {
    /// Writes the value for on or for off, if the API has one.
    pub fn expand(&self, on: bool, body: &mut Body) {
        body.put(self.pointer, self.position(on));
    }

    pub(crate) fn position(&self, on: bool) -> Json {
        let text = if on { Some(self.on) } else { self.off };
        text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
    }
}

/// Whether the key's URL has a version.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyVersion {
    Any,
    Required,
    Forbidden,
}

/// What removing the key does.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyRemoval {
    Disable,
    Replace,
    Forbidden,
}

/// How one API spells one key.
pub struct KeyShape {
    pub form: KeyForm,
    pub switch: Option<KeySwitch>,
    pub version: KeyVersion,
    pub removal: KeyRemoval,
    /// The API takes a client ID for `user_assigned_identity_id`, which the provider looks up.
    pub identity_by_client_id: bool,
    /// There is a `<resource>_<block>` resource for this key.
    pub companion: bool,
}

impl KeyShape {
    /// Writes `key_vault_key_id` and turns the switch on; without a key, turns it off.
    pub fn expand(&self, key_vault_key_id: &Option<String>, body: &mut Body) {
        if let Some(switch) = self.switch {
            switch.expand(key_vault_key_id.is_some(), body);
        }
        let Some(text) = key_vault_key_id else { return };
        let (key, name, version) = match (self.form, KeyUrl::parse(text)) {
            (KeyForm::Url(pointer), _) => return body.constant(pointer, text),
            (_, Err(_)) => return,
            (KeyForm::Split { vault, name, version }, Ok(key)) => {
                body.constant(vault, &format!("{}/", key.vault));
                (key, name, version)
            }
            (KeyForm::VaultName { vault, name, version }, Ok(key)) => {
                body.constant(vault, key.vault_host().0);
                (key, name, version)
            }
            (KeyForm::VaultId { name, version, .. }, Ok(key)) => (key, name, version),
        };
        body.constant(name, &key.name);
        if let Some(pointer) = version {
            body.set(pointer, &key.version);
        }
    }

    /// The key's URL, unless the reply has none or has it switched off.
    pub fn flatten(&self, reply: Reply) -> Option<String> {
        if self.is_off(reply) {
            return None;
        }
        let (vault, name, version) = match self.form {
            KeyForm::Url(pointer) => return reply.text(pointer).map(str::to_owned),
            KeyForm::Split { vault, name, version } => {
                (reply.text(vault)?.trim_end_matches('/').to_owned(), name, version)
            }
            KeyForm::VaultName { vault, name, version } | KeyForm::VaultId { vault, name, version } => {
                let vault = reply.text(vault)?.rsplit('/').next()?;
                (format!("https://{vault}.{VAULT_SUFFIX}"), name, version)
            }
        };
        let name = reply.text(name)?.to_owned();
        let version = version.and_then(|pointer| reply.text(pointer)).map(str::to_owned);
        Some(KeyUrl { vault, name, version }.to_string())
    }

    /// Whether two URLs name one key and version, as far as this API can tell them apart.
    pub(crate) fn same(&self, left: &KeyUrl, right: &KeyUrl) -> bool {
        let same_vault = match self.form {
            KeyForm::Url(_) | KeyForm::Split { .. } => left.vault == right.vault,
            KeyForm::VaultName { .. } | KeyForm::VaultId { .. } => left.vault_host().0 == right.vault_host().0,
        };
        let version = |key: &KeyUrl| key.version.as_deref().map(str::to_ascii_lowercase);
        same_vault && left.name.eq_ignore_ascii_case(&right.name) && version(left) == version(right)
    }

    /// Whether a key's URL may have a version, given the service's rule and the API's fields.
    pub(crate) fn version_rule(&self) -> KeyVersion {
        match self.form {
            KeyForm::Split { version: None, .. }
            | KeyForm::VaultName { version: None, .. }
            | KeyForm::VaultId { version: None, .. } => KeyVersion::Forbidden,
            _ => self.version,
        }
    }

    /// The pointer that every key of this shape has.
    pub(crate) fn anchor(&self) -> &'static str {
        match self.form {
            KeyForm::Url(name)
            | KeyForm::Split { name, .. }
            | KeyForm::VaultName { name, .. }
            | KeyForm::VaultId { name, .. } => name,
        }
    }

    fn is_off(&self, reply: Reply) -> bool {
        let Some(KeySwitch { pointer, off: Some(off), .. }) = self.switch else { return false };
        reply.find(pointer).map(Json::to_string).is_some_and(|position| position.eq_ignore_ascii_case(off))
    }
}
