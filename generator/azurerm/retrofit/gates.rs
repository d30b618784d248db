//! The conditions under which an update reaches a statement, and the edits that have it reached when an argument changes.

use itertools::Itertools;

use super::edits::Edits;
use super::holder::{data, has_change, names_in};
use super::service::Spot;
use crate::azurerm::golang::ast::{Expr, assign, if_then, var};
use crate::azurerm::golang::{Binding, Edit, Node, binding, initial_value};

/// The `if` statements that would keep a change from a statement.
#[derive(Default, Clone)]
pub struct Gates<'a> {
    /// Those that ask whether other arguments have changed.
    narrow: Vec<Spot<'a>>,
    /// Those that return unless other arguments have changed.
    exits: Vec<Spot<'a>>,
    /// Those that test a variable such as `hasUpdate`.
    flags: Vec<Spot<'a>>,
    /// The first branch that we can't judge.
    pub unknown: Option<Spot<'a>>,
    /// Only a create gets there.
    pub is_closed: bool,
}

impl<'a> Gates<'a> {
    /// `via` are the calls that lead to the function of `at`, and `key` is the argument's for `HasChange`.
    pub fn find(at: Spot<'a>, via: &[Spot<'a>], key: &str) -> Self {
        let mut gates = Self::default();
        for point in via.iter().chain([&at]) {
            for (inner, outer) in point.node.ancestors().tuple_windows() {
                inner.earlier_statements().for_each(|earlier| gates.note_exit(point.to(earlier), key));
                gates.note_branch(point.to(outer), inner, key);
            }
        }
        gates
    }

    fn note_branch(&mut self, outer: Spot<'a>, inner: Node, key: &str) {
        let is = |part| outer.node.field(part) == Some(inner);
        let list = match outer.node.field("condition").filter(|_| outer.node.is("if_statement")) {
            Some(condition) if is("consequence") => match condition {
                _ if condition.operands("&&").iter().all(|part| is_open(*part, key)) => return,
                _ if is_creating(condition) => {
                    self.is_closed = true;
                    None
                }
                _ if outer.node.field("alternative").is_some() => None,
                _ if is_flag(condition) => Some(&mut self.flags),
                _ => condition.operands("||").iter().any(|part| is_about_changes(*part)).then_some(&mut self.narrow),
            },
            Some(condition) if is("alternative") && !is_creating(condition) => None,
            _ if outer.node.kind().ends_with("_case") => None,
            _ => return,
        };
        match list.filter(|_| data(outer.node).is_some()) {
            Some(list) => list.push(outer),
            None => _ = self.unknown.get_or_insert(outer),
        }
    }

    /// Notes `if !d.HasChanges(…) { return nil }`.
    fn note_exit(&mut self, statement: Spot<'a>, key: &str) {
        let Some(condition) = statement.node.field("condition").filter(|_| statement.node.is("if_statement")) else {
            return;
        };
        let last = statement.node.field("consequence").and_then(|block| block.statements().pop());
        let succeeds =
            last.is_some_and(|last| last.is("return_statement") && !last.text().to_lowercase().contains("err"));
        let negated = condition
            .operands("&&")
            .into_iter()
            .map(|part| part.field("operand").filter(|_| part.text().starts_with('!')));
        let Some(negated) = negated.collect::<Option<Vec<_>>>().filter(|_| succeeds) else { return };
        if negated.iter().all(|part| is_about_changes(*part) && !is_open(*part, key)) {
            self.exits.push(statement);
        }
    }

    /// The `if` of a flag around a statement, if code can as well go above it. The caller then raises it.
    pub fn take_flag_around(&mut self, statement: Spot<'a>, is_harmless: impl Fn(Node) -> bool) -> Option<Spot<'a>> {
        let outer = statement.to(statement.node.statements_around().nth(1)?);
        let index = self.flags.iter().position(|flag| *flag == outer)?;
        statement.node.earlier_statements().all(is_harmless).then(|| self.flags.remove(index))
    }

    pub fn count(&self) -> usize {
        self.narrow.len() + self.exits.len() + self.flags.len()
    }

    /// Whether a branch that asks about other arguments is among them.
    pub fn is_narrow(&self) -> bool {
        !self.narrow.is_empty()
    }

    pub fn open(&self, key: &str, edits: &mut Edits<'a>) {
        let parts = |gate: &Spot<'a>| Some((gate.node.field("condition")?, has_change(&data(gate.node)?, key)));
        for (gate, (old, changed)) in self.narrow.iter().filter_map(|gate| Some((gate, parts(gate)?))) {
            edits.push(gate.source, Edit::replace(old, &Expr::from(old).or(changed)));
        }
        for (gate, (old, changed)) in self.exits.iter().filter_map(|gate| Some((gate, parts(gate)?))) {
            edits.push(gate.source, Edit::replace(old, &Expr::from(old).and(!changed)));
        }
        for (gate, (flag, changed)) in self.flags.iter().filter_map(|gate| Some((gate, parts(gate)?))) {
            if !is_raised(gate.node, flag.text(), key) {
                edits.paragraph_before(*gate, &if_then(changed, assign(var(flag.text()), true)).into());
            }
        }
    }
}

fn is_creating(condition: Node) -> bool {
    condition.method_call().is_some_and(|(_, method, _)| method == "IsNewResource")
}

/// Whether a condition holds on an update of this argument, unless something has failed.
fn is_open(condition: Node, key: &str) -> bool {
    let covers = |other: &Node| other.string().is_some_and(|other| names_in(key).starts_with(&names_in(other)));
    let negated = condition.field("operand").filter(|_| condition.text().starts_with('!'));
    match (condition.method_call(), &condition.operands("||")[..]) {
        (Some((_, "HasChange" | "HasChanges", keys)), _) => keys.iter().any(covers),
        (Some((_, "HasChangeExcept" | "HasChangesExcept", keys)), _) => !keys.iter().any(covers),
        (_, [only]) => {
            let is_nil_check =
                only.is("binary_expression") && only.text().ends_with(" != nil") && !only.text().starts_with("err");
            is_nil_check || only.text() == "ok" || negated.is_some_and(is_creating)
        }
        (_, several) => several.iter().any(|part| is_open(*part, key)),
    }
}

fn is_about_changes(condition: Node) -> bool {
    condition.text().contains(".HasChange") || is_flag(condition)
}

/// Whether it is a variable that says that something has changed.
fn is_flag(condition: Node) -> bool {
    let starts_as =
        |value: Node| value.text() == "false" || (value.text().contains(".HasChange") && !value.text().contains('!'));
    condition.is("identifier")
        && match binding(condition, condition.text()) {
            Some(Binding::Typed(written)) => written.text() == "bool",
            Some(Binding::Value(..)) => starts_as(initial_value(condition)),
            _ => false,
        }
}

/// Whether a change of the argument raises the flag before it is tested.
fn is_raised(test: Node, flag: &str, key: &str) -> bool {
    let raise = format!("{flag} = true");
    test.earlier_statements().any(|earlier| {
        let is_asked =
            earlier.field("condition").is_some_and(|it| it.text().contains(".HasChange") && is_open(it, key));
        let statements = earlier.field("consequence").map(Node::statements).unwrap_or_default();
        is_asked && statements.iter().any(|statement| statement.text() == raise)
    })
}
