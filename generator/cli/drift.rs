use std::path::{Path, PathBuf};
use std::process::ExitCode;

use itertools::Itertools;
use miette::{Result, bail};

use super::globals::{Globals, no_such_type, report_unreadable};
use crate::azurerm::checkout::Checkout;
use crate::plan::compare::Kind;
use crate::plan::gaps::Target;
use crate::project::config::silences;
use crate::project::drift::{self, Change, Destination, Drift, GapFilter, Grouping, Question, Trees};
use crate::project::source::Source;
use crate::project::{Opened, Project};
use crate::report::{FindingsOutput, GateArgs, Level};
use crate::spec::model::TypePatterns;
use crate::spec::read::Specs;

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
            None if self.all => self.of_trees(globals, &patterns)?,
            None => self.of_project(globals, &patterns)?,
        };
        let mut verdict = self.gate.judge_within(&self.scope(), drift::finish(drift.changes, &specs))?;
        let drift = Drift { changes: drift::merge(std::mem::take(&mut verdict.findings)), ..drift };
        let grouping = match self.output.shows_excerpt(Level::Info) {
            false => Grouping::None,
            true if self.all || self.provider.is_some() => Grouping::Service,
            true => Grouping::Resource,
        };
        let summary = verdict.summarise(drift::summary(&drift, grouping));
        self.output.write(&drift, || drift::view(&drift, summary, &specs, grouping))?;
        Ok(verdict.exit_code())
    }

    /// What sets this run's changes apart from those of plain `drift`. Sources are left out, since their paths vary.
    fn scope(&self) -> Vec<String> {
        let patterns = self.patterns.iter().map(|pattern| pattern.to_lowercase()).sorted();
        let flags = [
            self.all.then(|| "--all".to_owned()),
            self.provider.as_ref().map(|_| "--provider".to_owned()),
            self.to.as_ref().map(|to| format!("--to {to}")),
            self.target.map(|target| format!("--target {target}")),
        ];
        patterns.chain(flags.into_iter().flatten()).collect()
    }

    fn of_project(&self, globals: &Globals, patterns: &TypePatterns) -> Result<(Drift, Specs)> {
        let Some(mut project) = Project::find()? else {
            let help = "Without a project, use `--all --specs OLD --against NEW` or `--provider DIR`.";
            bail!(help = help, "there is no project here, so no lock to compare with");
        };
        // The lock stands for the old specs, so `--specs` can only be the new ones.
        let other = self.against.as_ref().or(globals.specs.as_ref());
        // A folder compared with itself would always look unchanged.
        if other.is_some() || self.to.is_some() || project.locked_revision().is_some() {
            project.complete_lock()?;
        }
        let tree = match other {
            Some(other) => given(other)?.current()?,
            None => project.source()?.head()?,
        };
        let (specs, problems) = project.patch(Specs::open(&tree.path)?);
        let newer = Opened { specs, problems, revision: tree.revision };
        let gaps = self.gaps(Some(&project), &Target::ALL)?;
        let drift = drift::of_project(&project, &newer, &Question { patterns, to: self.to.as_ref(), gaps })?;
        report_unreadable(&newer.specs, true)?;
        Ok((drift, newer.specs))
    }

    fn of_trees(&self, globals: &Globals, patterns: &TypePatterns) -> Result<(Drift, Specs)> {
        let project = if globals.specs.is_none() { Project::find()? } else { None };
        let (old, new) = self.old_and_new(globals, project.as_ref())?;
        let trees = Trees::read(&old, &new, patterns);
        let names = trees.names();
        report_unreadable(&old, true)?;
        report_unreadable(&new, !names.is_empty())?;
        for (specs, _) in [&old, &new].into_iter().zip(trees.has_types()).filter(|(_, has_types)| !has_types) {
            require_types(specs)?;
        }
        if let Some(typed) = patterns.unmatched(&names).first() {
            return Err(no_such_type(&new, typed));
        }
        let changes = trees.changes(&self.gaps(project.as_ref(), &Target::ALL)?, &new);
        Ok((Drift { changes, ..Drift::default() }, new))
    }

    fn of_provider(&self, folder: &Path, globals: &Globals, patterns: &TypePatterns) -> Result<(Drift, Specs)> {
        let checkout = Checkout::open(folder)?.with_code();
        let project = if globals.specs.is_none() { Project::find()? } else { None };
        let (old, new) = self.old_and_new(globals, project.as_ref())?;
        let question = Question { patterns, to: self.to.as_ref(), gaps: self.gaps(None, &[Target::Azurerm])? };
        let drift = drift::of_provider(&checkout, &old, &new, &question);
        report_unreadable(&old, true)?;
        report_unreadable(&new, true)?;
        let drift = drift?;
        if !drift.changes.is_empty() && drift.changes.iter().all(|change| change.kind == Kind::VersionRemoved) {
            require_types(&new)?;
        }
        Ok((drift, new))
    }

    /// Both without patches.
    fn old_and_new(&self, globals: &Globals, project: Option<&Project>) -> Result<(Specs, Specs)> {
        let (source, locked) = match (&globals.specs, project) {
            (Some(source), _) => (given(source)?, None),
            (None, Some(project)) => (project.source()?, project.locked_revision()),
            (None, None) => bail!(help = "Give `--specs OLD --against NEW`.", "no specs to read"),
        };
        let new = match (&self.against, &source) {
            (Some(against), _) => given(against)?.current()?,
            (None, Source::Local(_)) if self.to.is_none() => {
                bail!(help = "Name the newer specs with `--against SOURCE`.", "there is nothing to compare with")
            }
            (None, _) => source.head()?,
        };
        Ok((Specs::open(&source.tree(locked)?.path)?, Specs::open(&new.path)?))
    }

    fn gaps(&self, project: Option<&Project>, default: &[Target]) -> Result<GapFilter> {
        let config = project.map(Project::config);
        let configured = config.map(|config| config.targets.configured()).filter(|targets| !targets.is_empty());
        let targets = self.target.map(|target| vec![target]).or(configured).unwrap_or_else(|| default.to_vec());
        Ok(GapFilter { targets, silences: config.map(silences).transpose()?.unwrap_or_default() })
    }
}

/// Reads all the specs, so it is for when none of the chosen types was found.
fn require_types(specs: &Specs) -> Result<()> {
    if specs.inventory(&TypePatterns::default(), |_| ()).names().next().is_none() {
        let help = "Name a folder, a file or a git URL with Azure's resource-manager specs.";
        bail!(help = help, "nothing was checked: {} has no spec of a resource type", specs.root().display());
    }
    Ok(())
}

fn given(source: &str) -> Result<Source> {
    Source::parse(source, Path::new(""))
}
