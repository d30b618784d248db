use super::prelude::*;
use crate::plan::gaps::undeclared;

pub static RULE: Rule = Rule {
    id: "reply-unknown-property",
    summary: "A recorded reply holds a property that the schema lacks.",
    explanation: "The resource can't set or show it, and an update may reset it. Only `gaps --recordings` finds this.\n\n\
        Add it to the schema. The patch is drafted from the recorded values, and is read-only unless a request had \
        the property too.",
    cost: Cost::NOTE,
    check: Check::Traffic(|context| undeclared::defects(context, false)),
};

#[test]
fn what_no_request_sent_is_drafted_read_only() {
    let body = json!({"properties": {"sizes": [1], "unset": null, "Field": "a"}});
    let drafted = |request| {
        Spec::widget().recorded(request, body.clone()).fixes(&RULE, "/definitions/Settings").patch.remove(0).operation
    };
    assert_eq!(drafted(json!({}))["value"]["readOnly"], true);
    assert_eq!(
        drafted(body.clone())["value"],
        json!({"type": "array", "items": {"type": "integer", "format": "int64"}})
    );
}

#[test]
fn a_schema_that_only_inherits_is_patched_too() {
    let spec = Spec::property(json!({"$ref": "#/definitions/Part"}))
        .define("Base", json!({"properties": {"size": {"type": "string"}}}))
        .define("Other", json!({"properties": {"zone": {"type": "string"}}}))
        .define("Part", json!({"allOf": [{"$ref": "#/definitions/Base"}, {"$ref": "#/definitions/Other"}]}));
    spec.recorded(json!({}), json!({"properties": {"field": {"tier": "a"}}})).fixes(&RULE, "/definitions/Part");
}
