//! How facts, general rules and overrides decide a plan.

use itertools::Itertools;

use super::*;
use crate::knowledge::{KeyRemoval, KeyVersion};
use crate::plan::Attribute;

const RECORDING: &str = "recording:r";
const AZURERM: &str = "azurerm:c:azurerm_widget";
const DOCS: &str = "https://example.com/widgets";

/// Each fact is its path, name and value with spaces between, and its source.
fn with_facts(resource: &Resource, facts: &[(&str, &str)], settings: &str) -> Outcome {
    let fact = |(fact, source): &(&str, &str)| format!("{}\t{}\t*\t{source}", resource.name, fact.replace(' ', "\t"));
    let facts = facts.iter().map(|it| fact(it).parse().unwrap()).collect();
    plan(&Knowledge::new(vec![facts], &[]).resolve_as(resource, Some(&config(settings))), None)
}

fn flagged(outcome: &Outcome, flag: fn(&Attribute) -> bool) -> Vec<String> {
    let placed = outcome.get().walk().into_iter().filter(|it| flag(it.attribute) && !it.path.0.is_empty());
    placed.map(|it| it.address).sorted().collect()
}

fn marked() -> Value {
    json!({ "type": "string", "x-ms-mutability": ["read", "create"] })
}

#[test]
fn the_first_source_that_speaks_decides_what_replaces() {
    let widget = widget_with(json!({ "size": marked() }), json!({}));
    let replaces = |facts: &[(&str, &str)], settings| {
        flagged(&with_facts(&widget, facts, settings), |it| it.force_new) == ["size"]
    };
    let (fixed, free) = ("properties.size create_only true", "Properties.Size create_only false");
    assert!(replaces(&[], ""));
    assert!(!replaces(&[(free, AZURERM)], ""));
    assert!(replaces(&[(free, AZURERM), (fixed, DOCS)], ""));
    assert!(!replaces(&[(fixed, AZURERM), (fixed, DOCS), (free, RECORDING)], ""));
    assert!(replaces(&[(free, RECORDING)], "property.'properties.size'.force_new = true"));
    assert!(!replaces(&[(fixed, AZURERM), (free, "azurerm:c:azurerm_other")], ""));
    assert!(replaces(&[("properties.nothing create_only false", RECORDING)], ""));
}

#[test]
fn a_fact_holds_only_for_its_versions() {
    let widget = widget_with(json!({ "size": text() }), json!({}));
    let version = &widget.api().version;
    for (versions, holds) in
        [(format!("{version}.."), true), (format!("1..{version}"), true), ("2999-01-01..".into(), false)]
    {
        let fact = format!("{}\tproperties.size\tsecret\ttrue\t{versions}\t{DOCS}", widget.name).parse().unwrap();
        let outcome = plan(&Knowledge::new(vec![vec![fact]], &[]).resolve(&widget), None);
        assert_eq!(flagged(&outcome, |it| it.sensitive) == ["size"], holds, "{versions}");
    }
}

#[test]
fn a_fact_inside_a_value_reaches_the_attribute_that_holds_it() {
    let subnet = json!({ "properties": { "id": text() } });
    let disk = json!({ "properties": { "size": text(), "kind": text() }, "x-ms-mutability": ["read", "create"] });
    let members = json!({ "subnet": subnet, "zones": { "type": "array", "items": text() }, "disk": disk, "extra": {}, "diskette": marked() });
    let facts = [
        ("properties.subnet.id create_only true", AZURERM),
        ("properties.zones[] create_only true", AZURERM),
        ("properties.disk.size create_only false", RECORDING),
        ("properties.extra.pin secret true", AZURERM),
    ];
    let outcome = with_facts(&widget_with(members, json!({})), &facts, "");
    assert_eq!(flagged(&outcome, |it| it.force_new), ["diskette", "subnet", "zones"]);
    assert_eq!(flagged(&outcome, |it| it.sensitive), ["extra"]);
}

#[test]
fn any_source_hides_a_secret_and_only_an_override_shows_it() {
    let widget = widget_with(json!({ "password": text(), "pin": text() }), json!({}));
    let facts = [
        ("properties.password secret false", RECORDING),
        ("properties.pin secret false", RECORDING),
        ("properties.pin secret true", AZURERM),
    ];
    assert_eq!(flagged(&with_facts(&widget, &facts, ""), |it| it.sensitive), ["password", "pin"]);
    assert_eq!(
        flagged(&with_facts(&widget, &facts, "property.'properties.pin'.sensitive = false"), |it| it.sensitive),
        ["password"]
    );
}

#[test]
fn r32_secrets_are_told_by_name_and_shape() {
    let described = |description| json!({ "type": "string", "description": description });
    let pairs = json!({ "type": "array", "items": { "properties": { "name": text(), "value": text() } } });
    let members = json!({
        "InstrumentationKey": { "type": "string", "readOnly": true }, "serviceKey": text(), "connectionString2": text(),
        "pfxBlob": text(), "botToken": text(), "protectedSettings": {}, "sasUris": { "type": "array", "items": text() },
        "credentials": { "type": "object", "additionalProperties": text() }, "secrets": pairs, "labels": pairs,
        "certData": described("The certificate as PFX."), "key": described("The storage account key."),
        "rootCertificate": described("The public certificate."), "partitionKey": text(), "skipToken": text(),
        "sshPublicKey": text(), "encryptionKey": described("The name of the key."), "secretName": text(),
        "value": described("A non-secret value."), "resetPassword": { "type": "boolean" }, "tokenEndpoint": text(),
    });
    let hidden = flagged(&planned(&widget_with(members, json!({})), ""), |it| it.sensitive).join(" ");
    let expected = "bot_token cert_data connection_string2 credentials instrumentation_key key pfx_blob protected_settings \
        sas_uris secrets.value service_key";
    assert_eq!(hidden, expected);
}

