//! `init`, `add` and `regen`, as a maintainer runs them.

mod adding;
mod baselines;
mod configuration;
mod editing;
mod following;
mod history;
mod nothing_lost;
mod ordinary_files;
mod package;
mod regen;
mod sources;
mod terraform;
mod unread;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support;
use crate::support::{Ran, armsmith, run};
use tempfile::TempDir;

const CONFIG: &str = "armsmith.toml";
const LOCK: &str = "armsmith.lock";
const HISTORY: &str = "armsmith.history";
const HOOKS: &str = "generated/provider/src/hooks.rs";
const SPEC: &str = "specs/2023-01-01/factory.json";
const WIDGET: &str = "generated/services/contosofactory/src/widget.rs";

struct Project {
    folder: PathBuf,
    _scratch: TempDir,
}

impl Project {
    fn empty() -> Self {
        let scratch = TempDir::new().unwrap();
        let folder = scratch.path().join("mön projet");
        fs::create_dir(&folder).unwrap();
        Self { folder, _scratch: scratch }
    }

    /// The project of the first release, with its lock but without its output.
    fn stored() -> Self {
        let project = Self::empty();
        support::copy_tree(&support::repository().join("tests/project/release-0.1"), &project.folder);
        project
    }

    fn generated() -> Self {
        let project = Self::stored();
        project.run("regen").exits(0);
        project
    }

    fn run(&self, arguments: &str) -> Ran {
        run(armsmith(&self.folder).args(arguments.split(' ')))
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        support::write(&self.path(file), contents);
    }

    fn append(&self, file: &str, text: &str) {
        self.write(file, self.read(file) + text);
    }

    #[track_caller]
    fn replace(&self, file: &str, old: &str, new: &str) {
        assert_has(&self.read(file), old);
        self.write(file, self.read(file).replacen(old, new, 1));
    }

    fn edit_json(&self, file: &str, edit: impl FnOnce(&mut serde_json::Value)) {
        let mut json = serde_json::from_str(&self.read(file)).unwrap();
        edit(&mut json);
        self.write(file, format!("{json:#}"));
    }

    /// Runs a command that has to exit with 2 and change nothing. Gives its errors, on one line.
    #[track_caller]
    fn refuses(&self, arguments: &str) -> String {
        let before = self.files();
        let errors = self.run(arguments).exits(2).stderr;
        assert!(self.files() == before, "`{arguments}` changed a file:\n{errors}");
        errors.split_whitespace().filter(|word| *word != "│" && *word != "|").collect::<Vec<_>>().join(" ")
    }

    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_in(&self.folder)
    }
}

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files =
        walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.path().strip_prefix(folder).unwrap().to_owned(), fs::read(file.path()).unwrap())).collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}
