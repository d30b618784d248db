use std::sync::Arc;

use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "properties-differ-by-case",
    summary: "Two properties of one object differ only in letter case.",
    explanation: "Azure Resource Manager and Go's JSON decoder both ignore the case of names, so each can overwrite \
        the other.\n\n\
        Remove or rename one.",
    cost: Cost::DEGRADING,
    check: Check::Api(check),
};

fn check(context: &Context) -> Vec<Defect> {
    let defects = context.properties().filter_map(|(owner, property)| {
        let is_twin =
            |other: &&Arc<Property>| other.name.eq_ignore_ascii_case(&property.name) && other.name < property.name;
        let twin = context.api[owner].properties().iter().find(is_twin)?;
        let message = format!("`{}` and `{}` differ only in letter case.", twin.name, property.name);
        Some(
            Defect::new(Scope::used(owner), &property.origin, message, "Remove or rename one.")
                .related([twin.origin.clone()]),
        )
    });
    defects.collect()
}

#[test]
fn twins_are_one_gap() {
    Spec::widget().set("/definitions/Settings/properties/Field", json!({"type": "string"})).finds(&RULE, FIELD);
}
