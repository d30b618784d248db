use itertools::Itertools;

use super::{Checker, Variable};
use crate::azurerm::golang::Node;
use crate::azurerm::golang::types::Type;

fn list<'a>(node: Node<'a>, field: &str) -> Vec<Node<'a>> {
    node.field(field).into_iter().flat_map(Node::children).collect()
}

impl<'a> Checker<'a, '_> {
    pub(super) fn statement(&mut self, node: Node<'a>) {
        match node.kind() {
            "package_clause" | "import_declaration" => {}
            "function_declaration" | "method_declaration" => _ = self.function(node),
            "type_declaration" => self.note_names(node),
            "var_spec" | "const_spec" => self.specification(node),
            "short_var_declaration" => {
                let (names, values) = (list(node, "left"), list(node, "right"));
                let found = self.values(node, &values, names.len());
                for (name, (value, of)) in names.into_iter().zip(found) {
                    match self.local(name.text()).filter(|at| *at >= self.block) {
                        Some(at) => self.assign(value, values.len(), &of, &self.variables[at].of.clone()),
                        None => self.define(name, of, value),
                    }
                }
            }
            "assignment_statement" => {
                let (targets, values) = (list(node, "left"), list(node, "right"));
                let found = self.values(node, &values, targets.len());
                for (target, (value, of)) in targets.into_iter().zip(found) {
                    let wanted = match self.local(target.text()) {
                        Some(at) => self.variables[at].of.clone(),
                        None => self.expression(target),
                    };
                    self.assign(value, values.len(), &of, &wanted);
                }
            }
            "return_statement" => {
                let values = node.children().flat_map(Node::children).collect_vec();
                let results = self.results.last().filter(|_| !values.is_empty()).cloned().unwrap_or_default();
                for (wanted, (value, of)) in results.iter().zip(self.values(node, &values, results.len())) {
                    self.assign(value, values.len(), &of, wanted);
                }
            }
            "if_statement" => self.scoped(|this| {
                for part in node.children() {
                    match node.field("condition").is_some_and(|condition| condition.range() == part.range()) {
                        true => this.expect(part, &Type::Basic("bool")),
                        false => this.statement(part),
                    }
                }
            }),
            "range_clause" => self.range(node),
            "expression_switch_statement" => self.scoped(|this| this.switch(node)),
            "type_switch_statement" => self.scoped(|this| this.type_switch(node)),
            "receive_statement" => {
                list(node, "left").into_iter().for_each(|name| self.declare(name.text(), Type::Unknown));
                node.field("right").into_iter().for_each(|value| self.statement(value));
            }
            "block" | "for_statement" | "communication_case" | "default_case" => {
                self.scoped(|this| node.children().for_each(|part| this.statement(part)));
            }
            _ => _ = self.expression(node),
        }
    }

    /// A declaration or a literal.
    pub(super) fn function(&mut self, node: Node<'a>) -> Type {
        let signature = self.scope.signature(node);
        self.results.push(signature.results.clone());
        self.scoped(|this| {
            let lists = ["type_parameters", "receiver", "parameters", "result"].map(|name| node.field(name));
            lists.into_iter().flatten().for_each(|list| this.note_names(list));
            for list in [lists[1], lists[3]].into_iter().flatten().filter(|list| list.is("parameter_list")) {
                for one in list.parameters() {
                    this.declare(one.name, this.scope.resolve(one.type_node, &signature.generics));
                }
            }
            for (one, typed) in lists[2].into_iter().flat_map(Node::parameters).zip(&signature.parameters) {
                this.declare(one.name, typed.of.clone());
            }
            node.field("body").into_iter().flat_map(Node::children).for_each(|part| this.statement(part));
        });
        self.results.pop();
        Type::Function(signature.into())
    }

    fn specification(&mut self, node: Node<'a>) {
        let names = node.fields("name").into_iter().filter(|name| name.is("identifier")).collect_vec();
        let (written, values) = (node.field("type").map(|of| self.spelled(of)), list(node, "value"));
        for (name, (value, found)) in names.iter().zip(self.values(node, &values, names.len())) {
            written.iter().for_each(|wanted| self.assign(value, values.len(), &found, wanted));
            let of = written.clone().unwrap_or(found);
            match node.kind() {
                _ if self.results.is_empty() => {}
                "const_spec" => self.declare(name.text(), of),
                _ => self.define(*name, of, value),
            }
        }
    }

    fn define(&mut self, name: Node<'a>, of: Type, origin: Option<Node<'a>>) {
        let of = if let Type::Untyped(basic) = of { Type::Basic(basic) } else { of };
        if name.text() != "_" {
            self.variables.push(Variable { name: name.text(), of, origin, unused: Some(name) });
        }
    }

    /// `written` is how many expressions there are. One of a call's several results can't be mended by itself.
    fn assign(&mut self, value: Option<Node<'a>>, written: usize, found: &Type, wanted: &Type) {
        let Some(value) = value else { return };
        if written > 1 || !matches!(self.checked.type_of(value), Type::Tuple(_)) {
            self.fit(value, found, wanted);
        } else if !self.program.assignable(found, wanted) {
            self.error(value, format!("this gives a `{found}` where a `{wanted}` is needed"));
        }
    }

    /// The `count` values that some expressions give, each with its expression.
    fn values(&mut self, place: Node<'a>, nodes: &[Node<'a>], count: usize) -> Vec<(Option<Node<'a>>, Type)> {
        let mut found = nodes.iter().map(|node| (Some(*node), self.expression(*node))).collect_vec();
        match found.as_slice() {
            [] => {}
            [(_, Type::Unknown)] => found = vec![found[0].clone(); count],
            [(node, Type::Tuple(all))] => found = all.iter().map(|one| (*node, one.clone())).collect(),
            [(Some(node), _)] if count == 2 && !node.is("call_expression") => found.push((None, Type::Basic("bool"))),
            _ => {}
        }
        if !nodes.is_empty() && found.len() != count {
            self.error(place, format!("this needs {count} values and has {}", found.len()));
            found.clear();
        }
        found.resize(count, (None, Type::Unknown));
        found
    }

    fn range(&mut self, node: Node<'a>) {
        let Some(over) = node.field("right") else { return };
        let of = self.expression(over);
        let both = match self.program.underlying(&of) {
            Type::Slice(item) => [Type::Basic("int"), (*item).clone()],
            Type::Map(key, value) => [(*key).clone(), (*value).clone()],
            Type::Pointer(_) | Type::Struct(_) | Type::Interface(_) => {
                [self.error(over, format!("a `{of}` has no items")), Type::Unknown]
            }
            _ => [Type::Unknown, Type::Unknown],
        };
        list(node, "left").into_iter().zip(both).for_each(|(name, of)| self.declare(name.text(), of));
    }

    fn switch(&mut self, node: Node<'a>) {
        node.field("initializer").into_iter().for_each(|first| self.statement(first));
        let subject = node.field("value").map_or(Type::Unknown, |value| self.expression(value));
        for case in node.children().filter(|part| part.kind().ends_with("_case")) {
            for value in list(case, "value") {
                let found = self.expression(value);
                self.compare(value, &found, &subject);
            }
            self.scoped(|this| this.case_body(case));
        }
    }

    fn type_switch(&mut self, node: Node<'a>) {
        node.field("initializer").into_iter().for_each(|first| self.statement(first));
        let subject = node.field("value").map_or(Type::Unknown, |value| self.expression(value));
        for case in node.children().filter(|part| part.kind().ends_with("_case")) {
            let named = case.children().filter(|part| !part.is("statement_list") && part.text() != "nil");
            let types = named.map(|of| self.asserted(of, &subject)).collect_vec();
            let of = types.into_iter().exactly_one().unwrap_or_else(|_| subject.clone());
            self.scoped(|this| {
                list(node, "alias").into_iter().for_each(|alias| this.declare(alias.text(), of.clone()));
                this.case_body(case);
            });
        }
    }

    fn case_body(&mut self, case: Node<'a>) {
        case.children().filter(|part| part.is("statement_list")).for_each(|body| self.statement(body));
    }
}
