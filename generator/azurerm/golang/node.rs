use std::ops::Range;

/// A syntax node together with its source.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    raw: tree_sitter::Node<'a>,
    pub(super) source: &'a str,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl<'a> Node<'a> {
    pub(super) fn new(raw: tree_sitter::Node<'a>, source: &'a str) -> Self {
        Self { raw, source }
    }

    fn wrap(self, raw: tree_sitter::Node<'a>) -> Self {
        Self { raw, ..self }
    }

    pub fn kind(self) -> &'a str {
        self.raw.kind()
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub fn text(self) -> &'a str {
        self.source.get(self.range()).unwrap_or_default()
    }

    /// In bytes.
    pub fn range(self) -> Range<usize> {
        self.raw.byte_range()
    }

    /// Whether another node of its file is this one, or lies inside it.
    pub fn holds(self, other: Self) -> bool {
        self.range().start <= other.range().start && other.range().end <= self.range().end
    }

    /// The smallest node inside it that spans these bytes.
    pub fn at(self, bytes: Range<usize>) -> Option<Self> {
        self.raw.named_descendant_for_byte_range(bytes.start, bytes.end).map(|raw| self.wrap(raw))
    }

    /// Counted from 1.
    pub fn line(self) -> usize {
        self.raw.start_position().row + 1
    }

    pub(super) fn has_error(self) -> bool {
        self.raw.has_error()
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.raw.child_by_field_name(name).map(|raw| self.wrap(raw))
    }

    /// Every child with this field name, as for the names in `a, b int`.
    pub fn fields(self, name: &str) -> Vec<Self> {
        self.raw.children_by_field_name(name, &mut self.raw.walk()).map(|raw| self.wrap(raw)).collect()
    }

    pub fn parent(self) -> Option<Self> {
        self.raw.parent().map(|raw| self.wrap(raw))
    }

    /// This node and those around it, from the innermost out.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Without punctuation, keywords and comments.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut cursor = self.raw.walk();
        let first = cursor.goto_first_child().then(|| cursor.node());
        let all = std::iter::successors(first, move |_| cursor.goto_next_sibling().then(|| cursor.node()));
        all.filter(is_meaningful).map(move |raw| self.wrap(raw))
    }

    /// This node and all below it, in source order, without punctuation, keywords and comments.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut cursor = self.raw.walk();
        let all = std::iter::successors(Some(self.raw), move |_| {
            if !cursor.goto_first_child() {
                while !cursor.goto_next_sibling() {
                    if !cursor.goto_parent() {
                        return None;
                    }
                }
            }
            Some(cursor.node())
        });
        all.filter(is_meaningful).map(move |raw| self.wrap(raw))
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

fn is_meaningful(node: &tree_sitter::Node) -> bool {
    node.is_named() && (node.is_error() || !node.is_extra())
}
