//! What `regen` and `add` take from a checkout's hand-written resources, and which names they refuse.

use std::collections::BTreeMap;
use std::fs;

use walkdir::WalkDir;

use crate::azurerm::project::{Project, flowed, resource};
use crate::support;

const HUB: &str = "Microsoft.EventHub/namespaces/eventhubs@2024-01-01";
const NAMESPACE_ID: &str = "/subscriptions/0/resourceGroups/g/providers/Microsoft.EventHub/namespaces/n";

const REGISTRATION: &str = r#"package streams

type Registration struct{}

func (r Registration) WebsiteCategories() []string {
	return []string{"Other", "Messaging"}
}

func (r Registration) SupportedResources() map[string]*pluginsdk.Resource {
	resources := map[string]*pluginsdk.Resource{
		"azurerm_stream_space": resourceSpace(),
	}
	resources["azurerm_stream_rule"] = resourceRule()
	return resources
}

func (r Registration) SupportedDataSources() map[string]*pluginsdk.Resource {
	return map[string]*pluginsdk.Resource{
		"azurerm_stream_view": dataSourceView(),
	}
}
"#;

const RESOURCES: &str = r#"package streams

const (
	spaceName  = "azurerm_stream_space"
	schemaName = "azurerm_stream_schema"
)

type SchemaResource struct{}

type StreamLogModel struct{}

func (r SchemaResource) ResourceType() string {
	return schemaName
}

func createRule() {
	locks.ByName(id.NamespaceName, spaceName)
}
"#;

const CLIENT: &str = "package client

type Client struct {
}

func NewClient(o *common.ClientOptions) (*Client, error) {
	return &Client{}, nil
}
";

/// A checkout with Event Hubs' namespace and one of its children, in a folder and under names of its own.
fn checkout() -> Project {
    let project = Project::new();
    let write = |path: &str, text: &str| support::write(&project.provider().join(path), text);
    write("internal/services/streams/registration.go", REGISTRATION);
    write("internal/services/streams/resources.go", RESOURCES);
    write("internal/services/streams/client/client.go", CLIENT);
    for (name, argument, id) in [
        ("stream_space", "name = \"n\"", NAMESPACE_ID.to_owned()),
        ("stream_rule", "space_id = azurerm_stream_space.example.id", format!("{NAMESPACE_ID}/authorizationRules/r")),
    ] {
        let page = format!(
            "---\r\nsubcategory: \"Messaging\"\r\n---\r\nresource \"azurerm_{name}\" \"example\" {{\r\n  {argument}\r\n}}\r\n\
             terraform import azurerm_{name}.example {id}\r\n"
        );
        write(&format!("website/docs/r/{name}.html.markdown"), &page);
    }
    project
}

fn contents(project: &Project) -> BTreeMap<String, Vec<u8>> {
    let files = WalkDir::new(project.root()).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.path().display().to_string(), fs::read(file.path()).unwrap())).collect()
}

#[test]
#[ignore = "needs go, for the SDK's source"]
fn a_child_takes_its_folder_category_parent_argument_and_lock_from_its_relatives() {
    let project = checkout();
    project.configure(&support::samples(), &resource(HUB, "stream_hub"));
    project.run(&["regen"]).exits(0);
    let source = || project.read("internal/services/streams/stream_hub_resource.go");
    assert!(source().contains("\"space_id\": {"), "{}", source());
    assert_eq!(source().matches("defer locks.UnlockByName(id.NamespaceName, \"azurerm_stream_space\")").count(), 2);
    for folder in ["r", "d"] {
        assert!(project.read(&format!("website/docs/{folder}/stream_hub.html.markdown")).contains("\"Messaging\""));
    }
    assert!(project.read("internal/services/streams/registration.go").contains("\tStreamHubDataSource{},"));

    // Users' configurations have the argument by now.
    project.edit("website/docs/r/stream_rule.html.markdown", "space_id", "other_id");
    project.run(&["regen", "--check"]).exits(0);
    project.configure(&support::samples(), &(resource(HUB, "stream_hub") + "azurerm.parent = \"chosen_id\"\n"));
    project.run(&["regen"]).exits(0);
    assert!(source().contains("\"chosen_id\": {") && !source().contains("space_id"), "{}", source());

    project.configure(&support::samples(), &(resource(HUB, "stream_hub") + "azurerm.parent = \"name\"\n"));
    assert!(project.run(&["regen"]).exits(2).stderr.contains("`azurerm.parent` is `name`"));

    project.configure(&support::samples(), "");
    project.run(&["regen"]).exits(0);
    assert!(!project.read("internal/services/streams/registration.go").contains("StreamHub"));
}

#[test]
#[ignore = "needs go, for the SDK's source"]
fn of_two_names_for_a_parent_that_are_as_common_the_shorter_is_taken() {
    let project = checkout();
    let page = project.read("website/docs/r/stream_rule.html.markdown");
    let other = page.replace("stream_rule", "stream_schema").replace("space_id", "linked_space_id");
    support::write(&project.provider().join("website/docs/r/stream_schema.html.markdown"), other);
    project.edit(
        "internal/services/streams/registration.go",
        "\treturn resources",
        "\tresources[\"azurerm_stream_schema\"] = resourceSchema()\n\treturn resources",
    );
    project.configure(&support::samples(), &resource(HUB, "stream_hub"));
    project.run(&["regen"]).exits(0);
    assert!(project.read("internal/services/streams/stream_hub_resource.go").contains("\t\"space_id\": {"));
}

