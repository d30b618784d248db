//! How a hand-written function holds a block of the configuration or of the state.

use itertools::Itertools;

use super::blocks::Block;
use super::calls::Reached;
use super::job::Job;
use super::service::Spot;
use crate::azurerm::emit::code::{Style, fail, untyped};
use crate::azurerm::golang::ast::*;
use crate::azurerm::golang::{Binding, Node, TypeRef, binding, declaration};
use crate::azurerm::schema::{Field, Kind};

#[derive(Clone, PartialEq)]
pub enum Holder {
    /// A `*pluginsdk.ResourceData`, and what the keys of the block's members start with.
    Data(Expr, String),
    Map(Expr),
    Model(Expr),
}

impl Holder {
    pub fn style(&self) -> Style {
        if matches!(self, Self::Model(_)) { Style::Typed } else { Style::Untyped }
    }

    /// A member's configured value, as its style has it.
    pub fn get(&self, field: &Field) -> Expr {
        match self {
            Self::Data(data, prefix) => untyped::asserted(field, get(data, &format!("{prefix}{}", field.name()))),
            Self::Map(map) => untyped::asserted(field, Style::Untyped.place(map, field)),
            Self::Model(model) => Style::Typed.place(model, field),
        }
    }

    /// Puts a member's value into the state. `can_fail` says that the function returns an error alone.
    pub fn store(&self, field: &Field, value: Expr, can_fail: bool) -> Stmt {
        let (Self::Data(held, _) | Self::Map(held) | Self::Model(held)) = self;
        let set = call!(held.dot("Set"), string(field.name()), &value);
        match (self, &field.kind) {
            (Self::Map(_) | Self::Model(_), _) => assign(self.style().place(held, field), value),
            (_, Kind::Scalar(_) | Kind::Negated | Kind::Location) => Stmt::Expr(set),
            _ if can_fail => if_err(set, fail(None, "setting", field.name())),
            _ => Stmt::Expr(set),
        }
    }
}

pub fn get(data: &Expr, key: &str) -> Expr {
    call!(data.dot("Get"), string(key))
}

pub fn has_change(data: &Expr, key: &str) -> Expr {
    call!(data.dot("HasChange"), string(key))
}

/// The expression for the `*pluginsdk.ResourceData` that a node can see.
pub fn data(at: Node) -> Option<Expr> {
    let lists = at.ancestors().filter_map(|node| node.field("parameters"));
    lists.into_iter().find_map(|list| {
        let parameters = list.parameters().into_iter();
        parameters.filter(|it| declaration(at, it.name) == Some(list) && it.name != "_").find_map(|parameter| {
            match TypeRef::of(parameter.type_node)?.name {
                "ResourceMetaData" => Some(var(parameter.name).dot("ResourceData")),
                "ResourceData" => Some(var(parameter.name)),
                _ => None,
            }
        })
    })
}

/// The key that a call such as `d.Get("network.0.name")` reads.
pub fn key_read(call: Node<'_>) -> Option<&str> {
    let (_, method, arguments) = call.method_call()?;
    let key = arguments
        .into_iter()
        .exactly_one()
        .ok()
        .filter(|_| matches!(method, "Get" | "GetOk" | "GetOkExists" | "GetChange"))?;
    key.string().or_else(|| key.call()?.1.first()?.string())
}

/// The names in a key, without its indexes.
pub fn names_in(key: &str) -> Vec<&str> {
    key.split('.').filter(|name| name.starts_with(char::is_alphabetic)).collect()
}

