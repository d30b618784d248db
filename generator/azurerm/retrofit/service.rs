//! The Go packages of the service that a resource is in, and of those that it shares code with, read through the patch.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::fs;

use itertools::Itertools;
use memchr::memmem;
use miette::Result;

use super::refusal::Line;
use super::{Patch, folder_of};
use crate::azurerm::golang::{File, Function, Node, TypeRef};

/// Folders of a service that hold nothing of a resource's current schema or requests.
const INERT: [&str; 4] = ["client", "migration", "sdk", "testdata"];

pub struct Service<'p> {
    patch: &'p Patch,
    pub folder: String,
    /// The folders of its own packages.
    own: Vec<String>,
    /// Those of every service, by folder. Another service's are read when they are first needed.
    packages: BTreeMap<String, OnceCell<Package>>,
}

#[derive(Default)]
struct Package {
    sources: Vec<Source>,
    /// The sources that declare a function or a type of each name. A method goes by `Receiver.Name`.
    declarers: OnceCell<HashMap<String, Vec<usize>>>,
}

pub struct Source {
    pub path: String,
    text: String,
    parsed: OnceCell<Option<File>>,
    /// The path of each import, by its name.
    imports: OnceCell<HashMap<String, String>>,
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
        self.imports().get(name).map(String::as_str)
    }

    fn imports(&self) -> &HashMap<String, String> {
        let imports = self.file().into_iter().flat_map(File::imports);
        self.imports.get_or_init(|| imports.map(|it| (it.name.to_owned(), it.path.to_owned())).collect())
    }

    fn has(&self, text: &str) -> bool {
        memmem::find(self.text.as_bytes(), text.as_bytes()).is_some()
    }

    /// Where something of this name is named.
    fn mentions(&self, name: &str) -> Vec<Spot<'_>> {
        // A file that has it only within longer names need not be parsed.
        let is_part = |letter: char| letter.is_alphanumeric() || letter == '_';
        let is_whole = |start: &usize| {
            !self.text[..*start].ends_with(is_part) && !self.text[start + name.len()..].starts_with(is_part)
        };
        let offsets = memmem::find_iter(self.text.as_bytes(), name.as_bytes()).filter(is_whole);
        let nodes = offsets.filter_map(|start| self.file()?.root().at(start..start + name.len()));
        let named = nodes.filter(|node| node.kind().ends_with("identifier") && node.text() == name);
        named.map(|node| Spot { source: self, node }).collect()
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

impl Package {
    fn read(patch: &Patch, folder: &str) -> Result<Self> {
        let sources = patch.source_files(folder).into_iter().map(|path| {
            let text = patch.read(&path)?.unwrap_or_default();
            Ok(Source { path, text, parsed: OnceCell::new(), imports: OnceCell::new() })
        });
        Ok(Self { sources: sources.collect::<Result<_>>()?, declarers: OnceCell::new() })
    }

    fn declaring(&self, name: &str) -> impl Iterator<Item = &Source> + use<'_> {
        let sources = self.sources.iter().enumerate();
        let declared = sources.flat_map(|(index, source)| declared(&source.text).map(move |name| (name, index)));
        let declarers = self.declarers.get_or_init(|| declared.into_group_map());
        declarers.get(name).into_iter().flatten().map(|index| &self.sources[*index])
    }
}

impl<'p> Service<'p> {
    /// `file` is one of the service's.
    pub fn read(patch: &'p Patch, file: &str) -> Result<Self> {
        let folder = folder_of(file).to_owned();
        let with_inner = |outer: String| {
            let is_inert = |inner: &String| INERT.iter().any(|name| inner.ends_with(&format!("/{name}")));
            subfolders(patch, &outer).filter(move |inner| !is_inert(inner)).chain([outer]).sorted()
        };
        let all = subfolders(patch, folder_of(&folder)).flat_map(with_inner);
        let mut packages: BTreeMap<_, _> = all.map(|folder| (folder, OnceCell::new())).collect();
        let own = with_inner(folder.clone()).collect_vec();
        for folder in &own {
            packages.insert(folder.clone(), Package::read(patch, folder)?.into());
        }
        Ok(Self { patch, folder, own, packages })
    }

    /// Another service's package counts as empty if it can't be read, since it would not compile either.
    fn package(&self, folder: &str) -> Option<&Package> {
        Some(self.packages.get(folder)?.get_or_init(|| Package::read(self.patch, folder).unwrap_or_default()))
    }

