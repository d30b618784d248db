//! The values in which a read builds a block of the state.

use itertools::Itertools;

use super::blocks::{Block, Model};
use super::holder::{Holder, data};
use super::job::Job;
use super::parts::{Parts, Phase};
use super::service::Spot;
use crate::azurerm::golang::ast::var;
use crate::azurerm::golang::{Binding, Node, binding, declaration};

/// A map or a typed model, or at the top of an untyped schema the `ResourceData`.
#[derive(Clone, PartialEq)]
pub struct Output<'a> {
    /// The braces that it starts as, if they have any members.
    pub literal: Option<Spot<'a>>,
    pub variable: Option<Variable<'a>>,
    pub is_typed: bool,
}

#[derive(Clone, PartialEq)]
pub struct Variable<'a> {
    pub holder: Holder,
    /// `None` for the `ResourceData`.
    pub name: Option<&'a str>,
    /// A statement, or a list of parameters.
    pub declaration: Spot<'a>,
}

/// Those of a typed model, if the block has one that the read fills.
pub fn find<'a>(job: &Job<'a>, parts: &Parts<'a>, block: &Block<'a>) -> Vec<Output<'a>> {
    let mut functions = parts.reach(job, Phase::Read).iter().map(|reached| reached.function).collect_vec();
    retain_first(&mut functions);
    let nodes = || functions.iter().flat_map(|function| function.descendants());
    let model = block.model.as_ref();
    let mut outputs = model.map_or_else(Vec::new, |model| nodes().filter_map(|at| typed(job, model, at)).collect());
    if outputs.is_empty() {
        let sets = nodes().filter_map(|at| match at.node.method_call()? {
            (receiver, method @ ("Set" | "Encode"), arguments) => Some((at, receiver, method, arguments)),
            _ => None,
        });
        outputs = match block.address.split_first() {
            None => sets.filter_map(|(at, receiver, ..)| resource_data(at.to(receiver))).collect(),
            Some((top, inner)) => {
                let values = sets.filter_map(|(at, .., arguments)| {
                    Some(at.to(*arguments.get(1).filter(|_| arguments[0].string() == Some(top))?))
                });
                inner.iter().fold(maps_in(job, values), |outer, name| {
                    maps_in(job, outer.iter().flat_map(|map| map.members(name)))
                })
            }
        };
    }
    retain_first(&mut outputs);
    outputs
}

fn retain_first<T: PartialEq>(items: &mut Vec<T>) {
    for item in std::mem::take(items) {
        if !items.contains(&item) {
            items.push(item);
        }
    }
}

fn resource_data(receiver: Spot<'_>) -> Option<Output<'_>> {
    let declaration = receiver.to(declaration(receiver.node, receiver.node.root()?.text())?);
    let variable = Variable { holder: Holder::Data(data(receiver.node)?, String::new()), name: None, declaration };
    declaration.node.is("parameter_list").then_some(Output { literal: None, variable: Some(variable), is_typed: false })
}

/// The output that a node is the literal of, assigns a member of, or encodes.
fn typed<'a>(job: &Job<'a>, model: &Model<'a>, at: Spot<'a>) -> Option<Output<'a>> {
    if at.node.is("literal_value") {
        let first = at.node.entries().next().filter(|(key, _)| model.has_field(key.text()));
        let statement = first.filter(|_| model.is_type_of(job, at)).and_then(|_| at.node.statements_around().next())?;
        let bound = statement
            .assignments()
            .find(|(name, value)| name.is("identifier") && value.bare().field("body") == Some(at.node));
        let bound = bound.filter(|_| statement.is("short_var_declaration"));
        let variable = bound.map(|(name, _)| variable(name.text(), at.to(statement), true));
        return Some(Output { literal: Some(at), variable, is_typed: true });
    }
    let assigned = at.node.assignments().next().and_then(|(target, _)| target.selector());
    let assigned = assigned.filter(|(_, member)| model.has_field(member)).map(|(owner, _)| owner);
    let encoded = || Some(at.node.method_call().filter(|(_, method, _)| *method == "Encode")?.2.first()?.bare());
    let name = assigned.or_else(encoded).filter(|name| name.is("identifier") && model.is_type_of(job, at.to(*name)))?;
    output_in(at.to(name), true)
}

fn variable<'a>(name: &'a str, declaration: Spot<'a>, is_typed: bool) -> Variable<'a> {
    Variable {
        holder: if is_typed { Holder::Model(var(name)) } else { Holder::Map(var(name)) },
        name: Some(name),
        declaration,
    }
}

