//! What `learn --provider` concludes, and where it stays silent.

use std::fs;

use super::Scene;
use super::provider::{Resource, WIDGET};
use crate::support::write;

const NOTHING: [&str; 0] = [];
const SENDS_SHADE: &str = r#"props.Colour = d.Get("shade")"#;
const FIXED: Resource =
    Resource { schema: r#""shade": {Optional: true, ForceNew: true},"#, create: SENDS_SHADE, ..WIDGET };
const FREE: Resource = Resource { name: "widget_b", schema: r#""shade": {Optional: true},"#, ..FIXED };
const PART: Resource =
    Resource { name: "part", kind: "Part", schema: r#""widget": {Required: true, ForceNew: true},"#, ..WIDGET };

fn create_only(resources: &[Resource]) -> Vec<String> {
    Scene::new(resources).facts("create_only")
}

#[test]
fn the_file_cites_its_source_and_is_the_same_each_time() {
    let scene = Scene::new(&[FIXED]);
    let file = scene.file();
    assert!(file.starts_with("format_version = 1\n# Learned from"), "{file}");
    let line = "Contoso.Factory/widgets\tproperties.colour\tcreate_only\ttrue\t*\tazurerm:unversioned:azurerm_widget\n";
    assert!(file.contains(line), "{file}");
    assert_eq!(scene.file(), file);
}

#[test]
fn a_change_in_place_must_be_sent_by_the_update() {
    assert_eq!(create_only(&[Resource { update: Some(SENDS_SHADE), ..FREE }]), ["widgets properties.colour false"]);
    assert_eq!(create_only(&[FREE]), NOTHING);
    let recreates = Some("client.Delete(ctx, id)\nprops.Colour = d.Get(\"shade\")");
    assert_eq!(create_only(&[Resource { update: recreates, ..FREE }]), NOTHING);
}

#[test]
fn force_new_is_no_evidence_without_an_update_under_a_condition_or_in_a_companion() {
    assert_eq!(create_only(&[Resource { update: None, ..FIXED }]), NOTHING);
    assert_eq!(create_only(&[Resource { delete: "", ..FIXED }]), NOTHING);
    let fields = r#"CustomizeDiff: pluginsdk.CustomDiffWithAll(pluginsdk.ForceNewIfChange("shade", isDarker)),"#;
    assert_eq!(create_only(&[Resource { fields, ..FREE }]), NOTHING);
    let sometimes = Resource { fields, update: Some(SENDS_SHADE), ..FREE };
    assert_eq!(create_only(&[sometimes]), ["widgets properties.colour false"]);
}

#[test]
fn nothing_is_replaced_where_resources_disagree() {
    assert_eq!(create_only(&[FIXED, FREE]), ["widgets properties.colour false"]);
    let companion = Resource { name: "widget_colour", update: None, delete: "", ..FIXED };
    assert_eq!(create_only(&[FIXED, companion]), ["widgets properties.colour false"]);
}

#[test]
fn force_new_says_nothing_of_one_property_among_several_or_of_a_whole_list() {
    let several = r#"props.Colour, props.Host = d.Get("shade"), d.Get("shade")"#;
    assert_eq!(create_only(&[Resource { create: several, read: r#"d.Set("shade", props.Colour)"#, ..FIXED }]), NOTHING);
    let one_item = r#"props.Parts = &[]api.Part{{Name: d.Get("shade")}}"#;
    assert_eq!(create_only(&[Resource { create: one_item, ..FIXED }]), NOTHING);
    let two = r#""shade": {Optional: true, ForceNew: true}, "tint": {Optional: true},"#;
    let mixed = r#"props.Colour = fmt.Sprintf("%s-%s", d.Get("shade"), d.Get("tint"))"#;
    assert_eq!(create_only(&[Resource { schema: two, create: mixed, ..WIDGET }]), NOTHING);
}

#[test]
fn force_new_on_a_block_speaks_for_its_object_only_if_every_member_is_fixed() {
    let block = Resource {
        schema: r#""drive": {Optional: true, ForceNew: true, Elem: &pluginsdk.Resource{Schema: map[string]*pluginsdk.Schema{
            "a": {Optional: true, ForceNew: true}, "b": {Optional: true, ForceNew: fixed}}}},"#,
        create: r#"props.Disk = &api.Disk{Kind: d.Get("drive.0.a"), Tier: d.Get(fmt.Sprintf("drive.%d.b", i))}"#,
        ..WIDGET
    };
    assert_eq!(
        create_only(&[Resource { code: "const fixed = false", ..block }]),
        ["widgets properties.disk.kind true"]
    );
    let all = ["disk", "disk.kind", "disk.tier"].map(|path| format!("widgets properties.{path} true"));
    assert_eq!(create_only(&[Resource { code: "const fixed = true", ..block }]), all);
}

#[test]
fn secrets_are_what_a_sensitive_value_is_sent_to_or_copied_from() {
    let scene = Scene::new(&[Resource {
        schema: r#""word": {Optional: true, Sensitive: true}, "shade": {Optional: true}, "length": {Optional: true},
            "token": {Computed: true, Sensitive: true}, "address": {Computed: true, Sensitive: true},"#,
        create: r#"props.Password, props.Colour, props.Size = d.Get("word"), d.Get("shade"), d.Get("length")"#,
        read: r#"d.Set("shade", d.Get("shade"))
            d.Set("token", props.Key.KeyName)
            d.Set("address", fmt.Sprintf("%s;%s", *props.Host, key))"#,
        ..WIDGET
    }]);
    assert_eq!(scene.facts("secret"), ["widgets properties.key.keyName true", "widgets properties.password true"]);
    assert_eq!(scene.facts("unreturned"), ["widgets properties.colour true", "widgets properties.password true"]);
}

#[test]
fn a_secret_in_free_form_json_hides_all_of_it() {
    let scene = Scene::new(&[Resource {
        schema: r#""word": {Optional: true, Sensitive: true},"#,
        create: r#"props.Source = map[string]interface{}{"gateway": map[string]interface{}{"user.word": d.Get("word")}}"#,
        ..WIDGET
    }]);
    assert_eq!(scene.facts("secret"), ["widgets properties.source true"]);
}

#[test]
fn what_any_resource_reads_is_returned() {
    let keeps = Resource { read: r#"d.Set("shade", d.Get("shade"))"#, ..FIXED };
    let reads = Resource { read: r#"d.Set("shade", props.Colour)"#, ..FREE };
    assert_eq!(Scene::new(&[keeps, reads]).facts("unreturned"), NOTHING);
}

#[test]
fn a_list_that_a_companion_adds_to_is_shared_and_keyed_by_what_it_compares() {
    let rule = Resource {
        name: "widget_rule",
        schema: r#""door": {Required: true},"#,
        create: r#"resp, _ := client.Get(ctx, id)
            parts := append(*resp.Model.Properties.Parts, api.Part{Port: d.Get("door")})
            props.Parts = &parts"#,
        read: r#"for _, part := range *props.Parts { if *part.Port == d.Get("door") { return nil } }"#,
        delete: "",
        ..WIDGET
    };
    let scene = Scene::new(&[WIDGET, rule]);
    assert_eq!(scene.facts("shared"), ["widgets properties.parts true"]);
    assert_eq!(scene.facts("list_key"), ["widgets properties.parts port"]);
}

#[test]
fn a_type_has_a_name_timeouts_identities_and_a_lock() {
    let widget = Resource {
        schema: r#""who": {Optional: true, ValidateFunc: validation.StringInSlice([]string{string(api.TypeUserAssigned)}, false)},"#,
        create: r#"body.Identity = &api.Identity{Type: d.Get("who")}"#,
        fields: "Timeouts: &pluginsdk.ResourceTimeout{Create: pluginsdk.DefaultTimeout(2 * time.Hour)},",
        ..WIDGET
    };
    let locks = "locks.ByID(api.NewWidgetID(id.Subscription, id.Group, id.WidgetName).ID())";
    let scene = Scene::new(&[widget, FREE, Resource { create: locks, ..PART }, Resource { name: "piece", ..PART }]);
    assert_eq!(scene.facts("name"), ["widgets azurerm_widget", "parts azurerm_part"]);
    assert_eq!(scene.facts("timeouts"), ["widgets create=120m"]);
    assert_eq!(scene.facts("identity"), ["widgets user"]);
    assert_eq!(scene.facts("lock"), ["parts Contoso.Factory/widgets"]);
    assert_eq!(scene.facts("setting"), NOTHING);
}

#[test]
fn a_child_that_is_taken_over_and_never_deleted_is_a_setting() {
    assert_eq!(Scene::new(&[WIDGET, Resource { delete: "", ..PART }]).facts("setting"), ["parts true"]);
    let checks = Resource { delete: "", create: "if found { return tf.ImportAsExistsError(name, id.ID()) }", ..PART };
    assert_eq!(Scene::new(&[WIDGET, checks]).facts("setting"), NOTHING);
}

#[test]
fn a_key_has_a_version_rule_and_may_not_be_removable() {
    let key = Resource {
        schema: r#""cmk": {Optional: true,
            ValidateFunc: keyvault.ValidateNestedItemID(keyvault.VersionTypeVersioned, keyvault.NestedItemTypeKey)},"#,
        create: r#"key, _ := keyvault.ParseNestedItemID(d.Get("cmk").(string))
            props.Key = &api.Key{KeyName: &key.Name, VaultUri: &key.BaseURL}"#,
        ..WIDGET
    };
    assert_eq!(Scene::new(&[key]).facts("key_version"), ["widgets properties.key.keyName required"]);
    let removal = |resource| Scene::new(&[resource]).facts("key_removal");
    assert_eq!(removal(key), NOTHING);
    let fields = r#"CustomizeDiff: pluginsdk.ForceNewIfChange("cmk", func(ctx context.Context, before, after, _ interface{}) bool {
        return before.(string) != "" && after.(string) == "" }),"#;
    assert_eq!(removal(Resource { fields, ..key }), ["widgets properties.key.keyName replace"]);
    let refuses = Some(r#"if d.HasChange("cmk") && d.Get("cmk").(string) == "" { return fmt.Errorf("no") }"#);
    assert_eq!(removal(Resource { update: refuses, ..key }), ["widgets properties.key.keyName forbidden"]);
    assert_eq!(removal(Resource { delete: "", ..key }), ["widgets properties.key.keyName forbidden"]);
}

#[test]
fn a_missing_sdk_is_a_warning_and_gives_no_guess() {
    let scene = Scene::new(&[FIXED]);
    fs::remove_dir_all(scene.0.path().join("provider/vendor/github.com/hashicorp/go-azure-sdk")).unwrap();
    let page =
        "terraform import azurerm_widget.a /subscriptions/s/resourceGroups/g/providers/Contoso.Factory/widgets/a";
    write(&scene.0.path().join("provider/website/docs/r/widget.html.markdown"), page);
    assert!(scene.learn().exits(0).stderr.contains("2023-01-01/api has no models"));
    assert_eq!(scene.facts("create_only"), NOTHING);
}

#[test]
fn broken_go_is_an_error_that_leaves_the_old_file() {
    let scene = Scene::new(&[FIXED]);
    let file = scene.file();
    fs::write(scene.0.path().join("provider/internal/services/factory/broken.go"), "package factory\n\nfunc a( {\n")
        .unwrap();
    assert!(scene.learn().exits(2).stderr.contains("broken.go:3"));
    assert_eq!(fs::read_to_string(scene.0.path().join("facts.tsv")).unwrap(), file);
}

#[test]
fn azure_fills_in_what_is_computed_or_has_a_default_and_is_read_back() {
    let filled = |schema, read| Scene::new(&[Resource { schema, read, ..FIXED }]).facts("filled");
    let read = r#"d.Set("shade", props.Colour)"#;
    for schema in [r#""shade": {Optional: true, Computed: true},"#, r#""shade": {Optional: true, Default: "red"},"#] {
        assert_eq!(filled(schema, read), ["widgets properties.colour true"]);
        assert_eq!(filled(schema, ""), NOTHING);
    }
    assert_eq!(filled(r#""shade": {Optional: true, Default: ""},"#, read), NOTHING);
}
