//! A spec source, read a folder at a time on every core.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use miette::{IntoDiagnostic, Result, WrapErr, bail};
use rayon::prelude::*;
use regex::bytes::Regex;

use super::document::{Dialect, Document, Unreadable, is_yaml};
use super::folders::{self, Folder};
use super::prefilter::Prefilter;
use super::references::SharedDocuments;
use super::tree::Tree;
use super::{Locator, api};
use crate::spec::model::{Api, ApiVersion, Inventory, Listing, Resource, TypeName, TypePatterns};

/// Fewer folders than this are read before a progress bar could be seen.
const FOLDERS_WORTH_A_BAR: usize = 200;

pub struct Specs {
    pub(super) tree: Tree,
    pub(super) folders: Arc<[Folder]>,
    shared: SharedDocuments,
    unreadable: Arc<Mutex<BTreeSet<Unreadable>>>,
}

impl Specs {
    /// Opens a folder of specs, or one file.
    pub fn open(source: &Path) -> Result<Self> {
        let context = || format!("cannot open the specs at {}", source.display());
        let path = source.canonicalize().into_diagnostic().wrap_err_with(context)?;
        let mut failures = Vec::new();
        let (tree, folders) = match path.parent().filter(|_| !path.is_dir()) {
            Some(parent) => {
                let tree = Tree::new(parent.to_owned());
                let file = tree.name_of(&path);
                if Document::parse(&tree, &file, tree.read_named(&file)?.into_bytes())?.dialect == Dialect::Fragment {
                    bail!("{file} is no spec: it has neither a `swagger` nor an `openapi` version");
                }
                let folder = Folder::of_files(&tree, parent, vec![file]);
                (tree, vec![folder])
            }
            None => {
                let tree = Tree::new(path);
                let folders = folders::discover(&tree, &mut failures);
                (tree, folders)
            }
        };
        if folders.is_empty() {
            let cause = failures.first().map(|failure| format!(": {failure}")).unwrap_or_default();
            bail!(
                help = "give a folder with Swagger 2.0 or OpenAPI 3.0 files",
                "no specs in {}{cause}",
                source.display()
            );
        }
        let unreadable = Arc::new(Mutex::new(failures.into_iter().collect()));
        Ok(Self { tree, folders: folders.into(), shared: SharedDocuments::default(), unreadable })
    }

    /// The same specs, with these texts in place of the files that they are keyed by.
    pub fn with_overlay(&self, texts: BTreeMap<String, String>) -> Self {
        let mut tree = self.tree.clone();
        tree.overlay.extend(texts);
        let unreadable = Arc::new(Mutex::new(self.unreadable().into_iter().collect()));
        Self { tree, folders: self.folders.clone(), shared: SharedDocuments::default(), unreadable }
    }

    /// A part of these specs. What it can't read counts for the whole.
    pub(super) fn with_folders(&self, keep: impl Fn(&Folder) -> bool) -> Self {
        let folders = self.folders.iter().filter(|folder| keep(folder)).cloned().collect();
        Self {
            tree: self.tree.clone(),
            folders,
            shared: SharedDocuments::default(),
            unreadable: self.unreadable.clone(),
        }
    }

    /// The folder that file names are relative to.
    pub fn root(&self) -> &Path {
        &self.tree.root
    }

    /// Visits each Resource Manager API that has a chosen type, or all if there is no pattern.
    /// An API is dropped after its visit unless `visit` keeps it. Results are in the order of the folders.
    pub fn map_apis<T: Send>(&self, patterns: &TypePatterns, visit: impl Fn(&Arc<Api>) -> T + Sync) -> Vec<T> {
        let prefilter = Prefilter::new(patterns);
        let is_chosen = |api: &&Arc<Api>| {
            patterns.is_empty() || api.resources.iter().any(|resource| patterns.matches(&resource.name))
        };
        let folders = self.folders.iter().filter(|folder| !folder.is_data_plane()).collect_vec();
        let bar = progress_bar(folders.len());
        // The newest versions go first, so a visitor that keeps the newest API seldom has to swap it.
        let results = folders.into_par_iter().rev().with_max_len(1).map(|folder| {
            let results = self.read_folder(folder, &prefilter).iter().filter(is_chosen).map(&visit).collect_vec();
            bar.inc(1);
            results
        });
        let results: Vec<_> = results.collect();
        bar.finish_and_clear();
        results.into_iter().rev().flatten().collect()
    }

