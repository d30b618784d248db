//! From a configuration to the SDK's model: a whole request on create, and what has changed on update.

use itertools::Itertools;
use serde_json::Value;

use super::package::{NotNil, address, select, stored, stored_pointer};
use super::{Package, Style, VARIANT, fail, identity, shared, untyped};
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Block, Field, Kind, Scalar};
use crate::azurerm::sdk::{GoType, Hop, leaf, parents};

/// Writes the fields of a block into a struct of the SDK.
#[derive(Clone)]
pub(super) struct Writer<'a> {
    package: &'a Package<'a>,
    style: Style,
    block: &'a Block,
    source: Expr,
    /// What the keys of the source's members start with.
    prefix: String,
    /// A struct, not a pointer to one.
    target: Expr,
    /// What the function returns beside an error.
    on_error: Option<Expr>,
}

/// Makes a block's request, `output`, from the variable `input`.
pub fn statements(package: &Package, block: &Block, request: &GoType) -> Code {
    statements_in(package, Style::Typed, block, request, "output")
}

/// As [`statements`], where the field `holder` is an interface. Its struct is filled in a variable of its own.
pub fn variant_statements(package: &Package, block: &Block, request: &GoType, holder: &Hop) -> Code {
    let (outer, inner) = block.split(holder);
    Code::paragraphs([
        statements(package, &outer, request),
        statements_in(package, Style::Typed, &inner, &holder.go_type, VARIANT),
        assign(var("output").dot(&holder.name), VARIANT).into(),
    ])
}

fn statements_in(package: &Package, style: Style, block: &Block, request: &GoType, name: &str) -> Code {
    let (source, target) = (var("input"), var(name));
    let writer = Writer { package, style, block, source, prefix: String::new(), target, on_error: Some(var("nil")) };
    let constants = block.constants.iter().filter_map(|(_, route, value)| {
        let empty = || package.models.fields(leaf(route)).map(|_| literal(package, leaf(route), Vec::new()));
        Some((&route[..], constant(package, route, value).or_else(empty)?))
    });
    let (plain, others): (Vec<_>, Vec<_>) = written(block).partition(|(field, _)| field.is_in_literal());
    let values = plain.into_iter().map(|(field, route)| (route, writer.value(field, route, !field.is_always_sent()).1));
    let entries = constants.chain(values).collect_vec();

    let prefixes = entries.iter().flat_map(|(route, _)| (1..route.len()).map(|end| &route[..end]));
    let not_nil: NotNil = prefixes.map(|prefix| select(&writer.target, prefix)).collect();
    let others = others
        .into_iter()
        .map(|(field, route)| if_then(writer.is_set(field), writer.write(field, route, false, &mut not_nil.clone())));
    code![define(&[name], literal(package, request.value(), entries)), Stmt::Blank, Code::paragraphs(others)]
}

pub(super) fn constant(package: &Package, route: &[Hop], value: &Value) -> Option<Expr> {
    package.constant(leaf(route), value).map(|constant| stored(leaf(route), constant))
}

/// The arguments with their routes. Keys come last, since they write into what the others have built.
pub(super) fn written(block: &Block) -> impl Iterator<Item = (&Field, &[Hop])> {
    let routed = block.fields.iter().filter_map(|field| Some((field, field.write.as_deref()?)));
    routed.sorted_by_key(|(field, _)| field.key().is_some())
}

/// A struct with values at routes. Where one route leads on from another, the longer wins.
fn literal(package: &Package, go_type: &GoType, entries: Vec<(&[Hop], Expr)>) -> Expr {
    let groups = entries.into_iter().into_group_map_by(|(route, _)| &route[0].name);
    let elements = groups.into_iter().sorted_by_key(|(name, _)| *name).map(|(name, group)| {
        let (hop, own) = (&group[0].0[0], group[group.len() - 1].1.clone());
        let deeper = group.into_iter().filter(|(route, _)| route.len() > 1);
        let deeper = deeper.map(|(route, value)| (&route[1..], value)).collect_vec();
        Element::keyed(var(name), if deeper.is_empty() { own } else { literal(package, &hop.go_type, deeper) })
    });
    let literal = package.type_of(go_type.value()).literal(Layout::Lines, elements);
    if go_type.is_pointer() { literal.address() } else { literal }
}

