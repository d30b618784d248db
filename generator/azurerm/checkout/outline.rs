//! Reduces a Go function to what it calls, what it sets and the schema it declares, so that no
//! syntax tree has to be kept.

use std::ops::Range;

use arcstr::ArcStr;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Location;
use crate::azurerm::golang::code::Symbol;
use crate::azurerm::golang::{self, Node, TypeRef};

/// Longer than any chain of fields that leads to a client.
const MAX_CHAIN: usize = 12;

/// The methods of a typed resource, and the field of an untyped one.
const DEPRECATIONS: [&str; 2] = ["DeprecationMessage", "DeprecatedInFavourOfResource"];

/// `root.member.member`, where a call stands for its result.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Chain {
    pub root: Root,
    pub members: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Root {
    /// A value of this type.
    Value(Symbol),
    /// A function or a variable.
    Name(Symbol),
}

/// A function, a method, or a package-level variable.
#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub location: Location,
    pub result: Option<Symbol>,
    /// What it calls or hands on, in order, each with its first line.
    pub uses: Vec<(Chain, usize)>,
    /// Fields of other modules' structs that it gives a value.
    pub sets: Vec<String>,
    /// Those that it assigns `nil`.
    pub clears: Vec<String>,
    /// The exported names that it uses after a dot: among them, each field that it reads.
    pub members: FxHashSet<String>,
    /// Other modules' structs that it builds.
    pub builds: Vec<String>,
    /// Its own package's structs that it builds.
    pub mentions: Vec<String>,
    pub schema: Vec<SchemaItem>,
    /// It marks its resource as deprecated.
    pub deprecates: bool,
}

#[derive(Debug)]
pub struct SchemaItem {
    /// The index of the entry that this one lies in.
    pub parent: Option<usize>,
    pub line: usize,
    pub kind: SchemaItemKind,
}

#[derive(Debug)]
pub enum SchemaItemKind {
    /// `"name": value`, or `schema["block"]….Schema["name"] = value`.
    Entry { blocks: Vec<String>, name: String, settable: bool, required: bool, force_new: bool, comment: String },
    /// A function that may declare more.
    Include(Chain),
}

/// The names that one file can use.
pub struct Scope<'a> {
    module: &'a str,
    package: &'a ArcStr,
    file: ArcStr,
    source: &'a str,
    imports: FxHashMap<&'a str, ArcStr>,
}

impl<'a> Scope<'a> {
    pub fn new(module: &'a str, package: &'a ArcStr, path: &str, file: &'a golang::File) -> Self {
        let imports = file.imports().map(|import| (import.name, import.path.into())).collect();
        Self { module, package, file: path.into(), source: file.source(), imports }
    }

    pub fn type_of(&self, node: Node) -> Option<Symbol> {
        let named = TypeRef::of(node)?;
        let package = named.package.map_or(Some(self.package), |alias| self.imports.get(alias))?;
        Some(Symbol { package: package.clone(), name: named.name.to_owned() })
    }

    pub fn function(&self, function: golang::Function) -> Function {
        let signature = [function.node.field("parameters"), function.node.field("result")];
        let declares_schema = signature.into_iter().flatten().any(is_schema_type);
        let result = function.result().and_then(|result| self.type_of(result));
        self.outline(function.name, function.node, result, declares_schema)
    }

    pub fn variable(&self, name: &str, value: Node) -> Function {
        let written_type = value.bare().field("type");
        let result = written_type.and_then(|node| self.type_of(node));
        self.outline(name, value, result, written_type.is_some_and(is_schema_type))
    }

    fn outline(&self, name: &str, node: Node, result: Option<Symbol>, declares_schema: bool) -> Function {
        let function = Function {
            name: name.to_owned(),
            location: Location { file: self.file.clone(), line: node.line() },
            result,
            uses: Vec::new(),
            sets: Vec::new(),
            clears: Vec::new(),
            members: FxHashSet::default(),
            builds: Vec::new(),
            mentions: Vec::new(),
            schema: Vec::new(),
            deprecates: DEPRECATIONS.contains(&name),
        };
        let mut reader = Reader {
            scope: self,
            function,
            declares_schema,
            locals: Vec::new(),
            block_ends: Vec::new(),
            used: FxHashSet::default(),
            open_entries: Vec::new(),
        };
        node.descendants().for_each(|node| reader.visit(node));
        reader.function
    }

