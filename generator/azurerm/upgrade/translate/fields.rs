//! The fields of the SDK's structs: their new names, and the values that go into them and come out.

use itertools::Itertools;

use super::Translator;
use crate::azurerm::golang::Node;
use crate::azurerm::golang::types::{Field, Selection, Symbol, Type};
use crate::azurerm::upgrade::counterparts::same_field;
use crate::azurerm::upgrade::operations::is_legacy;

/// The value that an entry or an assignment gives a field. `Some(None)` if it is one of a call's several results.
fn written(node: Node<'_>) -> Option<Option<Node<'_>>> {
    if let Some((_, value)) = node.entry() {
        return Some(Some(value));
    }
    let statement = node.parent()?.parent().filter(|it| it.is("assignment_statement"))?;
    let [left, right] =
        ["left", "right"].map(|side| statement.field(side).into_iter().flat_map(Node::children).collect_vec());
    let at = left.iter().position(|target| target.range() == node.range())?;
    Some(right.get(at).copied().filter(|_| left.len() == right.len()))
}

impl<'a> Translator<'_, 'a> {
    pub(super) fn field(&mut self, selection: &Selection<'a>) {
        let Selection { node, name, owner, member, through, .. } = selection;
        if !self.new.moves(owner) || (is_legacy(&owner.package) && member.name == "Response") {
            return;
        }
        // A struct that is gone is listed where the code names it, or calls for it.
        let Some(new_owner) = self.new_owner(*node, owner) else { return };
        if let (Type::Slice(_), Some(list), "Value") = (&new_owner, node.field("operand"), member.name.as_str()) {
            // `list != nil && list.Value != nil` would say the same twice.
            let test = node.parent().filter(|test| test.text().ends_with("= nil"));
            let earlier = test.and_then(|test| Some((test.parent()?, test.parent()?.field("left")?, test)));
            if let Some((both, first, _)) =
                earlier.filter(|(_, first, test)| first.text().ends_with(&test.text().replace(".Value ", " ")))
            {
                return self.edit.unwrap(both, first);
            }
            self.edit.unwrap(*node, list);
            let is = if self.edit.checked.type_of(list).is_pointer() { new_owner.clone().pointer() } else { new_owner };
            let was = member.of.with_core(is.core());
            self.change(*node, was).is = Some(is);
            return;
        }
        let Some(new) = self.new.field_in(owner, member, &new_owner) else {
            return self.gone(selection, &new_owner);
        };
        // The older SDKs embed `properties`.
        let steps = through.iter().filter_map(|(outer, step)| self.new.field_in(outer, step, self.new.of(outer)?));
        let path = steps.filter(|step| !step.embedded).map(|step| step.name).chain([new.name.clone()]).join(".");
        self.edit.replace(*name, path);
        if new.embedded || (new.tags.is_empty() && owner.name.ends_with("Client")) {
            return;
        }

        let was = self.renamed(&member.of, &new.of);
        if self.edit.program.identical(&was, &new.of) {
            return;
        }
        let value = written(*node);
        let (from, to) = if value.is_some() { (&was, &new.of) } else { (&new.of, &was) };
        let was_whole = self.edit.program.class(was.pointee()) == Some("number") && value.is_none();
        let is_convertible = self.edit.can_convert(from, to, &|_, _| false, &[])
            || (was_whole && self.edit.program.class(new.of.pointee()) == Some("number"));
        let is_open =
            |of: &Type| matches!(self.edit.program.underlying(of.core()), Type::Interface(all) if all.is_empty());
        if !is_convertible || is_open(&was) != is_open(&new.of) || matches!(value, Some(None)) {
            let user = self.edit.argument(*node).unwrap_or_else(|| "it".to_owned());
            let program = self.edit.program;
            let plain = |of: &Type| {
                if program.class(of.core()).is_some() {
                    of.with_core(&program.underlying(of.core()))
                } else {
                    of.clone()
                }
            };
            let message = format!(
                "`{}` was a `{}` and is a `{}`, so the code for {user} has to change",
                new.name,
                plain(&member.of),
                plain(&new.of)
            );
            return self.edit.undecided(*name, message);
        }
        match value.flatten() {
            None => self.change(*node, was).is = Some(new.of),
            Some(value) => {
                let change = self.change(value, was);
                (change.wanted, change.omits_empty) = (Some(new.of), member.tags.contains("omitempty"));
            }
        }
    }

    /// One old type may have several counterparts. A field that leads to it tells which.
    fn new_owner(&self, node: Node, owner: &Symbol) -> Option<Type> {
        let checked = self.edit.checked;
        let all = self.new.all_of(owner);
        let holder = node.field("operand").filter(|_| all.len() > 1).and_then(|operand| {
            let operand = checked.origin(operand.bare()).unwrap_or(operand);
            let outer = checked.selection(operand.bare())?;
            self.new.field_in(&outer.owner, &outer.member, &self.new_owner(outer.node, &outer.owner)?)
        });
        holder
            .map(|field| field.of.core().clone())
            .filter(|of| all.contains(of))
            .or_else(|| self.new.of(owner).cloned())
    }

    /// An old type under the new names. Where two structs differ, the values are converted once all are known.
    fn renamed(&self, old: &Type, new: &Type) -> Type {
        let program = self.edit.program;
        let is_paired = old.core().symbol().is_some_and(|symbol| self.new.all_of(symbol).contains(new.pointee()));
        let are_structs = program.fields(old.core()).is_some() && program.fields(new.core()).is_some();
        match old.core().symbol() {
            _ if is_paired && !matches!(old.pointee(), Type::Slice(_) | Type::Map(..)) => old.with_core(new.pointee()),
            Some(symbol) if are_structs || self.new.all_of(symbol).contains(new.core()) => old.with_core(new.core()),
            Some(symbol) => self.new.of(symbol).map_or_else(|| old.clone(), |of| old.with_core(of)),
            None => old.clone(),
        }
    }

    fn gone(&mut self, Selection { node, name, owner, member, .. }: &Selection<'a>, new_owner: &Type) {
        let property = member.tag("json").unwrap_or(&member.name);
        let version = &self.new.route.version;
        let cost = match (self.edit.argument(*node), written(*node).is_some()) {
            (Some(argument), true) => format!("{argument} can't be sent: users who set it would lose it"),
            (Some(argument), false) => format!("{argument} can't be read back: it would be empty in users' states"),
            (None, true) => "what this sets can't be sent".to_owned(),
            (None, false) => "this can't be read".to_owned(),
        };
        let hint = self.successor(owner, member, new_owner).map(|it| format!(". It may be `{it}` now"));
        let hint = hint.unwrap_or_default();
        self.edit.undecided(*name, format!("`{}` has no `{property}` in {version}, so {cost}{hint}", owner.name));
    }

    /// The same field one level down, or a new one with a similar name.
    fn successor(&self, owner: &Symbol, field: &Field, new: &Type) -> Option<String> {
        let program = self.edit.program;
        let (before, after) = (program.fields(&Type::Named(owner.clone()))?, program.fields(new)?);
        let nested = after
            .iter()
            .find_map(|outer| Some(format!("{}.{}", outer.name, same_field(field, &program.fields(&outer.of)?)?.name)));
        let likeness = |other: &&Field| (strsim::sorensen_dice(&other.name, &field.name) * 100.0) as u32;
        let added = after.iter().filter(|other| same_field(other, &before).is_none() && likeness(other) > 50);
        nested.or_else(|| added.max_by_key(likeness).map(|other| other.name.clone()))
    }

    /// Notes the fields that a literal leaves out, and that requests now always have.
    pub(super) fn required_fields(&mut self, literal: Node<'a>) {
        let (program, of) = (self.edit.program, self.edit.checked.type_of(literal));
        let new = of.symbol().and_then(|old| program.fields(self.new.of(old)?));
        let Some((before, after)) = program.fields(of).zip(new) else { return };
        let is_required = |field: &Field| field.tag("json").is_some() && !field.tags.contains("omitempty");
        for field in after.iter().filter(|field| is_required(field) && !field.of.is_pointer()) {
            let former = same_field(field, &before);
            let selections = &self.edit.checked.selections;
            let is_set = |former: &Field| {
                selections
                    .iter()
                    .any(|it| Some(&it.owner) == of.symbol() && it.member == *former && written(it.node).is_some())
            };
            if former.is_none_or(|former| !is_required(former) && !is_set(former)) {
                let (property, version) = (field.tag("json").unwrap_or_default(), &self.new.route.version);
                let message = format!("{version} requires `{property}`, which this leaves empty");
                match program.class(&field.of) {
                    Some(_) => self.edit.undecided(literal, message + ": Azure may refuse every such request"),
                    None => self.edit.note(literal, message),
                }
            }
        }
    }
}
