use std::path::PathBuf;
use std::process::ExitCode;

use itertools::Itertools;
use miette::{Result, bail, miette};
use serde::Serialize;

use super::globals::{Globals, require_matches};
use crate::knowledge::Knowledge;
use crate::plan::gaps::Target;
use crate::plan::gaps::{self, Finding, Query, Versions};
use crate::project::config::{Setting, silences};
use crate::project::{Project, Severity, recordings, survey};
use crate::report::{self, FullOutput, GateArgs, View, count};
use crate::spec::model::{Inventory, TypePatterns};
use crate::spec::read::Specs;

/// Report what in the specs blocks or degrades support
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  armsmith gaps
  armsmith gaps Microsoft.Cdn/profiles --all-versions --specs azure-rest-api-specs
  armsmith gaps --fail-on blocking,degrading --baseline baseline.json
  armsmith gaps --recordings cassettes
  armsmith gaps --draft-issue 3f1c9a0b5d7e2468")]
pub struct Args {
    /// Types, namespaces or globs [default: the project's resources, else the recorded types, else every type]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,

    /// Check every version, instead of the pinned or the newest stable one
    #[arg(long)]
    all_versions: bool,

    /// Also report where this traffic contradicts the specs: episodes, vcrpy or go-vcr cassettes, or a folder of them
    #[arg(long, value_name = "PATH")]
    recordings: Option<PathBuf>,

    /// Count only the gaps that concern this target [default: the project's targets, else all]
    #[arg(long, value_name = "TARGET")]
    target: Option<Target>,

    /// Print an issue about one finding, in Markdown, to file against the specs
    #[arg(long, value_name = "FINGERPRINT", conflicts_with_all = ["apply_fix", "format", "output", "baseline", "write_baseline"])]
    draft_issue: Option<String>,

    /// Add one finding's patch to armsmith.toml
    #[arg(long, value_name = "FINGERPRINT", conflicts_with_all = ["format", "output", "baseline", "write_baseline"])]
    apply_fix: Option<String>,

    #[command(flatten)]
    gate: GateArgs<Finding>,

    #[command(flatten)]
    output: FullOutput,
}

