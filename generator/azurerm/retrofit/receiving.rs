//! The statements that put a new field of a reply into the state.

use heck::ToLowerCamelCase;
use serde_json::Value;

use super::Refusal;
use super::conversion::Conversion;
use super::edits::Edits;
use super::flattening::{Flattening, Place};
use super::holder::{self, Holder};
use super::job::Job;
use super::parts::returns_error;
use super::placement::Placement;
use super::service::Spot;
use super::shape::Shape;
use crate::azurerm::emit::code::{Package, Style, fail, flatten, identity, schema, select};
use crate::azurerm::emit::imports::is_reserved;
use crate::azurerm::golang::Edit;
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Field, Kind, Scalar};

/// `done` are the places that have got it for another resource.
pub fn emit<'a>(
    job: &Job<'a>,
    shape: &Shape,
    placement: &Placement<'a>,
    done: &mut Vec<Spot<'a>>,
    edits: &mut Edits<'a>,
) -> Result<(), Refusal> {
    for flattening in &placement.flattenings {
        let (at, style) = (flattening.statement, flattening.style());
        if done.contains(&flattening.anchor()) {
            continue;
        }
        done.push(flattening.anchor());
        if shape.is_unread {
            let data = holder::data(at.node).ok_or_else(|| Refusal::Signature(at.line()))?;
            let kept = Holder::Data(data, placement.block.prefix().unwrap_or_default()).get(&shape.field);
            if style == Style::Typed && !matches!(shape.field.kind, Kind::Scalar(_) | Kind::Negated) {
                return Err(Refusal::CannotKeep(shape.field.name().to_owned(), placement.block.address.join(".")));
            }
            let kept = if style == Style::Typed { Style::Untyped.typed("", &shape.field, kept) } else { kept };
            store(flattening, &shape.field, Code::default(), kept, edits);
            continue;
        }
        let model = placement.block.model.as_ref().filter(|_| style == Style::Typed && shape.field.block().is_some());
        if model.is_some_and(|model| model.definition.source.folder() != at.source.folder()) {
            return Err(Refusal::ModelElsewhere(at.line()));
        }
        let conversion = shape.conversion(job, &flattening.way, false, style, at.source, edits)?;
        match &flattening.place {
            Place::After(holder) | Place::Before(holder) if conversion.field.is_fallible() => {
                let variable = at.free_name(&format!("flattened{}", conversion.field.go_name));
                with_reply(flattening, |reply| feature(&conversion.field, holder, reply, &variable), edits);
            }
            _ => {
                let (package, (prepare, owner)) =
                    (job.package_of(flattening.way.package, at.source), owner(flattening));
                store(flattening, &conversion.field, prepare, conversion.receive(&package, &owner), edits);
                if let Some(skip) = flattening.skipped_by(&shape.field).filter(|skip| skip.can_narrow) {
                    narrow(skip.test, is_unset(flattening, &conversion, &package), edits);
                }
            }
        }
    }
    Ok(())
}

/// Whether a reply has the value that leaving the argument out gives.
fn is_unset(flattening: &Flattening, conversion: &Conversion, package: &Package) -> Expr {
    let (field, route) = (&conversion.field, &flattening.way.route);
    let owner = route.iter().fold(Expr::Source(flattening.base.0.clone()), |outer, hop| match outer.dot(&hop.name) {
        inner if hop.go_type.is_pointer() => call!("pointer.From", inner),
        inner => inner,
    });
    let value = conversion.receive(package, &owner);
    match (&field.kind, field.default()) {
        (_, Some(Value::Bool(true))) => value,
        (Kind::Scalar(Scalar::Bool) | Kind::Negated, _) => !value,
        (_, Some(default)) => value.is(schema::scalar(&default)),
        (Kind::Scalar(Scalar::Int | Scalar::Float), None) => value.is(number(0)),
        (Kind::Scalar(Scalar::String) | Kind::Location, None) => value.is(string("")),
        _ => len(value).is(number(0)),
    }
}

