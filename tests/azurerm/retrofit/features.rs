//! Identities and keys.

use serde_json::{Value, json};

use super::{ACCOUNT, NAMESPACE, PROFILE, added, checkout, git_apply, retrofit};
use crate::azurerm::project::{accept, resource};
use crate::support::emulator::Emulator;
use crate::support::{self, go};

#[test]
#[ignore = "needs go and terraform"]
fn each_feature_is_patched_in_once_and_reaches_the_api() {
    let project = checkout();
    for (name, feature) in [
        ("azurerm_handmade_profile", "identity"),
        ("azurerm_handmade_account", "user_assigned_identity"),
        ("azurerm_handmade_account", "cmk"),
        ("azurerm_handmade_namespace_key", "cmk_identity"),
    ] {
        let patched = retrofit(&project, name, feature, &[]).exits(0);
        for part in ["_resource.go\n", "_resource_test.go\n", ".html.markdown\n"] {
            assert!(patched.stdout.contains(part), "{feature} changes no {part}{}", patched.stderr);
        }
        git_apply(&project, &patched.stdout);
        let again = retrofit(&project, name, feature, &[]).exits(0);
        assert!(again.stdout.is_empty() && again.stderr.contains("nothing to do"), "{}", again.stderr);
    }
    go::lint(&project.provider());

    let arm = Emulator::on_specs(&support::samples());
    let tests = ["TestAccProfile_managedIdentity", "TestAccAccount_userAssignedIdentity", "TestAccRetrofittedKeys"];
    let ran = accept(&project.provider(), &arm, "./internal/services/handmade", &tests.join("|"));
    assert!(tests.iter().all(|test| go::passed(&ran).contains(test)), "{}", ran.stdout);

    let sent = |collection: &str, pointer: &str| -> Vec<Value> {
        let requests = arm.requests().into_iter().filter(|request| request.path.contains(collection));
        requests.filter_map(|request| request.body.pointer(pointer).cloned()).collect()
    };
    assert_eq!(sent("/profiles/", "/identity/type"), ["UserAssigned", "None"]);
    let identity =
        &sent("/namespaces/", "/properties/encryption/keyVaultProperties/0/identity/userAssignedIdentity")[0];
    assert!(identity.as_str().unwrap().contains("/userAssignedIdentities/"));
    let encryption = sent("/storageAccounts/", "/properties/encryption");
    assert_eq!(encryption[0]["identity"]["userAssignedIdentity"], *identity);
    assert_eq!(
        encryption[0]["keyvaultproperties"],
        json!({ "keyname": "first", "keyvaulturi": "https://held.vault.azure.net/" })
    );
    assert_eq!(encryption[1], json!({ "keySource": "Microsoft.Storage" }));
}

#[test]
#[ignore = "needs go"]
fn a_doubtful_place_changes_nothing_and_crlf_is_kept() {
    let project = checkout();
    let clean = project.read(PROFILE);
    for (old, new, cause) in [
        ("if d.HasChange(\"tags\") {", "if d.Get(\"name\") != \"\" {", "is sent under a condition"),
        ("\tpayload := profiles.Profile{", "\tidentity := 1\n\tpayload := profiles.Profile{", "`identity` is not"),
        ("(ctx, id, payload)", "(ctx, id, adjusted(payload))", "no one variable"),
    ] {
        project.edit(PROFILE, old, new);
        let before = project.read(PROFILE);
        let ran = retrofit(&project, "azurerm_handmade_profile", "identity", &["--write"]).exits(2);
        assert!(ran.stderr.contains(cause) && ran.stderr.contains("// in read, where"), "{}", ran.stderr);
        assert_eq!(project.read(PROFILE), before);
        support::write(&project.provider().join(PROFILE), &clean);
    }
    let absent = retrofit(&project, "azurerm_handmade_profile", "cmk", &[]).exits(2);
    assert!(absent.stdout.is_empty() && absent.stderr.contains("has no `cmk`"), "{}", absent.stderr);

    support::write(&project.provider().join(PROFILE), clean.replace('\n', "\r\n"));
    retrofit(&project, "azurerm_handmade_profile", "identity", &["--write"]).exits(0);
    let written = project.read(PROFILE);
    assert!(written.contains("\"identity\": commonschema.") && !written.replace("\r\n", "").contains('\n'));
}

#[test]
#[ignore = "needs go"]
fn other_habits_of_the_provider_are_followed() {
    const TESTS: &str = "internal/services/handmade/profile_resource_test.go";
    let project = checkout();
    let literal = "profiles.ProfileUpdateParameters{Tags: tags.Expand(d.Get(\"tags\").(map[string]interface{}))}";
    project.edit(
        PROFILE,
        &format!("\tif d.HasChange(\"tags\") {{\n\t\tchanges := {literal}\n\n"),
        &format!("\tchanges := {literal}\n\thasUpdate := false\n\tif d.HasChange(\"tags\") {{\n\t\thasUpdate = true\n\t}}\n\tif hasUpdate {{\n"),
    );
    // A variable with the name of a package that generated resources import.
    project.edit(PROFILE, "payload :=", "resource :=");
    project.edit(PROFILE, "id, payload)", "id, resource)");
    project.edit(TESTS, "\tr := ProfileResource{}\n", "\tr := ProfileResource{}\n\tnote := \"# a note\"\n");
    project.edit(TESTS, "r.basic(data)", "r.basic(data, note)");
    project.edit(TESTS, "TestData) string {\n\treturn ", "TestData, note string) string {\n\treturn note + ");

    retrofit(&project, "azurerm_handmade_profile", "identity", &["--write"]).exits(0);
    go::lint(&project.provider());
    let (source, tests) = (project.read(PROFILE), project.read(TESTS));
    assert!(source.contains("if d.HasChange(\"identity\") {\n\t\thasUpdate = true\n"), "{source}");
    assert!(tests.contains("r.managedIdentity(data, note)"), "{tests}");
}

