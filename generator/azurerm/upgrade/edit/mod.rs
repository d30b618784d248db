//! Edits to one typed file. They are small insertions and replacements, so that those to an expression and to its
//! parts can be made independently.

mod convert;
mod imports;
mod refit;

use std::cmp::Reverse;
use std::ops::Range;

use miette::Result;

pub use self::convert::Converters;
use self::imports::Imports;
pub use self::imports::redated;
pub use self::refit::{POINTER, pointed};
use super::places::{Place, argument};
use super::source::Unit;
use crate::azurerm::golang::types::{Checked, Program, Symbol, Type};
use crate::azurerm::golang::{Node, realign};

pub struct Rewrite<'a> {
    pub program: &'a Program<'a>,
    pub unit: &'a Unit,
    pub checked: &'a Checked<'a>,
    pub imports: Imports<'a>,
    converters: &'a mut Converters,
    splices: Vec<Splice>,
    /// For the end of the file.
    functions: Vec<String>,
    places: Vec<Place>,
}

struct Splice {
    /// What it replaces, or what it goes before or after.
    range: Range<usize>,
    side: Side,
    text: String,
}

/// In their order at one place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    After,
    Between,
    Before,
    Instead,
}

impl<'a> Rewrite<'a> {
    pub fn new(
        program: &'a Program<'a>,
        unit: &'a Unit,
        checked: &'a Checked<'a>,
        converters: &'a mut Converters,
    ) -> Self {
        let (splices, functions, places) = Default::default();
        Self { program, unit, checked, imports: Imports::new(program, unit), converters, splices, functions, places }
    }

    pub fn replace(&mut self, node: Node, text: impl Into<String>) {
        let text = text.into();
        if text != node.text() {
            self.replace_range(node.range(), text);
        }
    }

    /// Edits inside the range are dropped.
    pub fn replace_range(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.splices.push(Splice { range, side: Side::Instead, text: text.into() });
    }

    /// Text that follows a node and all its wrappings, even if the node is taken out.
    pub fn insert_after(&mut self, node: Node, text: String) {
        let end = node.range().end;
        self.splices.push(Splice { range: end..end, side: Side::Between, text });
    }

    pub fn is_empty(&self) -> bool {
        self.splices.is_empty()
    }

    /// Goes around earlier wrappings of the same node.
    pub fn wrap(&mut self, node: Node, before: impl Into<String>, after: impl Into<String>) {
        let both = [(Side::Before, before.into()), (Side::After, after.into())];
        let both = both.into_iter().filter(|(_, text)| !text.is_empty());
        self.splices.extend(both.map(|(side, text)| Splice { range: node.range(), side, text }));
    }

    /// Leaves only one part of a node.
    pub fn unwrap(&mut self, node: Node, part: Node) {
        for range in [node.range().start..part.range().start, part.range().end..node.range().end] {
            if !range.is_empty() {
                self.replace_range(range, "");
            }
        }
    }

    /// Lines above a statement.
    pub fn precede(&mut self, statement: Node, lines: &str) {
        let text = format!("{lines}\n").replace('\n', &format!("\n{}", self.indentation(statement)));
        self.wrap(statement, text, "");
    }

    /// Lines below a statement.
    pub fn follow(&mut self, statement: Node, lines: &str) {
        self.wrap(statement, "", format!("\n{lines}").replace('\n', &format!("\n{}", self.indentation(statement))));
    }

    /// Takes out the lines of a statement or an entry, and a blank line that would be left over.
    pub fn remove(&mut self, node: Node) {
        let source = self.unit.file.source();
        let mut start = source[..node.range().start].rfind('\n').map_or(0, |at| at + 1);
        let mut end = source[node.range().end..].find('\n').map_or(source.len(), |at| node.range().end + at + 1);
        let (above, below) = (&source[..start], &source[end..]);
        if below.starts_with('\n') && (above.ends_with("\n\n") || above.ends_with("{\n")) {
            end += 1;
        } else if above.ends_with("\n\n") && below.trim_start_matches('\t').starts_with('}') {
            start -= 1;
        }
        self.replace_range(start..end, "");
    }

