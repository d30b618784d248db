use std::ops::Range;

use super::tree::{Entry, Tree};

/// A syntax node together with its source.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.tree, other.tree) && self.index == other.index
    }
}

impl<'a> Node<'a> {
    pub(super) fn root_of(tree: &'a Tree) -> Self {
        Self { tree, index: 0 }
    }

    fn to(self, index: usize) -> Self {
        Self { index, ..self }
    }

    fn own(self) -> &'a Entry {
        &self.tree.entries[self.index]
    }

    /// That of its whole file.
    pub(super) fn source(self) -> &'a str {
        &self.tree.source
    }

    pub fn kind(self) -> &'a str {
        self.own().kind()
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub fn text(self) -> &'a str {
        self.source().get(self.range()).unwrap_or_default()
    }

    /// In bytes.
    pub fn range(self) -> Range<usize> {
        self.own().bytes()
    }

    /// Whether another node of its file is this one, or lies inside it.
    pub fn holds(self, other: Self) -> bool {
        self.range().start <= other.range().start && other.range().end <= self.range().end
    }

    /// The smallest node inside it that spans these bytes.
    pub fn at(self, bytes: Range<usize>) -> Option<Self> {
        let spans = |node: &Self| node.range().start <= bytes.start && bytes.end <= node.range().end;
        std::iter::successors(Some(self).filter(spans), |outer| outer.children().find(spans)).last()
    }

    /// Counted from 1.
    pub fn line(self) -> usize {
        self.own().line()
    }

    pub(super) fn has_error(self) -> bool {
        self.own().has_error
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.parts().find(|part| part.own().field() == name)
    }

    /// Every child with this field name, as for the names in `a, b int`.
    pub fn fields(self, name: &str) -> Vec<Self> {
        self.parts().filter(|part| part.own().field() == name).collect()
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.to(self.own().parent()))
    }

    /// This node and those around it, from the innermost out.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Without punctuation, keywords and comments.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.parts().filter(|part| part.own().is_named)
    }

    /// Its children, and the operators among them.
    fn parts(self) -> impl Iterator<Item = Self> {
        let inside = move |index: usize| (index < self.own().end()).then(|| self.to(index));
        std::iter::successors(inside(self.index + 1), move |earlier| inside(earlier.own().end()))
    }

    /// This node and all below it, in source order, without punctuation, keywords and comments.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.own().end()).map(move |index| self.to(index)).filter(|node| node.own().is_named)
    }

    /// The expression inside any `&`, `*` and parentheses.
    pub fn bare(self) -> Self {
        let inner = |node: &Self| match node.kind() {
            "unary_expression" if node.text().starts_with(['&', '*']) => node.field("operand"),
            "parenthesized_expression" | "literal_element" => node.children().next(),
            _ => None,
        };
        std::iter::successors(Some(self), inner).last().unwrap_or(self)
    }

    /// What stands between the quotes of a string literal, with escapes as written.
    pub fn string(self) -> Option<&'a str> {
        let quoted = matches!(self.kind(), "interpreted_string_literal" | "raw_string_literal").then(|| self.text())?;
        quoted.get(1..quoted.len().checked_sub(1)?)
    }

    /// `operand.name`.
    pub fn selector(self) -> Option<(Self, &'a str)> {
        self.is("selector_expression").then(|| Some((self.field("operand")?, self.field("field")?.text())))?
    }

    /// `callee(arguments)`.
    pub fn call(self) -> Option<(Self, Vec<Self>)> {
        self.is("call_expression")
            .then(|| Some((self.field("function")?, self.field("arguments")?.children().collect())))?
    }

    /// `key: value`, of a `keyed_element`.
    pub fn entry(self) -> Option<(Self, Self)> {
        let side = |name| self.field(name)?.children().next();
        self.is("keyed_element").then(|| Some((side("key")?, side("value")?)))?
    }

    /// The `key: value` pairs of a composite literal, with or without its type or a leading `&`.
    pub fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        let literal = self.bare();
        let body = if literal.is("composite_literal") { literal.field("body") } else { Some(literal) };
        body.into_iter().flat_map(Self::children).filter_map(Self::entry)
    }

    /// The two sides of `=` or `:=`, pair by pair. In `a, err := f()`, only `a` has a partner.
    pub fn assignments(self) -> impl Iterator<Item = (Self, Self)> {
        let assigns = matches!(self.kind(), "assignment_statement" | "short_var_declaration");
        let side = move |name| assigns.then(|| self.field(name)).flatten().into_iter().flat_map(Self::children);
        side("left").zip(side("right"))
    }
}