    fn is_own(&self, symbol: &Symbol) -> bool {
        symbol.package.starts_with(self.module)
    }
}

fn is_schema_type(node: Node) -> bool {
    let text = node.text();
    text.contains(".Schema") || text.trim_end_matches(')').ends_with(".Resource") || text.contains("schema.Attribute")
}

/// The comments within a schema's entry and on the lines above it. Those of a block belong to what it holds.
fn comments(source: &str, entry: Range<usize>) -> String {
    let inside = &source[entry.clone()];
    if !inside.contains("Validate") || inside.contains("Schema:") {
        return String::new();
    }
    let above = source[..entry.start].trim_end().lines().rev().take_while(|line| line.trim_start().starts_with("//"));
    let lines = above.chain(inside.lines());
    lines
        .filter_map(|line| line.split_once("//").filter(|(code, _)| !code.ends_with(':')))
        .map(|(_, text)| text)
        .join("\n")
}

struct Local<'a> {
    name: &'a str,
    /// `None` if its value can't be traced.
    value: Option<Chain>,
    scope_end: usize,
}

struct Reader<'a> {
    scope: &'a Scope<'a>,
    function: Function,
    declares_schema: bool,
    /// The variables in scope, innermost last.
    locals: Vec<Local<'a>>,
    block_ends: Vec<usize>,
    used: FxHashSet<Chain>,
    /// The schema entries around the current node: index and end.
    open_entries: Vec<(usize, usize)>,
}

impl<'a> Reader<'a> {
    fn visit(&mut self, node: Node<'a>) {
        let start = node.range().start;
        while self.block_ends.pop_if(|end| *end <= start).is_some() {}
        while self.locals.pop_if(|local| local.scope_end <= start).is_some() {}
        match node.kind() {
            "block" | "if_statement" | "for_statement" | "func_literal" => self.block_ends.push(node.range().end),
            "parameter_declaration" | "var_spec" => self.declare(node),
            "short_var_declaration" => {
                for (name, value) in node.assignments() {
                    self.bind(name, self.chain(value));
                }
            }
            "assignment_statement" => node.assignments().for_each(|(target, value)| self.assign(target, value)),
            "composite_literal" => self.build(node),
            "field_identifier" => self.note_member(node.text()),
            "call_expression" => node.field("function").into_iter().for_each(|callee| self.refer(callee)),
            "keyed_element" => node.entry().into_iter().for_each(|(key, value)| self.entry(key, value)),
            _ => {}
        }
    }

    fn note_member(&mut self, name: &str) {
        if name.starts_with(char::is_uppercase) && !self.function.members.contains(name) {
            self.function.members.insert(name.to_owned());
        }
    }

    fn declare(&mut self, node: Node<'a>) {
        let written = node.field("type").and_then(|node| self.scope.type_of(node));
        let value = node.field("value").and_then(|values| self.chain(values.children().next()?));
        let chain = written.map(|symbol| Chain { root: Root::Value(symbol), members: Vec::new() }).or(value);
        for name in node.fields("name") {
            self.bind(name, chain.clone());
        }
    }

    fn bind(&mut self, name: Node<'a>, value: Option<Chain>) {
        let scope_end = self.block_ends.last().copied().unwrap_or(usize::MAX);
        self.locals.push(Local { name: name.text(), value, scope_end });
    }

