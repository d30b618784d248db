//! `drift --provider`, on a small tree in azurerm's conventions.

use serde_json::json;

use crate::audit::provider::{Resource, WIDGET, write_provider};
use crate::drift::fixture::{NOTHING, PIN, Project, Spec, events, reference};

const OLD: [&str; 4] = ["--provider", "../provider", "--specs", "../old"];

fn scene(old: &[Spec], new: &[Spec]) -> Project {
    let project = Project::empty();
    let schema = r#""sku_capacity": {Optional: true}, "color": {Optional: true},"#;
    let widget = Resource { version: PIN, schema, ..WIDGET };
    let paint = Resource { name: "widget_paint", deletes: false, schema: r#""color": {Required: true},"#, ..widget };
    let gadget = Resource { name: "gadget", plural: "gadgets", ..widget };
    write_provider(&project.path("provider"), &[widget, paint, gadget]);
    old.iter().for_each(|spec| spec.write(&project.path("old")));
    new.iter().for_each(|spec| spec.write(&project.path("new")));
    project
}

#[test]
fn changes_under_a_providers_pins_go_by_its_own_names() {
    let edited = Spec::pinned().without("color").without("size").remove("/definitions/Sku/properties/capacity");
    let project = scene(&[Spec::pinned()], &[edited, Spec::new("2021-01-01")]);
    let changes = project.drift(&[&OLD[..], &["--against", "../new"]].concat());
    let found = changes.iter().map(|change| json!([change["terraform_resource"], change["attribute"], change["path"]]));
    let expected = [
        json!(["azurerm_widget", "color", "properties.color"]),
        json!(["azurerm_widget", "sku_capacity", "sku.capacity"]),
        json!(["azurerm_widget_paint", "color", "properties.color"]),
        json!(["azurerm_widget", null, "properties.size"]),
        json!(["azurerm_widget", null, null]),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
    assert_eq!(changes[3]["message"], "`properties.size` is removed; the resource never sets it");
    assert_eq!(changes[4]["kind"], "version_added");
    assert_eq!(project.drift(&[&OLD[..], &["--against", "../old"]].concat()), NOTHING);
}

#[test]
fn an_upgrade_needs_one_tree_and_what_the_specs_lack_is_listed() {
    let next = Spec::new("2021-01-01").without("color").identity(&["None", "SystemAssigned"]);
    let project = scene(&[Spec::pinned(), next], &[]);
    let to_latest = [&OLD[..], &["--to", "latest"]].concat();
    assert_eq!(
        events(&project.drift(&to_latest)),
        ["breaking property_removed color", "breaking property_removed color", "opportunity identity_added"]
    );
    let report = project.run(&[&["drift", "--format", "json"], &to_latest[..]].concat()).json();
    let reason = "the specs lack Contoso.Factory/gadgets 2020-03-13";
    assert_eq!(report["unchecked"], json!([{ "terraform_resource": "azurerm_gadget", "reason": reason }]));
}

#[test]
fn a_change_in_a_variant_concerns_the_resources_that_build_it() {
    let variant =
        |member: &str| json!({ "allOf": [reference("Drive")], "properties": { member: { "type": "string" } } });
    let base = json!({ "discriminator": "kind", "required": ["kind"], "properties": { "kind": { "type": "string" } } });
    let driven = Spec::pinned().setting("drive", reference("Drive")).set("/definitions/Drive", base);
    let driven = driven.set("/definitions/Belt", variant("width")).set("/definitions/Chain", variant("pitch"));
    let project = scene(std::slice::from_ref(&driven), &[driven.clone().set("/definitions/Belt", variant("length"))]);
    let any = Resource { version: PIN, ..WIDGET };
    let belt = Resource { name: "belt_widget", fills: "payload.Drive = api.Belt{Width: width}", ..any };
    let chain = Resource { name: "chain_widget", fills: "payload.Drive = api.Chain{}", ..any };
    write_provider(&project.path("variants"), &[any, belt, chain]);
    let changes = project.drift(&["--provider", "../variants", "--specs", "../old", "--against", "../new"]);
    let broken =
        changes.iter().filter(|change| change["impact"] == "breaking").map(|change| &change["terraform_resource"]);
    assert_eq!(broken.collect::<Vec<_>>(), ["azurerm_belt_widget"]);
}

#[test]
fn a_folder_that_is_no_checkout_is_refused() {
    let project = scene(&[Spec::pinned()], &[]);
    let ran = project.run(&["drift", "--provider", "../old", "--specs", "../old", "--to", "latest"]).exits(2);
    assert!(ran.stderr.contains("not a checkout"), "{}", ran.stderr);
}

#[test]
fn each_variant_that_goes_is_a_change_under_its_own_value() {
    let base = json!({ "discriminator": "kind", "required": ["kind"], "properties": { "kind": { "type": "string" } } });
    let driven = |variants: &[&str]| {
        let spec = Spec::pinned().setting("drive", reference("Drive")).set("/definitions/Drive", base.clone());
        let variant = json!({ "allOf": [reference("Drive")], "properties": { "width": { "type": "string" } } });
        variants.iter().fold(spec, |spec, name| spec.set(&format!("/definitions/{name}"), variant.clone()))
    };
    let project = scene(&[driven(&["Belt", "Chain", "Gear", "Shaft"])], &[driven(&["Gear", "Shaft"])]);
    write_provider(&project.path("any"), &[Resource { version: PIN, fills: "payload.Drive = drive", ..WIDGET }]);
    let changes = project.drift(&["--provider", "../any", "--specs", "../old", "--against", "../new"]);
    let expected = ["Belt", "Chain"].map(|name| format!("The variant `{name}` of `properties.drive.kind` is removed"));
    assert_eq!(changes.iter().map(|change| change["message"].as_str().unwrap()).collect::<Vec<_>>(), expected);
}

/// The events for one hand-written resource, when its version becomes `edited`.
fn felt_by(resource: Resource, edited: Spec) -> Vec<String> {
    let project = scene(&[Spec::pinned()], &[edited]);
    write_provider(&project.path("one"), &[Resource { version: PIN, ..resource }]);
    events(&project.drift(&["--provider", "../one", "--specs", "../old", "--against", "../new"]))
}

#[test]
fn c3_specs_that_have_none_of_the_versions_are_an_error() {
    let project = scene(&[Spec::pinned()], &[]);
    for [old, new] in [["../upstream", "../old"], ["../old", "../upstream"]] {
        project.run(&["drift", "--provider", "../provider", "--specs", old, "--against", new]).exits(2);
    }
}

#[test]
fn c16_only_what_the_resource_uses_breaks_it() {
    let (removed, tighter) = (|| Spec::pinned().without("size"), || Spec::pinned().setting("size/maximum", json!(5)));
    let sets = Resource { fills: "payload.Properties.Size = size", ..WIDGET };
    let reads = Resource { fills: "d.Set(name, payload.Properties.Size)", ..WIDGET };
    assert_eq!(felt_by(WIDGET, removed()), ["additive property_removed"]);
    assert_eq!(felt_by(sets, removed()), ["breaking property_removed"]);
    assert_eq!(felt_by(reads, removed()), ["breaking property_removed"]);
    assert_eq!(felt_by(sets, tighter()), ["breaking property_changed"]);
    assert_eq!(felt_by(reads, tighter()), ["additive property_changed"]);

    let demanding =
        |definition, name| Spec::pinned().set(&format!("/definitions/{definition}/required"), json!([name]));
    assert_eq!(felt_by(WIDGET, demanding("WidgetProperties", "size")), ["breaking property_changed"]);
    assert_eq!(felt_by(WIDGET, demanding("Rule", "priority")), ["additive property_changed"]);
}

#[test]
fn c16_what_a_flatten_function_reads_is_used() {
    let project = scene(&[Spec::pinned()], &[Spec::pinned().without("size")]);
    write_provider(&project.path("one"), &[Resource { version: PIN, fills: "flattenWidget(payload)", ..WIDGET }]);
    let helper = "package factory\n\nfunc flattenWidget(body Body) int {\n\treturn body.Properties.Size\n}\n";
    crate::support::write(&project.path("one/internal/services/factory/helpers.go"), helper);
    let changes = project.drift(&["--provider", "../one", "--specs", "../old", "--against", "../new"]);
    assert_eq!(events(&changes), ["breaking property_removed"]);
}

#[test]
fn c16_an_argument_that_is_force_new_already_does_not_break() {
    let fixed = || Spec::pinned().setting("color/x-ms-mutability", json!(["create", "read"]));
    let with = |schema| Resource { schema, ..WIDGET };
    assert_eq!(felt_by(with(r#""color": {Optional: true},"#), fixed()), ["breaking property_changed color"]);
    let replacing = with(r#""color": {Optional: true, ForceNew: true},"#);
    assert_eq!(felt_by(replacing, fixed()), ["additive property_changed color"]);
}

#[test]
fn g7_a_resource_that_decodes_json_may_set_anything() {
    let decodes = Resource { fills: "json.Unmarshal(raw, &payload.Properties)", ..WIDGET };
    assert_eq!(felt_by(decodes, Spec::pinned().without("size")), ["breaking property_removed"]);
}

#[test]
fn g7_a_companion_hears_of_what_it_writes() {
    let companion = Resource { deletes: false, fills: "payload.Properties.Rules = &rules", ..WIDGET };
    assert_eq!(felt_by(companion, Spec::pinned().without("rules")), ["breaking property_removed"]);
    assert_eq!(felt_by(companion, Spec::pinned().without("size")), NOTHING);
}

#[test]
fn g7_a_companion_hears_of_a_member_that_it_has_to_set_from_now_on() {
    let companion = Resource { deletes: false, fills: "payload.Properties.Rules = &rules", ..WIDGET };
    let demanding = Spec::pinned().set("/definitions/Rule/required", json!(["priority"]));
    assert_eq!(felt_by(companion, demanding), ["breaking property_changed"]);
}
