//! A resource's module.

use heck::ToUpperCamelCase;

use super::model::{self, doc, flag};
use super::names::{self, pointer};
use super::syntax::{Expr, INDENT, WIDTH, atom, call, group, option, record, slice, text, texts};
use super::{Subject, blocks, code, source_file};
use crate::knowledge::facts::Timeouts;
use crate::plan::{FixedParameter, Move, NestedItem, ObjectId, ResourcePlan, SoftDelete};
use crate::spec::model::{Method, ParameterLocation, PropertyPath};

pub fn module(subject: &Subject) -> String {
    let Subject { plan, types, .. } = subject;
    let [type_name, version] = [plan.type_name.as_str(), plan.api_version().as_str()].map(code);
    let head = [
        format!("//! {type_name}, at API version {version}.\n"),
        "use armsmith_runtime::prelude::*;\n".to_owned(),
        definition(subject).assignment(0, "pub static RESOURCE: Resource"),
        model_impl(types.root()),
        id(subject),
    ];
    let objects = plan.objects.iter().enumerate();
    let models = objects.map(|(index, object)| model::declaration(&types[ObjectId(index)], object, types));
    let tests = "#[cfg(test)]\nmod tests;\n".to_owned();
    let actions: String =
        subject.actions.iter().map(|it| format!("pub mod {};\n", names::action_module(&it.suffix))).collect();
    let modules = [actions, tests].into_iter().filter(|lines| !lines.is_empty());
    source_file(head.into_iter().chain(blocks::constants(plan, types)).chain(models).chain(modules))
}

fn model_impl(model: &str) -> String {
    let head = Some(format!("impl ResourceModel for {model} {{")).filter(|head| head.len() <= WIDTH);
    let head = head.unwrap_or_else(|| format!("impl ResourceModel\n    for {model}\n{{"));
    format!("{head}\n    const RESOURCE: &Resource = &RESOURCE;\n}}\n")
}

fn definition(Subject { plan, types, actions, .. }: &Subject) -> Expr {
    // Without `..`, so that a new flag of the plan has to be handled here.
    let ResourcePlan {
        name,
        service: _,
        noun: _,
        type_name: _,
        description,
        api,
        operations,
        id: _,
        objects: _,
        patchable,
        patch_requires,
        setting,
        container,
        preserved,
        bare_not_found,
        fixed_parameters,
        soft_delete,
        moved,
        item,
        timeouts,
        // The page tells these.
        claims: _,
    } = plan;
    let pointers =
        |method, paths: &[PropertyPath]| (!paths.is_empty()).then(|| call(method, [texts(paths.iter().map(pointer))]));
    let list = |method, items: Vec<Expr>| (!items.is_empty()).then(|| call(method, [slice(items)]));
    let start = [text(name), text(api.version.as_str()), atom(format!("{}::FORMAT", types.id))];
    call(&format!("Resource::new::<{}>", types.root()), start).then([
        doc(description),
        pointers("patchable", patchable),
        pointers("patch_requires", patch_requires),
        pointers("preserved", preserved),
        list("lists", plan.lists().into_iter().map(text).collect()),
        list("timeouts", longer_timeouts(*timeouts).map(timeout).collect()),
        flag("without_body", !plan.has_body()),
        flag("without_delete", operations.delete.is_none()),
        flag("setting", *setting),
        flag("container", *container),
        flag("bare_not_found", *bare_not_found),
        list("parameters", fixed_parameters.iter().map(fixed_parameter).chain(parameter_arguments(plan)).collect()),
        list("moved", moved.iter().map(|Move { from, to }| call("", [text(from), text(to)])).collect()),
        list(
            "actions",
            actions.iter().map(|it| atom(format!("&{}::ACTION", names::action_module(&it.suffix)))).collect(),
        ),
        soft_delete.as_ref().map(self::soft_delete),
        item.as_ref().map(|item| nested(item, operations.create.method)),
    ])
}

fn id(subject: &Subject) -> String {
    let id = &subject.plan.id;
    let format = match id.parent.as_str() {
        "" => call("IdFormat::new", [text(&id.own)]),
        parent => call("IdFormat::under", [text(parent), text(&id.own)]),
    };
    let parts = id.placeholders.iter().map(|placeholder| atom(names::field(&placeholder.name)));
    let head = group(format!("{} {{ ", subject.types.id), parts, " }").line(INDENT, "", " =");
    let format = format.line(2 * INDENT, "", ";");
    format!("resource_id! {{\n    /// The ID of one `{}`.\n{head}{format}}}\n", subject.terraform_type)
}

/// The operations that are known to need more than the runtime's defaults, each with its minutes.
pub fn longer_timeouts(known: Timeouts) -> impl Iterator<Item = (&'static str, u32)> {
    known.entries().filter(|(operation, minutes)| *minutes > if *operation == "read" { 5 } else { 60 })
}

fn timeout((operation, minutes): (&str, u32)) -> Expr {
    call("", [atom(format!("armsmith_runtime::Operation::{}", operation.to_upper_camel_case())), atom(minutes)])
}

fn fixed_parameter(FixedParameter { method, location, name, value }: &FixedParameter) -> Expr {
    let kind = if *location == ParameterLocation::Header { "Parameter::Header" } else { "Parameter::Query" };
    record(kind, [("method", text(method.to_string())), ("name", text(name)), ("value", text(value))])
}

pub fn parameter_arguments(plan: &ResourcePlan) -> impl Iterator<Item = Expr> {
    plan.parameter_arguments().map(|(attribute, method, name)| {
        let default = attribute.default.as_ref().and_then(|default| default.as_str()).unwrap_or_default();
        let fields =
            [("method", &*method.to_string()), ("name", name), ("argument", &attribute.name), ("default", default)];
        record("Parameter::Argument", fields.map(|(field, value)| (field, text(value))))
    })
}

fn soft_delete(SoftDelete { deleted, mode, recover }: &SoftDelete) -> Expr {
    let fields = [("deleted", text(deleted)), ("pointer", text(pointer(mode))), ("recover", text(recover))];
    call("soft_delete", [record("&SoftDelete", fields)])
}

fn nested(item: &NestedItem, method: Method) -> Expr {
    let NestedItem {
        parent_type: _,
        parent_api_version,
        parent_argument,
        endpoint,
        url,
        create,
        update,
        pending,
        deleted,
    } = item;
    let path = |path: &Option<String>| option(path.as_ref().map(text));
    let fields = [
        ("parent_argument", text(parent_argument)),
        ("parent_api_version", text(parent_api_version.as_str())),
        ("endpoint", text(pointer(endpoint))),
        ("url", text(pointer(url))),
        ("create", call(&format!("Route::{}", method.as_str()), [text(create)])),
        ("update", path(update)),
        ("pending", path(pending)),
        ("deleted", path(deleted)),
    ];
    call("nested", [record("&NestedItem", fields)])
}
