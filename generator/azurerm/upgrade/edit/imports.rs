//! The names of packages in an edited file, and its import block.

use std::collections::BTreeMap;

use itertools::Itertools;
use miette::Result;

use crate::azurerm::golang::types::{Program, name_of, package_name};
use crate::azurerm::golang::{Edit, File, Node, apply};
use crate::azurerm::sdk::version_of_package;
use crate::azurerm::upgrade::source::Unit;

pub struct Imports<'a> {
    program: &'a Program<'a>,
    unit: &'a Unit,
    /// By import path.
    names: BTreeMap<String, String>,
    added: Vec<String>,
    /// Imports that give way to another, or to none.
    replaced: Vec<(Node<'a>, Option<String>)>,
}

impl<'a> Imports<'a> {
    pub fn new(program: &'a Program<'a>, unit: &'a Unit) -> Self {
        let names = unit.file.imports().map(|import| (import.path.to_owned(), name_of(&import))).collect();
        Self { program, unit, names, added: Vec::new(), replaced: Vec::new() }
    }

    /// Imports the package if need be.
    pub fn name(&mut self, path: &str) -> String {
        if !self.names.contains_key(path) {
            let plain = package_name(path);
            let numbered = (2..).map(|number| format!("{plain}{number}"));
            let mut names = [plain.clone(), format!("{plain}Sdk")].into_iter().chain(numbered);
            let name = names.find(|name| self.is_free(name)).unwrap_or_default();
            self.names.insert(path.to_owned(), name);
            self.added.push(path.to_owned());
        }
        self.names[path].clone()
    }

    fn is_free(&self, name: &str) -> bool {
        let file = &self.unit.file;
        let was_import = file.imports().any(|import| name_of(&import) == name);
        !self.names.values().contains(&name.to_owned())
            && (was_import || !file.root().descendants().any(|node| node.is("identifier") && node.text() == name))
            && self.program.find(&self.unit.package, name).is_none()
    }

    /// Puts one package in the place of another. An alias stays, with the new version in it.
    pub fn swap(&mut self, old: &str, new: &str) {
        for import in self.unit.file.imports().filter(|import| import.path == old) {
            let (former, is_new) = (name_of(&import), !self.names.contains_key(new));
            self.names.remove(old);
            let wanted =
                if import.node.field("name").is_some() { redated(&former, old, new) } else { package_name(new) };
            if is_new {
                let name = if wanted == former || self.is_free(&wanted) { wanted } else { former };
                self.names.insert(new.to_owned(), name);
            }
            self.replaced.push((import.node, is_new.then(|| new.to_owned())));
        }
    }

    pub fn remove(&mut self, import: Node<'a>) {
        self.replaced.push((import, None));
    }

    fn alias(&self, path: &str) -> Option<&str> {
        Some(self.names[path].as_str()).filter(|name| Some(*name) != path.rsplit('/').next())
    }

    /// A removed import leaves a mark, so that its line can go without splitting its group.
    pub(super) fn replacements(&self) -> Vec<(Node<'a>, String)> {
        let line =
            |path: &String| format!("{} \"{path}\"", self.alias(path).unwrap_or_default()).trim_start().to_owned();
        self.replaced.iter().map(|(node, new)| (*node, new.as_ref().map_or(REMOVED.to_owned(), line))).collect()
    }

    /// Adds the new imports, and sorts each group as `gofmt` does.
    pub(super) fn complete(&self, mut text: String) -> Result<String> {
        for path in self.added.iter().sorted() {
            let file = File::parse(text)?;
            text = apply(file.source(), vec![Edit::import(&file, path, self.alias(path))]);
        }
        text = text.replacen(&format!("\nimport {REMOVED}\n"), "", 1);
        let block = text.split_once("\nimport (\n").and_then(|(head, rest)| Some((head, rest.split_once("\n)")?)));
        let Some((head, (block, tail))) = block else { return Ok(text) };
        let groups = block.split("\n\n").map(|group| {
            let mut lines = group.lines().filter(|line| !line.contains(REMOVED)).collect_vec();
            let runs = lines.split_mut(|line| line.trim_start().starts_with("//"));
            runs.for_each(|run| run.sort_by_key(|line| line.split('"').nth(1)));
            lines.join("\n")
        });
        Ok(match groups.filter(|group| !group.is_empty()).join("\n\n").as_str() {
            "" => format!("{}{tail}", head.trim_end()),
            block => format!("{head}\nimport (\n{block}\n){tail}"),
        })
    }
}

const REMOVED: &str = "_ \"removed.import\"";

/// `network_2025_01_01` for `network_2024_05_01`.
pub fn redated(alias: &str, old: &str, new: &str) -> String {
    let Some((old, new)) = version_of_package(old).zip(version_of_package(new)) else { return alias.to_owned() };
    let spellings = |version: &str| {
        let date = version.get(..10).unwrap_or(version);
        [version.replace('-', "_"), date.replace('-', "_"), date.replace('-', ""), date[..4].to_owned()]
    };
    let mut pairs = spellings(old.as_str()).into_iter().zip(spellings(new.as_str()));
    pairs.find(|(old, _)| alias.contains(old)).map_or(alias.to_owned(), |(old, new)| alias.replace(&old, &new))
}
