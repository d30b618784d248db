//! Edits to a service's files, which are checked before they count.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use super::Refusal;
use super::job::Job;
use super::refusal::Line;
use super::service::{Service, Source, Spot};
use crate::azurerm::emit::imports::{self, Import};
use crate::azurerm::golang::ast::{Code, Printed, Stmt};
use crate::azurerm::golang::{Edit, File, Function, Node, apply, is_variable_at};

#[derive(Default)]
pub struct Edits<'a> {
    edits: Vec<(&'a Source, Edit)>,
    /// The folder and the name of each new function and type.
    declared: Vec<(&'a str, String)>,
}

impl<'a> Edits<'a> {
    /// Making an edit twice changes nothing.
    pub fn push(&mut self, source: &'a Source, edit: Edit) {
        if !self.edits.iter().any(|(other, made)| other.path == source.path && *made == edit) {
            self.edits.push((source, edit));
        }
    }

    /// Puts in statements with a blank line below them, and above them unless one is there.
    pub fn paragraph_before(&mut self, next: Spot<'a>, statements: &Code) {
        let touches = next.node.earlier_statements().last().is_some_and(|previous| is_adjacent(previous, next.node));
        let paragraph = Printed::from(statements).blank_below();
        self.push(next.source, Edit::before(next.node, if touches { paragraph.blank_above() } else { paragraph }));
    }

    /// Puts in statements after another. One line joins a run of single lines, and the rest are set apart.
    pub fn after(&mut self, previous: Spot<'a>, statements: &Code) {
        let mut printed = Printed::from(statements);
        if printed.text.trim_end().contains('\n') || previous.node.text().contains('\n') {
            let next =
                previous.node.parent().and_then(|list| list.children().skip_while(|it| *it != previous.node).nth(1));
            let touches = next.is_some_and(|next| is_adjacent(previous.node, next));
            printed = if touches { printed.blank_below() } else { printed }.blank_above();
        }
        self.push(previous.source, Edit::after(previous.node, printed));
    }

    /// Adds functions at the end of a file, unless they were added to its package.
    pub fn declare(&mut self, source: &'a Source, functions: Code) {
        let new = self.undeclared(source, functions);
        if let Some(file) = source.file().filter(|_| !new.is_empty()) {
            let printed = Printed::from(&new);
            self.push(source, Edit::declare(file, Printed { text: unhide(&printed.text, source), ..printed }));
        }
    }

    /// The same for types, which go after another's declaration.
    pub fn declare_after(&mut self, other: Spot<'a>, types: Code) {
        let new = self.undeclared(other.source, types);
        if !new.is_empty() {
            self.push(other.source, Edit::after(other.declaration().node, Printed::from(&new).blank_above()));
        }
    }

    /// Takes out a function, whose name is then free.
    pub fn remove_function(&mut self, source: &'a Source, function: Function) {
        self.declared.retain(|(folder, name)| (*folder, name.as_str()) != (source.folder(), function.name));
        self.push(source, Edit::remove_declaration(function.node));
    }

    fn undeclared(&mut self, source: &'a Source, declarations: Code) -> Code {
        let new = declarations.0.into_iter().filter(|declaration| {
            let name = match declaration {
                Stmt::Func(function) => &function.name,
                Stmt::Struct(name, _) => name,
                _ => return false,
            };
            let key = (source.folder(), name.clone());
            let is_new = !self.declared.contains(&key);
            self.declared.push(key);
            is_new
        });
        Code::paragraphs(new.collect_vec())
    }

    /// The edited files, with their imports put right. Fails on what would not compile for a clash of names.
    pub fn finish(self, job: &Job) -> Result<BTreeMap<String, String>, Refusal> {
        if let Some((folder, name)) = self.declared.iter().find(|(folder, name)| is_taken(job.service, folder, name)) {
            return Err(Refusal::NameTaken { folder: (*folder).to_owned(), name: name.clone() });
        }
        let by_file = self.edits.into_iter().into_group_map_by(|(source, _)| &source.path);
        let files = by_file.into_iter().sorted_by_key(|(path, _)| *path).map(|(path, edits)| {
            let (source, unparsable) = (edits[0].0, || Refusal::Syntax(path.clone()));
            let original = source.file().ok_or_else(unparsable)?;
            let edits = edits.into_iter().map(|(_, edit)| edit).collect_vec();
            let sdk = job.sdk.packages().map(|id| job.package_of(id, source).import).collect_vec();
            let needed = needed_imports(path, original, &edits, &sdk)?;
            let text =
                imports::adjust(original, apply(original.source(), edits), &needed).map_err(Refusal::Unreadable)?;
            let file = File::parse(text).ok().filter(|file| file.first_error().is_none()).ok_or_else(unparsable)?;
            Ok((path.clone(), file.source().to_owned()))
        });
        files.collect()
    }
}

/// Renames the slices of our functions where a file imports a package of their name.
pub fn unhide(functions: &str, source: &Source) -> String {
    static SLICE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"([^\w".])(inputs|outputs|blocks|items)([^\w".])"#).expect("valid"));
    let rename = |found: &Captures| match source.import(&found[2]) {
        Some(_) => format!("{}{}List{}", &found[1], found[2].trim_end_matches('s'), &found[3]),
        None => found[0].to_owned(),
    };
    // Two matches can't share the character between them.
    SLICE.replace_all(&SLICE.replace_all(functions, rename), rename).into_owned()
}

fn is_adjacent(first: Node, second: Node) -> bool {
    first.line() + first.text().trim_end().matches('\n').count() + 1 == second.line()
}

fn is_taken(service: &Service<'_>, folder: &str, name: &str) -> bool {
    service.function(folder, None, name).is_some() || service.definition(folder, name).is_some()
}

/// The packages that the edits name. Fails if a variable or another import has such a name where it is needed.
fn needed_imports(path: &str, file: &File, edits: &[Edit], sdk: &[Import]) -> Result<Vec<Import>, Refusal> {
    // The provider's own `validation` only hands on the plugin SDK's.
    let is_same = |a: &str, b: &str| a == b || [a, b].iter().all(|path| path.ends_with("/validation"));
    let mut needed = Vec::new();
    for edit in edits {
        let names = edit.packages().iter().map(String::as_str).collect();
        for import in imports::resolve(&names, sdk) {
            let is_another =
                file.imports().any(|other| other.name == import.name && !is_same(other.path, &import.path));
            if is_another || is_variable_at(file.root(), edit.offset(), &import.name) {
                let at = Line { file: path.to_owned(), number: file.source()[..edit.offset()].split('\n').count() };
                return Err(Refusal::PackageHidden { at, name: import.name, package: import.path });
            }
            needed.push(import);
        }
    }
    Ok(needed.into_iter().sorted().dedup().collect())
}
