//! The samples' Go under Terraform, beside their Rust: the same settings must send the same identity and key.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::{self, go};
use crate::terraform::harness::{Case, Project, SUBSCRIPTION};

const KEY: &str = "https://held.vault.azure.net/keys";
const VERSION: &str = "0123456789abcdef0123456789abcdef";

static PROVIDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("terraform/go");
    let binary = folder.join(format!("terraform-provider-azurerm{}", std::env::consts::EXE_SUFFIX));
    go::go(&go::stand_in(), &["build", "-o", binary.to_str().unwrap(), "."]);
    folder
});

struct Subject {
    name: &'static str,
    arm_type: &'static str,
    /// What else each target requires.
    rust: &'static str,
    go: &'static str,
    /// Where the request has the key.
    key: Option<&'static str>,
}

fn user() -> String {
    format!(
        "/subscriptions/{SUBSCRIPTION}/resourceGroups/group/providers/Microsoft.ManagedIdentity/userAssignedIdentities/user"
    )
}

fn identity(kind: &str) -> String {
    let ids = if kind.contains("User") { format!("identity_ids = [\"{}\"]\n", user()) } else { String::new() };
    format!("identity {{\ntype = \"{kind}\"\n{ids}}}\n")
}

/// go-azure-helpers writes `null` for an absent list of identities.
fn without_nulls(json: &Value) -> Value {
    match json {
        Value::Object(members) => members
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(name, value)| (name, without_nulls(value)))
            .collect(),
        _ => json.clone(),
    }
}

/// Creates a resource with each target, takes both through the steps, and destroys the Go one.
fn both_send_the_same(subject: &Subject, steps: &[String]) {
    let case = Case::new("terraform", Project::Samples);
    // As in terraform-provider-azurerm, an update sends back what it has read.
    case.arm.settings(json!({ "refuse_read_only": false }));
    let folder = tempfile::tempdir().unwrap();
    let overrides =
        format!("provider_installation {{\ndev_overrides {{\n\"hashicorp/azurerm\" = {:?}\n}}\n}}\n", *PROVIDER);
    support::write(&folder.path().join("cli.tfrc"), overrides);
    let terraform = |arguments: &[&str]| {
        let mut command = case.command();
        command.current_dir(folder.path()).env("TF_CLI_CONFIG_FILE", folder.path().join("cli.tfrc"));
        support::run(command.args(arguments)).exits(0)
    };
    let hcl = |provider: &str, name: &str, rest: String| {
        format!(
            "resource \"{provider}_{}\" \"it\" {{\nname = \"{name}\"\nresource_group_name = \"group\"\nlocation = \"westeurope\"\n{rest}}}\n",
            subject.name
        )
    };
    let id = |name: &str| {
        format!("/subscriptions/{SUBSCRIPTION}/resourceGroups/group/providers/{}/{name}", subject.arm_type)
    };

    for (step, settings) in steps.iter().enumerate() {
        case.arm.clear_requests();
        case.apply(&hcl("arm", "made-by-rust", format!("{}\n{settings}", subject.rust)));
        support::write(
            &folder.path().join("main.tf"),
            hcl("azurerm", "made-by-go", format!("{}\n{settings}", subject.go)),
        );
        terraform(&["apply", "-auto-approve"]);
        terraform(&["plan", "-detailed-exitcode"]);

        let [rust, go] = ["made-by-rust", "made-by-go"].map(|name| case.arm.writes(&id(name)).pop().unwrap());
        assert_eq!(go.method, "PUT");
        // A PATCH has only what changes, and the key is what changes where there is one.
        let pointers = subject.key.into_iter().chain(Some("/identity").filter(|_| step == 0 || subject.key.is_none()));
        for pointer in pointers {
            let [rust, go] = [&rust, &go].map(|request| without_nulls(request.body.pointer(pointer).unwrap()));
            assert_eq!(go, rust, "{pointer} in step {step}");
        }
    }
    terraform(&["destroy", "-auto-approve"]);
    assert_eq!(case.arm.get(&id("made-by-go")), None);
}

