//! A checkout as it would be after changes that are not yet written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use miette::Result;
use similar::TextDiff;

use super::journal::{self, Entry};
use crate::azurerm::checkout::Mapping;
use crate::azurerm::golang::source_files;
use crate::files::exclusive::Guard;
use crate::files::text::Text;

/// Paths start at the top of the checkout, and texts have `\n` line ends.
pub struct Patch {
    root: PathBuf,
    changed: BTreeMap<String, String>,
    /// For the resources that now use another API version.
    mappings: BTreeMap<String, Mapping>,
    _turn: Guard,
}

impl Patch {
    /// Waits for its turn on this checkout, whose code must not be read before. A run that `writes` first finishes the
    /// write of one that was killed.
    pub fn open(root: &Path, writes: bool) -> Result<Self> {
        let turn = if writes { Guard::wait(root) } else { Guard::wait_to_read(root) }?;
        journal::recover(root, writes)?;
        Ok(Self { root: root.to_owned(), changed: BTreeMap::new(), mappings: BTreeMap::new(), _turn: turn })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn read(&self, path: &str) -> Result<Option<String>> {
        match self.changed.get(path) {
            Some(text) => Ok(Some(text.clone())),
            None => Ok(Text::read(&self.root.join(path))?.map(|text| text.plain)),
        }
    }

    /// The paths of a package's Go files, without its tests.
    pub fn source_files(&self, folder: &str) -> Vec<String> {
        let stored = source_files(&self.root.join(folder)).into_iter().map(|name| format!("{folder}/{name}"));
        let is_source =
            |path: &&String| super::folder_of(path) == folder && path.ends_with(".go") && !path.ends_with("_test.go");
        let all = stored.chain(self.changed.keys().filter(is_source).cloned());
        all.sorted().dedup().collect()
    }

    /// Changes a file, or adds it.
    pub fn set(&mut self, path: String, text: String) {
        self.changed.insert(path, text);
    }

    /// Makes changes, and takes them back unless they all succeed.
    pub fn attempt<T>(&mut self, change: impl FnOnce(&mut Self) -> T, succeeds: impl FnOnce(&T) -> bool) -> T {
        let before = self.changed.clone();
        let outcome = change(self);
        if !succeeds(&outcome) {
            self.changed = before;
        }
        outcome
    }

    /// Says which API version, SDK package and method a resource uses once the patch is applied.
    pub fn remap(&mut self, resource: &str, mapping: Mapping) {
        self.mappings.insert(resource.to_owned(), mapping);
    }

    pub fn mapping(&self, resource: &str) -> Option<&Mapping> {
        self.mappings.get(resource)
    }

    /// Each file that differs, as it is stored and as it is to be, with its own line ends.
    fn entries(&self) -> Result<Vec<Entry>> {
        let entries = self.changed.iter().map(|(path, new)| {
            let stored = Text::read(&self.root.join(path))?;
            let new = Some(stored.as_ref().map_or_else(|| new.clone(), |old| old.restyle(new)));
            Ok(Entry { path: path.clone(), old: stored.map(|old| old.restyle(&old.plain)), new })
        });
        entries.filter_ok(|entry| entry.old != entry.new).collect()
    }

    /// For `git apply`, from the top of the checkout.
    pub fn diff(&self) -> Result<String> {
        let diffs = self.entries()?.into_iter().map(|Entry { path, old, new }| {
            let name =
                |side, text: &Option<String>| text.as_ref().map_or("/dev/null".into(), |_| format!("{side}/{path}"));
            let (from, to) = (name("a", &old), name("b", &new));
            let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
            TextDiff::from_lines(&old, &new).unified_diff().header(&from, &to).to_string()
        });
        Ok(diffs.collect())
    }

    /// Changes every file, or none.
    pub fn write(&self) -> Result<()> {
        journal::write(&self.root, &self.entries()?)
    }
}
