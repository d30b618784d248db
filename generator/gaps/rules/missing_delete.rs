use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "missing-delete",
    summary: "A resource can be created but not deleted.",
    explanation: "Destroying it can only drop it from the state: it stays in Azure with the settings that it last had. \
        That is often by design for a setting with a fixed name, which lives as long as its parent.\n\n\
        If the service answers a DELETE on this path, describe it.",
    cost: Cost::DEGRADING,
    check: Check::Api(check),
};

fn check(context: &Context) -> Vec<Defect> {
    let permanent = context.api.resources.iter().filter(|resource| resource.path.delete.is_none());
    let defects = permanent.map(|resource| {
        let message = "This path has a PUT but no DELETE, so destroying the resource leaves it in Azure.";
        Defect::new(Scope::of(resource), &resource.path.put.origin, message, "Describe a DELETE on the same path.")
    });
    defects.collect()
}

#[test]
fn a_put_without_a_delete_is_found() {
    Spec::widget().remove(&at("delete")).finds(&RULE, &at("put"));
}