    pub fn indentation(&self, node: Node) -> &'a str {
        let source = self.unit.file.source();
        let line = &source[source[..node.range().start].rfind('\n').map_or(0, |at| at + 1)..];
        &line[..line.len() - line.trim_start_matches('\t').len()]
    }

    pub fn name(&mut self, symbol: &Symbol) -> String {
        self.qualified(&symbol.package, &symbol.name)
    }

    pub fn qualified(&mut self, package: &str, name: &str) -> String {
        if package == self.unit.package { name.to_owned() } else { format!("{}.{name}", self.imports.name(package)) }
    }

    pub fn spell(&mut self, of: &Type) -> String {
        of.spell(&mut |symbol| self.name(symbol))
    }

    pub fn undecided(&mut self, node: Node, message: String) {
        self.places.push(Place { file: self.unit.path.clone(), line: node.line(), undecided: true, message });
    }

    pub fn note(&mut self, node: Node, message: String) {
        self.places.push(Place { file: self.unit.path.clone(), line: node.line(), undecided: false, message });
    }

    /// The argument at a node, for a sentence.
    pub fn argument(&self, node: Node) -> Option<String> {
        argument(self.checked, node).map(|name| format!("`{name}`"))
    }

    /// The new text, unless nothing has changed.
    pub fn finish(mut self) -> Result<(Option<String>, Vec<Place>)> {
        for (node, text) in self.imports.replacements() {
            self.replace(node, text);
        }
        if self.splices.is_empty() {
            return Ok((None, self.places));
        }
        let text = splice(self.unit.file.source(), self.splices) + &self.functions.concat();
        Ok((Some(self.imports.complete(text)?), self.places))
    }
}

fn splice(source: &str, splices: Vec<Splice>) -> String {
    let is_inside = |inner: &Splice, outer: &Splice| {
        let holds = outer.range.start <= inner.range.start && inner.range.end <= outer.range.end;
        outer.side == Side::Instead
            && inner.side != Side::Between
            && holds
            && (outer.range != inner.range || (outer.text.is_empty() && inner.side != Side::Instead))
    };
    let mut kept: Vec<_> =
        splices.iter().enumerate().filter(|(_, it)| !splices.iter().any(|outer| is_inside(it, outer))).collect();
    kept.sort_by_key(|(order, Splice { range, side, .. })| match side {
        Side::After => (range.end, *side, Reverse(range.start), Reverse(usize::MAX - order)),
        _ => (range.start, *side, Reverse(range.end), Reverse(*order)),
    });
    let (mut text, mut copied, mut line, mut changed) = (String::new(), 0, 0, Vec::new());
    for (_, splice) in kept {
        let at = if splice.side == Side::After { splice.range.end } else { splice.range.start };
        // Of two replacements of one node, the later counts.
        if at < copied {
            continue;
        }
        line += source[copied..at].matches('\n').count();
        let first = line;
        line += splice.text.matches('\n').count();
        changed.extend([first.saturating_sub(1), first, line + 1]);
        text.extend([&source[copied..at], &splice.text]);
        copied = if splice.side == Side::Instead { splice.range.end } else { at };
    }
    realign(&(text + &source[copied..]), &changed)
}

/// The statement that a node is in. Lines can go above and below it.
pub fn statement_of(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors().find(|node| node.parent().is_some_and(|parent| parent.is("statement_list")))
}

/// The call that a node is an argument of.
pub fn call_with(argument: Node<'_>) -> Option<Node<'_>> {
    argument.parent().filter(|list| list.is("argument_list"))?.parent()
}

/// The callee and the one argument of a call or a conversion, whichever way the grammar has read it.
pub fn applied(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    match node.call() {
        Some((callee, arguments)) => Some((callee, *arguments.first().filter(|_| arguments.len() == 1)?)),
        None => node.field("type").zip(node.field("operand")).filter(|_| node.is("type_conversion_expression")),
    }
}
