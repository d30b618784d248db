//! Keeps the meaning of code around a field that has become a pointer, or has ceased to be one.

use super::{Change, Translator};
use crate::azurerm::golang::Node;
use crate::azurerm::golang::types::{Checked, Type};
use crate::azurerm::upgrade::edit::{POINTER, applied, call_with, pointed, statement_of};
use crate::azurerm::upgrade::operations::is_legacy;

/// The outermost of the selections and indexings that start with a node.
fn chain(node: Node<'_>) -> Node<'_> {
    let outer = |inner: &Node<'_>| {
        let is_operand = |it: &Node| it.field("operand").is_some_and(|operand| operand.range() == inner.range());
        inner
            .parent()
            .filter(|it| matches!(it.kind(), "selector_expression" | "index_expression") && is_operand(it))
            .map(|it| it.range())
    };
    node.ancestors().find(|it| outer(it).is_none()).unwrap_or(node)
}

fn under(node: Node<'_>, operator: char) -> Option<Node<'_>> {
    node.parent().filter(|parent| parent.is("unary_expression") && parent.text().starts_with(operator))
}

/// Whether something is stored in the node or in a part of it, or may be, by a method or through a pointer.
fn is_stored_in(checked: &Checked, node: Node) -> bool {
    let whole = chain(node);
    if checked.selection(whole).is_some_and(|selection| selection.is_method) {
        return true;
    }
    let left = whole
        .parent()
        .and_then(Node::parent)
        .filter(|it| it.is("assignment_statement"))
        .and_then(|it| it.field("left"));
    under(whole, '&').is_some() || left.is_some_and(|left| left.range().contains(&whole.range().start))
}

impl<'a> Translator<'_, 'a> {
    pub(super) fn adapt(&mut self) {
        let changes = std::mem::take(&mut self.changes);
        for change in changes.values() {
            let Change { node, was, .. } = change;
            // The value may be on its way into another field that has changed.
            let is_passed_on = |it: Node| changes.values().any(|other| other.node.range() == it.range());
            match (&change.is, &change.wanted) {
                (is, Some(wanted)) => self.write(change, is.as_ref().unwrap_or(was), wanted),
                (Some(is), None) if is.is_pointer() && !was.is_pointer() && is_stored_in(self.edit.checked, *node) => {
                    self.store(*node, is)
                }
                (Some(is), None) if was.is_pointer() && !is.is_pointer() => self.unpoint(*node, is, was, &is_passed_on),
                (Some(is), None) => self.read(*node, is, was, &is_passed_on),
                (None, None) => {}
            }
        }
    }

    fn write(&mut self, change: &Change<'a>, is: &Type, wanted: &Type) {
        let (node, program, checked) = (change.node, self.edit.program, self.edit.checked);
        let user = self.edit.argument(node).unwrap_or_else(|| "this".to_owned());
        let version = &self.new.route.version;
        if node.is("nil") {
            if !program.assignable(&Type::Nil, wanted) {
                self.edit.undecided(node, format!("{version} requires this field, so {user} can't leave it out"));
            }
            return;
        }
        if is.is_pointer() && !wanted.is_pointer() && pointed(checked, node).is_none() {
            self.edit.note(node, format!("{version} requires this field, so where {user} is nil it is now sent empty"));
        }
        let is_constant = checked.symbol(node).is_some() || node.string().is_some();
        if change.omits_empty && !is_constant && wanted.is_pointer() && program.class(is) == Some("string") {
            self.edit.refit(node, is, wanted.pointee());
            let function = self.edit.pointer_or_nil(wanted.pointee());
            return self.edit.wrap(node, function + "(", ")");
        }
        self.edit.refit(node, is, wanted);
    }

    /// Gives the code around a field the type that it had.
    fn read(&mut self, node: Node<'a>, is: &Type, was: &Type, is_passed_on: &dyn Fn(Node) -> bool) {
        if is.is_pointer() && was.is_pointer() {
            if self.nil_test(node).is_some() || self.is_set_in_state(node) {
                return;
            }
            if let Some(value) = self.dereference(node).filter(|value| !is_passed_on(*value)) {
                let (before, after) = self.edit.conversion(is.pointee(), was.pointee());
                return self.edit.wrap(value, before, after);
            }
        }
        // Such as `string(props.Kind)`, which converts anyway.
        let outer = call_with(node).filter(|call| call.field("function").is_some_and(|it| it.text() == "string"));
        let (before, after) = self.edit.conversion(is, if outer.is_some() { is.pointee() } else { was });
        self.edit.wrap(node, before, after);
    }

    fn is_set_in_state(&self, node: Node) -> bool {
        let call = call_with(node).and_then(Node::call);
        call.is_some_and(|(callee, all)| {
            callee.selector().is_some_and(|(_, it)| it == "Set") && all[0].string().is_some()
        })
    }

    /// `*node` or `pointer.From(node)`.
    fn dereference(&self, node: Node<'a>) -> Option<Node<'a>> {
        let is_from = |call: &Node| {
            let function = applied(*call).and_then(|(callee, _)| self.edit.checked.symbol(callee));
            function.is_some_and(|function| function.package == POINTER && function.name == "From")
        };
        under(node, '*').or(call_with(node).filter(is_from))
    }

    /// The comparison of a node with nil.
    fn nil_test(&self, node: Node<'a>) -> Option<Node<'a>> {
        node.parent().filter(|it| it.is("binary_expression") && it.field("right").is_some_and(|right| right.is("nil")))
    }

    /// Makes sure that a new pointer points somewhere before the code stores through it.
    fn store(&mut self, node: Node<'a>, is: &Type) {
        let Some(statement) = statement_of(node) else { return };
        let covers = |(text, from): &(&str, Node)| {
            *text == node.text() && from.parent().is_some_and(|list| list.range().contains(&statement.range().start))
        };
        let root = node.descendants().find(|it| it.is("identifier")).and_then(|root| self.edit.checked.origin(root));
        // The statement may itself declare or test what leads to the pointer.
        let mut inside = node.ancestors().take_while(|it| it.range() != statement.range());
        if root.is_some_and(|origin| statement.range().contains(&origin.range().start))
            || inside.any(|it| matches!(it.kind(), "binary_expression" | "if_statement"))
        {
            return self.edit.undecided(node, format!("`{}` is a pointer now, and may be nil here", node.text()));
        }
        if !self.guarded.iter().any(covers) && self.initial_value(node).is_none() {
            let of = self.edit.spell(is.pointee());
            let empty = if self.edit.program.class(is.pointee()).is_some() {
                format!("new({of})")
            } else {
                format!("&{of}{{}}")
            };
            let field = self.new_path(node);
            self.edit.precede(statement, &format!("if {field} == nil {{\n\t{field} = {empty}\n}}"));
            self.guarded.push((node.text(), statement));
        }
        match under(node, '&') {
            Some(address) => self.edit.unwrap(address, node),
            None if node.parent().is_some_and(|parent| parent.is("selector_expression")) => {}
            None => self.edit.wrap(node, "(*", ")"),
        }
    }

    /// What a field was given by the literal that its variable starts as.
    fn initial_value(&self, node: Node<'a>) -> Option<Node<'a>> {
        let Some((operand, name)) = node.selector() else { return self.edit.checked.origin(node) };
        self.initial_value(operand)?.entries().find(|(key, _)| key.text() == name).map(|(_, value)| value)
    }

    /// A chain of selections under its new names.
    fn new_path(&self, node: Node<'a>) -> String {
        let Some((operand, name)) = node.selector() else { return node.text().to_owned() };
        let selection = self.edit.checked.selection(node);
        let field = selection.and_then(|it| self.new.field_in(&it.owner, &it.member, self.new.of(&it.owner)?));
        format!("{}.{}", self.new_path(operand), field.map_or(name.to_owned(), |field| field.name))
    }

    /// For a field that is no longer a pointer.
    fn unpoint(&mut self, node: Node<'a>, is: &Type, was: &Type, is_passed_on: &dyn Fn(Node) -> bool) {
        // A reply that lacks the field now has an empty string.
        let nil = self.nil_test(node).and_then(|test| test.field("right"));
        if let Some(nil) = nil.filter(|_| self.edit.program.class(is) == Some("string")) {
            return self.edit.replace(nil, "\"\"");
        }
        let is_selected = node.parent().is_some_and(|parent| parent.is("selector_expression"));
        if is_selected
            || self.is_set_in_state(node)
            || self.nil_test(node).is_some_and(|test| self.settle(test).is_some())
        {
            return;
        }
        if let Some(value) = self.dereference(node) {
            self.edit.unwrap(value, node);
            return self.edit.refit(node, is, was.pointee());
        }
        // A reply of an older SDK becomes `pointer.From(reply.Model)`, whose fields have no address.
        let is_addressable = !is_legacy(&self.new.route.anchor.client.package)
            && node
                .descendants()
                .all(|it| !it.is("call_expression") && (it.range() == node.range() || !is_passed_on(it)));
        if is_addressable && self.edit.program.identical(is, was.pointee()) {
            return self.edit.wrap(node, "&", "");
        }
        let (before, after) = self.edit.conversion(is, was);
        self.edit.wrap(node, before, after);
    }

    /// Takes out a comparison with nil whose outcome is now certain.
    fn settle(&mut self, test: Node<'a>) -> Option<()> {
        let (holds, outer) = (test.field("operator")?.text() == "!=", test.parent()?);
        if outer.field("operator").is_some_and(|it| it.text() == if holds { "&&" } else { "||" }) {
            let other = outer.children().find(|it| it.range() != test.range())?;
            // Both sides may be such comparisons, and one has to stay.
            self.edited.insert(outer.range()).then_some(())?;
            self.edit.unwrap(outer, other);
            return Some(());
        }
        let is_plain = outer.field("initializer").is_none() && outer.field("alternative").is_none();
        let body = outer
            .field("consequence")
            .filter(|_| is_plain && outer.parent().is_some_and(|it| it.is("statement_list")))?;
        if !holds {
            self.edit.remove(outer);
            return Some(());
        }
        let ties_down = |it: &Node| {
            it.kind().ends_with("_declaration")
                || matches!(it.kind(), "return_statement" | "continue_statement" | "break_statement")
        };
        let (text, start) = (body.text(), body.range().start);
        let (first, last) = (text.find("\n\t")?, text.rfind('\n')?);
        (first == 1 && first < last && !text.contains('`') && !body.statements().iter().any(ties_down)).then_some(())?;
        self.edit.replace_range(outer.range().start..start + 3 + self.edit.indentation(outer).len(), "");
        for (at, _) in text.match_indices("\n\t").filter(|(at, _)| first < *at && *at < last) {
            self.edit.replace_range(start + at + 1..start + at + 2, "");
        }
        self.edit.replace_range(start + last..outer.range().end, "");
        Some(())
    }
}
