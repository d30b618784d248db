use super::prelude::*;
use crate::plan::gaps::undeclared;

pub static RULE: Rule = Rule {
    id: "reply-reveals-feature",
    summary: "A recorded reply holds an identity or key field that the schema lacks.",
    explanation: "Azure has the feature in this API version, and the resource can't offer it. Only `gaps --recordings` \
        finds this.\n\n\
        Add the field to the schema. The patch is drafted from the recorded values, so it has only the members and \
        the kinds of identity that were seen.",
    cost: Cost::DEGRADING,
    check: Check::Traffic(|context| undeclared::defects(context, true)),
};

#[test]
fn the_patch_gives_the_type_its_identity() {
    let assigned = json!({"/subscriptions/0/a": {"clientId": "c", "principalId": "p"}});
    let identity = json!({"type": "UserAssigned", "userAssignedIdentities": assigned});
    let spec = Spec::widget().recorded(json!({}), json!({"identity": identity}));
    let drafted = &spec.fixes(&RULE, "/definitions/Widget").patch[0].operation["value"];
    assert_eq!(drafted["properties"]["type"]["enum"], json!(["None", "UserAssigned"]));
    assert!(drafted.get("readOnly").is_none() && !drafted.to_string().contains("subscriptions"), "{drafted}");
    Spec::widget().recorded(json!({"identity": identity}), json!({"etag": "1"})).passes(&RULE);
}
