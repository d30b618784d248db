use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "enum-value-type-mismatch",
    summary: "An enum's values are not of its type.",
    explanation: "No value can satisfy both, so the spec doesn't say whether to send `12` or `\"12\"`, and a reply in \
        the other form can't be decoded.\n\n\
        Write the values as the service sends them, and make `type` agree.",
    cost: Cost::DEGRADING,
    check: Check::Api(check),
};

fn check(context: &Context) -> Vec<Defect> {
    let defects = context.schemas().filter_map(|(id, schema)| {
        let (enumeration, declared) = (schema.enumeration.as_ref()?, schema.declared_type?);
        let fits = |value: &Value| match declared {
            "string" => value.is_string(),
            "integer" | "number" => value.is_number(),
            "boolean" => value.is_boolean(),
            _ => true,
        };
        let stray = enumeration.values.iter().find(|value| !value.is_null() && !fits(value))?;
        let converted = enumeration.values.iter().map(|value| match value {
            Value::String(text) => text.parse().ok().filter(fits),
            _ => Some(value.clone()).filter(fits),
        });
        let edit =
            converted.collect::<Option<Vec<_>>>().map(|values| Edit::set(&enumeration.origin.child("enum"), values));
        let message = format!("The type is `{declared}`, but the enum lists `{stray}`.");
        Some(
            Defect::new(Scope::used(id), &enumeration.origin, message, "Make the values and the type agree.")
                .patch(edit),
        )
    });
    defects.collect()
}

#[test]
fn quoted_numbers_are_unquoted() {
    Spec::property(json!({"type": "integer", "enum": ["12", "24"], "x-ms-enum": {"name": "Hours"}}))
        .fixes(&RULE, FIELD);
}
