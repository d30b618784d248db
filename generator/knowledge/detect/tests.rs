use serde_json::{Value, json};

use super::*;
use crate::spec::read::testing::widget;

fn text() -> Value {
    json!({ "type": "string" })
}

fn described(description: &str) -> Value {
    json!({ "type": "string", "description": description })
}

fn one_of(values: &[&str]) -> Value {
    json!({ "type": "string", "enum": values })
}

fn object(members: Value) -> Value {
    json!({ "type": "object", "properties": members })
}

fn ids() -> Value {
    json!({ "type": "object", "additionalProperties": { "type": "object" } })
}

fn features_in(definitions: Value) -> Features {
    let resource = widget(definitions);
    Detector::new(resource.api(), [&*resource]).features(&resource)
}

fn of_body(members: Value) -> Features {
    features_in(json!({ "Widget": object(members) }))
}

fn of_properties(members: Value) -> Features {
    of_body(json!({ "properties": object(members) }))
}

/// Each key's paths, without the leading `properties.`.
fn key_paths(features: &Features) -> Vec<String> {
    let paths = |key: &Key| key.form.paths().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    features.keys.iter().map(|key| paths(key).replace("properties.", "")).collect()
}

#[test]
fn the_type_values_give_the_identity_model() {
    for (values, model) in [
        (&["None", "SystemAssigned"][..], IdentityModel::System),
        (&["UserAssigned"], IdentityModel::User),
        (&["systemAssigned", "userAssigned"], IdentityModel::SystemOrUser),
        (&["SystemAssigned", "UserAssigned", "SystemAssigned, UserAssigned"], IdentityModel::SystemAndUser),
        (&["SystemAssigned", "SystemAndUserAssigned"], IdentityModel::SystemAndUser),
    ] {
        let identity = object(json!({ "type": one_of(values), "userAssignedIdentities": ids() }));
        assert_eq!(of_body(json!({ "identity": identity })).identity_model(), model, "{values:?}");
    }
}

#[test]
fn a_type_without_values_is_unknown() {
    let identity = object(json!({ "type": text(), "principalId": text() }));
    assert_eq!(of_body(json!({ "identity": identity })).identity_model(), IdentityModel::Unknown);
}

#[test]
fn an_identity_is_found_under_properties_and_under_any_name() {
    let identity = object(json!({ "type": one_of(&["SystemAssigned"]), "principalId": text() }));
    let path = |features: Features| features.identity.unwrap().path.to_string();
    assert_eq!(path(of_properties(json!({ "identity": identity }))), "properties.identity");
    assert_eq!(path(of_body(json!({ "runAs": identity }))), "runAs");
    assert_eq!(path(of_body(json!({ "aIdentity": identity, "identity": identity }))), "identity");
}

#[test]
fn what_only_resembles_an_identity_is_a_near_miss() {
    let read_only = json!({ "type": "string", "readOnly": true });
    for (members, reason, undecided) in [
        (
            json!({ "type": one_of(&["SystemAssigned", "UserAssigned"]), "userAssignedIdentity": text() }),
            "picks",
            false,
        ),
        (json!({ "type": one_of(&["Token", "Password"]), "principalId": text() }), "no kind", false),
        (json!({ "type": read_only, "principalId": read_only }), "read-only", false),
        (json!({ "userAssignedIdentities": { "type": "array", "items": text() } }), "own", true),
    ] {
        let features = of_properties(json!({ "workerIdentity": object(members) }));
        let [miss] = &features.near_misses[..] else { panic!("{features:?}") };
        assert!(features.identity.is_none() && miss.reason.contains(reason), "{miss:?}");
        assert_eq!(miss.undecided, undecided);
    }
}

#[test]
fn a_list_of_split_keys_has_its_identity_and_switch() {
    let identity = object(json!({ "userAssignedIdentity": text(), "federatedClientId": text() }));
    let key = object(json!({ "keyVaultUri": text(), "keyName": text(), "keyVersion": text(), "identity": identity }));
    let features = of_properties(json!({ "encryption": object(json!({
        "keySource": one_of(&["Microsoft.Factory", "Microsoft.KeyVault"]),
        "keys": { "type": "array", "items": key },
    })) }));
    assert_eq!(
        key_paths(&features),
        ["encryption.keys[].keyVaultUri encryption.keys[].keyName encryption.keys[].keyVersion"]
    );
    let key = &features.keys[0];
    let identity = key.identity.as_ref().unwrap();
    assert_eq!(identity.path.to_string(), "properties.encryption.keys[].identity.userAssignedIdentity");
    let switch = key.switch.as_ref().unwrap();
    assert_eq!((&switch.on, &switch.off), (&json!("Microsoft.KeyVault"), &Some(json!("Microsoft.Factory"))));
    assert_eq!(key.block.as_ref().unwrap().to_string(), "properties.encryption.keys[]");
}

