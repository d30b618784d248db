//! Adds the values of an enum that an argument's validation lacks.

use itertools::Itertools;

use super::blocks::member;
use super::edits::Edits;
use super::job::Job;
use super::parts::Parts;
use super::service::Spot;
use super::{Added, Change, Changed, Choices, Refusal, calls};
use crate::azurerm::arguments::{Argument, Behaviour, Flow, Phase};
use crate::azurerm::audit;
use crate::azurerm::golang::ast::{Element, call, string, var};
use crate::azurerm::golang::{Edit, Node, initial_value};
use crate::spec::model::PropertyPath;

/// How many functions may lie between a schema and its list of values.
const MAX_DEPTH: usize = 4;

/// How go-azure-sdk names the function that lists an enum's values.
const POSSIBLE_VALUES: &str = "PossibleValuesFor";

/// Of the arguments for a property, those that get its values. A chosen value is meant for only one.
pub fn receivers<'c>(
    mut arguments: Vec<&'c Argument>,
    path: &PropertyPath,
    choices: &Choices,
) -> Result<Vec<&'c Argument>, Refusal> {
    if choices.values.is_empty() {
        return Ok(arguments);
    }
    if let Some(name) = &choices.name {
        arguments.retain(|it| it.own_name() == name);
    } else if arguments.iter().any(|it| it.choices.is_some()) {
        arguments.retain(|it| it.choices.is_some());
    }
    match arguments.iter().map(|it| it.own_name()).all_equal() {
        true => Ok(arguments),
        false => {
            let names = arguments.iter().map(|it| format!("`{}`", it.own_name())).unique().join(", ");
            Err(Refusal::SeveralArguments(path.clone(), names))
        }
    }
}

/// Adds what is `chosen`, or else all of `offered` that a user can mean. `None` if the argument takes those.
pub fn add<'a>(
    job: &Job<'a>,
    code: &Behaviour,
    argument: &Argument,
    offered: &[String],
    chosen: &[String],
) -> Result<Option<Change>, Refusal> {
    let address = argument.name.split('.').map(str::to_owned).collect_vec();
    let block = job.parts.root(job).descend(job, &address[..address.len() - 1]);
    let definitions = block.map(|block| block.definitions(job, argument.own_name())).unwrap_or_default();
    let inner = definitions.iter().filter_map(|it| member(*it, "Elem")).collect_vec();
    let validators = definitions.iter().chain(&inner).filter_map(|it| member(*it, "ValidateFunc")).collect_vec();
    let lists = validators.iter().filter_map(|validator| list_in(job, *validator, 0)).collect_vec();
    let of_sdk = validators.iter().filter(|_| lists.is_empty()).filter_map(|it| listed_by_sdk(*it)).collect_vec();
    let sdk_values = || {
        let (_, name) = of_sdk.first()?.node.call()?.0.selector()?;
        Some(job.models.enums.get(name.strip_prefix(POSSIBLE_VALUES)?)?.keys().cloned().collect())
    };
    // A move writes out the values of `PossibleValuesFor…`, after the checkout's code was read.
    let Some(taken) = &argument.choices.clone().or_else(|| values_in(job, lists.first()?.node)).or_else(sdk_values)
    else {
        return if chosen.is_empty() { Ok(None) } else { Err(Refusal::NoValueList(argument.name.clone())) };
    };
    let is_optional = code.lineage(argument).any(|outer| !outer.required);
    let sent = argument.target.as_ref().and_then(|target| code.sent.get(target));
    let is_taken = |value: &str| {
        taken.iter().chain(sent.iter().flat_map(|it| &it.constants)).any(|own| folded(own) == folded(value))
    };
    let missing =
        offered.iter().filter(|value| !is_taken(value) && !audit::is_unsaid(value, is_optional)).cloned().collect_vec();
    let (outdated, missing): (Vec<_>, Vec<_>) =
        missing.into_iter().partition(|value| audit::is_outdated(argument.own_name(), value, taken));
    let missing = if chosen.is_empty() {
        if missing.is_empty() { outdated } else { missing }
    } else {
        chosen.iter().filter(|it| !taken.contains(it)).unique().cloned().collect()
    };
    if missing.is_empty() {
        return Ok(None);
    }
    let links = argument
        .links
        .iter()
        .filter(|link| Some(&link.target) == argument.target.as_ref() && link.phase != Phase::Read);
    if links.map(|link| link.flow).max() != Some(Flow::Copied) {
        return Err(Refusal::Translated(argument.name.clone()));
    }
    let comment = job.resource.attribute(&argument.name).map_or("", |attribute| &attribute.comment);
    let (excused, plain): (Vec<&String>, Vec<_>) =
        missing.iter().partition(|value| audit::excuses(comment, value, &missing));
    let named = excused.iter().map(|value| format!("`{value}`")).join(", ");
    let mut notes = Vec::from_iter((!excused.is_empty()).then(|| match plain.is_empty() || !chosen.is_empty() {
        true => format!(
            "a comment says why {named} was left out, and has to be checked: {}",
            crate::report::one_line(comment)
        ),
        false => format!("{named} stays out, as a comment has it"),
    }));
    let new = match (chosen.is_empty(), plain.is_empty()) {
        (true, false) => plain,
        _ => missing.iter().collect(),
    };
    let unlisted = new.iter().filter(|value| !offered.is_empty() && !offered.contains(value));
    notes.extend(unlisted.map(|value| format!("the API's enum has no `{value}`")));

    if lists.is_empty() && of_sdk.is_empty() {
        return Err(Refusal::NoValueList(argument.name.clone()));
    }
    let mut edits = Edits::default();
    for listed in &of_sdk {
        let values = std::iter::once(listed.node.into()).chain(new.iter().map(|value| string(*value)));
        edits.push(listed.source, Edit::replace(listed.node, &var("append").call(values.collect())));
    }
    for list in &lists {
        let package = job.package(list.source);
        let has = |values: &&std::collections::BTreeMap<String, String>| {
            values.values().any(|name| list.node.text().contains(&format!("{}.{name})", package.import.name)))
        };
        let constants = job.models.enums.values().filter(has).collect_vec();
        let listed = list.node.text().to_lowercase();
        let items =
            new.iter().filter(|value| !listed.contains(&format!("\"{}\",", value.to_lowercase()))).map(|value| {
                let constant = constants.iter().find_map(|values| values.get(*value));
                Element::from(constant.map_or_else(|| string(*value), |name| call!("string", package.name(name))))
                    .to_string()
            });
        edits.push(list.source, Edit::append(list.node, items.collect::<String>()));
    }
    let others = calls::users(job, lists.iter().chain(&of_sdk).copied())
        .into_iter()
        .filter(|it| it.name != job.parts.name && !it.is_data_source)
        .collect_vec();
    if !others.is_empty() {
        notes.push(format!(
            "the list is shared, and these may take the values too: {}",
            others.iter().map(|it| it.name).sorted().join(", ")
        ));
    }
    notes.push(format!(
        "`{}` now takes {}: check whether they need other arguments",
        argument.name,
        new.iter().map(|it| format!("`{it}`")).join(", ")
    ));
    notes.extend(
        lists
            .iter()
            .flat_map(|list| parallel_lists(job, *list))
            .map(|at| format!("{} lists other values of `{}`, and may need the new ones", at.line(), argument.name)),
    );
    let shares = |owner: &&Parts<'a>| {
        let block = owner.root(job).descend(job, &address[..address.len() - 1]);
        block.is_some_and(|block| block.definitions(job, argument.own_name()).iter().any(|it| definitions.contains(it)))
    };
    let changed = std::iter::once(&job.parts).chain(others.iter().filter(shares)).map(|owner| Changed {
        name: owner.name.to_owned(),
        file: owner.file(job).unwrap_or_default().to_owned(),
        is_data_source: false,
        added: Added::Values {
            address: address.clone(),
            is_list: !inner.is_empty(),
            old: taken.clone(),
            new: new.iter().map(ToString::to_string).collect(),
        },
    });
    let changed = changed.collect();
    Ok(Some(Change { files: edits.finish(job)?, notes, changed, ..Change::default() }))
}

