//! A resource's acceptance tests, for `terraform test`.
//!
//! Each run changes one resource, and checks the change through the data source.

use askama::Template;
use itertools::Itertools;
use miette::Result;
use serde_json::{Value, json};

use super::{Subject, render};
use crate::emulator::{OBJECT_ID, TENANT_ID};
use crate::files::File;
use crate::plan::example::hcl::{self, Body};
use crate::plan::example::{Side, State, invent, state_of};
use crate::plan::{Attribute, KeyBlock, Presence, ResourcePlan, Role, Type};

#[derive(Template)]
#[template(path = "rust/acceptance.tf", escape = "none")]
struct Module<'a> {
    provider: &'a str,
    source: String,
    blocks: Vec<String>,
}

#[derive(Template)]
#[template(path = "rust/acceptance.tftest.hcl", escape = "none")]
struct Runs<'a>(&'a [Run]);

struct Run {
    name: String,
    /// A `variables` block, or nothing.
    variables: String,
    condition: String,
    failure: &'static str,
}

/// The test's configuration and runs, as they are put together.
struct Test<'a> {
    plan: &'a ResourcePlan,
    /// The data source's address.
    read: String,
    resource: Body,
    variables: Vec<String>,
    /// What the runs so far have set, which later runs keep.
    settings: Body,
    runs: Vec<Run>,
}

pub fn files(subject: &Subject, parent: Option<&Subject>) -> Result<[File; 2]> {
    let (plan, name) = (subject.plan, &subject.terraform_type);
    let mut test = Test {
        plan,
        read: format!("data.{name}.test"),
        resource: subject.instance.configuration(plan),
        variables: Vec::new(),
        settings: Body::default(),
        runs: Vec::new(),
    };
    let mut data = Body::default();
    let mut declared = Vec::new();
    for (argument, value) in subject.instance.id.arguments(plan) {
        let takes_parent = plan.item.as_ref().is_some_and(|item| item.parent_argument == argument);
        let (default, expression) = match parent.filter(|_| takes_parent) {
            // An item needs a live endpoint, so unless a parent is named, the test makes one.
            Some(parent) => {
                declared.push(test.parent_unless_given(parent, &argument));
                ("null".to_owned(), format!("coalesce(var.{argument}, one({}.parent[*].id))", parent.terraform_type))
            }
            None => (hcl::literal(&value), format!("var.{argument}")),
        };
        test.variable(&argument, &default);
        test.resource.set(&argument, &expression);
        data.set(&argument, expression);
    }
    data.set("depends_on", format!("[{name}.test]"));

    test.run("basic", format!("lower({}.id) == lower({name}.test.id)", test.read), "The resource was not created.");
    test.update(&subject.instance.state);
    let by_user = test.identities(&subject.instance.state);
    for (attribute, block) in plan.keys().filter(|(attribute, _)| !subject.instance.state.contains_key(&attribute.name))
    {
        test.key(attribute, block, by_user);
    }

    declared.extend([test.resource.declare("resource", name, "test"), data.declare("data", name, "test")]);
    let blocks = test.variables.into_iter().unique().chain(declared).collect();
    let module = Module { provider: subject.provider, source: subject.source.clone(), blocks };
    Ok([
        File::generated(format!("acceptance/{}/main.tf", plan.name), render(&module)?),
        File::generated(format!("acceptance/{}/main.tftest.hcl", plan.name), render(&Runs(&test.runs))?),
    ])
}