#[test]
#[ignore = "needs go and terraform"]
fn event_hub_with_a_user_assigned_identity_and_a_key() {
    let subject = Subject {
        name: "eventhub_namespace",
        arm_type: "Microsoft.EventHub/namespaces",
        rust: "sku = { name = \"Premium\" }",
        go: "sku {\nname = \"Premium\"\n}",
        key: Some("/properties/encryption"),
    };
    let with = |key: String| {
        let block = format!(
            "customer_managed_key {{\nkey_vault_key_id = \"{key}\"\nuser_assigned_identity_id = \"{}\"\n}}\n",
            user()
        );
        identity("UserAssigned") + &block
    };
    both_send_the_same(&subject, &[with(format!("{KEY}/first")), with(format!("{KEY}/second/{VERSION}"))]);
}

mod moves_over {
    use super::*;
    use crate::terraform::hcl::{block, key_block};

    fn a_state_of_the_stand_in_moves_over(case: Case) {
        case.add_provider("hashicorp/azurerm", &PROVIDER);
        let hcl = |provider: &str, sku: &str| {
            let key = key_block(&format!("{KEY}/first"), &format!("user_assigned_identity_id = {:?}", user()));
            let namespace = format!(
                "name = \"telemetry\"\nresource_group_name = \"group\"\nlocation = \"West Europe\"\n\
                 tags = {{ a = \"b\" }}\n{sku} {{\nname = \"Premium\"\n}}\n{}{key}",
                identity("UserAssigned")
            );
            let reader = "name = \"reader\"\nresource_group_name = \"group\"\nlocation = \"westeurope\"";
            block(&format!("resource {provider}_eventhub_namespace it"), &namespace)
                + &block(&format!("resource {provider}_user_assigned_identity it"), reader)
        };
        case.apply(&hcl("azurerm", "sku"));
        case.arm.clear_requests();

        let moved = |name| block("moved", &format!("from = azurerm_{name}.it\nto = arm_{name}.it"));
        let applied =
            case.apply(&(hcl("arm", "sku =") + &moved("eventhub_namespace") + &moved("user_assigned_identity")));
        assert!(applied.stdout.contains("0 added, 0 changed, 0 destroyed"), "{}", applied.stdout);
        assert!(case.arm.requests().iter().all(|request| request.method == "GET" || request.path.ends_with("/token")));
        let key = &case.state("arm_eventhub_namespace.it").unwrap()["customer_managed_key"][0];
        assert_eq!(key["key_vault_key_id"], format!("{KEY}/first"));
    }

    #[test]
    #[ignore = "needs go and terraform"]
    fn samples() {
        a_state_of_the_stand_in_moves_over(Case::new("terraform", Project::Samples));
    }

    mod corpus {
        use super::*;

        #[test]
        #[ignore = "needs ARMSMITH_CORPUS, go and terraform"]
        fn real_specs() {
            a_state_of_the_stand_in_moves_over(Case::new("terraform", Project::Real));
        }
    }
}

#[test]
#[ignore = "needs go and terraform"]
fn aks_with_key_management() {
    let subject = Subject {
        name: "kubernetes_cluster",
        arm_type: "Microsoft.ContainerService/managedClusters",
        rust: "dns_prefix = \"cluster\"",
        go: "dns_prefix = \"cluster\"",
        key: Some("/properties/securityProfile/azureKeyVaultKms"),
    };
    let with = |key: &str| {
        let block = format!(
            "customer_managed_key {{\nkey_vault_key_id = \"{KEY}/{key}/{VERSION}\"\nkey_vault_network_access = \"Public\"\n}}\n"
        );
        identity("UserAssigned") + &block
    };
    both_send_the_same(&subject, &[with("first"), with("second")]);
}

#[test]
#[ignore = "needs go and terraform"]
fn front_door_with_each_identity() {
    let subject = Subject {
        name: "cdn_frontdoor_profile",
        arm_type: "Microsoft.Cdn/profiles",
        rust: "sku = { name = \"Premium_AzureFrontDoor\" }",
        go: "sku_name = \"Premium_AzureFrontDoor\"",
        key: None,
    };
    both_send_the_same(
        &subject,
        &[identity("SystemAssigned"), identity("SystemAssigned, UserAssigned"), String::new()],
    );
}
