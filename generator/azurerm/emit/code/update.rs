//! From a typed model to a request for a resource that exists.

use itertools::Itertools;

use super::Package;
use super::expand::{Writer, constant, is_given, resource_data, written};
use super::package::{NotNil, guarded, loaded, select, stored};
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Block, Field, Kind, Scalar};
use crate::azurerm::sdk::{GoType, Hop, leaf, parents};

/// The variable that tells whether the PATCH can carry every change.
pub const PATCHABLE: &str = "patchable";

/// Brings the struct `target`, which was made from a reply, up to date with `config`.
pub fn changes(package: &Package, block: &Block, target: &Expr) -> Code {
    // A reply lacks secrets, so a request that is made from it must get them again.
    let is_resent = |field: &Field| {
        let inner = field.block().map(Block::walk).unwrap_or_default();
        inner.into_iter().chain([field]).any(|field| field.read.is_none() && field.write.is_some())
    };
    let fields = written(block).filter(|(field, _)| !field.attribute.force_new || is_resent(field));
    each(package, block, target, fields.collect(), |writer, field, route, not_nil| match field.kind {
        _ if !is_resent(field) => if_then(has_change(field), writer.change(field, route, not_nil)).into(),
        _ if !field.is_required() => {
            if_then(has_change(field).or(writer.is_set(field)), writer.change(field, route, not_nil)).into()
        }
        Kind::Scalar(_) | Kind::Location | Kind::Negated => writer.change(field, route, not_nil),
        _ => if_then(writer.is_set(field), writer.overwrite(field, route, not_nil)).into(),
    })
}

/// Writes what has changed into the empty struct `target`, and turns [`PATCHABLE`] off for what is cleared.
pub fn patch(package: &Package, block: &Block, target: &Expr) -> Code {
    each(package, block, target, written(block).collect(), |writer, field, route, not_nil| {
        let mut change = match field.kind {
            Kind::Block(ref inner) if !inner.repeated => {
                if_then(writer.is_set(field), writer.overwrite(field, route, not_nil)).into()
            }
            _ => writer.change(field, route, not_nil),
        };
        change.push(field.can_be_cleared().then(|| assign(PATCHABLE, var(PATCHABLE).and(writer.is_set(field)))));
        if_then(has_change(field), change).into()
    })
}

/// Writes all that is configured into the struct `target`, and leaves the rest of it as it is.
pub fn take_over(package: &Package, block: &Block, target: &Expr) -> Code {
    let mut not_nil = NotNil::new();
    let constants = block.constants.iter().filter_map(|(_, route, value)| {
        Some(package.set(target, route, constant(package, route, value)?, &mut not_nil))
    });
    let constants = Code::concat(constants);
    let fields = each(package, block, target, written(block).collect(), |writer, field, route, not_nil| {
        let is_plain = matches!(field.kind, Kind::Scalar(_) | Kind::Negated | Kind::Location) && field.is_always_sent();
        let has_zero = matches!(field.kind, Kind::Scalar(Scalar::Bool | Scalar::Int | Scalar::Float) | Kind::Negated);
        let is_set = if has_zero { is_given(&resource_data(), field) } else { writer.is_set(field) };
        when((!is_plain).then_some(is_set), writer.overwrite(field, route, not_nil))
    });
    Code::paragraphs([constants, fields])
}

/// Makes sure of the resource's `properties`, and then has a paragraph for each field.
fn each(
    package: &Package,
    block: &Block,
    target: &Expr,
    fields: Vec<(&Field, &[Hop])>,
    write: impl Fn(&Writer, &Field, &[Hop], &mut NotNil) -> Code,
) -> Code {
    let (writer, mut not_nil) = (Writer::of_config(package, block, target), NotNil::new());
    let properties = fields.iter().find_map(|(_, route)| parents(route).get(..1).filter(|top| top[0].is_properties()));
    let prepare = properties.map(|route| package.allocate(target, route, &mut not_nil));
    let changes = fields.into_iter().map(|(field, route)| write(&writer, field, route, &mut not_nil.clone()));
    Code::paragraphs(prepare.into_iter().chain(changes))
}

fn has_change(field: &Field) -> Expr {
    call!(resource_data().dot("HasChange"), string(field.name()))
}

/// Makes `payload` the request that would leave a resource as it is. `existing` is the reply, and `copy` its struct.
pub fn unchanged(package: &Package, request: &GoType, reply: &GoType, existing: &Expr, copy: Expr) -> Code {
    let models = package.models;
    if request.value() == reply.value() {
        return define(&["payload"], copy).into();
    }
    let paths = models.shared_paths(request, reply);
    let pairs = paths.iter().filter_map(|path| Some((models.route(request, &path.0)?, models.route(reply, &path.0)?)));
    let groups = pairs
        .sorted_by_key(|(_, from)| parents(from).iter().map(|hop| hop.name.clone()).collect_vec())
        .chunk_by(|(_, from)| parents(from).to_vec());
    let copies = groups.into_iter().map(|(parent, group)| {
        let mut not_nil = NotNil::new();
        let copies = group.map(|(to, from)| {
            let field = select(existing, &from);
            let value = match (leaf(&to).is_pointer(), leaf(&from).is_pointer()) {
                (true, true) => field,
                _ => stored(leaf(&to), loaded(leaf(&from), field)),
            };
            package.set(&var("payload"), &to, value, &mut not_nil)
        });
        guarded(existing, &parent, Code::concat(copies))
    });
    code![Stmt::Var("payload".to_owned(), package.type_of(request.value())), Code::concat(copies)]
}
