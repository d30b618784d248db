//! What counts as lacking a feature, and what as having it.

use serde_json::{Value, json};

use crate::audit::provider::{Resource, WIDGET};
use crate::audit::specs::{any_identity, encryption, identity, object, spec, widgets, with_key};
use crate::audit::{NOTHING, Scene};

const SENDS_KEY: &str = "payload.Properties.Encryption = &api.Encryption{KeyURL: key}";

fn findings(resources: &[Resource], members: Value) -> Vec<String> {
    Scene::new(resources, &[widgets("2023-01-01", members)]).findings()
}

#[test]
fn no_identity_is_one_finding_in_either_style() {
    for typed in [false, true] {
        assert_eq!(findings(&[Resource { typed, ..WIDGET }], any_identity()), ["widget identity available 2023-01-01"]);
    }
}

#[test]
fn only_a_settable_top_level_block_is_an_identity() {
    for schema in [
        r#""identity": commonschema.SystemAssignedIdentityComputed(),"#,
        r#""business_identity": {Optional: true}, "use_managed_identity": {Optional: true},"#,
        r#""output": {Optional: true, Elem: &pluginsdk.Resource{Schema: map[string]*pluginsdk.Schema{"identity": {Optional: true}}}},"#,
    ] {
        assert_eq!(findings(&[Resource { schema, ..WIDGET }], any_identity()).len(), 1, "{schema}");
    }
}

#[test]
fn an_identity_that_the_code_fills_in_counts_but_one_that_it_copies_back_does_not() {
    let filled = Resource { fills: "payload.Identity = identityOfStorage(d)", ..WIDGET };
    assert_eq!(findings(&[filled], any_identity()), NOTHING);
    let copied = Resource { fills: "old := client.Get(ctx, id)\n\tpayload.Identity = old.Model.Identity", ..WIDGET };
    assert_eq!(findings(&[copied], any_identity()).len(), 1);
}

#[test]
fn an_identity_that_the_service_assigns_is_no_finding() {
    let mut assigned = identity(&["SystemAssigned"]);
    assigned["readOnly"] = json!(true);
    assert_eq!(findings(&[WIDGET], json!({ "identity": assigned })), NOTHING);
}

#[test]
fn a_system_identity_lacks_only_what_the_api_takes() {
    let by_hand = r#""identity": {Optional: true, Elem: &pluginsdk.Resource{Schema: map[string]*pluginsdk.Schema{
        "type": {Required: true}, "principal_id": {Computed: true}}}},"#;
    for schema in [r#""identity": commonschema.SystemAssignedIdentityOptional(),"#, by_hand] {
        let resources = [Resource { schema, ..WIDGET }];
        assert_eq!(findings(&resources, any_identity()), ["widget user_assigned_identity available 2023-01-01"]);
        assert_eq!(findings(&resources, json!({ "identity": identity(&["SystemAssigned"]) })), NOTHING);
    }
    let both = Resource { schema: r#""identity": commonschema.SystemOrUserAssignedIdentityOptional(),"#, ..WIDGET };
    assert_eq!(findings(&[both], any_identity()), NOTHING);
}