#[test]
fn a_plain_name_is_a_secret_among_credentials() {
    let holder = |name: &str| json!({ "properties": { name: text(), "scheme": text() } });
    let members = json!({ "credentials": holder("key"), "authorization": holder("parameter"), "label": holder("key") });
    let hidden = flagged(&planned(&widget_with(members, json!({})), ""), |it| it.sensitive);
    assert_eq!(hidden, ["authorization.parameter", "credentials.key"]);
}

#[test]
fn the_headers_and_the_query_of_credentials_are_secrets() {
    let values = json!({ "type": "object", "additionalProperties": { "type": "array", "items": text() } });
    let request = json!({ "properties": { "header": values, "query": values } });
    let widget = widget_with(json!({ "credentials": request, "probe": request }), json!({}));
    assert_eq!(flagged(&planned(&widget, ""), |it| it.sensitive), ["credentials.header", "credentials.query"]);
}

#[test]
fn g10_a_description_keeps_a_value_and_hides_it() {
    let value = json!({ "type": "string", "description": "This property will not be filled on 'GET' operations!" });
    let widget = widget_with(json!({ "value": value, "size": text() }), json!({}));
    assert_eq!(flagged(&planned(&widget, ""), |it| it.unreturned && it.sensitive), ["value"]);
    let outcome = with_facts(
        &widget,
        &[("properties.value unreturned false", RECORDING)],
        "property.'properties.size'.unreturned = true",
    );
    assert_eq!(flagged(&outcome, |it| it.unreturned), ["size"]);
    assert_eq!(outcome.unused, []);
}

#[test]
fn a_description_replaces_unless_it_is_in_a_list_or_the_patch_takes_it() {
    let fixed = json!({ "type": "string", "description": "This cannot be changed after creation." });
    let rules = json!({ "type": "array", "items": { "properties": { "port": fixed } } });
    let body = |members| json!({ "properties": { "properties": { "properties": members } } });
    let put = body(json!({ "zone": fixed, "tier": fixed, "size": fixed, "rules": rules }));
    let outcome = marks::with_patch(put, body(json!({ "tier": fixed, "size": text() })));
    assert_eq!(flagged(&outcome, |it| it.force_new), ["tier", "zone"]);
}

fn with_features() -> Resource {
    let kinds = json!({ "type": "string", "enum": ["None", "SystemAssigned", "UserAssigned"] });
    let identity = json!({ "properties": { "type": kinds, "userAssignedIdentities": { "type": "object" } } });
    let encryption = json!({ "properties": { "keyVaultKeyUri": text() } });
    let pools = json!({ "type": "array", "items": { "properties": { "name": text(), "zone": text() } } });
    let properties = json!({ "properties": { "encryption": encryption, "pools": pools } });
    widget(json!({ "Widget": { "properties": { "identity": identity, "properties": properties } } }))
}

#[test]
fn facts_about_lists_keys_and_the_type_reach_the_plan() {
    let facts = [
        "properties.pools shared true",
        "properties.pools list_key zone,name",
        "properties.encryption key_version required",
        " key_removal forbidden",
        "identity create_only true",
        " setting true",
        " timeouts create=90m",
    ];
    let outcome = with_facts(&with_features(), &facts.map(|fact| (fact, DOCS)), "");
    let (plan, key) = (outcome.get(), outcome.get().keys().next().unwrap().1);
    let pools = plan.root().attribute("pools").unwrap();
    assert!(pools.shared && pools.identified_by == ["zone", "name"]);
    assert_eq!((key.version, key.removal), (KeyVersion::Required, KeyRemoval::Forbidden));
    assert_eq!(flagged(&outcome, |it| it.force_new), ["identity"]);
    assert_eq!((plan.setting, plan.timeouts.create), (true, Some(90)));
}

#[test]
fn only_documentation_rules_out_a_kind_of_identity() {
    let types = |fact| with_facts(&with_features(), &[fact], "").get().identity().unwrap().1.types.join("|");
    assert_eq!(types((" identity system", AZURERM)), "None|SystemAssigned|UserAssigned");
    assert_eq!(types((" identity both", AZURERM)), "None|SystemAssigned|UserAssigned|SystemAssigned, UserAssigned");
    assert_eq!(types((" identity user", DOCS)), "None|UserAssigned");
}

#[test]
fn an_override_that_repeats_a_fact_or_denies_a_doubted_mark_is_not_unused() {
    let facts = [("properties.pools shared true", DOCS), ("properties.pools[].zone create_only true", AZURERM)];
    let settings = "property.'properties.pools'.shared = true\nproperty.'properties.pools[].zone'.force_new = true";
    assert_eq!(with_facts(&with_features(), &facts, settings).unused, []);

    let properties = json!({ "properties": { "size": text() }, "x-ms-mutability": ["read", "create"] });
    let widget = widget(json!({ "Widget": { "properties": { "properties": properties, "kind": text() } } }));
    assert_eq!(planned(&widget, "property.'properties.size'.force_new = false").unused, []);
    assert_eq!(planned(&widget, "property.kind.force_new = false").unused.len(), 1);
}
