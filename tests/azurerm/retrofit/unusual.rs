//! Code and SDKs of less common shapes, in `unusual/`. The specs lack these types, so the SDK describes them.

use std::fs;

use super::{added, git_apply, property, retrofit};
use crate::azurerm::project::Project;
use crate::support::{self, go};

const ODD: &str = "internal/services/odd";

fn checkout() -> Project {
    let project = Project::new();
    support::copy_tree(&support::repository().join("tests/azurerm/retrofit/unusual"), &project.provider());
    let twin = project.read(&format!("{ODD}/snapshot_resource.go")).replace("package odd", "package other");
    support::write(&project.provider().join("internal/services/other/snapshot_resource.go"), twin);
    let import = format!("\todd \"github.com/hashicorp/terraform-provider-azurerm/{ODD}/client\"\n\tresources ");
    project.edit("internal/clients/client.go", "\tresources ", &import);
    project.edit("internal/clients/client.go", "\tCdn ", "\tOdd              *odd.Client\n\tCdn ");
    project.configure(&support::samples(), "");
    go::go(&project.provider(), &["mod", "vendor"]);
    project
}

#[test]
#[ignore = "needs go"]
fn each_shape_gets_a_patch_that_compiles() {
    let project = checkout();
    let cases: [(&str, &str, &[&str], &[&str]); 9] = [
        (
            // The read has a package of its own, and a default must neither make its object nor depend on it.
            "rule",
            "properties.sqlFilter.compatibilityLevel",
            &["--name", "level", "--default", "20"],
            &[
                "(d.HasChange(\"level\") && !d.IsNewResource()) || v != 20",
                "sqlFilter := pointer.From(props.SqlFilter)",
            ],
        ),
        (
            // Both branches of the update send the body.
            "schema",
            "properties.metadata",
            &[],
            &[
                "if d.HasChange(\"metadata_json\") {",
                "validation.StringIsJSON",
                "json.Unmarshal([]byte(input), &output)",
            ],
        ),
        ("endpoint", "properties.entityPath", &[], &["EntityPath: pointer.ToOrNil(", "pointer.From(hub.EntityPath)"]),
        ("snapshot", "extendedLocation", &[], &["\"edge_zone\": commonschema.EdgeZoneOptionalForceNew()"]),
        (
            "snapshot",
            "properties.creationData.storageAccountId",
            &[],
            &[
                "commonids.ValidateStorageAccountID",
                "azurerm_other_snapshot.source",
                "if input.SourceUri == nil && pointer.From(input.StorageAccountId) == \"\" {",
            ],
        ),
        (
            // The set has a hash function, and the struct has a sibling of its type.
            "snapshot",
            "properties.creationData.galleryImageReference.lun",
            &["--name", "lun"],
            &["fmt.Fprint(&buf, item", "pointer.From(gallery.Lun)"],
        ),
        (
            // A guessed default could replace every resource.
            "snapshot",
            "properties.supportsHibernation",
            &["--force-new", "--name", "hibernation_enabled"],
            &["Computed: true, ForceNew: true, }", "AsValueMap()[\"hibernation_enabled\"].IsNull()"],
        ),
        (
            "snapshot",
            "properties.creationData.createOption",
            &["--value", "Next"],
            &["append(snapshots.PossibleValuesForDiskCreateOption(), \"Next\")"],
        ),
        (
            // What replaces the resource may be Azure's choice, so only the configuration tells a zero from nothing.
            "snapshot",
            "properties.diskSizeGB",
            &["--force-new"],
            &["!d.GetRawConfig().AsValueMap()[\"disk_size_gb\"].IsNull()"],
        ),
    ];
    for (name, path, flags, parts) in cases {
        let ran = property(&project, &format!("azurerm_odd_{name}"), path, flags).exits(0);
        let said = added(&ran) + &ran.stderr;
        parts.iter().for_each(|part| assert!(said.contains(part), "{path}: no `{part}` in: {said}"));
        git_apply(&project, &ran.stdout);
    }
    assert_eq!(project.read(&format!("{ODD}/shapes/source.go")).matches("Lun: ").count(), 1);
    let filled =
        property(&project, "azurerm_odd_snapshot", "properties.creationData.logicalSectorSize", &["--force-new"]);
    assert!(filled.exits(2).stderr.contains("a hash function of its own"));
    let undone = property(&project, "azurerm_odd_schema", "properties.contentType", &[]).exits(2);
    assert!(undone.stderr.contains("the code sets it by itself"), "{}", undone.stderr);

    let key = retrofit(&project, "azurerm_odd_snapshot", "cmk", &["--key-version", "any"]).exits(0);
    assert!(added(&key).contains("Encryption.DiskEncryptionSetId = "), "{}", key.stdout);
    assert!(key.stderr.contains("`--key-version` does nothing"), "{}", key.stderr);
    git_apply(&project, &key.stdout);

    // A data source reads the variant that its resource makes, and no other.
    let source = retrofit(&project, "azurerm_odd_endpoint", "data_source", &[]).exits(0);
    for part in ["resp.Model.Properties.(endpoints.EventHub); !ok", "output.Uri = pointer.From(variant.EndpointUri)"] {
        assert!(added(&source).contains(part), "no `{part}` in: {}", source.stdout);
    }
    git_apply(&project, &source.stdout);

    go::go(&project.provider(), &["mod", "vendor"]);
    go::lint(&project.provider());
}

