//! A set with a hash function of its own sees a change only in the members that the function reads.

use super::Refusal;
use super::blocks::Block;
use super::edits::Edits;
use super::service::Spot;
use crate::azurerm::golang::Node;
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::Field;

/// Has each such function around a block read a new member of it. `done` are those that do by now.
pub fn extend<'a>(
    block: &Block<'a>,
    field: &Field,
    done: &mut Vec<Spot<'a>>,
    edits: &mut Edits<'a>,
) -> Result<(), Refusal> {
    for (function, depth) in block.hashers.iter().filter(|_| !field.is_computed()) {
        // A value that Azure fills in would give each item another hash than its configuration has.
        let can_extend = *depth == block.address.len() && !field.takes_server_value();
        let (last, statement) =
            reading(*function, field).filter(|_| can_extend).ok_or(Refusal::Hashed(function.line()))?;
        if !done.contains(&last) {
            done.push(last);
            edits.paragraph_before(last, &statement.into());
        }
    }
    Ok(())
}

/// The function's final `return HashString(buf.String())`, and the statement that adds the member to that buffer.
fn reading<'a>(function: Spot<'a>, field: &Field) -> Option<(Spot<'a>, Stmt)> {
    let last = function.node.field("body")?.statements().pop().filter(|it| it.is("return_statement"))?;
    let (buffer, ..) = last.descendants().filter_map(Node::method_call).find(|(_, method, _)| *method == "String")?;
    let item = function.node.field("parameters")?.parameters().first()?.name;
    let is_plain = last.text().contains("HashString(") && buffer.is("identifier");
    let name = function.free_name("item");
    let write = call!("fmt.Fprint", Expr::from(buffer).address(), var(&name).at(string(field.name())));
    let asserted = define(&[&name, "ok"], var(item).assert(Type::any().map()));
    is_plain.then(|| (function.to(last), if_let(Some(asserted), var("ok"), Stmt::Expr(write))))
}
