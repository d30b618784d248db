use std::process::ExitCode;

use miette::{Result, miette};
use serde::Serialize;

use super::globals::{Globals, require_matches};
use crate::config::Target;
use crate::gaps::{self, Finding, Query, Versions};
use crate::model::TypePatterns;
use crate::report::{self, FullOutput, GateArgs, View};
use crate::survey;

/// Report what in the specs blocks or degrades support
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  armsmith gaps
  armsmith gaps Microsoft.Cdn/profiles --all-versions --specs azure-rest-api-specs
  armsmith gaps --fail-on blocking,degrading --baseline baseline.json
  armsmith gaps --draft-issue 3f1c9a0b5d7e2468")]
pub struct Args {
    /// Types, namespaces or globs [default: the project's resources, else every type]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,

    /// Check every version, instead of the pinned or the newest stable one
    #[arg(long)]
    all_versions: bool,

    /// Count only the gaps that concern this target [default: the project's targets, else all]
    #[arg(long, value_name = "TARGET")]
    target: Option<Target>,

    /// Print an issue about one finding, in Markdown, to file against the specs
    #[arg(long, value_name = "FINGERPRINT")]
    draft_issue: Option<String>,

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
        let specs = globals.open_specs()?;
        let query = Query {
            patterns: TypePatterns::parse(&self.patterns)?,
            versions: if self.all_versions || self.draft_issue.is_some() { Versions::All } else { Versions::Current },
            targets: self.target.map_or(Target::ALL.to_vec(), |target| vec![target]),
            configured: &[],
            silences: Vec::new(),
        };
        let (findings, releases) = query.run(&specs);
        require_matches(&specs, &query.patterns, &releases)?;
        if let Some(fingerprint) = &self.draft_issue {
            let finding = findings.iter().find(|finding| finding.fingerprint == *fingerprint);
            let finding = finding.ok_or_else(|| miette!("no gap has the fingerprint `{fingerprint}`"))?;
            report::print(&report::markdown(&gaps::draft_issue(finding, &specs)?))?;
            return Ok(ExitCode::SUCCESS);
        }
        let verdict = self.gate.judge(findings)?;
        self.output.write(&Report { gaps: &verdict.findings }, || {
            let view = gaps::view(&verdict.findings, &specs, &query.patterns, |level| self.output.shows_excerpt(level));
            let timelines = self.output.timelines(|| survey::timelines(&specs, &query.patterns));
            View { summary: verdict.summarise(view.summary), timelines, ..view }
        })?;
        Ok(verdict.exit_code())
    }
}