impl Test<'_> {
    fn parent_unless_given(&mut self, parent: &Subject, variable: &str) -> String {
        let mut instance = parent.instance.clone();
        // Making a vault gives no right to its items. A policy does at once, and needs no further resource.
        let collection = self.plan.type_name.as_str().rsplit('/').next().unwrap_or_default();
        let policy = json!({ "tenantId": TENANT_ID, "objectId": OBJECT_ID, "permissions": { collection: ["all"] } });
        let access = json!({ "tenantId": TENANT_ID, "enableRbacAuthorization": false, "accessPolicies": [policy] });
        instance.state.extend(state_of(parent.plan, &json!({ "properties": access }), Side::Request));
        let mut body = instance.configuration(parent.plan);
        body.arguments.insert(0, ("count".to_owned(), format!("var.{variable} == null ? 1 : 0")));
        let mut block = body.declare("resource", &parent.terraform_type, "parent");
        for (name, default) in [("tenant_id", TENANT_ID), ("caller_object_id", OBJECT_ID)] {
            let default = hcl::quote(default);
            if block.contains(&default) {
                self.variable(name, &default);
                block = block.replace(&default, &format!("var.{name}"));
            }
        }
        block
    }

    fn variable(&mut self, name: &str, default: &str) {
        let mut body = Body::default();
        body.set("default", default);
        self.variables.push(format!("variable {} {}", hcl::quote(name), body.braced()));
    }

    fn run(&mut self, name: &str, condition: String, failure: &'static str) {
        let block = format!("variables {}\n\n", self.settings.braced());
        let variables = if self.settings.arguments.is_empty() { String::new() } else { textwrap::indent(&block, "  ") };
        self.runs.push(Run { name: name.to_owned(), variables, condition, failure });
    }

    /// Changes the tags or, without those, another plain argument.
    fn update(&mut self, configuration: &State) {
        let candidates = self.plan.root().attributes.iter().filter(|attribute| is_freely_updated(attribute));
        let Some(attribute) = candidates.min_by_key(|attribute| attribute.name != "tags") else { return };
        let (name, before) = (&attribute.name, configuration.get(&attribute.name).unwrap_or(&Value::Null));
        let (after, shown) = match attribute.kind {
            Type::Bool => ((before != true).to_string(), String::new()),
            Type::String => (hcl::quote("updated"), String::new()),
            _ => (hcl::quote("updated"), "[\"stage\"]".to_owned()),
        };
        self.variable("updated", &hcl::literal(before));
        self.resource.set(name, "var.updated");
        self.settings.set("updated", if shown.is_empty() { after.clone() } else { format!("{{ stage = {after} }}") });
        self.run("update", format!("{}.{name}{shown} == {after}", self.read), "The update did not reach the server.");
    }

    /// Goes through each type of identity, and says whether the last has a user-assigned one.
    fn identities(&mut self, configuration: &State) -> bool {
        let Some((attribute, block)) = self.plan.identity() else { return false };
        let types = invent::identity_types(block);
        // An example's own key may depend on the example's own identity.
        let has_key = self.plan.keys().any(|(key, _)| configuration.contains_key(&key.name));
        if types.is_empty() || has_key || attribute.presence == Presence::Computed {
            return false;
        }
        let first = configuration.get(&attribute.name).map_or(&Value::Null, |identity| &identity["type"]);
        self.variable("identity_type", &hcl::literal(first));
        let mut content = Body::default();
        content.set("type", "var.identity_type");
        if block.detected.ids.is_some() {
            self.variable("user_assigned_identity_id", &hcl::quote(invent::IDENTITY_ID));
            content.set(
                "identity_ids",
                r#"var.identity_type == "SystemAssigned" ? null : [var.user_assigned_identity_id]"#,
            );
        }
        self.resource.blocks.retain(|(name, _)| *name != attribute.name);
        self.resource.blocks.push(dynamic(&attribute.name, "var.identity_type != null", content));

        for &name in &types {
            self.settings.set("identity_type", hcl::quote(name));
            let condition = format!("{}.identity[0].type == {}", self.read, hcl::quote(name));
            let run = format!("identity_{}", heck::AsSnakeCase(name));
            self.run(&run, condition, "The server has another type of identity.");
        }
        types.last() != Some(&invent::SYSTEM)
    }

    fn key(&mut self, attribute: &Attribute, block: &KeyBlock, by_user: bool) {
        let Some(url) = invent::key_urls(block).pop() else { return };
        let name = &attribute.name;
        let state = State::from_iter([(name.clone(), invent::key(self.plan, attribute, &url, false))]);
        let mut content = Body::of(self.plan, &state).blocks.pop().unwrap_or_default().1;
        let (switch, key) = (format!("with_{name}"), format!("{name}_id"));
        self.variable(&switch, "false");
        self.variable(&key, &hcl::quote(&url));
        content.set("key_vault_key_id", format!("var.{key}"));
        if by_user && block.identity.is_some() {
            content.set("user_assigned_identity_id", "var.user_assigned_identity_id");
        }
        self.resource.blocks.push(dynamic(name, &format!("var.{switch}"), content));
        self.settings.set(&switch, "true");
        let condition = format!("{}.{name}[0].key_vault_key_id == var.{key}", self.read);
        self.run(name, condition, "The server does not have the key.");
    }
}

fn is_freely_updated(attribute: &Attribute) -> bool {
    let is_plain = match &attribute.kind {
        Type::Map(item) => **item == Type::String,
        kind => matches!(kind, Type::Bool | Type::String),
    };
    let is_special = attribute.force_new || attribute.irreversible || attribute.sensitive || attribute.unreturned;
    is_plain
        && !is_special
        && attribute.role == Role::Field
        && attribute.presence != Presence::Computed
        && attribute.validators.is_empty()
}

/// A block that is there while `condition` holds.
fn dynamic(name: &str, condition: &str, content: Body) -> (String, Body) {
    let arguments = vec![("for_each".to_owned(), format!("{condition} ? [true] : []"))];
    (format!("dynamic {}", hcl::quote(name)), Body { arguments, blocks: vec![("content".to_owned(), content)] })
}