/// The output in the variable that is named here.
fn output_in(name: Spot<'_>, is_typed: bool) -> Option<Output<'_>> {
    let literal = match binding(name.node, name.node.text())? {
        Binding::Value(value, _) => value.bare().field("body").filter(|braces| braces.entries().next().is_some()),
        _ => None,
    };
    let variable = variable(name.node.text(), name.to(declaration(name.node, name.node.text())?), is_typed);
    Some(Output { literal: literal.map(|braces| name.to(braces)), variable: Some(variable), is_typed })
}

/// The maps that these values may be, or have as items.
fn maps_in<'a>(job: &Job<'a>, values: impl Iterator<Item = Spot<'a>>) -> Vec<Output<'a>> {
    let (mut maps, mut seen, mut pending) = (Vec::new(), Vec::new(), values.collect_vec());
    while let Some(at) = pending.pop() {
        let at = at.to(at.node.bare());
        if seen.contains(&at) {
            continue;
        }
        seen.push(at);
        let sources = match at.node.kind() {
            "composite_literal" | "literal_value" => {
                let braces = at.to(at.node.field("body").unwrap_or(at.node));
                if braces.node.entries().next().is_some() {
                    maps.push(Output { literal: Some(braces), variable: None, is_typed: false });
                }
                braces.node.children().filter(|item| item.is("literal_element")).collect()
            }
            "type_assertion_expression" | "index_expression" => Vec::from_iter(at.node.field("operand")),
            "call_expression" => {
                let Some((callee, arguments)) = at.node.call() else { continue };
                let Some(function) = job.callee(at.to(callee)) else {
                    // `append`, `NewSet` and the like hand on what they are given.
                    pending.extend(arguments.into_iter().map(|argument| at.to(argument)));
                    continue;
                };
                let returns = function
                    .descendants()
                    .filter(|it| it.node.is("return_statement") && it.node.function() == Some(function.node));
                pending.extend(returns.filter_map(|it| Some(it.to(it.node.children().next()?.children().next()?))));
                continue;
            }
            "variadic_argument" => at.node.children().collect(),
            "identifier" => match binding(at.node, at.node.text()) {
                Some(Binding::Value(value, _)) if makes_map(value) => {
                    maps.extend(output_in(at, false));
                    continue;
                }
                Some(Binding::Value(value, _) | Binding::Item(value)) => {
                    assigned_to(at.node).into_iter().chain([value]).collect()
                }
                _ => assigned_to(at.node),
            },
            _ => continue,
        };
        pending.extend(sources.into_iter().map(|node| at.to(node)));
    }
    maps
}

fn makes_map(value: Node) -> bool {
    let text = value.text().trim_start_matches("make(");
    text.starts_with("map[string]interface{}") || text.starts_with("map[string]any")
}

/// The values that a variable is assigned, or gets as items.
fn assigned_to(name: Node<'_>) -> Vec<Node<'_>> {
    let scope = declaration(name, name.text()).and_then(Node::parent);
    let values = scope.into_iter().flat_map(Node::descendants).flat_map(|node| {
        let added = node.method_call().filter(|(set, method, _)| *method == "Add" && set.text() == name.text());
        let is_target = |target: Node| {
            target.text() == name.text()
                || (target.lookup().is_none() && target.field("operand").is_some_and(|it| it.text() == name.text()))
        };
        let assigned =
            node.assignments().filter(move |(target, _)| node.is("assignment_statement") && is_target(*target));
        assigned.map(|(_, value)| value).chain(added.into_iter().flat_map(|(.., items)| items))
    });
    values.collect()
}

impl<'a> Output<'a> {
    /// The values that a map gets for a key.
    fn members(&self, key: &str) -> Vec<Spot<'a>> {
        let listed = self.literal.iter().flat_map(|braces| {
            braces.node.entries().filter(|(own, _)| own.string() == Some(key)).map(|(_, value)| braces.to(value))
        });
        let assigned = self.variable.iter().flat_map(|variable| {
            let nodes = variable.declaration.node.parent().into_iter().flat_map(Node::descendants);
            let is_member = |target: Node| {
                target.lookup().is_some_and(|(map, own)| Some(map.text()) == variable.name && own == key)
            };
            nodes
                .flat_map(Node::assignments)
                .filter(move |(target, _)| is_member(*target))
                .map(|(_, value)| variable.declaration.to(value))
        });
        listed.chain(assigned).collect()
    }
}
