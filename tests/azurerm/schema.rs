//! How a generated schema compares values, and what overrides do to it.

use serde_json::{Value, json};

use crate::azurerm::project::{Project, flowed, resource};
use crate::support::{self, go};

const SERVICE: &str = "internal/services/hubs";

/// Compares pairs of values as a plan does, and flattens an ID that Azure has respelled.
const GO_TEST: &str = r#"package hubs

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hashicorp/go-azure-sdk/resource-manager/eventhub/2024-01-01/namespaces"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
)

const subnet = "/subscriptions/0/resourceGroups/g/providers/Microsoft.Network/virtualNetworks/n/subnets/s"

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		name, azure, same, other string
	}{
		{"location", "westeurope", "West Europe", "northeurope"},
		{"cluster_arm_id", strings.ToUpper(subnet), subnet, subnet + "2"},
		{"alternate_name", "PRIMARY", "Primary", "Secondary"},
		{"updated_at", "2040-01-01T00:00:00.0000000Z", "2040-01-01T01:00:00+01:00", "2040-01-01T01:00:00Z"},
	} {
		only := schema.InternalMap{c.name: HubSpaceResource{}.Arguments()[c.name]}
		state := &terraform.InstanceState{ID: "id", Attributes: map[string]string{c.name: c.azure}}
		for value, changes := range map[string]bool{c.same: false, c.other: true} {
			diff, err := only.Diff(t.Context(), state, terraform.NewResourceConfigRaw(map[string]any{c.name: value}), nil, nil, true)
			if err != nil || diff.Empty() == changes {
				t.Errorf("%s: %q against %q gave %v, %v", c.name, value, c.azure, diff, err)
			}
		}
	}
}

func TestEnumsOfTheSdk(t *testing.T) {
	var reply namespaces.EHNamespace
	if err := json.Unmarshal([]byte(`{"sku": {"name": "STANDARD"}}`), &reply); err != nil {
		t.Fatal(err)
	}
	if state, err := flattenHubSpaceModel(&reply); err != nil || state.Sku[0].Name != "Standard" {
		t.Errorf("%+v, %v", state, err)
	}
}
"#;

/// Event Hubs' namespace, with these among its `properties`.
fn project(properties: Value, rest: &str) -> Project {
    let project = Project::new();
    let specs = project.root().join("specs");
    support::copy_tree(&support::samples(), &specs);
    let file = specs.join("eventhub/resource-manager/Microsoft.EventHub/stable/2024-01-01/namespaces.json");
    let mut spec: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    let own = spec.pointer_mut("/definitions/EHNamespace/properties/properties/properties").unwrap();
    own.as_object_mut().unwrap().extend(properties.as_object().unwrap().clone());
    support::write(&file, spec.to_string());
    let table = resource("Microsoft.EventHub/namespaces@2024-01-01", "hub_space");
    project.configure(&specs, &format!("{table}azurerm.service = \"hubs\"\n{rest}"));
    project
}

/// The members of an argument's schema, as one line.
fn entry(project: &Project, name: &str) -> String {
    let source = project.read(&format!("{SERVICE}/hub_space_resource.go"));
    let (before, rest) = source.split_once(&format!("\t\"{name}\": ")).unwrap_or_else(|| panic!("{name} in {source}"));
    let indent = before.rsplit('\n').next().unwrap();
    let end = if rest.starts_with('{') { format!("\n{indent}\t}}") } else { "\n".to_owned() };
    flowed(rest.split(&end).next().unwrap())
}

#[test]
#[ignore = "needs go"]
fn azures_spelling_of_a_location_an_id_an_enum_or_a_time_is_no_change() {
    let project = project(
        json!({
            "clusterArmId": { "type": "string", "format": "arm-id" },
            "alternateName": { "type": "string", "enum": ["Primary", "Secondary"] },
            "updatedAt": { "type": "string", "format": "date-time" },
        }),
        "include = [\"sku\", \"properties.clusterArmId\", \"properties.alternateName\", \"properties.updatedAt\"]\n",
    );
    project.run(&["regen"]).exits(0);
    assert!(entry(&project, "cluster_arm_id").contains("azure.ValidateResourceID"));
    assert!(entry(&project, "updated_at").contains("validation.IsRFC3339Time"));
    support::write(&project.provider().join(SERVICE).join("spelling_test.go"), GO_TEST);
    let ran = go::go(&project.provider(), &["test", "-v", &format!("./{SERVICE}")]);
    for test in ["TestSpellings", "TestEnumsOfTheSdk", "TestHubSpaceModel_expandAndFlatten/every_argument"] {
        assert!(go::passed(&ran).contains(&test), "{}", ran.stdout);
    }
}

#[test]
#[ignore = "needs go, for the SDK's source"]
fn only_what_azure_may_fill_in_is_computed() {
    let text = |description: &str| json!({ "type": "string", "description": description });
    let project = project(
        json!({
            "alternateName": text("Another name."),
            "metricId": text("Defaults to the namespace's name."),
            "minimumTlsVersion": { "type": "string", "enum": ["1.1", "1.2"] },
            "status": text("How it is."),
            "serviceBusEndpoint": { "type": "string", "enum": ["Active", "Disabled", "Paused"] },
        }),
        "include = [\"properties\"]\nproperty.\"properties.status\".force_new = true\n",
    );
    project.run(&["regen"]).exits(0);
    let is_computed = |name| entry(&project, name).contains("Computed: true");
    assert!(!is_computed("alternate_name"));
    // By its description, by a fact, and so that a value of Azure's never replaces the resource.
    assert!(is_computed("metric_id") && is_computed("minimum_tls_version") && is_computed("status"));
    assert!(is_computed("service_bus_endpoint"), "a switch is always in one of its positions");
}

#[test]
#[ignore = "needs go, for the SDK's source"]
fn no_step_of_an_acceptance_test_replaces_the_resource() {
    let overrides = "include = [\"properties.alternateName\"]\nproperty.\"properties.alternateName\".force_new = true\n\
        property.identity.force_new = true\n";
    let project = project(json!({}), overrides);
    project.run(&["regen"]).exits(0);
    let tests = project.read(&format!("{SERVICE}/hub_space_resource_test.go"));
    let function = |name: &str| tests.split("\nfunc ").find(|it| it.contains(name)).unwrap_or_else(|| panic!("{name}"));
    assert!(function("_update(").contains("r.updated(data)") && !function("_update(").contains("r.complete(data)"));
    assert!(function(") complete(").contains("alternate_name") && !function(") updated(").contains("alternate_name"));
    assert_eq!(function("_systemAssignedIdentity(").matches("Config:").count(), 1);
}

#[test]
#[ignore = "needs go, for the SDK's source"]
fn g4_each_override_reaches_the_schema() {
    let overrides = "include = [\"sku\"]\nidentity = \"system\"\nproperty.sku.sensitive = true\n\
        property.tags.sensitive = true\nproperty.location.force_new = false\n";
    let project = project(json!({}), overrides);
    project.run(&["regen"]).exits(0);
    assert!(entry(&project, "identity").contains("StringInSlice([]string{\"SystemAssigned\"}, false)"));
    assert!(!project.read(&format!("{SERVICE}/hub_space_data_source.go")).contains("\"SystemAssigned\""));
    assert!(
        entry(&project, "capacity").contains("Sensitive: true") && entry(&project, "tags").contains("Sensitive: true")
    );
    let location = entry(&project, "location");
    assert!(location.contains("location.DiffSuppressFunc") && !location.contains("ForceNew"), "{location}");
}
