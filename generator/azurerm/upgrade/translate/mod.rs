//! Rewrites one file for the new version, from the types that it has under the old one.

mod calls;
mod constructors;
mod fields;
mod legacy;
mod names;
mod pointers;

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

pub use self::constructors::handle_errors;
use super::counterparts::Counterparts;
use super::edit::Rewrite;
use crate::azurerm::golang::Node;
use crate::azurerm::golang::types::{Symbol, Type};

struct Translator<'t, 'a> {
    edit: &'t mut Rewrite<'a>,
    new: &'t Counterparts<'t>,
    /// Inner expressions first.
    changes: BTreeMap<(usize, usize), Change<'a>>,
    /// Pointers that are known not to be nil, each from a statement to the end of its block.
    guarded: Vec<(&'a str, Node<'a>)>,
    /// Nodes that can take only one edit, and have had it.
    edited: FxHashSet<Range<usize>>,
}

/// An expression that comes from a field whose type has changed, or goes into one, or both.
struct Change<'a> {
    node: Node<'a>,
    /// What it was, under the new names.
    was: Type,
    is: Option<Type>,
    wanted: Option<Type>,
    /// The field was left out of the request when it was empty.
    omits_empty: bool,
}

/// Gives the functions that now return an error too.
pub fn translate(edit: &mut Rewrite, new: &Counterparts) -> Vec<Symbol> {
    let checked = edit.checked;
    new.packages.iter().for_each(|(old, path)| edit.imports.swap(old, path));
    let mut translator =
        Translator { edit, new, changes: BTreeMap::new(), guarded: Vec::new(), edited: FxHashSet::default() };
    translator.imports();
    translator.dated_fields();
    checked.mentions.iter().for_each(|mention| translator.mention(mention));
    for selection in &checked.selections {
        match selection.is_method {
            true => translator.method(selection),
            false => translator.field(selection),
        }
    }
    checked.literals.iter().for_each(|literal| translator.required_fields(*literal));
    translator.swap_tag_helpers();
    translator.adapt();
    checked.mentions.iter().filter_map(|mention| translator.constructor(mention)).collect()
}

impl<'a> Translator<'_, 'a> {
    fn change(&mut self, node: Node<'a>, was: Type) -> &mut Change<'a> {
        let key = (node.range().end, usize::MAX - node.range().start);
        self.changes.entry(key).or_insert(Change { node, was, is: None, wanted: None, omits_empty: false })
    }
}