fn narrow<'a>(test: Spot<'a>, also: Expr, edits: &mut Edits<'a>) {
    let mut both = Printed::from(&Expr::Source(test.node.text().to_owned()).and(also));
    if test.node.parent().is_some_and(|outer| outer.is("binary_expression")) {
        both.text = format!("({})", both.text);
    }
    edits.push(test.source, Edit::replace(test.node, both));
}

/// The struct that has the property. Where a pointer on the way may be nil, an empty struct stands in for it.
fn owner(flattening: &Flattening) -> (Code, Expr) {
    let (route, base) = (&flattening.way.route, Expr::Source(flattening.base.0.clone()));
    let Some(last) = (0..=route.len()).rfind(|fields| flattening.may_be_nil(*fields)) else {
        return (Code::default(), select(&base, route));
    };
    let safe = |outer: Expr, fields| if flattening.may_be_nil(fields) { call!("pointer.From", outer) } else { outer };
    let value =
        route[..last].iter().zip(1..).fold(safe(base, 0), |outer, (hop, fields)| safe(outer.dot(&hop.name), fields));
    let wanted = match route[..last].last() {
        Some(hop) if hop.name.ends_with("Properties") => "props".to_owned(),
        Some(hop) => hop.name.to_lower_camel_case(),
        None if flattening.base.0.contains('.') => "model".to_owned(),
        None => format!("{}Value", flattening.base.0),
    };
    let hides = wanted != "props" && wanted != "model" && is_reserved(&wanted);
    let name = flattening.statement.free_name(&if hides { format!("{wanted}Value") } else { wanted });
    (define(&[&name], value).into(), select(&var(&name), &route[last..]))
}

fn store<'a>(flattening: &Flattening<'a>, field: &Field, prepare: Code, value: Expr, edits: &mut Edits<'a>) {
    let at = flattening.statement;
    match &flattening.place {
        Place::Literal(braces, style) => {
            if !prepare.is_empty() {
                edits.push(at.source, Edit::before(at.node, &prepare));
            }
            edits.push(at.source, Edit::append(braces.node, &Element::keyed(style.key(field), value)));
        }
        Place::After(holder) | Place::Before(holder) => {
            place(flattening, &code![prepare, holder.store(field, value, returns_error(at.node))], edits);
        }
    }
}

fn place<'a>(flattening: &Flattening<'a>, statements: &Code, edits: &mut Edits<'a>) {
    match flattening.place {
        Place::After(_) => edits.after(flattening.statement, statements),
        _ => edits.paragraph_before(flattening.statement, statements),
    }
}

/// Puts in statements that need a pointer to the whole reply.
pub fn with_reply<'a>(flattening: &Flattening<'a>, statements: impl Fn(&Expr) -> Code, edits: &mut Edits<'a>) {
    let (text, is_pointer) = &flattening.base;
    let base = Expr::Source(text.clone());
    let statements = match (is_pointer, flattening.may_be_nil(0)) {
        (false, _) => statements(&base.address()),
        (true, false) => statements(&base),
        (true, true) if !text.contains('.') => if_then(base.is_not("nil"), statements(&base)).into(),
        (true, true) => {
            let name = flattening.statement.free_name("model");
            if_not_nil(&name, base, statements(&var(&name))).into()
        }
    };
    place(flattening, &statements, edits);
}

/// Takes an identity or a key from the reply in the pointer `reply`, by way of a new variable.
pub fn feature(field: &Field, holder: &Holder, reply: &Expr, variable: &str) -> Code {
    let on_error = fail(None, "flattening", field.name());
    let (statements, value) = match (&field.kind, &field.read) {
        (Kind::Identity(own), Some(route)) => {
            let base = if let Expr::Unary("&", value) = reply { value } else { reply };
            identity::received(own, holder.style(), base, route, variable, on_error)
        }
        _ => {
            let flatten = field.block().map(|key| call!(flatten::function_name(key), reply));
            (flatten.map(|flatten| Code::checked(variable, flatten, on_error)).into(), var(variable))
        }
    };
    code![statements, holder.store(field, value, true)]
}
