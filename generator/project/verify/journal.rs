//! The results so far, kept on disk so that a run can be resumed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, Result, WrapErr, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Options;

const FORMAT_VERSION: u32 = 1;

/// The result of one case.
pub trait Entry: Clone + Serialize + DeserializeOwned {
    /// The journal's name, in the workspace's `target`.
    const FILE: &str;

    /// What tells the case from the others.
    fn key(&self) -> String;
}

#[derive(Serialize, Deserialize)]
struct Stored<V> {
    format_version: u32,
    verdicts: Vec<V>,
}

pub struct Journal<V> {
    path: PathBuf,
    verdicts: BTreeMap<String, V>,
}

impl<V: Entry> Journal<V> {
    pub fn open(options: &Options) -> Result<Self> {
        let folder = options.workspace.join("target");
        let mut journal = Self { path: folder.join(V::FILE), verdicts: BTreeMap::new() };
        let earlier = if options.resume && journal.path.exists() { read(&journal.path)? } else { Vec::new() };
        fs::create_dir_all(folder).into_diagnostic()?;
        journal.record(earlier)?;
        Ok(journal)
    }

    /// The result of the case that `blank` stands for.
    pub fn find(&self, blank: &V) -> Option<V> {
        self.verdicts.get(&blank.key()).cloned()
    }

    pub fn record(&mut self, verdicts: Vec<V>) -> Result<()> {
        self.verdicts.extend(verdicts.into_iter().map(|verdict| (verdict.key(), verdict)));
        let stored = Stored { format_version: FORMAT_VERSION, verdicts: self.verdicts.values().collect() };
        crate::files::atomic::write(&self.path, &serde_json::to_vec(&stored).into_diagnostic()?)
    }
}

fn read<V: Entry>(path: &Path) -> Result<Vec<V>> {
    let parse = |bytes: Vec<u8>| serde_json::from_slice::<Stored<V>>(&bytes).into_diagnostic();
    let stored = fs::read(path).into_diagnostic().and_then(parse);
    let stored = stored.wrap_err_with(|| format!("cannot resume from {}", path.display()))?;
    if stored.format_version != FORMAT_VERSION {
        bail!(help = "Run without `--resume`.", "{} is of another version of armsmith", path.display());
    }
    Ok(stored.verdicts)
}