#[test]
fn a_key_counts_by_its_argument_or_by_the_request() {
    let lookalike = Resource { schema: r#""infrastructure_encryption_enabled": {Optional: true},"#, ..WIDGET };
    assert_eq!(findings(&[lookalike], with_key()), ["widget cmk available 2023-01-01"]);
    let indirect = Resource { schema: r#""disk_encryption_set_id": {Optional: true},"#, ..WIDGET };
    assert_eq!(findings(&[indirect], with_key()), NOTHING);
    let oddly_named = Resource { schema: r#""wrapper": {Optional: true},"#, fills: SENDS_KEY, ..WIDGET };
    assert_eq!(findings(&[oddly_named], with_key()), ["widget cmk_identity available 2023-01-01"]);
    let complete =
        Resource { fills: "payload.Encryption = api.Encryption{KeyURL: key, UserAssignedIdentity: id}", ..WIDGET };
    assert_eq!(findings(&[complete], with_key()), NOTHING);
}

#[test]
fn a_companion_counts_for_its_parent_and_is_never_judged() {
    let schema = r#""key_vault_key_id": {Required: true},"#;
    let companion =
        Resource { name: "widget_customer_managed_key", deletes: false, schema, fills: SENDS_KEY, ..WIDGET };
    assert_eq!(findings(&[WIDGET, companion], with_key()), ["widget cmk_identity available 2023-01-01"]);
}

#[test]
fn a_sibling_with_the_feature_hides_nothing_and_is_named() {
    let fills = "payload.Identity = expand(d)";
    let sibling = Resource { name: "fancy_widget", fills, ..WIDGET };
    let scene = Scene::new(&[WIDGET, sibling], &[widgets("2023-01-01", any_identity())]);
    assert_eq!(scene.findings(), ["widget identity available 2023-01-01"]);
    assert_eq!(scene.report()["findings"][0]["shared_with"], json!(["azurerm_fancy_widget"]));
}

#[test]
fn a_key_of_one_subtype_is_not_claimed_for_another() {
    let mut spec = widgets("2023-01-01", json!({ "kind": { "type": "string" } }));
    let subtype = |value: &str, members| json!({ "allOf": [{ "$ref": "#/definitions/Body" }], "x-ms-discriminator-value": value, "properties": members });
    spec["definitions"]["Body"]["discriminator"] = json!("kind");
    spec["definitions"]["PlainWidget"] = subtype("Plain", json!({}));
    spec["definitions"]["SealedWidget"] =
        subtype("Sealed", json!({ "properties": object(json!({ "encryption": encryption() })) }));
    let plain = Resource { name: "plain_widget", fills: "payload = api.PlainWidget{}", ..WIDGET };
    let sealed = Resource { name: "sealed_widget", fills: "payload = api.SealedWidget{}", ..WIDGET };
    assert_eq!(Scene::new(&[plain, sealed], &[spec]).findings(), ["sealed_widget cmk available 2023-01-01"]);
}

#[test]
fn a_kind_that_clears_a_part_of_the_shared_body_is_not_asked_to_fill_it() {
    let project = Resource { name: "widget_project", fills: "payload.Properties.Encryption = nil", ..WIDGET };
    assert_eq!(findings(&[WIDGET, project], with_key()), ["widget cmk available 2023-01-01"]);
}

#[test]
fn an_identity_that_the_specs_warn_against_is_no_finding() {
    let described = |text: &str| {
        let mut members = any_identity();
        members["identity"]["description"] = json!(text);
        Scene::new(&[WIDGET], &[widgets("2023-01-01", any_identity()), widgets("2024-01-01", members)]).findings()
    };
    assert_eq!(described("DO NOT USE. This value will be deprecated."), NOTHING);
    assert_eq!(described("Replaces the deprecated service principal.").len(), 1);
}

#[test]
fn a_resource_that_comes_about_by_writing_another_is_not_judged() {
    let gadget = Resource { name: "gadget", plural: "gadgets", ..WIDGET };
    let fills = "client := meta.(*clients.Client).Factory.Gadget";
    let implicit = Resource { name: "implicit_widget", fills, ..WIDGET };
    assert_eq!(findings(&[WIDGET, gadget, implicit], with_key()), ["widget cmk available 2023-01-01"]);
}

#[test]
fn g8_an_identity_of_either_kind_lacks_both_at_once() {
    let with = |schema| [Resource { schema, ..WIDGET }];
    let both = json!({ "identity": identity(&["SystemAssigned", "UserAssigned", "SystemAssigned, UserAssigned"]) });
    let either = with(r#""identity": commonschema.SystemOrUserAssignedIdentityOptional(),"#);
    assert_eq!(findings(&either, both.clone()), ["widget user_assigned_identity available 2023-01-01"]);
    let whole = with(r#""identity": commonschema.SystemAssignedUserAssignedIdentityOptional(),"#);
    assert_eq!(findings(&whole, both.clone()), NOTHING);
    let model = r#"Identity *identity.SystemOrUserAssignedMap `json:"identity"`"#;
    assert_eq!(findings(&[Resource { model, ..either[0] }], both), ["widget user_assigned_identity unknown -"]);
}

#[test]
fn a_disk_encryption_set_is_a_key() {
    let set = object(json!({ "id": { "type": "string" } }));
    let members = json!({ "properties": object(json!({ "diskEncryptionSet": set })) });
    let other_id = Resource { fills: "payload.Subnet = api.Subnet{Id: id}", ..WIDGET };
    let scene = Scene::new(&[other_id], &[widgets("2023-01-01", members.clone())]);
    assert_eq!(scene.findings(), ["widget cmk available 2023-01-01"]);
    assert!(scene.audit(&[]).stdout.contains("--property 'properties.diskEncryptionSet'"));
    assert_eq!(findings(&[Resource { fills: "payload.DiskEncryptionSet = set", ..WIDGET }], members), NOTHING);
}

#[test]
fn a_key_may_lie_in_a_child_that_exists_to_hold_it() {
    let with_child = |child: &str| {
        let (mut parent, own) =
            (widgets("2023-01-01", json!({})), spec(&format!("widgets/{{widget}}/{child}"), "2023-01-01", with_key()));
        let paths = own["paths"].to_string().replace("definitions/Body", "definitions/Child");
        parent["paths"].as_object_mut().unwrap().extend(serde_json::from_str::<serde_json::Map<_, _>>(&paths).unwrap());
        parent["definitions"]["Child"] = own["definitions"]["Body"].clone();
        [parent]
    };
    let scene = Scene::new(&[WIDGET], &with_child("keys"));
    assert_eq!(scene.findings(), ["widget cmk available 2023-01-01"]);
    assert_eq!(scene.report()["findings"][0]["child_type"], "Contoso.Factory/widgets/keys");
    assert_eq!(Scene::new(&[WIDGET], &with_child("disks")).findings(), NOTHING);
    let holder = Resource {
        name: "seal",
        plural: "widgets/%s/keys",
        fills: "payload.Encryption = api.Encryption{KeyURL: key, UserAssignedIdentity: id}",
        ..WIDGET
    };
    assert_eq!(Scene::new(&[WIDGET, holder], &with_child("keys")).findings(), NOTHING);
}
