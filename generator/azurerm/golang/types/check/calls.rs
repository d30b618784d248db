//! Calls, and the conversions and built-in functions that look like them.

use std::rc::Rc;

use itertools::Itertools;

use super::Checker;
use crate::azurerm::golang::Node;
use crate::azurerm::golang::types::syntax::predeclared;
use crate::azurerm::golang::types::{Declaration, Signature, Symbol, Type};

/// The type that each type parameter stands for.
type Bound = Vec<(String, Type)>;

impl<'a> Checker<'a, '_> {
    pub(super) fn call(&mut self, node: Node<'a>) -> Type {
        let Some(mut callee) = node.field("function").or(node.field("type")) else { return Type::Unknown };
        let arguments = node.field("arguments").into_iter().flat_map(Node::children).chain(node.field("operand"));
        let arguments = arguments.collect_vec();
        // The grammar has three readings of `f[T](x)`.
        let mut given = node
            .field("type_arguments")
            .or(callee.field("type_arguments"))
            .map_or(Vec::new(), |list| list.children().map(|of| self.spelled(of)).collect());
        if callee.is("generic_type") {
            callee = callee.field("type").unwrap_or(callee);
        } else if let Some((operand, index)) = callee.field("operand").zip(callee.field("index"))
            && let Some(of) = self.denoted(index)
        {
            (callee, given) = (operand, vec![of]);
        }
        let function = match self.name_of(callee).and_then(|symbol| self.program.get(&symbol)) {
            Some(Declaration::Function(signature)) => {
                self.note_name(callee);
                Type::Function(signature)
            }
            _ => match self.denoted(callee) {
                Some(target) => return self.conversion(&arguments, target),
                None if self.local(callee.text()).is_none()
                    && let Some(result) = self.built_in(callee.text(), &arguments) =>
                {
                    return result;
                }
                None => self.expression(callee),
            },
        };
        let found = arguments.iter().map(|argument| self.expression(*argument)).collect_vec();
        match self.program.underlying(&function) {
            Type::Function(signature) => self.apply(node, &signature, given, &arguments, &found),
            _ => Type::Unknown,
        }
    }

    fn apply(&mut self, call: Node<'a>, to: &Signature, given: Vec<Type>, nodes: &[Node<'a>], found: &[Type]) -> Type {
        let fixed = to.parameters.len() - usize::from(to.variadic);
        let wanted = |position: usize| match to.parameters.get(position.min(fixed)).map(|one| &one.of) {
            Some(Type::Slice(item)) if position >= fixed => item,
            other => other.unwrap_or(&Type::Unknown),
        };
        let mut bound: Bound = to.generics.iter().cloned().zip(given).collect();
        // One call's results may be all of another's arguments.
        let is_spread =
            matches!((nodes, found), ([only], [Type::Tuple(_) | Type::Unknown]) if only.is("call_expression"));
        if !is_spread && (found.len() < fixed || (found.len() > fixed && !to.variadic)) {
            self.error(call, format!("this needs {fixed} arguments and has {}", found.len()));
        } else if !is_spread {
            found.iter().enumerate().for_each(|(position, of)| infer(wanted(position), of, &mut bound));
            for (position, (node, of)) in nodes.iter().zip(found).enumerate() {
                self.fit(*node, of, &substitute(wanted(position), &bound));
            }
        }
        match to.results.iter().map(|result| substitute(result, &bound)).collect_vec().as_slice() {
            [only] => only.clone(),
            all => Type::Tuple(all.into()),
        }
    }

    fn conversion(&mut self, arguments: &[Node<'a>], target: Type) -> Type {
        for argument in arguments {
            let found = self.expression(*argument);
            if !self.program.convertible(&found, &target) {
                self.error(*argument, format!("a `{found}` can't become a `{target}`"));
            }
        }
        target
    }

    fn built_in(&mut self, name: &str, arguments: &[Node<'a>]) -> Option<Type> {
        let (first, rest) = arguments.split_first()?;
        let result = match name {
            "make" => self.denoted(*first).unwrap_or(Type::Unknown),
            "new" => self.denoted(*first).unwrap_or_else(|| self.expression(*first)).pointer(),
            "len" | "cap" => {
                let of = self.expression(*first);
                if matches!(self.program.underlying(&of), Type::Pointer(_) | Type::Struct(_) | Type::Interface(_)) {
                    self.error(*first, format!("a `{of}` has no length"));
                }
                Type::Basic("int")
            }
            "append" => {
                let of = self.expression(*first);
                let item = match self.program.underlying(&of) {
                    Type::Slice(item) => (*item).clone(),
                    Type::Unknown => Type::Unknown,
                    _ => self.error(*first, format!("a `{of}` is no slice")),
                };
                for argument in rest {
                    match argument.children().next().filter(|_| argument.is("variadic_argument")) {
                        Some(all) => self.expect(all, &Type::Slice(Rc::new(item.clone()))),
                        None => self.expect(*argument, &item),
                    }
                }
                return Some(of);
            }
            _ => return None,
        };
        rest.iter().for_each(|argument| self.statement(*argument));
        Some(result)
    }

    /// The package-level name that a node is, in the syntax of an expression or of a type.
    fn name_of(&self, node: Node) -> Option<Symbol> {
        let mut words = node.children().map(Node::text);
        match node.kind() {
            "identifier" | "type_identifier" => self.local(node.text()).is_none().then(|| self.scope.own(node.text())),
            "selector_expression" | "qualified_type" => {
                let qualifier = words.next().filter(|word| self.local(word).is_none())?;
                self.scope.imported(qualifier, words.next()?)
            }
            _ => None,
        }
    }

    fn note_name(&mut self, node: Node<'a>) {
        if let Some((qualifier, name)) = node.children().collect_tuple() {
            self.mention(node, qualifier.text(), name.text());
        }
    }

    /// The type that a node stands for, though the grammar may have read it as an expression.
    fn denoted(&mut self, node: Node<'a>) -> Option<Type> {
        match node.kind() {
            "parenthesized_expression" => self.denoted(node.children().next()?),
            "unary_expression" if node.text().starts_with('*') => {
                self.denoted(node.field("operand")?).map(Type::pointer)
            }
            kind if kind.ends_with("_type") || kind == "type_identifier" => Some(self.spelled(node)),
            _ => predeclared(node.text()).filter(|_| self.local(node.text()).is_none()).or_else(|| {
                let symbol = self.name_of(node)?;
                matches!(self.program.get(&symbol)?, Declaration::Type(_) | Declaration::Alias(_)).then(|| {
                    self.note_name(node);
                    Type::Named(symbol)
                })
            }),
        }
    }
}

fn infer(wanted: &Type, found: &Type, bound: &mut Bound) {
    match (wanted, found) {
        (Type::Parameter(name), Type::Untyped(basic)) => bound.push((name.clone(), Type::Basic(basic))),
        (Type::Parameter(name), _) => bound.push((name.clone(), found.clone())),
        (Type::Pointer(a), Type::Pointer(b))
        | (Type::Slice(a), Type::Slice(b))
        | (Type::Map(_, a), Type::Map(_, b)) => {
            infer(a, b, bound);
        }
        _ => {}
    }
}

fn substitute(of: &Type, bound: &Bound) -> Type {
    match of.core() {
        Type::Parameter(name) => {
            of.with_core(bound.iter().find(|(own, _)| own == name).map_or(&Type::Unknown, |(_, found)| found))
        }
        _ => of.clone(),
    }
}