#[test]
#[ignore = "needs go, for the SDK's source"]
fn a_service_whose_client_is_the_sdks_own_serves_that_version() {
    const CLIENTS: &str = "internal/clients/client.go";
    let project = checkout();
    project.edit("internal/services/streams/client/client.go", "type Client struct {\n}\n", "");
    let import = "\teventhub_v2024 \"github.com/hashicorp/go-azure-sdk/resource-manager/eventhub/2024-01-01\"\n";
    project.edit(CLIENTS, "import (\n", &format!("import (\n{import}"));
    project.edit(CLIENTS, "type Client struct {\n", "type Client struct {\n\tStreams *eventhub_v2024.Client\n");
    project.configure(&support::samples(), &resource(HUB, "stream_hub"));
    project.run(&["regen"]).exits(0);
    let source = project.read("internal/services/streams/stream_hub_resource.go");
    assert!(source.contains("client := metadata.Client.Streams.EventHubs\n"), "{source}");
}

#[test]
#[ignore = "needs go, for the SDK's source"]
fn g6_a_name_that_any_service_has_is_refused_with_nothing_written() {
    let project = checkout();
    let elsewhere = |name| resource(HUB, name) + "azurerm.service = \"elsewhere\"\n";
    for (name, said) in [
        ("stream_space", "streams/registration.go has \"azurerm_stream_space\" already"),
        ("stream_rule", "streams/registration.go has \"azurerm_stream_rule\" already"),
        ("stream_schema", "streams/resources.go has \"azurerm_stream_schema\" already"),
        ("kubernetes_cluster", "kubernetes_cluster_resource.go has \"azurerm_kubernetes_cluster\" already"),
    ] {
        project.configure(&support::samples(), &(elsewhere("innocent") + &elsewhere(name)));
        let mut before = contents(&project);
        let stderr = flowed(&project.run(&["regen"]).exits(2).stderr);
        assert!(stderr.contains(said), "{stderr}");
        before.retain(|path, _| path.contains("provider"));
        assert!(contents(&project).into_iter().filter(|(path, _)| path.contains("provider")).eq(before), "{name}");
    }

    project.configure(&support::samples(), &(elsewhere("one") + &elsewhere("two") + "azurerm.name = \"one\"\n"));
    assert!(flowed(&project.run(&["regen"]).exits(2).stderr).contains("`one` gives \"azurerm_one\" too"));
}

#[test]
#[ignore = "needs go, for the SDK's source"]
fn a_taken_data_source_or_go_name_is_not_declared_again() {
    let project = checkout();
    project.configure(&support::samples(), &(resource(HUB, "stream_view") + &resource(HUB, "stream_log")));
    let said = flowed(&project.run(&["regen"]).exits(0).stderr);
    assert!(said.contains("has a data source of its name") && said.contains("declares `StreamLogModel`"), "{said}");
    let exists = |file: &str| project.provider().join("internal/services/streams").join(file).exists();
    assert!(
        exists("stream_view_resource.go") && !exists("stream_view_data_source.go") && !exists("stream_log_resource.go")
    );
}

#[test]
#[ignore = "needs go, for the SDK's source"]
fn add_refuses_a_name_that_the_provider_has_or_skips_its_go() {
    let project = checkout();
    project.edit("internal/services/streams/resources.go", "azurerm_stream_schema", "azurerm_eventhub");
    project.configure(&support::samples(), "");
    let config = || fs::read_to_string(project.root().join("armsmith.toml")).unwrap();
    let before = config();
    let said = flowed(&project.run(&["add", "Microsoft.EventHub/namespaces/eventhubs"]).exits(2).stderr);
    assert!(said.contains("has \"azurerm_eventhub\" already"), "{said}");
    assert_eq!(config(), before);

    project.run(&["add", "--all"]).exits(0);
    assert!(config().contains("name = \"eventhub\"\nazurerm = { skip = true }"), "{}", config());
}

#[test]
#[ignore = "needs go, for the SDK's source"]
fn add_chooses_a_version_that_the_sdk_has() {
    const TYPE: &str = "Microsoft.Cdn/profiles";
    let project = Project::new();
    let specs = project.root().join("specs");
    support::copy_tree(&support::samples(), &specs);
    let stable = specs.join("cdn/resource-manager/Microsoft.Cdn/stable");
    let text = fs::read_to_string(stable.join("2024-02-01/cdn.json")).unwrap();
    support::write(&stable.join("2024-02-02/cdn.json"), text.replace("2024-02-01", "2024-02-02"));
    project.configure(&specs, "");
    assert!(project.run(&["add", TYPE]).exits(0).stdout.contains("@2024-02-01"));

    // With none in common, Go calls the SDK's nearest.
    fs::remove_dir_all(stable.join("2024-02-01")).unwrap();
    project.configure(&specs, "");
    let added = project.run(&["add", TYPE]).exits(0);
    assert!(
        added.stdout.contains("@2024-02-02") && added.stderr.contains("its Go calls 2024-09-01"),
        "{}",
        added.stderr
    );
    project.run(&["regen"]).exits(0);
    let lock = fs::read_to_string(project.root().join("armsmith.lock")).unwrap();
    assert!(lock.contains("package = \"cdn/2024-09-01/profiles\""), "{lock}");
}
