use super::prelude::*;
use crate::plan::gaps::undeclared::schema_of;
use crate::spec::conform::MismatchKind;
use crate::spec::model::Step;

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
        let (origin, mut drafted) = (&found.mismatch.origin, schema_of(&found.values));
        let property = context.properties().map(|(_, property)| property).find(|property| property.origin == *origin);
        // Where the mismatch is in an item, or only some values have it, the draft would be of something else.
        let is_whole = found.mismatch.path.0.last().is_some_and(|step| matches!(step, Step::Field(_)));
        let edit = property.filter(|_| is_whole && drafted.get("type").is_some()).map(|property| {
            if property.read_only {
                drafted["readOnly"] = true.into();
            }
            Edit::set(origin, drafted)
        });
        let message = format!("In Azure's reply in {}, {}.", found.episode, found.mismatch);
        Defect::new(Scope::of(found.resource), origin, message, "Give it the type that the service uses.").patch(edit)
    });
    defects.collect()
}

#[test]
fn a_number_for_a_string_is_patched() {
    let body = json!({"properties": {"field": 1}});
    Spec::widget().recorded(json!({}), body.clone()).fixes(&RULE, FIELD);
    Spec::widget().recorded(body, json!({})).passes(&RULE);
}
