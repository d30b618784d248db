//! The files of a spec source: their names, and the boundary that no read crosses.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use relative_path::{RelativePath, RelativePathBuf};
use rustc_hash::FxHashSet;

use super::document::Unreadable;
use super::limits;

pub const OUTSIDE: &str = "it lies outside the spec source";

#[derive(Debug, Clone, Default)]
pub struct Tree {
    /// What file names are relative to.
    pub root: PathBuf,
    /// The root; or, when that is a part of a checkout, the checkout's folder of specs.
    boundary: PathBuf,
    root_in_boundary: RelativePathBuf,
    /// Folders whose links are known to lead to a place inside the boundary.
    enclosed: Arc<Mutex<FxHashSet<PathBuf>>>,
    /// Texts that stand in for files.
    pub overlay: BTreeMap<String, String>,
}

impl Tree {
    /// `root` must be canonical.
    pub fn new(root: PathBuf) -> Self {
        let holds_common_types = |folder: &&Path| folder.join("common-types/resource-management").is_dir();
        let checkout = root.ancestors().find(holds_common_types).filter(|_| !root.join("specification").is_dir());
        let boundary = checkout.unwrap_or(&root).to_owned();
        let root_in_boundary = name_within(&boundary, &root);
        Self { root, boundary, root_in_boundary, ..Self::default() }
    }

    pub fn name_of(&self, path: &Path) -> String {
        name_within(&self.root, path).into_string()
    }

    /// The name of the file that `from` means by `reference`.
    pub fn resolve(&self, from: &str, reference: &str) -> Result<String, &'static str> {
        // Most references are to an example just below, which needs no normalising.
        let below = reference.strip_prefix("./").unwrap_or(reference);
        let is_plain = |part: &[u8]| !matches!(part, b"" | b"." | b"..");
        if memchr::memchr2(b':', b'\\', below.as_bytes()).is_none()
            && below.as_bytes().split(|byte| *byte == b'/').all(is_plain)
        {
            return Ok([from.rfind('/').map_or("", |slash| &from[..=slash]), below].concat());
        }
        let reference = reference.replace('\\', "/");
        if reference.starts_with("//") || reference.contains("://") {
            return Err("it is a URL, and specs are never read from the network");
        }
        if reference.starts_with('/') || reference.contains(':') {
            return Err(OUTSIDE);
        }
        let folder = RelativePath::new(from).parent().unwrap_or(RelativePath::new(""));
        let target = self.root_in_boundary.join(folder).join(reference).normalize();
        if target.starts_with("..") {
            return Err(OUTSIDE);
        }
        Ok(self.root_in_boundary.relative(target).into_string())
    }

    /// Reads a file that a spec names, which may be anywhere.
    pub fn read_named(&self, file: &str) -> Result<String, Unreadable> {
        if !self.overlay.contains_key(file) && !self.is_plain_file_inside(&self.root.join(file)) {
            let path = self.root.join(file).canonicalize().map_err(|error| io_failure(file, &error))?;
            if !self.encloses(&path) {
                return Err(Unreadable::new(file, OUTSIDE));
            }
            if !path.is_file() {
                return Err(Unreadable::new(file, "it is not a file"));
            }
        }
        decode(file, self.read_listed(file)?)
    }

    pub fn read_json(&self, file: &str) -> Result<serde_json::Value, Unreadable> {
        let text = self.read_named(file)?;
        serde_json::from_str(&text).map_err(|error| match text.trim_start() {
            "" => Unreadable::new(file, "it is empty"),
            text if text.starts_with("version https://git-lfs") => {
                Unreadable::new(file, "it is a Git LFS pointer; run `git lfs pull`")
            }
            _ => Unreadable::invalid_json(file, &text, &error),
        })
    }

    /// Reads a regular file that is known to lie inside the source. Checking its UTF-8 is left to the parser.
    pub fn read_listed(&self, file: &str) -> Result<Vec<u8>, Unreadable> {
        let mut bytes = match self.overlay.get(file) {
            Some(text) => text.clone().into_bytes(),
            None => read_bytes(&self.root.join(file)).map_err(|error| io_failure(file, &error))?,
        };
        match bytes[..] {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, _, ..] | [_, 0, ..] => {
                return Err(Unreadable::new(file, "it is UTF-16; save it as UTF-8"));
            }
            [0xef, 0xbb, 0xbf, ..] => drop(bytes.drain(..3)),
            _ => {}
        }
        Ok(bytes)
    }

    /// Resolving a path takes a system call for each of its parts, so it is done once for a folder's many examples.
    fn is_plain_file_inside(&self, path: &Path) -> bool {
        let Some(folder) = path.parent() else { return false };
        let enclosed = || self.enclosed.lock().unwrap_or_else(PoisonError::into_inner);
        if !enclosed().contains(folder) {
            if !folder.canonicalize().is_ok_and(|folder| self.encloses(&folder)) {
                return false;
            }
            enclosed().insert(folder.to_owned());
        }
        path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
    }

    /// `path` must be canonical.
    pub fn encloses(&self, path: &Path) -> bool {
        path.starts_with(&self.boundary)
    }
}

fn name_within(folder: &Path, path: &Path) -> RelativePathBuf {
    let inner = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
    inner.replace(std::path::MAIN_SEPARATOR, "/").into()
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > limits::FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20)));
    }
    // The parser pads its text, which would otherwise copy it.
    let mut bytes = Vec::with_capacity(length as usize + simd_json::INPUT_PADDING);
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn decode(file: &str, bytes: Vec<u8>) -> Result<String, Unreadable> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|byte| **byte == b'\n').count();
        Unreadable { line: Some(line), ..Unreadable::new(file, "it is not valid UTF-8; save it as UTF-8") }
    })
}

fn io_failure(file: &str, error: &io::Error) -> Unreadable {
    match error.kind() {
        io::ErrorKind::NotFound => Unreadable::new(file, "there is no such file"),
        _ => Unreadable::new(file, error.to_string()),
    }
}