    /// A value for each version of each chosen type.
    pub fn inventory<T: Send>(
        &self,
        patterns: &TypePatterns,
        describe: impl Fn(&Resource) -> T + Sync,
    ) -> Inventory<T> {
        let entries = self.map_apis(patterns, |api| {
            let chosen = Resource::all(api).filter(|resource| patterns.matches(&resource.name));
            chosen.map(|resource| (Listing::new(api, &resource), describe(&resource))).collect_vec()
        });
        entries.into_iter().flatten().collect()
    }

    /// Each type in its version, in the order given. Where folders are named after versions, only those are read.
    pub fn pinned(&self, pins: &[(TypeName, ApiVersion)]) -> Vec<Option<Resource>> {
        let wanted: BTreeSet<_> = pins.iter().map(|(name, version)| (name, version)).collect();
        let keep = |api: &Arc<Api>| {
            let kept = Resource::all(api).filter(|resource| wanted.contains(&(&resource.name, &api.version)));
            kept.map(|resource| (Listing::new(api, &resource), resource)).collect_vec()
        };
        let by_version = pins.iter().cloned().map(|(name, version)| (version, name)).into_group_map();
        let in_own_folders = by_version.into_par_iter().flat_map(|(version, names)| {
            let apis = self.read_folders_named(&version, &Prefilter::new(&TypePatterns::of_types(names)));
            apis.iter().flat_map(keep).collect_vec()
        });
        let found: Inventory<Resource> = in_own_folders.collect::<Vec<_>>().into_iter().collect();

        let missing = pins.iter().filter(|(name, version)| found.get(name, version).is_none());
        let missing = TypePatterns::of_types(missing.map(|(name, _)| name.clone()));
        let elsewhere = if missing.is_empty() { Vec::new() } else { self.map_apis(&missing, keep) };
        let elsewhere: Inventory<Resource> = elsewhere.into_iter().flatten().collect();
        let lookup = |(name, version): &(TypeName, ApiVersion)| {
            found.get(name, version).or_else(|| elsewhere.get(name, version)).map(|(_, resource)| resource.clone())
        };
        pins.iter().map(lookup).collect()
    }

    /// A type in this version, else in its newest earlier one, a stable one if it has any.
    pub fn at_or_before(&self, name: &TypeName, version: &ApiVersion) -> Option<Resource> {
        let rank = |own: &ApiVersion, preview: bool| (own <= version).then(|| (own == version, !preview, own.clone()));
        let patterns = TypePatterns::of_types([name.clone()]);
        let prefilter = Prefilter::new(&patterns);
        // In Azure's layout the names of the folders tell which to try first.
        let is_own = |folder: &&Folder| folder.name.split('/').any(|part| part.eq_ignore_ascii_case(name.namespace()));
        let ranked = self.folders.iter().filter(is_own).filter(|folder| !folder.is_data_plane());
        let ranked =
            ranked.filter_map(|folder| Some((rank(&ApiVersion::new(&folder.label), folder.in_preview)?, folder)));
        let likely = ranked.sorted_by(|a, b| b.0.cmp(&a.0)).find_map(|((.., label), folder)| {
            let apis = self.read_folder(folder, &prefilter).into_iter().filter(|api| api.version == label);
            apis.flat_map(|api| Resource::all(&api).collect_vec()).find(|resource| resource.name == *name)
        });
        likely.or_else(|| {
            let inventory = self.inventory(&patterns, |_| ());
            let (.., best) =
                inventory.versions(name).iter().filter_map(|(it, ())| rank(&it.version, it.preview)).max()?;
            self.pinned(&[(name.clone(), best)]).pop()?
        })
    }

    /// Every API of this version, data planes included.
    pub fn apis_of_version(&self, version: &ApiVersion) -> Vec<Arc<Api>> {
        let in_own_folders = self.read_folders_named(version, &Prefilter::default());
        if !in_own_folders.is_empty() {
            return in_own_folders;
        }
        let all = self.folders.par_iter().flat_map_iter(|folder| self.read_folder(folder, &Prefilter::default()));
        all.filter(|api| api.version == *version).collect()
    }

