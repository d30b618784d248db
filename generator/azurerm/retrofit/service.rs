//! The Go packages of the service that a resource is in, read through the patch.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fs;

use itertools::Itertools;
use memchr::memmem;
use miette::Result;

use super::refusal::Line;
use super::{Patch, folder_of};
use crate::azurerm::golang::{File, Function, Node, TypeRef};

/// Folders of a service that hold nothing of a resource's current schema or requests.
const INERT: [&str; 4] = ["client", "migration", "sdk", "testdata"];

pub struct Service {
    pub folder: String,
    sources: Vec<Source>,
    /// The sources that declare a function or a type of each name. A method goes by `Receiver.Name`.
    declarers: HashMap<String, Vec<usize>>,
}

pub struct Source {
    pub path: String,
    text: String,
    parsed: OnceCell<Option<File>>,
}

/// A node, with the file that it is in.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub source: &'a Source,
    pub node: Node<'a>,
}

impl Source {
    /// `None` if it is not Go that we can read.
    pub fn file(&self) -> Option<&File> {
        self.parsed
            .get_or_init(|| File::parse(self.text.clone()).ok().filter(|file| file.first_error().is_none()))
            .as_ref()
    }

    pub fn folder(&self) -> &str {
        folder_of(&self.path)
    }

    /// The path of the package that it imports under this name.
    pub fn import(&self, name: &str) -> Option<&str> {
        self.file()?.imports().find(|import| import.name == name).map(|import| import.path)
    }
}

impl PartialEq for Spot<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.source, other.source) && self.node == other.node
    }
}

impl<'a> Spot<'a> {
    /// Another node of the same file.
    pub fn to(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    pub fn holds(self, other: Self) -> bool {
        std::ptr::eq(self.source, other.source) && self.node.holds(other.node)
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.node.descendants().map(move |node| self.to(node))
    }

    /// The declaration at the top of the file that holds it.
    pub fn declaration(self) -> Self {
        self.to(self.node.ancestors().take_while(|node| !node.is("source_file")).last().unwrap_or(self.node))
    }

    /// `wanted`, or something like it that is the name of nothing in its function and of no import.
    pub fn free_name(self, wanted: &str) -> String {
        let function = self.declaration().node;
        let is_free = |name: &String| {
            self.source.import(name).is_none()
                && function.descendants().all(|it| !it.is("identifier") || it.text() != name)
        };
        (1..)
            .map(|turn| if turn == 1 { wanted.to_owned() } else { format!("{wanted}{turn}") })
            .find(is_free)
            .unwrap_or_default()
    }

    pub fn line(self) -> Line {
        Line { file: self.source.path.clone(), number: self.node.line() }
    }
}

impl Service {
    /// `file` is one of the service's.
    pub fn read(patch: &Patch, file: &str) -> Result<Self> {
        let folder = folder_of(file).to_owned();
        let inner =
            subfolders(patch, &folder).filter(|inner| !INERT.iter().any(|name| inner.ends_with(&format!("/{name}"))));
        let paths = std::iter::once(folder.clone()).chain(inner).flat_map(|folder| patch.source_files(&folder));
        let sources = paths
            .map(|path| Ok(Source { text: patch.read(&path)?.unwrap_or_default(), path, parsed: OnceCell::new() }));
        let sources: Vec<_> = sources.collect::<Result<_>>()?;
        let declared = sources
            .iter()
            .enumerate()
            .flat_map(|(index, source)| declared(&source.text).map(move |name| (name, index)));
        Ok(Self { folder, declarers: declared.into_group_map(), sources })
    }

    /// The files whose text has this word.
    pub fn mentioning<'a>(&'a self, word: &str) -> impl Iterator<Item = (&'a Source, &'a File)> {
        let sources =
            self.sources.iter().filter(move |source| memmem::find(source.text.as_bytes(), word.as_bytes()).is_some());
        sources.filter_map(|source| Some((source, source.file()?)))
    }

