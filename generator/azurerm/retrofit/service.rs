//! The Go package that a resource is in, and edits to it that are checked before they count.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use itertools::Itertools;
use miette::Result;

use super::refusal::Line;
use super::{Patch, Refusal, folder_of};
use crate::azurerm::checkout::Resource;
use crate::azurerm::emit::imports::{self, Import};
use crate::azurerm::golang::{Edit, File, Function, apply, is_variable_at};

pub struct Service {
    sources: Vec<Source>,
}

pub struct Source {
    pub path: String,
    text: String,
    parsed: OnceCell<Option<File>>,
}

/// Edits by the path of their file.
pub type Edits<'a> = Vec<(&'a Source, Edit)>;

impl Source {
    /// `None` if it is not Go that we can read.
    pub fn file(&self) -> Option<&File> {
        self.parsed
            .get_or_init(|| File::parse(self.text.clone()).ok().filter(|file| file.first_error().is_none()))
            .as_ref()
    }
}

impl Service {
    pub fn read(patch: &Patch, resource: &Resource) -> Result<Self> {
        let folder = folder_of(&resource.location.file);
        let sources = patch
            .source_files(folder)
            .into_iter()
            .map(|path| Ok(Source { text: patch.read(&path)?.unwrap_or_default(), path, parsed: OnceCell::new() }));
        Ok(Self { sources: sources.collect::<Result<_>>()? })
    }

    /// The files whose text has this word.
    pub fn mentioning<'a>(&'a self, word: &str) -> impl Iterator<Item = (&'a Source, &'a File)> {
        self.sources
            .iter()
            .filter(move |source| source.text.contains(word))
            .filter_map(|source| Some((source, source.file()?)))
    }

    /// How often the package names something, its declaration included.
    pub fn mentions(&self, name: &str) -> usize {
        let nodes = self.mentioning(name).flat_map(|(_, file)| file.root().descendants());
        nodes.filter(|node| node.kind().ends_with("identifier") && node.text() == name).count()
    }

    pub fn function(&self, receiver: Option<&str>, name: &str) -> Option<(&Source, Function<'_>)> {
        self.mentioning(receiver.unwrap_or(name))
            .find_map(|(source, file)| Some((source, file.function(receiver, name)?)))
    }

    /// The edited files, with their imports put right. Fails on what would not compile for a clash of names.
    pub fn finish(&self, edits: Edits, sdk: &Import) -> Result<BTreeMap<String, String>, Refusal> {
        let by_file = edits.into_iter().into_group_map_by(|(source, _)| &source.path);
        let files = by_file.into_iter().sorted_by_key(|(path, _)| *path).map(|(path, edits)| {
            let unparsable = || Refusal::Syntax(path.clone());
            let original = edits[0].0.file().ok_or_else(unparsable)?;
            let edits = edits.into_iter().map(|(_, edit)| edit).collect_vec();
            let needed = needed_imports(path, original, &edits, sdk)?;
            let text =
                imports::adjust(original, apply(original.source(), edits), &needed).map_err(Refusal::Unreadable)?;
            let file = File::parse(text).ok().filter(|file| file.first_error().is_none()).ok_or_else(unparsable)?;
            if let Some(name) = self.taken_name(original, &file) {
                return Err(Refusal::NameTaken { file: path.clone(), name });
            }
            Ok((path.clone(), file.source().to_owned()))
        });
        files.collect()
    }

    /// A function or a type that an edit declares, and that the package has already.
    fn taken_name(&self, original: &File, edited: &File) -> Option<String> {
        let declared = |file: &File| -> Vec<String> {
            let functions =
                file.functions().filter(|function| function.receiver().is_none()).map(|function| function.name);
            functions.chain(file.types().map(|(name, _)| name)).map(str::to_owned).collect()
        };
        let (before, after) = (declared(original), declared(edited));
        let mut new = after.iter().filter(|name| !before.contains(name));
        after.iter().duplicates().next().or_else(|| new.find(|name| self.mentions(name) > 0)).cloned()
    }
}

/// The packages that the edits name. Fails if a variable or another import has such a name where it is needed.
fn needed_imports(path: &str, file: &File, edits: &[Edit], sdk: &Import) -> Result<Vec<Import>, Refusal> {
    let mut needed = Vec::new();
    for edit in edits {
        let names = edit.packages().iter().map(String::as_str).collect();
        for import in imports::resolve(&names, std::slice::from_ref(sdk)) {
            let is_another = file.imports().any(|other| other.name == import.name && other.path != import.path);
            if is_another || is_variable_at(file.root(), edit.offset(), &import.name) {
                let at = Line { file: path.to_owned(), number: file.source()[..edit.offset()].split('\n').count() };
                return Err(Refusal::PackageHidden { at, name: import.name, package: import.path });
            }
            needed.push(import);
        }
    }
    Ok(needed.into_iter().sorted().dedup().collect())
}
