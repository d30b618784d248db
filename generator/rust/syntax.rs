//! The Rust expressions that generated modules are made of, laid out as rustfmt does.

use itertools::Itertools;
use serde_json::{Number, Value};

/// rustfmt's settings for generated code, to which the printer keeps.
pub const RUSTFMT: &str = "\
max_width = 120
use_small_heuristics = \"Max\"
short_array_element_width_threshold = 0
reorder_modules = false
";
pub const WIDTH: usize = 120;
pub const INDENT: usize = 4;
/// From this many lines on, rustfmt opens a chain's last call on the chain's first line.
const TALL: usize = 5;

#[derive(Clone)]
pub enum Expr {
    /// A path or a literal, which is never broken.
    Atom(String),
    /// A call, a tuple, a slice, a struct or a JSON container: items between an opening and a closing text.
    Group { open: String, items: Vec<(String, Expr)>, close: &'static str },
    /// A receiver and its method calls.
    Chain(Box<Expr>, Vec<Expr>),
}

pub fn atom(source: impl ToString) -> Expr {
    Expr::Atom(source.to_string())
}

/// A string literal. Whatever could end it, or hide in it, is escaped.
pub fn text(text: impl AsRef<str>) -> Expr {
    Expr::Atom(format!("{:?}", text.as_ref()))
}

pub fn texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Expr {
    slice(texts.into_iter().map(text))
}

pub fn float(number: &Number) -> Expr {
    Expr::Atom(format!("{:?}", number.as_f64().unwrap_or_default()))
}

pub fn group(open: impl Into<String>, items: impl IntoIterator<Item = Expr>, close: &'static str) -> Expr {
    Expr::Group { open: open.into(), items: items.into_iter().map(|item| (String::new(), item)).collect(), close }
}

/// With no `function`, a tuple.
pub fn call(function: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    group(format!("{function}("), arguments, ")")
}

pub fn slice(items: impl IntoIterator<Item = Expr>) -> Expr {
    group("&[", items, "]")
}

pub fn record<'a>(name: &str, fields: impl IntoIterator<Item = (&'a str, Expr)>) -> Expr {
    let items = fields.into_iter().map(|(name, value)| (format!("{name}: "), value)).collect();
    Expr::Group { open: format!("{name} {{ "), items, close: " }" }
}

pub fn option(value: Option<Expr>) -> Expr {
    value.map_or_else(|| atom("None"), |value| call("Some", [value]))
}

/// JSON as the runtime's `Literal`.
pub fn literal(json: &Value) -> Expr {
    match json {
        Value::Null => atom("Null"),
        Value::Bool(flag) => call("Bool", [atom(flag)]),
        Value::Number(number) if number.is_i64() => call("Integer", [atom(number)]),
        Value::Number(number) => call("Number", [float(number)]),
        Value::String(string) => call("Text", [text(string)]),
        Value::Array(items) => call("List", [slice(items.iter().map(literal))]),
        Value::Object(members) => {
            call("Object", [slice(members.iter().map(|(name, json)| call("", [text(name), literal(json)])))])
        }
    }
}

/// JSON in the `json!` of the runtime's tests. Its brackets are of a kind that rustfmt leaves alone.
pub fn json(json: &Value) -> Expr {
    fn tokens(json: &Value) -> Expr {
        match json {
            Value::String(string) => text(string),
            Value::Number(number) if number.as_f64().is_some_and(f64::is_sign_negative) => atom(format!("({number})")),
            Value::Array(items) => group("[", items.iter().map(tokens), "]"),
            Value::Object(members) => {
                let items = members.iter().map(|(name, json)| (format!("{name:?}: "), tokens(json))).collect();
                Expr::Group { open: "{".to_owned(), items, close: "}" }
            }
            _ => atom(json),
        }
    }
    call("json!", [tokens(json)])
}

impl Expr {
    /// Adds the calls that there are.
    pub fn then(self, calls: impl IntoIterator<Item = Option<Expr>>) -> Self {
        Self::Chain(Box::new(self), calls.into_iter().flatten().collect())
    }

    /// A line or several, each ended: `before`, this, and `after`, at the margin `indent`.
    pub fn line(&self, indent: usize, before: &str, after: &str) -> String {
        let code = self.layout(indent, indent + before.len(), after.len());
        format!("{:indent$}{before}{code}{after}\n", "")
    }

