//! What a move leaves to a maintainer, by file and line.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use itertools::Itertools;
use similar::{DiffOp, TextDiff};

use super::source::Unit;
use crate::azurerm::golang::Node;
use crate::azurerm::golang::types::Checked;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: String,
    pub line: usize,
    /// The patch is not ready until someone has changed this line. Otherwise it is only worth a look.
    pub undecided: bool,
    pub message: String,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.message)
    }
}

/// A file as it was before any move, and the places found in it.
pub struct Record {
    text: String,
    /// What the checker had against it even then is a limit of the checker's, or none of the move's business.
    pub doubts: BTreeSet<String>,
    pub unused_imports: BTreeSet<String>,
    /// With the text whose lines they count.
    places: Vec<(String, Vec<Place>)>,
}

impl Record {
    pub fn new(unit: &Unit, checked: &Checked) -> Self {
        Self {
            text: unit.file.source().to_owned(),
            doubts: checked.errors.iter().map(|(node, _)| node.text().to_owned()).collect(),
            unused_imports: checked.unused_imports.iter().map(|import| import.path.to_owned()).collect(),
            places: Vec::new(),
        }
    }

    pub fn add(&mut self, unit: &Unit, places: Vec<Place>) {
        self.places.extend((!places.is_empty()).then(|| (unit.file.source().to_owned(), places)));
    }

    pub fn is_changed(&self, unit: &Unit) -> bool {
        self.text != unit.file.source()
    }

    /// The places, by the lines of the file as it is now.
    pub fn places(&self, now: &str) -> Vec<Place> {
        self.places.iter().flat_map(|(then, places)| follow(then, now, places)).collect()
    }
}

/// Finds each place's line again in an edited text.
pub fn follow(then: &str, now: &str, places: &[Place]) -> Vec<Place> {
    let diff = TextDiff::from_lines(then, now);
    let (before, after) = (then.lines().collect_vec(), now.lines().collect_vec());
    let moved = |line: usize| match diff.ops().iter().find(|op| op.old_range().contains(&line)) {
        Some(DiffOp::Equal { old_index, new_index, .. }) => line - old_index + new_index,
        Some(op) => {
            let shared = |at: usize| before[line].chars().zip(after[at].chars()).take_while(|(a, b)| a == b).count();
            let distance = |at: &usize| (Reverse(shared(*at)), strsim::levenshtein(before[line], after[*at]));
            op.new_range().min_by_key(distance).unwrap_or(op.new_range().start)
        }
        None => line,
    };
    places.iter().map(|place| Place { line: moved(place.line - 1) + 1, ..place.clone() }).collect()
}

/// The Terraform argument that the code around a node works with.
pub fn argument(checked: &Checked, node: Node) -> Option<String> {
    let is_unit = |it: &Node| it.is("keyed_element") || it.parent().is_some_and(|it| it.is("statement_list"));
    let unit = node.ancestors().find(is_unit)?;
    let header = unit.ancestors().skip(1).find(|it| it.is("if_statement")).filter(|_| !unit.is("keyed_element"));
    let header = header.into_iter().flat_map(|it| [it.field("initializer"), it.field("condition")]).flatten();
    let schema = unit.ancestors().filter_map(|it| it.entry()?.0.string()).next().map(str::to_owned);
    std::iter::once(unit).chain(header).find_map(|part| argument_in(checked, part, 2)).or(schema)
}

fn argument_in(checked: &Checked, part: Node, depth: usize) -> Option<String> {
    let direct = part.descendants().find_map(|node| {
        let getter = node.call().and_then(|(callee, arguments)| {
            let name = callee.selector()?.1;
            matches!(name, "Get" | "GetOk" | "GetOkExists" | "Set" | "HasChange")
                .then(|| arguments.first()?.string())?
        });
        let key = || node.field("index").or(node.entry().map(|(key, _)| key))?.string();
        let field = || checked.selection(node)?.member.tag("tfschema");
        getter.or_else(key).or_else(field).map(str::to_owned)
    });
    // What a field is taken from is the request or the reply, and no argument.
    let values = part.descendants().filter(|node| node.parent().is_some_and(|it| it.selector().is_none()));
    let mut origins =
        values.filter_map(|node| checked.origin(node)).filter(|origin| !origin.bare().is("composite_literal"));
    direct.or_else(|| origins.find_map(|origin| argument_in(checked, origin, depth.checked_sub(1)?)))
}