    /// The versions that the folders of a namespace's data plane are named after.
    pub fn data_plane_versions(&self, namespace: &str) -> Vec<ApiVersion> {
        // The source may be the service's own folder, whose name is then not among the folders'.
        let service = namespace.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        let is_of_service = |folder: &&Folder| {
            self.tree.root.join(&folder.name).to_string_lossy().to_ascii_lowercase().contains(&service)
        };
        let folders = self.folders.iter().filter(|folder| folder.is_data_plane()).filter(is_of_service);
        let labels = folders.map(|folder| &folder.label).filter(|label| label.contains(|c: char| c.is_ascii_digit()));
        labels.unique().map(|label| ApiVersion::new(label)).collect()
    }

    /// A file's text, without a byte-order mark. Nothing outside the source is read.
    pub fn read_text(&self, file: &str) -> Result<String> {
        Ok(self.tree.read_named(file)?)
    }

    pub fn has_file(&self, file: &str) -> bool {
        self.tree.root.join(file).symlink_metadata().is_ok()
    }

    pub fn read_json(&self, file: &str) -> Result<serde_json::Value> {
        Ok(self.tree.read_json(file)?)
    }

    pub fn locator(&self) -> Locator<'_> {
        Locator::new(&self.tree)
    }

    /// The files that reading has had to leave out so far, sorted.
    pub fn unreadable(&self) -> Vec<Unreadable> {
        let mut failures = self.unreadable.lock().unwrap_or_else(PoisonError::into_inner).clone();
        // A reference to a file that isn't there is a fault of the file that has it.
        failures.extend(self.shared.failures().filter(|failure| self.has_file(&failure.file)).cloned());
        failures.into_iter().collect()
    }

    fn read_folders_named(&self, version: &ApiVersion, prefilter: &Prefilter) -> Vec<Arc<Api>> {
        let named = self.folders.iter().filter(|folder| folder.label.eq_ignore_ascii_case(version.as_str()));
        let apis = named.collect_vec().into_par_iter().flat_map_iter(|folder| self.read_folder(folder, prefilter));
        apis.filter(|api| api.version == *version).collect()
    }

    fn read_folder(&self, folder: &Folder, prefilter: &Prefilter) -> Vec<Arc<Api>> {
        let mut failures = Vec::new();
        let mut texts = Vec::new();
        let mut is_wanted = false;
        for file in folder.files(&self.tree, &mut failures) {
            match self.tree.read_listed(&file) {
                Ok(text) if is_yaml(&file) && !is_yaml_spec(&text) => {}
                Ok(text) => {
                    is_wanted = is_wanted || prefilter.passes(&text) || may_hide_paths(&file, &text, prefilter);
                    texts.push((file, text));
                }
                Err(failure) => failures.push(failure),
            }
        }
        let mut apis = Vec::new();
        if is_wanted {
            let parsed = texts.into_iter().map(|(file, text)| Document::parse(&self.tree, &file, text));
            let documents =
                parsed.filter_map(|parsed| parsed.map_err(|failure| failures.push(failure)).ok()).collect_vec();
            apis = api::apis(&self.tree, &self.shared, folder, &documents, &mut failures);
        }
        if !failures.is_empty() {
            self.unreadable.lock().unwrap_or_else(PoisonError::into_inner).extend(failures);
        }
        apis
    }
}

/// The prefilter knows paths only as whole JSON has them. Other files have to be tried, so that they are reported.
fn may_hide_paths(file: &str, text: &[u8], prefilter: &Prefilter) -> bool {
    if is_yaml(file) {
        return prefilter.is_mentioned(text);
    }
    !matches!(text.trim_ascii(), [b'{', .., b'}'] | [b'[', .., b']'])
}

/// Azure's repository has many YAML files that configure tools.
fn is_yaml_spec(text: &[u8]) -> bool {
    static VERSION_KEY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?m)^["']?(swagger|openapi)["']?\s*:\s*["']?\d"#).expect("a valid pattern"));
    VERSION_KEY.is_match(text)
}

/// Drawn only on a terminal.
fn progress_bar(folders: usize) -> ProgressBar {
    if folders < FOLDERS_WORTH_A_BAR {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("Reading specs {wide_bar} {pos}/{len}").expect("a valid template");
    ProgressBar::new(folders as u64).with_style(style)
}
