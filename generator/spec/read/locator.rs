//! Finds the line of a place in a spec. Reading keeps no positions, since few are ever asked for.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use arcstr::ArcStr;
use compact_str::{CompactString, ToCompactString};
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::json::{Json, Parsed};
use super::tree::Tree;
use crate::spec::model::{Enum, Origin};

/// Files are large, and places are asked for file by file.
const FILES_KEPT: usize = 32;

type Spans = FxHashMap<CompactString, Range<usize>>;

pub struct Locator<'a> {
    tree: &'a Tree,
    files: Mutex<FxHashMap<ArcStr, Arc<Outline>>>,
}

impl<'a> Locator<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        Self { tree, files: Mutex::default() }
    }

    /// Counted from 1. A place that doesn't exist gets the line of its nearest ancestor.
    pub fn line(&self, origin: &Origin) -> usize {
        self.outline(origin).line(origin)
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
        self.outline(origin).value(origin)
    }

    fn outline(&self, origin: &Origin) -> Arc<Outline> {
        let files = || self.files.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = files().get(&origin.file) {
            return known.clone();
        }
        let outline = Arc::new(Outline::new(self.tree.read_named(&origin.file).unwrap_or_default()));
        let mut files = files();
        if files.len() >= FILES_KEPT {
            files.clear();
        }
        files.insert(origin.file.clone(), outline.clone());
        outline
    }
}

/// A file's text, and its tokens if it is JSON.
struct Outline {
    text: String,
    line_ends: Vec<usize>,
    parsed: Option<(Parsed, usize)>,
}

impl Outline {
    fn new(text: String) -> Self {
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let mut bytes = Vec::with_capacity(text.len() + simd_json::INPUT_PADDING);
        bytes.extend_from_slice(text.as_bytes());
        Self { parsed: Parsed::with_start(bytes).ok(), text, line_ends }
    }

    fn value(&self, origin: &Origin) -> Option<Value> {
        let found = origin.tokens().try_fold(self.parsed.as_ref()?.0.root(), |value, token| {
            value.get(&token).or_else(|| value.items().nth(token.parse().ok()?))
        });
        found.map(Json::to_value)
    }

    /// Where a member's name or an item starts, or else the nearest ancestor's that exists.
    fn offset(&self, origin: &Origin) -> Option<usize> {
        let (parsed, start) = self.parsed.as_ref()?;
        let (mut value, mut offset) = (parsed.root(), None);
        let mut is_named = false;
        for token in origin.tokens() {
            if let Some((name, member)) = value.entries().find(|(name, _)| *name == token) {
                (value, offset, is_named) = (member, Some(name.as_ptr().addr() - start - 1), true);
            } else if let Some(item) = token.parse().ok().and_then(|index| value.items().nth(index)) {
                // Only strings tell where they are, so a list is read again.
                let list = self.value_at(offset.unwrap_or(0), is_named)?;
                (value, offset, is_named) = (item, Some(member_spans(&self.text, list).get(&*token)?.start), false);
            } else {
                break;
            }
        }
        offset
    }

    /// The span of the value that starts at an offset, or that follows the name which does.
    fn value_at(&self, offset: usize, is_named: bool) -> Option<Range<usize>> {
        let first = Deserializer::from_str(self.text.get(offset..)?).into_iter::<&RawValue>().next()?.ok()?;
        let span = span_of(&self.text, first);
        if is_named { self.value_at(span.end + self.text[span.end..].find(':')? + 1, false) } else { Some(span) }
    }

    fn line(&self, origin: &Origin) -> usize {
        let offset = self.offset(origin).unwrap_or(0);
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
    members.into_iter().map(|(name, member)| (name, span_of(text, member))).collect()
}

fn span_of(text: &str, value: &RawValue) -> Range<usize> {
    let start = value.get().as_ptr().addr() - text.as_ptr().addr();
    start..start + value.get().len()
}