/// The function that expands a nested block, if requests have it.
pub fn function(package: &Package, style: Style, block: &Block) -> Option<Func> {
    let request = block.request.as_ref()?;
    let (item, fails) = (package.type_of(request), block.is_fallible());
    let build = code![statements_in(package, style, block, request, "output"), Stmt::Blank];
    let (result, body) = if block.repeated {
        let body = code![
            define(&["outputs"], call!("make", item.slice(), 0, len("inputs"))),
            match style {
                Style::Typed => for_range(&["_", "input"], "inputs", code![build, append("outputs", "output")]),
                Style::Untyped => untyped::each_block(code![build, append("outputs", "output")]),
            },
            Stmt::Blank,
            succeed(var("outputs").address(), fails),
        ];
        (item.slice(), body)
    } else {
        let (is_empty, first) = (len("inputs").is(0), var("inputs").at(0));
        let (is_empty, first) = match style {
            Style::Typed => (is_empty, first),
            Style::Untyped => (is_empty.or(first.is("nil")), first.assert(style.block_type(block))),
        };
        let body = code![
            if_then(is_empty, succeed(var("nil"), fails)),
            Stmt::Blank,
            define(&["input"], first),
            build,
            succeed(var("output").address(), fails),
        ];
        (item, body)
    };
    let parameters = vec![("inputs", style.list_type(block))];
    Some(Func { name: function_name(block), parameters, result: Some(result.pointer()), fails, body })
}

pub fn function_name(block: &Block) -> String {
    format!("expand{}", block.name)
}

/// Whether the configured value `member` is worth sending.
pub fn is_set(field: &Field, member: Expr) -> Expr {
    match field.kind {
        Kind::Scalar(Scalar::String) | Kind::Location | Kind::Json => member.is_not(string("")),
        Kind::Scalar(Scalar::Bool) => member,
        Kind::Negated => !member,
        Kind::Scalar(_) => member.is_not(0),
        _ => member.has_items(),
    }
}

/// Whether the configuration itself has an argument at its top, even as a zero or as `false`.
pub fn is_given(data: &Expr, field: &Field) -> Expr {
    !call!(call!(call!(data.dot("GetRawConfig")).dot("AsValueMap")).at(string(field.name())).dot("IsNull"))
}

/// That of a typed resource.
pub(super) fn resource_data() -> Expr {
    var("metadata").dot("ResourceData")
}

/// The value `member`, which is as a typed model has it, in the SDK's type. For a field that is not fallible.
pub fn converted(package: &Package, field: &Field, go_type: &GoType, member: Expr, or_nil: bool) -> Expr {
    let never_false = field.attribute.irreversible;
    match &field.kind {
        Kind::Scalar(scalar) => package.send(go_type, *scalar, member, or_nil || never_false),
        Kind::Negated => package.send(go_type, Scalar::Bool, !member, never_false),
        Kind::Location => package.send(go_type, Scalar::String, call!("location.Normalize", member), or_nil),
        Kind::List(_) if package.models.is_enum(go_type.element()) => {
            let convert = Expr::from("pointer.ToEnumSlice").at(package.type_of(go_type.element()));
            stored_pointer(go_type, call!(convert, member))
        }
        Kind::Block(block) => stored_pointer(go_type, call!(function_name(block), member)),
        _ => stored(go_type, member),
    }
}

fn is_reference(field: &Field, route: &[Hop]) -> bool {
    let is_id = field.attribute.path.0.len() > 1 && field.attribute.path.fields().next_back() == Some("id");
    is_id && field.can_be_cleared() && parents(route).last().is_some_and(Hop::is_optional)
}

impl<'a> Writer<'a> {
    /// From the typed model `config`, in a function that returns only an error.
    pub(super) fn of_config(package: &'a Package<'a>, block: &'a Block, target: &Expr) -> Self {
        let (source, prefix, target) = (var("config"), String::new(), target.clone());
        Self { package, style: Style::Typed, block, source, prefix, target, on_error: None }
    }

    fn member(&self, field: &Field) -> Expr {
        match self.style {
            Style::Typed => self.source.dot(&field.go_name),
            Style::Untyped => untyped::asserted(field, self.source.at(string(field.name()))),
        }
    }

    pub(super) fn is_set(&self, field: &Field) -> Expr {
        is_set(field, self.member(field))
    }

    fn fail(&self, field: &Field) -> Stmt {
        fail(self.on_error.clone(), "expanding", field.name())
    }

    /// The statements that a field's value needs, and that value in the SDK's type.
    fn value(&self, field: &Field, route: &[Hop], or_nil: bool) -> (Code, Expr) {
        let (package, go_type, member, expanded) = (self.package, leaf(route), self.member(field), var("expanded"));
        let checked = |call| Code::checked("expanded", call, self.fail(field));
        let bytes = call!(Type::named("byte").slice(), &member);
        match &field.kind {
            Kind::Identity(own) => {
                (checked(identity::expand(own, self.style, member)), identity::sent(own, self.style, route, expanded))
            }
            Kind::Block(block) if block.is_fallible() => {
                (checked(call!(function_name(block), member)), stored_pointer(go_type, expanded))
            }
            Kind::Json if package.models.is_union(go_type) => {
                let unmarshal = package.name(&format!("Unmarshal{}Implementation", go_type.value()));
                (checked(call!(unmarshal, bytes)), stored(go_type, expanded))
            }
            Kind::Json if package.models.is_union(go_type.element()) => {
                let unmarshal = package.name(&format!("Unmarshal{}Implementation", go_type.element()));
                let each = code![
                    Code::checked("item", call!(unmarshal, "encoded"), self.fail(field)),
                    append(&expanded, "item")
                ];
                let statements = code![
                    Stmt::Var("items".to_owned(), Type::named("json.RawMessage").slice()),
                    if_err(call!("json.Unmarshal", bytes, var("items").address()), self.fail(field)),
                    define(&["expanded"], package.type_of(go_type.value()).empty()),
                    for_range(&["_", "encoded"], "items", each),
                ];
                (statements, stored(go_type, expanded))
            }
            Kind::Json => {
                let decode = if_err(call!("json.Unmarshal", bytes, expanded.address()), self.fail(field));
                (code![Stmt::Var("expanded".to_owned(), package.type_of(go_type)), decode], expanded)
            }
            _ => {
                let member = self.style.typed(&self.block.name, field, member);
                (Code::default(), converted(package, field, go_type, member, or_nil))
            }
        }
    }

