//! Running Terraform in a scratch folder, and reading what it reports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use itertools::Itertools;
use miette::{IntoDiagnostic, Result, WrapErr, bail};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::differences::{self, Difference};
use super::{Options, provider};
use crate::plan::ResourcePlan;
use crate::plan::example::hcl::{self, Body, quote};
use crate::plan::example::{Instance, SUBSCRIPTION};
use crate::rust::{provider_source, terraform_type};

/// Settings that could point a run at Azure, or change what Terraform does.
const CLEARED_PREFIXES: [&str; 3] = ["ARM_", "AZURE_", "TF_"];
const STATE: &str = "terraform.tfstate";
/// What follows a label in the name of its file. Terraform would take `…_override.tf` for an override.
const RESOURCE_FILE: &str = ".resource.tf";
/// With this flag, a plan can be asked for its [`Terraform::differences`].
pub const SAVE_PLAN: &str = "-out=saved.plan";
/// The emulator answers at once, so anything slower is stuck.
const TIMEOUT: &str = "60s";

/// The state of each resource, by label.
pub type States = BTreeMap<String, Value>;

pub struct Terraform {
    provider: String,
    program: PathBuf,
    folder: TempDir,
    environment: Vec<(&'static str, String)>,
}

/// What one command reported. Resources are known by their labels.
#[derive(Default)]
pub struct Report {
    /// The first error of each resource.
    pub errors: BTreeMap<String, String>,
    /// The planned action of each resource that has one.
    pub actions: BTreeMap<String, String>,
    /// The resources that it began to apply.
    pub started: BTreeSet<String>,
    /// The summaries of each resource's warnings.
    pub warnings: BTreeMap<String, BTreeSet<String>>,
    /// The resources whose apply failed.
    failed: Vec<String>,
    /// Errors that name no resource, as those of a destroy don't.
    unaddressed: Vec<String>,
}

impl Terraform {
    /// Builds the provider, and makes sure that Terraform takes it.
    pub fn start(options: &Options, environment: Vec<(&'static str, String)>) -> Result<Self> {
        let binary = provider::build(options.workspace)?;
        let folder = tempfile::tempdir().into_diagnostic()?;
        let terraform =
            Self { provider: options.provider.to_owned(), program: options.program.to_owned(), folder, environment };
        let source = provider_source(options.provider);
        let (address, binaries) = (quote(&source), quote(&binary.parent().unwrap_or(&binary).to_string_lossy()));
        terraform.write(
            "settings.tfrc",
            &format!("provider_installation {{\n  dev_overrides {{\n    {address} = {binaries}\n  }}\n}}\n"),
        )?;
        let required = json!({ "terraform": { "required_providers": { options.provider: { "source": source } } } });
        terraform.write("provider.tf.json", &required.to_string())?;
        terraform.check_schemas()?;
        Ok(terraform)
    }

    /// Terraform checks all of a provider's schemas when it loads them.
    fn check_schemas(&self) -> Result<()> {
        let output = self.command(&["validate", "-no-color"]).output().into_diagnostic();
        let output = output.wrap_err_with(|| format!("cannot run {}", self.program.display()))?;
        if !output.status.success() {
            bail!("Terraform does not accept the provider:\n{}", String::from_utf8_lossy(&output.stderr));
        }
        Ok(())
    }

    /// A resource, and if asked the block that imports it.
    pub fn declare(&self, plan: &ResourcePlan, label: &str, instance: &Instance, import: bool) -> String {
        let (type_name, mut resource) = (terraform_type(&self.provider, plan), instance.configuration(plan));
        let mut timeouts = Body::default();
        ["create", "read", "update", "delete"].into_iter().for_each(|step| timeouts.set(step, quote(TIMEOUT)));
        resource.blocks.push(("timeouts".to_owned(), timeouts));
        let import = import.then(|| hcl::import(&format!("{type_name}.{label}"), &instance.id.whole(plan)));
        format!("{}\n{}\n", resource.declare("resource", &type_name, label), import.unwrap_or_default())
    }

    /// Runs a command on these resources alone, by label. Until Terraform applies, one resource's error stops all, so
    /// it is run again without those that failed.
    pub fn run(
        &self,
        mut resources: BTreeMap<String, String>,
        states: &mut States,
        arguments: &[&str],
    ) -> Result<Report> {
        let mut errors = BTreeMap::new();
        while !resources.is_empty() {
            self.configure(&resources, states)?;
            let mut report = self.run_once(arguments)?;
            report.errors.retain(|label, _| resources.contains_key(label));
            report.address_errors(&resources, states);
            let is_done = report.errors.is_empty() || !report.started.is_empty();
            errors.append(&mut report.errors);
            if is_done {
                states.retain(|label, _| !resources.contains_key(label));
                states.extend(self.read_states()?);
                return Ok(Report { errors, ..report });
            }
            resources.retain(|label, _| !errors.contains_key(label));
        }
        Ok(Report { errors, ..Report::default() })
    }

    /// What the last saved plan would change in each resource.
    pub fn differences(&self) -> Result<BTreeMap<String, Vec<Difference>>> {
        let output = self.command(&["show", "-json", &SAVE_PLAN["-out=".len()..]]).output().into_diagnostic()?;
        let plan = serde_json::from_slice(&output.stdout).into_diagnostic().wrap_err("cannot read Terraform's plan")?;
        Ok(differences::of_plan(&plan))
    }

    fn configure(&self, resources: &BTreeMap<String, String>, states: &States) -> Result<()> {
        for entry in fs::read_dir(self.folder.path()).into_diagnostic()? {
            let path = entry.into_diagnostic()?.path();
            if path.extension().is_some_and(|extension| extension == "tf") {
                fs::remove_file(path).into_diagnostic()?;
            }
        }
        // A file each, since some errors name a file and no resource.
        resources.iter().try_for_each(|(label, text)| self.write(&format!("{label}{RESOURCE_FILE}"), text))?;
        let held = resources.keys().filter_map(|label| states.get(label)).collect_vec();
        self.write(STATE, &json!({ "version": 4, "serial": 1, "lineage": "verify", "resources": held }).to_string())
    }

    fn read_states(&self) -> Result<States> {
        let bytes = fs::read(self.folder.path().join(STATE)).into_diagnostic()?;
        let mut state: Value = serde_json::from_slice(&bytes).into_diagnostic()?;
        let held = state["resources"].as_array_mut().into_iter().flatten();
        Ok(held.filter_map(|resource| Some((resource["name"].as_str()?.to_owned(), resource.take()))).collect())
    }

    fn run_once(&self, arguments: &[&str]) -> Result<Report> {
        let output = self.command(arguments).args(["-json", "-input=false"]).output().into_diagnostic()?;
        let mut report = Report::default();
        let lines = output.stdout.split(|byte| *byte == b'\n');
        lines.flat_map(serde_json::from_slice).for_each(|event| report.add(&event));
        if !output.status.success() && report.unaddressed.is_empty() {
            report.unaddressed.push(String::from_utf8_lossy(&output.stderr).into_owned());
        }
        Ok(report)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        let is_cleared = |name: &str| CLEARED_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        for (name, _) in env::vars_os().filter(|(name, _)| is_cleared(&name.to_string_lossy())) {
            command.env_remove(name);
        }
        command.args(arguments).current_dir(self.folder.path()).envs(self.environment.iter().cloned());
        command.env("TF_CLI_CONFIG_FILE", self.folder.path().join("settings.tfrc")).env("CHECKPOINT_DISABLE", "1");
        command.env("ARM_SUBSCRIPTION_ID", SUBSCRIPTION);
        // Nothing here takes time to happen, so the provider need not wait for it.
        command.env("ARMSMITH_TIME_SCALE", "0.001");
        // Terraform's garbage collector would go through all the schemas again and again.
        command.env("GOGC", "400");
        command
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        fs::write(self.folder.path().join(name), text)
            .into_diagnostic()
            .wrap_err_with(|| format!("cannot write {name}"))
    }
}

impl Report {
    /// Gives each failed resource the error that has its ID. If none is known to have failed, all did.
    fn address_errors(&mut self, resources: &BTreeMap<String, String>, states: &States) {
        let Some(first) = self.unaddressed.first() else { return };
        if self.failed.is_empty() && self.errors.is_empty() {
            self.failed = resources.keys().cloned().collect();
        }
        for label in &self.failed {
            let id = states.get(label).and_then(|state| state["instances"][0]["attributes"]["id"].as_str());
            let id = format!("{} ", id.unwrap_or_default().to_lowercase());
            let own = self.unaddressed.iter().find(|error| error.to_lowercase().contains(&id));
            self.errors.entry(label.clone()).or_insert_with(|| own.unwrap_or(first).clone());
        }
    }