    fn own_packages(&self) -> impl Iterator<Item = &Package> {
        self.own.iter().filter_map(|folder| self.package(folder))
    }

    pub fn source(&self, path: &str) -> Option<&Source> {
        self.package(folder_of(path))?.sources.iter().find(|source| source.path == path)
    }

    /// The service's files whose text has this word.
    pub fn mentioning<'a>(&'a self, word: &str) -> impl Iterator<Item = (&'a Source, &'a File)> {
        let sources = self.own_packages().flat_map(|package| &package.sources);
        sources.filter(move |source| source.has(word)).filter_map(|source| Some((source, source.file()?)))
    }

    /// Where a name that the package in `folder` declares may be meant, in any service. Its declaration is included.
    pub fn mentions(&self, folder: &str, name: &str) -> Vec<Spot<'_>> {
        let (is_exported, import) = (name.starts_with(char::is_uppercase), format!("/{folder}\""));
        let packages = self.packages.keys().filter(|other| is_exported || *other == folder);
        let sources = packages.filter_map(|other| self.package(other)).flat_map(|package| &package.sources);
        let sources = sources.filter(|source| source.folder() == folder || source.has(&import));
        sources.flat_map(|source| source.mentions(name)).collect()
    }

    pub fn declares(&self, name: &str) -> bool {
        self.own_packages().any(|package| package.declaring(name).next().is_some())
    }

    /// Whether a type of the service, or of a package that a file can name, has a method of this name.
    pub fn has_method(&self, source: &Source, name: &str) -> bool {
        let imported = source.imports().values().filter_map(|path| self.folder_at(path));
        let (name, mut folders) = (format!(".{name}"), imported.chain([source.folder()]));
        self.declares(&name) || folders.any(|folder| self.declaring(folder, &name).next().is_some())
    }

    fn declaring<'a>(&'a self, folder: &str, name: &str) -> impl Iterator<Item = &'a Source> + use<'a> {
        self.package(folder).map(|package| package.declaring(name)).into_iter().flatten()
    }

    pub fn function(&self, folder: &str, receiver: Option<&str>, name: &str) -> Option<(&Source, Function<'_>)> {
        let key = receiver.map_or_else(|| name.to_owned(), |receiver| format!("{receiver}.{name}"));
        self.declaring(folder, &key).find_map(|source| Some((source, source.file()?.function(receiver, name)?)))
    }

    /// The definition of a type, such as a `struct_type`.
    pub fn definition(&self, folder: &str, name: &str) -> Option<Spot<'_>> {
        self.declaring(folder, name).find_map(|source| {
            source.file()?.types().find(|(own, _)| *own == name).map(|(_, node)| Spot { source, node })
        })
    }

    /// What a variable or a constant at the top of a package is given. `name` may start with an import's.
    pub fn value<'a>(&'a self, name: Spot<'a>) -> Option<Spot<'a>> {
        let (folder, wanted) = match name.node.selector() {
            Some((package, own)) => (self.imported(name.source, package.text())?, own),
            None => (name.source.folder(), name.node.text()),
        };
        self.package(folder)?.sources.iter().filter(|source| source.has(wanted)).find_map(|source| {
            source.file()?.values().find(|(own, ..)| *own == wanted).map(|(.., node)| Spot { source, node })
        })
    }

    /// The folder of a service's package that a file imports under this name.
    pub fn imported<'a>(&self, source: &'a Source, name: &str) -> Option<&'a str> {
        self.folder_at(source.import(name)?)
    }

    fn folder_at<'a>(&self, import_path: &'a str) -> Option<&'a str> {
        let folder = &import_path[import_path.find(folder_of(&self.folder))?..];
        self.packages.contains_key(folder).then_some(folder)
    }

    /// The fields among the service's clients whose type is in this package, each with that type.
    pub fn clients(&self, package: &str) -> Vec<(String, String)> {
        let text = self.patch.read(&format!("{}/client/client.go", self.folder)).ok().flatten();
        let Some(file) = text.and_then(|text| File::parse(text).ok()) else { return Vec::new() };
        let name = file.imports().find(|import| import.path == package).map(|import| import.name);
        let fields = file.types().flat_map(|(_, definition)| definition.struct_fields());
        let typed = fields.filter_map(|field| Some((field.name, TypeRef::of(field.type_node)?)));
        typed
            .filter(|(_, it)| name.is_some() && it.package == name)
            .map(|(field, it)| (field.to_owned(), it.name.to_owned()))
            .collect()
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