    /// `left = this;`, with this on the next line where that saves breaking it.
    pub fn assignment(&self, indent: usize, left: &str) -> String {
        let (beside, below) = (self.line(indent, &format!("{left} = "), ";"), self.line(indent + INDENT, "", ";"));
        let beside = break_type_argument(beside, indent);
        let [lines_beside, lines_below] = [&beside, &below].map(|code| code.lines().count());
        let opens = |code: &str| code.lines().next().is_some_and(|line| line.ends_with(['(', '[', '{']));
        let is_better = lines_below == 1 || lines_beside > lines_below + 1 || opens(&beside) && !opens(&below);
        // rustfmt keeps a column for the semicolon on the first line too.
        let fits =
            |code: &str| code.lines().next().is_some_and(|line| line.trim_end_matches(';').chars().count() < WIDTH);
        // A long string may fit only where the margin is narrower.
        let overflows = |code: &str| code.lines().any(|line| line.chars().count() > WIDTH);
        if overflows(&below) && !overflows(&beside) && fits(&beside) {
            beside
        } else if fits(&below) && (!fits(&beside) || lines_beside > 1 && is_better) {
            format!("{:indent$}{left} =\n{below}", "")
        } else {
            beside
        }
    }

    fn width(&self) -> usize {
        match self {
            Self::Atom(source) => source.chars().count(),
            Self::Group { open, items, close } => {
                let inside: usize = items.iter().map(|(label, item)| label.len() + item.width() + ", ".len()).sum();
                open.len() + inside.saturating_sub(", ".len()) + close.len()
            }
            Self::Chain(receiver, calls) => receiver.width() + calls.iter().map(|call| 1 + call.width()).sum::<usize>(),
        }
    }

    fn flat(&self) -> String {
        match self {
            Self::Atom(source) => source.clone(),
            Self::Group { open, items, close } => {
                format!("{open}{}{close}", items.iter().map(|(label, item)| label.clone() + &item.flat()).join(", "))
            }
            Self::Chain(receiver, calls) => [&**receiver].into_iter().chain(calls).map(Self::flat).join("."),
        }
    }

    /// The code from `column` on, leaving room for `suffix` characters after it.
    fn layout(&self, indent: usize, column: usize, suffix: usize) -> String {
        match self {
            _ if column + self.width() + suffix <= WIDTH => self.flat(),
            Self::Atom(source) => source.clone(),
            Self::Group { items, .. } if items.is_empty() => self.flat(),
            Self::Group { open, items, close } => match &items[..] {
                [(_, only @ Self::Group { close: end, .. })] if open.ends_with('(') || open == "&[" && *end == " }" => {
                    format!("{open}{}{close}", only.layout(indent, column + open.len(), close.len() + suffix))
                }
                _ => {
                    let lines: String =
                        items.iter().map(|(label, item)| item.line(indent + INDENT, label, ",")).collect();
                    format!("{}\n{lines}{:indent$}{}", open.trim_end(), "", close.trim_start())
                }
            },
            Self::Chain(receiver, calls) => chain(receiver, calls, indent, column, suffix),
        }
    }
}

/// rustfmt's last resort for a first line that is too long, and that ends in `::<T>(`.
fn break_type_argument(code: String, indent: usize) -> String {
    let broken =
        code.split_once(">(\n").filter(|(first, _)| !first.contains('\n') && first.len() + ">(".len() >= WIDTH);
    let Some(((head, argument), rest)) = broken.and_then(|(first, rest)| Some((first.rsplit_once('<')?, rest))) else {
        return code;
    };
    format!("{head}<\n{:inner$}{argument},\n{:indent$}>(\n{rest}", "", "", inner = indent + INDENT)
}

fn chain(receiver: &Expr, calls: &[Expr], indent: usize, column: usize, suffix: usize) -> String {
    let Some((last, others)) = calls.split_last() else { return receiver.layout(indent, column, suffix) };
    let mut code = receiver.layout(indent, column, suffix);
    let margin = if code.contains('\n') { indent } else { indent + INDENT };
    let own_line = last.layout(margin, margin + 1, suffix);

    let start = Expr::Chain(Box::new(receiver.clone()), others.to_vec());
    let beside = last.layout(indent, column + start.width() + 1, suffix);
    let fits = column + start.width() + 1 + beside.find('\n').unwrap_or(WIDTH) + suffix <= WIDTH;
    if fits && (beside.lines().count() >= TALL || beside.lines().count() <= own_line.lines().count()) {
        return format!("{}.{beside}", start.flat());
    }
    for call in others.iter().map(|call| call.layout(margin, margin + 1, 0)).chain([own_line]) {
        code += &format!("\n{:margin$}.{call}", "");
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_does_not_fit_is_broken() {
        let long = || texts(["a".repeat(60), "b".repeat(60)]);
        let chain = call("new", [atom(1)]).then([Some(call("list", [long()])), None, Some(call("last", []))]);
        let [a, b] = ["a", "b"].map(|letter| letter.repeat(60));
        let expected = format!("let x = new(1)\n    .list(&[\n        {a:?},\n        {b:?},\n    ])\n    .last();\n");
        assert_eq!(chain.assignment(0, "let x"), expected);
        assert_eq!(record("A", [("b", option(None))]).line(4, "", ","), "    A { b: None },\n");
    }

    #[test]
    fn text_stays_inside_its_literal() {
        assert_eq!(text("\"\\\r\n\u{202e}é").flat(), r#""\"\\\r\n\u{202e}é""#);
    }
}
