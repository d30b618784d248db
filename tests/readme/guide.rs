//! The commands of "Getting started", as printed.

use std::fs;
use std::process::Command;

use crate::readme::blocks_of;
use crate::support::{self, Ran, copy_tree, repository, run, rust};

/// Only speed is changed: the runtime's build is shared and its tests are left out, and nothing is optimised.
/// The snapshot stands for the repository of specs.
const PRELUDE: &str = r#"
    set -e
    trap 'jobs -p | xargs kill 2>/dev/null || true' EXIT
    PATH=${ARMSMITH%/*}:$PATH
    armsmith() {
        case $1 in
            init)
                command armsmith "${@/#https:*/$SPECS}"
                sed -i.bak "s|^output = .*|&\nruntime = 'runtime'\nversion = '$VERSION'|" demo/armsmith.toml
                mkdir demo/generated
                ln -s "$TARGET" demo/generated/target ;;
            package) command armsmith "$@" --debug ;;
            emulate) exec armsmith "$@" ;;
            *) command armsmith "$@" ;;
        esac
    }
    cargo() {
        case $1 in
            test) command cargo "$@" --workspace --exclude armsmith-runtime ;;
            *) command cargo "$@" ;;
        esac
    }
"#;

/// Runs the blocks that are `wanted`, then the README's demo with the same provider. A `version` of its own keeps
/// its build apart from that of the samples.
fn follow(version: &str, specs: &std::path::Path, wanted: impl Fn(&str) -> bool) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    copy_tree(&repository().join("runtime"), &folder.path().join("demo/runtime"));
    support::write(&folder.path().join("demo/main.tf"), blocks_of("docs/getting-started.md", "hcl").concat());
    support::write(&folder.path().join("readme/main.tf"), fs::read(repository().join("demo/main.tf")).unwrap());
    fs::create_dir_all(rust::target_folder()).unwrap();
    let commands: String =
        blocks_of("docs/getting-started.md", "sh").into_iter().filter(|block| wanted(block)).collect();
    let demo = "TF_CLI_CONFIG_FILE=$PWD/dev.tfrc terraform -chdir=../readme apply -auto-approve";

    let _lock = rust::lock_binaries();
    let mut shell = Command::new("bash");
    shell.arg("-c").arg([PRELUDE, &commands, demo].concat()).current_dir(folder.path());
    shell.envs([("ARMSMITH", env!("CARGO_BIN_EXE_armsmith")), ("CHECKPOINT_DISABLE", "1"), ("VERSION", version)]);
    shell.env("SPECS", specs).env("TARGET", rust::target_folder()).env("TF_CLI_ARGS", "-no-color");
    let ran = run(shell.env_remove("CARGO_TARGET_DIR")).exits(0);
    for expected in ["Resources: 2 added", "Installed localhost/armsmith/arm", "Resources: 8 added"] {
        assert!(ran.stdout.contains(expected), "no {expected} in {}", ran.stdout);
    }
    ran
}

mod terraform {
    use super::*;

    #[test]
    #[ignore = "needs terraform"]
    fn it_works_on_the_samples() {
        // Other tests run the samples' own.
        follow("0.0.1", &support::samples(), |block| !block.contains("--specs") && !block.contains("cargo test"));
    }

    mod corpus {
        use super::*;

        #[test]
        #[ignore = "needs terraform and ARMSMITH_CORPUS"]
        fn it_works_on_microsofts_specs() {
            let ran = follow("0.0.2", &support::corpus(), |block| !block.contains("# a project on the built-in"));
            assert!(ran.stdout.contains("test result: ok") && ran.stdout.contains("Success!"), "{}", ran.stdout);
        }
    }
}
