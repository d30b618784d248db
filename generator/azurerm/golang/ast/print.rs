//! The printer. It breaks the lines, and leaves indenting and aligning them to [`crate::azurerm::golang::format`].

use std::collections::BTreeSet;
use std::fmt;

use super::{Code, Element, Expr, Func, Layout, Name, Stmt, StructField, Type};

/// Go as text, with the packages that it names.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Printed {
    pub text: String,
    pub packages: BTreeSet<String>,
}

trait Print {
    fn print(&self, out: &mut Printed);
}

/// Prints each part in turn.
macro_rules! put {
    ($out:ident, $($part:expr),+) => {{ $($part.print($out);)+ }};
}

impl Printed {
    pub fn blank_above(mut self) -> Self {
        self.text.insert(0, '\n');
        self
    }

    pub fn blank_below(self) -> Self {
        Self { text: format!("{}\n\n", self.text.trim_end()), ..self }
    }
}

impl Print for str {
    fn print(&self, out: &mut Printed) {
        out.text.push_str(self);
    }
}

impl Print for String {
    fn print(&self, out: &mut Printed) {
        out.text.push_str(self);
    }
}

/// With commas between the items.
impl<T: Print> Print for [T] {
    fn print(&self, out: &mut Printed) {
        for (index, item) in self.iter().enumerate() {
            put!(out, if index == 0 { "" } else { ", " }, item);
        }
    }
}

impl Print for Name {
    fn print(&self, out: &mut Printed) {
        if let Some(package) = &self.package {
            out.packages.insert(package.clone());
            put!(out, package, ".");
        }
        put!(out, self.name);
    }
}

impl Print for Type {
    fn print(&self, out: &mut Printed) {
        match self {
            Self::Named(name) => put!(out, name),
            Self::Pointer(inner) => put!(out, "*", inner),
            Self::Slice(item) => put!(out, "[]", item),
            Self::Map(item) => put!(out, "map[string]", item),
        }
    }
}

impl Print for Expr {
    fn print(&self, out: &mut Printed) {
        match self {
            Self::Name(name) => put!(out, name),
            Self::Type(go_type) => put!(out, go_type),
            Self::RawString(text) if !text.contains('`') => put!(out, "`", text, "`"),
            Self::String(text) | Self::RawString(text) => put!(out, quote(text)),
            Self::Number(text) | Self::Source(text) => put!(out, text),
            Self::Select(operand, member) => put!(out, Operand(operand, self), ".", member),
            Self::Index(operand, index) => put!(out, Operand(operand, self), "[", index, "]"),
            Self::Assert(operand, go_type) => put!(out, Operand(operand, self), ".(", go_type, ")"),
            Self::Call(callee, arguments, layout) => {
                put!(out, Operand(callee, self), "(", List(arguments, *layout), ")")
            }
            Self::Unary(operator, operand) => put!(out, operator, Operand(operand, self)),
            Self::Binary(left, operator, right) => {
                put!(out, Operand(left, self), " ", operator, " ", Operand(right, self));
            }
            Self::Composite(go_type, elements, layout) => {
                put!(out, go_type.as_slice(), "{", List(elements, *layout), "}");
            }
        }
    }
}

/// An expression, and the one that it is a part of.
struct Operand<'a>(&'a Expr, &'a Expr);

impl Print for Operand<'_> {
    fn print(&self, out: &mut Printed) {
        let needs_parentheses = match *self {
            // Go needs none around `&&` inside `||`, but readers do.
            Self(Expr::Binary(_, inner, _), Expr::Binary(_, outer, _)) => {
                if matches!(*inner, "&&" | "||") {
                    inner != outer
                } else {
                    !matches!(*outer, "&&" | "||")
                }
            }
            Self(Expr::Unary(..), Expr::Unary(..) | Expr::Binary(..)) => false,
            Self(inner, _) => matches!(inner, Expr::Unary(..) | Expr::Binary(..) | Expr::Type(Type::Pointer(_))),
        };
        if needs_parentheses { put!(out, "(", self.0, ")") } else { put!(out, self.0) }
    }
}

struct List<'a>(&'a [Element], Layout);

impl Print for List<'_> {
    fn print(&self, out: &mut Printed) {
        let Self(elements, layout) = *self;
        for (index, element) in elements.iter().enumerate() {
            match (layout, index) {
                (Layout::Inline, 0) => put!(out, Pair(element)),
                (Layout::Inline, _) => put!(out, ", ", Pair(element)),
                (Layout::Paragraphs, _) | (Layout::Lines, 0) => put!(out, "\n", element),
                (Layout::Lines, _) => put!(out, element),
            }
        }
    }
}

struct Pair<'a>(&'a Element);

impl Print for Pair<'_> {
    fn print(&self, out: &mut Printed) {
        if let Some(key) = &self.0.key {
            put!(out, key, ": ");
        }
        put!(out, self.0.value);
    }
}

/// On a line of its own.
impl Print for Element {
    fn print(&self, out: &mut Printed) {
        if let Some(comment) = self.comment {
            put!(out, "// ", comment, "\n");
        }
        put!(out, Pair(self), ",\n");
    }
}

