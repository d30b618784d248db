use super::prelude::*;
use crate::plan::NoteKind;

pub static RULE: Rule = Rule {
    id: "other-path",
    summary: "The type has a further URL that the resource doesn't reach.",
    explanation: "Some types have a PUT at several scopes, or under several fixed names. A resource manages one \
        of them: the most general.\n\n\
        For another, configure the type once more, with its own `name` and with that URL as its `path`.",
    cost: Cost::NOTE,
    check: Check::Api(check),
};

fn check(context: &Context) -> Vec<Defect> {
    let others = context.notes.iter().filter(|(_, note)| note.kind == NoteKind::OtherPath);
    let defects = others.map(|(resource, note)| {
        let message = format!("The type is also at `{}`.", note.detail);
        Defect::new(Scope::of(resource), &note.origin, message, "Configure a second resource with this `path`.")
    });
    defects.collect()
}

#[test]
fn a_second_scope_is_found() {
    use crate::read::testing::{WIDGET_PATH, api, widget_spec};

    let mut spec = widget_spec(json!({ "Widget": { "properties": { "size": { "type": "string" } } } }));
    let found = |spec: &serde_json::Value| {
        let gaps = crate::gaps::check(&api(spec.clone()), crate::gaps::Severity::Note);
        gaps.iter().filter(|gap| gap.rule.id == RULE.id).count()
    };
    assert_eq!(found(&spec), 0);
    spec["paths"]["/providers/Contoso.Factory/widgets/{widgetName}"] = spec["paths"][WIDGET_PATH].clone();
    assert_eq!(found(&spec), 1);
}
