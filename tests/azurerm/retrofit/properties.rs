//! Properties, the values of enums, and data sources.

use serde_json::{Value, json};

use super::{DOOR, NAMESPACE, added, checkout, git_apply, property, retrofit};
use crate::azurerm::project::{accept, resource};
use crate::support::emulator::Emulator;
use crate::support::{self, go};

const RULE: &str = "properties.logScrubbing.scrubbingRules[]";

#[test]
#[ignore = "needs go and terraform"]
fn properties_are_set_changed_kept_and_removed() {
    let project = checkout();
    // One data source gets each property as it comes, and the other is written last.
    retrofit(&project, "azurerm_handmade_namespace", "data_source", &["--write"]).exits(0);
    let identity = retrofit(&project, "azurerm_handmade_namespace", "identity", &["--write"]).exits(0);
    assert!(identity.stderr.contains("clears `identity`"), "{}", identity.stderr);
    for (name, path, flags) in [
        ("namespace", "properties.alternateName", &[][..]),
        ("namespace", "properties.disableLocalAuth", &[]),
        ("namespace", "sku.capacity", &[]),
        ("namespace", "sku.name", &[]),
        ("door", "properties.originResponseTimeoutSeconds", &[]),
        ("door", "properties.frontDoorId", &[]),
        ("door", &format!("{RULE}.selector"), &[]),
        ("door", &format!("{RULE}.matchVariable"), &[]),
        ("door", &format!("{RULE}.state"), &["--name", "enabled", "--default", "true"]),
        ("profile", "properties.logScrubbing", &[]),
    ] {
        let name = format!("azurerm_handmade_{name}");
        let patched = property(&project, &name, path, flags).exits(0);
        assert!(patched.stdout.contains(&format!("r/{}.html.markdown\n", &name[8..])), "{path}: {}", patched.stderr);
        git_apply(&project, &patched.stdout);
        let again = property(&project, &name, path, flags).exits(0);
        assert!(again.stdout.is_empty() && again.stderr.contains("nothing to do"), "{path}: {}", again.stderr);
    }
    git_apply(&project, &retrofit(&project, "azurerm_handmade_door", "data_source", &[]).exits(0).stdout);
    for name in ["azurerm_handmade_door", "azurerm_handmade_namespace"] {
        assert_eq!(retrofit(&project, name, "data_source", &[]).exits(0).stdout, "");
    }
    let page = project.read("website/docs/r/handmade_namespace.html.markdown");
    assert!(
        page.contains("Its kind. Possible values are `Standard`, `Basic` and `Premium`.\n\n* `capacity` - (Optional)"),
        "{page}"
    );
    go::lint(&project.provider());

    let arm = Emulator::on_specs(&support::samples());
    let package = "./internal/services/handmade";
    accept(&project.provider(), &arm, package, "TestAccRetrofittedProperties");
    let sent = |name: &str, pointer: &str| -> Value {
        let requests = arm.writes(name).into_iter();
        requests.map(|request| request.body.pointer(pointer).cloned().unwrap_or_default()).collect()
    };
    // A PUT of what was read. Azure completes a SKU, so its capacity stays.
    assert_eq!(sent("/untyped-hubs", "/properties/alternateName"), json!(["first", "second", "second", null]));
    assert_eq!(sent("/untyped-hubs", "/properties/disableLocalAuth"), json!([true, false, false, false]));
    assert_eq!(sent("/untyped-hubs", "/sku/capacity"), json!([20, 30, 30, 30]));
    assert_eq!(
        sent("/untyped-hubs", "/identity/type"),
        json!(["SystemAssigned", "SystemAssigned", "SystemAssigned", "None"])
    );
    // A PATCH of what has changed.
    assert_eq!(sent("/typed", "/properties/originResponseTimeoutSeconds"), json!([20, 30, null, null]));
    let rule = "/properties/logScrubbing/scrubbingRules/0";
    assert_eq!(sent("/typed", &format!("{rule}/selector")), json!(["first", "second", null, null]));
    assert_eq!(sent("/typed", &format!("{rule}/state")), json!(["Disabled", "Enabled", null, "Enabled"]));
    assert_eq!(sent("/edge", &format!("{rule}/selector")), json!(["first", "second", null]));

    let written =
        ["TestAccNamespace_skuCapacity", "TestAccDoor_scrubbingRuleSelector", "TestAccHandmadeDoorDataSource_basic"];
    let ran = accept(&project.provider(), &arm, package, &written.join("|"));
    assert!(written.iter().all(|test| go::passed(&ran).contains(test)), "{}", ran.stdout);
}