impl Print for Code {
    fn print(&self, out: &mut Printed) {
        self.0.iter().for_each(|statement| put!(out, statement, "\n"));
    }
}

impl Print for Stmt {
    fn print(&self, out: &mut Printed) {
        match self {
            Self::Blank => {}
            Self::Expr(value) => put!(out, value),
            Self::Define(names, value) => put!(out, names, " := ", value),
            Self::Assign(targets, value) => put!(out, targets, " = ", value),
            Self::Var(name, go_type) => put!(out, "var ", name, " ", go_type),
            Self::Return(values) => put!(out, if values.is_empty() { "return" } else { "return " }, values),
            Self::Continue => put!(out, "continue"),
            Self::Block(body) => put!(out, "{\n", body, "}"),
            Self::If { init, condition, then, otherwise } => {
                put!(out, "if ");
                init.iter().for_each(|init| put!(out, init, "; "));
                put!(out, condition, " {\n", then, "}");
                otherwise.iter().for_each(|otherwise| put!(out, " else ", otherwise));
            }
            Self::Range(names, over, body) => put!(out, "for ", names, " := range ", over, " {\n", body, "}"),
            Self::Switch(subject, cases) => {
                put!(out, "switch ", subject, " {\n");
                for (value, body) in cases {
                    put!(out, if value.is_some() { "case " } else { "default" }, value.as_slice(), ":\n", body);
                }
                put!(out, "}");
            }
            Self::Func(function) => put!(out, function),
            Self::Struct(name, fields) => {
                put!(out, "type ", name, " struct {\n");
                fields.iter().for_each(|field| put!(out, field, "\n"));
                put!(out, "}");
            }
        }
    }
}

impl Print for (&str, Type) {
    fn print(&self, out: &mut Printed) {
        put!(out, self.0, " ", self.1);
    }
}

impl Print for Func {
    fn print(&self, out: &mut Printed) {
        put!(out, "func ", self.name, "(", self.parameters, ")");
        match (&self.result, self.fails) {
            (Some(result), true) => put!(out, " (", result, ", error)"),
            (Some(result), false) => put!(out, " ", result),
            (None, true) => put!(out, " error"),
            (None, false) => {}
        }
        put!(out, " {\n", self.body, "}");
    }
}

impl Print for StructField {
    fn print(&self, out: &mut Printed) {
        put!(out, self.name, " ", self.go_type);
        self.tag.iter().for_each(|(key, value)| put!(out, " `", key, ":", quote(value), "`"));
    }
}

/// A string literal that Go reads as exactly `text`.
fn quote(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        ' ' => character.to_string(),
        _ if character.is_ascii_graphic() || character.is_alphanumeric() => character.to_string(),
        _ => format!("\\U{:08x}", u32::from(character)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

impl<T: Print + ?Sized> From<&T> for Printed {
    fn from(value: &T) -> Self {
        let mut out = Self::default();
        value.print(&mut out);
        out
    }
}

impl From<String> for Printed {
    fn from(text: String) -> Self {
        Self { text, packages: BTreeSet::new() }
    }
}

macro_rules! display {
    ($($node:ty),*) => {
        $(impl fmt::Display for $node {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&Printed::from(self).text)
            }
        })*
    };
}

display!(Name, Type, Expr, Element, Stmt, StructField, Code);

#[cfg(test)]
mod tests {
    use super::super::{call, code, for_range, if_err, ret, string, var};
    use super::*;
    use crate::azurerm::golang::format;

    #[test]
    fn text_stays_text() {
        assert_eq!(string("a\"\\\n`\u{feff}é").to_string(), r#""a\"\\\U0000000a`\U0000feffé""#);
        assert_eq!(Expr::RawString("a`b".into()).to_string(), "\"a`b\"");
    }

    #[test]
    fn parentheses_keep_the_meaning() {
        let (a, b) = (var("a"), var("b"));
        assert_eq!(a.or(&b).and(!a.is("nil")).to_string(), "(a || b) && !(a == nil)");
        assert_eq!(a.or(a.is(0).and(&b)).or(&b).to_string(), "a || (a == 0 && b) || b");
        assert_eq!(call!(Type::named("T").pointer(), a.pointee().dot("B")).to_string(), "(*T)((*a).B)");
    }

    #[test]
    fn only_the_names_of_packages_need_imports() {
        let send = call!(var("client").dot("Send"), call!("pointer.To", string("time.Now")));
        let body = code![for_range(&["_", "client"], "clients", if_err(send, ret!("err"))), Stmt::Blank, ret!("nil")];
        let parameters = vec![("clients", Type::named("sdk.Client").slice())];
        let printed = Printed::from(&Func { name: "f".into(), parameters, result: None, fails: true, body });
        assert_eq!(Vec::from_iter(printed.packages), ["pointer", "sdk"]);
        let expected = "\
func f(clients []sdk.Client) error {
\tfor _, client := range clients {
\t\tif err := client.Send(pointer.To(\"time.Now\")); err != nil {
\t\t\treturn err
\t\t}
\t}

\treturn nil
}
";
        assert_eq!(format(&printed.text), expected);
    }
}
