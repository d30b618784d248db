use std::path::{Path, PathBuf};
use std::process::ExitCode;

use miette::{Result, bail};

use super::globals::{Globals, no_such_type, report_unreadable};
use crate::checkout::Checkout;
use crate::config::Target;
use crate::drift::{self, Change, Destination, Drift, GapFilter, Question, Trees};
use crate::model::TypePatterns;
use crate::read::Specs;
use crate::report::{FindingsOutput, GateArgs};
use crate::source::Source;

/// Show what upstream has changed, by what it means for Terraform users
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  armsmith drift                                            The lock against the source's head
  armsmith drift Microsoft.Cdn/profiles --to latest         What an upgrade gains and breaks
  armsmith drift --all --specs old --against new            Every type of two spec trees
  armsmith drift --provider ../azurerm --specs old --against new")]
pub struct Args {
    /// Types, namespaces or globs [default: every resource]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,

    /// The newer specs [default: the head of the source]
    #[arg(long, value_name = "SOURCE")]
    against: Option<String>,

    /// Show what moving to VERSION, or to `latest`, gains and breaks
    #[arg(long, value_name = "VERSION", conflicts_with = "all")]
    to: Option<Destination>,

    /// Compare every type and version, configured or not
    #[arg(long, conflicts_with = "provider")]
    all: bool,

    /// Watch the resources of this checkout of terraform-provider-azurerm
    #[arg(long, value_name = "DIR")]
    provider: Option<PathBuf>,

    /// Count the gaps of this target [default: the configured targets]
    #[arg(long)]
    target: Option<Target>,

    #[command(flatten)]
    gate: GateArgs<Change>,

    #[command(flatten)]
    output: FindingsOutput,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let patterns = TypePatterns::parse(&self.patterns)?;
        let (drift, specs) = match &self.provider {
            Some(folder) => self.of_provider(folder, globals, &patterns)?,
            None => self.of_trees(globals, &patterns)?,
        };
        let mut verdict = self.gate.judge(drift::finish(drift.changes, &specs))?;
        let drift = Drift { changes: std::mem::take(&mut verdict.findings), ..drift };
        self.output.write(&drift, || drift::view(&drift, verdict.summarise(drift::summary(&drift)), &specs))?;
        Ok(verdict.exit_code())
    }

    fn of_trees(&self, globals: &Globals, patterns: &TypePatterns) -> Result<(Drift, Specs)> {
        let (old, new) = self.old_and_new(globals)?;
        let trees = Trees::read(&old, &new, patterns);
        let names = trees.names();
        report_unreadable(&old, true)?;
        report_unreadable(&new, !names.is_empty())?;
        if let Some(typed) = patterns.unmatched(&names).first() {
            return Err(no_such_type(&new, typed));
        }
        let changes = trees.changes(&GapFilter::of(self.targets(&Target::ALL)));
        Ok((Drift { changes, ..Drift::default() }, new))
    }

    fn of_provider(&self, folder: &Path, globals: &Globals, patterns: &TypePatterns) -> Result<(Drift, Specs)> {
        let resources = Checkout::open(folder)?.resources()?;
        let (old, new) = self.old_and_new(globals)?;
        let question =
            Question { patterns, to: self.to.as_ref(), gaps: GapFilter::of(self.targets(&[Target::Azurerm])) };
        let drift = drift::of_provider(&resources, &old, &new, &question)?;
        report_unreadable(&old, true)?;
        report_unreadable(&new, true)?;
        Ok((drift, new))
    }

    fn old_and_new(&self, globals: &Globals) -> Result<(Specs, Specs)> {
        let Some(source) = &globals.specs else { bail!("no specs to read") };
        let source = Source::parse(source, Path::new(""))?;
        Ok((Specs::open(&source.tree(None)?.path)?, self.newer(&source)?))
    }

    fn newer(&self, source: &Source) -> Result<Specs> {
        let tree = match &self.against {
            Some(against) => Source::parse(against, Path::new(""))?.current()?,
            None => source.head()?,
        };
        Specs::open(&tree.path)
    }

    fn targets(&self, default: &[Target]) -> Vec<Target> {
        self.target.map_or_else(|| default.to_vec(), |target| vec![target])
    }
}
