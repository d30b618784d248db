//! What can be told of a variable from its function alone: where its value comes from, and whether it can be nil.

use itertools::Itertools;

use super::{Node, declaration};

/// How a variable gets its first value.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// An expression, and which of its results.
    Value(Node<'a>, usize),
    /// Each item of what a loop ranges over.
    Item(Node<'a>),
    /// Only its type is given.
    Typed(Node<'a>),
    /// A declared function's parameter: its type and its index, which a receiver has none of.
    Parameter(Node<'a>, Option<usize>),
}

/// For the variable `name`, as seen from a node.
pub fn binding<'a>(from: Node<'a>, name: &str) -> Option<Binding<'a>> {
    let declared = declaration(from, name);
    let case = from.ancestors().find(|node| node.is("type_case") && alias(*node) == Some(name));
    if let Some(case) = case.filter(|case| declared.is_none_or(|declared| !case.holds(declared))) {
        return case.fields("type").into_iter().exactly_one().ok().map(Binding::Typed);
    }
    let declared = declared?;
    let index = |names: Vec<Node>| names.iter().position(|own| own.text() == name);
    let value = |index: usize, values: Node<'a>| match &values.children().collect_vec()[..] {
        [only] => Some(Binding::Value(*only, index)),
        several => Some(Binding::Value(*several.get(index)?, 0)),
    };
    match declared.kind() {
        "short_var_declaration" => {
            value(index(declared.field("left")?.children().collect())?, declared.field("right")?)
        }
        "range_clause" if index(declared.field("left")?.children().collect()) == Some(1) => {
            declared.field("right").map(Binding::Item)
        }
        "var_declaration" => {
            let mut specs = declared.descendants().filter(|node| node.is("var_spec"));
            let (spec, index) = specs.find_map(|spec| Some((spec, index(spec.fields("name"))?)))?;
            spec.field("type").map(Binding::Typed).or_else(|| value(index, spec.field("value")?))
        }
        "parameter_list" => {
            let (index, parameter) = declared.parameters().into_iter().find_position(|own| own.name == name)?;
            let function = declared.parent()?;
            let is = |part| !function.is("func_literal") && function.field(part) == Some(declared);
            Some(match (is("parameters"), is("receiver")) {
                (false, false) => Binding::Typed(parameter.type_node),
                (is_parameter, _) => Binding::Parameter(parameter.type_node, is_parameter.then_some(index)),
            })
        }
        _ => None,
    }
}

/// The variable that the switch around a `type_case` declares.
fn alias(case: Node<'_>) -> Option<&str> {
    case.parent()?.field("alias").map(Node::text)
}

/// The names of the local variables that a node can see, the innermost and latest first.
pub fn variables(from: Node<'_>) -> Vec<&str> {
    let scopes = from.ancestors().skip(1).take_while(|scope| !scope.is("source_file"));
    let names = scopes.flat_map(|scope| {
        let members = scope.children().filter(|member| member.range().end <= from.range().start);
        let mut names = members.flat_map(declared_names).collect_vec();
        names.reverse();
        names.into_iter().chain(scope.is("type_case").then(|| alias(scope)).flatten())
    });
    names.filter(|name| !matches!(*name, "" | "_")).unique().collect()
}

fn declared_names(node: Node<'_>) -> Vec<&str> {
    match node.kind() {
        "short_var_declaration" | "range_clause" => {
            node.field("left").into_iter().flat_map(Node::children).map(Node::text).collect()
        }
        "var_declaration" => {
            let specs = node.descendants().filter(|spec| spec.is("var_spec"));
            specs.flat_map(|spec| spec.fields("name")).map(Node::text).collect()
        }
        "parameter_list" => node.parameters().iter().map(|parameter| parameter.name).collect(),
        _ => Vec::new(),
    }
}

/// The expression that a variable starts as, through any number of variables, `&` and `*`.
pub fn initial_value<'a>(node: Node<'a>) -> Node<'a> {
    let earlier = |node: &Node<'a>| match binding(*node, Some(node.text()).filter(|_| node.is("identifier"))?)? {
        Binding::Value(value, 0) => Some(value.bare()),
        _ => None,
    };
    std::iter::successors(Some(node.bare()), earlier).last().unwrap_or(node)
}

/// Whether the pointer that is written as `pointer` is sure not to be nil when a statement starts.
pub fn is_not_nil(pointer: &str, at: Node) -> bool {
    let (root, rest) = pointer.split_at(pointer.find('.').unwrap_or(pointer.len()));
    let scope = declaration(at, root).and_then(Node::parent);
    let assignments = scope.into_iter().flat_map(Node::descendants).filter(|node| node.is("assignment_statement"));
    let is_outer =
        |target: &str| pointer.strip_prefix(target).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let mut earlier = assignments.filter(|node| node.range().start < at.range().start).flat_map(|node| {
        let targets = node.field("left").into_iter().flat_map(Node::children);
        targets.filter(|target| is_outer(target.text())).map(move |target| (node, target))
    });
    let is_allocation = |node: Node, target: Node| {
        node.assignments().any(|(own, value)| own == target && own.text() == pointer && value.text().starts_with('&'))
    };
    // A check counts only if nothing has replaced the pointer since.
    let replaced = earlier.by_ref().filter(|(node, target)| !is_allocation(*node, *target)).last();
    if is_checked(pointer, at, replaced.map_or(0, |(node, _)| node.range().end)) {
        return true;
    }
    let Some(Binding::Value(value, 0)) = binding(at, root).filter(|_| replaced.is_none()) else { return false };
    let mut members = rest.split('.').skip(1);
    let inner = members.try_fold(value, |outer, name| {
        let literal = Some(initial_value(outer)).filter(|literal| literal.is("composite_literal"))?;
        literal.entries().find(|(key, _)| key.text() == name).map(|(_, value)| value)
    });
    match inner {
        Some(inner) if inner.text().starts_with('&') || inner.text().starts_with("pointer.To(") => true,
        Some(inner) => inner.is_place() && is_not_nil(inner.text(), inner),
        None => value.bare().is_place() && is_not_nil(&format!("{}{rest}", value.bare().text()), value),
    }
}