    /// Where something of this name is named, its declaration included.
    pub fn mentions(&self, name: &str) -> Vec<Spot<'_>> {
        let nodes = self.mentioning(name).flat_map(|(source, file)| {
            let offsets = memmem::find_iter(source.text.as_bytes(), name.as_bytes());
            offsets.filter_map(move |start| Some(Spot { source, node: file.root().at(start..start + name.len())? }))
        });
        nodes.filter(|spot| spot.node.kind().ends_with("identifier") && spot.node.text() == name).collect()
    }

    pub fn declares(&self, name: &str) -> bool {
        self.declarers.contains_key(name)
    }

    /// Whether any type has a method of this name.
    pub fn has_method(&self, name: &str) -> bool {
        self.declares(&format!(".{name}"))
    }

    fn declaring<'a>(&'a self, folder: &str, name: &str) -> impl Iterator<Item = (&'a Source, &'a File)> {
        let sources = self.declarers.get(name).into_iter().flatten().map(|index| &self.sources[*index]);
        sources.filter(move |source| source.folder() == folder).filter_map(|source| Some((source, source.file()?)))
    }

    pub fn function(&self, folder: &str, receiver: Option<&str>, name: &str) -> Option<(&Source, Function<'_>)> {
        let key = receiver.map_or_else(|| name.to_owned(), |receiver| format!("{receiver}.{name}"));
        self.declaring(folder, &key).find_map(|(source, file)| Some((source, file.function(receiver, name)?)))
    }

    /// The definition of a type, such as a `struct_type`.
    pub fn definition(&self, folder: &str, name: &str) -> Option<Spot<'_>> {
        self.declaring(folder, name).find_map(|(source, file)| {
            file.types().find(|(own, _)| *own == name).map(|(_, node)| Spot { source, node })
        })
    }

    /// The folder of the service's package that a file imports under this name.
    pub fn imported<'a>(&self, source: &'a Source, name: &str) -> Option<&'a str> {
        let path = source.import(name)?;
        let folder = &path[path.find(&self.folder)?..];
        (folder == self.folder || folder_of(folder) == self.folder).then_some(folder)
    }

    /// The fields among the service's clients whose type is in this package, each with that type.
    pub fn clients(&self, patch: &Patch, package: &str) -> Vec<(String, String)> {
        let text = patch.read(&format!("{}/client/client.go", self.folder)).ok().flatten();
        let Some(file) = text.and_then(|text| File::parse(text).ok()) else { return Vec::new() };
        let name = file.imports().find(|import| import.path == package).map(|import| import.name);
        let fields = file.types().flat_map(|(_, definition)| definition.struct_fields());
        let typed = fields.filter_map(|field| Some((field.name, TypeRef::of(field.type_node)?)));
        typed
            .filter(|(_, it)| name.is_some() && it.package == name)
            .map(|(field, it)| (field.to_owned(), it.name.to_owned()))
            .collect()
    }

    /// A file of another service that uses one of these names, each given with the folder that declares it.
    pub fn outside_user(&self, patch: &Patch, names: &[(&str, &str)]) -> Option<String> {
        let others =
            subfolders(patch, folder_of(&self.folder)).filter(|other| !names.is_empty() && *other != self.folder);
        let folders = others.flat_map(|other| subfolders(patch, &other).chain([other.clone()]).collect_vec());
        folders.flat_map(|folder| patch.source_files(&folder)).find(|path| {
            let text = fs::read(patch.root().join(path)).unwrap_or_default();
            let has = |part: String| memmem::find(&text, part.as_bytes()).is_some();
            names.iter().any(|(folder, name)| {
                has(format!("/{folder}\"")) && ["(", "{", " "].iter().any(|end| has(format!(".{name}{end}")))
            })
        })
    }
}

fn subfolders(patch: &Patch, folder: &str) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(patch.root().join(folder)).into_iter().flatten().flatten();
    let names = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    names.map(|entry| format!("{folder}/{}", entry.file_name().to_string_lossy())).sorted()
}

/// The names that formatted source declares, found without parsing it. A method is also listed as `.Name`.
fn declared(text: &str) -> impl Iterator<Item = String> {
    let word = |text: &str| {
        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default().to_owned()
    };
    let after = move |marker: &'static str| {
        memmem::find_iter(text.as_bytes(), marker).map(move |at| &text[at + marker.len()..])
    };
    let functions =
        after("\nfunc ").flat_map(move |rest| match rest.strip_prefix('(').and_then(|rest| rest.split_once(") ")) {
            Some((receiver, rest)) => {
                let receiver = receiver.rsplit([' ', '*']).next().unwrap_or_default();
                vec![format!("{receiver}.{}", word(rest)), format!(".{}", word(rest))]
            }
            None => vec![word(rest)],
        });
    let types = after("\ntype ").flat_map(move |rest| match rest.strip_prefix("(\n") {
        Some(group) => {
            let lines = group.lines().take_while(|line| *line != ")");
            lines.filter_map(|line| line.strip_prefix('\t')).map(word).collect()
        }
        None => vec![word(rest)],
    });
    functions.chain(types)
}
