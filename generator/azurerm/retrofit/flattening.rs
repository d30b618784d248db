//! Where a read can take a new member of a block from the reply, and put it with the others.

use std::cmp::Reverse;

use itertools::Itertools;

use super::conversion::has_telling_default;
use super::holder::Holder;
use super::job::Job;
use super::outputs::{Output, Variable};
use super::parts::returns_error;
use super::service::Spot;
use super::typing::Ty;
use super::ways::{Way, Ways};
use crate::azurerm::emit::code::Style;
use crate::azurerm::golang::{Binding, Node, binding, is_not_nil, variables};
use crate::azurerm::schema::Field;

#[derive(Clone)]
pub struct Flattening<'a> {
    pub place: Place<'a>,
    /// The statement that has the literal, or that ours is next to.
    pub statement: Spot<'a>,
    /// The expression for one of the SDK's structs, and whether it is a pointer.
    pub base: (String, bool),
    pub way: Way,
}

#[derive(Clone)]
pub enum Place<'a> {
    Literal(Spot<'a>, Style),
    After(Holder),
    Before(Holder),
}

/// A test such as `input.Other == nil` that keeps a read from the new member.
pub struct Skip<'a> {
    pub test: Spot<'a>,
    /// It can be made to ask for the new member too.
    pub can_narrow: bool,
}

impl<'a> Flattening<'a> {
    pub fn style(&self) -> Style {
        match &self.place {
            Place::Literal(_, style) => *style,
            Place::After(holder) | Place::Before(holder) => holder.style(),
        }
    }

    /// What tells it from other places.
    pub fn anchor(&self) -> Spot<'a> {
        if let Place::Literal(braces, _) = self.place { braces } else { self.statement }
    }

    /// Whether the pointer that is this many fields along the way may be nil.
    pub fn may_be_nil(&self, fields: usize) -> bool {
        let (base, is_pointer) = &self.base;
        let route = &self.way.route[..fields];
        let text = std::iter::once(base).chain(route.iter().map(|hop| &hop.name)).join(".");
        route.last().map_or(*is_pointer, |hop| hop.go_type.is_pointer()) && !is_not_nil(&text, self.statement.node)
    }

    /// An earlier test that ends the function if another member of the same struct is missing.
    pub fn skipped_by(&self, field: &Field) -> Option<Skip<'a>> {
        let earlier = self.statement.node.statements_around().flat_map(Node::earlier_statements);
        let exits = earlier.filter(|it| {
            it.field("consequence")
                .and_then(|block| block.statements().pop())
                .is_some_and(|last| last.is("return_statement") && !last.text().to_lowercase().contains("err"))
        });
        let mut tests = exits.filter_map(|it| it.field("condition")).flat_map(|it| it.operands("||"));
        let is_sibling = |(owner, name): (Node, &str)| {
            owner.text() == self.base.0 && self.way.route.first().is_none_or(|hop| hop.name != name)
        };
        let lacks_sibling = |part: &Node| {
            part.text().ends_with(" == nil") && part.field("left").and_then(Node::selector).is_some_and(is_sibling)
        };
        let test = tests.find(|test| test.operands("&&").first().is_some_and(lacks_sibling))?;
        let is_relied_on = lacks_sibling(&test) && is_dereferenced_after(test);
        // A value that Azure fills in would bring a block that nobody has configured.
        Some(Skip { test: self.statement.to(test), can_narrow: !field.is_filled && !is_relied_on })
    }

    /// How much code it needs to reach the property.
    fn cost(&self) -> usize {
        self.way.route.len() + (0..=self.way.route.len()).filter(|fields| self.may_be_nil(*fields)).count()
    }
}

/// What a field asks of its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Nothing,
    /// Statements, in a function that returns an error.
    Errors,
    /// Its default has to reach the state even where its object is missing, or every plan would set it.
    Default,
}

impl From<&Field> for Need {
    fn from(field: &Field) -> Self {
        match (field.is_fallible(), has_telling_default(field)) {
            (true, _) => Self::Errors,
            (_, true) => Self::Default,
            _ => Self::Nothing,
        }
    }
}

