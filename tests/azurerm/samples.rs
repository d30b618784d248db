//! The checked-in Go of the samples.

use crate::azurerm::project::accept;
use crate::support::emulator::Emulator;
use crate::support::{self, go};

#[test]
#[ignore = "needs go"]
fn it_is_clean_and_passes_its_unit_tests() {
    go::lint(&go::stand_in());
    let ran = go::go(&go::stand_in(), &["test", "-v", "./..."]);
    for expected in [
        "TestEverySchemaIsValid",
        "TestEventhubNamespaceModel_expandAndFlatten/key_with_its_identity",
        "TestKubernetesClusterModel_flattenSparseReplies",
        "TestSharedList_keepsTheItemsOfOthers",
        "TestCdnFrontdoorProfileModel_expandAndFlatten/identity_SystemAssigned,_UserAssigned",
    ] {
        assert!(go::passed(&ran).contains(&expected), "{expected}\n{}", ran.stdout);
    }
}

#[test]
#[ignore = "needs go and terraform"]
fn its_acceptance_tests_pass_against_the_emulator() {
    let arm = Emulator::start(support::repository());
    let tests =
        ["basic", "update", "requiresImport", "resourceIdentity", "list"].map(|test| format!("TestAccEventhub_{test}"));
    let ran = accept(&go::stand_in(), &arm, "./internal/services/eventhub", &tests.join("|"));
    assert!(tests.iter().all(|test| go::passed(&ran).contains(&test.as_str())), "{}", ran.stdout);
}

#[test]
#[ignore = "needs go and terraform"]
fn a_change_is_a_patch_unless_it_clears_a_value_and_the_data_source_reads_it() {
    let arm = Emulator::start(support::repository());
    let tests = ["TestAccUserAssignedIdentity_update", "TestAccUserAssignedIdentityDataSource_basic"];
    for (test, writes) in tests.into_iter().zip([&["PUT", "PATCH", "PUT", "DELETE"][..], &["PUT", "DELETE"]]) {
        arm.clear_requests();
        assert_eq!(go::passed(&accept(&go::stand_in(), &arm, "./internal/services/managedidentity", test)), [test]);
        let requests = arm.requests();
        let own = requests.iter().filter(|it| it.method != "GET" && it.path.contains("/userAssignedIdentities/"));
        assert_eq!(own.map(|it| it.method.as_str()).collect::<Vec<_>>(), writes);
    }
}

#[test]
fn the_lock_spares_the_sdk_and_go() {
    let nowhere = tempfile::tempdir().unwrap();
    let mut regen = support::armsmith(support::repository());
    support::run(regen.args(["regen", "--check"]).env("GOMODCACHE", nowhere.path()).env("PATH", "")).exits(0);
}
