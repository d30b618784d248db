//! An action's module, which lies under its resource's.

use super::model::{self, doc, flag};
use super::names::Types;
use super::resource::parameter_arguments;
use super::syntax::{call, slice, text};
use super::{code, source_file};
use crate::plan::{ActionPlan, ObjectId};

pub fn module(action: &ActionPlan) -> String {
    let ActionPlan { suffix: _, plan, is_one_value } = action;
    let types = Types::new(plan);
    let format = call("IdFormat::under", [text(&plan.id.parent), text(&plan.id.own)]);
    let start = [text(&plan.name), text(plan.api_version().as_str()), format];
    let query: Vec<_> = parameter_arguments(plan).collect();
    // By its path, since an object may be called `Action`.
    let definition = call(&format!("armsmith_runtime::Action::new::<{}>", types.root()), start).then([
        doc(&plan.description),
        (!query.is_empty()).then(|| call("parameters", [slice(query)])),
        flag("with_body", action.operation().body().is_some_and(|body| body.required)),
        flag("one_value", *is_one_value),
    ]);
    let head = [
        format!("//! The action {} of {}.\n", code(&plan.id.own), code(plan.type_name.as_str())),
        "use armsmith_runtime::prelude::*;\n".to_owned(),
        definition.assignment(0, "pub static ACTION: armsmith_runtime::Action"),
    ];
    let objects = plan.objects.iter().enumerate();
    let models = objects.map(|(index, object)| model::declaration(&types[ObjectId(index)], object, &types));
    source_file(head.into_iter().chain(models))
}