/// A place for each output. At the top of a schema they are all the same state, so one is enough for each struct.
pub fn find<'a>(job: &Job<'a>, outputs: &[Output<'a>], ways: &Ways, is_top: bool, need: Need) -> Vec<Flattening<'a>> {
    let guards = if need == Need::Default { ways.unconditional() } else { ways.clone() };
    let (search, is_fallible) = (Search { job, ways, guards }, need == Need::Errors);
    let found = outputs.iter().flat_map(|output| {
        let style = if output.is_typed { Style::Typed } else { Style::Untyped };
        let literal = output.literal.filter(|_| !is_fallible);
        let literal = literal.and_then(|braces| {
            search.at(Place::Literal(braces, style), braces.to(braces.node.statements_around().next()?), None)
        });
        let statements = output.variable.iter().flat_map(|variable| search.statements(variable));
        let statements = statements.filter(|(_, found)| !is_fallible || returns_error(found.statement.node));
        let all = literal.map(|found| (0, found)).into_iter().chain(statements).collect_vec();
        best(all)
    });
    let found = found.collect_vec();
    let is_reassigned = |it: &(usize, Flattening)| {
        matches!(it.1.place, Place::Literal(..)) && it.1.statement.node.is("assignment_statement")
    };
    let found = if is_top { best(found.into_iter().sorted_by_key(is_reassigned).collect()) } else { found };
    found.into_iter().map(|(_, found)| found).collect()
}

/// For each struct, the place under the fewest conditions that concern other things, and then the nearest to it.
fn best(found: Vec<(usize, Flattening<'_>)>) -> Vec<(usize, Flattening<'_>)> {
    let owners = found.iter().map(|(_, it)| it.way.owner.to_string()).unique().collect_vec();
    let best = owners.iter().filter_map(|owner| {
        let own = found.iter().filter(|(_, it)| it.way.owner.to_string() == *owner);
        own.min_by_key(|(conditions, it)| {
            (
                *conditions,
                it.cost(),
                !matches!(it.place, Place::Literal(..)),
                Reverse(it.statement.node.statements_around().count()),
            )
        })
    });
    best.cloned().collect()
}

struct Search<'s, 'a> {
    job: &'s Job<'a>,
    ways: &'s Ways,
    /// From the structs whose absence is a good reason to set nothing.
    guards: Ways,
}

impl<'a> Search<'_, 'a> {
    /// With the nearest struct that can be seen from a statement. It may be in a variable that the statement declares.
    fn at(&self, place: Place<'a>, statement: Spot<'a>, next: Option<Node<'a>>) -> Option<Flattening<'a>> {
        let from = next.map_or(statement, |next| statement.to(next));
        let is_elsewhere = |name: &&str| match binding(from.node, name) {
            Some(Binding::Value(value, 0)) => self.ways.is_elsewhere(self.job, from.to(value)),
            _ => false,
        };
        let bases = variables(from.node).into_iter().filter(|name| !is_elsewhere(name)).filter_map(|name| {
            match self.job.variable_type(from, name)? {
                Ty::Response(model) => Some((format!("{name}.Model"), *model)),
                own => Some((name.to_owned(), own)),
            }
        });
        let found = bases.filter_map(|(base, own)| {
            let way = self.ways.of_type(&own)?;
            Some(Flattening { place: place.clone(), statement, base: (base, own.is_pointer()), way })
        });
        found.min_by_key(Flattening::cost)
    }

    /// The end of each list of statements that can fill the variable, with the number of foreign conditions around it.
    fn statements(&self, variable: &Variable<'a>) -> Vec<(usize, Flattening<'a>)> {
        let declared = variable.declaration;
        let Some(scope) = declared.node.parent() else { return Vec::new() };
        let mentions = scope.descendants().filter(|node| node.is("identifier") && Some(node.text()) == variable.name);
        let wholes = mentions.filter(|node| node.range().start >= declared.node.range().end && !is_operand(*node));
        let (assigned, used): (Vec<_>, Vec<_>) = wholes.partition(|node| is_assigned(*node));
        // It has to be filled after it is last replaced, and before it is last handed on.
        let start = assigned.last().unwrap_or(&declared.node).range().start;
        let end = used.last().map_or(usize::MAX, |node| node.range().start);
        let lists = scope
            .descendants()
            .filter(|list| list.is("statement_list") && list.range().end > start && list.range().start <= end);
        let found = lists.filter_map(|list| {
            let statements = list.children().collect_vec();
            let count = statements.iter().take_while(|it| !it.is_exit() && it.range().end <= end).count();
            let conditions = self.foreign_conditions(declared.to(list), scope)?;
            let (place, statement, next) = match count.checked_sub(1) {
                Some(last) if statements[last].range().end > start => {
                    (Place::After(variable.holder.clone()), statements[last], statements.get(count).copied())
                }
                None if list.range().start > start => {
                    (Place::Before(variable.holder.clone()), *statements.first()?, None)
                }
                _ => return None,
            };
            Some((conditions, self.at(place, declared.to(statement), next)?))
        });
        found.collect()
    }

    /// How many branches between a scope and a list are taken for reasons other than that the way to the property
    /// exists. `None` if the list runs only for some replies that have the property, or is in another function.
    fn foreign_conditions(&self, list: Spot<'a>, scope: Node<'a>) -> Option<usize> {
        let first = list.to(list.node.children().next()?);
        let leads_on = |own: Option<Ty>| own.is_some_and(|own| self.guards.of_type(&own).is_some());
        let declares_way = |header: Option<Node<'a>>, index: usize| {
            let name = header.and_then(|header| header.field("left")).and_then(|left| left.children().nth(index));
            name.is_some_and(|name| leads_on(self.job.variable_type(first, name.text())))
        };
        let mut foreign = 0;
        for (inner, outer) in list.node.ancestors().take_while(|node| *node != scope).tuple_windows() {
            let is_own = match outer.kind() {
                "if_statement" if outer.field("consequence") == Some(inner) => {
                    outer.field("condition")?.operands("&&").into_iter().all(|part| match part.field("left") {
                        Some(left) => part.text().ends_with(" != nil") && leads_on(self.job.type_of(list.to(left))),
                        None => part.is("identifier") && declares_way(outer.field("initializer"), 0),
                    })
                }
                "if_statement" => inner.is("if_statement"),
                "for_statement" => declares_way(outer.children().next(), 1),
                "type_case" => outer.field("type").is_some_and(|it| leads_on(self.job.written_type(list.to(it)))),
                "func_literal" | "expression_case" | "default_case" => false,
                _ => true,
            };
            foreign += usize::from(!is_own);
        }
        let is_an_exit = list.node.children().last().is_some_and(Node::is_exit);
        (foreign == 0 || !is_an_exit).then_some(foreign)
    }
}

/// Whether later code may dereference the pointer that `test` compares with nil.
fn is_dereferenced_after(test: Node) -> bool {
    let (Some(pointer), Some(function)) = (test.field("left"), test.function()) else { return true };
    let is_harmless = |mention: Node| {
        let is_compared = mention.parent().is_some_and(|it| it.is("binary_expression") && it.text().ends_with("= nil"));
        let call = mention.ancestors().nth(2).and_then(Node::call);
        is_compared || call.is_some_and(|(callee, _)| callee.text().starts_with("pointer.From"))
    };
    let mut later = function.descendants().filter(|it| it.range().start > test.range().end);
    later.any(|it| it.is("selector_expression") && it.text() == pointer.text() && !is_harmless(it))
}

/// Whether a name stands before a `.` or a `[`.
fn is_operand(name: Node) -> bool {
    name.parent().is_some_and(|it| {
        (it.is("selector_expression") || it.is("index_expression")) && it.field("operand") == Some(name)
    })
}

fn is_assigned(name: Node) -> bool {
    name.statements_around().next().is_some_and(|statement| statement.assignments().any(|(target, _)| target == name))
}
