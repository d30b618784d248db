use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "operation-tag-mismatch",
    summary: "The operations on one resource carry different tags.",
    explanation: "The Go SDK has one package per tag. An operation with a tag of its own lands in another package, \
        with its own client and its own copy of the models, so the resource's package lacks it.\n\n\
        Give all the operations on the path one tag.",
    cost: Cost::only(Azurerm, Degrading),
    check: Check::Api(check),
};

fn check(context: &Context) -> Vec<Defect> {
    context.api.resources.iter().filter_map(mismatch).collect()
}

fn mismatch(resource: &ResourceType) -> Option<Defect> {
    let operations = || resource.path.operations();
    let company = |operation: &Operation| operations().filter(|other| share_a_tag(operation, other)).count();
    let usual = operations().max_by_key(|operation| (company(operation), operation.method == Method::Get))?;
    let tag = usual.tags.first()?;
    let strays = operations().filter(|operation| !share_a_tag(operation, usual)).collect_vec();
    let first = strays.first()?;
    let tagged = |stray: &&Operation| match stray.tags.first() {
        Some(tag) => format!("{} has `{tag}`", stray.method),
        None => format!("{} has none", stray.method),
    };
    let message =
        format!("{} has the tag `{tag}`, but on the same path {}.", usual.method, strays.iter().map(tagged).join(", "));
    let defect = Defect::new(Scope::of(resource), &place(first), message, format!("Tag them all with `{tag}`."));
    let edits = strays.iter().map(|stray| Edit::set(&stray.origin.child("tags"), [tag.as_str()]));
    Some(defect.related(strays[1..].iter().chain([&usual]).map(|operation| place(operation))).patch(edits))
}

fn share_a_tag(a: &Operation, b: &Operation) -> bool {
    a.tags.iter().any(|tag| b.tags.iter().any(|other| same_word(tag, other)))
}

fn place(operation: &Operation) -> Origin {
    if operation.tags.is_empty() { operation.origin.clone() } else { operation.origin.child("tags") }
}

#[test]
fn the_odd_one_out_is_blamed_and_spelling_is_not() {
    Spec::widget().set(&at("delete/tags"), json!(["Other"])).fixes(&RULE, &at("delete/tags"));
    Spec::widget().set(&at("delete/tags"), json!(["widgets"])).passes(&RULE);
}
