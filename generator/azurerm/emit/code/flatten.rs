//! From the SDK's model to the state. Every pointer on the way is checked.

use itertools::Itertools;

use super::package::{address, load, select};
use super::{Package, Style, VARIANT, fail, identity};
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Block, Field, Format, Kind, Scalar};
use crate::azurerm::sdk::{GoType, Hop, leaf};

/// Reads the fields of a struct of the SDK into the block `output`.
struct Reader<'a> {
    package: &'a Package<'a>,
    style: Style,
    /// A pointer to that struct.
    holder: Expr,
}

/// Makes the typed model `output` from `input`, which is a pointer unless the block is repeated.
pub fn statements(package: &Package, block: &Block) -> Code {
    statements_in(package, Style::Typed, block)
}

/// As [`statements`], where the field `holder` is an interface.
pub fn variant_statements(package: &Package, block: &Block, holder: &Hop) -> Code {
    let (outer, inner) = block.split(holder);
    let reader = Reader { package, style: Style::Typed, holder: var(VARIANT).address() };
    let fields = inner.fields.iter().filter_map(|field| Some((field, field.read.as_deref()?)));
    let read = code![reader.read_all(&var(VARIANT), fields.collect()), normalize(Style::Typed, &inner)];
    let own = define(&[VARIANT, "ok"], var("input").dot(&holder.name).assert(package.type_of(&holder.go_type)));
    code![statements(package, &outer), Stmt::Blank, (!read.is_empty()).then(|| if_let(own, var("ok"), read))]
}

/// Gives each ID in `output` the spelling of its type. One that doesn't parse stays as Azure has it.
fn normalize(style: Style, block: &Block) -> Code {
    let read = block.fields.iter().filter(|field| field.read.is_some() && style == Style::Typed);
    let statements = read.filter_map(|field| {
        let (Kind::Scalar(Scalar::String), Format::Id(id)) = (&field.kind, &field.format) else { return None };
        let place = style.place(&var("output"), field);
        let parse = define(&["id", "err"], call!(id.parse_insensitively.as_str(), &place));
        Some(code![Stmt::Blank, if_let(parse, var("err").is("nil"), assign(place, call!(var("id").dot("ID"))))])
    });
    statements.collect()
}

fn statements_in(package: &Package, style: Style, block: &Block) -> Code {
    let input = var("input");
    let reader = Reader { package, style, holder: if block.repeated { input.address() } else { input.clone() } };
    let fields = block.fields.iter().filter_map(|field| Some((field, field.read.as_deref()?)));
    let (plain, others): (Vec<_>, Vec<_>) = fields.partition(|(field, route)| route.len() == 1 && !field.is_fallible());
    let elements =
        plain.into_iter().map(|(field, route)| Element::keyed(style.key(field), value(package, &input, field, route)));
    code![
        define(&["output"], style.block_type(block).literal(Layout::Lines, elements)),
        reader.read_all(&input, others),
        normalize(style, block),
    ]
}

/// The function that flattens a nested block, if replies have it.
pub fn function(package: &Package, style: Style, block: &Block) -> Option<Func> {
    let (item, blocks, fails) = (package.type_of(block.reply.as_ref()?), style.list_type(block), block.is_fallible());
    let read = code![statements_in(package, style, block), Stmt::Blank];
    let (parameter, body) = if block.repeated {
        let body = code![
            define(&["outputs"], blocks.empty()),
            for_range(&["_", "input"], call!("pointer.From", "inputs"), code![read, append("outputs", "output")]),
            Stmt::Blank,
            succeed(var("outputs"), fails),
        ];
        (("inputs", item.slice().pointer()), body)
    } else {
        let body = code![
            if_then(var("input").is("nil"), succeed(blocks.empty(), fails)),
            Stmt::Blank,
            read,
            succeed(blocks.literal(Layout::Inline, [var("output")]), fails),
        ];
        (("input", item.pointer()), body)
    };
    Some(Func { name: function_name(block), parameters: vec![parameter], result: Some(blocks), fails, body })
}

pub fn function_name(block: &Block) -> String {
    format!("flatten{}", block.name)
}

