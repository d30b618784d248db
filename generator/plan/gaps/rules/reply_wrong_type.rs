use super::prelude::*;
use crate::plan::gaps::undeclared::schema_of;
use crate::spec::conform::MismatchKind;

pub static RULE: Rule = Rule {
    id: "reply-wrong-type",
    summary: "A recorded reply holds a value of another type than the schema gives.",
    explanation: "The Go SDK fails to decode such a reply. A `rust` provider reads a scalar by way of its text, and \
        takes anything else for absent. Only `gaps --recordings` finds this.\n\n\
        Give the property the type that the service uses.",
    cost: Cost::each(Note, Degrading),
    check: Check::Traffic(check),
};

fn check(context: &Context) -> Vec<Defect> {
    let wrong = context.contradictions.iter().filter(|it| matches!(it.mismatch.kind, MismatchKind::WrongType { .. }));
    let defects = wrong.map(|found| {
        let (origin, drafted) = (&found.mismatch.origin, schema_of(&found.values));
        let property = context.properties().map(|(_, property)| property).find(|property| property.origin == *origin);
        // Only one scalar type is mechanically another. A secret's reply may be a mask.
        let is_plain = |property: &&Property| {
            let schema = &context.api[property.schema];
            matches!(schema.shape, Shape::String | Shape::Integer | Shape::Number | Shape::Boolean)
                && schema.origin == *origin
                && schema.enumeration.is_none()
                && !property.secret
        };
        let scalar = drafted["type"].as_str().filter(|name| !matches!(*name, "array" | "object"));
        let edit = property.filter(is_plain).and(scalar).map(|name| Edit::set(&origin.child("type"), name));
        let message = format!("In Azure's reply in {}, {}.", found.episode, found.mismatch);
        Defect::new(Scope::of(found.resource), origin, message, "Give it the type that the service uses.").patch(edit)
    });
    defects.collect()
}

#[test]
fn a_number_for_a_string_is_patched() {
    let body = json!({"properties": {"field": 1}});
    Spec::widget().recorded(json!({}), body.clone()).fixes(&RULE, FIELD);
    let secret = Spec::property(json!({"type": "string", "x-ms-secret": true}));
    assert_eq!(secret.recorded(json!({}), body.clone()).finds(&RULE, FIELD).patch, []);
    Spec::widget().recorded(body, json!({})).passes(&RULE);
}
