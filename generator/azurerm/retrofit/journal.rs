//! Changes several files as one. What is to be written is first saved in a journal, from which the next run finishes
//! the write of one that was killed.

use std::fs;
use std::path::{Component, Path};

use miette::{IntoDiagnostic, Result, WrapErr, bail};
use serde::{Deserialize, Serialize};

use crate::files::atomic;
use crate::files::text::{Text, read_bytes};

const FILE: &str = ".armsmith-retrofit.json";

/// `None` stands for no file.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub path: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

pub fn write(root: &Path, entries: &[Entry]) -> Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    atomic::write(&root.join(FILE), &serde_json::to_vec(entries).into_diagnostic()?)?;
    for (done, entry) in entries.iter().enumerate() {
        if let Err(failure) = put(root, &entry.path, entry.new.as_deref()) {
            entries[..done].iter().try_for_each(|entry| put(root, &entry.path, entry.old.as_deref()))?;
            put(root, FILE, None)?;
            return Err(failure.wrap_err("the checkout is unchanged"));
        }
    }
    put(root, FILE, None)
}

/// Finishes a write that was cut short. A run that may not write fails instead, since it would read half a change.
pub fn recover(root: &Path, may_write: bool) -> Result<()> {
    let file = root.join(FILE);
    let Some(bytes) = read_bytes(&file)? else { return Ok(()) };
    let entries: Vec<Entry> =
        serde_json::from_slice(&bytes).into_diagnostic().wrap_err_with(|| format!("cannot read {}", file.display()))?;
    let give_up = format!("restore its files with git and delete {}", file.display());
    if !may_write {
        bail!(
            help = format!("Run again with `--write` to finish it, or {give_up}."),
            "an earlier `--write` was cut short"
        );
    }
    for Entry { path, old, new } in &entries {
        if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            bail!("{} names {path}, which is outside the checkout", file.display());
        }
        let now = Text::read(&root.join(path))?.map(|text| text.restyle(&text.plain));
        if now != *old && now != *new {
            bail!(
                help = format!("To go on, {give_up}."),
                "an earlier `--write` was cut short, and {path} has changed since"
            );
        }
    }
    for entry in &entries {
        atomic::remove_drafts(&root.join(super::folder_of(&entry.path)));
        put(root, &entry.path, entry.new.as_deref())?;
    }
    anstream::eprintln!("Finished an earlier `--write` that was cut short");
    put(root, FILE, None)
}

fn put(root: &Path, path: &str, text: Option<&str>) -> Result<()> {
    let file = root.join(path);
    match text {
        Some(text) => atomic::write(&file, text.as_bytes()),
        None if !file.exists() => Ok(()),
        None => fs::remove_file(&file).into_diagnostic().wrap_err_with(|| format!("cannot remove {}", file.display())),
    }
}
