//! Recorded traffic with Resource Manager, as the lives of single resources.

mod cassette;
mod episodes;
mod learn;
mod life;
mod step;
mod values;
mod writes;

use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, Result, WrapErr, bail};
use rayon::prelude::*;
use serde::Deserialize;
use walkdir::WalkDir;

pub use self::learn::learn;
pub use self::life::{Life, MadeUp, Refused, Turn, not_found};
use self::step::{Role, Step};
pub use self::values::{holds, is_blank, member, plain};
use crate::plan::gaps::{Exchange, Traffic};
use crate::spec::model::{ApiVersion, TypeName};

/// The requests for one resource, from its first on.
#[derive(Debug, Deserialize)]
pub struct Episode {
    pub id: String,
    #[serde(rename = "type")]
    pub type_name: TypeName,
    pub api_version: ApiVersion,
    pub steps: Vec<Step>,
}

impl Episode {
    /// The path of the resource's URL.
    pub fn path(&self) -> Option<&str> {
        self.steps.iter().find(|step| step.role == Role::Resource).map(Step::path)
    }

    /// The same traffic, as if it had been in another subscription.
    pub fn in_subscription(&self, other: &str) -> Self {
        let own = self.path().and_then(|path| path.strip_prefix("/subscriptions/")?.split('/').next());
        let moved = own.filter(|own| *own != other).and_then(|own| {
            let text = serde_json::to_string(&self.steps).ok()?;
            let text = text.replace(&format!("/subscriptions/{own}/"), &format!("/subscriptions/{other}/"));
            serde_json::from_str(&text).ok()
        });
        let (id, type_name, api_version) = (self.id.clone(), self.type_name.clone(), self.api_version.clone());
        Self { id, type_name, api_version, steps: moved.unwrap_or_else(|| self.steps.clone()) }
    }
}

/// The reads that succeeded, and the writes that did not fail later.
pub fn traffic(episodes: &[Episode]) -> Traffic {
    let mut traffic = Traffic::new();
    for episode in episodes {
        let runs = episode.steps.chunk_by(|_, next| !next.is_write()).filter(|run| life::refusal(run).is_none());
        let accepted = runs.flatten().filter(|step| step.role == Role::Resource && step.status < 300).cloned();
        let exchanges = accepted.map(|Step { method, status, request, reply, .. }| Exchange {
            episode: episode.id.clone(),
            method,
            status,
            request,
            reply,
        });
        traffic.entry((episode.type_name.clone(), episode.api_version.clone())).or_default().extend(exchanges);
    }
    traffic
}

/// The episodes of a file, or of the recordings anywhere in a folder.
pub fn read(path: &Path) -> Result<Vec<Episode>> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>();
    let entries = entries.into_diagnostic().wrap_err_with(|| format!("cannot read {}", path.display()))?;
    let files: Vec<PathBuf> =
        entries.into_iter().map(walkdir::DirEntry::into_path).filter(|file| file.is_file()).collect();
    let read = files.par_iter().map(|file| {
        // A cassette is cited by its place in the folder, so that no fact has a path of this machine.
        let name = file.strip_prefix(if file == path { path.parent().unwrap_or(path) } else { path }).unwrap_or(file);
        let name = name.to_string_lossy().replace('\\', "/");
        let episodes = match name.rsplit_once('.') {
            Some((_, "jsonl")) => episodes::read(file),
            Some((stem, "xz")) if stem.ends_with(".jsonl") => episodes::read_compressed(file),
            Some((_, "yaml" | "yml")) => cassette::read(file, &name),
            _ => Ok(Vec::new()),
        };
        episodes.wrap_err_with(|| format!("cannot read {}", file.display()))
    });
    let episodes: Vec<Episode> = read.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    if episodes.is_empty() {
        bail!(
            help = "Give episodes (.jsonl or .jsonl.xz), vcrpy or go-vcr cassettes (.yaml), or a folder with either.",
            "{} has no recorded PUT of an Azure resource",
            path.display()
        );
    }
    Ok(episodes)
}
