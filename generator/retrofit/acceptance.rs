//! An acceptance test for what was added, made from one of the resource's own configurations.

use askama::Template;
use itertools::Itertools;
use miette::Result;

use super::{Added, Patch, Stop};
use crate::checkout::Resource;
use crate::emit::azurerm::imports;
use crate::emit::azurerm::mapping::{Field, KeyCode, Kind};
use crate::golang::{Edit, File, Function, Node, apply};
use crate::plan::Role;

/// A name that is free and needs no argument of `fmt.Sprintf`.
const SUFFIX: &str = "${substr(md5(azurerm_resource_group.test.id), 0, 12)}";

#[derive(Template)]
#[template(path = "azurerm/retrofit_test.go.askama", escape = "none")]
struct TestView<'a> {
    test: &'a str,
    resource: &'a str,
    /// The statement that declares the test's resource, and that variable.
    declaration: &'a str,
    variable: &'a str,
    steps: Vec<&'a str>,
    method: &'a str,
}

#[derive(Template)]
#[template(path = "azurerm/retrofit_fixtures.hcl.askama", escape = "none")]
struct Fixtures {
    identity: bool,
    key: bool,
}

/// The test file's path and new text.
pub fn add(patch: &Patch, resource: &Resource, added: &Added) -> Result<Result<(String, String), Stop>> {
    let path = resource.location.file.replace(".go", "_test.go");
    let Some(text) = patch.read(&path)? else { return Ok(Err(format!("there is no {path}"))) };
    let file = File::parse(text)?;
    let Some(code) = test(&file, resource, added) else {
        return Ok(Err(format!("{path} has no plain configuration to start from")));
    };
    let edited = apply(file.source(), vec![Edit::declare(&file, &code)]);
    Ok(Ok((path, imports::complete(&file, edited, &[])?)))
}

fn test(file: &File, resource: &Resource, added: &Added) -> Option<String> {
    let header = format!("resource \"{}\" \"test\" {{\n", resource.name);
    let (name, needed) = match added {
        Added::Block(field) if field.key().is_some() => ("customerManagedKey", ""),
        Added::Block(_) => ("managedIdentity", ""),
        Added::Wider(_) => ("userAssignedIdentity", ""),
        Added::KeyIdentity { beside, .. } => ("keyIdentity", beside.as_str()),
    };
    let methods = file.functions().filter(|method| method.receiver().is_some() && method.parameters().len() == 1);
    let methods =
        methods.filter(|method| method.node.text().split_once(&header).is_some_and(|(_, rest)| rest.contains(needed)));
    let (base, user) = methods
        .sorted_by_key(|method| !method.name.starts_with("basic"))
        .find_map(|method| Some((method, user_of(file, method)?)))?;
    let (declaration, variable) = user.statements().into_iter().find_map(|statement| {
        let (variable, value) = statement.assignments().next()?;
        (value.text() == format!("{}{{}}", base.receiver_type()?)).then_some((statement.text(), variable.text()))
    })?;
    let test = format!("{}_{name}", user.name.split('_').next()?);
    if file.functions().any(|function| function.name == name || function.name == test) {
        return None;
    }

    let (before, rest) = base.node.text().split_once(&header)?;
    let (body, after) = rest.split_once("\n}\n")?;
    let body = configure(body, added, resource)?;
    let called = file
        .functions()
        .filter(|other| other.receiver().is_some() && base.node.text().contains(&format!(".{}(", other.name)));
    let known: String = called.chain([base]).map(|function| function.node.text()).collect();
    let lacks = |kind: &str| !known.contains(&format!("resource \"azurerm_{kind}\" \"test\""));
    let key = body.contains("azurerm_key_vault_key.test") && lacks("key_vault_key");
    let fixtures = Fixtures {
        identity: (key || body.contains("azurerm_user_assigned_identity.test")) && lacks("user_assigned_identity"),
        key,
    };
    let method = format!(
        "{}{fixtures}{header}{body}\n}}\n{after}",
        before.replacen(&format!(") {}(", base.name), &format!(") {name}("), 1)
    );

    let is_reversible = matches!(added, Added::Block(field) if field.key().is_none());
    let steps = match added {
        Added::Block(field) | Added::Wider(field) | Added::KeyIdentity { field, .. } if field.attribute.force_new => {
            vec![name]
        }
        _ => [base.name, name].into_iter().chain(is_reversible.then_some(base.name)).collect(),
    };
    Some(TestView { test: &test, resource: &resource.name, declaration, variable, steps, method: &method }.to_string())
}

/// A test that applies a configuration.
fn user_of<'a>(file: &'a File, configuration: Function) -> Option<Function<'a>> {
    let calls = |test: &Function| {
        test.node.descendants().filter_map(Node::selector).any(|(_, name)| name == configuration.name)
    };
    file.functions().find(|test| {
        test.name.to_lowercase().starts_with("testacc") && test.node.text().contains("ExistsInAzure(") && calls(test)
    })
}

/// The inside of the resource's block, with the feature.
fn configure(body: &str, added: &Added, resource: &Resource) -> Option<String> {
    const USER: &str = "  identity {\n    type         = \"UserAssigned\"\n    identity_ids = [azurerm_user_assigned_identity.test.id]\n  }";
    const SYSTEM: &str = "  identity {\n    type = \"SystemAssigned\"\n  }";
    let with_identity = |body: &str, identity: &str| match body
        .split_once("  identity {\n")
        .and_then(|(before, rest)| Some((before, rest.split_once("\n  }")?.1)))
    {
        Some((before, after)) => format!("{before}{identity}{after}"),
        None => format!("{body}\n\n{identity}"),
    };
    let has_identity = resource.schema.iter().any(|attribute| attribute.name == "identity" && attribute.settable);
    let assigned = if has_identity { with_identity(body, USER) } else { body.to_owned() };
    Some(match added {
        Added::Block(field) => match &field.kind {
            Kind::Identity(code) => with_identity(body, if code.model.offers_user() { USER } else { SYSTEM }),
            _ => format!("{assigned}\n\n  {} {{\n{}\n  }}", field.name(), key_arguments(field)?),
        },
        Added::Wider(_) => assigned,
        Added::KeyIdentity { field, block: None, .. } => {
            format!("{assigned}\n\n  {} = {}", field.name(), identity_of(field))
        }
        Added::KeyIdentity { field, block: Some(block), .. } => {
            let header = format!("  {block} {{\n");
            assigned.replacen(&header, &format!("{header}    {} = {}\n\n", field.name(), identity_of(field)), 1)
        }
    })
}

fn identity_of(field: &Field) -> &'static str {
    if field.name().ends_with("client_id") {
        "azurerm_user_assigned_identity.test.client_id"
    } else {
        "azurerm_user_assigned_identity.test.id"
    }
}

fn key_arguments(key: &Field) -> Option<String> {
    let is_versionless = KeyCode::version_type(&key.key()?.plan).ends_with("Versionless");
    let arguments = key.block()?.arguments().filter_map(|field| match field.attribute.role {
        Role::KeyUrl => Some((
            field.name(),
            if is_versionless { "azurerm_key_vault_key.test.versionless_id" } else { "azurerm_key_vault_key.test.id" },
        )),
        Role::KeyIdentity => Some((field.name(), identity_of(field))),
        _ => (field.name() == "key_vault_id").then_some((field.name(), "azurerm_key_vault.test.id")),
    });
    let arguments = arguments.collect_vec();
    let width = arguments.iter().map(|(name, _)| name.len()).max()?;
    Some(arguments.iter().map(|(name, value)| format!("    {name:width$} = {value}")).join("\n"))
}