impl Reader<'_> {
    /// Fields that lie inside the same pointer share its check.
    fn read_all(&self, base: &Expr, fields: Vec<(&Field, &[Hop])>) -> Code {
        let (own, deeper): (Vec<_>, Vec<_>) = fields.into_iter().partition(|(_, route)| route.len() <= 1);
        let own = own.into_iter().sorted_by_key(|(field, _)| field.is_fallible());
        let own = own.map(|(field, route)| self.read(base, field, route));
        let groups = deeper.into_iter().into_group_map_by(|(_, route)| &route[0].name);
        let deeper = groups.into_iter().sorted_by_key(|(name, _)| *name).map(|(name, group)| {
            let hop = &group[0].1[0];
            let inner = group.into_iter().map(|(field, route)| (field, &route[1..])).collect();
            if !hop.go_type.is_pointer() {
                return self.read_all(&base.dot(name), inner);
            }
            let variable = self.package.variable(hop);
            code![Stmt::Blank, if_not_nil(&variable, base.dot(name), self.read_all(&var(&variable), inner))]
        });
        own.chain(deeper).collect()
    }

    fn read(&self, base: &Expr, field: &Field, route: &[Hop]) -> Code {
        let variable = format!("flattened{}", field.go_name);
        let on_error = || fail(Some(var("nil")), "flattening", field.name());
        let store = |value: Expr| assign(self.style.place(&var("output"), field), value);
        let checked = |call| Code::checked(&variable, call, on_error());
        let paragraph = match &field.kind {
            Kind::Key(block, _) => code![checked(call!(function_name(block), &self.holder)), store(var(&variable))],
            Kind::Block(block) if block.is_fallible() => {
                code![checked(call!(function_name(block), address(base, route))), store(var(&variable))]
            }
            Kind::Identity(own) => {
                let (statements, value) = identity::received(own, self.style, base, route, &variable, on_error());
                code![statements, store(value)]
            }
            Kind::Json => {
                let value = select(base, route);
                let encode = code![checked(call!("json.Marshal", &value)), store(call!("string", var(&variable)))];
                when(self.can_be_nil(leaf(route)).then(|| value.is_not("nil")), encode)
            }
            _ => return store(value(self.package, base, field, route)).into(),
        };
        code![Stmt::Blank, paragraph]
    }

    fn can_be_nil(&self, go_type: &GoType) -> bool {
        matches!(go_type, GoType::Pointer(_) | GoType::Slice(_) | GoType::Map(_))
            || go_type.is_builtin("interface{}")
            || self.package.models.is_union(go_type)
    }
}

/// The expression for a field whose conversion can't fail.
pub fn value(package: &Package, base: &Expr, field: &Field, route: &[Hop]) -> Expr {
    let go_type = leaf(route);
    match &field.kind {
        Kind::Scalar(scalar) => package.receive(go_type, *scalar, select(base, route)),
        Kind::Negated => !load(base, route),
        Kind::Location if go_type.is_pointer() => call!("location.NormalizeNilable", select(base, route)),
        Kind::Location => call!("location.Normalize", select(base, route)),
        Kind::List(_) if package.models.is_enum(go_type.element()) => {
            call!("pointer.FromEnumSlice", address(base, route))
        }
        Kind::Block(block) => call!(function_name(block), address(base, route)),
        _ => load(base, route),
    }
}

/// Copies into `state` what replies leave out, from `prior`.
pub fn restore(block: &Block) -> Code {
    restore_at(block, &var("state"), &var("prior"), 0)
}

fn restore_at(block: &Block, state: &Expr, prior: &Expr, depth: usize) -> Code {
    let restored = block.arguments().map(|field| {
        let (state, prior) = (state.dot(&field.go_name), prior.dot(&field.go_name));
        match field.block() {
            _ if field.read.is_none() => assign(state, prior).into(),
            Some(block) => restore_items(field, block, &state, &prior, depth),
            None => Code::default(),
        }
    });
    restored.collect()
}

fn restore_items(field: &Field, block: &Block, state: &Expr, prior: &Expr, depth: usize) -> Code {
    let [own, other] = ["i", "j"].map(|name| if depth == 0 { name.to_owned() } else { format!("{name}{depth}") });
    let is_name = |it: &&Field| it.name() == "name" && it.read.is_some() && matches!(it.kind, Kind::Scalar(_));
    let name = block.arguments().find(is_name).filter(|_| block.repeated);
    let (item, earlier) = (state.at(var(&own)), prior.at(var(if name.is_some() { &other } else { &own })));
    let inside = restore_at(block, &item, &earlier, depth + 1);
    match name {
        _ if inside.is_empty() => inside,
        // A reply may have them in another order.
        Some(name) => {
            let is_same = item.dot(&name.go_name).is(earlier.dot(&name.go_name));
            for_range(&[&own], state, for_range(&[&other], prior, if_then(is_same, inside))).into()
        }
        None => {
            // Azure may leave out the whole object that holds a secret.
            let has_secret = !block.repeated && field.key().is_none() && block.arguments().any(|it| it.read.is_none());
            code![
                has_secret.then(|| if_then(len(state).is(0), assign(state, prior))),
                for_range(&[&own], call!("min", len(state), len(prior)), inside),
            ]
        }
    }
}