#[test]
#[ignore = "needs go"]
fn the_schema_follows_the_spec_the_overrides_and_the_flags() {
    let project = checkout();
    let schema =
        |path: &str, flags: &[&str]| added(&property(&project, "azurerm_handmade_namespace", path, flags).exits(0));
    let has = |text: String, part: &str| assert!(text.contains(part), "no `{part}` in: {text}");
    has(schema("properties.alternateName", &[]), "Optional: true, ValidateFunc: validation.StringIsNotEmpty");
    // A fact says that Azure fills this one in.
    has(schema("properties.minimumTlsVersion", &[]), "Computed: true, ValidateFunc: validation.StringInSlice(");
    has(schema("properties.publicNetworkAccess", &[]), "Default: string(namespaces.PublicNetworkAccessEnabled),");
    has(
        schema("properties.serviceBusEndpoint", &[]),
        "\"service_bus_endpoint\": { Type: pluginsdk.TypeString, Computed: true, }",
    );
    has(schema("sku.name", &["--value", "Basic", "--value", "Next"]), "string(namespaces.SkuNameBasic), \"Next\", }");
    // What Azure fills in must not replace the resource.
    has(schema("properties.alternateName", &["--force-new", "--name", "alias"]), "Computed: true, ForceNew: true,");
    assert!(!schema("properties.alternateName", &["--force-new"]).contains("HasChange"));

    let overrides =
        "omit = ['sku.tier']\nproperty.'properties.alternateName' = { rename = 'alias', sensitive = true }\n";
    project.configure(&support::samples(), &(resource("Microsoft.EventHub/namespaces@2024-01-01", "hubs") + overrides));
    let secret = schema("properties.alternateName", &[]);
    assert!(!secret.contains("d.Set(\"alias\""), "{secret}");
    for part in ["Sensitive: true", "d.HasChange(\"alias\") || v != \"\"", "ImportStep(\"alias\")"] {
        has(secret.clone(), part);
    }
    for (path, flags, cause) in [
        ("sku.tier", &[][..], "`omit`"),
        ("properties.nothing", &[], "has no `properties.nothing`"),
        ("properties.kafkaEnabled", &["--name", "tags"], "has a `tags` already"),
        ("properties.minimumTlsVersion", &["--default", "9"], "can't have the default `9`"),
        ("properties.kafkaEnabled", &["--name", "Kafka"], "expected a name"),
    ] {
        let refused = property(&project, "azurerm_handmade_namespace", path, flags).exits(2);
        assert!(refused.stdout.is_empty() && refused.stderr.contains(cause), "{}", refused.stderr);
    }
}

#[test]
#[ignore = "needs go"]
fn a_change_that_would_not_reach_azure_replaces_or_is_refused() {
    let project = checkout();
    let selector = |flags: &[&str]| property(&project, "azurerm_handmade_door", &format!("{RULE}.selector"), flags);
    project.edit(
        DOOR,
        "changes.Properties.LogScrubbing = expandDoorRules(config.Rules)",
        "other := expandDoorRules(config.Rules)\nsend(other)",
    );
    assert!(selector(&[]).exits(2).stderr.contains("its update sends no PUT or PATCH that can carry it"));
    assert!(added(&selector(&["--force-new"]).exits(0)).contains("ForceNew: true"));

    project.edit(DOOR, "other := expandDoorRules(config.Rules)", "other := 1");
    let replacing = selector(&[]).exits(0);
    assert!(
        added(&replacing).contains("ForceNew: true")
            && replacing.stderr.contains("no update of the resource can carry it")
    );
    selector(&["--force-new=false"]).exits(2);
}

#[test]
#[ignore = "needs go"]
fn whatever_shares_the_code_gets_the_argument_too() {
    let project = checkout();
    let source = project.read(NAMESPACE);
    let functions = &source[..source.find("func expandSku").unwrap()];
    let twin = functions
        .replace("resourceNamespace", "resourceTwin")
        .replace("skuSchema", "twinSchema")
        .replace("\"sku", "\"size");
    support::write(&project.provider().join(NAMESPACE.replace("namespace", "twin")), twin);
    let registration = "internal/services/handmade/registration.go";
    project.edit(
        registration,
        "resourceProfile(),\n",
        "resourceProfile(),\n\"azurerm_handmade_twin\": resourceTwin(),\n",
    );

    // Without the key in its own schema, the twin would panic in the shared function.
    let both = property(&project, "azurerm_handmade_namespace", "sku.capacity", &["azurerm_handmade_twin"]).exits(0);
    let code = added(&both);
    assert_eq!((code.matches("\"capacity\": {").count(), code.matches("Capacity: pointer").count()), (2, 1), "{code}");
    assert!(
        code.contains("d.HasChange(\"size.0.capacity\")") && both.stderr.contains("azurerm_handmade_twin.size"),
        "{code}"
    );

    project.edit(
        &NAMESPACE.replace("namespace", "twin"),
        "Sku:      expandSku(d.Get(\"size\").([]interface{}))",
        "Sku: expandSku(size(d))",
    );
    let refused = property(&project, "azurerm_handmade_namespace", "sku.capacity", &[]).exits(2);
    assert!(refused.stderr.contains("shares code with azurerm_handmade_twin"), "{}", refused.stderr);
}