    fn local(&self, name: Node) -> Option<&Local<'a>> {
        let name = name.text();
        self.locals.iter().rfind(|local| local.name == name)
    }

    fn assign(&mut self, target: Node<'a>, value: Node<'a>) {
        if let Some((owner, field)) = target.bare().selector() {
            let is_own = |chain: Chain| match &chain.root {
                Root::Value(symbol) => chain.members.is_empty() && self.scope.is_own(symbol),
                Root::Name(_) => false,
            };
            if value.is("nil") {
                self.function.clears.push(field.to_owned());
            } else if !self.chain(owner).is_some_and(is_own) {
                self.set(field, value);
            }
        } else if self.declares_schema && target.is("index_expression") {
            let indexes = target.descendants().filter_map(Node::string);
            let mut blocks: Vec<_> = indexes.map(str::to_owned).collect();
            if let Some(name) = blocks.pop() {
                self.open_entry(blocks, name, target, value);
            }
        }
    }

    fn build(&mut self, literal: Node<'a>) {
        let Some(symbol) = literal.field("type").and_then(|node| self.scope.type_of(node)) else { return };
        if symbol.package == *self.scope.package {
            self.function.mentions.push(symbol.name.clone());
            // A poller's requests are sent for it, through an interface.
            self.add_use(Chain { root: Root::Value(symbol), members: vec!["Poll".to_owned()] }, literal);
        } else if !self.scope.is_own(&symbol) {
            self.function.builds.push(symbol.name);
            // The items of a slice or map leave their type out.
            let items = literal.field("body").into_iter().flat_map(Node::children);
            let items = items.map(|item| item.entry().map_or(item.bare(), |(_, value)| value));
            let structs = std::iter::once(literal).chain(items.filter(|item| item.is("literal_value")));
            for (key, value) in structs.flat_map(Node::entries).filter(|(key, _)| key.is("identifier")) {
                self.set(key.text(), value);
            }
        }
    }

    fn set(&mut self, field: &str, value: Node) {
        let copied = value.bare().selector().filter(|(_, name)| *name == field);
        // A typed resource's model has the same field names as the SDK, but is a struct of its own.
        let from_reply = copied.and_then(|(owner, _)| self.chain(owner)).is_some_and(|chain| !chain.members.is_empty());
        if !from_reply && !value.is("nil") {
            self.function.sets.push(field.to_owned());
        }
    }

    fn entry(&mut self, key: Node<'a>, value: Node<'a>) {
        self.function.deprecates |= DEPRECATIONS.contains(&key.text());
        if let Some(name) = key.string().filter(|_| self.declares_schema) {
            self.open_entry(Vec::new(), name.to_owned(), key, value);
        }
        if value.is("identifier") && self.local(value).is_none() {
            self.refer(value);
        }
    }

    fn open_entry(&mut self, blocks: Vec<String>, name: String, key: Node, value: Node) {
        let has = |flag| value.entries().any(|(key, value)| key.text() == flag && !value.is("false"));
        let settable = has("Optional") || has("Required") || !has("Computed");
        let (required, force_new) = (has("Required"), has("ForceNew"));
        let comment = comments(self.scope.source, key.range().start..value.range().end);
        self.add_schema_item(key, SchemaItemKind::Entry { blocks, name, settable, required, force_new, comment });
        self.open_entries.push((self.function.schema.len() - 1, value.range().end));
    }

    fn add_schema_item(&mut self, node: Node, kind: SchemaItemKind) {
        while self.open_entries.pop_if(|(_, end)| *end <= node.range().start).is_some() {}
        let parent = self.open_entries.last().map(|(index, _)| *index);
        self.function.schema.push(SchemaItem { parent, line: node.line(), kind });
    }

    fn refer(&mut self, node: Node<'a>) {
        let Some(chain) = self.chain(node) else { return };
        if self.declares_schema {
            self.add_schema_item(node, SchemaItemKind::Include(chain.clone()));
        }
        self.add_use(chain, node);
    }

    fn add_use(&mut self, chain: Chain, node: Node) {
        if !self.used.contains(&chain) {
            self.used.insert(chain.clone());
            self.function.uses.push((chain, node.line()));
        }
    }

    fn chain(&self, mut node: Node) -> Option<Chain> {
        let mut members = Vec::new();
        let named = |package: &ArcStr, name: &str| Chain {
            root: Root::Name(Symbol { package: package.clone(), name: name.to_owned() }),
            members: Vec::new(),
        };
        let mut chain = loop {
            node = node.bare();
            match node.kind() {
                "selector_expression" if members.len() < MAX_CHAIN => {
                    let (operand, member) = node.selector()?;
                    members.push(member);
                    node = operand;
                }
                "call_expression" => node = node.field("function")?,
                "type_assertion_expression" | "composite_literal" => {
                    break Chain { root: Root::Value(self.scope.type_of(node.field("type")?)?), members: Vec::new() };
                }
                "identifier" => match (self.local(node), self.scope.imports.get(node.text())) {
                    (Some(local), _) => break local.value.clone()?,
                    (None, Some(package)) => break named(package, members.pop()?),
                    (None, None) => break named(self.scope.package, node.text()),
                },
                _ => return None,
            }
        };
        chain.members.extend(members.into_iter().rev().map(str::to_owned));
        (chain.members.len() <= MAX_CHAIN).then_some(chain)
    }
}
