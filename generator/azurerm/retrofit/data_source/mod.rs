//! Writes a hand-written resource's data source, or gives one an attribute that it lacks.

mod attributes;
mod lookup;
mod registration;
mod variant;

use askama::Template;
use heck::{ToTitleCase, ToUpperCamelCase};
use itertools::Itertools;

pub use self::attributes::Attributes;
use self::lookup::Lookup;
use self::variant::Variant;
use super::acceptance::{Tests, package_tests};
use super::addition::{self, Wanted};
use super::docs::{self, Page};
use super::edits::unhide;
use super::job::Job;
use super::parts::Parts;
use super::{Added, Change, Refusal, entry};
use crate::azurerm::arguments::{Argument, ROOT};
use crate::azurerm::emit::code::{Style, flatten, functions, model, schema};
use crate::azurerm::emit::imports;
use crate::azurerm::golang::ast::{Code, Expr, Stmt, Type};
use crate::azurerm::schema::{Block, Field};
use crate::azurerm::sdk::GoType;
use crate::spec::model::PropertyPath;

#[derive(Template)]
#[template(path = "azurerm/retrofit_data_source.go.askama", escape = "none")]
struct Source<'a> {
    name: &'a str,
    go_name: &'a str,
    lookup: &'a Lookup,
    models: Code,
    attributes: Expr,
    reply: Type,
    variant: Option<Asserted<'a>>,
    /// `None` if it has no attributes.
    flatten: Option<Code>,
    functions: Code,
}

/// The variant that the reply must be of.
struct Asserted<'a> {
    /// The field that holds it, unless the reply itself does.
    field: Option<&'a str>,
    go_type: Type,
}

#[derive(Template)]
#[template(path = "azurerm/retrofit_data_source_test.go.askama", escape = "none")]
struct Test<'a> {
    name: &'a str,
    go_name: &'a str,
    lookup: &'a Lookup,
    basic: String,
    checked: Vec<&'a str>,
}

#[derive(Template)]
#[template(path = "azurerm/retrofit_data_source.markdown.askama", escape = "none")]
struct NewPage<'a> {
    name: &'a str,
    title: String,
    category: &'a str,
    lookup: &'a Lookup,
    /// Each argument's name and meaning.
    arguments: Vec<(&'a str, String)>,
    namespace: &'a str,
    version: &'a str,
}

