//! Finds the data sources that a service's package registers.

use super::outline::{Root, SchemaItemKind};
use super::packages::Packages;
use super::{Location, Style};
use crate::azurerm::golang::code::Symbol;

pub struct DataSource {
    /// Only its code tells a typed one's name.
    pub name: Option<String>,
    pub style: Style,
    /// Its type or its function.
    pub entry: Symbol,
    /// Where it is registered.
    pub location: Location,
}

pub fn registered(packages: &Packages, path: &str) -> Vec<DataSource> {
    let package = packages.get(path);
    let methods = |name| package.types.values().filter_map(move |declared| declared.methods.get(name));
    let typed = methods("DataSources").chain(methods("FrameworkDataSources")).flat_map(|list| {
        list.mentions.iter().map(|name| DataSource {
            name: None,
            style: Style::Typed { type_name: name.clone() },
            entry: Symbol { package: path.into(), name: name.clone() },
            location: list.location.clone(),
        })
    });
    let untyped = methods("SupportedDataSources").flat_map(|list| {
        list.schema.iter().filter_map(|item| {
            let SchemaItemKind::Include(chain) = &item.kind else { return None };
            let SchemaItemKind::Entry { name, .. } = &list.schema[item.parent?].kind else { return None };
            let Root::Name(function) = &chain.root else { return None };
            Some(DataSource {
                name: Some(name.clone()),
                style: Style::Untyped { function: function.name.clone() },
                entry: function.clone(),
                location: Location { file: list.location.file.clone(), line: item.line },
            })
        })
    });
    typed.chain(untyped).collect()
}