    fn add(&mut self, event: &Value) {
        let text = |pointer| event.pointer(pointer).and_then(Value::as_str);
        match text("/type") {
            Some("apply_start") => self.started.extend(text("/hook/resource/resource_name").map(str::to_owned)),
            Some("apply_errored") => self.failed.extend(text("/hook/resource/resource_name").map(str::to_owned)),
            Some("planned_change") => {
                let change = text("/change/resource/resource_name").zip(text("/change/action"));
                self.actions.extend(change.map(|(label, action)| (label.to_owned(), action.to_owned())));
            }
            Some("diagnostic") => {
                let (summary, detail) = (text("/diagnostic/summary"), text("/diagnostic/detail"));
                let message = [summary, detail].into_iter().flatten().join(": ");
                let in_file = text("/diagnostic/range/filename").and_then(|file| file.strip_suffix(RESOURCE_FILE));
                let label = in_file.or_else(|| text("/diagnostic/address")?.rsplit('.').next()).map(str::to_owned);
                match (text("/diagnostic/severity"), label) {
                    (Some("error"), Some(label)) => drop(self.errors.entry(label).or_insert(message)),
                    (Some("error"), None) => self.unaddressed.push(message),
                    (_, Some(label)) => self.warnings.entry(label).or_default().extend(summary.map(str::to_owned)),
                    (_, None) => {}
                }
            }
            _ => {}
        }
    }
}
