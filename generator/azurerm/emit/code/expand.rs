//! From a configuration to the SDK's model: a whole request on create, and what has changed on update.

use itertools::Itertools;

use super::package::{NotNil, address, guarded, loaded, select, stored, stored_pointer};
use super::{Package, Style, fail, identity, shared, untyped};
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Block, Field, Kind, Scalar};
use crate::azurerm::sdk::{GoType, Hop, leaf, parents};

/// Writes the fields of a block into a struct of the SDK.
#[derive(Clone)]
struct Writer<'a> {
    package: &'a Package<'a>,
    style: Style,
    block: &'a Block,
    source: Expr,
    /// A struct, not a pointer to one.
    target: Expr,
    /// What the function returns beside an error.
    on_error: Option<Expr>,
}

/// Makes a block's request, `output`, from the variable `input`.
pub fn statements(package: &Package, block: &Block, request: &GoType) -> Code {
    statements_in(package, Style::Typed, block, request)
}

fn statements_in(package: &Package, style: Style, block: &Block, request: &GoType) -> Code {
    let (source, target) = (var("input"), var("output"));
    let writer = Writer { package, style, block, source, target, on_error: Some(var("nil")) };
    let constants = block.constants.iter().filter_map(|(_, route, value)| {
        let constant = package.constant(leaf(route), value).map(|constant| stored(leaf(route), constant));
        let empty = || package.models.fields(leaf(route)).map(|_| literal(package, leaf(route), Vec::new()));
        Some((&route[..], constant.or_else(empty)?))
    });
    let (plain, others): (Vec<_>, Vec<_>) = written(block).partition(|(field, _)| field.is_in_literal());
    let values = plain.into_iter().map(|(field, route)| (route, writer.value(field, route, !field.is_always_sent()).1));
    let entries = constants.chain(values).collect_vec();

    let prefixes = entries.iter().flat_map(|(route, _)| (1..route.len()).map(|end| &route[..end]));
    let not_nil: NotNil = prefixes.map(|prefix| select(&writer.target, prefix)).collect();
    let others = others
        .into_iter()
        .map(|(field, route)| if_then(writer.is_set(field), writer.write(field, route, false, &mut not_nil.clone())));
    code![define(&["output"], literal(package, request.value(), entries)), Stmt::Blank, Code::paragraphs(others)]
}

