//! Clients that were built on autorest, whose successors are built and configured in another way.

use itertools::Itertools;
use miette::Result;

use super::Translator;
use super::calls::results;
use crate::azurerm::golang::types::{Declaration, Mention, Program, Symbol};
use crate::azurerm::golang::{Function, Node};
use crate::azurerm::upgrade::edit::{Converters, Rewrite, statement_of};
use crate::azurerm::upgrade::source::{Code, Unit};

impl<'a> Translator<'_, 'a> {
    /// Gives the function around it, if that has to return an error from now on.
    pub(super) fn constructor(&mut self, Mention { node, symbol }: &Mention<'a>) -> Option<Symbol> {
        let program = self.edit.program;
        let count =
            |it: &Symbol| if let Declaration::Function(it) = program.get(it)? { Some(it.results.len()) } else { None };
        let (client, new) = self.new.derived(Some(symbol).filter(|it| it.name.ends_with("ClientWithBaseURI"))?)?;
        (count(symbol)? == 1 && count(&new?)? == 2).then_some(())?;
        let call = node.parent()?;
        let ((statement, variables), (_, arguments)) = (results(call)?, call.call()?);
        let (options, variable) = (arguments.first()?.selector()?.0.text(), variables[0].text());
        let function = self.edit.unit.file.functions().find(|it| it.node.range().contains(&call.range().start))?;
        let configures = |it: &Node| it.text().starts_with(&format!("{options}.ConfigureClient(&{variable}.Client,"));
        let configuration = statement.parent()?.children().find(configures)?;

        self.edit.wrap(variables[0], "", ", err");
        self.edit.replace(call.field("arguments")?, format!("({options}.Environment.ResourceManager)"));
        let (errorf, name) = (self.edit.qualified("fmt", "Errorf"), client.name.trim_end_matches("Client"));
        self.edit.follow(
            statement,
            &format!("if err != nil {{\n\treturn nil, {errorf}(\"building {name} client: %+v\", err)\n}}"),
        );
        self.edit.replace(
            configuration,
            format!("{options}.Configure({variable}.Client, {options}.Authorizers.ResourceManager)"),
        );
        self.add_error(function)
    }

    fn add_error(&mut self, function: Function<'a>) -> Option<Symbol> {
        let result = function.node.field("result").filter(|result| !result.is("parameter_list"))?;
        self.edited.insert(result.range()).then_some(())?;
        self.edit.wrap(result, "(", ", error)");
        let returns = function.statements().into_iter().filter(|statement| statement.is("return_statement"));
        returns.for_each(|statement| self.edit.wrap(statement, "", ", nil"));
        Some(Symbol { package: self.edit.unit.package.as_str().into(), name: function.name.to_owned() })
    }
}

/// The provider's own client, with a check of the error that each of these functions now returns.
pub fn handle_errors(code: &Code, program: &Program, functions: &[Symbol]) -> Result<Option<(Unit, String)>> {
    if functions.is_empty() {
        return Ok(None);
    }
    let unit = code.unit("internal/clients/client.go")?;
    let (checked, mut converters) = (unit.check(program), Converters::default());
    let mut rewrite = Rewrite::new(program, &unit, &checked, &mut converters);
    let callers = checked.mentions.iter().filter(|mention| functions.contains(&mention.symbol));
    for statement in callers.filter_map(|mention| statement_of(mention.node)) {
        let Ok((field, _)) = statement.assignments().exactly_one() else { continue };
        let (errorf, name) = (rewrite.qualified("fmt", "Errorf"), field.selector().map_or("", |(_, name)| name));
        let after = format!("; err != nil {{\n\treturn {errorf}(\"building clients for {name}: %+v\", err)\n}}");
        rewrite.wrap(field, "", ", err");
        rewrite.wrap(statement, "if ", after.replace('\n', &format!("\n{}", rewrite.indentation(statement))));
    }
    let (text, _) = rewrite.finish()?;
    drop(checked);
    Ok(text.map(|text| (unit, text)))
}
