//! Types the patched files, converts the values that don't fit, and lists what the compiler would still refuse.

use std::collections::BTreeMap;

use itertools::Itertools;
use miette::Result;
use rustc_hash::FxHashSet;

use super::counterparts::{constants, same_field};
use super::edit::{Converters, Rewrite, applied, call_with, pointed};
use super::places::{Place, Record, argument};
use super::source::{Code, Unit};
use crate::azurerm::checkout::is_sdk;
use crate::azurerm::golang::Node;
use crate::azurerm::golang::types::{Checked, Declaration, Program, Slot, Symbol, Type};
use crate::azurerm::retrofit::Patch;
use crate::azurerm::sdk::Sdk;

/// Mending a literal brings its entries to light, so there is a round for each level of nesting.
const ROUNDS: usize = 8;

/// The fields that the code gives a value, each with its struct.
type Written = FxHashSet<(Symbol, String)>;

pub fn mend(patch: &mut Patch, sdk: &Sdk, records: &BTreeMap<String, Record>) -> Result<Vec<Place>> {
    let mut pending = records.keys().sorted_by_key(|path| path.ends_with("_test.go")).cloned().collect_vec();
    let (mut converters, mut written, mut places) = (Converters::default(), Written::default(), Vec::new());
    for round in 0..=ROUNDS {
        let code = Code::new(patch, sdk)?;
        let program = Program::new(&code);
        let units: Vec<_> = pending.iter().map(|path| code.unit(path)).try_collect()?;
        let checked = units.iter().map(|unit| unit.check(&program)).collect_vec();
        written.extend(checked.iter().flat_map(writes));
        let mut texts = Vec::new();
        for (unit, checked) in units.iter().zip(&checked) {
            let record = &records[&unit.path];
            let mut rewrite = Rewrite::new(&program, unit, checked, &mut converters);
            let misfits = checked.misfits.iter().filter(|slot| !record.doubts.contains(slot.value.text()));
            misfits.filter(|_| round < ROUNDS - 1).for_each(|slot| fit(&mut rewrite, slot, &written, round == 0));
            let unused = checked.unused_imports.iter().filter(|import| !record.unused_imports.contains(import.path));
            // A conversion may bring an import back into use, so imports go last.
            if round < ROUNDS && record.is_changed(unit) && rewrite.is_empty() {
                unused.for_each(|import| rewrite.imports.remove(import.node));
            }
            match rewrite.finish()?.0.filter(|text| text != unit.file.source()) {
                Some(text) => texts.push((unit.path.clone(), text)),
                None => places.extend(leftovers(record, unit, checked)),
            }
        }
        pending = texts.iter().map(|(path, _)| path.clone()).collect();
        texts.into_iter().for_each(|(path, text)| patch.set(path, text));
    }
    Ok(places.into_iter().sorted().dedup().collect())
}

fn writes(checked: &Checked) -> Vec<(Symbol, String)> {
    let is_written = |node: Node| {
        let assignment = node.ancestors().find(|it| it.is("assignment_statement"));
        node.is("keyed_element")
            || assignment.and_then(|it| it.field("left")).is_some_and(|it| it.range().contains(&node.range().start))
    };
    let fields = checked.selections.iter().filter(|it| is_sdk(&it.owner.package) && is_written(it.node));
    fields.map(|selection| (selection.owner.clone(), selection.member.name.clone())).collect()
}

/// The places that were found while translating, and the errors that none of them explains.
fn leftovers(record: &Record, unit: &Unit, checked: &Checked) -> Vec<Place> {
    let mut places = record.places(unit.file.source());
    for (node, error) in checked.errors.iter().filter(|(node, _)| !record.doubts.contains(node.text())) {
        if !places.iter().any(|place| place.undecided && place.line == node.line()) {
            let about = argument(checked, *node).map(|name| format!(", in the code for `{name}`")).unwrap_or_default();
            places.push(Place {
                file: unit.path.clone(),
                line: node.line(),
                undecided: true,
                message: format!("{error}{about}"),
            });
        }
    }
    places
}

