//! Keeps two runs from changing a folder's files at once. The system lets go when a run ends, however it ends.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use miette::{IntoDiagnostic, Result, WrapErr};

pub struct Guard {
    _locked: File,
}

impl Guard {
    /// For a run that writes.
    pub fn wait(root: &Path) -> Result<Self> {
        Self::take(root, File::try_lock, File::lock)
    }

    /// For a run that only reads, and so waits only for one that writes.
    pub fn wait_to_read(root: &Path) -> Result<Self> {
        Self::take(root, File::try_lock_shared, File::lock_shared)
    }

    fn take(
        root: &Path,
        try_lock: fn(&File) -> Result<(), TryLockError>,
        lock: fn(&File) -> io::Result<()>,
    ) -> Result<Self> {
        let folder = Path::new(".").join(root);
        let locked = open(&folder).and_then(|file| {
            match try_lock(&file) {
                Err(TryLockError::WouldBlock) => {
                    anstream::eprintln!("Waiting for another armsmith to finish with this folder");
                    lock(&file)?;
                }
                other => other?,
            }
            Ok(file)
        });
        Ok(Self { _locked: locked.into_diagnostic().wrap_err_with(|| format!("cannot lock {}", folder.display()))? })
    }
}

/// Files are replaced rather than rewritten, so a lock on one of them would not hold.
#[cfg(unix)]
fn open(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

#[cfg(not(unix))]
fn open(folder: &Path) -> io::Result<File> {
    File::options().create(true).truncate(false).write(true).open(folder.join(".armsmith.busy"))
}