#[derive(Serialize)]
struct Report<'a> {
    gaps: &'a [Finding],
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        if let Some(fingerprint) = &self.apply_fix {
            return self.apply_fix(fingerprint, globals).map(|()| ExitCode::SUCCESS);
        }
        let project = Project::find()?;
        let specs = match &project {
            Some(project) => patched_specs(project, globals)?,
            None => globals.open_specs()?,
        };
        let query = self.query(project.as_ref())?;
        if let Some(fingerprint) = &self.draft_issue {
            let finding = self.find(fingerprint, query, &specs)?;
            report::print(&report::markdown(&gaps::draft_issue(&finding, &specs)?))?;
            return Ok(ExitCode::SUCCESS);
        }
        if project.is_some() && query.patterns.is_empty() {
            bail!(
                help = "`armsmith add TYPE` adds one; `armsmith gaps '*'` checks every type.",
                "the project has no resources"
            );
        }
        let (findings, releases) = query.run(&specs);
        require_matches(&specs, &query.patterns, &releases)?;
        project.iter().try_for_each(|project| require_pins(project, &specs, &query.patterns, &releases))?;
        let verdict = self.gate.judge_within(&self.scope(), findings)?;
        self.output.write(&Report { gaps: &verdict.findings }, || {
            let view = gaps::view(&verdict.findings, &specs, &query.patterns, |level| self.output.shows_excerpt(level));
            let timelines = self.output.timelines(|| survey::timelines(&specs, &query.patterns));
            View { summary: verdict.summarise(view.summary), timelines, ..view }
        })?;
        Ok(verdict.exit_code())
    }

    /// What sets this run's findings apart from those of plain `gaps`.
    fn scope(&self) -> Vec<String> {
        let patterns = self.patterns.iter().map(|pattern| pattern.to_lowercase()).sorted();
        let versions = self.all_versions.then(|| "--all-versions".to_owned());
        let recordings = self.recordings.is_some().then(|| "--recordings".to_owned());
        patterns
            .chain(versions)
            .chain(recordings)
            .chain(self.target.map(|target| format!("--target {target}")))
            .collect()
    }

    fn query(&self, project: Option<&Project>) -> Result<Query> {
        let config = project.map(Project::config);
        let configured = config.map_or(&[][..], |config| &config.resources);
        let episodes = self.recordings.as_deref().map(recordings::read).transpose()?.unwrap_or_default();
        let patterns = match (&self.patterns[..], project) {
            ([], Some(_)) => TypePatterns::of_types(configured.iter().map(|resource| resource.type_name.clone())),
            ([], None) => TypePatterns::of_types(episodes.iter().map(|episode| episode.type_name.clone())),
            (patterns, _) => TypePatterns::parse(patterns)?,
        };
        let targets =
            self.target.map(|target| vec![target]).or_else(|| config.map(|config| config.targets.configured()));
        Ok(Query {
            patterns,
            versions: if self.all_versions { Versions::All } else { Versions::Current },
            targets: targets.filter(|targets| !targets.is_empty()).unwrap_or(Target::ALL.to_vec()),
            knowledge: project.map_or_else(Knowledge::built_in, |project| project.knowledge.clone()),
            silences: config.map(silences).transpose()?.unwrap_or_default(),
            traffic: recordings::traffic(&episodes),
        })
    }

    /// A fingerprint may come from any report, so it is looked for in every version and for every target.
    fn find(&self, fingerprint: &str, query: Query, specs: &Specs) -> Result<Finding> {
        let query = Query { versions: Versions::All, targets: Target::ALL.to_vec(), silences: Vec::new(), ..query };
        let search = |query: &Query| query.run(specs).0.into_iter().find(|finding| finding.fingerprint == fingerprint);
        let can_widen = self.patterns.is_empty() && !query.patterns.is_empty();
        let found = search(&query)
            .or_else(|| can_widen.then(|| search(&Query { patterns: TypePatterns::default(), ..query }))?);
        let help = "Copy it from the output of `armsmith gaps`. A gap that a patch has closed is no longer listed, and \
            one from traffic needs its `--recordings`.";
        found.ok_or_else(|| miette!(help = help, "no gap has the fingerprint `{}`", report::one_line(fingerprint)))
    }

    fn apply_fix(&self, fingerprint: &str, globals: &Globals) -> Result<()> {
        let project = Project::open_to_change()?;
        if project.config().patches.iter().any(|patch| patch.fixes.as_deref() == Some(fingerprint)) {
            return report::print(&format!("armsmith.toml already has a patch for {fingerprint}.\n"));
        }
        let finding = self.find(fingerprint, self.query(Some(&project))?, &patched_specs(&project, globals)?)?;
        if finding.patch.is_empty() {
            bail!(help = report::one_line(&finding.fix), "this `{}` gap has no mechanical fix", finding.rule);
        }
        project.add_fix(&finding)?;
        let added = count(finding.patch.len(), "patch table");
        report::print(&format!("Added {added} to armsmith.toml. Run `armsmith regen` to use it.\n"))
    }
}

/// Fails if a chosen resource could not be checked as it is configured.
fn require_pins<T>(project: &Project, specs: &Specs, patterns: &TypePatterns, found: &Inventory<T>) -> Result<()> {
    let problems = project.plan(specs).1;
    let resources = project.config().resources.iter().enumerate();
    let chosen = resources.filter(|(_, resource)| patterns.matches(&resource.type_name));
    let unchecked = chosen.filter_map(|(index, resource)| {
        let is_absent = found.get(&resource.type_name, &resource.api_version).is_none();
        let setting = Setting::entry("resource", index);
        let mut own = problems.iter().filter(|problem| problem.setting.0.starts_with(&setting.0));
        own.find(|problem| is_absent || problem.severity == Severity::Unread)
    });
    let unchecked = unchecked.collect_vec();
    for problem in &unchecked {
        anstream::eprintln!("{:?}", problem.report(&project.file));
    }
    if !unchecked.is_empty() {
        bail!("{} could not be checked", count(unchecked.len(), "resource"));
    }
    Ok(())
}

/// Warns of the patches that do nothing.
fn patched_specs(project: &Project, globals: &Globals) -> Result<Specs> {
    let opened = project.specs(globals.specs.as_deref())?;
    for problem in &opened.problems {
        anstream::eprintln!("{:?}", problem.report(&project.file));
    }
    Ok(opened.specs)
}
