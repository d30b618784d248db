//! What a configuration must hold beyond its types.

use std::collections::BTreeSet;

use super::{Config, Setting};
use crate::azurerm::regen::AzurermTarget;
use crate::files::is_device_name;
use crate::knowledge::{ItemOperations, Overrides};
use crate::rust::RustTarget;
use crate::spec::model::TypePatterns;

/// Leaves room for a prefix and an extension within the 255 bytes of a file name.
const LONGEST_NAME: usize = 200;

pub struct Fault {
    pub setting: Setting,
    pub message: String,
    pub help: &'static str,
}

fn require(holds: bool, setting: Setting, message: impl Into<String>, help: &'static str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault { setting, message: message.into(), help }) }
}

pub fn check(config: &Config) -> Result<(), Fault> {
    if let Some(rust) = &config.targets.rust {
        let message = format!("`{}` cannot name a provider", rust.name.escape_debug());
        require(is_provider_name(&rust.name), Setting::new(&["targets", "rust", "name"]), message, PROVIDER_NAME_RULE)?;
        check_release(rust)?;
    }
    if let Some(AzurermTarget { provider, output, sdk, .. }) = &config.targets.azurerm {
        let is_whole = matches!((provider, output, sdk), (Some(_), None, None) | (None, Some(_), Some(_)));
        let help = "Give `provider`, or give both `output` and `sdk`.";
        require(is_whole, Setting::new(&["targets", "azurerm"]), "the target has no one place to write to", help)?;
    }

    let resources = config
        .resources
        .iter()
        .enumerate()
        .map(|(index, resource)| (Setting::entry("resource", index), &resource.name, &resource.overrides));
    let items = config
        .items
        .iter()
        .enumerate()
        .map(|(index, item)| (Setting::entry("item", index), &item.name, &item.overrides));
    let mut names = BTreeSet::new();
    for (entry, name, overrides) in resources.chain(items) {
        check_name(name, entry.join(&["name"]))?;
        let help = "Give one of them another `name`.";
        require(names.insert(name), entry.join(&["name"]), format!("two resources are named `{name}`"), help)?;
        check_overrides(overrides, &entry)?;
    }
    for (index, resource) in config.resources.iter().enumerate() {
        for (key, name) in [
            ("name", &resource.azurerm.name),
            ("service", &resource.azurerm.service),
            ("parent", &resource.azurerm.parent),
        ] {
            name.iter()
                .try_for_each(|name| check_name(name, Setting::entry("resource", index).join(&["azurerm", key])))?;
        }
    }
    for (index, item) in config.items.iter().enumerate() {
        let entry = Setting::entry("item", index);
        let ItemOperations { delete, update, pending, read_deleted, .. } = &item.operations;
        let is_whole = match delete {
            Some(_) => item.url.is_some(),
            None => [&item.url, update, pending, read_deleted].iter().all(|setting| setting.is_none()),
        };
        let help = "Give both. Only a setting has neither, and no operations but `create` and `read`.";
        require(is_whole, entry.clone(), format!("`{}` lacks `url` or `operations.delete`", item.name), help)?;
        let setting = entry.join(&["parent", "argument"]);
        if let Some(argument) = &item.parent.argument {
            check_name(argument, setting.clone())?;
            let is_distinct = argument.ends_with("_id") && argument != "versionless_id";
            require(
                is_distinct,
                setting,
                format!("`{argument}` cannot take the parent's ID"),
                "Use a name like `vault_id`.",
            )?;
        }
    }

    let patches =
        config.patches.iter().enumerate().map(|(index, patch)| (Setting::entry("patch", index), &patch.reason));
    let silences =
        config.silences.iter().enumerate().map(|(index, silence)| (Setting::entry("silence", index), &silence.reason));
    for (entry, reason) in patches.chain(silences) {
        let help = "Say why it is needed, so that the next maintainer can tell when it no longer is.";
        require(!reason.trim().is_empty(), entry.join(&["reason"]), "the reason is empty", help)?;
    }
    for (index, silence) in config.silences.iter().enumerate() {
        if let Err(error) = TypePatterns::parse(&silence.types) {
            let setting = Setting::entry("silence", index).join(&["types"]);
            return require(false, setting, error.to_string(), "Give types, namespaces or globs.");
        }
    }
    Ok(())
}

fn check_release(rust: &RustTarget) -> Result<(), Fault> {
    let setting = |key| Setting::new(&["targets", "rust", key]);
    let is_number = |text: &str| text.parse::<u32>().is_ok_and(|number| number.to_string() == text);
    let is_label = |text: &str| text.split('-').all(is_word);

    let version = rust.version();
    let (numbers, labels) = version.split_once('-').map_or((version, None), |(start, rest)| (start, Some(rest)));
    let is_version = numbers.split('.').count() == 3
        && numbers.split('.').all(is_number)
        && labels.is_none_or(|labels| labels.split('.').all(is_label));
    let help = "Give three numbers and no `v`, as in `1.2.0` or `1.2.0-beta.1`.";
    require(is_version, setting("version"), format!("`{}` is not a version", version.escape_debug()), help)?;

    let source = rust.source();
    let is_host = |host: &str| {
        let (name, port) = host.split_once(':').unwrap_or((host, "443"));
        name.split('.').all(is_label) && port.parse::<u16>().is_ok()
    };
    let is_source = match source.split('/').collect::<Vec<_>>()[..] {
        [namespace, name] => is_label(namespace) && name == rust.name,
        [host, namespace, name] => is_host(host) && is_label(namespace) && name == rust.name,
        _ => false,
    };
    let help = "Give `NAMESPACE/NAME` or `HOST/NAMESPACE/NAME` in lower case, where NAME is the target's `name`.";
    require(is_source, setting("source"), format!("`{}` is not this provider's address", source.escape_debug()), help)
}

fn check_overrides(overrides: &Overrides, entry: &Setting) -> Result<(), Fault> {
    for (path, property) in &overrides.properties {
        let setting = entry.join(&["property", path]);
        property.rename.iter().try_for_each(|name| check_name(name, setting.join(&["rename"])))?;
        let is_both = property.required == Some(true) && property.computed == Some(true);
        require(!is_both, setting, format!("`{path}` cannot be both required and computed"), "Keep one of the two.")?;
    }
    for key in &overrides.keys {
        let setting = entry.join(&["key", &key.path]);
        key.rename.iter().try_for_each(|name| check_name(name, setting.join(&["rename"])))?;
        let is_whole = key.vault.is_some() || (key.version.is_none() && key.vault_by.is_none());
        require(
            is_whole,
            setting,
            "`version` and `vault_by` belong to a key that is given in parts",
            "Give `vault` too.",
        )?;
    }
    Ok(())
}

pub fn is_name(name: &str) -> bool {
    name.split('_').all(is_word) && starts_well(name) && !is_device_name(name)
}

fn check_name(name: &str, setting: Setting) -> Result<(), Fault> {
    let help = "Use lower-case letters, digits and single underscores, start with a letter, and avoid Windows device names like `aux`.";
    require(is_name(name), setting, format!("`{}` is not a valid name", name.escape_debug()), help)
}

pub const PROVIDER_NAME_RULE: &str = "Use lower-case letters and digits, and start with a letter.";

pub fn is_provider_name(name: &str) -> bool {
    is_word(name) && starts_well(name)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}

fn starts_well(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase()) && name.len() <= LONGEST_NAME
}
