//! Expressions, other than calls.

use super::Machine;
use super::value::{Atom, Callable, Kind, Origin, Value};
use crate::azurerm::arguments::Flow;
use crate::azurerm::golang::code::{Expr, Operator, Symbol, Type};

/// Longer than any argument's address.
const MAX_TEXT: usize = 300;
const SECONDS: [(&str, i64); 3] = [("Second", 1), ("Minute", 60), ("Hour", 3600)];

impl<'a> Machine<'a> {
    pub(super) fn eval(&mut self, expr: &'a Expr) -> Value<'a> {
        self.deeper(|this| this.value_of(expr)).or_unknown()
    }

    /// One expression may give several values: a call's results, or a lookup and whether it succeeded.
    pub(super) fn eval_all(&mut self, exprs: &'a [Expr]) -> Vec<Value<'a>> {
        match exprs {
            [Expr::Call(callee, arguments)] => self.deeper(|this| this.call(callee, arguments)),
            _ => exprs.iter().map(|expr| self.eval(expr)).collect(),
        }
    }

    fn value_of(&mut self, expr: &'a Expr) -> Value<'a> {
        match expr {
            Expr::Unknown => Value::unknown(),
            Expr::Nil => Atom::Nil.into(),
            Expr::Bool(truth) => Atom::Bool(*truth).into(),
            Expr::Number(number) => Atom::Number(*number).into(),
            Expr::Text(text) => Atom::Text(text).into(),
            Expr::Local(slot) | Expr::Address(slot) => self.variables[self.variable(*slot)].clone(),
            Expr::Global(symbol) => self.global(symbol),
            Expr::Member(owner, name) => {
                let owner = self.eval(owner);
                self.member(&owner, name)
            }
            Expr::Index(owner, key) => {
                let (owner, key) = (self.eval(owner), self.eval(key));
                self.index(&owner, &key)
            }
            Expr::Call(callee, arguments) => self.call(callee, arguments).into_iter().next().unwrap_or_default(),
            Expr::Struct(..) | Expr::Map(_) | Expr::List(_) => self.literal(expr),
            Expr::Zero(of) => self.zero(of),
            Expr::Closure(func) => {
                self.callable(Callable::Code { func, frame: Some(self.variable(0)), receiver: None }).into()
            }
            Expr::Assert(value, of) => {
                let value = self.eval(value);
                let value = of.element().map_or_else(|| value.clone(), |symbol| self.cast(&value, symbol));
                typed(value, of)
            }
            Expr::Not(value) => {
                let negate = |atom| if let Atom::Bool(truth) = atom { Atom::Bool(!truth) } else { atom };
                self.eval(value).atoms().map(negate).collect()
            }
            Expr::Binary(operator, left, right) => self.binary(*operator, left, right),
        }
    }

    fn literal(&mut self, expr: &'a Expr) -> Value<'a> {
        let item = |this: &mut Self, expr| {
            let value = this.eval(expr);
            this.decided(value, 0)
        };
        match expr {
            Expr::Struct(of, fields) => {
                if let Some(symbol) = of.element()
                    && self.mapping.is_some_and(|mapping| *symbol.package == mapping.sdk_package)
                    && self.program.lacks_models(&symbol.package)
                {
                    self.found.missing_packages.insert(symbol.package.clone());
                }
                let values = fields.iter().map(|(name, value)| (name.as_str(), item(self, value))).collect();
                let object = self.object(of.element().map_or(Kind::Map, Kind::Struct), Origin::Built);
                self.objects[object].fields = values;
                for (name, value) in fields {
                    if let Expr::Address(slot) = value {
                        let variable = self.variable(*slot);
                        self.pointers.entry(variable).or_default().push((object, name));
                    }
                }
                Atom::Object(object).into()
            }
            Expr::Map(entries) => {
                let map = self.object(Kind::Map, Origin::Built);
                for (key, value) in entries {
                    let (key, value) = (self.eval(key), item(self, value));
                    self.insert(map, &key, &value, false);
                }
                Atom::Object(map).into()
            }
            Expr::List(items) => items.iter().map(|expr| item(self, expr)).collect::<Value>().with(Atom::List),
            _ => Value::unknown(),
        }
    }

    pub(super) fn callable(&mut self, callable: Callable<'a>) -> Atom<'a> {
        self.callables.push(callable);
        Atom::Function(self.callables.len() - 1)
    }

    pub(super) fn global(&mut self, symbol: &'a Symbol) -> Value<'a> {
        if let Some(known) = self.globals.get(symbol) {
            return known.clone();
        }
        let package = self.followed(symbol);
        let unit = SECONDS.iter().find(|(name, _)| symbol.package == "time" && symbol.name == *name);
        let value = if let Some(func) = package.and_then(|package| package.functions.get(&symbol.name)) {
            self.callable(Callable::Code { func, frame: None, receiver: None }).into()
        } else if let Some(func) = package.and_then(|package| package.values.get(&symbol.name)) {
            // Its value is the same whichever branch asks first.
            let branches = std::mem::take(&mut self.branches);
            let value = self.invoke(func, None, Vec::new()).into_iter().collect();
            self.branches = branches;
            value
        } else {
            unit.map_or(Atom::Name(symbol), |(_, seconds)| Atom::Number(*seconds)).into()
        };
        self.globals.entry(symbol).or_insert(value).clone()
    }

    fn binary(&mut self, operator: Operator, left: &'a Expr, right: &'a Expr) -> Value<'a> {
        let left = self.eval(left);
        let decisive = match operator {
            Operator::And => Some(false),
            Operator::Or => Some(true),
            _ => None,
        };
        if decisive.is_some() && left.truth() == decisive {
            return left;
        }
        let right = self.eval(right);
        let folded = match (operator, left.only(), right.only()) {
            (Operator::And | Operator::Or, ..) if left.truth().is_some() || right.truth() == decisive => return right,
            (Operator::Equal, ..) => return self.equal(&left, &right),
            (Operator::Less, Some(Atom::Number(a)), Some(Atom::Number(b))) => Atom::Bool(a < b),
            (Operator::Multiply, Some(Atom::Number(a)), Some(Atom::Number(b))) => Atom::Number(a.saturating_mul(b)),
            (Operator::Add, Some(Atom::Number(a)), Some(Atom::Number(b))) => Atom::Number(a.saturating_add(b)),
            (Operator::Add, ..) if left.texts().chain(right.texts()).next().is_some() => {
                return self.format("%s%s", &[left, right]);
            }
            _ => return self.derived(&[left, right]),
        };
        folded.into()
    }

    pub(super) fn equal(&mut self, left: &Value<'a>, right: &Value<'a>) -> Value<'a> {
        match (left.only(), right.only()) {
            (Some(a @ Atom::Text(_)), Some(b @ Atom::Text(_)))
            | (Some(a @ Atom::Number(_)), Some(b @ Atom::Number(_)))
            | (Some(a @ Atom::Bool(_)), Some(b @ Atom::Bool(_))) => Atom::Bool(a == b).into(),
            (Some(Atom::Text(_)), Some(Atom::Nil)) if self.change.is_some() => Atom::Bool(false).into(),
            (_, Some(Atom::Nil)) => self.sources(left, Flow::Decides).with(Atom::Unknown),
            _ => {
                self.note_comparison(left, right);
                self.note_comparison(right, left);
                self.sources(&left.clone().and(right), Flow::Decides).with(Atom::Unknown)
            }
        }
    }

    /// `fmt.Sprintf`. The text matters where it addresses an argument, so what is not known is taken for an index.
    pub(super) fn format(&mut self, template: &str, values: &[Value<'a>]) -> Value<'a> {
        let mut pieces = template.split('%');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (piece, value) in pieces.zip(values) {
            text.push_str(value.texts().next().unwrap_or("0"));
            text.extend(piece.chars().skip(1));
        }
        if text.len() > MAX_TEXT {
            return self.derived(values);
        }
        let is_exact = values.iter().all(|value| matches!(value.only(), Some(Atom::Text(_))));
        let sources = if is_exact { Value::default() } else { self.derived(values) };
        sources.with(Atom::Text(self.text(text)))
    }

    /// What a function that is out of reach makes of these values.
    pub(super) fn derived(&self, values: &[Value<'a>]) -> Value<'a> {
        values.iter().map(|value| self.sources(value, Flow::Derived)).collect::<Value>().with(Atom::Unknown)
    }

    /// The arguments and replies that a value comes from, by a flow no stronger than `most`.
    pub(super) fn sources(&self, value: &Value<'a>, most: Flow) -> Value<'a> {
        let (mut sources, mut seen, mut pending) = (Value::default(), Vec::new(), vec![value]);
        while let Some(value) = pending.pop() {
            for atom in value.atoms() {
                match atom {
                    Atom::Argument(argument, flow) => sources.add(Atom::Argument(argument, flow.min(most))),
                    Atom::Returned(place, flow) => sources.add(Atom::Returned(place, flow.min(most))),
                    Atom::OwnId if most > Flow::Decides => sources.add(atom),
                    Atom::Object(object) if !seen.contains(&object) => {
                        seen.push(object);
                        let object = &self.objects[object];
                        match object.origin {
                            Origin::Configured(block) => sources.add(Atom::Argument(block, most)),
                            Origin::Returned(place) => sources.add(Atom::Returned(place, most)),
                            // Whether an object exists says nothing of what is in it.
                            Origin::Built if most == Flow::Decides => {}
                            Origin::Built => pending.extend(object.fields.iter().map(|(_, field)| field)),
                        }
                    }
                    _ => {}
                }
            }
        }
        sources
    }
}

/// The type of a client, or of Terraform's view of the resource.
pub(super) fn handle(of: &Type) -> Option<&Symbol> {
    let Type::Named(symbol) = of else { return None };
    let endings = ["Client", "ResourceData", "ResourceDiff", "ResourceMetaData"];
    endings.iter().any(|ending| symbol.name.ends_with(ending)).then_some(symbol)
}

/// A value that is declared to be of a type.
pub(super) fn typed<'a>(value: Value<'a>, of: &'a Type) -> Value<'a> {
    let is_known = value.atoms().any(|atom| matches!(atom, Atom::Handle(_) | Atom::Object(_)));
    handle(of).filter(|_| !is_known).map_or(value, |symbol| Atom::Handle(symbol).into())
}
