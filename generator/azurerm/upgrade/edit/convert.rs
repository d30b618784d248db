//! Code that turns a value of one type into the same value of another.

use heck::ToUpperCamelCase;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{POINTER, Rewrite};
use crate::azurerm::checkout::is_sdk;
use crate::azurerm::golang::format;
use crate::azurerm::golang::types::{Symbol, Type, package_name};
use crate::azurerm::upgrade::counterparts::same_field;

/// The functions written so far, by Go package and what they take and give.
#[derive(Default)]
pub struct Converters(FxHashMap<(String, Type, Type), String>);

/// Whether a struct's field may be left behind, where the other struct has no such field.
pub type Loss<'a> = &'a dyn Fn(&Symbol, &str) -> bool;

/// What goes before and after the value.
pub type Around = (String, String);

fn call(function: String) -> Around {
    (function + "(", ")".to_owned())
}

fn nest(outer: Around, inner: Around) -> Around {
    (outer.0 + &inner.0, inner.1 + &outer.1)
}

fn put((before, after): &Around, value: &str) -> String {
    format!("{before}{value}{after}")
}

impl Rewrite<'_> {
    /// Decides without writing anything. `open` are the pairs of structs that this one is a part of.
    pub fn can_convert(&self, from: &Type, to: &Type, loss: Loss, open: &[(&Type, &Type)]) -> bool {
        let program = self.program;
        if program.assignable(from, to) || open.contains(&(from, to)) {
            return true;
        }
        let open = [open, &[(from, to)]].concat();
        match (program.underlying(from), program.underlying(to)) {
            (Type::Pointer(_), _) | (_, Type::Pointer(_)) if from.is_pointer() || to.is_pointer() => {
                self.can_convert(from.pointee(), to.pointee(), loss, &open)
            }
            (Type::Slice(a), Type::Slice(b)) => self.can_convert(&a, &b, loss, &open),
            (Type::Map(key, a), Type::Map(other, b)) => key == other && self.can_convert(&a, &b, loss, &open),
            (Type::Struct(_), Type::Struct(_)) if program.convertible(from, to) => true,
            (Type::Struct(own), Type::Struct(other)) => {
                own.iter().any(|field| same_field(field, &other).is_some())
                    && own.iter().all(|field| match same_field(field, &other) {
                        Some(found) => self.can_convert(&field.of, &found.of, loss, &open),
                        None => from.symbol().is_some_and(|owner| loss(owner, &field.name)),
                    })
            }
            // A fraction would be cut off.
            (Type::Basic("float32" | "float64"), Type::Basic(name)) => name.starts_with("float"),
            _ => program.class(from).is_some() && program.class(from) == program.class(to),
        }
    }

    /// For types that [`Rewrite::can_convert`] accepts.
    pub fn conversion(&mut self, from: &Type, to: &Type) -> Around {
        let program = self.program;
        // Variables often hide the names of other packages, such as `identity`, so those are named in a function.
        let is_plain = program.class(to.pointee()).is_some() || to.symbol().is_some_and(|to| is_sdk(&to.package));
        match (from, to) {
            _ if program.assignable(from, to) => Around::default(),
            (Type::Pointer(_), Type::Pointer(_)) if is_plain && program.convertible(from, to) => {
                call(format!("({})", self.spell(to)))
            }
            (Type::Pointer(_), Type::Pointer(_)) => call(self.converter(from, to)),
            (Type::Pointer(a), _) => nest(self.conversion(a, to), call(self.qualified(POINTER, "From"))),
            (_, Type::Pointer(b)) => nest(call(self.qualified(POINTER, "To")), self.conversion(from, b)),
            _ if is_plain && program.convertible(from, to) => call(self.spell(to)),
            _ => call(self.converter(from, to)),
        }
    }

    /// Like `pointer.To`, but it gives nil for an empty string.
    pub fn pointer_or_nil(&mut self, of: &Type) -> String {
        if self.program.find(POINTER, "ToOrNil").is_some() {
            return self.qualified(POINTER, "ToOrNil");
        }
        let name = format!("optional{}", describe(of, false));
        self.function(name, of, &of.clone().pointer(), |_| "if input == \"\" {\nreturn nil\n}\n\nreturn &input".into())
    }

    fn converter(&mut self, from: &Type, to: &Type) -> String {
        let is_ambiguous = describe(from, false) == describe(to, false);
        let name = format!("convert{}To{}", describe(from, is_ambiguous), describe(to, is_ambiguous));
        self.function(name, from, to, |this| this.converter_body(from, to))
    }

    fn function(&mut self, name: String, from: &Type, to: &Type, body: impl Fn(&mut Self) -> String) -> String {
        let package = &self.unit.package;
        let key = (package.clone(), from.clone(), to.clone());
        if let Some(known) = self.converters.0.get(&key) {
            return known.clone();
        }
        let is_taken = |name: &String| {
            self.program.find(package, name).is_some()
                || self.converters.0.iter().any(|((own, ..), other)| own == package && other == name)
        };
        let numbered = (2..).map(|number| format!("{name}{number}"));
        let name = std::iter::once(name.clone()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default();
        self.converters.0.insert(key, name.clone());
        let text = format!("func {name}(input {}) {} {{\n{}\n}}", self.spell(from), self.spell(to), body(self));
        self.functions.push(format!("\n{}", format(&text)));
        name
    }

    fn converter_body(&mut self, from: &Type, to: &Type) -> String {
        const NIL: &str = "if input == nil {\nreturn nil\n}\n\n";
        let target = self.spell(to);
        match (self.program.underlying(from), self.program.underlying(to)) {
            (Type::Pointer(_), _) if self.program.convertible(from, to) => format!("return ({target})(input)"),
            _ if self.program.convertible(from, to) => format!("return {target}(input)"),
            (Type::Pointer(a), Type::Pointer(b)) => {
                let output = match self.program.fields(&a) {
                    Some(_) => self.literal(&a, &b),
                    None => put(&self.conversion(&a, &b), "*input"),
                };
                format!("{NIL}output := {output}\n\nreturn &output")
            }
            (Type::Slice(a), Type::Slice(b)) => {
                let item = put(&self.conversion(&a, &b), "item");
                let each = format!("for _, item := range input {{\noutput = append(output, {item})\n}}");
                format!("{NIL}output := make({target}, 0, len(input))\n{each}\n\nreturn output")
            }
            (Type::Map(_, a), Type::Map(_, b)) => {
                let item = put(&self.conversion(&a, &b), "item");
                let each = format!("for key, item := range input {{\noutput[key] = {item}\n}}");
                format!("{NIL}output := make({target}, len(input))\n{each}\n\nreturn output")
            }
            _ => format!("return {}", self.literal(from, to)),
        }
    }

    /// A struct with the fields of `input`.
    fn literal(&mut self, from: &Type, to: &Type) -> String {
        let [own, other] = [from, to].map(|of| self.program.fields(of).unwrap_or_default());
        let mut entries = own.iter().filter_map(|field| {
            let found = same_field(field, &other)?;
            Some(format!(
                "{}: {},\n",
                found.name,
                put(&self.conversion(&field.of, &found.of), &format!("input.{}", field.name))
            ))
        });
        let entries = entries.join("");
        format!("{}{{\n{entries}}}", self.spell(to))
    }
}

/// A type as a part of a function's name.
fn describe(of: &Type, with_package: bool) -> String {
    match of {
        Type::Pointer(inner) => describe(inner, with_package),
        Type::Slice(inner) => describe(inner, with_package) + "List",
        Type::Map(_, inner) if inner.is_pointer() => describe(inner, with_package) + "PointerMap",
        Type::Map(_, inner) => describe(inner, with_package) + "Map",
        Type::Named(symbol) if with_package => package_name(&symbol.package).to_upper_camel_case() + &symbol.name,
        Type::Named(symbol) => symbol.name.clone(),
        other => other.to_string().to_upper_camel_case(),
    }
}
