//! The provider's acceptance tests for a resource, its List and its companions.

use askama::Template;
use itertools::Itertools;

use super::configuration::Configurations;
use super::resource::Source;
use super::sample::{Choice, replaces_when_added};
use crate::azurerm::golang::ast::{Expr, string, var};
use crate::azurerm::schema::{Block, Companion, Field, Kind, Resource};
use crate::knowledge::KeyRemoval;
use crate::plan::example::hcl::Body;

/// Stands for the random part of a name until the HCL has been made safe for `fmt.Sprintf`.
pub const RANDOM_NAME: &str = "\"acctest\u{1}\"";

#[derive(Template)]
#[template(path = "azurerm/acceptance_test.go.askama", escape = "none")]
struct ResourceView<'a> {
    r: &'a Source<'a>,
    parent: Option<&'a str>,
    group: &'a str,
    tests: Vec<Test>,
    configurations: Vec<Configuration>,
    /// The method of the test data that runs a test.
    run: &'a str,
    import_step: Expr,
    /// An import leaves a required argument empty, so a plan follows.
    imports_in_part: bool,
    needs_identity: bool,
    needs_key: bool,
}

#[derive(Template)]
#[template(path = "azurerm/companion_test.go.askama", escape = "none")]
struct CompanionView<'a> {
    r: &'a Resource<'a>,
    c: &'a Companion<'a>,
    parent: String,
    is_random: bool,
    has_system_identity: bool,
    hcl: String,
}

#[derive(Template)]
#[template(path = "azurerm/list_test.go.askama", escape = "none")]
struct ListView<'a> {
    r: &'a Resource<'a>,
    filter: Option<(String, String)>,
}

#[derive(Template)]
#[template(path = "azurerm/data_source_test.go.askama", escape = "none")]
struct DataSourceView<'a> {
    r: &'a Resource<'a>,
    go: &'a str,
    /// The attributes that must be as the resource has them.
    compared: Vec<&'a str>,
    hcl: String,
}

struct Test {
    name: &'static str,
    /// The configurations to apply in turn.
    steps: Vec<&'static str>,
}

struct Configuration {
    name: &'static str,
    /// The method whose configuration comes first.
    base: &'static str,
    hcl: String,
    is_random: bool,
}

/// The method that configures an identity of this type.
fn identity_method(kind: &str) -> &'static str {
    match kind {
        "SystemAssigned" => "systemAssignedIdentity",
        "UserAssigned" => "userAssignedIdentity",
        _ => "systemAndUserAssignedIdentity",
    }
}

pub fn resource(r: &Source, writer: &Configurations) -> String {
    let required = writer.required();
    let configuration = |name, body: &Body| {
        let uses = |resource: &str| {
            let address = format!("azurerm_{resource}.test.");
            expressions(body).iter().any(|value| value.trim_start_matches('[').starts_with(&address))
        };
        let base = match (uses("key_vault_key"), uses("user_assigned_identity")) {
            (true, _) => "keyTemplate",
            (false, true) => "identityTemplate",
            (false, false) => "template",
        };
        Configuration { name, base, is_random: is_random(body), hcl: sprintf_text(&writer.declare(r.name, body)) }
    };
    let mut choices = vec![("basic", required), ("complete", Choice { optional: true, ..required })];
    let mut tests =
        vec![Test { name: "basic", steps: vec!["basic"] }, Test { name: "complete", steps: vec!["complete"] }];
    // The provider's harness fails a step that replaces the resource.
    let fields = r.body.walk();
    let replaces = |is_chosen: fn(&Field) -> bool| fields.iter().any(|it| is_chosen(it) && replaces_when_added(it));
    if r.is_updatable() {
        let changed = if replaces(|field| !field.is_required()) { "updated" } else { "complete" };
        choices.push(("updated", Choice { optional: true, in_place: true, ..required }));
        tests.push(Test { name: "update", steps: vec!["basic", changed, "basic"] });
    }
    let identities = writer.identities();
    choices.extend(identities.iter().map(|kind| (identity_method(kind), Choice { identity: Some(kind), ..required })));
    let methods = identities.iter().map(|kind| identity_method(kind));
    if replaces(|field| field.identity().is_some()) {
        tests.extend(methods.map(|name| Test { name, steps: vec![name] }));
    } else if !identities.is_empty() {
        tests.push(Test { name: "identity", steps: ["basic"].into_iter().chain(methods).chain(["basic"]).collect() });
    }
    let keys = fields.iter().filter_map(|field| field.key()).collect_vec();
    if !keys.is_empty() {
        choices.extend([
            ("customerManagedKey", writer.with_key(0)),
            ("withoutKey", Choice { key: None, ..writer.with_key(0) }),
        ]);
        let removal = keys.iter().all(|key| key.plan.removal == KeyRemoval::Disable).then_some("withoutKey");
        let steps = match replaces(|field| field.key().is_some()) {
            true => vec!["customerManagedKey"],
            false => ["withoutKey", "customerManagedKey"].into_iter().chain(removal).collect(),
        };
        tests.push(Test { name: "customerManagedKey", steps });
    }
    choices.retain(|(name, _)| tests.iter().any(|test| test.steps.contains(name)));
    let mut configurations =
        choices.into_iter().map(|(name, choice)| configuration(name, &writer.resource(choice))).collect_vec();

    let mut copy = writer.resource(required);
    for (name, value) in &mut copy.arguments {
        *value = format!("azurerm_{}.test.{name}", r.name);
    }
    let hcl = sprintf_text(&copy.declare("resource", &format!("azurerm_{}", r.name), "import"));
    let requires_import = Configuration { name: "requiresImport", base: "basic", hcl, is_random: false };
    configurations.extend((!r.takes_over()).then_some(requires_import));

    let needs = |base| configurations.iter().any(|configuration| configuration.base == base);
    let companions = r.companions().into_iter().map(|companion| companion.field.name().to_owned());
    let ignored = unreturned(&r.body, "").into_iter().chain(companions);
    let view = ResourceView {
        r,
        parent: writer.parent.map(|parent| parent.go.as_str()),
        group: writer.group(),
        tests,
        run: if r.binding.delete.is_some() { "ResourceTest(t, r" } else { "ResourceTestSkipCheckDestroyed(t" },
        import_step: var("data").dot("ImportStep").call(ignored.map(string).collect()),
        imports_in_part: r.body.arguments().any(|field| {
            field.is_required()
                && (field.read.is_none()
                    || field.key().is_none()
                        && field.block().is_some_and(|inner| {
                            inner.arguments().any(|inner| inner.is_required() && inner.read.is_none())
                        }))
        }),
        needs_identity: needs("identityTemplate") || needs("keyTemplate"),
        needs_key: needs("keyTemplate"),
        configurations,
    };
    view.to_string()
}

