//! Varied types of the 2025 snapshot.

use crate::azurerm::project::{Project, accept, flowed, resource};
use crate::support::emulator::Emulator;
use crate::support::{self, go};

const TYPES: &str = include_str!("varied-types.txt");

#[test]
#[ignore = "needs go and ARMSMITH_CORPUS"]
fn varied_types_are_clean_and_pass_their_unit_tests() {
    let rows: Vec<Vec<_>> =
        TYPES.lines().filter(|line| !line.starts_with('#')).map(|line| line.split(' ').collect()).collect();
    assert!(rows.len() >= 25);
    let tables = rows.iter().map(|row| format!("{}include = {:?}\n", resource(row[0], row[1]), &row[2..]));
    let project = Project::new();
    project.configure(&support::corpus(), &tables.collect::<String>());
    let regen = project.run(&["regen"]).exits(0);
    assert!(!flowed(&regen.stderr).contains("has no Go"), "{}", regen.stderr);

    go::lint(&project.provider());
    let ran = go::go(&project.provider(), &["test", "-v", "-run", "Model_|Schema", "./..."]);
    for row in &rows {
        // A variant's name goes on from its type's.
        let start = format!("test{}", row[1].replace('_', ""));
        let is_own = |name: &&str| name.to_lowercase().starts_with(&start) && name.ends_with("Model_expandAndFlatten");
        assert!(go::passed(&ran).iter().any(is_own), "{start}");
    }
}

#[test]
#[ignore = "needs go and ARMSMITH_CORPUS"]
fn a_version_that_the_sdk_lacks_names_the_nearest_that_it_has() {
    let project = Project::new();
    project
        .configure(&support::corpus(), &resource("Microsoft.ContainerService/managedClusters@2024-09-01", "cluster"));
    let said = flowed(&project.run(&["regen"]).exits(0).stderr);
    assert!(
        said.contains("`cluster` has no Go") && said.contains("the nearest version that it has is 2025-02-01"),
        "{said}"
    );
}

#[test]
#[ignore = "needs go, terraform and ARMSMITH_CORPUS"]
fn g9_variants_settings_and_types_of_several_packages_live_on_the_emulator() {
    let rows = [
        ("Microsoft.StorageMover/storageMovers@2024-07-01", "mover", ""),
        (
            "Microsoft.StorageMover/storageMovers/endpoints@2024-07-01",
            "mover_end",
            "azurerm.variants = [\"NfsMount\"]\ninclude = [\"properties.description\"]\n",
        ),
        ("Microsoft.ServiceBus/namespaces@2024-01-01", "bus", ""),
        (
            "Microsoft.ServiceBus/namespaces/networkRuleSets@2024-01-01",
            "bus_network",
            "include = [\"properties.defaultAction\"]\n",
        ),
        ("Microsoft.ServiceBus/namespaces/topics@2024-01-01", "bus_topic", ""),
        ("Microsoft.ServiceBus/namespaces/topics/subscriptions@2024-01-01", "bus_subscription", ""),
        ("Microsoft.ServiceBus/namespaces/topics/subscriptions/rules@2024-01-01", "bus_rule", ""),
    ];
    let project = Project::new();
    project.configure(&support::corpus(), &rows.map(|(pin, name, rest)| resource(pin, name) + rest).concat());
    project.run(&["regen"]).exits(0);

    let arm = Emulator::start(project.root());
    let tests = ["MoverEndNfsMount_update", "MoverEndNfsMountDataSource_basic", "BusNetwork_update", "BusRule_basic"];
    let tests = tests.map(|test| format!("TestAcc{test}"));
    for (service, tests) in ["storagemover", "servicebus"].into_iter().zip(tests.chunks(2)) {
        let ran = accept(&project.provider(), &arm, &format!("./internal/services/{service}"), &tests.join("|"));
        assert!(tests.iter().all(|test| go::passed(&ran).contains(&test.as_str())), "{}", ran.stdout);
    }
}

#[test]
#[ignore = "needs go and ARMSMITH_CORPUS"]
fn nothing_unasked_is_sent_and_nothing_asked_is_lost() {
    let rows: [(&str, &str, &str, &[&str]); 7] = [
        (
            "Microsoft.Storage/storageAccounts/blobServices@2023-05-01",
            "storage/blobs",
            "isVersioningEnabled",
            &["AsValueMap()[\"versioning_enabled\"].IsNull() {"],
        ),
        (
            "Microsoft.EventHub/namespaces/applicationGroups@2024-01-01",
            "eventhub/apps",
            "isEnabled",
            &["\"enabled\": { Type: pluginsdk.TypeBool, Optional: true, Default: true,"],
        ),
        (
            "Microsoft.App/containerApps@2023-05-01",
            "containerapps/app",
            "template.scale.minReplicas",
            &["HasChange(\"template.0.scale.0.min_replicas\") ||"],
        ),
        (
            "Microsoft.ContainerInstance/containerGroups@2023-05-01",
            "containerinstance/group",
            "containers",
            &["if state.Container[i].Name == prior.Container[j].Name {"],
        ),
        (
            "Microsoft.Network/dnsZones/A@2018-05-01",
            "dns/address",
            "targetResource",
            &["payload.Properties.TargetResource = nil"],
        ),
        (
            "Microsoft.DataBoxEdge/dataBoxEdgeDevices/storageAccountCredentials@2023-12-01",
            "databoxedge/login",
            "accountKey",
            &["if len(state.AccountKey) == 0 { state.AccountKey = prior.AccountKey }"],
        ),
        (
            "Microsoft.ApiManagement/service/workspaces/subscriptions@2024-05-01",
            "apimanagement/plan",
            "state",
            &["may choose a value if none is given Computed: true,"],
        ),
    ];
    let tables = rows.map(|(pin, file, included, _)| {
        let (service, name) = file.split_once('/').unwrap();
        format!("{}azurerm.service = \"{service}\"\ninclude = [\"properties.{included}\"]\n", resource(pin, name))
    });
    let project = Project::new();
    project.configure(&support::corpus(), &tables.concat());
    let regen = project.run(&["regen"]).exits(0);
    assert!(!flowed(&regen.stderr).contains("has no Go"), "{}", regen.stderr);
    for (_, file, _, parts) in rows {
        let code = flowed(&project.read(&format!("internal/services/{file}_resource.go")));
        parts.iter().for_each(|part| assert!(code.contains(part), "no `{part}` in: {code}"));
    }
    go::lint(&project.provider());
}
