use std::path::PathBuf;
use std::process::ExitCode;

use anstream::eprintln;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use miette::Result;

use super::globals::Globals;
use crate::azurerm::checkout::Checkout;
use crate::azurerm::retrofit::{self, Outcome, Patch};
use crate::knowledge::detect::Feature;
use crate::report;

/// Print a patch that adds an identity or a key to resources of terraform-provider-azurerm
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  armsmith retrofit azurerm_healthbot --provider . --feature identity --specs ../specs | git apply
  armsmith retrofit azurerm_dev_center --provider . --feature cmk --specs ../specs --write")]
pub struct Args {
    /// Hand-written resources, such as azurerm_healthbot
    #[arg(required = true, value_name = "TERRAFORM_RESOURCE")]
    resources: Vec<String>,

    /// A checkout of terraform-provider-azurerm
    #[arg(long, value_name = "DIR")]
    provider: PathBuf,

    /// What to add
    #[arg(long, value_parser = features())]
    feature: Feature,

    /// Change the checkout instead of printing a patch
    #[arg(long)]
    write: bool,
}

fn features() -> impl TypedValueParser<Value = Feature> {
    let names = PossibleValuesParser::new(["identity", "user_assigned_identity", "cmk", "cmk_identity"]);
    names.try_map(|name| serde_json::from_value(name.into()))
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let checkout = Checkout::open(&self.provider)?;
        let (specs, knowledge) = (globals.open_specs()?, globals.knowledge()?);
        let mut patch = Patch::open(&self.provider, self.write)?;
        let (mut code, feature) = (ExitCode::SUCCESS, self.feature);
        for name in self.resources.iter().unique() {
            match retrofit::retrofit(&checkout, &specs, &knowledge, name, feature, &mut patch)? {
                Outcome::Present => eprintln!("{name} has `{feature}` already: nothing to do"),
                Outcome::Patched { notes } => {
                    eprintln!("{name} gets `{feature}`");
                    notes.iter().for_each(|note| eprintln!("  note: {note}"));
                }
                Outcome::Stopped { cause, fragments } => {
                    code = ExitCode::from(2);
                    eprintln!("{name} is unchanged: {}", report::one_line(&cause.to_string()));
                    for fragment in fragments {
                        eprintln!("\n// {}:\n{}", fragment.place, fragment.formatted());
                    }
                }
            }
        }
        match (self.write, code == ExitCode::SUCCESS) {
            (false, _) => report::print(&patch.diff()?)?,
            (true, true) => patch.write()?,
            (true, false) => eprintln!("Nothing was written, since `--write` makes every change or none"),
        }
        Ok(code)
    }
}
