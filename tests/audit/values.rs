//! Which values of an enum a resource lacks.

use serde_json::{Value, json};

use super::traced::{at, offering};
use super::{NOTHING, Scene};
use crate::learn::provider::{Resource, WIDGET};

const LISTING: Resource = Resource {
    schema: r#""reach": {Optional: true, ValidateFunc: validation.StringInSlice([]string{
        string(api.AccessPublic), "private"}, false)},"#,
    create: r#"props.Access = pointer.To(api.Access(d.Get("reach").(string)))"#,
    ..WIDGET
};

fn access(more: &[&str]) -> Value {
    json!({ "access": { "type": "string", "enum": ([&["Public", "Private"], more].concat()) } })
}

fn lacks(resource: Resource, members: Value) -> Vec<String> {
    Scene::traced(&[resource], &[offering(members)]).lacks("enum_value")
}

#[test]
fn a_list_lacks_the_values_that_it_leaves_out() {
    let scene = Scene::traced(&[LISTING], &[offering(access(&["Perimeter", "Peers"]))]);
    assert_eq!(scene.lacks("enum_value"), ["widget access Perimeter Peers"]);
    let finding = &scene.report_of("enum_value")["findings"][0];
    assert_eq!(finding["argument"], "reach");
    assert!(scene.line_of(&finding["evidence"][0]).contains("\"reach\""));
    assert_eq!(lacks(LISTING, access(&[])), NOTHING);
}

#[test]
fn an_argument_without_a_closed_list_lacks_none() {
    for schema in [
        r#""reach": {Optional: true},"#,
        r#""reach": {Optional: true, ValidateFunc: validation.StringInSlice(api.PossibleValuesForAccess(), false)},"#,
        r#""reach": {Optional: true, ValidateFunc: validation.StringNotInSlice([]string{"Public"}, false)},"#,
        r#""reach": {Optional: true, ValidateFunc: validation.Any(validation.StringInSlice([]string{"Public"}, false), validation.IsUUID)},"#,
    ] {
        assert_eq!(lacks(Resource { schema, ..LISTING }, access(&["Perimeter"])), NOTHING, "{schema}");
    }
}

#[test]
fn what_the_code_sends_by_itself_or_users_say_by_omission_is_not_lacking() {
    let update = Some("props.Access = pointer.To(api.AccessPerimeter)");
    assert_eq!(lacks(Resource { update, ..LISTING }, access(&["Perimeter", "None", "NotSpecified"])), NOTHING);
    let schema =
        r#""reach": {Required: true, ValidateFunc: validation.StringInSlice([]string{"Public", "Private"}, false)},"#;
    assert_eq!(lacks(Resource { schema, ..LISTING }, access(&["None"])), ["widget access None"]);
}

#[test]
fn a_value_that_a_comment_leaves_out_is_minor() {
    let inside = r#""reach": {Optional: true, ValidateFunc: validation.StringInSlice([]string{"Public", "Private",
        // string(api.AccessPerimeter), the service refuses it
        }, false)},"#;
    let above = r#"
        // `Perimeter` is not supported yet
        "reach": {Optional: true, ValidateFunc: validation.StringInSlice([]string{"Public", "Private"}, false)},"#;
    for schema in [inside, above] {
        let found = lacks(Resource { schema, ..LISTING }, access(&["Perimeter", "Peers"]));
        assert_eq!(found, ["widget access Peers", "widget access Perimeter minor"], "{schema}");
    }
    let general = r#""reach": {Optional: true, // the service takes only these two
        ValidateFunc: validation.StringInSlice([]string{"Public", "Private"}, false)},"#;
    assert_eq!(lacks(Resource { schema: general, ..LISTING }, access(&["Peers"])), ["widget access Peers minor"]);
}

#[test]
fn a_comment_may_name_a_value_in_prose() {
    let schema = r#""reach": {Optional: true, // no Near Peers, nor `Perimeter`
        ValidateFunc: validation.StringInSlice([]string{"Public", "Private"}, false)},"#;
    let found = lacks(Resource { schema, ..LISTING }, access(&["Perimeter", "NearPeers_V2", "Near_V2"]));
    assert_eq!(found, ["widget access Near_V2", "widget access Perimeter NearPeers_V2 minor"]);
}

#[test]
fn a_value_that_the_specs_retire_is_minor() {
    let mut members = access(&["Perimeter", "Peers", "Legacy"]);
    members["access"]["description"] = json!("Who may connect. Legacy is deprecated.");
    members["access"]["x-ms-enum"] =
        json!({ "name": "Access", "values": [{ "value": "Peers", "description": "Reserved." }] });
    assert_eq!(lacks(LISTING, members), ["widget access Perimeter", "widget access Peers Legacy minor"]);
}

#[test]
fn for_a_version_that_the_specs_lack_the_sdk_has_the_values() {
    let scene = Scene::traced(&[LISTING], &[at("2022-01-01", access(&["Dropped"]))]);
    assert_eq!(scene.lacks("enum_value"), ["widget access Perimeter"]);
}

#[test]
fn drift_tells_of_a_value_that_has_arrived() {
    let scene = Scene::traced(&[LISTING], &[offering(access(&["Perimeter"]))]);
    let changes = scene.drift_to(&[offering(access(&["Perimeter", "Peers"]))]);
    assert_eq!(changes, ["opportunity `reach` could now also take `Peers`"]);
}
