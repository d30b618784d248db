//! The expressions that turn a new property's configured value into the SDK's and back, and the functions that they call.
//!
//! Each is one expression on one field of the SDK's struct, so that it fits into any literal or assignment.

use serde_json::Value;

use crate::azurerm::emit::code::{self, Package, Style, expand, flatten, model, schema, select, stored, untyped};
use crate::azurerm::golang::ast::*;
use crate::azurerm::schema::{Field, Format, Kind, Scalar};
use crate::azurerm::sdk::{GoType, Hop, Models, leaf};

/// What the provider has users say by leaving an argument out.
pub const NONE: &str = "None";

#[derive(Clone)]
pub struct Conversion {
    pub field: Field,
    pub style: Style,
    /// What the names of its functions start with.
    pub name: String,
}

/// The values of a flag that the API has as an enum: off, and on.
pub fn positions<'m>(models: &'m Models, go_type: &GoType) -> Option<[&'m str; 2]> {
    let values = models.enums.get(go_type.local()?).filter(|values| values.len() == 2)?;
    let find = |wanted: &str| values.keys().find(|value| value.eq_ignore_ascii_case(wanted)).map(String::as_str);
    Some([find("Disabled")?, find("Enabled")?])
}

/// Whether leaving the field out stands for its enum's `None`.
pub fn omits_none(models: &Models, field: &Field) -> bool {
    let has_none =
        field.write.as_deref().filter(|it| !it.is_empty()).is_some_and(|it| models.constant(leaf(it), NONE).is_some());
    has_none
        && matches!(field.kind, Kind::Scalar(Scalar::String))
        && !field.choices().iter().any(|it| it.eq_ignore_ascii_case(NONE))
}

/// Whether its default is not what Terraform reads an unset value as.
pub fn has_telling_default(field: &Field) -> bool {
    field.default().is_some_and(|it| it != false && it != "" && it.as_f64() != Some(0.0))
}

fn is_any(go_type: &GoType) -> bool {
    go_type.is_builtin("interface{}")
}

/// Reads the JSON in `input` into `output`. The schema has checked it, so only an empty one gives `absent`.
fn decode(package: &Package, go_type: &GoType, absent: Expr) -> Code {
    let bytes = call!(Type::named("byte").slice(), var("input"));
    code![
        Stmt::Var("output".to_owned(), package.type_of(go_type.value())),
        if_err(call!("json.Unmarshal", bytes, var("output").address()), ret!(absent)),
    ]
}

fn address(go_type: &GoType, variable: Expr) -> Expr {
    if go_type.is_pointer() { variable.address() } else { variable }
}

impl Conversion {
    fn function_name(&self, verb: &str) -> String {
        format!("{verb}{}{}", self.name, self.field.go_name)
    }

    /// The field of the SDK's struct that it goes into.
    pub fn hop(&self) -> Option<&Hop> {
        self.field.write.as_ref()?.first()
    }

    /// Whether a configured value says something that Azure would not assume.
    pub fn is_set(&self, package: &Package, value: Expr) -> Expr {
        match self.field.default() {
            Some(Value::Bool(default)) => {
                if default {
                    !value
                } else {
                    value
                }
            }
            Some(default) => value.is_not(self.constant(package, &default)),
            None => expand::is_set(&self.field, value),
        }
    }

    fn constant(&self, package: &Package, value: &Value) -> Expr {
        let name = self.field.write.as_deref().and_then(|route| package.models.constant(leaf(route), value.as_str()?));
        name.map_or_else(|| schema::scalar(value), |name| call!("string", package.name(name)))
    }

    /// With `or_nil`, an empty value is left out of the request.
    pub fn send(&self, package: &Package, value: Expr, or_nil: bool) -> Expr {
        let value = self.style.typed(&self.name, &self.field, value);
        match (self.own_expander(package), self.hop()) {
            (None, Some(hop)) => {
                let or_nil = or_nil && !self.field.is_always_sent();
                expand::converted(package, &self.field, &hop.go_type, value, or_nil)
            }
            _ => call!(self.function_name("expand"), value),
        }
    }