#[test]
fn key_urls_go_by_many_names() {
    for (members, path) in [
        (
            json!({ "encryption": object(json!({ "keyIdentifier": described("A key's URL.") })) }),
            "encryption.keyIdentifier",
        ),
        (json!({ "keyVaultKms": object(json!({ "keyId": text() })) }), "keyVaultKms.keyId"),
        (json!({ "keyVaultKeyUri": text() }), "keyVaultKeyUri"),
        (json!({ "cmkKeyVaultUrl": text(), "keyVaultUri": text() }), "cmkKeyVaultUrl"),
        (json!({ "uri": text(), "widgetKeyType": one_of(&["AzureKeyVault"]) }), "uri"),
        (json!({ "encryptionKey": object(json!({ "url": text() })) }), "encryptionKey.url"),
        (json!({ "keyId": described("The CMK URI.") }), "keyId"),
    ] {
        let features = of_properties(members);
        assert_eq!(key_paths(&features), [path]);
        assert!(matches!(features.keys[0].form, KeyForm::Uri { .. }));
    }
}

#[test]
fn two_keys_in_one_object_each_get_their_identity_and_share_no_switch() {
    let features = of_properties(json!({ "dataEncryption": object(json!({
        "primaryKeyUri": text(), "primaryUserAssignedIdentityId": text(),
        "backupKeyUri": text(), "backupUserAssignedIdentityId": text(),
        "type": one_of(&["AzureKeyVault", "SystemManaged"]),
    })) }));
    let facts =
        |key: &Key| (key.identity.as_ref().unwrap().path.fields().last().unwrap().to_owned(), key.switch.is_some());
    assert_eq!(
        features.keys.iter().map(facts).collect::<Vec<_>>(),
        [("backupUserAssignedIdentityId".to_owned(), false), ("primaryUserAssignedIdentityId".to_owned(), true)]
    );
}

#[test]
fn a_leaf_called_identity_takes_what_its_description_says() {
    for (description, by) in
        [("The client ID to use.", IdentityBy::ClientId), ("The identity.", IdentityBy::ResourceId)]
    {
        let members = json!({ "keyUri": text(), "identity": described(description) });
        let features = of_properties(json!({ "encryption": object(members) }));
        assert_eq!(features.keys[0].identity.as_ref().unwrap().by, by);
    }
}

#[test]
fn credentials_are_no_keys_and_unexplained_keys_ask_for_an_override() {
    let split = object(json!({ "keyVaultUri": text(), "keyName": text() }));
    for (members, undecided) in [
        (json!({ "clientSecret": split }), false),
        (json!({ "signingKey": split }), false),
        (json!({ "source": object(json!({ "keyVaultUri": text() })) }), false),
        (json!({ "source": split }), true),
        (json!({ "encryption": object(json!({ "keyVaultUrl": text() })) }), true),
        (json!({ "encryption": object(json!({ "keyName": text(), "keyVersion": text() })) }), true),
    ] {
        let features = of_properties(members.clone());
        assert!(features.keys.is_empty(), "{members}");
        assert_eq!(
            features.near_misses.iter().map(|miss| miss.undecided).collect::<Vec<_>>(),
            [undecided],
            "{members}"
        );
    }
}

#[test]
fn read_only_passes_down_and_is_given_as_the_reason() {
    let encryption = json!({ "readOnly": true, "properties": { "keyUri": text() } });
    let resource = widget(json!({ "Widget": object(json!({ "encryption": encryption })) }));
    let features = Detector::new(resource.api(), [&*resource]).features(&resource);
    assert!(features.keys.is_empty());
    assert_eq!(lookalikes(resource.api(), &resource, &features)[0].reason, "it is read-only");
}

#[test]
fn a_resource_that_holds_the_key_makes_it_indirect() {
    let features = of_properties(
        json!({ "diskEncryptionSet": object(json!({ "id": text() })), "defaultEncryptionScope": text() }),
    );
    assert_eq!(key_paths(&features), ["defaultEncryptionScope", "diskEncryptionSet.id"]);
    assert_eq!(features.direct_keys().count(), 0);
}

#[test]
fn a_unions_key_is_found_once_and_a_variants_under_it() {
    let base = json!({ "$ref": "#/definitions/Widget" });
    let features = features_in(json!({
        "Widget": { "discriminator": "kind", "properties": { "kind": text(), "cmkUri": text(), "next": base } },
        "Plain": { "allOf": [base] },
        "Mirrored": { "allOf": [base], "properties": { "mirrorCmkUri": text() } },
    }));
    assert_eq!(key_paths(&features), ["cmkUri", "mirrorCmkUri"]);
    assert_eq!(features.keys[1].form.main_path().0[0], crate::spec::model::Step::Variant("Mirrored".into()));
}

#[test]
fn a_body_that_expands_exponentially_is_given_up_on() {
    let level = |depth: usize| json!({ "$ref": format!("#/definitions/L{depth}") });
    let mut definitions = json!({ "Widget": level(0), "L40": object(json!({ "keyName": text() })) });
    for depth in 0..40 {
        definitions[format!("L{depth}")] = object(json!({ "a": level(depth + 1), "b": level(depth + 1) }));
    }
    assert!(features_in(definitions).near_misses.iter().any(|miss| miss.undecided));
}
