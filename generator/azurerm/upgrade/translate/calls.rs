//! Calls of a client's methods: their new names and arguments, and whether they have to wait.

use itertools::Itertools;

use super::Translator;
use crate::azurerm::golang::types::{Field, Selection, Type};
use crate::azurerm::golang::{Node, declaration};
use crate::azurerm::upgrade::edit::statement_of;
use crate::azurerm::upgrade::operations::{Operation, is_legacy};

/// A call, with the operation that it carries out and that operation's counterpart.
pub(super) struct Call<'c, 'a> {
    pub node: Node<'a>,
    pub arguments: Vec<Node<'a>>,
    pub old: &'c Operation,
    pub new: &'c Operation,
}

/// The statement that takes a call's results, and the variables that it puts them in.
pub(super) fn results(call: Node<'_>) -> Option<(Node<'_>, Vec<Node<'_>>)> {
    let statement = call.parent()?.parent()?;
    statement.assignments().next()?;
    Some((statement, statement.field("left")?.children().collect()))
}

impl<'a> Translator<'_, 'a> {
    pub(super) fn method(&mut self, selection: &Selection<'a>) {
        let Selection { node, name, owner, .. } = selection;
        if !self.new.moves(owner) {
            return;
        }
        let Some((old, ending)) = self.new.operations.called(selection) else {
            // A union has a method with its own name.
            let new = self.new.of(owner).and_then(Type::symbol).filter(|_| name.text() == owner.name);
            return new.into_iter().for_each(|new| self.edit.replace(*name, &new.name));
        };
        let Some(new) = self.new.operation(&old) else {
            let (version, verb) = (&self.new.route.version, old.verb);
            let last = old.path.rsplit('/').find(|segment| *segment != "%s").unwrap_or_default();
            return self
                .edit
                .undecided(*name, format!("{version} has no {verb} of `{last}`, which `{}` sends", old.name));
        };
        if let Some(receiver) = node.field("operand").filter(|_| self.new.client(owner).as_ref() != Some(&new.client)) {
            // The clients of one version differ only in their methods.
            let client = self.edit.name(&new.client);
            self.edit.wrap(receiver, format!("(*{client})("), ")");
            self.edit.note(
                *name,
                format!("`{}` is now a method of `{client}`, to which this converts the client", new.name),
            );
        }
        let Some((call, (_, arguments))) = node.parent().and_then(|call| Some((call, call.call()?))) else {
            return self.edit.replace(*name, format!("{}{ending}", new.name));
        };
        let call = Call { node: call, arguments, old: &old, new };
        let new_ending = match is_legacy(&owner.package) {
            true => self.legacy_call(&call),
            false => {
                let new_ending = self.waiting(&call, ending);
                self.arguments(&call, ending, new_ending);
                new_ending
            }
        };
        self.edit.replace(*name, format!("{}{new_ending}", new.name));
    }

    /// Fits a call to an operation that has become long-running, or has ceased to be. Gives the method's ending.
    pub(super) fn waiting(&mut self, call: &Call<'_, 'a>, ending: &'static str) -> &'static str {
        let new_ending = self.new.ending(call.old, call.new, ending);
        let version = &self.new.route.version;
        match (ending.ends_with("ThenPoll"), new_ending.ends_with("ThenPoll"), results(call.node)) {
            (false, true, Some((statement, variables))) if variables.len() == 2 => {
                let (result, error) = (variables[0].text(), variables[1].text());
                if result == "_" {
                    self.edit.unwrap(statement.field("left").unwrap_or(statement), variables[1]);
                    return new_ending;
                }
                let context = call.arguments.first().map_or("ctx", |context| context.text());
                let wait = format!("if {error} == nil {{\n\t{error} = {result}.Poller.PollUntilDone({context})\n}}");
                match statement_of(statement) {
                    Some(own) if own.range() == statement.range() => self.edit.follow(own, &wait),
                    Some(test) if self.hoist(test, statement, &variables) => {
                        let indentation = self.edit.indentation(test);
                        let (start, end) =
                            (statement.range().end, test.field("condition").map_or(0, |it| it.range().start));
                        self.edit.replace_range(test.range().start..statement.range().start, "");
                        self.edit.replace_range(
                            start..end,
                            format!("\n{wait}\nif ").replace('\n', &format!("\n{indentation}")),
                        );
                    }
                    _ => self.must_wait(call),
                }
                return "";
            }
            (false, true, _) => {
                self.must_wait(call);
                return "";
            }
            (true, false, Some((_, variables))) => {
                variables.iter().take(1).for_each(|it| self.edit.wrap(*it, "_, ", ""))
            }
            (true, false, None) => {
                self.edit.undecided(
                    call.node,
                    format!("`{}` ends at once in {version}, and gives a result too", call.new.name),
                );
            }
            _ if ending.starts_with("Complete") && new_ending.is_empty() => {
                self.edit.undecided(call.node, format!("`{}` has no pages in {version}", call.new.name));
            }
            _ => {}
        }
        new_ending
    }

    /// Whether the first statement of an `if` can stand above it without hiding a variable.
    fn hoist(&self, test: Node, first: Node, variables: &[Node]) -> bool {
        let result = variables[0].text();
        let later =
            test.parent().into_iter().flat_map(Node::children).filter(|it| it.range().start > test.range().start);
        test.field("initializer").is_some_and(|it| it.range() == first.range())
            && declaration(test, result).is_none()
            && !later.flat_map(Node::descendants).any(|it| it.is("identifier") && it.text() == result)
    }

    fn must_wait(&mut self, call: &Call) {
        let (name, version) = (&call.new.name, &self.new.route.version);
        self.edit.undecided(
            call.node,
            format!("`{name}` is long-running in {version}: without a wait, Terraform goes on too early"),
        );
    }

    /// The SDK names parameters by their parts: `id`, `input`, `options` and `callback`.
    fn arguments(&mut self, call: &Call<'_, 'a>, ending: &str, new_ending: &str) {
        let operations = self.new.operations;
        let signatures = operations.signature(call.old, ending).zip(operations.signature(call.new, new_ending));
        let Some((old, new)) = signatures.filter(|(old, _)| old.parameters.len() == call.arguments.len()) else {
            return;
        };
        let position = |among: &[Field], name: &str| among.iter().position(|other| other.name == name);
        for ((previous, argument), parameter) in
            call.arguments.iter().tuple_windows().zip(old.parameters.iter().skip(1))
        {
            if position(&new.parameters, &parameter.name).is_some() {
                continue;
            }
            let is_empty = argument.text().ends_with("OperationOptions()") || argument.text().ends_with("{}");
            if parameter.name == "callback" || (parameter.name == "options" && is_empty) {
                self.edit.replace_range(previous.range().end..argument.range().end, "");
            } else {
                let message = format!("`{}` takes no {} in {}", call.new.name, parameter.name, self.new.route.version);
                self.edit.undecided(*argument, message);
            }
        }
        for (previous, parameter) in new.parameters.iter().tuple_windows() {
            let after = position(&old.parameters, &previous.name).map(|at| call.arguments[at]);
            if let Some(after) = after.filter(|_| position(&old.parameters, &parameter.name).is_none()) {
                self.add_argument(call, after, parameter);
            }
        }
    }

    pub(super) fn add_argument(&mut self, call: &Call<'_, 'a>, after: Node<'a>, parameter: &Field) {
        let is_optional = |field: &Field| field.of.is_pointer() && field.tags.contains("omitempty");
        if parameter.name == "input"
            && self.edit.program.fields(&parameter.of).is_some_and(|all| all.iter().all(is_optional))
        {
            let body = self.edit.spell(&parameter.of);
            self.edit.note(
                call.node,
                format!("`{}` takes a body in {}, which is left empty", call.new.name, self.new.route.version),
            );
            return self.edit.insert_after(after, format!(", {body}{{}}"));
        }
        let Some(options) = parameter.of.symbol().filter(|_| parameter.name == "options") else {
            let message = format!("`{}` needs a `{}` in {}", call.new.name, parameter.of, self.new.route.version);
            return self.edit.undecided(call.node, message);
        };
        let default = self.edit.qualified(&options.package, &format!("Default{}", options.name));
        self.edit.insert_after(after, format!(", {default}()"));
    }
}
