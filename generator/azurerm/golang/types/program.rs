//! Packages whose declarations are read as they are asked for.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::syntax::Scope;
use super::{Signature, Symbol, Type, index};
use crate::azurerm::golang::{File, Node};

/// Where packages come from. The external tests of `a/b` are the package `a/b_test`.
pub trait Source {
    /// The names of a package's files, sorted. Empty if it is not at hand.
    fn files(&self, package: &str) -> Vec<String>;
    fn read(&self, package: &str, file: &str) -> Option<String>;
}

#[derive(Debug, Clone)]
pub enum Declaration {
    /// With its definition.
    Type(Type),
    Alias(Type),
    Function(Rc<Signature>),
    /// A constant or a variable, with its value if that is a literal. A string has no quotes.
    Value(Type, Option<String>),
}

pub struct Program<'s> {
    source: &'s dyn Source,
    packages: RefCell<FxHashMap<String, Rc<RefCell<Package>>>>,
}

#[derive(Default)]
struct Package {
    exists: bool,
    unread: VecDeque<String>,
    places: BTreeMap<String, (Rc<Text>, Range<usize>)>,
    parsed: FxHashMap<String, Declaration>,
}

struct Text {
    file: String,
    text: String,
    /// Its import declarations.
    imports: String,
}

impl<'s> Program<'s> {
    pub fn new(source: &'s dyn Source) -> Self {
        Self { source, packages: RefCell::default() }
    }

    pub fn has(&self, package: &str) -> bool {
        self.package(package).borrow().exists
    }

    pub fn get(&self, symbol: &Symbol) -> Option<Declaration> {
        self.find(&symbol.package, &symbol.name)
    }

    /// `name` is `Type.Method` for a method.
    pub fn find(&self, path: &str, name: &str) -> Option<Declaration> {
        let package = self.package(path);
        if let Some(known) = package.borrow().parsed.get(name) {
            return Some(known.clone());
        }
        let (text, range) = self.place(path, name)?;
        let parsed = &mut package.borrow_mut().parsed;
        parsed.extend(parse(path, &text.imports, &text.text[range]));
        parsed.get(name).cloned()
    }

    pub fn method(&self, owner: &Symbol, name: &str) -> Option<Rc<Signature>> {
        match self.find(&owner.package, &format!("{}.{name}", owner.name))? {
            Declaration::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// The source of a declaration.
    pub fn text(&self, path: &str, name: &str) -> Option<String> {
        self.place(path, name).map(|(text, range)| text.text[range].to_owned())
    }

    /// What is declared in the files whose names start with this, sorted.
    pub fn names(&self, path: &str, prefix: &str) -> Vec<String> {
        let package = self.package(path);
        let package = &mut *package.borrow_mut();
        while let Some(at) = package.unread.iter().position(|file| file.starts_with(prefix)) {
            self.read(path, package, at);
        }
        let places = package.places.iter().filter(|(_, (text, _))| text.file.starts_with(prefix));
        places.map(|(name, _)| name.clone()).collect()
    }

    fn package(&self, path: &str) -> Rc<RefCell<Package>> {
        if let Some(known) = self.packages.borrow().get(path) {
            return known.clone();
        }
        let unread = VecDeque::from(self.source.files(path));
        let package = Rc::new(RefCell::new(Package { exists: !unread.is_empty(), unread, ..Package::default() }));
        self.packages.borrow_mut().insert(path.to_owned(), package.clone());
        package
    }

    /// Reads files until one has the name, beginning with those that are named after it.
    fn place(&self, path: &str, name: &str) -> Option<(Rc<Text>, Range<usize>)> {
        let package = self.package(path);
        let package = &mut *package.borrow_mut();
        if !package.places.contains_key(name) {
            let ending = format!("_{}.go", name.rsplit('.').next().unwrap_or(name).to_lowercase());
            if let Some(at) = package.unread.iter().position(|file| file.ends_with(&ending)) {
                self.read(path, package, at);
            }
        }
        while !package.places.contains_key(name) && !package.unread.is_empty() {
            self.read(path, package, 0);
        }
        package.places.get(name).cloned()
    }

    fn read(&self, path: &str, package: &mut Package, at: usize) {
        let Some(file) = package.unread.remove(at) else { return };
        let text = self.source.read(path, &file).unwrap_or_default();
        let (imports, declared): (Vec<_>, Vec<_>) =
            index::declarations(&text).into_iter().partition(|(name, _)| name == "import");
        let imports = imports.into_iter().map(|(_, range)| format!("{}\n", &text[range])).collect();
        let text = Rc::new(Text { file, text, imports });
        package.places.extend(declared.into_iter().map(|(name, range)| (name, (text.clone(), range))));
    }
}

/// All that one declaration, or one group of them, declares.
fn parse(path: &str, imports: &str, text: &str) -> Vec<(String, Declaration)> {
    let heading = text.split_once(" {\n").filter(|_| text.starts_with("func ")).map(|(heading, _)| heading);
    let Ok(file) = File::parse(format!("package p\n{imports}{}\n", heading.unwrap_or(text))) else { return Vec::new() };
    let scope = Scope::new(path, &file);
    let resolve = |node: Option<Node>| node.map(|node| scope.resolve(node, &[]));
    let functions = file.functions().map(|function| {
        let owner = function.receiver_type().map(|owner| format!("{owner}.")).unwrap_or_default();
        (owner + function.name, Declaration::Function(Rc::new(scope.signature(function.node))))
    });
    let entries = file.root().children().filter(|node| !node.is("function_declaration")).flat_map(Node::children);
    let entries =
        entries.flat_map(|node| if node.is("var_spec_list") { node.children().collect() } else { vec![node] });
    let others = entries.filter_map(|entry| {
        let declaration = match entry.kind() {
            "type_spec" if entry.field("type_parameters").is_some() => Declaration::Type(Type::Unknown),
            "type_spec" => Declaration::Type(resolve(entry.field("type"))?),
            "type_alias" => Declaration::Alias(resolve(entry.field("type"))?),
            "const_spec" | "var_spec" => {
                let value = entry.field("value").and_then(|list| list.children().next());
                let (string, literal) = (value.and_then(Node::string), value.filter(|it| it.is("composite_literal")));
                let of = resolve(entry.field("type").or(literal.and_then(|literal| literal.field("type"))));
                let implied = if entry.is("const_spec") { Type::Untyped("string") } else { Type::Basic("string") };
                let number = value.filter(|it| it.text().parse::<f64>().is_ok()).map(Node::text);
                Declaration::Value(
                    of.or(string.map(|_| implied)).unwrap_or(Type::Unknown),
                    string.or(number).map(str::to_owned),
                )
            }
            _ => return None,
        };
        Some((entry.field("name")?.text().to_owned(), declaration))
    });
    functions.chain(others).collect()
}
