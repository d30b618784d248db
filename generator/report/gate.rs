//! What CI hears of and fails on: `--fail-on`, `--baseline` and `--write-baseline`.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use clap::builder::PossibleValuesParser;
use miette::{IntoDiagnostic, Result, WrapErr, bail, miette};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::count;
use super::output::pretty_json;
use crate::files::exclusive::Guard;

const BASELINE_VERSION: u64 = 1;

/// A finding that can fail a check or be accepted in a baseline.
pub trait Graded {
    /// The command's name, under which a baseline file keeps its findings.
    const REPORT: &'static str;
    /// What `--fail-on` accepts, besides `none`.
    const GRADES: &'static [&'static str];
    const FAIL_ON: &'static str;

    /// One of [`Self::GRADES`].
    fn grade(&self) -> &'static str;
    fn fingerprint(&self) -> &str;
    /// A line for whoever reviews the baseline file.
    fn describe(&self) -> String;
}

/// A short stable name for a finding. Give it what the finding means, never a line number.
pub fn fingerprint(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part.as_ref());
        hasher.update([0]);
    }
    hex::encode(&hasher.finalize()[..8])
}

#[derive(Args, Debug)]
pub struct GateArgs<T: Graded> {
    /// Exit with 1 if there is a finding of one of these kinds, separated by commas
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = T::FAIL_ON)]
    #[arg(value_parser = PossibleValuesParser::new(T::GRADES.iter().copied().chain(["none"])))]
    fail_on: Vec<String>,

    /// Leave out the findings that FILE accepts
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Accept the current findings: write them to FILE, or to the --baseline file, and exit with 0
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<Option<PathBuf>>,

    #[arg(skip)]
    finding: PhantomData<T>,
}

pub struct Verdict<T> {
    /// Those that the baseline does not accept, in their original order.
    pub findings: Vec<T>,
    accepted: usize,
    gone: usize,
    failed: bool,
}

impl<T: Graded> GateArgs<T> {
    /// Applies the baseline, writes it if asked, and decides the exit code.
    ///
    /// `scope` is the arguments that chose the findings. A run replaces only the entries that were written with the same.
    pub fn judge_within(&self, scope: &[String], mut findings: Vec<T>) -> Result<Verdict<T>> {
        let scope = scope.join(" ");
        let destination = self.destination()?;
        let _exclusive = destination.map(wait_for_folder).transpose()?;
        let mut baseline = match (destination, &self.baseline) {
            (Some(file), _) if file.metadata().map_or(true, |file| file.len() == 0) => Baseline::empty(),
            (Some(file), _) => Baseline::read(file)?,
            (None, Some(file)) => Baseline::read(file)?,
            (None, None) => Baseline::empty(),
        };
        let mut known = baseline.accepted.remove(T::REPORT).unwrap_or_default();
        if let Some(file) = destination {
            let current: HashMap<_, _> = findings.iter().map(|it| (it.fingerprint(), it.grade())).collect();
            let is_regraded = |entry: &Entry| current.get(&*entry.fingerprint).is_some_and(|now| *now != entry.grade);
            let others = known.iter().filter(|entry| entry.scope != scope && !is_regraded(entry));
            let mut entries: BTreeSet<Entry> = others.cloned().collect();
            let kept: HashSet<_> = entries.iter().map(|entry| entry.fingerprint.clone()).collect();
            let new = findings.iter().filter(|finding| !kept.contains(finding.fingerprint()));
            entries.extend(new.map(|finding| Entry::of(finding, &scope)));
            let accepted = count(entries.len(), "finding");
            baseline.accepted.insert(T::REPORT.to_owned(), entries);
            crate::files::atomic::write(file, pretty_json(&baseline)?.as_bytes())?;
            anstream::eprintln!("{} now accepts {accepted}", file.display());
        }
        if self.baseline.is_none() {
            known.clear();
        }

        let total = findings.len();
        let current: HashSet<_> = findings.iter().map(T::fingerprint).collect();
        let is_gone = |entry: &&Entry| entry.scope == scope && !current.contains(entry.fingerprint.as_str());
        let gone = known.iter().filter(is_gone).count();
        let known: HashSet<_> = known.iter().map(Entry::key).collect();
        findings.retain(|finding| !known.contains(&(finding.fingerprint(), finding.grade())));
        let fails = |finding: &T| self.fail_on.iter().any(|grade| grade == finding.grade());
        Ok(Verdict {
            accepted: total - findings.len(),
            gone,
            failed: destination.is_none() && findings.iter().any(fails),
            findings,
        })
    }