    /// For what takes more than a conversion: an object around the value, `None`, an enum for a flag, or any JSON.
    fn own_expander(&self, package: &Package) -> Option<Func> {
        let (field, input, route) = (&self.field, var("input"), self.field.write.as_deref()?);
        let (outer, go_type) = (&route.first()?.go_type, leaf(route));
        let constant = |text| stored(go_type, package.text(go_type, text));
        let is_json = field.format == Format::Json;
        let (prepare, converted) = match go_type {
            _ if is_json => (decode(package, go_type, package.zero(outer)), address(go_type, var("output"))),
            GoType::Pointer(_) if is_any(go_type) => {
                (Code::default(), call!(Expr::from("pointer.To").at(Type::any()), &input))
            }
            _ if is_any(go_type) => (Code::default(), input.clone()),
            _ => (Code::default(), expand::converted(package, field, go_type, input.clone(), false)),
        };
        let is_empty = input.is(if matches!(field.kind, Kind::Scalar(Scalar::Int | Scalar::Float)) {
            number(0)
        } else {
            string("")
        });
        let (special, usual) = match (&field.kind, positions(package.models, go_type)) {
            (Kind::Scalar(Scalar::Bool), Some([off, on])) => (Some((input, constant(on))), constant(off)),
            _ if omits_none(package.models, field) => (Some((is_empty.clone(), constant(NONE))), converted),
            _ if route.len() > 1 || is_any(go_type) || is_json => (None, converted),
            _ => return None,
        };
        let wrap = |value: Expr| {
            route.windows(2).rev().fold(value, |inner, hops| {
                let literal = package
                    .type_of(hops[0].go_type.value())
                    .literal(Layout::Lines, [Element::keyed(var(&hops[1].name), inner)]);
                if hops[0].go_type.is_pointer() { literal.address() } else { literal }
            })
        };
        let early = match special {
            Some((condition, value)) => Some(if_then(condition, ret!(wrap(value)))),
            None if is_json => None,
            None => (!field.is_always_sent()).then(|| if_then(is_empty, ret!(package.zero(outer)))),
        };
        let body = code![early, prepare, Stmt::Blank, ret!(wrap(usual))];
        let (parameters, result) = (vec![("input", model::type_of(field))], Some(package.type_of(outer)));
        Some(Func { name: self.function_name("expand"), parameters, result, fails: false, body })
    }

    /// From the struct `owner` of a reply.
    pub fn receive(&self, package: &Package, owner: &Expr) -> Expr {
        let route = self.field.read.as_deref().unwrap_or_default();
        match self.own_flattener(package) {
            Some(function) => call!(function.name, select(owner, &route[..1])),
            None => flatten::value(package, owner, &self.field, route),
        }
    }

    /// For a value inside an object, and for one that a reply's silence or `None` stands for.
    fn own_flattener(&self, package: &Package) -> Option<Func> {
        let (field, input, route) = (&self.field, var("input"), self.field.read.as_deref()?);
        let (outer, go_type) = (&route.first()?.go_type, leaf(route));
        // Without its value, a negated flag reads as true and anything else as zero.
        let silent = Value::from(matches!(field.kind, Kind::Negated));
        let default = field.default().filter(|it| go_type.is_pointer() && *it != silent && it.as_f64() != Some(0.0));
        let has_none = omits_none(package.models, field);
        let is_json = field.format == Format::Json;
        if route.len() == 1 && default.is_none() && !has_none && !is_any(go_type) && !is_json {
            return None;
        }
        let held = select(&input, &route[1..]);
        let pointers = (0..route.len())
            .filter(|index| route[*index].go_type.is_pointer() || (is_json && index + 1 == route.len()));
        let is_absent = pointers.map(|index| select(&input, &route[1..=index]).is("nil"));
        let value = if go_type.is_pointer() { held.pointee() } else { held };
        let is_none = has_none.then(|| value.is(package.text(go_type, NONE)));
        let absent = match (field.default(), &field.kind) {
            (Some(default), _) => self.constant(package, &default),
            (None, Kind::Scalar(Scalar::Bool) | Kind::Negated) => schema::scalar(&silent),
            (None, Kind::Scalar(Scalar::Int | Scalar::Float)) => number(0),
            (None, _) => string(""),
        };
        let present = match &field.kind {
            _ if is_json => code![
                Code::checked("encoded", call!("json.Marshal", value), ret!(&absent)),
                Stmt::Blank,
                ret!(call!("string", var("encoded"))),
            ],
            Kind::Scalar(scalar) if is_any(go_type) => {
                // JSON has one kind of number.
                let decoded = GoType::parse(if *scalar == Scalar::Int { "float64" } else { scalar.go_type() });
                let asserted = define(&["v", "ok"], value.assert(package.type_of(&decoded)));
                let found = ret!(package.receive(&decoded, *scalar, var("v")));
                code![if_let(Some(asserted), var("ok"), found), Stmt::Blank, ret!(&absent)]
            }
            Kind::Scalar(scalar) => ret!(package.receive(go_type.value(), *scalar, value)).into(),
            Kind::Negated => ret!(!value).into(),
            _ => ret!(call!("location.Normalize", value)).into(),
        };
        let early = any(is_absent.chain(is_none)).map(|is_absent| code![if_then(is_absent, ret!(absent)), Stmt::Blank]);
        let body = code![early, present];
        let (parameters, result) = (vec![("input", package.type_of(outer))], Some(model::type_of(field)));
        Some(Func { name: self.function_name("flatten"), parameters, result, fails: false, body })
    }

    /// The functions that [`Self::send`] needs.
    pub fn expanders(&self, package: &Package) -> Code {
        let collection = untyped::function(&self.name, &self.field).filter(|_| self.style == Style::Untyped);
        code![self.own_expander(package), collection, self.shared(package, "expand")]
    }

    /// The functions that [`Self::receive`] needs.
    pub fn flatteners(&self, package: &Package) -> Code {
        code![self.own_flattener(package), self.shared(package, "flatten")]
    }

    fn shared(&self, package: &Package, verb: &str) -> Code {
        let all = code::functions(package, self.style, [&self.field]).0.into_iter();
        all.filter(|it| matches!(it, Stmt::Func(function) if function.name.starts_with(verb))).collect()
    }
}
