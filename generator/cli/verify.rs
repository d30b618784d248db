use std::path::PathBuf;
use std::process::ExitCode;

use itertools::Itertools;
use miette::{Result, bail};

use super::globals::Globals;
use crate::emulator::Server;
use crate::project::verify::{Options, examples, replay};
use crate::project::{Planned, Project, Severity, recordings};
use crate::report::PlainOutput;
use crate::spec::model::TypePatterns;

/// Build the rust target, and run it through Terraform: against the emulator, or against recorded traffic
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  armsmith regen && armsmith verify        Create, plan, import and destroy every configured resource
  armsmith verify Microsoft.EventHub       Those of one namespace
  armsmith verify --recordings cassettes   Replay what Azure answered to your tests
  armsmith verify --resume                 Go on after an interruption")]
pub struct Args {
    /// Types, namespaces or globs [default: all configured types]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,

    /// Replay this traffic instead of the examples: episodes, vcrpy or go-vcr cassettes, or a folder of them
    #[arg(long, value_name = "PATH")]
    recordings: Option<PathBuf>,

    /// Have the emulator echo what it is sent, where Azure would rewrite it
    #[arg(long, conflicts_with = "recordings")]
    no_habits: bool,

    /// Keep the results of the last run, and do only what it left undone
    #[arg(long)]
    resume: bool,

    /// The program to run, such as tofu
    #[arg(long, value_name = "PROGRAM", default_value = "terraform")]
    terraform: PathBuf,

    #[command(flatten)]
    output: PlainOutput,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let project = Project::open()?;
        let Some(target) = &project.config().targets.rust else { bail!("the project has no `rust` target to verify") };
        let patterns = TypePatterns::parse(&self.patterns)?;
        let specs = project.specs(globals.specs.as_deref())?.specs;
        let (planned, problems) = project.plan(&specs);
        if let Some(problem) = problems.iter().find(|problem| problem.severity == Severity::Unread) {
            return Err(problem.report(&project.file));
        }
        // An item needs a parent that exists, which no example describes.
        let plans = planned.iter().filter_map(Planned::plan).filter(|plan| plan.item.is_none());
        let plans = plans.filter(|plan| patterns.matches(&plan.type_name)).collect_vec();
        if let Some(typed) = patterns.unmatched(&plans.iter().map(|plan| &plan.type_name).collect_vec()).first() {
            bail!("no generated resource matches `{typed}`");
        }
        if plans.is_empty() {
            bail!("the project has no generated resource to verify");
        }

        let served = project.specs(globals.specs.as_deref())?.specs;
        let emulator = Server::start(served, project.knowledge.clone(), 0)?;
        let workspace = project.root.join(&target.output);
        let options =
            Options { provider: &target.name, workspace: &workspace, program: &self.terraform, resume: self.resume };
        let passed = match &self.recordings {
            Some(path) => {
                let mut episodes = recordings::read(path)?;
                episodes.retain(|episode| patterns.matches(&episode.type_name));
                let summary = replay::replay(&plans, &episodes, &emulator, &options)?;
                self.output.write(&summary, || summary.view())?;
                summary.all_passed()
            }
            None => {
                emulator.set_habits(!self.no_habits);
                let summary = examples::verify(&plans, &specs, &emulator, &options)?;
                self.output.write(&summary, || summary.view())?;
                summary.all_passed()
            }
        };
        Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