#[test]
#[ignore = "needs go"]
fn one_patch_moves_a_resource_and_adds_the_values_that_are_new() {
    let path = "properties.creationData.createOption";
    let ran = property(&checkout(), "azurerm_odd_snapshot", path, &["--to", "2023-04-02"]).exits(0);
    assert!(added(&ran).contains("string(snapshots.DiskCreateOptionCopyFromSanSnapshot),"), "{}", ran.stdout);
}

fn added_to_cart(path: &str) -> String {
    added(&cart(path, &[]).exits(0))
}

/// Retrofits the provider in `oldest/`, whose SDK has its unions as the oldest one does.
fn cart(path: &str, more: &[&str]) -> support::Ran {
    let folder = tempfile::tempdir().unwrap();
    support::copy_tree(&support::repository().join("tests/azurerm/retrofit/oldest"), folder.path());
    let sdk = folder.path().join("vendor/github.com/jackofallops/kermit/sdk/shop/2019-01-01");
    fs::create_dir_all(&sdk).unwrap();
    fs::rename(folder.path().join("sdk"), sdk.join("shop")).unwrap();
    let flags = ["retrofit", "azurerm_cart", "--provider", ".", "--specs", "specs", "--property", path];
    support::run(support::armsmith(folder.path()).args(flags).args(more))
}

#[test]
fn a_value_joins_another_packages_list_and_a_table_of_its_siblings_is_named() {
    let ran = cart("properties.owner", &["--value", "Staff"]).exits(0);
    assert!(ran.stdout.contains("b/internal/services/shop/validate/owner.go") && added(&ran).contains("\"Staff\","));
    assert!(ran.stderr.contains("cart_resource.go:14 lists other values of `owner`"), "{}", ran.stderr);
}

#[test]
fn a_chosen_value_goes_to_one_of_the_arguments_of_a_property() {
    let unsure = cart("properties.finish", &["--value", "Green"]).exits(2);
    assert!(unsure.stderr.contains("choose one of `colour`, `metal`"), "{}", unsure.stderr);
    let code = added(&cart("properties.finish", &["--value", "Green", "--name", "colour"]).exits(0));
    assert!(code.contains("\"Green\"") && code.matches("Green").count() == 1 && !code.contains("Zinc"), "{code}");
}

#[test]
fn what_no_request_carries_is_said() {
    assert!(cart("properties.serial", &[]).exits(0).stderr.contains("can only be exported"));
    assert!(cart("properties.serial", &["--force-new"]).exits(2).stderr.contains("can only be exported"));
    let said = cart("properties.load", &[]).exits(0).stderr;
    assert!(said.contains("a 0 in `least` is not sent") && !said.contains("`most`"), "{said}");
}

#[test]
fn a_variant_of_the_oldest_sdk_gets_a_property_of_a_stated_type() {
    let code = added_to_cart("properties.wheels");
    for part in ["Type: pluginsdk.TypeInt", "trolley.Wheels = expandCartWheels(", "if v, ok := input.(float64); ok {"] {
        assert!(code.contains(part), "no `{part}` in: {code}");
    }
    assert!(!code.contains("Computed"), "{code}");
}

#[test]
fn an_object_with_only_a_list_gets_no_block() {
    let code = added_to_cart("properties.basket");
    for part in ["\"basket_labels\": {", "Type: pluginsdk.TypeString", "trolley.Basket.Labels = "] {
        assert!(code.contains(part), "no `{part}` in: {code}");
    }
    assert!(!code.contains("MaxItems"), "{code}");
}

#[test]
fn azure_decides_what_an_example_shows_it_filling_in_or_what_applies_only_at_times() {
    for path in ["properties.folds", "properties.label", "properties.brakes"] {
        let code = added_to_cart(path);
        assert!(code.contains("Computed: true") && !code.contains("Default:"), "{path}: {code}");
    }
}