/// A typed data source that takes the arguments of the resource's ID, with its test, its page and its registration.
pub fn write<'a>(job: &Job<'a>, attributes: Attributes<'_, 'a>) -> Result<Change, Refusal> {
    let (name, own) = (job.parts.name, job.parts.method(job, "Arguments").ok_or(Refusal::NoSchema)?.source);
    let stem = own
        .path
        .strip_suffix("_resource.go")
        .map_or_else(|| format!("{}/{}", job.service.folder, name.trim_start_matches("azurerm_")), str::to_owned);
    let (path, go_name) = (format!("{stem}_data_source.go"), format!("{}DataSource", job.name));
    let taken = [path.clone(), docs::path(name, true)]
        .into_iter()
        .find(|path| job.patch.read(path).is_ok_and(|text| text.is_some()));
    if let Some(path) = taken.or_else(|| job.service.declares(&go_name).then(|| format!("`{go_name}`"))) {
        return Err(Refusal::FileTaken(path));
    }
    let (lookup, [_, reply]) = (Lookup::find(job)?, job.roots()?);
    let package = job.package_of(job.get()?.operation.package, own);
    let variant = Variant::find(job, &reply);
    let holder = variant.as_ref().and_then(|it| it.holder.as_ref());
    let reply = variant.as_ref().filter(|_| holder.is_none()).map_or(reply, |it| it.go_type.clone());
    let attributes = Attributes { models: variant.as_ref().map_or(job.models, |it| &it.models), ..attributes };
    let wanted =
        attributes.inside(ROOT).filter(|it| lookup.arguments.iter().all(|own| own.name != it.name)).collect_vec();
    let mut left_out = Vec::new();
    let fields = attributes.fields(&wanted, &go_name, &reply, &PropertyPath::default(), &mut left_out);
    if fields.is_empty() && !left_out.is_empty() {
        return Err(Refusal::NoAttributes);
    }

    let block = Block {
        model: format!("{go_name}Model"),
        name: go_name.clone(),
        fields,
        reply: Some(reply.clone()),
        ..Block::default()
    };
    let arguments = lookup
        .arguments
        .iter()
        .map(|it| model::member(&it.name.to_upper_camel_case(), Type::named("string"), &it.name));
    let flatteners = functions(&package, Style::Typed, &block.fields).0.into_iter();
    let source = Source {
        name,
        go_name: &go_name,
        lookup: &lookup,
        models: Code::paragraphs(
            std::iter::once(model::declare(&block, arguments).into()).chain(block.fields.iter().map(entry::models)),
        ),
        attributes: schema::map(block.fields.iter().map(|field| schema::entry(&package, field, None))),
        reply: package.type_of(&reply),
        variant: variant
            .as_ref()
            .map(|it| Asserted { field: holder.map(|hop| hop.name.as_str()), go_type: package.type_of(&it.go_type) }),
        flatten: (!block.fields.is_empty()).then(|| match holder {
            Some(holder) => flatten::variant_statements(&package, &block, holder),
            None => flatten::statements(&package, &block),
        }),
        functions: Code::paragraphs(
            flatteners.filter(|it| matches!(it, Stmt::Func(function) if function.name.starts_with("flatten"))),
        ),
    };

    let file = own.file().ok_or_else(|| Refusal::Syntax(own.path.clone()))?;
    let licence = Vec::from_iter(
        file.source().split("\n\n").next().filter(|it| it.starts_with("// Copyright")).map(str::to_owned),
    );
    let go_package = file.root().descendants().find(|it| it.is("package_identifier")).map_or("", |it| it.text());
    let go = |go_package: &str, own: &[imports::Import], body: String| {
        imports::file(&licence, go_package, own, &body).map_err(Refusal::Unreadable)
    };
    let imported = lookup.imports.iter().cloned().chain([package.import.clone()]).collect_vec();
    let mut change = Change { files: registration::register(job, &go_name)?, ..Change::default() };
    change.files.insert(path, go(go_package, &imported, unhide(&source.to_string(), own))?);
    change.notes.extend(note(&left_out));

    let is_taken = package_tests(job.patch, &own.path).contains(&go_name);
    let basic = Tests::first(job.patch, name, &own.path, Tests::basic);
    match basic
        .and_then(|basic| if is_taken { Err(Refusal::FileTaken(format!("test's `{go_name}`"))) } else { Ok(basic) })
    {
        Ok(basic) => {
            let is_certain = |field: &&Field| {
                field.block().is_none() && field.identity().is_none() && attributes.is_required_value(field.name())
            };
            let checked =
                std::iter::once("id").chain(block.fields.iter().filter(is_certain).map(Field::name)).collect();
            let test = Test { name, go_name: &go_name, lookup: &lookup, basic, checked };
            change.files.insert(
                format!("{stem}_data_source_test.go"),
                go(&format!("{go_package}_test"), &[], test.to_string())?,
            );
        }
        Err(cause) => change.notes.push(format!("no test was added: {cause}")),
    }

    let (mapping, described) = (&job.sdk.mapping, &attributes.page);
    let meaning = |name: &str| described.meaning(&[name]).unwrap_or_else(|| format!("The {}.", name.replace('_', " ")));
    let title = name.trim_start_matches("azurerm_").to_title_case();
    let page = NewPage {
        name,
        category: described.front("subcategory").unwrap_or_default(),
        lookup: &lookup,
        arguments: lookup
            .arguments
            .iter()
            .map(|it| match it.name.as_str() {
                "name" => ("name", format!("The name of the {title}.")),
                "resource_group_name" => {
                    ("resource_group_name", format!("The name of the Resource Group where the {title} exists."))
                }
                other => (other, meaning(other)),
            })
            .collect(),
        namespace: mapping.type_name.namespace(),
        version: mapping.version.as_str(),
        title,
    };
    let mut page = Page::new(&format!("{page}\n"));
    for field in &block.fields {
        page.add(&Added::Field { field: Box::new(field.clone()), block: Vec::new(), is_unread: false });
    }
    change.files.insert(docs::path(name, true), page.text());
    Ok(change)
}

/// Gives the data source one of the resource's arguments or attributes.
pub fn extend<'a>(
    job: &Job<'a>,
    source: &Parts<'a>,
    attributes: &Attributes<'_, 'a>,
    argument: &Argument,
) -> Result<Change, Refusal> {
    let parent = attributes.parent_of(argument).ok_or(Refusal::NothingToExport)?;
    let left_out = std::cell::RefCell::new(Vec::new());
    let make = |name: &str, [_, reply]: [Option<&GoType>; 2]| {
        let mut left_out = left_out.borrow_mut();
        left_out.clear();
        let reply = reply.ok_or(Refusal::NothingToExport)?;
        attributes.fields(&[argument], name, reply, &parent, &mut left_out).pop().ok_or(Refusal::NothingToExport)
    };
    let block = argument.name.split('.').dropping_back(1).map(str::to_owned).collect();
    let mut change = addition::add_to(
        job,
        source,
        &Wanted { parent: parent.clone(), block, make: &make, is_computed: true, force_new: None },
    )?;
    change.notes.extend(note(&left_out.borrow()));
    Ok(change)
}

/// For the attributes that have to be written by hand.
pub fn note(left_out: &[String]) -> Option<String> {
    let names = left_out.iter().map(|name| format!("`{name}`")).join(", ");
    (!left_out.is_empty())
        .then(|| format!("these are no plain copy of a property of the reply, and are left out: {names}"))
}
