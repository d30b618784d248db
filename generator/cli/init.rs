use std::path::{Path, PathBuf};
use std::process::ExitCode;

use miette::{IntoDiagnostic, Result, bail};

use super::globals::Globals;
use crate::files::text::Text;
use crate::project;
use crate::project::config::{self, ConfigFile};
use crate::project::source::Source;
use crate::report;

const CHECKS: &str = include_str!("../../templates/ci/github.yml");
const RELEASE: &str = include_str!("../../templates/ci/release.yml");

/// Start a project: on the built-in samples, or on the specs of --specs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  armsmith init my-provider                                  The samples, with all their resources
  armsmith init --specs ../azure-rest-api-specs --name az    No resources yet; see `armsmith add`
  armsmith init --ci github                                  Also, or in a project only, workflows")]
pub struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    dir: PathBuf,

    /// The provider's name, which its resources start with
    #[arg(long, value_name = "PROVIDER", default_value = "arm", value_parser = provider_name)]
    name: String,

    /// Write workflows: `regen --check` on pull requests, `drift` every night, and a release on a tag
    #[arg(long, value_name = "SYSTEM")]
    ci: Option<CiSystem>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CiSystem {
    Github,
}

fn provider_name(text: &str) -> Result<String, &'static str> {
    config::is_provider_name(text).then(|| text.to_owned()).ok_or(config::PROVIDER_NAME_RULE)
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let only_workflow = self.ci.is_some() && globals.specs.is_none() && self.dir.join(config::FILE_NAME).exists();
        if !only_workflow {
            let source = globals.specs.as_deref().map(|source| self.source_from_project(source)).transpose()?;
            project::start(&self.dir, source.as_deref(), &self.name)?;
            let next = if source.is_some() { "`armsmith add TYPE`, then `armsmith regen`" } else { "`armsmith regen`" };
            report::print(&format!("Wrote {}. Next, in its folder: {next}.\n", config::FILE_NAME))?;
        }
        if let Some(CiSystem::Github) = self.ci {
            self.write_workflows()?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// One that is there has its user's settings, and stays.
    fn write_workflows(&self) -> Result<()> {
        let path = self.dir.join(config::FILE_NAME);
        let file = Text::read(&path)?.map(|text| ConfigFile::parse(&path, text)).transpose()?;
        let release = file.and_then(|file| file.config.targets.rust).map(|rust| {
            let workspace = serde_json::Value::from(rust.output.to_string_lossy().replace('\\', "/"));
            ("release", RELEASE.replace("\"generated\"", &workspace.to_string()))
        });
        for (name, text) in [("armsmith", CHECKS.to_owned())].into_iter().chain(release) {
            let workflow = format!(".github/workflows/{name}.yml");
            if self.dir.join(&workflow).exists() {
                report::print(&format!("Kept {workflow}. Delete it to have it written again.\n"))?;
                continue;
            }
            project::write_new(&self.dir.join(&workflow), text.as_bytes())?;
            let needs = "At its top, set ARMSMITH_GIT and ARMSMITH_REV, from which it installs armsmith.";
            report::print(&format!("Wrote {workflow}. {needs}\n"))?;
        }
        Ok(())
    }

    /// A relative path is typed from the working directory, but read from the project's folder.
    fn source_from_project(&self, typed: &str) -> Result<String> {
        if matches!(Source::parse(typed, Path::new(""))?, Source::Local(path) if !path.exists()) {
            bail!(help = "Give a folder, a file, or a git URL.", "the spec source `{typed}` does not exist");
        }
        let location = typed.rsplit_once('#').filter(|_| !Path::new(typed).exists()).map_or(typed, |(path, _)| path);
        if Path::new(location).is_absolute() || !Path::new(location).exists() || self.dir == Path::new(".") {
            return Ok(typed.to_owned());
        }
        std::fs::create_dir_all(&self.dir).into_diagnostic()?;
        let [specs, project] = [Path::new(location), &self.dir].map(|path| path.canonicalize().into_diagnostic());
        let specs = specs?;
        let relative = Path::new(".").join(pathdiff::diff_paths(&specs, project?).unwrap_or(specs));
        let relative = relative.to_string_lossy().replace('\\', "/");
        let short = relative.strip_prefix("./").filter(|rest| !rest.is_empty()).unwrap_or(&relative);
        Ok([short, &typed[location.len()..]].concat())
    }
}
