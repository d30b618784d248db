//! A new field's entry in a hand-written schema.

use itertools::Itertools;

use super::conversion::{NONE, omits_none, positions};
use super::job::Job;
use crate::azurerm::emit::code::{Package, model, schema};
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Field, Kind, Scalar};
use crate::azurerm::sdk::leaf;
use crate::plan::Presence;

/// `prefix` is what the keys of its block's members start with, if that block is single.
pub fn of(job: &Job, package: &Package, field: &Field, prefix: Option<&str>) -> Element {
    let is_switch = matches!(field.kind, Kind::Scalar(Scalar::Bool))
        && field.write.as_deref().is_some_and(|route| positions(job.models, leaf(route)).is_some());
    let mut entry =
        schema::entry(package, &if is_switch { Field { write: None, ..field.clone() } } else { field.clone() }, None);
    if let (None, Expr::Composite(None, members, _)) = (&field.read, &mut entry.value) {
        members.retain(|member| member.key != Some("Default".into()));
    }
    let omitted = omits_none(job.models, field).then_some(NONE);
    if job.sdk.is_old || omitted.is_some() {
        visit(&mut entry.value, &mut |call| spell_out(package, call, omitted));
    }
    if let (Kind::Block(block), Some(prefix)) = (&field.kind, prefix)
        && !block.repeated
        && block.arguments().count() > 1
        && block.arguments().all(|inner| !inner.is_always_sent())
    {
        // An empty block would say nothing, and never be read back.
        let keys = block.arguments().map(|inner| string(format!("{prefix}{}.0.{}", field.name(), inner.name())));
        let rule = Element::keyed("AtLeastOneOf", Type::named("string").slice().literal(Layout::Inline, keys));
        let mut is_first = true;
        visit(&mut entry.value, &mut |map| {
            if let Expr::Composite(Some(Type::Map(_)), members, _) = map
                && std::mem::take(&mut is_first)
            {
                for (member, _) in members.iter_mut().zip(&block.fields).filter(|(_, inner)| !inner.is_computed()) {
                    if let Expr::Composite(None, settings, _) = &mut member.value {
                        settings.push(rule.clone());
                    }
                }
            }
        });
    }
    entry
}

/// Calls `change` on an expression and on all inside it.
fn visit(expression: &mut Expr, change: &mut impl FnMut(&mut Expr)) {
    change(expression);
    match expression {
        Expr::Unary(_, operand) => visit(operand, change),
        Expr::Call(_, elements, _) | Expr::Composite(_, elements, _) => {
            elements.iter_mut().for_each(|element| visit(&mut element.value, change));
        }
        _ => {}
    }
}

/// Turns `PossibleValuesForKind()` into the list of those values, but for `omitted`.
fn spell_out(package: &Package, call: &mut Expr, omitted: Option<&str>) {
    let Expr::Call(callee, ..) = call else { return };
    let Expr::Name(Name { name, .. }) = &**callee else { return };
    let Some(values) = name.strip_prefix("PossibleValuesFor").and_then(|name| package.models.enums.get(name)) else {
        return;
    };
    let kept = values.iter().filter(|(value, _)| omitted.is_none_or(|omitted| !value.eq_ignore_ascii_case(omitted)));
    let constants = kept.map(|(_, constant)| call!("string", package.name(constant))).collect_vec();
    *call = Type::named("string").slice().literal(Layout::Lines, constants);
}

/// Changes a field and all inside it.
pub fn each(field: &mut Field, change: &impl Fn(&mut Field)) {
    change(field);
    if let Kind::Block(block) | Kind::Key(block, _) = &mut field.kind {
        block.fields.iter_mut().for_each(|inner| each(inner, change));
    }
}

/// The field as a data source shows it.
pub fn exported(mut field: Field) -> Field {
    each(&mut field, &|field| field.attribute.presence = Presence::Computed);
    field
}

/// The typed models of its blocks.
pub fn models(field: &Field) -> Code {
    let blocks = field
        .block()
        .into_iter()
        .flat_map(|it| std::iter::once(it).chain(it.walk().into_iter().filter_map(Field::block)));
    Code::paragraphs(blocks.map(|block| model::declare(block, [])))
}
