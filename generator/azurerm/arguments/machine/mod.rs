//! Runs a resource's Go code on values that stand for any configuration and any reply.
//!
//! It takes every branch that may be taken, goes through a loop once, and follows each call into the provider's own
//! code. What reaches a request's body or the state on the way is noted in a [`Behaviour`].

mod bodies;
mod calls;
mod expressions;
mod library;
mod objects;
mod requests;
mod resource;
mod schema;
mod statements;
mod terraform;
mod value;

use rustc_hash::FxHashMap;

use super::program::Program;
use super::{Behaviour, Phase};
use crate::azurerm::checkout::Mapping;
use crate::azurerm::golang::code::{Func, Symbol};
pub use resource::{run, run_data_source};
use terraform::Change;
use value::{Atom, Callable, Object, Place, Value};

/// Both far above what the provider's largest resource takes. They stop recursive and exponential code.
const MAX_STEPS: usize = 2_000_000;
const MAX_DEPTH: usize = 160;

/// Keeps the names that are made while running.
#[derive(Default)]
struct Arena {
    texts: boxcar::Vec<String>,
    symbols: boxcar::Vec<Symbol>,
}

struct Machine<'a> {
    program: &'a Program<'a>,
    arena: &'a Arena,
    /// `None` for a data source.
    mapping: Option<&'a Mapping>,
    /// `None` while the schema is built.
    phase: Option<Phase>,
    /// A change to one argument that is being tried.
    change: Option<Change>,
    found: Behaviour,

    /// The variables of every call so far, since a closure outlives its function.
    variables: Vec<Value<'a>>,
    /// The fields that point to a variable, and so get what it is assigned later.
    pointers: FxHashMap<usize, Vec<(usize, &'a str)>>,
    objects: Vec<Object<'a>>,
    places: Vec<Place<'a>>,
    callables: Vec<Callable<'a>>,
    globals: FxHashMap<&'a Symbol, Value<'a>>,

    calls: Vec<Call<'a>>,
    /// The branches around the present statement that may not be taken, innermost last.
    branches: Vec<Branch<'a>>,
    branch_count: usize,
    /// The resource's read function, with which its create and update functions end.
    reader: Option<&'a Func>,
    steps: usize,
    depth: usize,
}

struct Call<'a> {
    func: &'a Func,
    /// Where its variables start.
    frame: usize,
    /// How many branches were open when it began.
    branches: usize,
    results: Vec<Value<'a>>,
}

struct Branch<'a> {
    number: usize,
    /// What decides whether it is taken.
    deciders: Value<'a>,
    /// The variables before this one are older than the branch.
    first_variable: usize,
    /// Those that it has assigned, with their earlier values.
    overwritten: Vec<(usize, Value<'a>)>,
}

impl<'a> Machine<'a> {
    fn new(program: &'a Program<'a>, arena: &'a Arena, mapping: Option<&'a Mapping>) -> Self {
        Self {
            program,
            arena,
            mapping,
            phase: None,
            change: None,
            found: Behaviour::default(),
            variables: Vec::new(),
            pointers: FxHashMap::default(),
            objects: Vec::new(),
            places: Vec::new(),
            callables: Vec::new(),
            globals: FxHashMap::default(),
            calls: Vec::new(),
            branches: Vec::new(),
            branch_count: 0,
            reader: None,
            steps: 0,
            depth: 0,
        }
    }

    /// Takes one step down, unless the limits are reached.
    fn deeper<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            self.found.is_partial = true;
            return T::default();
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    fn text(&self, text: String) -> &'a str {
        &self.arena.texts[self.arena.texts.push(text)]
    }

    /// The text that an atom is, or that it names in an SDK.
    fn text_of(&self, atom: Atom<'a>) -> Option<&'a str> {
        match atom {
            Atom::Text(text) => Some(text),
            Atom::Name(symbol) => self.program.constant(symbol),
            _ => None,
        }
    }

    /// Another name of the same package.
    fn sibling(&self, symbol: &Symbol, name: String) -> &'a Symbol {
        &self.arena.symbols[self.arena.symbols.push(Symbol { package: symbol.package.clone(), name })]
    }
}
