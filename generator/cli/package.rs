use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use miette::{Result, bail};

use super::globals::Globals;
use crate::project::package::{Build, Platform, Release, read_program};
use crate::project::{Project, Severity, VersionScope};
use crate::report;

/// Build the files of a provider release: archives, checksums, a registry manifest and a mirror
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  armsmith package                                       For this machine, into dist/
  armsmith package --target x86_64-unknown-linux-musl    For a Rust target that is installed
  armsmith package --binary darwin_arm64=./provider      With what another machine has built")]
pub struct Args {
    /// Build for this Rust target instead of this machine; may be repeated
    #[arg(long, value_name = "TRIPLE")]
    target: Vec<String>,

    /// Pack a provider that is built already; may be repeated
    #[arg(long, value_name = "OS_ARCH=FILE", value_parser = binary)]
    binary: Vec<(Platform, PathBuf)>,

    /// Build without optimisation, which is quicker
    #[arg(long)]
    debug: bool,

    /// Where the files go [default: dist, in the project]
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
}

fn binary(text: &str) -> Result<(Platform, PathBuf), String> {
    let (platform, file) = text.split_once('=').ok_or("give a platform and a file, as in linux_amd64=FILE")?;
    Ok((platform.parse()?, file.into()))
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let project = Project::open_to_change()?;
        let Some(target) = &project.config().targets.rust else { bail!("the project has no `rust` target to package") };
        require_current(&project, globals)?;

        let mut programs = BTreeMap::new();
        let mut keep = |platform, path: &PathBuf| match programs.insert(platform, read_program(platform, path)?) {
            Some(_) => bail!(help = "A release has one archive for each.", "{platform} is given twice"),
            None => Ok(()),
        };
        self.binary.iter().try_for_each(|(platform, path)| keep(*platform, path))?;
        let (workspace, binary) = (project.root.join(&target.output), target.binary());
        let build = Build { workspace: &workspace, binary: &binary, debug: self.debug };
        let host = (self.target.is_empty() && self.binary.is_empty()).then_some(None);
        for triple in self.target.iter().map(|triple| Some(triple.as_str())).chain(host) {
            let (platform, path) = build.run(triple)?;
            keep(platform, &path)?;
        }

        let folder = self.output.unwrap_or_else(|| project.root.join("dist"));
        let release = Release { target, folder: &folder };
        let lines = release.write(&programs)?.into_iter().map(|platform| match programs.contains_key(&platform) {
            true => format!("Packed {platform}.\n"),
            false => format!("Kept {platform} from an earlier run.\n"),
        });
        let (source, version, mirror) = (target.source(), target.version(), release.mirror());
        let summary =
            format!("{source} {version} is in {}, and its mirror in {}.\n", folder.display(), mirror.display());
        report::print(&lines.chain([summary]).collect::<String>())?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A release of stale code would not be what the configuration says.
fn require_current(project: &Project, globals: &Globals) -> Result<()> {
    let result = project.regenerate(&project.specs(globals.specs.as_deref())?, VersionScope::Pinned)?;
    if let Some(problem) = result.problems.iter().find(|problem| problem.severity >= Severity::Failed) {
        return Err(problem.report(&project.file));
    }
    if let Some(change) = result.files.iter().chain(&result.history).next() {
        bail!(help = "Run `armsmith regen`.", "{} is out of date", change.path.display());
    }
    Ok(())
}
