//! The facts in force: the built-in ones, and a project's on top of them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::sync::{Arc, Mutex, PoisonError};

use include_dir::{Dir, include_dir};
use itertools::Itertools;

use super::{Fact, Statement};
use crate::spec::model::{ApiVersion, PropertyPath, Step, TypeName};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/facts");

/// Enough for most paths.
const KEY_BYTES: usize = 128;

/// The default has no facts at all.
#[derive(Default)]
pub struct Index {
    has_built_in: bool,
    /// Each with the number of its file, from 1.
    own: HashMap<TypeName, Vec<(usize, Fact)>>,
    /// The built-in facts of the types so far, whose other versions are likely to follow.
    parsed: Mutex<HashMap<TypeName, Arc<[Fact]>>>,
}

/// The facts about one version of one type.
#[derive(Default)]
pub struct Facts {
    /// The winner first.
    ranked: Vec<Fact>,
    /// Indexes into `ranked`, by [`key`].
    by_path: BTreeMap<String, Vec<usize>>,
}

impl Index {
    pub fn new(files: Vec<Vec<Fact>>) -> Self {
        let numbered =
            files.into_iter().zip(1..).flat_map(|(facts, file)| facts.into_iter().map(move |fact| (file, fact)));
        let own = numbered.into_group_map_by(|(_, fact)| fact.type_name.clone());
        Self { has_built_in: true, own, parsed: Mutex::default() }
    }

    pub fn of(&self, name: &TypeName, version: &ApiVersion) -> Facts {
        let parse = || self.built_in(name.clone(), |found| found == name).collect();
        let built_in: Arc<[Fact]> = self
            .parsed
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(name.clone())
            .or_insert_with(parse)
            .clone();
        let own = self.own.get(name).into_iter().flatten().map(|(file, fact)| (*file, fact));
        let all = built_in.iter().map(|fact| (0, fact)).chain(own);
        let ranked = (all.filter(|(_, fact)| fact.versions.contains(version)))
            .sorted_by_key(|(file, fact)| {
                (fact.source.rank(), Reverse(*file), is_dear_if_wrong(&fact.statement), fact.path.0.is_empty())
            })
            .map(|(_, fact)| fact.clone())
            .collect_vec();
        let mut by_path = BTreeMap::<_, Vec<_>>::new();
        ranked.iter().enumerate().for_each(|(index, fact)| by_path.entry(key(&fact.path)).or_default().push(index));
        Facts { ranked, by_path }
    }

    /// The facts about the types that lie under this one, at any version and in no order.
    pub fn under(&self, ancestor: &TypeName) -> Vec<Fact> {
        let is_under = |name: &TypeName| std::iter::successors(name.parent(), TypeName::parent).contains(ancestor);
        let own = self.own.iter().filter(|(name, _)| is_under(name)).flat_map(|(_, facts)| facts);
        self.built_in(TypeName::new(&format!("{ancestor}/")), is_under)
            .chain(own.map(|(_, fact)| fact.clone()))
            .collect()
    }

    fn built_in(&self, first: TypeName, is_wanted: impl Fn(&TypeName) -> bool + Copy) -> impl Iterator<Item = Fact> {
        self.has_built_in.then(|| built_in(first, is_wanted)).into_iter().flatten()
    }
}

/// The files are sorted, so the wanted lines from `first` on are found without reading the others.
fn built_in(first: TypeName, is_wanted: impl Fn(&TypeName) -> bool + Copy) -> impl Iterator<Item = Fact> {
    let type_of = |line: &[u8]| {
        TypeName::new(&String::from_utf8_lossy(line.split(|byte| *byte == b'\t').next().unwrap_or_default()))
    };
    BUILT_IN.files().flat_map(move |file| {
        let text = file.contents();
        let line_start = |at: usize| memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1);
        let (mut low, mut high) = (0, text.len());
        while low < high {
            let middle = low.midpoint(high);
            let start = line_start(middle);
            // The format's version and the comments come first.
            let is_before = start == 0 || text[start] == b'#' || type_of(&text[start..]) < first;
            (low, high) = if is_before { (middle + 1, high) } else { (low, middle) };
        }
        let lines = text[low..].split(|byte| *byte == b'\n').take_while(move |line| is_wanted(&type_of(line)));
        // A test holds that every line parses.
        lines.filter_map(|line| str::from_utf8(line).ok()?.parse().ok())
    })
}

/// Of two facts of one rank that disagree, the one that costs less if it is wrong wins.
fn is_dear_if_wrong(statement: &Statement) -> bool {
    use Statement::{CreateOnly, Filled, Secret, Setting, Shared, Unreturned};
    matches!(
        statement,
        CreateOnly(true) | Setting(true) | Secret(false) | Shared(false) | Unreturned(false) | Filled(false)
    )
}

/// Sources differ in letter case, and in whether they name a collection or its items.
fn key(path: &PropertyPath) -> String {
    let end = path.0.iter().rposition(|step| matches!(step, Step::Field(_))).map_or(0, |last| last + 1);
    let mut key = String::with_capacity(KEY_BYTES);
    key.extend(Step::written(&path.0[..end]));
    key.make_ascii_lowercase();
    key
}

impl Facts {
    /// The winner first, here and below.
    pub fn all(&self) -> &[Fact] {
        &self.ranked
    }

    /// Whether it exists as long as its parent does, if a fact says.
    pub fn is_setting(&self) -> Option<bool> {
        self.ranked
            .iter()
            .find_map(|fact| if let Statement::Setting(flag) = fact.statement { Some(flag) } else { None })
    }

    /// Those about the property at `path`, and those `within` it that are accepted, given the rest of their path.
    pub fn about(&self, path: &PropertyPath, within: impl Fn(&str, &Statement) -> bool) -> Vec<&Fact> {
        if self.ranked.is_empty() {
            return Vec::new();
        }
        let (own, within) = (key(path), &within);
        let from = self.by_path.range::<str, _>((Bound::Included(own.as_str()), Bound::Unbounded));
        let near = from.map_while(|(path, found)| Some((path.strip_prefix(&own)?, found)));
        let indexes = near.flat_map(|(rest, found)| {
            let counts = move |index: &&usize| {
                rest.is_empty() || (rest.starts_with(['.', '[']) && within(rest, &self.ranked[**index].statement))
            };
            found.iter().filter(counts)
        });
        indexes.sorted().map(|index| &self.ranked[*index]).collect()
    }
}

impl Fact {
    /// Whether it is about the property at `path`, an object around it, or the whole type.
    pub fn covers(&self, path: &PropertyPath) -> bool {
        let own = key(&self.path);
        own.is_empty()
            || key(path).strip_prefix(&own).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knowledge::facts::file;

    #[test]
    fn every_built_in_fact_parses_and_is_found() {
        let mut all = Vec::new();
        for found in BUILT_IN.files() {
            all.extend(file::read(&found.path().display().to_string(), found.contents_utf8().unwrap()).unwrap());
        }
        for (name, count) in all.iter().counts_by(|fact| &fact.type_name) {
            assert_eq!(
                built_in(name.clone(), |found| found == name).count(),
                count,
                "the lines of {name} are out of order"
            );
        }
        assert!(!all.is_empty());
    }
}
