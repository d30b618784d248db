use super::prelude::*;
use crate::plan::gaps::required::RequiredEntries;
use crate::spec::conform::MismatchKind;

pub static RULE: Rule = Rule {
    id: "required-but-not-needed",
    summary: "Azure accepted a recorded PUT that lacks a required property.",
    explanation: "The resource demands an argument that the service does without. Only `gaps --recordings` finds \
        this.\n\n\
        Remove it from `required`, as the patch does, or override it with `required = false`.",
    cost: Cost::NOTE,
    check: Check::Traffic(check),
};

fn check(context: &Context) -> Vec<Defect> {
    let missing = context.contradictions.iter().filter(|found| found.mismatch.kind == MismatchKind::MissingRequired);
    let episodes = missing.map(|found| (&found.mismatch.origin, found.episode)).into_group_map();
    let defects = context.schemas().filter(|_| !episodes.is_empty()).filter_map(|(id, schema)| {
        let episode_without = |name: &str| episodes.get(&schema.property(name)?.origin)?.first();
        let entries = RequiredEntries::of(schema, |name| episode_without(name).is_some())?;
        let episode = schema.declared_required.iter().find_map(|name| episode_without(name))?;
        let message = format!("`required` names {}, which Azure did without, as in {episode}.", entries.names());
        Some(entries.defect(id, message, "Remove it from `required`."))
    });
    defects.collect()
}

#[test]
fn only_what_a_request_lacked_is_removed() {
    let spec = Spec::widget().set("/definitions/Settings/required", json!(["field"]));
    spec.clone().recorded(json!({"properties": {}}), json!({})).fixes(&RULE, "/definitions/Settings/required/0");
    spec.recorded(json!({"properties": {"field": "a"}}), json!({"properties": {}})).passes(&RULE);
}
