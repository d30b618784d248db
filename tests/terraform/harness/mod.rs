//! A [`Case`] is a Terraform folder, a provider and an emulator of its own.

mod plan;
mod provider;

use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

pub use self::plan::Plan;
pub use self::provider::Project;
pub use crate::support::emulator::{Emulator, OTHER_SUBSCRIPTION, SUBSCRIPTION};
use crate::support::{self, Ran};

/// Runs `fn $case(case: Case)` under Terraform, with the provider of the samples.
macro_rules! on_samples {
    ($case:ident) => {
        cases!($case, samples: [terraform], corpus: []);
    };
}

/// Runs it under Terraform, with the provider of the 2025 snapshot.
macro_rules! on_real_specs {
    ($case:ident) => {
        cases!($case, samples: [], corpus: [terraform]);
    };
}

/// Runs it under Terraform, with each provider.
macro_rules! on_both {
    ($case:ident) => {
        cases!($case, samples: [terraform], corpus: [terraform]);
    };
}

/// Runs it under Terraform and OpenTofu, with each provider.
macro_rules! everywhere {
    ($case:ident) => {
        cases!($case, samples: [terraform, tofu], corpus: [terraform, tofu]);
    };
}

/// Makes the tests `$case::samples::$tool` and `$case::corpus::$tool`.
macro_rules! cases {
    ($case:ident, samples: $samples:tt, corpus: $corpus:tt) => {
        mod $case {
            cases!($case, samples, Samples, $samples);
            cases!($case, corpus, Real, $corpus);
        }
    };
    ($case:ident, $module:ident, $project:ident, [$($tool:ident),*]) => {
        mod $module {
            $(
                #[test]
                #[ignore = "needs terraform and tofu"]
                fn $tool() {
                    use crate::terraform::harness::{Case, Project};
                    super::super::$case(Case::new(stringify!($tool), Project::$project));
                }
            )*
        }
    };
}

const REQUIRED_PROVIDERS: &str = r#"terraform {
  required_providers {
    arm = { source = "localhost/armsmith/arm" }
  }
}
"#;

pub struct Case {
    pub arm: Emulator,
    pub project: Project,
    tool: &'static str,
    folder: TempDir,
}

impl Case {
    pub fn new(tool: &'static str, project: Project) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let built = project.built();
        let overrides = format!("dev_overrides {{\n \"localhost/armsmith/arm\" = {:?}\n}}", built.provider_folder);
        support::write(&folder.path().join("cli.tfrc"), format!("provider_installation {{\n{overrides}\n}}\n"));
        support::write(&folder.path().join("providers.tf"), REQUIRED_PROVIDERS);
        let arm = Emulator::start(&built.project_folder);
        // Azure lets a client off with this; a generated provider shouldn't need it to.
        arm.settings(json!({ "refuse_read_only": true }));
        Self { arm, project, tool, folder }
    }

    /// Terraform or OpenTofu in the case's folder.
    pub fn command(&self) -> Command {
        let mut command = Command::new(self.tool);
        self.arm.point(&mut command).current_dir(self.folder.path()).envs([
            ("CHECKPOINT_DISABLE", "1"),
            ("TF_IN_AUTOMATION", "1"),
            ("TF_INPUT", "0"),
            ("TF_CLI_ARGS", "-no-color"),
            ("ARMSMITH_TIME_SCALE", "0.01"),
        ]);
        command.env("TF_CLI_CONFIG_FILE", self.folder.path().join("cli.tfrc"));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        support::run(self.command().args(arguments))
    }

    /// Replaces the configuration.
    pub fn write(&self, hcl: &str) {
        support::write(&self.folder.path().join("main.tf"), hcl);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Has Terraform find another provider in `folder`.
    pub fn add_provider(&self, source: &str, folder: &Path) {
        let settings = std::fs::read_to_string(self.path("cli.tfrc")).unwrap();
        let more = format!("dev_overrides {{\n{source:?} = {folder:?}");
        support::write(&self.path("cli.tfrc"), settings.replace("dev_overrides {", &more));
    }

    /// Removes a file that Terraform wrote, and gives its text.
    pub fn take_file(&self, name: &str) -> String {
        let path = self.folder.path().join(name);
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::remove_file(path).unwrap();
        text
    }

    /// Applies, and asserts that the next plan is empty.
    #[track_caller]
    pub fn apply(&self, hcl: &str) -> Ran {
        self.write(hcl);
        let applied = self.run(&["apply", "-auto-approve"]).exits(0);
        self.assert_no_changes();
        applied
    }

    /// The errors, on one line.
    #[track_caller]
    pub fn apply_fails(&self, hcl: &str) -> String {
        self.write(hcl);
        errors(self.run(&["apply", "-auto-approve"]))
    }

    #[track_caller]
    pub fn plan(&self) -> Plan {
        self.run(&["plan", "-out=plan"]).exits(0);
        Plan(self.run(&["show", "-json", "plan"]).exits(0).json())
    }

    #[track_caller]
    pub fn plan_fails(&self) -> String {
        errors(self.run(&["plan"]))
    }

    #[track_caller]
    pub fn assert_no_changes(&self) {
        self.run(&["plan", "-detailed-exitcode"]).exits(0);
    }

    #[track_caller]
    pub fn import(&self, address: &str, id: &str) {
        self.run(&["import", address, id]).exits(0);
    }

    #[track_caller]
    pub fn destroy(&self) -> Ran {
        self.run(&["destroy", "-auto-approve"]).exits(0)
    }

    /// The attributes of a resource in the state.
    pub fn state(&self, address: &str) -> Option<Value> {
        self.instance(address).map(|instance| instance["attributes"].clone())
    }

    pub fn is_tainted(&self, address: &str) -> bool {
        self.instance(address).is_some_and(|instance| instance["status"] == "tainted")
    }

    /// Null before the first apply.
    pub fn state_file(&self) -> Value {
        let text = std::fs::read(self.folder.path().join("terraform.tfstate")).unwrap_or_default();
        serde_json::from_slice(&text).unwrap_or_default()
    }

    fn instance(&self, address: &str) -> Option<Value> {
        self.state_file()["resources"].as_array()?.iter().find_map(|resource| {
            let mode = if resource["mode"] == "data" { "data." } else { "" };
            let name = format!("{mode}{}.{}", resource["type"].as_str()?, resource["name"].as_str()?);
            let index = |instance: &Value| instance.get("index_key").map(|key| format!("[{key}]")).unwrap_or_default();
            let mut instances = resource["instances"].as_array()?.iter();
            instances.find(|instance| format!("{name}{}", index(instance)) == address).cloned()
        })
    }
}

#[track_caller]
fn errors(ran: Ran) -> String {
    ran.exits(1).stderr.split_whitespace().join(" ")
}