/// The braces of the strings that a validator takes.
fn list_in<'a>(job: &Job<'a>, at: Spot<'a>, depth: usize) -> Option<Spot<'a>> {
    let at = at.to(initial_value(at.node));
    let mut literals =
        at.descendants().filter(|it| it.node.is("composite_literal") && it.node.text().starts_with("[]string{"));
    if let Some(first) = literals.next() {
        return first.node.field("body").filter(|_| literals.next().is_none()).map(|braces| at.to(braces));
    }
    let named = at
        .descendants()
        .filter(|it| depth < MAX_DEPTH && (it.node.is("identifier") || it.node.is("selector_expression")));
    let mut sources =
        named.filter_map(|it| job.callee(it).filter(|callee| *callee != at).or_else(|| job.service.value(it)));
    // Where several are joined, any of them will do.
    sources.find_map(|source| list_in(job, source, depth + 1))
}

/// The resource's tables and switches that name several values of a list. They may decide what a change replaces.
fn parallel_lists<'a>(job: &Job<'a>, list: Spot<'a>) -> Vec<Spot<'a>> {
    let unwrapped = |item: Node<'a>| item.call().and_then(|(_, inner)| inner.first().copied()).unwrap_or(item).text();
    let values = list.node.children().map(|item| unwrapped(item.bare())).collect_vec();
    let Some(source) = job.parts.file(job).and_then(|path| job.service.source(path)) else { return Vec::new() };
    let nodes = source.file().into_iter().flat_map(|file| file.root().descendants());
    let is_table = |node: &Node| matches!(node.kind(), "literal_value" | "expression_switch_statement");
    let is_validator = |node: Node| node.entry().is_some_and(|(key, _)| key.text() == "ValidateFunc");
    let mentions = nodes.filter(|node| values.contains(&node.text()) && !node.ancestors().any(is_validator));
    let tables = mentions.filter_map(|node| Some((node.ancestors().find(is_table)?, node.text()))).collect_vec();
    let count = |table: Node| tables.iter().filter(|(own, _)| *own == table).map(|(_, value)| value).unique().count();
    let found = tables.iter().map(|(table, _)| *table).filter(|table| count(*table) >= values.len().clamp(2, 3));
    found.unique_by(|table| table.range()).map(|node| Spot { source, node }).filter(|it| *it != list).collect()
}

/// The call by which a validator takes all the values that the SDK knows.
fn listed_by_sdk(validator: Spot<'_>) -> Option<Spot<'_>> {
    validator
        .descendants()
        .find(|it| it.node.method_call().is_some_and(|(_, name, _)| name.starts_with(POSSIBLE_VALUES)))
}

fn folded(value: &str) -> String {
    value.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Those of a list that is all that a validator checks, and has nothing but strings and constants of the SDK.
fn values_in(job: &Job, list: Node) -> Option<Vec<String>> {
    let validator = list.ancestors().find(|it| it.is("call_expression"))?;
    validator.parent().filter(|it| it.is("literal_element") || it.parent().is_some_and(|it| it.is("var_spec")))?;
    let values = list.children().map(|item| {
        item.bare().string().map(str::to_owned).or_else(|| {
            let (_, name) = item.bare().call()?.1.first()?.selector()?;
            job.models.enums.values().flatten().find(|(_, own)| *own == name).map(|(value, _)| value.clone())
        })
    });
    values.collect()
}
