//! Which properties a resource lacks.

use serde_json::{Value, json};

use super::specs::{object, widgets};
use super::traced::{COLOURED, SDK, at, offering, text};
use super::{NOTHING, Scene};
use crate::learn::provider::{Resource, WIDGET};
use crate::support::write;

fn lacks(resources: &[Resource], members: Value) -> Vec<String> {
    Scene::traced(resources, &[offering(members)]).lacks("property")
}

fn disk() -> Value {
    object(json!({ "kind": text(), "tier": text() }))
}

fn parts() -> Value {
    json!({ "type": "array", "items": object(json!({ "name": text(), "port": text() })) })
}

fn described(description: &str) -> Value {
    json!({ "type": "string", "description": description })
}

#[test]
fn the_outermost_path_is_reported_with_its_evidence_and_only_on_request() {
    let scene = Scene::traced(&[COLOURED], &[offering(json!({ "colour": text(), "disk": disk(), "size": text() }))]);
    assert_eq!(scene.lacks("property"), ["widget disk", "widget size"]);
    assert_eq!(scene.findings(), NOTHING);
    let report = scene.report_of("property");
    assert!(scene.line_of(&report["findings"][0]["evidence"][2]).contains("\"disk\""));
    assert_ne!(report["findings"][0]["fingerprint"], report["findings"][1]["fingerprint"]);
    assert_eq!(report["resources"][0]["coverage"], json!({ "covered": 1, "lacking": 2 }));
    let shown = scene.audit(&["--feature", "property"]).exits(0).stdout;
    assert!(shown.contains("--property 'properties.disk'"), "{shown}");
}

#[test]
fn blocks_and_lists_that_are_sent_are_looked_into() {
    let create = r#"props.Disk = &api.Disk{Kind: pointer.To(d.Get("colour").(string))}
        props.Parts = &[]api.Part{{Name: pointer.To("main")}}"#;
    let found = lacks(&[Resource { create, ..COLOURED }], json!({ "disk": disk(), "parts": parts() }));
    assert_eq!(found, ["widget disk.tier", "widget parts[].port"]);
    assert_eq!(lacks(&[WIDGET], json!({ "size": text() })), ["widget size"]);
}

