//! The names that a checkout has taken, and how its resources lock each other.
//!
//! It searches the text, since parsing every service would take longer than all the rest of `regen`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use crate::azurerm::emit::SERVICES;
use crate::azurerm::golang::source_files;
use crate::azurerm::schema::NamedLock;
use crate::azurerm::sdk::patterns;
use crate::files::has_header;

patterns! {
    CONSTANT = r#"([A-Za-z0-9_]+)(?: string)? *= "azurerm_([a-z0-9_]+)""#;
    TYPED = r#"([A-Za-z0-9_]+)\) ResourceType\(\) string \{\s*return ("?[A-Za-z0-9_.]+)"#;
    REGISTRY = r"(?s)\) ([A-Za-z]*(?:DataSources|Resources))\(\)[^\n]*\{\r?\n(.*?)\n\}";
    ENTRY = r#""azurerm_([a-z0-9_]+)" *[:\]]"#;
    LOCK = r#"locks\.ByName\(([^,\n]+), ("?[A-Za-z0-9_.]+)"#;
    DECLARED = r"(?m)^(?:func|type) ([A-Za-z0-9_]+)";
}

#[derive(Default)]
pub struct Provider {
    /// By their names without `azurerm_`, here and below.
    resources: BTreeMap<String, Vec<Declaration>>,
    data_sources: BTreeMap<String, Vec<Declaration>>,
    locks: BTreeMap<String, NamedLock>,
    /// Each service's hand-written functions and types.
    go_names: HashMap<String, BTreeSet<String>>,
}

#[derive(Debug, Clone)]
pub struct Declaration {
    pub service: String,
    /// From the top of the checkout.
    pub file: String,
    pub is_generated: bool,
}

impl Provider {
    /// Empty for a folder with no services.
    pub fn read(root: &Path) -> Self {
        let entries = fs::read_dir(root.join(SERVICES)).into_iter().flatten().flatten();
        let services = entries.filter_map(|entry| entry.file_name().into_string().ok()).sorted().collect_vec();
        let read = |service: &String| {
            let folder = root.join(SERVICES).join(service);
            let text = |file: String| {
                let text = String::from_utf8_lossy(&fs::read(folder.join(&file)).ok()?).into_owned();
                let file = format!("{SERVICES}/{service}/{file}");
                Some((Declaration { service: service.clone(), file, is_generated: has_header(&text) }, text))
            };
            source_files(&folder).into_iter().filter_map(text).collect_vec()
        };
        let services: Vec<_> = services.par_iter().map(read).collect();
        let constants = |files: &[(Declaration, String)]| -> HashMap<String, String> {
            let lines = files.iter().flat_map(|(_, text)| lines_with(text, "= \"azurerm_"));
            lines.filter_map(|line| CONSTANT.captures(line)).map(|it| (it[1].to_owned(), it[2].to_owned())).collect()
        };
        let own_constants = services.iter().map(|files| constants(files)).collect_vec();
        let all_constants: HashMap<_, _> =
            own_constants.iter().flatten().map(|(constant, name)| (constant.as_str(), name)).collect();

        let mut provider = Self::default();
        for (files, own) in services.iter().zip(&own_constants) {
            provider.add(files, |written| match written.split_once('.') {
                Some((_, foreign)) => all_constants.get(foreign).map(|name| (*name).clone()),
                None => written.strip_prefix("\"azurerm_").map(str::to_owned).or_else(|| own.get(written).cloned()),
            });
        }
        provider
    }

    /// `name_in` gives the resource's name that a literal or a constant holds.
    fn add(&mut self, files: &[(Declaration, String)], name_in: impl Fn(&str) -> Option<String>) {
        let mut listed_data_sources = BTreeSet::new();
        for (place, text) in files.iter().filter(|(_, text)| text.contains("Registration) ")) {
            for (_, [method, body]) in REGISTRY.captures_iter(text).map(|found| found.extract()) {
                let is_data = method.ends_with("DataSources");
                listed_data_sources.extend(body.split(|c: char| !c.is_alphanumeric()).filter(|_| is_data));
                let names = if is_data { &mut self.data_sources } else { &mut self.resources };
                for entry in ENTRY.captures_iter(body) {
                    names.entry(entry[1].to_owned()).or_default().push(place.clone());
                }
            }
        }
        for (place, text) in files {
            for (_, [receiver, written]) in TYPED.captures_iter(text).map(|found| found.extract()) {
                let is_data = listed_data_sources.contains(receiver) || place.file.ends_with("_data_source.go");
                let names = if is_data { &mut self.data_sources } else { &mut self.resources };
                name_in(written).into_iter().for_each(|name| names.entry(name).or_default().push(place.clone()));
            }
            if place.is_generated {
                continue;
            }
            for (_, [key, written]) in LOCK.captures_iter(text).map(|found| found.extract()) {
                if let Some(name) = name_in(written) {
                    let lock = NamedLock { resource: format!("azurerm_{name}"), by_id: key.ends_with(".ID()") };
                    self.locks.entry(name).or_insert(lock);
                }
            }
            let declared = DECLARED.captures_iter(text).map(|found| found[1].to_owned());
            self.go_names.entry(place.service.clone()).or_default().extend(declared);
        }
    }

    pub fn resource(&self, name: &str) -> &[Declaration] {
        self.resources.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn data_source(&self, name: &str) -> &[Declaration] {
        self.data_sources.get(name).map_or(&[], Vec::as_slice)
    }

    /// How hand-written code locks the resource of this name, if it does so by name.
    pub fn lock(&self, name: &str) -> Option<&NamedLock> {
        self.locks.get(name)
    }

    /// What the service's hand-written Go names start with, where they have the form of ours.
    pub fn stems(&self, service: &str) -> BTreeSet<String> {
        let stems = self.go_names.get(service).into_iter().flatten().filter_map(|name| {
            let after_verb = name.strip_prefix("expand").or_else(|| name.strip_prefix("flatten"));
            name.strip_suffix("Model")
                .map(|stem| stem.trim_start_matches("expand").trim_start_matches("flatten"))
                .or(after_verb)
        });
        stems.map(str::to_owned).collect()
    }

    pub fn declares(&self, service: &str, go_name: &str) -> bool {
        self.go_names.get(service).is_some_and(|names| names.contains(go_name))
    }
}

fn lines_with<'t>(text: &'t str, needle: &'t str) -> impl Iterator<Item = &'t str> {
    memchr::memmem::find_iter(text.as_bytes(), needle)
        .filter_map(|at| text[text[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next())
}