#[test]
#[ignore = "needs go"]
fn g4_the_overrides_of_the_project_apply_whichever_version_it_pins() {
    let project = checkout();
    let patched = |settings: &str| {
        let account = resource("Microsoft.Storage/storageAccounts@2021-01-01", "account");
        project.configure(&support::samples(), &(account + settings));
        retrofit(&project, "azurerm_handmade_account", "cmk", &[]).exits(0)
    };
    retrofit(&project, "azurerm_handmade_account", "user_assigned_identity", &["--write"]).exits(0);
    let plain = patched("");
    assert!(plain.stdout.contains("VersionTypeAny") && !plain.stdout.contains("cannot be removed"), "{}", plain.stdout);
    assert!(plain.stderr.contains("whether the key can be removed"), "{}", plain.stderr);
    let strict = patched("key_version = 'required'\nkey_removal = 'forbidden'\n");
    assert!(
        strict.stdout.contains("VersionTypeVersioned") && strict.stdout.contains("cannot be removed"),
        "{}",
        strict.stdout
    );
    assert!(!strict.stderr.contains("whether the key"), "{}", strict.stderr);
    let replacing = retrofit(&project, "azurerm_handmade_account", "cmk", &["--key-removal", "replace"]).exits(2);
    assert!(replacing.stdout.is_empty() && replacing.stderr.contains("`CustomizeDiff`"), "{}", replacing.stderr);
}

#[test]
#[ignore = "needs go"]
fn g1_an_identity_that_is_widened_reaches_the_update_or_replaces() {
    let project = checkout();
    let sent = "if metadata.ResourceData.HasChange(\"identity\") {\n\t\t\t\tchanges.Identity = expandSystemIdentity(config.Identity)\n\t\t\t}";
    project.edit(ACCOUNT, sent, "_ = config");
    let carried = added(&retrofit(&project, "azurerm_handmade_account", "user_assigned_identity", &[]).exits(0));
    assert!(
        carried.contains("HasChange(\"identity\") {") && carried.contains("changes.Identity = expandedIdentity"),
        "{carried}"
    );

    project.edit(ACCOUNT, "func (r AccountResource) Update()", "func (r AccountResource) unused()");
    let replacing = retrofit(&project, "azurerm_handmade_account", "user_assigned_identity", &[]).exits(0);
    assert!(added(&replacing).contains("IdentityRequiredForceNew()"), "{}", replacing.stdout);
    assert!(replacing.stderr.contains("ForceNew, since the resource has no update"), "{}", replacing.stderr);
    retrofit(&project, "azurerm_handmade_account", "user_assigned_identity", &["--force-new=false"]).exits(2);
}

#[test]
#[ignore = "needs go"]
fn g3_a_key_brings_its_identity_and_a_frozen_resource_gets_nothing() {
    let project = checkout();
    let key =
        retrofit(&project, "azurerm_handmade_namespace", "cmk", &["--name", "encryption", "--key-version", "required"])
            .exits(0);
    for part in ["\"identity\": commonschema.", "\"encryption\": {", "VersionTypeVersioned"] {
        assert!(added(&key).contains(part), "no {part} in {}", key.stdout);
    }
    let narrow =
        retrofit(&project, "azurerm_handmade_namespace", "identity", &["--identity", "system_or_user"]).exits(0);
    assert!(added(&narrow).contains("SystemOrUserAssignedIdentityOptional"), "{}", narrow.stdout);

    project.edit("website/docs/r/handmade_namespace.html.markdown", "## Arg", "It is feature-frozen.\n\n## Arg");
    assert!(retrofit(&project, "azurerm_handmade_namespace", "cmk", &[]).exits(2).stderr.contains("frozen"));
}

#[test]
#[ignore = "needs go"]
fn g8_an_identity_that_takes_either_kind_comes_to_take_both() {
    let project = checkout();
    retrofit(&project, "azurerm_handmade_namespace", "identity", &["--write", "--identity", "system_or_user"]).exits(0);
    let either = project.read(NAMESPACE);
    retrofit(&project, "azurerm_handmade_namespace", "user_assigned_identity", &["--write"]).exits(0);
    assert_eq!(
        project.read(NAMESPACE),
        either.replace("SystemOrUserAssignedIdentity", "SystemAssignedUserAssignedIdentity")
    );
    assert!(retrofit(&project, "azurerm_handmade_namespace", "user_assigned_identity", &[]).exits(0).stdout.is_empty());
}