    fn write(&self, field: &Field, route: &[Hop], or_nil: bool, not_nil: &mut NotNil) -> Code {
        if let Kind::Key(block, _) = &field.kind {
            let holder = if route.is_empty() { self.target.address() } else { address(&self.target, route) };
            return if_err(call!(function_name(block), self.member(field), holder), self.fail(field)).into();
        }
        let (statements, value) = self.value(field, route, or_nil);
        code![statements, self.package.set(&self.target, route, value, not_nil)]
    }

    /// Like [`Self::write`], for a request that has a value already.
    pub(super) fn change(&self, field: &Field, route: &[Hop], not_nil: &mut NotNil) -> Code {
        match &field.kind {
            Kind::Block(block) if !block.repeated => self.change_block(field, block, route, not_nil.clone()).into(),
            Kind::Block(block) if block.shared_by.is_some() => {
                let (statements, configured) = self.value(field, route, false);
                let merged = shared::merge(block, configured, select(&self.target, route));
                code![statements, self.package.set(&self.target, route, merged, not_nil)]
            }
            Kind::Json => {
                let write = self.write(field, route, false, &mut not_nil.clone());
                self.or_clear(field, route, write).into()
            }
            Kind::Scalar(Scalar::Int | Scalar::Float) => self.write(field, route, field.omits_zero(), not_nil),
            // An object without its `id` refers to nothing, so it goes as a whole.
            Kind::Scalar(Scalar::String) if is_reference(field, route) => {
                let write = self.write(field, route, false, &mut not_nil.clone());
                self.or_clear(field, parents(route), write).into()
            }
            Kind::Scalar(Scalar::String) => self.write(field, route, !field.is_always_sent(), not_nil),
            _ => self.write(field, route, false, not_nil),
        }
    }

    /// Like [`Self::change`], for a field that is known to be set.
    pub(super) fn overwrite(&self, field: &Field, route: &[Hop], not_nil: &mut NotNil) -> Code {
        match self.change(field, route, not_nil).0.as_mut_slice() {
            [Stmt::If { init: None, condition, then, .. }] if *condition == self.is_set(field) => std::mem::take(then),
            statements => Code(statements.to_vec()),
        }
    }

    /// A single block changes in place, which keeps what the schema doesn't expose.
    fn change_block(&self, field: &Field, block: &Block, route: &[Hop], mut not_nil: NotNil) -> Stmt {
        let inner = Self {
            source: self.member(field).at(0),
            prefix: format!("{}{}.0.", self.prefix, field.name()),
            ..self.clone()
        };
        let mut changes = self.package.allocate(&self.target, route, &mut not_nil);
        for (field, tail) in written(block) {
            let route = [route, tail].concat();
            changes.push(match &field.kind {
                // A zero that has not changed may only mean that it is not set.
                Kind::Scalar(Scalar::Int | Scalar::Float) if !field.is_always_sent() && !field.omits_zero() => {
                    let changed = call!(resource_data().dot("HasChange"), string(inner.prefix.clone() + field.name()));
                    if_then(changed.or(inner.is_set(field)), inner.change(field, &route, &mut not_nil.clone())).into()
                }
                Kind::Scalar(_) if field.takes_server_value() => {
                    if_then(inner.is_set(field), inner.write(field, &route, false, &mut not_nil.clone())).into()
                }
                // Its variable `expanded` needs a scope of its own.
                Kind::Block(block) if block.repeated && block.is_fallible() => {
                    Stmt::Block(inner.change(field, &route, &mut not_nil.clone())).into()
                }
                Kind::Key(..) => if_then(inner.is_set(field), inner.change(field, &route, &mut not_nil)).into(),
                _ => inner.change(field, &route, &mut not_nil),
            });
        }
        self.or_clear(field, route, changes)
    }

    /// Makes `changes` if the field is set. Otherwise empties it, unless Azure's value is to stay.
    fn or_clear(&self, field: &Field, route: &[Hop], changes: Code) -> Stmt {
        if field.is_required() || field.takes_server_value() {
            return if_then(self.is_set(field), changes);
        }
        if_else(self.is_set(field), changes, Stmt::Block(self.package.clear(&self.target, route)))
    }
}