fn fit<'a>(rewrite: &mut Rewrite<'a>, Slot { value, wanted }: &Slot<'a>, written: &Written, is_first: bool) {
    let found = rewrite.checked.type_of(*value);
    if retarget(rewrite, *value, wanted).is_some() || (is_first && call_twin(rewrite, *value, found, wanted).is_some())
    {
        return;
    }
    // Nothing that the code sets may be lost on its way to Azure. Of a reply, the code took no more before.
    let is_reply = rewrite.checked.selection(value.bare()).is_some_and(|it| is_sdk(&it.owner.package))
        && wanted.core().symbol().is_some_and(|it| !is_sdk(&it.package));
    let loss = |owner: &Symbol, field: &str| {
        is_reply || (is_sdk(&owner.package) && !written.contains(&(owner.clone(), field.to_owned())))
    };
    if rewrite.can_convert(found, wanted, &loss, &[]) {
        rewrite.refit(*value, found, wanted);
    }
}

/// Changes the type that a literal, a conversion or a constant names.
fn retarget<'a>(rewrite: &mut Rewrite<'a>, value: Node<'a>, wanted: &Type) -> Option<()> {
    let (program, checked) = (rewrite.program, rewrite.checked);
    let found = checked.type_of(value);
    let (old, new) = (found.core().symbol()?, wanted.core().symbol()?);
    if old == new || !is_sdk(&old.package) {
        return None;
    }
    let inner = pointed(checked, value).unwrap_or(value);
    let name_in = |node: Node<'a>| node.descendants().find(|node| checked.symbol(*node) == Some(old));
    if let Some(Declaration::Value(_, Some(text))) = checked.symbol(inner).and_then(|it| program.get(it)) {
        let (constant, _) = constants(program, new).into_iter().find(|(_, other)| *other == text)?;
        let name = rewrite.name(&constant);
        rewrite.replace(inner, name);
        return Some(());
    }
    let named = if inner.is("composite_literal") {
        let fields = program.fields(wanted.core()).unwrap_or_default();
        let literals = checked.selections.iter().filter(|it| it.owner == *old && it.node.is("keyed_element"));
        let entries = literals.filter(|it| inner.range().contains(&it.node.range().start));
        let renamed: Vec<_> =
            entries.map(|it| Some((it.name, same_field(&it.member, &fields)?))).collect::<Option<_>>()?;
        renamed.into_iter().for_each(|(key, field)| rewrite.replace(key, &field.name));
        name_in(inner.field("type")?)?
    } else {
        program.class(wanted.core())?;
        // The type is the callee of a conversion, or the type argument of `pointer.ToEnum`.
        let converts = |node: Node<'a>| {
            name_in(node)
                .filter(|it| applied(node).is_some_and(|(_, argument)| it.range().end <= argument.range().start))
        };
        converts(inner).or_else(|| converts(value))?
    };
    let name = rewrite.name(new);
    rewrite.replace(named, name);
    Some(())
}

/// Where a library has a function for each of two types of the same shape, as for identities, calls the other one.
fn call_twin<'a>(rewrite: &mut Rewrite<'a>, value: Node<'a>, found: &Type, wanted: &Type) -> Option<()> {
    let (program, checked) = (rewrite.program, rewrite.checked);
    let names = |of: &Type| Some(program.fields(of)?.iter().map(|field| field.name.clone()).collect_vec());
    (names(found)? == names(wanted)?).then_some(())?;
    let source = checked.origin(value.bare()).unwrap_or(value);
    [(call_with(value), wanted, found), (Some(source), found, wanted)].into_iter().find_map(|(call, old, new)| {
        let (callee, (old, new)) = (call?.call()?.0, old.symbol().zip(new.symbol())?);
        let own = checked.symbol(callee).filter(|it| it.package == old.package && it.name.contains(&old.name))?;
        let twin = Symbol { package: new.package.clone(), name: own.name.replace(&old.name, &new.name) };
        let (Declaration::Function(a), Declaration::Function(b)) = (program.get(own)?, program.get(&twin)?) else {
            return None;
        };
        (a.parameters == b.parameters || a.results == b.results).then_some(())?;
        let name = rewrite.name(&twin);
        rewrite.replace(callee, name);
        Some(())
    })
}
