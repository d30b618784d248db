//! Finds the folders whose files make up one API version.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::document::Unreadable;
use super::tree::Tree;

#[derive(Debug, Clone)]
pub struct Folder {
    /// Relative to the source.
    pub name: String,
    /// The folder's own name, which in Azure's layout is its version.
    pub label: String,
    pub in_preview: bool,
    /// `None` for a version folder, which is listed only if it is read.
    files: Option<Vec<String>>,
}

impl Folder {
    pub fn of_files(tree: &Tree, path: &Path, files: Vec<String>) -> Self {
        Self { files: Some(files), ..Self::of_version(tree, path) }
    }

    fn of_version(tree: &Tree, path: &Path) -> Self {
        let label = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { name: tree.name_of(path), label, in_preview: parent_is(path, "preview"), files: None }
    }

    pub fn is_data_plane(&self) -> bool {
        self.name.split('/').any(|part| part == "data-plane")
    }

    /// The files that may be specs, sorted.
    pub fn files(&self, tree: &Tree, failures: &mut Vec<Unreadable>) -> Vec<String> {
        if let Some(files) = &self.files {
            return files.clone();
        }
        let mut files = Vec::new();
        walk(tree, &tree.root.join(&self.name), failures, |path| files.push(tree.name_of(path)), |_| true);
        files.sort();
        files
    }
}

/// Every version folder, and every other folder with files that may be specs, sorted.
pub fn discover(tree: &Tree, failures: &mut Vec<Unreadable>) -> Vec<Folder> {
    let mut folders = Vec::new();
    let mut loose: BTreeMap<_, Vec<String>> = BTreeMap::new();
    let on_file = |path: &Path| {
        loose.entry(path.parent().unwrap_or(path).to_owned()).or_default().push(tree.name_of(path));
    };
    walk(tree, &tree.root, failures, on_file, |path| {
        let is_version = parent_is(path, "stable") || parent_is(path, "preview");
        if is_version {
            folders.push(Folder::of_version(tree, path));
        }
        !is_version
    });
    for (path, mut files) in loose {
        files.sort();
        folders.push(Folder::of_files(tree, &path, files));
    }
    folders.sort_by(|a, b| a.name.cmp(&b.name));
    folders
}

/// Links to folders are not followed: what they lead to is found under its real name, and can't loop.
fn walk(
    tree: &Tree,
    start: &Path,
    failures: &mut Vec<Unreadable>,
    mut on_file: impl FnMut(&Path),
    mut descend: impl FnMut(&Path) -> bool,
) {
    let wanted = |entry: &DirEntry| {
        (entry.depth() == 0 || !is_ignored(entry)) && (!entry.file_type().is_dir() || descend(entry.path()))
    };
    for entry in WalkDir::new(start).into_iter().filter_entry(wanted) {
        match entry {
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                failures.push(Unreadable::new(&tree.name_of(error.path().unwrap_or(start)), cause));
            }
            Ok(entry) if entry.file_type().is_file() && may_be_spec(entry.path()) => on_file(entry.path()),
            Ok(entry) if entry.path_is_symlink() => match follow_link(tree, entry.path()) {
                Ok(true) => on_file(entry.path()),
                Ok(false) => {}
                Err(cause) => failures.push(Unreadable::new(&tree.name_of(entry.path()), cause)),
            },
            Ok(_) => {}
        }
    }
}

/// Whether the link stands for a file to read.
fn follow_link(tree: &Tree, link: &Path) -> Result<bool, String> {
    let is_candidate = may_be_spec(link);
    match link.canonicalize() {
        Ok(target) if tree.encloses(&target) => Ok(is_candidate && target.is_file()),
        Ok(target) if is_candidate || target.is_dir() => Err("it is a link that leads outside the spec source".into()),
        Err(error) if is_candidate => Err(format!("it is a link that leads nowhere: {error}")),
        _ => Ok(false),
    }
}

fn is_ignored(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    name.as_encoded_bytes().starts_with(b".") || name.eq_ignore_ascii_case("examples") || name == "node_modules"
}

/// YAML counts, so that a spec written in it is refused by name instead of being missed.
fn may_be_spec(path: &Path) -> bool {
    path.extension().is_some_and(|found| ["json", "yaml", "yml"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn parent_is(path: &Path, name: &str) -> bool {
    path.parent().and_then(Path::file_name).is_some_and(|parent| parent.eq_ignore_ascii_case(name))
}
