//! Gives each expression of a file its type, and notes what the compiler would refuse.

mod calls;
mod expressions;
mod statements;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Scope, name_of};
use super::{Field, Program, Symbol, Type};
use crate::azurerm::golang::{File, Import, Node};

#[derive(Default)]
pub struct Checked<'a> {
    types: FxHashMap<Range<usize>, Type>,
    origins: FxHashMap<Range<usize>, Node<'a>>,
    pub mentions: Vec<Mention<'a>>,
    pub selections: Vec<Selection<'a>>,
    /// Composite literals, with or without a written type.
    pub literals: Vec<Node<'a>>,
    /// Values that don't fit where they go. Each is also among the errors.
    pub misfits: Vec<Slot<'a>>,
    pub errors: Vec<(Node<'a>, String)>,
    /// Among them are those of packages that go by another name than their folder's.
    pub unused_imports: Vec<Import<'a>>,
}

/// `package.Name`.
pub struct Mention<'a> {
    pub node: Node<'a>,
    pub symbol: Symbol,
}

/// `value.Member`, or the entry `Member: value` of a struct's literal.
pub struct Selection<'a> {
    pub node: Node<'a>,
    pub name: Node<'a>,
    pub owner: Symbol,
    pub member: Field,
    pub is_method: bool,
    /// The embedded fields that Go passes through without a word, each with the type that declares it.
    pub through: Vec<(Symbol, Field)>,
}

/// A value and the type that its place asks for.
pub struct Slot<'a> {
    pub value: Node<'a>,
    pub wanted: Type,
}

impl<'a> Checked<'a> {
    pub fn type_of(&self, node: Node) -> &Type {
        self.types.get(&node.range()).unwrap_or(&Type::Unknown)
    }

    /// The expression that a local variable was declared with. For one of several results, the call.
    pub fn origin(&self, variable: Node) -> Option<Node<'a>> {
        self.origins.get(&variable.range()).copied()
    }

    /// The name of another package that this node is.
    pub fn symbol(&self, node: Node) -> Option<&Symbol> {
        self.mentions.iter().find(|mention| mention.node.range() == node.range()).map(|mention| &mention.symbol)
    }

    pub fn selection(&self, node: Node) -> Option<&Selection<'a>> {
        self.selections.iter().find(|selection| selection.node.range() == node.range())
    }
}

struct Checker<'a, 'p> {
    program: &'p Program<'p>,
    scope: Scope,
    /// The innermost last.
    variables: Vec<Variable<'a>>,
    /// Where the variables of the innermost block start.
    block: usize,
    /// Those of each function around.
    results: Vec<Vec<Type>>,
    used_imports: FxHashSet<&'a str>,
    checked: Checked<'a>,
}

struct Variable<'a> {
    name: &'a str,
    of: Type,
    origin: Option<Node<'a>>,
    /// Its declaration, until something reads it.
    unused: Option<Node<'a>>,
}

pub fn check<'a>(program: &Program, package: &str, file: &'a File) -> Checked<'a> {
    let mut checker = Checker {
        program,
        scope: Scope::new(package, file),
        variables: Vec::new(),
        block: 0,
        results: Vec::new(),
        used_imports: FxHashSet::default(),
        checked: Checked::default(),
    };
    file.root().children().for_each(|declaration| checker.statement(declaration));
    let unused = file.imports().filter(|import| !checker.used_imports.contains(name_of(import).as_str()));
    checker.checked.unused_imports = unused.collect();
    checker.checked
}

impl<'a> Checker<'a, '_> {
    fn error(&mut self, node: Node<'a>, message: String) -> Type {
        self.checked.errors.push((node, message));
        Type::Unknown
    }

    fn local(&self, name: &str) -> Option<usize> {
        self.variables.iter().rposition(|variable| variable.name == name)
    }

    fn declare(&mut self, name: &'a str, of: Type) {
        self.variables.push(Variable { name, of, origin: None, unused: None });
    }

    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.block, self.variables.len());
        inside(self);
        for variable in self.variables.split_off(self.block) {
            if let Some(declaration) = variable.unused {
                self.error(declaration, format!("nothing uses `{}`", variable.name));
            }
        }
        self.block = outer;
    }

    /// Evaluates a value that goes to a place of this type.
    fn expect(&mut self, value: Node<'a>, wanted: &Type) {
        let found = self.expression(value);
        self.fit(value, &found, wanted);
    }

    fn fit(&mut self, value: Node<'a>, found: &Type, wanted: &Type) {
        if !self.program.assignable(found, wanted) {
            self.error(value, format!("a `{found}` stands where a `{wanted}` is needed"));
            self.checked.misfits.push(Slot { value, wanted: wanted.clone() });
        }
    }

    /// `qualifier.name`, if the qualifier is an import.
    fn mention(&mut self, node: Node<'a>, qualifier: &'a str, name: &str) -> Option<Symbol> {
        let symbol = self.scope.imported(qualifier, name).filter(|_| self.local(qualifier).is_none())?;
        self.used_imports.insert(qualifier);
        if self.program.has(&symbol.package) && self.program.get(&symbol).is_none() {
            self.error(node, format!("there is no `{qualifier}.{name}`"));
        }
        self.checked.mentions.push(Mention { node, symbol: symbol.clone() });
        Some(symbol)
    }

    /// The type that a node spells. All that it names is noted.
    fn spelled(&mut self, node: Node<'a>) -> Type {
        self.note_names(node);
        let of = self.scope.resolve(node, &[]);
        match of.core() {
            Type::Named(symbol) if self.program.has(&symbol.package) && self.program.get(symbol).is_none() => {
                of.with_core(&Type::Unknown)
            }
            _ => of,
        }
    }

    fn note_names(&mut self, node: Node<'a>) {
        for named in node.descendants().filter(|node| node.is("qualified_type")) {
            let text = |name| named.field(name).map_or("", Node::text);
            if self.mention(named, text("package"), text("name")).is_none() {
                self.error(named, format!("`{}` is no package here", text("package")));
            }
        }
    }
}
