use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use miette::{Result, bail};

use super::globals::{Globals, report_unreadable, require_types};
use crate::azurerm::audit::{self, Audit, Feature, Finding};
use crate::azurerm::checkout::Checkout;
use crate::project::survey;
use crate::report::{FullOutput, GateArgs, View};

/// List what the resources of terraform-provider-azurerm lack: identities, keys, properties, values and data sources
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  armsmith audit --provider terraform-provider-azurerm --specs azure-rest-api-specs
  armsmith audit --provider . --specs ../specs --feature property,enum_value,data_source
  armsmith audit --provider . --specs ../specs --format html --output audit.html
  armsmith audit --provider . --specs ../specs --baseline audit.json --fail-on available,needs_upgrade")]
pub struct Args {
    /// A checkout of terraform-provider-azurerm
    #[arg(long, value_name = "DIR")]
    provider: PathBuf,

    /// What to look for, separated by commas
    #[arg(long = "feature", value_name = "LIST", value_delimiter = ',', value_parser = feature())]
    #[arg(default_value = "identity,user_assigned_identity,cmk,cmk_identity")]
    features: Vec<Feature>,

    #[command(flatten)]
    gate: GateArgs<Finding>,

    #[command(flatten)]
    output: FullOutput,
}

fn feature() -> impl TypedValueParser<Value = Feature> {
    let find = |name: String| Feature::ALL.into_iter().find(|feature| feature.name() == name).ok_or("no such feature");
    PossibleValuesParser::new(Feature::ALL.map(Feature::name)).try_map(find)
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        // The page shows each resource's coverage, whatever its findings are about.
        let features = self.features.iter().copied().chain(self.output.is_html().then_some(Feature::Property));
        let features = features.collect_vec();
        let needs_code = self.output.is_json() || features.iter().any(|feature| feature.needs_code());
        let checkout = Checkout::open(&self.provider)?;
        let checkout = if needs_code { checkout.with_code() } else { checkout };
        let specs = globals.open_specs()?;
        let mut audit = audit::audit(&checkout, &specs, &features)?;
        audit.findings.retain(|finding| self.features.contains(&finding.feature));
        report_unreadable(&specs, audit.has_specs)?;
        require_types(audit.has_specs)?;
        let is_about_bodies = |feature: &Feature| matches!(feature, Feature::Property | Feature::EnumValue);
        if self.features.iter().all(is_about_bodies) && audit.followed_none() {
            bail!(
                help = "Properties and values need the SDK's models: run `go mod vendor` in the checkout.",
                "nothing was checked: no request in {} could be followed into its body",
                self.provider.display()
            );
        }
        let found = audit.findings.len();
        let mut verdict = self.gate.judge_within(&self.scope(), audit.findings)?;
        let audit = Audit { findings: std::mem::take(&mut verdict.findings), ..audit };
        self.output.write(&audit, || {
            let mut view = audit.view(verdict.summarise(audit.summary()), audit.findings.len() < found);
            if self.output.is_html() {
                view.blocks.extend(audit.coverage());
            }
            let timelines = self.output.timelines(|| survey::timelines(&specs, &audit.types));
            View { root: Some(self.provider.clone()), timelines, ..view }
        })?;
        Ok(verdict.exit_code())
    }

    /// What a baseline notes of this run, so that a run for other features leaves its entries alone.
    fn scope(&self) -> Vec<String> {
        let chosen = self.features.iter().copied().sorted().dedup().collect_vec();
        if chosen == Feature::DEFAULT { Vec::new() } else { vec![format!("--feature {}", chosen.iter().join(","))] }
    }
}
