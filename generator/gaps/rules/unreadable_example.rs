use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "unreadable-example",
    summary: "An example's file is missing, or is not JSON.",
    explanation: "The operation can't be checked against it, and the resource gets no test and no documentation from \
        it.\n\n\
        Add or repair the file, or remove the entry from `x-ms-examples`.",
    cost: Cost::NOTE,
    check: Check::Api(check),
};

fn check(context: &Context) -> Vec<Defect> {
    let unread = context.examples.iter().filter(|example| !example.readable);
    let defects = unread.map(|example| {
        let message = format!("The example `{}` can't be read.", example.origin.file);
        Defect::new(
            Scope::of(example.resource),
            &example.operation.origin.child("x-ms-examples"),
            message,
            "Add or repair the file, or remove the entry.",
        )
    });
    defects.collect()
}

#[test]
fn a_missing_file_is_found() {
    Spec::widget()
        .set(&at("put/x-ms-examples"), json!({"Gone": {"$ref": "./examples/gone.json"}}))
        .finds(&RULE, &at("put/x-ms-examples"));
}
