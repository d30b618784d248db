//! A project on disk: its configuration, its lock and its generated files.

mod actions;
mod add;
mod changes;
pub mod config;
pub mod drift;
mod fixes;
mod history;
mod init;
pub mod lock;
mod news;
pub mod package;
mod patches;
mod planning;
mod problem;
pub mod recordings;
mod regen;
mod relocation;
pub mod source;
pub mod survey;
mod targets;
mod unread;
pub mod verify;

use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, Result, WrapErr, miette};

pub use self::add::{Added, DataPlanes, GoTarget, KnownItem, WantedItem};
pub use self::changes::Change;
use self::config::{Config, ConfigFile, Setting};
pub use self::init::{start, write_new};
use self::lock::Lock;
pub use self::planning::{Planned, plan_item, plan_resource};
pub use self::problem::{Problem, Severity};
pub use self::regen::{Regeneration, VersionScope};
use self::source::{Source, Tree};
use crate::files::exclusive;
use crate::files::text::Text;
use crate::knowledge::Knowledge;
use crate::knowledge::facts::{self, Fact};
use crate::spec::read::Specs;

pub struct Project {
    /// From the working directory, so that no message holds an absolute path. It may be empty.
    pub root: PathBuf,
    pub file: ConfigFile,
    pub knowledge: Knowledge,
    /// Empty before the first `regen`.
    pub lock: Lock,
    lock_text: Option<Text>,
    _exclusive: Option<exclusive::Guard>,
}

/// A project's specs, with its patches applied.
pub struct Opened {
    pub specs: Specs,
    /// The commit, for a git source.
    pub revision: Option<String>,
    /// The patches that do nothing.
    pub problems: Vec<Problem>,
}

impl Project {
    /// The project in the working directory or the nearest folder above it, if there is one.
    pub fn find() -> Result<Option<Self>> {
        find_root()?.map(|root| Self::load(root, None)).transpose()
    }

    pub fn open() -> Result<Self> {
        Self::find()?.ok_or_else(no_project)
    }

    /// Waits for any other run that is changing the project, and keeps them out until it is dropped.
    pub fn open_to_change() -> Result<Self> {
        let root = find_root()?.ok_or_else(no_project)?;
        let guard = exclusive::Guard::wait(&root)?;
        Self::load(root, Some(guard))
    }

    fn load(root: PathBuf, guard: Option<exclusive::Guard>) -> Result<Self> {
        let (config_path, lock_path) = (root.join(config::FILE_NAME), root.join(lock::FILE_NAME));
        let file = ConfigFile::parse(&config_path, Text::read(&config_path)?.ok_or_else(no_project)?)?;
        let lock_text = Text::read(&lock_path)?;
        let lock = lock_text.as_ref().map(|text| Lock::parse(&lock_path, &text.plain)).transpose()?.unwrap_or_default();
        let knowledge = Knowledge::new(read_facts(&root, &file)?, &file.config.resources);
        Ok(Self { root, file, knowledge, lock, lock_text, _exclusive: guard })
    }

    pub fn config(&self) -> &Config {
        &self.file.config
    }

    pub fn source(&self) -> Result<Source> {
        let source = Source::parse(&self.config().specs.source, &self.root)?;
        if let Source::Local(path) = &source
            && !path.exists()
        {
            let message = format!("the spec source `{}` does not exist", self.config().specs.source);
            let help =
                "A source is a folder, a file, or a git URL with an optional #REVISION. A path starts at the project.";
            return Err(self.file.diagnostic(
                &Setting::new(&["specs", "source"]),
                miette::Severity::Error,
                &message,
                help,
            ));
        }
        Ok(source)
    }

    /// The commit in the lock, unless the source has been changed since.
    pub fn locked_revision(&self) -> Option<&str> {
        self.lock.revision.as_deref().filter(|_| self.lock.source.as_ref() == Some(&self.config().specs.source))
    }

    /// The locked specs; or those of `other`, a source given on the command line.
    pub fn specs(&self, other: Option<&str>) -> Result<Opened> {
        let Tree { path, revision } = match other {
            Some(other) => Source::parse(other, Path::new(""))?.tree(None)?,
            None => self.source()?.tree(self.locked_revision())?,
        };
        let (specs, problems) = self.patch(Specs::open(&path)?);
        let revision = if other.is_some() { self.locked_revision().map(str::to_owned) } else { revision };
        Ok(Opened { specs, revision, problems })
    }

    /// Locks another commit of the source, and leaves the rest of the lock to `regen`.
    pub fn lock_revision(&self, revision: &str) -> Result<()> {
        let source = Some(self.config().specs.source.clone());
        let lock = Lock { source, revision: Some(revision.to_owned()), ..self.lock.clone() };
        self.lock_change(&lock)?.iter().try_for_each(Change::apply)
    }

    fn lock_change(&self, lock: &Lock) -> Result<Option<Change>> {
        if self.lock_text.is_some() && *lock == self.lock {
            return Ok(None);
        }
        Ok(Some(Change {
            path: self.root.join(lock::FILE_NAME),
            old: self.lock_text.clone(),
            new: Some(lock.to_text()?),
        }))
    }

    pub fn absolute_root(&self) -> Result<PathBuf> {
        Path::new(".").join(&self.root).canonicalize().into_diagnostic().wrap_err("cannot find the project's folder")
    }
}

fn read_facts(root: &Path, config: &ConfigFile) -> Result<Vec<Vec<Fact>>> {
    let files = config.config.facts.iter().map(|name| {
        let path = root.join(name);
        let text = Text::read(&path)?.ok_or_else(|| {
            let help = "A path starts at the project. `armsmith learn` writes such a file.";
            config.diagnostic(
                &Setting::new(&["facts", name]),
                miette::Severity::Error,
                &format!("the facts file `{name}` does not exist"),
                help,
            )
        })?;
        facts::read(&path.display().to_string(), &text.plain)
    });
    files.collect()
}

fn find_root() -> Result<Option<PathBuf>> {
    let here = std::env::current_dir().into_diagnostic().wrap_err("cannot find the working directory")?;
    let levels = here.ancestors().position(|folder| folder.join(config::FILE_NAME).exists());
    Ok(levels.map(|levels| std::iter::repeat_n("..", levels).collect()))
}

fn no_project() -> miette::Report {
    miette!(
        help = "Start a project with `armsmith init`, or name its folder with `-C DIR`.",
        "there is no {} in this folder or any above it",
        config::FILE_NAME
    )
}