#[test]
fn what_the_code_sets_by_itself_is_not_lacking_but_what_it_copies_back_is() {
    let size = || json!({ "size": text() });
    assert_eq!(lacks(&[Resource { create: "props.Size = pointer.To(3)", ..WIDGET }], size()), NOTHING);
    assert_eq!(lacks(&[Resource { update: Some("props.Size = measure()"), ..WIDGET }], size()), NOTHING);
    let copies = "old, _ := client.Get(ctx, id)\nprops.Size = old.Model.Properties.Size";
    assert_eq!(lacks(&[Resource { update: Some(copies), ..WIDGET }], size()), ["widget size"]);
    let shows = Resource { schema: r#""bulk": {Computed: true},"#, read: r#"d.Set("bulk", props.Size)"#, ..WIDGET };
    assert_eq!(lacks(&[shows], size()), NOTHING);
}

#[test]
fn an_object_that_comes_from_json_lacks_nothing() {
    let create = r#"disk := api.Disk{Kind: pointer.To("ssd")}
        json.Unmarshal([]byte(d.Get("colour").(string)), &disk)
        props.Disk = &disk"#;
    let scene =
        Scene::traced(&[Resource { create, ..COLOURED }], &[offering(json!({ "disk": disk(), "size": text() }))]);
    let file = scene.path("provider/internal/services/factory/widget_resource.go");
    write(&file, std::fs::read_to_string(&file).unwrap().replace("\"fmt\"", "\"encoding/json\""));
    assert_eq!(scene.lacks("property"), ["widget size"]);
}

#[test]
fn a_companion_counts_for_its_parent_and_answers_for_what_it_alone_builds() {
    let create = r#"props.Disk = &api.Disk{Kind: pointer.To(d.Get("colour").(string))}"#;
    let companion = Resource { name: "widget_disk", delete: "", create, ..COLOURED };
    let found = lacks(&[WIDGET, companion], json!({ "disk": disk(), "size": text() }));
    assert_eq!(found, ["widget size", "widget_disk disk.tier"]);
}

#[test]
fn a_child_resource_manages_the_list_of_its_name() {
    assert_eq!(lacks(&[WIDGET], json!({ "parts": parts() })), ["widget parts"]);
    assert_eq!(
        lacks(&[WIDGET, Resource { name: "part", kind: "Part", ..WIDGET }], json!({ "parts": parts() })),
        NOTHING
    );
}

#[test]
fn what_a_request_cannot_set_is_not_lacking() {
    let fixed = json!({ "type": "string", "readOnly": true });
    for size in [fixed.clone(), object(json!({ "bytes": fixed })), described("The size. Read-only.")] {
        assert_eq!(lacks(&[WIDGET], json!({ "size": size })), NOTHING, "{size}");
    }
    let later = at("2024-01-01", json!({ "size": { "type": "string", "readOnly": true } }));
    assert_eq!(Scene::traced(&[WIDGET], &[offering(json!({ "size": text() })), later]).lacks("property"), NOTHING);
    let envelope = widgets("2023-01-01", json!({ "name": text(), "identity": object(json!({ "type": text() })) }));
    assert_eq!(Scene::traced(&[WIDGET], &[envelope]).lacks("property"), NOTHING);
}

/// Whether a field of this name and schema is reported, in a struct that the SDK has it in.
fn is_reported(name: &str, schema: Value) -> bool {
    let create = r#"props.Disk = &api.Disk{Kind: pointer.To("ssd")}"#;
    let resources = [Resource { create, ..WIDGET }, Resource { name: "part", kind: "Part", ..WIDGET }];
    let scene = Scene::traced(&resources, &[offering(json!({ name: schema }))]);
    let fields = format!("\tDisk *Disk `json:\"disk\"`\n\tOther *string `json:\"{name}\"`\n");
    write(
        &scene.path(SDK).join("model_properties.go"),
        format!("package api\n\ntype Properties struct {{\n{fields}}}\n"),
    );
    !scene.lacks("property").is_empty()
}

#[test]
fn a_name_can_show_an_output_that_the_spec_leaves_unmarked() {
    let of = |values: &[&str]| json!({ "type": "string", "enum": values });
    for (name, schema, is_setting) in [
        ("provisioningState", of(&["Succeeded", "Disabled"]), false),
        ("healthStatus", of(&["Healthy", "Unhealthy"]), false),
        ("lastModifiedTime", text(), false),
        ("createdBy", text(), false),
        ("portalStatus", of(&["Enabled", "Disabled"]), true),
        ("lastName", text(), true),
        ("continueOnError", text(), true),
        ("readOnly", described("Whether the mount is read-only."), true),
        ("runAs", described("A resource ID, or System for a system-assigned identity."), true),
        ("isPartEnabled", text(), true),
    ] {
        assert_eq!(is_reported(name, schema), is_setting, "{name}");
    }
}

#[test]
fn what_the_specs_retire_is_minor() {
    for (description, is_minor) in [
        ("Deprecated. Use the disk's size.", true),
        ("The size. This property has been deprecated.", true),
        ("For internal use only.", true),
        ("(internal) The size", true),
        ("Reserved for future use.", true),
        ("The reserved capacity.", false),
        ("Internal size of the load balancer.", false),
        ("Replaces the deprecated bulk.", false),
        ("Sizes over 5 are not supported in the free tier.", false),
    ] {
        let expected = if is_minor { "widget size minor" } else { "widget size" };
        assert_eq!(lacks(&[WIDGET], json!({ "size": described(description) })), [expected], "{description}");
    }
    assert_eq!(lacks(&[WIDGET], json!({ "size": { "type": "string", "x-deprecated": true } })), ["widget size minor"]);
    let dropped =
        [offering(json!({ "size": text(), "colour": text() })), at("2024-01-01", json!({ "colour": text() }))];
    assert_eq!(Scene::traced(&[COLOURED], &dropped).lacks("property"), ["widget size minor"]);
}

#[test]
fn what_a_frozen_resource_lacks_is_minor() {
    let scene = Scene::traced(&[WIDGET], &[offering(json!({ "size": text() }))]);
    write(&scene.path("provider/website/docs/r/widget.html.markdown"), "This resource is in a feature-frozen state.");
    assert_eq!(scene.lacks("property"), ["widget size minor"]);
}

#[test]
fn an_argument_of_the_same_name_may_serve_a_property_in_another_way() {
    let schema = r#""disk": {Optional: true, Elem: &pluginsdk.Resource{Schema: map[string]*pluginsdk.Schema{"host_name": {Optional: true}}}},"#;
    let create = r#"props.Colour = pointer.To(d.Get("disk.0.host_name").(string))"#;
    let with = |schema| {
        let scene = Scene::traced(&[Resource { schema, create, ..WIDGET }], &[offering(json!({ "hostName": text() }))]);
        let text = "package api\n\ntype Properties struct {\n\tColour *string `json:\"colour\"`\n\tHostName *string `json:\"hostName\"`\n}\n";
        write(&scene.path(SDK).join("model_properties.go"), text);
        scene.lacks("property")
    };
    assert_eq!(with(schema), NOTHING);
    assert_eq!(with(""), ["widget hostName"]);
}

#[test]
fn a_property_that_is_also_set_further_out_may_be_its_twin() {
    let create = r#"props.Disk = &api.Disk{Kind: pointer.To("ssd")}
props.AccessTier = pointer.To("hot")"#;
    let members = json!({ "accessTier": text(), "disk": object(json!({ "kind": text(), "accessTier": text() })) });
    let scene = Scene::traced(&[Resource { create, ..WIDGET }], &[offering(members)]);
    for (model, field) in [("Properties", "Disk *Disk `json:\"disk\"`"), ("Disk", "Kind *string `json:\"kind\"`")] {
        let text = format!(
            "package api\n\ntype {model} struct {{\n\t{field}\n\tAccessTier *string `json:\"accessTier\"`\n}}\n"
        );
        write(&scene.path(SDK).join(format!("model_{}.go", model.to_lowercase())), text);
    }
    assert_eq!(scene.lacks("property"), ["widget disk.accessTier unknown"]);
}

#[test]
fn what_a_sibling_sends_may_be_for_its_kind_alone() {
    let sibling = Resource { name: "painted_widget", ..COLOURED };
    assert_eq!(lacks(&[WIDGET, sibling], json!({ "colour": text() })), ["widget colour unknown"]);
    assert_eq!(lacks(&[WIDGET, sibling], json!({ "colour": described("Of a painted one.") })), NOTHING);
    assert_eq!(lacks(&[WIDGET, sibling], json!({ "size": text() })), ["painted_widget size", "widget size"]);
}

#[test]
fn only_the_variant_that_is_built_counts() {
    let variant = |value: &str, members: Value| json!({ "allOf": [{ "$ref": "#/definitions/Source" }], "x-ms-discriminator-value": value, "properties": members });
    let mut spec = offering(json!({ "source": { "$ref": "#/definitions/Source" } }));
    spec["definitions"]["Source"] = json!({ "discriminator": "via", "properties": { "via": text() } });
    spec["definitions"]["GitSource"] = variant("Git", json!({ "branch": text(), "depth": text() }));
    spec["definitions"]["ZipSource"] = variant("Zip", json!({ "branch": text(), "level": text() }));
    let create = r#"props.Source = api.GitSource{Branch: pointer.To("main")}"#;
    let scene = Scene::traced(&[Resource { create, ..WIDGET }], &[spec]);
    let fields = ["Branch", "Depth", "Via"].map(|it| format!("\t{it} *string `json:\"{}\"`\n", it.to_lowercase()));
    write(
        &scene.path(SDK).join("model_gitsource.go"),
        format!("package api\n\ntype GitSource struct {{\n{}}}\n", fields.concat()),
    );
    assert_eq!(scene.lacks("property"), ["widget source.depth"]);
}

#[test]
fn where_the_specs_and_the_sdk_differ_the_status_is_unknown() {
    let create = r#"props.Disk = &api.Disk{Kind: pointer.To("ssd")}"#;
    let resources = [Resource { create, ..WIDGET }];
    let wider = object(json!({ "kind": text(), "tier": text(), "cache": text() }));
    assert_eq!(lacks(&resources, json!({ "disk": wider.clone() })), ["widget disk.tier", "widget disk.cache unknown"]);

    let in_disk = |disk: Value| {
        let scene = Scene::traced(&resources, &[at("2022-01-01", json!({ "disk": disk }))]);
        let report = scene.report_of("property");
        let mut findings = report["findings"].as_array().unwrap().iter();
        let tier = findings.find(|it| it["path"].as_str().unwrap().starts_with("properties.disk")).unwrap();
        assert!(scene.line_of(&tier["evidence"][2]).contains("\"tier\""));
        scene.lacks("property").into_iter().filter(|line| line.contains("disk")).collect::<Vec<_>>()
    };
    assert_eq!(in_disk(wider), ["widget disk.tier"]);
    assert_eq!(in_disk(object(json!({ "kind": text() }))), ["widget disk.tier unknown"]);
}

#[test]
fn a_baseline_keeps_the_findings_of_each_choice_of_features() {
    let scene = Scene::traced(&[WIDGET], &[offering(json!({ "size": text() }))]);
    let check = ["--feature", "property", "--baseline", "known.json", "--fail-on", "available"];
    scene.audit(&["--feature", "property", "--write-baseline", "known.json"]).exits(0);
    scene.audit(&["--write-baseline", "known.json"]).exits(0);
    scene.audit(&check).exits(0);
    super::specs::write_specs(&scene.path("specs"), &[offering(json!({ "size": text(), "host": text() }))]);
    let shown = scene.audit(&check).exits(1).stdout;
    assert!(shown.contains("properties.host") && !shown.contains("properties.size"), "{shown}");
    assert!(scene.audit(&["--feature", "properties"]).exits(2).stderr.contains("enum_value"));
}

#[test]
fn without_the_sdks_models_nothing_passes_for_checked() {
    let scene = Scene::traced(&[WIDGET], &[offering(json!({ "size": text() }))]);
    std::fs::remove_file(scene.path(SDK).join("model_widget.go")).unwrap();
    assert!(scene.audit(&["--feature", "property"]).exits(2).stderr.contains("go mod vendor"));
    let shown = scene.audit(&["--feature", "identity,property"]).exits(0).stdout;
    assert!(shown.contains("The properties of 1 resource can't be told."), "{shown}");
}

#[test]
fn the_page_shows_coverage_whatever_is_looked_for() {
    let scene = Scene::traced(&[COLOURED], &[offering(json!({ "colour": text(), "disk": disk(), "size": text() }))]);
    let page = scene.audit(&["--format", "html"]).exits(0).stdout;
    assert!(page.contains(r#"["azurerm_widget","2023-01-01","1","2","33%"]"#) && page.contains(r#""findings":[]"#));
}

#[test]
fn drift_tells_of_a_property_that_has_arrived() {
    let before = || offering(json!({ "colour": text(), "size": text() }));
    let members =
        json!({ "colour": text(), "size": text(), "glow": text(), "age": { "type": "string", "readOnly": true } });
    let scene = Scene::traced(&[COLOURED], &[before()]);
    let expected = [
        "opportunity `properties.glow` has no argument, and is new",
        "additive `properties.age` is new, and read-only",
    ];
    assert_eq!(scene.drift_to(&[offering(members.clone())]), expected);
    let expected = [
        "opportunity `properties.glow` has no argument, and is new in 2024-01-01",
        "additive There is a new stable version, 2024-01-01",
    ];
    assert_eq!(scene.drift_to(&[before(), at("2024-01-01", members.clone())]), expected);

    let scene = Scene::traced(&[COLOURED], &[before(), at("2024-01-01", members.clone())]);
    let again = scene.drift_to(&[before(), at("2024-01-01", members.clone()), at("2025-01-01", members)]);
    assert_eq!(again, ["additive There is a new stable version, 2025-01-01"]);
}