/// The address of the argument or the block that an untyped value is, or is an item of.
pub fn origin<'a>(at: Spot<'a>, via: &[Spot<'a>]) -> Option<Vec<&'a str>> {
    let node = at.node.bare();
    let of = |node| origin(at.to(node), via);
    match node.kind() {
        "type_assertion_expression" => of(node.field("operand")?),
        "index_expression" => {
            Some(of(node.field("operand")?)?.into_iter().chain(node.field("index")?.string()).collect())
        }
        "call_expression" => match node.method_call()? {
            (set, "List", _) => of(set),
            _ => key_read(node).map(names_in),
        },
        "identifier" => {
            let first = match binding(node, node.text())? {
                Binding::Value(value, _) | Binding::Item(value) => of(value),
                Binding::Parameter(_, index) => {
                    let (call, outer) = via.split_last()?;
                    origin(call.to(*call.node.call()?.1.get(index?)?), outer)
                }
                Binding::Typed(_) => None,
            };
            first.or_else(|| {
                let scope = declaration(node, node.text())?.parent()?;
                let earlier = scope
                    .descendants()
                    .filter(|it| it.is("assignment_statement") && it.range().end < node.range().start);
                earlier
                    .flat_map(Node::assignments)
                    .filter(|(target, _)| target.text() == node.text())
                    .find_map(|(_, value)| of(value))
            })
        }
        _ => None,
    }
}

/// A place where a function takes a member of a block from its holder.
#[derive(Clone)]
pub struct Use<'a> {
    pub holder: Holder,
    /// The holder, as it is written there.
    pub node: Node<'a>,
}

/// Where a function reads members of a block.
pub fn uses<'a>(job: &Job<'a>, reached: &Reached<'a>, block: &Block<'a>) -> Vec<Use<'a>> {
    let found = reached.function.descendants().filter_map(|at| {
        if let Some((map, _)) = at.node.lookup() {
            let is_block = !block.address.is_empty() && origin(at.to(map), &reached.via)? == block.address;
            return is_block.then(|| Use { holder: Holder::Map(map.into()), node: map });
        }
        if let Some(key) = key_read(at.node) {
            let prefix = block.prefix().filter(|prefix| key.starts_with(prefix))?;
            return Some(Use { holder: Holder::Data(data(at.node)?, prefix), node: at.node.method_call()?.0 });
        }
        let (model, (operand, member)) = (block.model.as_ref()?, at.node.selector()?);
        let is_member = model.has_field(member) && model.is_type_of(job, at.to(operand));
        is_member.then(|| Use { holder: Holder::Model(operand.into()), node: operand })
    });
    found.collect()
}

/// The holder that code can use in a statement, or just after it. A typed model is preferred.
pub fn holder_at(uses: &[Use], statement: Node) -> Option<Holder> {
    let list = statement.parent()?;
    let usable = uses.iter().filter(|used| {
        let mut variables = used.node.descendants().filter(|node| node.is("identifier"));
        let is_visible = variables.all(|it| declaration(it, it.text()) == declaration(statement, it.text()));
        // `input[0]` is safe only where the code is as sure of it as here.
        let is_counted = |outer: Node| {
            outer.field("condition").is_some_and(|it| it.text().contains("len(") || it.text().contains("nil"))
        };
        let is_safe = used.node.is_place()
            || (list.holds(used.node)
                && used.node.ancestors().take_while(|outer| *outer != list).all(|it| !is_counted(it)));
        // A variable for a typed model is empty until it is decoded, and a map until it is assigned.
        let is_ready = !matches!(used.node.root().and_then(|it| binding(it, it.text())), Some(Binding::Typed(_)))
            || used.node.range().start < statement.range().end;
        is_visible && is_safe && is_ready
    });
    let rank = |used: &&Use| {
        (
            matches!(used.holder, Holder::Data(..)),
            !statement.holds(used.node),
            used.node.line().abs_diff(statement.line()),
        )
    };
    usable.min_by_key(rank).map(|used| used.holder.clone())
}

/// The variable that the configuration has been decoded into by the time of a statement.
pub fn decoded<'a>(job: &Job<'a>, block: &Block<'a>, statement: Spot<'a>) -> Option<Holder> {
    let calls =
        statement.declaration().node.descendants().take_while(|it| it.range().start < statement.node.range().start);
    let mut variables = calls.filter_map(Node::method_call).filter(|(_, method, _)| *method == "Decode");
    variables.find_map(|(_, _, arguments)| {
        let variable = arguments.first()?.bare();
        let is_visible = declaration(variable, variable.text())? == declaration(statement.node, variable.text())?;
        (is_visible && block.model.as_ref()?.is_type_of(job, statement.to(variable)))
            .then(|| Holder::Model(variable.into()))
    })
}