    fn destination(&self) -> Result<Option<&Path>> {
        match (&self.write_baseline, &self.baseline) {
            (None, _) => Ok(None),
            (Some(Some(written)), Some(read)) if written != read => bail!(
                help = "name the file once, and put patterns before `--write-baseline`",
                "`--baseline` names {} but `--write-baseline` names {}",
                read.display(),
                written.display()
            ),
            (Some(Some(file)), _) | (Some(None), Some(file)) => Ok(Some(file)),
            (Some(None), None) => {
                bail!(help = "use `--baseline FILE --write-baseline`", "`--write-baseline` needs a file")
            }
        }
    }
}

/// Another command may be writing its own list into the same file.
fn wait_for_folder(file: &Path) -> Result<Guard> {
    let file = file.canonicalize().or_else(|_| std::path::absolute(file)).into_diagnostic()?;
    let folder = file.parent().unwrap_or(&file);
    std::fs::create_dir_all(folder).into_diagnostic().wrap_err_with(|| format!("cannot write {}", file.display()))?;
    Guard::wait(folder)
}

impl<T> Verdict<T> {
    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(u8::from(self.failed))
    }

    /// `summary`, followed by what the baseline did.
    pub fn summarise(&self, mut summary: String) -> String {
        if self.accepted > 0 {
            summary += &format!(" The baseline accepts {} more.", self.accepted);
        }
        if self.gone > 0 {
            let gone = count(self.gone, "finding");
            summary += &format!(" No longer found: {gone} of the baseline.");
        }
        summary
    }
}

/// One file can serve several commands: each reads and replaces only its own list.
#[derive(Deserialize, Serialize)]
struct Baseline {
    format_version: u64,
    accepted: BTreeMap<String, BTreeSet<Entry>>,
}

#[derive(Clone, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    fingerprint: String,
    grade: String,
    #[serde(default)]
    about: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    scope: String,
}

impl Entry {
    fn of(finding: &impl Graded, scope: &str) -> Self {
        Self {
            fingerprint: finding.fingerprint().to_owned(),
            grade: finding.grade().to_owned(),
            about: finding.describe(),
            scope: scope.to_owned(),
        }
    }

    /// A finding whose grade has changed is news again.
    fn key(&self) -> (&str, &str) {
        (&self.fingerprint, &self.grade)
    }
}

impl Baseline {
    fn empty() -> Self {
        Self { format_version: BASELINE_VERSION, accepted: BTreeMap::new() }
    }

    fn read(file: &Path) -> Result<Self> {
        let name = file.display();
        let text = std::fs::read_to_string(file).map_err(|error| {
            miette!(help = "`--write-baseline` creates one", "cannot read the baseline {name}: {error}")
        })?;
        Self::parse(text.trim_start_matches('\u{feff}'))
            .wrap_err_with(|| format!("{name} is not a baseline that this armsmith can use"))
    }

    fn parse(text: &str) -> Result<Self> {
        let document: serde_json::Value = serde_json::from_str(text).into_diagnostic()?;
        match document["format_version"].as_u64() {
            Some(version) if version > BASELINE_VERSION => {
                bail!("its format_version is {version}, which needs a newer armsmith")
            }
            _ => serde_json::from_str(text).into_diagnostic(),
        }
    }
}