pub fn companion(writer: &Configurations, companion: &Companion) -> String {
    let has_system_identity = writer.identities().contains(&"SystemAssigned");
    let choice = if has_system_identity {
        Choice { identity: Some("SystemAssigned"), ..writer.required() }
    } else {
        Choice { key: None, ..writer.with_key(0) }
    };
    let mut key = writer.companion(companion);
    if has_system_identity {
        key.set("depends_on", "[azurerm_role_assignment.system]");
    }
    let parent = writer.resource(choice);
    CompanionView {
        r: writer.resource,
        c: companion,
        parent: sprintf_text(&writer.declare(writer.resource.name, &parent)),
        is_random: is_random(&parent),
        has_system_identity,
        hcl: sprintf_text(&writer.declare(&companion.name, &key)),
    }
    .to_string()
}

pub fn data_source(r: &Resource, go: &str, body: &Block) -> String {
    let mut arguments = Body::default();
    for argument in &r.address.arguments {
        arguments.set(&argument.name, format!("azurerm_{}.test.{}", r.name, argument.name));
    }
    if r.address.arguments.is_empty() {
        arguments.set("depends_on", format!("[azurerm_{}.test]", r.name));
    }
    let is_given = |field: &&Field| r.body.arguments().any(|own| own.name() == field.name() && own.is_required());
    let plain = body.fields.iter().filter(|field| matches!(field.kind, Kind::Scalar(_) | Kind::Location));
    let compared = ["id"].into_iter().chain(plain.filter(is_given).map(Field::name)).collect();
    DataSourceView { r, go, compared, hcl: arguments.declare("data", &format!("azurerm_{}", r.name), "test") }
        .to_string()
}

pub fn list(r: &Resource) -> String {
    let own = |name: &str| (name.to_owned(), format!("azurerm_{}.test.{name}", r.name));
    let by_group = r.lists_within("commonids.ResourceGroupId").then(|| own("resource_group_name"));
    ListView { r, filter: r.address.parent().map(|(argument, _)| own(&argument.name)).or(by_group) }.to_string()
}

/// The values of a body's arguments, at every depth.
fn expressions(body: &Body) -> Vec<&str> {
    let own = body.arguments.iter().map(|(_, value)| value.as_str());
    own.chain(body.blocks.iter().flat_map(|(_, inner)| expressions(inner))).collect()
}

fn is_random(body: &Body) -> bool {
    expressions(body).contains(&RANDOM_NAME)
}

/// The addresses of the arguments that an import can't fill.
fn unreturned(block: &Block, prefix: &str) -> Vec<String> {
    let addresses = block.arguments().flat_map(|field| match (&field.read, field.block()) {
        (None, _) => vec![format!("{prefix}{}", field.name())],
        (Some(_), Some(inner)) => unreturned(inner, &format!("{prefix}{}.0.", field.name())),
        (Some(_), None) => Vec::new(),
    });
    addresses.collect()
}

/// HCL inside a raw string that `fmt.Sprintf` takes, with the random name as its second argument.
fn sprintf_text(hcl: &str) -> String {
    hcl.replace('%', "%%").replace('`', "\\u0060").replace('\u{1}', "%[2]s")
}
