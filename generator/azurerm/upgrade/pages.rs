//! The "API Providers" list at the end of each resource's and data source's page.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use itertools::Itertools;
use miette::Result;
use regex::Regex;

use super::counterparts::Counterparts;
use super::source::{Unit, folder_of};
use crate::azurerm::golang::Node;
use crate::azurerm::golang::types::Checked;
use crate::azurerm::retrofit::Patch;
use crate::azurerm::sdk::version_of_package;

static REGISTERED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(azurerm_\w+)"(?::|\] =) +(\w+)\("#).expect("valid"));

/// Adds the pages of what a file declares to `texts`, if it calls a client that moves. Gives the names of those.
pub fn update(
    patch: &Patch,
    counterparts: &Counterparts,
    unit: &Unit,
    checked: &Checked,
    texts: &mut BTreeMap<String, String>,
) -> Result<Vec<String>> {
    let called = checked.selections.iter().filter_map(|it| counterparts.operations.called(it)).map(|(it, _)| it);
    let (moved, stayed): (Vec<_>, Vec<_>) = called.partition(|operation| counterparts.moves(&operation.client));
    if moved.is_empty() || unit.path.ends_with("_test.go") {
        return Ok(Vec::new());
    }
    let (old, new) = (&counterparts.route.old_version, &counterparts.route.version);
    let relisted = |line: &str| {
        let (namespace, versions) = line.strip_prefix("* `")?.split_once("` - ")?;
        let is_its = |name: Option<&str>| name.is_some_and(|name| name.eq_ignore_ascii_case(namespace));
        moved.iter().find(|operation| is_its(operation.namespace()))?;
        let stays = stayed.iter().any(|operation| {
            is_its(operation.namespace()) && version_of_package(&operation.client.package).as_ref() == Some(old)
        });
        let kept = versions.split(", ").filter(|version| stays || *version != old.as_str());
        let versions: BTreeSet<_> = kept.chain([new.as_str()]).collect();
        Some(format!("* `{namespace}` - {}", versions.iter().rev().join(", ")))
    };
    let mut names = Vec::new();
    for (name, is_data_source) in declared(patch, unit)? {
        let folder = if is_data_source { "d" } else { "r" };
        let path = format!("website/docs/{folder}/{}.html.markdown", name.trim_start_matches("azurerm_"));
        if let Some((head, list)) = patch.read(&path)?.as_ref().and_then(|page| page.split_once("## API Providers")) {
            let list = list.split('\n').map(|line| relisted(line).unwrap_or_else(|| line.to_owned())).join("\n");
            texts.insert(path, format!("{head}## API Providers{list}"));
        }
        names.push(if is_data_source { format!("data.{name}") } else { name });
    }
    Ok(names)
}

/// The Terraform names in a file, and whether each is a data source's: one that nothing deletes.
fn declared(patch: &Patch, unit: &Unit) -> Result<Vec<(String, bool)>> {
    let file = &unit.file;
    let typed = file.functions().filter(|function| function.name == "ResourceType").filter_map(|function| {
        let name = function.node.descendants().find_map(Node::string)?;
        Some((name.to_owned(), file.function(function.receiver_type(), "Delete").is_none()))
    });
    let registration = patch.read(&format!("{}/registration.go", folder_of(&unit.path)))?.unwrap_or_default();
    let untyped = REGISTERED.captures_iter(&registration).filter_map(|found| {
        let mut keys = file.function(None, &found[2])?.node.descendants().filter_map(Node::entry);
        Some((found[1].to_owned(), !keys.any(|(key, _)| key.text().starts_with("Delete"))))
    });
    Ok(typed.chain(untyped).collect())
}