/// Whether code that starts after `since` has made sure of a pointer.
fn is_checked(pointer: &str, at: Node, since: usize) -> bool {
    let tests = |node: Node, joint, comparison: &str| {
        let condition = node.field("condition").filter(|_| node.is("if_statement") && node.range().start >= since);
        condition.is_some_and(|it| {
            it.operands(joint).iter().any(|part| part.text() == format!("{pointer} {comparison} nil"))
        })
    };
    let allocates = |statement: Node| {
        statement.assignments().any(|(target, value)| target.text() == pointer && value.text().starts_with('&'))
    };
    let mends = |node: Node| {
        let last = node.field("consequence").and_then(|block| block.statements().pop());
        last.is_some_and(|last| last.is_exit() || allocates(last))
    };
    // It would have panicked by now.
    let follows = |statement: Node| {
        let header = if statement.is("if_statement") { statement.children().next() } else { Some(statement) };
        header
            .filter(|it| it.range().start >= since && !["{\n", "&&", "||"].iter().any(|part| it.text().contains(part)))
            .is_some_and(|it| it.descendants().filter_map(Node::selector).any(|(operand, _)| operand.text() == pointer))
    };
    at.ancestors().any(|node| {
        let is_inside = tests(node, "&&", "!=") && node.field("consequence").is_some_and(|block| block.holds(at));
        is_inside
            || node
                .earlier_statements()
                .any(|earlier| (tests(earlier, "||", "==") && mends(earlier)) || follows(earlier))
    })
}

impl<'a> Node<'a> {
    /// The statements that hold it, from the innermost out.
    pub fn statements_around(self) -> impl Iterator<Item = Self> {
        self.ancestors().tuple_windows().filter(|(_, parent)| parent.is("statement_list")).map(|(node, _)| node)
    }

    /// Those before it in its list, if it is a statement.
    pub fn earlier_statements(self) -> impl Iterator<Item = Self> {
        let list = self.parent().filter(|list| list.is("statement_list"));
        list.into_iter().flat_map(Self::children).take_while(move |other| *other != self)
    }

    /// The innermost function or function literal that holds it.
    pub fn function(self) -> Option<Self> {
        self.ancestors()
            .find(|node| matches!(node.kind(), "func_literal" | "function_declaration" | "method_declaration"))
    }

    pub fn is_exit(self) -> bool {
        matches!(self.kind(), "return_statement" | "continue_statement" | "break_statement")
    }

    /// Whether it is a variable, or a field of one at any depth.
    pub fn is_place(self) -> bool {
        self.is("identifier") || self.selector().is_some_and(|(operand, _)| operand.is_place())
    }

    /// The variable that an expression starts with.
    pub fn root(self) -> Option<Self> {
        self.descendants().find(|node| node.is("identifier"))
    }

    /// The parts of `a || b || c`, for the operator `||`.
    pub fn operands(self, operator: &str) -> Vec<Self> {
        let node = if self.is("parenthesized_expression") { self.bare() } else { self };
        match node.field("operator").filter(|own| node.is("binary_expression") && own.text() == operator) {
            Some(_) => node.children().flat_map(|side| side.operands(operator)).collect(),
            None => vec![node],
        }
    }

    /// `operand["key"]`.
    pub fn lookup(self) -> Option<(Self, &'a str)> {
        self.is("index_expression").then(|| Some((self.field("operand")?, self.field("index")?.string()?)))?
    }

    /// `receiver.name(arguments)`.
    pub fn method_call(self) -> Option<(Self, &'a str, Vec<Self>)> {
        let (callee, arguments) = self.call()?;
        callee.selector().map(|(receiver, name)| (receiver, name, arguments))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::azurerm::golang::File;

    #[test]
    fn a_pointer_is_known_only_where_nothing_can_have_cleared_it() {
        for (statements, expected) in [
            ("a := T{B: &U{}}", true),
            ("b := &U{}\na := T{B: b}", true),
            ("a := T{B: make()}", false),
            ("a := T{B: &U{}}\na.B = make()", false),
            ("a := get()\nif a.B == nil {\na.B = &U{}\n}", true),
            ("r := get()\nif r.M == nil || r.M.B == nil {\nreturn\n}\na := *r.M", true),
            ("a := get()\nif a.B == nil {\nreturn\n}\na, err = get()", false),
            ("a := get()\nif c {\nif a.B == nil {\nreturn\n}\n}", false),
        ] {
            let file = File::parse(format!("package p\nfunc f() {{\n{statements}\nsend(a)\n}}\n")).unwrap();
            let last = file.functions().next().unwrap().statements().pop().unwrap();
            assert_eq!(is_not_nil("a.B", last), expected, "{statements}");
        }
    }
}
