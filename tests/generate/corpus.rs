//! Providers made from Microsoft's specs.

use crate::generate::project::Project;
use crate::support;

mod provider {
    use super::*;

    #[test]
    #[ignore = "needs ARMSMITH_CORPUS"]
    fn three_types_build_without_warnings_and_pass_their_examples() {
        let types =
            ["Microsoft.EventHub/namespaces", "Microsoft.ContainerService/managedClusters", "Microsoft.Cdn/profiles"];
        let tests = Project::to_build("three", &support::corpus(), &types).lint_and_test();
        for resource in ["eventhub_namespace", "kubernetes_cluster", "cdn_profile"] {
            let prefix = format!("{resource}::tests::example_");
            assert!(tests.iter().any(|name| name.starts_with(&prefix)), "no example of {resource} among {tests:?}");
        }
    }
}

mod terraform {
    use super::*;

    #[test]
    #[ignore = "needs ARMSMITH_CORPUS and terraform"]
    fn varied_types_run_their_own_examples() {
        let types =
            include_str!("fixtures/varied-types.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let types: Vec<_> = types.collect();
        assert!(types.len() >= 40);
        let project = Project::to_build("varied", &support::corpus(), &types);
        let (report, failed) = project.verify(&[]);
        assert!(failed.is_empty(), "{failed:#?}");
        assert_eq!(report["passed_example"]["count"], types.len());
        assert!(report["passed_blocks"]["count"].as_u64().unwrap() >= 12, "{}", report["passed_blocks"]);
        assert_eq!(project.verify(&["--resume"]).0, report);
    }
}
