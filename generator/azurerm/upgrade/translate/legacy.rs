//! Calls of azure-sdk-for-go and kermit, which take an ID in parts, and give a model or a future.

use itertools::Itertools;

use super::Translator;
use super::calls::{Call, results};
use crate::azurerm::checkout::HELPERS;
use crate::azurerm::golang::types::{Declaration, Symbol, Type};
use crate::azurerm::golang::{Node, declaration};
use crate::azurerm::upgrade::edit::{POINTER, call_with, statement_of};

const RESPONSE: &str = "github.com/hashicorp/go-azure-helpers/lang/response";

impl<'a> Translator<'_, 'a> {
    /// Gives the ending of the new method's name.
    pub(super) fn legacy_call(&mut self, call: &Call<'_, 'a>) -> &'static str {
        if self.legacy_arguments(call).is_none() {
            self.edit.undecided(
                call.node,
                format!("the arguments of `{}` don't make the ID that it takes now", call.old.name),
            );
        }
        let checked = self.edit.checked;
        let function = call.node.ancestors().last().unwrap_or(call.node);
        let variable = results(call.node).map(|(_, variables)| variables[0].text());
        let uses = function.descendants().filter(|it| it.is("identifier") && Some(it.text()) == variable);
        let uses = uses
            .filter(|it| checked.origin(*it).is_some_and(|origin| origin.range() == call.node.range()))
            .collect_vec();
        let result = self.new.operations.signature(call.old, "").and_then(|it| it.results.first().cloned());
        let result = result.as_ref().and_then(Type::symbol).map_or("", |it| it.name.as_str());
        if result.ends_with("Future") {
            return self.future(call, &uses);
        }
        uses.into_iter().for_each(|variable| self.reply(variable, result == "Response"));
        self.waiting(call, "")
    }

    fn legacy_arguments(&mut self, call: &Call<'_, 'a>) -> Option<()> {
        let operations = self.new.operations;
        let (old, new) = (operations.signature(call.old, "")?, operations.signature(call.new, "")?);
        let given = old.parameters.iter().zip(call.arguments.iter().copied()).skip(1).collect_vec();
        let named = |name: &str| given.iter().find(|(it, _)| it.name.eq_ignore_ascii_case(name)).map(|(_, node)| *node);
        let parts = call.old.placeholders.iter().map(|name| match named(name) {
            Some(argument) => Some(argument.text().to_owned()),
            None if name == "subscriptionId" => self.subscription(&call.arguments),
            None => None,
        });
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        let id = new.parameters.iter().find(|it| it.name == "id")?.of.symbol()?;
        let constructor = Symbol { package: id.package.clone(), name: format!("New{}ID", id.name.strip_suffix("Id")?) };
        let id = format!("{}({})", self.edit.name(&constructor), parts.join(", "));

        let is_body = |of: &Type| of.symbol().is_some_and(|of| Some(&of.name) == call.old.body.as_ref());
        let context = *call.arguments.first()?;
        self.edit.wrap(context, "", format!(", {id}"));
        for (previous, (parameter, argument)) in call.arguments.iter().zip(&given) {
            let is_part = call.old.placeholders.iter().any(|name| name.eq_ignore_ascii_case(&parameter.name));
            if is_part || (!is_body(&parameter.of) && matches!(argument.text(), "\"\"" | "nil")) {
                self.edit.replace_range(previous.range().end..argument.range().end, "");
            } else if !is_body(&parameter.of) {
                self.edit.undecided(
                    *argument,
                    format!("`{}` has to go into the options of `{}`", parameter.name, call.new.name),
                );
            }
        }
        if let Some(options) = new.parameters.iter().find(|it| it.name == "options") {
            self.add_argument(call, *call.arguments.last()?, options);
        }
        Some(())
    }

    /// The old client had its own. Now it is that of the ID which the other parts come from, or of a variable.
    fn subscription(&self, arguments: &[Node<'a>]) -> Option<String> {
        let mut ids = arguments.iter().filter_map(|argument| Some(argument.selector()?.0));
        let of_id = ids.find_map(|id| {
            let fields = self.edit.program.fields(self.edit.checked.type_of(id))?;
            let field = fields.iter().find(|field| field.name.eq_ignore_ascii_case("SubscriptionId"))?;
            Some(format!("{}.{}", id.text(), field.name))
        });
        of_id.or_else(|| declaration(*arguments.first()?, "subscriptionId").map(|_| "subscriptionId".to_owned()))
    }

    /// One use of the variable that had the model, or for `is_bare` only the HTTP response.
    fn reply(&mut self, variable: Node<'a>, is_bare: bool) {
        let selects = |node: &Node| node.selector().is_some_and(|(_, name)| name == "Response");
        let response = variable.ancestors().skip(1).take_while(selects).last().or(Some(variable).filter(|_| is_bare));
        let name = variable.text();
        if let Some(response) = response {
            self.edit.replace(response, format!("{name}.HttpResponse"));
            let callee = call_with(response).and_then(|call| call.field("function"));
            let test = callee
                .and_then(|it| it.selector()?.1.strip_prefix("Response"))
                .filter(|it| self.edit.program.find(RESPONSE, it).is_some());
            if let Some((callee, test)) = callee.zip(test) {
                let test = self.edit.qualified(RESPONSE, test);
                self.edit.replace(callee, test);
            }
            return;
        }
        let parent = variable.parent().unwrap_or(variable);
        let target = statement_of(variable).filter(|it| it.is("assignment_statement")).and_then(|it| it.field("left"));
        if parent.selector().is_some_and(|(_, name)| name == "StatusCode") {
            self.edit.wrap(variable, "", ".HttpResponse");
        } else if parent.is("unary_expression") && parent.text().starts_with('&') {
            self.edit.replace(parent, format!("{name}.Model"));
        } else if target.is_some_and(|target| target.range().contains(&variable.range().start)) {
            self.edit.wrap(variable, "", ".Model");
        } else {
            let from = self.edit.qualified(POINTER, "From");
            self.edit.wrap(variable, from + "(", ".Model)");
        }
    }

    /// Folds the wait for a future into the call, if that is all that the future is for.
    fn future(&mut self, call: &Call<'_, 'a>, uses: &[Node<'a>]) -> &'static str {
        let wait_of = |future: &Node<'a>| {
            future.parent().filter(|it| it.selector().is_some_and(|(_, name)| name == "WaitForCompletionRef"))?.parent()
        };
        let polls = self.new.operations.signature(call.new, "ThenPoll").is_some();
        let only_wait = uses.iter().exactly_one().ok().and_then(wait_of).and_then(statement_of);
        let folded = results(call.node).zip(only_wait).filter(|((statement, variables), wait)| {
            let mut next = statement
                .parent()
                .into_iter()
                .flat_map(Node::children)
                .skip_while(|it| it.range() != statement.range());
            variables.len() == 2 && wait.is("if_statement") && next.nth(2).is_some_and(|it| it.range() == wait.range())
        });
        if let Some(((statement, variables), wait)) = folded {
            let error = variables[1].text();
            let operator = if declaration(statement, error).is_some() { "=" } else { ":=" };
            let start = format!("{}{error} {operator} ", if polls { "" } else { "_, " });
            self.edit.replace_range(statement.range().start..call.node.range().start, start);
            self.edit.remove(wait);
            return if polls { "ThenPoll" } else { "" };
        }
        for (future, wait) in uses.iter().filter_map(|future| Some((future, wait_of(future)?))) {
            let context = wait.call().and_then(|(_, all)| all.first().copied()).map_or("ctx", Node::text);
            self.edit.replace(wait, format!("{}.Poller.PollUntilDone({context})", future.text()));
        }
        ""
    }

    /// The provider has functions for the older SDKs' tags, and go-azure-helpers has the same for the new ones.
    pub(super) fn swap_tag_helpers(&mut self) -> Option<()> {
        let (program, helpers) = (self.edit.program, format!("{HELPERS}tags"));
        let own = self.edit.unit.file.imports().find(|import| import.path.ends_with("/internal/tags"))?.path;
        let mut served = Vec::new();
        for mention in self.edit.checked.mentions.iter().filter(|mention| mention.symbol.package == own) {
            let Declaration::Function(twin) = program.find(&helpers, &mention.symbol.name)? else { return None };
            let call = mention.node.parent()?.range();
            let (key, _) = self.changes.iter().find(|(_, change)| match (&change.wanted, &change.is) {
                (Some(wanted), _) => change.node.range() == call && twin.results.first() == Some(wanted),
                (None, Some(is)) => {
                    call_with(change.node).is_some_and(|it| it.range() == call)
                        && twin.parameters.iter().any(|it| it.of == *is)
                }
                (None, None) => false,
            })?;
            served.push(*key);
        }
        self.changes.retain(|key, _| !served.contains(key));
        self.edit.imports.swap(own, &helpers);
        Some(())
    }
}
