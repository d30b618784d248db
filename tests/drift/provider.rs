//! `drift --provider`, on a small tree in azurerm's conventions.

#[allow(dead_code, reason = "the audit's tests use the rest")]
#[path = "../audit/provider.rs"]
mod tree;

use serde_json::json;
use tree::{Resource, WIDGET, write_provider};

use crate::fixture::{NOTHING, PIN, Project, Spec, events, reference};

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
        json!(["azurerm_widget", null, "properties.size"]),
        json!(["azurerm_widget", "color", "properties.color"]),
        json!(["azurerm_widget", "sku_capacity", "sku.capacity"]),
        json!(["azurerm_widget_paint", "color", "properties.color"]),
        json!(["azurerm_widget", null, null]),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
    assert_eq!(changes[0]["message"], "`properties.size` is removed; the resource never sets it");
    assert_eq!(changes[4]["kind"], "version_added");
    assert_eq!(project.drift(&[&OLD[..], &["--against", "../old"]].concat()), NOTHING);
}

#[test]
fn an_upgrade_needs_one_tree_and_what_the_specs_lack_is_listed() {
    let next = Spec::new("2021-01-01").without("size").identity(&["None", "SystemAssigned"]);
    let project = scene(&[Spec::pinned(), next], &[]);
    let to_latest = [&OLD[..], &["--to", "latest"]].concat();
    assert_eq!(events(&project.drift(&to_latest)), ["breaking property_removed", "opportunity identity_added"]);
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
    let belt = Resource { name: "belt_widget", fills: "payload.Drive = api.Belt{}", ..any };
    let chain = Resource { name: "chain_widget", fills: "payload.Drive = api.Chain{}", ..any };
    write_provider(&project.path("variants"), &[any, belt, chain]);
    let changes = project.drift(&["--provider", "../variants", "--specs", "../old", "--against", "../new"]);
    let broken =
        changes.iter().filter(|change| change["impact"] == "breaking").map(|change| &change["terraform_resource"]);
    assert_eq!(broken.collect::<Vec<_>>(), ["azurerm_belt_widget", "azurerm_widget"]);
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
    let changes = project.drift(&[&OLD[..], &["--against", "../new"]].concat());
    let expected = ["Belt", "Chain"].map(|name| format!("The variant `{name}` of `properties.drive.kind` is removed"));
    assert_eq!(changes.iter().map(|change| change["message"].as_str().unwrap()).collect::<Vec<_>>(), expected);
}
