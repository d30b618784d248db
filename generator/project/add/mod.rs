//! Adds resources and items to the configuration, or moves their pins.

mod go;
mod items;
mod names;

use miette::{Result, bail};
use toml_edit::{Item, Table, value};

pub use self::go::GoTarget;
pub use self::items::{DataPlanes, KnownItem, WantedItem};
use self::names::Names;
use super::Project;
use crate::project::config;
use crate::spec::model::{ApiVersion, Listing, TypeName};

pub enum Added {
    New { name: String },
    Moved { name: String, from: ApiVersion },
    Present { name: String, version: ApiVersion },
}

/// A configured resource or item: its index, its name and its version.
type Entry<'a> = (usize, &'a str, &'a ApiVersion);

/// The changes to one array of tables.
#[derive(Default)]
struct Edits<'a> {
    tables: Vec<Table>,
    moves: Vec<(usize, &'a ApiVersion)>,
}

impl Project {
    /// Each listing comes with whether its version was asked for, and so replaces a configured one.
    /// The results are those of the resources, then those of the items.
    pub fn add(
        &self,
        resources: &[(&Listing, bool)],
        items: &[WantedItem],
        mut go: Option<&mut GoTarget>,
    ) -> Result<Vec<Added>> {
        let config = self.config();
        let of_type = |name: &TypeName| -> Vec<Entry> {
            let entries = config.resources.iter().enumerate().filter(|(_, entry)| entry.type_name == *name);
            entries.map(|(index, entry)| (index, entry.name.as_str(), &entry.api_version)).collect()
        };
        let mut names = Names::new(config);
        let (mut of_resources, mut of_items) = (Edits::default(), Edits::default());

        let mut item_results = Vec::new();
        for item in items {
            let entries = config.items.iter().enumerate().filter(|(_, entry)| item.known.is(entry));
            let entries: Vec<Entry> = entries.map(|(index, it)| (index, it.name.as_str(), &it.api_version)).collect();
            item_results.push(of_items.add(&item.known.type_name, &item.version, item.is_exact, &entries, || {
                let name = names.claim(&item.known.config.name);
                Ok((item.table(&name), name))
            })?);
        }

        let new = resources.iter().map(|(listing, _)| *listing).filter(|listing| of_type(&listing.name).is_empty());
        let new_names = names.of_types(&self.knowledge, new);
        let mut results = Vec::new();
        for &(Listing { name: type_name, version, .. }, is_exact) in resources {
            results.push(of_resources.add(type_name, version, is_exact, &of_type(type_name), || {
                let name = &new_names[type_name];
                let settings = [("type", type_name.as_str()), ("api_version", version.as_str()), ("name", name)];
                let mut table = Table::from_iter(settings.map(|(key, text)| (key, value(text))));
                go.iter_mut().try_for_each(|go| go.settle(type_name, name, &mut table))?;
                Ok((table, name.clone()))
            })?);
        }

        self.file.edit(|document| {
            for (array, Edits { tables, moves }) in [("resource", of_resources), ("item", of_items)] {
                for (index, version) in moves {
                    config::replace(&mut document[array][index]["api_version"], version.as_str());
                    // It stood in for the former pin.
                    let go = document[array][index].as_table_like_mut().and_then(|table| table.get_mut("azurerm"));
                    if let Some(settings) = go.and_then(Item::as_table_like_mut) {
                        settings.remove("api_version");
                    }
                }
                tables.into_iter().for_each(|table| config::append(document, array, table));
            }
        })?;
        results.extend(item_results);
        Ok(results)
    }
}

impl<'a> Edits<'a> {
    /// `entries` are those that the type has. `declare` gives the table of a new one, and its name.
    fn add(
        &mut self,
        type_name: &TypeName,
        version: &'a ApiVersion,
        is_exact: bool,
        entries: &[Entry],
        declare: impl FnOnce() -> Result<(Table, String)>,
    ) -> Result<Added> {
        let present = entries.iter().find(|(.., pinned)| !is_exact || *pinned == version);
        Ok(match (present, entries) {
            (Some(&(_, name, pinned)), _) => Added::Present { name: name.to_owned(), version: pinned.clone() },
            (None, []) => {
                let (table, name) = declare()?;
                self.tables.push(table);
                Added::New { name }
            }
            (None, &[(index, name, pinned)]) => {
                self.moves.push((index, version));
                Added::Moved { name: name.to_owned(), from: pinned.clone() }
            }
            (None, _) => bail!(
                help = format!("Change the `api_version` of the one you mean in {}.", config::FILE_NAME),
                "{type_name} is configured more than once"
            ),
        })
    }
}
