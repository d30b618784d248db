//! Finds the line of a place in a spec. Reading keeps no positions, since few are ever asked for.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use arcstr::ArcStr;
use compact_str::{CompactString, ToCompactString};
use rustc_hash::FxHashMap;
use serde_json::Value;
use serde_json::value::RawValue;

use super::tree::Tree;
use crate::spec::model::{Enum, Origin};

/// Files are large, and places are asked for file by file.
const FILES_KEPT: usize = 64;

type Spans = FxHashMap<CompactString, Range<usize>>;

pub struct Locator<'a> {
    tree: &'a Tree,
    files: Mutex<FxHashMap<ArcStr, Arc<Mutex<Outline>>>>,
}

impl<'a> Locator<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        Self { tree, files: Mutex::default() }
    }

    /// Counted from 1. A place that doesn't exist gets the line of its nearest ancestor.
    pub fn line(&self, origin: &Origin) -> usize {
        self.with_outline(origin, |outline| outline.line(origin))
    }

    /// Whether a keyword beside a property marks it as deprecated.
    pub fn is_deprecated(&self, property: &Origin) -> bool {
        let marks = ["deprecated", "x-deprecated"].into_iter().filter_map(|mark| self.value(&property.child(mark)));
        marks.into_iter().any(|mark| mark != false)
    }

    /// What `x-ms-enum` says of one value.
    pub fn description_of(&self, enumeration: &Enum, value: &str) -> Option<String> {
        let values = self.value(&enumeration.origin.descendant(&["x-ms-enum", "values"]))?;
        let entry = values.as_array()?.iter().find(|entry| entry["value"] == value)?;
        entry["description"].as_str().map(str::to_owned)
    }

    fn value(&self, origin: &Origin) -> Option<Value> {
        self.with_outline(origin, |outline| {
            let span = outline.span(origin).ok()?;
            serde_json::from_str(&outline.text[span]).ok()
        })
    }

    fn with_outline<T>(&self, origin: &Origin, look: impl FnOnce(&mut Outline) -> T) -> T {
        let outline = {
            let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
            if files.len() >= FILES_KEPT && !files.contains_key(&origin.file) {
                files.clear();
            }
            let read = || Outline::new(self.tree.read_named(&origin.file).unwrap_or_default());
            files.entry(origin.file.clone()).or_insert_with(|| Arc::new(Mutex::new(read()))).clone()
        };
        look(&mut outline.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// A file's text, with the members of those values that have been looked into.
struct Outline {
    text: String,
    line_ends: Vec<usize>,
    /// By a value's offset, the spans of its members.
    members: FxHashMap<usize, Spans>,
}

impl Outline {
    fn new(text: String) -> Self {
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Self { text, line_ends, members: FxHashMap::default() }
    }

    /// The error is the span of the nearest ancestor that exists.
    fn span(&mut self, origin: &Origin) -> Result<Range<usize>, Range<usize>> {
        let mut span = 0..self.text.len();
        for token in origin.tokens() {
            let members = self.members.entry(span.start).or_insert_with(|| member_spans(&self.text, span.clone()));
            span = members.get(&*token).cloned().ok_or(span)?;
        }
        Ok(span)
    }

    fn line(&mut self, origin: &Origin) -> usize {
        let (Ok(span) | Err(span)) = self.span(origin);
        // A member's line is that of its name, which its value need not share.
        let before = self.text[..span.start].trim_end();
        let offset = before.strip_suffix(':').map_or(span.start, |name| name.trim_end().len());
        1 + self.line_ends.partition_point(|end| *end < offset)
    }
}

/// Where each member or item of the JSON value at `span` is written.
pub(super) fn member_spans(text: &str, span: Range<usize>) -> Spans {
    let value = &text[span];
    let members: FxHashMap<CompactString, &RawValue> = if value.trim_start().starts_with('[') {
        let items: Vec<&RawValue> = serde_json::from_str(value).unwrap_or_default();
        items.into_iter().enumerate().map(|(index, item)| (index.to_compact_string(), item)).collect()
    } else {
        serde_json::from_str(value).unwrap_or_default()
    };
    let spans = members.into_iter().map(|(name, member)| {
        let start = member.get().as_ptr().addr() - text.as_ptr().addr();
        (name, start..start + member.get().len())
    });
    spans.collect()
}