/// The arguments with their routes. Keys come last, since they write into what the others have built.
fn written(block: &Block) -> impl Iterator<Item = (&Field, &[Hop])> {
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
    let build = code![statements_in(package, style, block, request), Stmt::Blank];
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

/// Brings the struct `payload` up to date with `config`.
pub fn update(package: &Package, block: &Block) -> Code {
    let (source, target) = (var("config"), var("payload"));
    let writer = Writer { package, style: Style::Typed, block, source, target, on_error: None };
    // A reply lacks secrets, so a request that is made from it must get them again.
    let is_resent = |field: &Field| {
        let inner = field.block().map(Block::walk).unwrap_or_default();
        inner.into_iter().chain([field]).any(|field| field.read.is_none() && field.write.is_some())
    };
    let fields = written(block).filter(|(field, _)| !field.attribute.force_new || is_resent(field)).collect_vec();
    let mut not_nil = NotNil::new();
    let properties = fields.iter().find_map(|(_, route)| parents(route).get(..1).filter(|top| top[0].is_properties()));
    let prepare = properties.map(|route| package.allocate(&writer.target, route, &mut not_nil));
    let changes = fields.into_iter().map(|(field, route)| {
        let changed = call!(var("metadata").dot("ResourceData").dot("HasChange"), string(field.name()));
        let condition = match field.kind {
            _ if !is_resent(field) => Some(changed),
            _ if !field.is_required() => Some(changed.or(writer.is_set(field))),
            Kind::Scalar(_) | Kind::Location | Kind::Negated => None,
            _ => Some(writer.is_set(field)),
        };
        when(condition, writer.change(field, route, &mut not_nil.clone()))
    });
    Code::paragraphs(prepare.into_iter().chain(changes))
}

/// Makes `payload` the request that would leave the resource in the pointer `existing.Model` as it is.
pub fn unchanged(package: &Package, request: &GoType, reply: &GoType) -> Code {
    let (existing, models) = (var("existing").dot("Model"), package.models);
    if request.value() == reply.value() {
        return define(&["payload"], existing.pointee()).into();
    }
    let paths = models.shared_paths(request, reply);
    let pairs = paths.iter().filter_map(|path| Some((models.route(request, &path.0)?, models.route(reply, &path.0)?)));
    let groups = pairs
        .sorted_by_key(|(_, from)| parents(from).iter().map(|hop| hop.name.clone()).collect_vec())
        .chunk_by(|(_, from)| parents(from).to_vec());
    let copies = groups.into_iter().map(|(parent, group)| {
        let mut not_nil = NotNil::new();
        let copies = group.map(|(to, from)| {
            let field = select(&existing, &from);
            let value = match (leaf(&to).is_pointer(), leaf(&from).is_pointer()) {
                (true, true) => field,
                _ => stored(leaf(&to), loaded(leaf(&from), field)),
            };
            package.set(&var("payload"), &to, value, &mut not_nil)
        });
        guarded(&existing, &parent, Code::concat(copies))
    });
    code![Stmt::Var("payload".to_owned(), package.type_of(request.value())), Code::concat(copies)]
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

impl Writer<'_> {
    fn member(&self, field: &Field) -> Expr {
        match self.style {
            Style::Typed => self.source.dot(&field.go_name),
            Style::Untyped => untyped::asserted(field, self.source.at(string(field.name()))),
        }
    }

    fn is_set(&self, field: &Field) -> Expr {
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
    fn change(&self, field: &Field, route: &[Hop], not_nil: &mut NotNil) -> Code {
        match &field.kind {
            Kind::Block(block) if !block.repeated => self.change_block(field, block, route, not_nil.clone()).into(),
            Kind::Block(block) if block.shared_by.is_some() => {
                let (statements, configured) = self.value(field, route, false);
                let merged = shared::merge(block, configured, select(&self.target, route));
                code![statements, self.package.set(&self.target, route, merged, not_nil)]
            }
            Kind::Json => if_then(self.is_set(field), self.write(field, route, false, &mut not_nil.clone())).into(),
            Kind::Scalar(Scalar::String) => self.write(field, route, !field.is_always_sent(), not_nil),
            _ => self.write(field, route, false, not_nil),
        }
    }

    /// A single block changes in place, which keeps what the schema doesn't expose.
    fn change_block(&self, field: &Field, block: &Block, route: &[Hop], mut not_nil: NotNil) -> Stmt {
        let inner = Self { source: self.member(field).at(0), ..self.clone() };
        let mut changes = self.package.allocate(&self.target, route, &mut not_nil);
        for (field, tail) in written(block) {
            let route = [route, tail].concat();
            changes.push(match &field.kind {
                Kind::Scalar(Scalar::Int | Scalar::Float) => {
                    inner.write(field, &route, !field.is_always_sent(), &mut not_nil)
                }
                // Its variable `expanded` needs a scope of its own.
                Kind::Block(block) if block.repeated && block.is_fallible() => {
                    Stmt::Block(inner.change(field, &route, &mut not_nil.clone())).into()
                }
                Kind::Key(..) => if_then(inner.is_set(field), inner.change(field, &route, &mut not_nil)).into(),
                _ => inner.change(field, &route, &mut not_nil),
            });
        }
        if field.is_required() || field.takes_server_value() {
            return if_then(self.is_set(field), changes);
        }
        if_else(self.is_set(field), changes, Stmt::Block(self.package.clear(&self.target, route)))
    }
}
