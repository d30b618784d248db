//! What a type is made of, and where its values may go.

use std::rc::Rc;

use super::{Declaration, Field, Program, Symbol, Type};

/// How far aliases, definitions and embedded fields are followed, since broken code may have a cycle.
const DEPTH: usize = 6;

/// A field or a method, found from a type.
#[derive(Debug, Clone)]
pub struct Member {
    /// The embedded fields that lead to it, then itself, each with the type that declares it.
    pub path: Vec<(Option<Symbol>, Field)>,
    pub is_method: bool,
}

pub enum Lookup {
    Found(Member),
    Missing,
    Unknown,
}

impl Program<'_> {
    pub fn unaliased(&self, of: &Type) -> Type {
        let next = |of: &Type| match of {
            Type::Named(symbol) => match self.get(symbol)? {
                Declaration::Alias(target) => Some(target),
                _ => None,
            },
            _ => None,
        };
        std::iter::successors(Some(of.clone()), next).take(DEPTH).last().unwrap_or(Type::Unknown)
    }

    pub fn underlying(&self, of: &Type) -> Type {
        let mut of = of.clone();
        for _ in 0..DEPTH {
            of = match &of {
                Type::Named(symbol) => match self.get(symbol) {
                    Some(Declaration::Type(definition) | Declaration::Alias(definition)) => definition,
                    _ => break,
                },
                Type::Parameter(_) => break,
                _ => return of,
            };
        }
        Type::Unknown
    }

    /// Those of a struct, or of the one that a pointer points to.
    pub fn fields(&self, of: &Type) -> Option<Rc<[Field]>> {
        match self.underlying(of.pointee()) {
            Type::Struct(fields) => Some(fields),
            _ => None,
        }
    }

    /// `string`, `bool` or `number`.
    pub fn class(&self, of: &Type) -> Option<&'static str> {
        match self.underlying(of) {
            Type::Basic(name) | Type::Untyped(name) => {
                Some(if matches!(name, "string" | "bool") { name } else { "number" })
            }
            _ => None,
        }
    }

    pub(super) fn member(&self, of: &Type, name: &str) -> Lookup {
        self.member_within(of, name, DEPTH)
    }

    fn member_within(&self, of: &Type, name: &str, depth: usize) -> Lookup {
        let of = self.unaliased(self.unaliased(of).pointee());
        let owner = of.symbol().cloned();
        let (members, is_method) = match self.underlying(&of) {
            Type::Struct(fields) => (fields, false),
            Type::Interface(methods) => (methods, true),
            Type::Unknown => return Lookup::Unknown,
            _ => (Rc::from([]), false),
        };
        if let Some(own) = members.iter().find(|member| member.name == name) {
            return Lookup::Found(Member { path: vec![(owner, own.clone())], is_method });
        }
        if let Some(signature) = owner.as_ref().and_then(|owner| self.method(owner, name)) {
            let method =
                Field { name: name.to_owned(), of: Type::Function(signature), embedded: false, tags: String::new() };
            return Lookup::Found(Member { path: vec![(owner, method)], is_method: true });
        }
        let mut outcome = Lookup::Missing;
        for embedded in members.iter().filter(|member| member.embedded && depth > 0) {
            match (self.member_within(&embedded.of, name, depth - 1), &outcome) {
                (Lookup::Found(deeper), Lookup::Found(best)) if deeper.path.len() + 1 >= best.path.len() => {}
                (Lookup::Found(mut found), _) => {
                    found.path.insert(0, (owner.clone(), embedded.clone()));
                    outcome = Lookup::Found(found);
                }
                (Lookup::Unknown, Lookup::Missing) => outcome = Lookup::Unknown,
                _ => {}
            }
        }
        outcome
    }

    /// An unknown part counts as the same.
    pub fn identical(&self, a: &Type, b: &Type) -> bool {
        let all = |a: &[Field], b: &[Field], named: bool| {
            let same = |(a, b): (&Field, &Field)| (!named || a.name == b.name) && self.identical(&a.of, &b.of);
            a.len() == b.len() && a.iter().zip(b).all(same)
        };
        if a == b {
            return true;
        }
        match (self.unaliased(a), self.unaliased(b)) {
            (Type::Unknown | Type::Parameter(_), _) | (_, Type::Unknown | Type::Parameter(_)) => true,
            (Type::Pointer(a), Type::Pointer(b)) | (Type::Slice(a), Type::Slice(b)) => self.identical(&a, &b),
            (Type::Map(key, a), Type::Map(other, b)) => self.identical(&key, &other) && self.identical(&a, &b),
            (Type::Struct(a), Type::Struct(b)) | (Type::Interface(a), Type::Interface(b)) => all(&a, &b, true),
            (Type::Function(a), Type::Function(b)) => {
                all(&a.parameters, &b.parameters, false)
                    && a.results.len() == b.results.len()
                    && a.results.iter().zip(&b.results).all(|(a, b)| self.identical(a, b))
            }
            (a, b) => a == b,
        }
    }

    /// False only where it is certain that the compiler refuses.
    pub fn assignable(&self, from: &Type, to: &Type) -> bool {
        if self.identical(from, to) {
            return true;
        }
        let is_named = |of: &Type| matches!(self.unaliased(of), Type::Named(_) | Type::Basic(_));
        match (from, self.underlying(to)) {
            (_, Type::Unknown) => true,
            (Type::Nil, target) => !matches!(target, Type::Basic(_) | Type::Struct(_)),
            (_, Type::Interface(methods)) => {
                methods.iter().filter(|method| !method.embedded).all(|method| match self.member(from, &method.name) {
                    Lookup::Found(own) => own.path.last().is_some_and(|(_, own)| self.identical(&own.of, &method.of)),
                    Lookup::Missing => false,
                    Lookup::Unknown => true,
                })
            }
            (Type::Untyped(_), _) => self.class(from) == self.class(to),
            (_, target) => !(is_named(from) && is_named(to)) && self.identical(&self.underlying(from), &target),
        }
    }

    /// Whether `T(value)` compiles.
    pub fn convertible(&self, from: &Type, to: &Type) -> bool {
        let same = |a: &Type, b: &Type| self.identical(&self.underlying(a), &self.underlying(b));
        match (self.underlying(from), self.underlying(to)) {
            _ if self.assignable(from, to) || same(from, to) => true,
            (Type::Pointer(a), Type::Pointer(b)) => same(&a, &b),
            (Type::Slice(item), _) => self.class(&item) == Some("number") && self.class(to) == Some("string"),
            (_, Type::Slice(item)) => self.class(&item) == Some("number") && self.class(from) == Some("string"),
            _ => self.class(from).is_some() && self.class(from) == self.class(to),
        }
    }
}
