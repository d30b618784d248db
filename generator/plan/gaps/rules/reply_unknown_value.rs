use super::prelude::*;
use crate::spec::conform::MismatchKind;

pub static RULE: Rule = Rule {
    id: "reply-unknown-value",
    summary: "A recorded reply holds a value that a closed enum doesn't list.",
    explanation: "Validation made from the spec refuses a value that the service has. Enums with `modelAsString` are \
        not reported. Only `gaps --recordings` finds this.\n\n\
        Add the value.",
    cost: Cost::NOTE,
    check: Check::Traffic(check),
};

fn check(context: &Context) -> Vec<Defect> {
    let defects = context.contradictions.iter().filter_map(|found| {
        let MismatchKind::NotInEnum { value: Value::String(word), .. } = &found.mismatch.kind else { return None };
        let (_, property) = context.properties().find(|(_, property)| property.origin == found.mismatch.origin)?;
        let schema = &context.api[property.schema];
        let schema = if let Shape::Array(item) = schema.shape { &context.api[item] } else { schema };
        let list = schema.origin.child("enum");
        // Services answer an empty string for a choice that nobody has made.
        (schema.enumeration.is_some() && !word.is_empty() && !property.secret).then(|| {
            let message = format!("In Azure's reply in {}, {}.", found.episode, found.mismatch);
            Defect::new(Scope::of(found.resource), &property.origin, message, format!("Add `{word}` to the enum."))
                .about(format!("{} {word}", list.pointer))
                .patch([Edit::set(&list.child("-"), word.as_str())])
        })
    });
    defects.collect()
}

#[test]
fn the_value_is_added_to_a_closed_enum() {
    let with = |open| {
        Spec::property(json!({"type": "string", "enum": ["a"], "x-ms-enum": {"name": "E", "modelAsString": open}}))
            .recorded(json!({}), json!({"properties": {"field": "b"}}))
    };
    with(false).fixes(&RULE, FIELD);
    with(true).passes(&RULE);
}
