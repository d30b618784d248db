//! A syntax tree as one list. tree-sitter's own finds a node's parent by a search from the root, and analyses ask for
//! little else.

use std::ops::Range;
use std::sync::LazyLock;

use miette::{IntoDiagnostic, Result, miette};
use tree_sitter::{Language, Parser};

/// The grammar's names for its kinds of node and for its fields, by their numbers.
struct Names {
    kinds: Vec<String>,
    fields: Vec<String>,
}

static NAMES: LazyLock<Names> = LazyLock::new(|| {
    let go = Language::from(tree_sitter_go::LANGUAGE);
    let owned = |name: Option<&str>| name.unwrap_or_default().to_owned();
    Names {
        kinds: (0..=u16::MAX).take(go.node_kind_count()).map(|id| owned(go.node_kind_for_id(id))).collect(),
        fields: (0..=u16::MAX).take(go.field_count() + 1).map(|id| owned(go.field_name_for_id(id))).collect(),
    }
});

pub struct Tree {
    pub source: String,
    /// Each node before those inside it. Comments are left out, and so is punctuation that is no field.
    pub entries: Vec<Entry>,
}

pub struct Entry {
    bytes: Range<u32>,
    row: u32,
    /// The root is its own.
    parent: u32,
    /// The index after the last node inside it.
    end: u32,
    kind: u16,
    field: u16,
    /// It is no punctuation and no keyword.
    pub is_named: bool,
    pub has_error: bool,
}

impl Tree {
    pub fn parse(source: String) -> Result<Self> {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_go::LANGUAGE.into()).into_diagnostic()?;
        let parsed = parser.parse(&source, None).ok_or_else(|| miette!("the Go parser gave up"))?;
        let (mut cursor, mut entries, mut parent) = (parsed.walk(), Vec::<Entry>::new(), 0);
        // tree-sitter counts in 32 bits too.
        let narrow = |number: usize| number as u32;
        loop {
            let (node, field) = (cursor.node(), cursor.field_id().map_or(0, u16::from));
            let is_named = node.is_named() && (node.is_error() || !node.is_extra());
            if is_named || field != 0 {
                let index = narrow(entries.len());
                entries.push(Entry {
                    bytes: narrow(node.start_byte())..narrow(node.end_byte()),
                    row: narrow(node.start_position().row),
                    parent,
                    end: index + 1,
                    kind: node.kind_id(),
                    field,
                    is_named,
                    has_error: node.has_error(),
                });
                if cursor.goto_first_child() {
                    parent = index;
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Ok(Self { source, entries });
                }
                let end = narrow(entries.len());
                let finished = &mut entries[parent as usize];
                (finished.end, parent) = (end, finished.parent);
            }
        }
    }
}

impl Entry {
    pub fn kind(&self) -> &'static str {
        NAMES.kinds.get(usize::from(self.kind)).map_or("ERROR", String::as_str)
    }

    /// What its parent calls it, or nothing.
    pub fn field(&self) -> &'static str {
        &NAMES.fields[usize::from(self.field)]
    }

    pub fn bytes(&self) -> Range<usize> {
        self.bytes.start as usize..self.bytes.end as usize
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.row as usize + 1
    }

    pub fn parent(&self) -> usize {
        self.parent as usize
    }

    pub fn end(&self) -> usize {
        self.end as usize
    }
}
