//! List data sources, `terraform query` and import by identity.

use serde_json::{Value, json};

use crate::support;
use crate::terraform::harness::Case;
use crate::terraform::hcl::*;

fn seed_hubs(case: &Case, count: usize) -> Vec<String> {
    case.arm.settings(json!({ "page_size": 2 }));
    case.arm.seed(&namespace_id(), json!({ "location": "westeurope" }));
    case.arm.seed(&format!("{}2/eventhubs/other", namespace_id()), json!({}));
    let seed = |number| {
        let id = format!("{}/eventhubs/hub{number}", namespace_id());
        case.arm.seed(&id, json!({ "properties": { "partitionCount": number } }));
        id
    };
    (1..=count).map(seed).collect()
}

fn pages(case: &Case, collection: &str) -> usize {
    case.arm.requests().iter().filter(|request| request.path.ends_with(collection)).count()
}

fn list(name: &str, arguments: &str, more: &str) -> String {
    block(&format!("list arm_{name} all"), &format!("provider = arm\n{more}\n{}", block("config", arguments)))
}

/// Runs the query, and applies the configuration that it writes.
fn import_all(case: &Case, query: &str, count: usize) {
    support::write(&case.path("main.tfquery.hcl"), query);
    case.write("provider \"arm\" {}\n");
    case.arm.clear_requests();
    case.run(&["query", "-generate-config-out=generated.tf"]).exits(0);
    let applied = case.apply(&case.take_file("generated.tf"));
    assert!(applied.stdout.contains(&format!("{count} imported, 0 added, 0 changed")), "{}", applied.stdout);
    assert!(case.arm.writes("").is_empty());
}

everywhere!(a_list_data_source_reads_every_page);
fn a_list_data_source_reads_every_page(case: Case) {
    let ids = seed_hubs(&case, 5);
    let data = block("data arm_eventhub_list it", &format!("parent_id = {:?}", namespace_id()));
    case.apply(&(data + &block("output counts", "value = data.arm_eventhub_list.it.values[*].partition_count")));
    assert_eq!(case.state("data.arm_eventhub_list.it").unwrap()["ids"], json!(ids));
    assert_eq!(case.state_file()["outputs"]["counts"]["value"], json!([1, 2, 3, 4, 5]));

    case.arm.fault(json!({ "path": "/eventhubs", "skip": 1, "status": 403 }));
    assert!(case.plan_fails().contains("answered 403"), "a part of a list is no result");
}

on_both!(a_query_finds_three_pages_and_its_configuration_imports);
fn a_query_finds_three_pages_and_its_configuration_imports(case: Case) {
    let (ids, parent) = (seed_hubs(&case, 5), format!("parent_id = {:?}", namespace_id()));
    import_all(&case, &list("eventhub", &parent, ""), 5);
    assert_eq!(pages(&case, "/eventhubs"), 3);
    let last = case.state("arm_eventhub.all_4").unwrap();
    assert_eq!((&last["id"], &last["partition_count"]), (&json!(ids[4]), &json!(5)));

    support::write(&case.path("main.tfquery.hcl"), list("eventhub", &parent, "limit = 3"));
    case.arm.clear_requests();
    let printed = case.run(&["query"]).exits(0).stdout;
    assert!(printed.contains("hub3") && !printed.contains("hub4") && printed.contains("cut short"), "{printed}");
    assert_eq!(pages(&case, "/eventhubs"), 2);
}

on_real_specs!(a_query_of_a_subscription_imports_identities_and_keys);
fn a_query_of_a_subscription_imports_identities_and_keys(case: Case) {
    let encrypted = format!("{SYSTEM_IDENTITY}{}", key_block("https://kv1.vault.azure.net/keys/k1", ""));
    let accounts = account(&format!("count = 3\n{encrypted}")).replace("\"contoso1\"", "\"contoso${count.index}\"");
    let accounts = accounts.replace("\"Rg1\"", "\"Rg${count.index % 2}\"");
    let group = block("resource arm_resource_group it", "name = \"Rg1\"\nlocation = \"westeurope\"");
    case.apply(&[accounts, group, cluster(SYSTEM_IDENTITY), vault(""), granted_identity(&vault_id())].concat());
    case.take_file("terraform.tfstate");
    case.arm.settings(json!({ "page_size": 1 }));

    let everywhere = ["storage_account", "resource_group", "kubernetes_cluster", "key_vault", "user_assigned_identity"];
    let assignments = list("role_assignment", &format!("parent_id = {:?}", vault_id()), "");
    import_all(&case, &(everywhere.map(|name| list(name, "", "")).concat() + &assignments), 8);
    assert_eq!(pages(&case, "/storageAccounts"), 3);

    case.take_file("terraform.tfstate");
    let output = "value = [for it in data.arm_storage_account_list.it.values : \"${it.name} ${it.identity[0].type}\"]";
    case.apply(
        &(block("data arm_storage_account_list it", "resource_group_name = \"rg0\"") + &block("output it", output)),
    );
    assert_eq!(
        case.state_file()["outputs"]["it"]["value"],
        json!(["contoso0 SystemAssigned", "contoso2 SystemAssigned"])
    );
}

on_both!(a_vaults_secrets_are_listed_without_their_values_and_imported_by_identity);
fn a_vaults_secrets_are_listed_without_their_values_and_imported_by_identity(case: Case) {
    case.arm.seed(&vault_id(), json!({ "location": "westeurope" }));
    for name in ["one", "two"] {
        let body = json!({ "value": "hunter2", "tags": { "is": name } });
        case.arm.call_vault("contoso1", "PUT", &format!("/secrets/{name}"), body).ok();
    }
    let vault = format!("key_vault_id = {:?}", vault_id());
    let data = block("data arm_key_vault_secret_list it", &vault);
    case.apply(&(data.clone() + &block("output it", "value = data.arm_key_vault_secret_list.it.values")));
    let listed = case.state_file()["outputs"]["it"]["value"].take();
    assert_eq!((&listed[1]["name"], &listed[1]["tags"]["is"]), (&json!("two"), &json!("two")));
    assert_eq!(listed[1].get("value"), None::<&Value>);

    let import = "to = arm_key_vault_secret.it\nidentity = { id = data.arm_key_vault_secret_list.it.ids[0] }";
    let secret = block("resource arm_key_vault_secret it", &format!("name = \"one\"\n{vault}\nvalue = \"hunter2\""));
    let applied = case.apply(&(data + &secret + &block("import", import)));
    assert!(applied.stdout.contains("1 imported, 0 added, 0 changed"), "{}", applied.stdout);
}
