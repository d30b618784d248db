use super::{Checker, Selection};
use crate::azurerm::golang::Node;
use crate::azurerm::golang::types::relations::{Lookup, Member};
use crate::azurerm::golang::types::{Declaration, Symbol, Type};

impl<'a> Checker<'a, '_> {
    pub(super) fn expression(&mut self, node: Node<'a>) -> Type {
        let of = match node.kind() {
            "identifier" => self.identifier(node),
            "nil" => Type::Nil,
            "true" | "false" => Type::Untyped("bool"),
            "int_literal" | "rune_literal" | "iota" => Type::Untyped("int"),
            "float_literal" => Type::Untyped("float64"),
            "interpreted_string_literal" | "raw_string_literal" => Type::Untyped("string"),
            "parenthesized_expression" => node.children().next().map_or(Type::Unknown, |inner| self.expression(inner)),
            "selector_expression" => self.selector(node),
            "call_expression" | "type_conversion_expression" => self.call(node),
            "func_literal" => self.function(node),
            "composite_literal" => {
                let of = node.field("type").map_or(Type::Unknown, |of| self.spelled(of));
                self.literal(node, node.field("body").unwrap_or(node), &of);
                of
            }
            "unary_expression" => self.unary(node),
            "binary_expression" => self.binary(node),
            "index_expression" => self.index(node),
            "slice_expression" => node.children().map(|part| self.expression(part)).collect::<Vec<_>>().remove(0),
            "type_assertion_expression" => {
                let subject = self.part(node, "operand");
                node.field("type").map_or(Type::Unknown, |of| self.asserted(of, &subject))
            }
            kind if kind.ends_with("_type") || kind == "type_instantiation_expression" => {
                self.note_names(node);
                Type::Unknown
            }
            _ => {
                node.children().for_each(|part| self.statement(part));
                return Type::Unknown;
            }
        };
        self.checked.types.insert(node.range(), of.clone());
        of
    }

    fn part(&mut self, node: Node<'a>, field: &str) -> Type {
        node.field(field).map_or(Type::Unknown, |part| self.expression(part))
    }

    fn identifier(&mut self, node: Node<'a>) -> Type {
        let Some(at) = self.local(node.text()) else {
            return if node.text() == "_" { Type::Unknown } else { self.declared(&self.scope.own(node.text())) };
        };
        let variable = &mut self.variables[at];
        variable.unused = None;
        self.checked.origins.extend(variable.origin.map(|origin| (node.range(), origin)));
        variable.of.clone()
    }

    fn declared(&self, symbol: &Symbol) -> Type {
        match self.program.get(symbol) {
            Some(Declaration::Function(signature)) => Type::Function(signature),
            Some(Declaration::Value(of, _)) => of,
            _ => Type::Unknown,
        }
    }

    fn selector(&mut self, node: Node<'a>) -> Type {
        let (Some(operand), Some(name)) = (node.field("operand"), node.field("field")) else { return Type::Unknown };
        if operand.is("identifier")
            && let Some(symbol) = self.mention(node, operand.text(), name.text())
        {
            return self.declared(&symbol);
        }
        let is_name = operand.is("identifier") && self.local(operand.text()).is_none();
        if is_name && self.program.get(&self.scope.own(operand.text())).is_none() {
            return self.error(operand, format!("there is no `{}`", operand.text()));
        }
        let of = self.expression(operand);
        self.select(node, name, &of)
    }

    fn select(&mut self, node: Node<'a>, name: Node<'a>, of: &Type) -> Type {
        let Member { mut path, is_method } = match self.program.member(of, name.text()) {
            Lookup::Found(member) => member,
            Lookup::Missing => return self.error(name, format!("`{}` has no `{}`", of.pointee(), name.text())),
            Lookup::Unknown => return Type::Unknown,
        };
        let Some((owner, member)) = path.pop() else { return Type::Unknown };
        let found = member.of.clone();
        let through = path.into_iter().filter_map(|(owner, field)| Some((owner?, field))).collect();
        self.checked.selections.extend(owner.map(|owner| Selection { node, name, owner, member, is_method, through }));
        found
    }

    fn literal(&mut self, node: Node<'a>, body: Node<'a>, of: &Type) {
        self.checked.literals.push(node);
        let underlying = self.program.underlying(of.pointee());
        for (position, element) in body.children().enumerate() {
            let (key, value) = match element.entry() {
                Some((key, value)) => (Some(key), value),
                None => (None, element.children().next().unwrap_or(element)),
            };
            let wanted = match (&underlying, key) {
                (Type::Struct(_), Some(key)) => self.select(element, key, of),
                (Type::Struct(fields), None) => fields.get(position).map_or(Type::Unknown, |field| field.of.clone()),
                (Type::Map(keys, values), Some(key)) => {
                    self.element(key, keys);
                    (**values).clone()
                }
                (Type::Slice(item), None) => (**item).clone(),
                (Type::Unknown, _) => {
                    key.into_iter().for_each(|key| self.element(key, &Type::Unknown));
                    Type::Unknown
                }
                _ => self.error(element, format!("a `{of}` has no such entry")),
            };
            self.element(value, &wanted);
        }
    }

    fn element(&mut self, value: Node<'a>, wanted: &Type) {
        if value.is("literal_value") {
            self.checked.types.insert(value.range(), wanted.clone());
            self.literal(value, value, wanted);
        } else {
            self.expect(value, wanted);
        }
    }

    fn unary(&mut self, node: Node<'a>) -> Type {
        let of = self.part(node, "operand");
        match (node.text().as_bytes().first(), self.program.underlying(&of)) {
            _ if of == Type::Unknown => Type::Unknown,
            (Some(b'&'), _) => of.pointer(),
            (Some(b'*'), Type::Pointer(inner)) => (*inner).clone(),
            (Some(b'<'), _) | (Some(b'*'), Type::Unknown) => Type::Unknown,
            (Some(b'*'), _) => self.error(node, format!("a `{of}` is no pointer")),
            (_, Type::Basic(_) | Type::Untyped(_) | Type::Unknown) => of,
            _ => self.error(node, format!("the operator takes no `{of}`")),
        }
    }

    fn binary(&mut self, node: Node<'a>) -> Type {
        let (left, right) = (self.part(node, "left"), self.part(node, "right"));
        let operator = node.field("operator").map_or("", Node::text);
        if let Some(value) = node.field("right").filter(|_| !matches!(operator, "<<" | ">>")) {
            self.compare(value, &right, &left);
        }
        match (operator, &left) {
            ("==" | "!=" | "<" | "<=" | ">" | ">=", _) => Type::Untyped("bool"),
            ("<<" | ">>", _) => left,
            (_, Type::Untyped(_) | Type::Unknown) if !matches!(right, Type::Untyped(_)) => right,
            _ => left,
        }
    }

    /// Either side of an operator may take the other's type.
    pub(super) fn compare(&mut self, value: Node<'a>, found: &Type, other: &Type) {
        if !self.program.assignable(other, found) {
            self.fit(value, found, other);
        }
    }

    fn index(&mut self, node: Node<'a>) -> Type {
        let of = self.part(node, "operand");
        let (key, item) = match self.program.underlying(&of) {
            Type::Map(key, value) => ((*key).clone(), (*value).clone()),
            Type::Slice(item) => (Type::Unknown, (*item).clone()),
            Type::Pointer(_) | Type::Struct(_) => (Type::Unknown, self.error(node, format!("a `{of}` has no items"))),
            _ => (Type::Unknown, Type::Unknown),
        };
        node.field("index").into_iter().for_each(|index| self.expect(index, &key));
        item
    }

    /// The type in `subject.(T)`, or in a case of a type switch.
    pub(super) fn asserted(&mut self, node: Node<'a>, subject: &Type) -> Type {
        let of = self.spelled(node);
        let is_open = |of: &Type| matches!(self.program.underlying(of), Type::Interface(_) | Type::Unknown);
        if !is_open(subject) || (!is_open(&of) && !self.program.assignable(&of, subject)) {
            self.error(node, format!("a `{subject}` is never a `{of}`"));
        }
        of
    }
}
