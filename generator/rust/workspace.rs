//! The files that hold the resources together: manifests, crate roots and the runtime.

use std::collections::BTreeMap;
use std::path::Path;

use askama::Template;
use include_dir::{Dir, DirEntry, include_dir};
use itertools::Itertools;
use miette::{Result, bail, miette};

use super::syntax::{RUSTFMT, atom, slice};
use super::{names, render, source_file};
use crate::files::text;
use crate::files::{File, HEADER};
use crate::plan::{Move, ResourcePlan};
use crate::rust::RustTarget;

static RUNTIME_SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/runtime/src");
const RUNTIME_MANIFEST: &str = include_str!("../../runtime/manifest.toml");
/// Versions that are known to work. Cargo adds the workspace's own packages on the first build.
const RUNTIME_LOCK: &str = include_str!("../../runtime/lock.toml");
const HOOKS: &str = include_str!("../../templates/rust/hooks.rs.txt");

/// Cargo tells packages in a shared target folder apart by path, so a copy of the runtime has its own.
const VENDORED: &str = "vendor/runtime";
const IN_PLACE: &str = "runtime";

struct Service<'a> {
    folder: &'a str,
    package: String,
    resources: Vec<&'a str>,
}

struct Workspace<'a> {
    name: &'a str,
    binary: String,
    source: String,
    version: &'a str,
    runtime: &'a str,
    services: Vec<Service<'a>>,
    /// Those of the hooks, as lines of a manifest.
    dependencies: Vec<String>,
}

#[derive(Template)]
#[template(path = "rust/workspace.toml", escape = "none")]
struct WorkspaceManifest<'a>(&'a Workspace<'a>);

#[derive(Template)]
#[template(path = "rust/provider.toml", escape = "none")]
struct ProviderManifest<'a>(&'a Workspace<'a>);

#[derive(Template)]
#[template(path = "rust/service.toml", escape = "none")]
struct ServiceManifest<'a>(&'a Service<'a>);

#[derive(Template)]
#[template(path = "rust/main.rs.txt", escape = "none")]
struct Main<'a>(&'a Workspace<'a>);

#[derive(Template)]
#[template(path = "rust/index.md")]
struct Index<'a>(&'a Workspace<'a>);

pub fn files(root: &Path, target: &RustTarget, plans: &[&ResourcePlan]) -> Result<Vec<File>> {
    let workspace = Workspace { dependencies: dependencies(root, target)?, ..Workspace::new(target, plans) };
    let mut files = vec![
        File::generated("Cargo.toml", render(&WorkspaceManifest(&workspace))?),
        File::seeded("Cargo.lock", unix(RUNTIME_LOCK)),
        File::seeded(".gitignore", "/target\n".to_owned()),
        File::generated("docs/index.md", render(&Index(&workspace))?),
        File::generated("provider/Cargo.toml", render(&ProviderManifest(&workspace))?),
        File::generated("provider/src/main.rs", render(&Main(&workspace))?),
        File::generated("services/rustfmt.toml", format!("# {HEADER}\n\n{RUSTFMT}")),
        File::seeded("provider/src/hooks.rs", unix(HOOKS)),
    ];
    for service in &workspace.services {
        let folder = format!("services/{}", service.folder);
        files.push(File::generated(format!("{folder}/Cargo.toml"), render(&ServiceManifest(service))?));
        files.push(File::generated(format!("{folder}/src/lib.rs"), service.library()));
    }
    match &target.runtime {
        Some(runtime) => files.push(runtime_in_place(&root.join(runtime), &root.join(&target.output))?),
        None => files.extend(vendored_runtime()),
    }
    Ok(files)
}

/// The moves in the module that an earlier run wrote for this resource, if there is one.
pub fn emitted_moves(output: &Path, plan: &ResourcePlan) -> Result<Option<Vec<Move>>> {
    let module = output.join(format!("services/{}/src/{}.rs", plan.service, names::module(&plan.name)));
    let Some(bytes) = text::read_bytes(&module)? else { return Ok(None) };
    let source = String::from_utf8_lossy(&bytes);
    let calls = source.split(".moved(").skip(1).filter_map(|rest| rest.split(']').next());
    let addresses = calls.flat_map(|list| list.split('"').skip(1).step_by(2).map(str::to_owned));
    Ok(Some(addresses.tuples().map(|(from, to)| Move { from, to }).collect()))
}

fn dependencies(root: &Path, target: &RustTarget) -> Result<Vec<String>> {
    let lines = target.dependencies.clone().into_iter().map(|(name, mut dependency)| {
        if name == "armsmith-runtime" || !(dependency.is_str() || dependency.is_table()) {
            bail!(
                help = "Give a version or a table, as in a Cargo.toml. The runtime is there already.",
                "`targets.rust.dependencies` cannot have `{name} = {dependency}`"
            );
        }
        // Like every path in the configuration, it starts at the project.
        if let Some(path) = dependency.get_mut("path")
            && let Some(folder) = path.as_str().filter(|folder| Path::new(folder).is_relative())
            && let Some(relative) = pathdiff::diff_paths(root.join(folder), root.join(&target.output).join("provider"))
        {
            *path = relative.iter().map(|part| part.to_string_lossy()).join("/").into();
        }
        Ok(format!("{} = {dependency}", toml_edit::Key::new(name)))
    });
    lines.collect()
}

impl<'a> Workspace<'a> {
    fn new(target: &'a RustTarget, plans: &[&'a ResourcePlan]) -> Self {
        let name = target.name.as_str();
        let mut by_service = BTreeMap::<_, Vec<_>>::new();
        for plan in plans.iter().sorted_by_key(|plan| &plan.name) {
            by_service.entry(plan.service.as_str()).or_default().push(plan.name.as_str());
        }
        let service = |(folder, resources)| Service { folder, package: names::package(name, folder), resources };
        Self {
            name,
            binary: target.binary(),
            source: target.source(),
            version: target.version(),
            runtime: if target.runtime.is_some() { IN_PLACE } else { VENDORED },
            services: by_service.into_iter().map(service).collect(),
            dependencies: Vec::new(),
        }
    }
}

impl Service<'_> {
    fn library(&self) -> String {
        let modules: Vec<_> = self.resources.iter().map(|name| names::module(name)).collect();
        let resources = slice(modules.iter().map(|module| atom(format!("&{module}::RESOURCE"))));
        source_file([
            "use armsmith_runtime::Resource;\n".to_owned(),
            modules.iter().map(|module| format!("pub mod {module};\n")).collect(),
            resources.assignment(0, "pub static RESOURCES: &[&Resource]"),
        ])
    }
}

fn runtime_in_place(runtime: &Path, output: &Path) -> Result<File> {
    let library = pathdiff::diff_paths(runtime.join("src/lib.rs"), output.join(IN_PLACE))
        .ok_or_else(|| miette!("there is no relative path from the rust target's `output` to its `runtime`"))?;
    let path = toml::Value::from(library.iter().map(|part| part.to_string_lossy()).join("/"));
    let manifest = format!("# {HEADER}\n\n{}\n[lib]\npath = {path}\n", unix(RUNTIME_MANIFEST));
    Ok(File::generated(format!("{IN_PLACE}/Cargo.toml"), manifest))
}

fn vendored_runtime() -> Vec<File> {
    let settings = [("Cargo.toml", RUNTIME_MANIFEST), ("rustfmt.toml", "disable_all_formatting = true\n")];
    let settings = settings.map(|(name, text)| (name.to_owned(), format!("# {HEADER}\n\n{text}")));
    let sources = embedded_files(&RUNTIME_SOURCE).into_iter().filter_map(|file| {
        let path = file.path().iter().map(|part| part.to_string_lossy()).join("/");
        Some((format!("src/{path}"), format!("// {HEADER}\n\n{}", file.contents_utf8()?)))
    });
    let files = settings.into_iter().chain(sources);
    files.map(|(path, text)| File::generated(format!("{VENDORED}/{path}"), unix(&text))).collect()
}

fn embedded_files<'a>(folder: &'a Dir) -> Vec<&'a include_dir::File<'a>> {
    let entries = folder.entries().iter().flat_map(|entry| match entry {
        DirEntry::Dir(folder) => embedded_files(folder),
        DirEntry::File(file) => vec![file],
    });
    entries.collect()
}

/// armsmith may have been built from a checkout with CRLF.
fn unix(text: &str) -> String {
    text.replace("\r\n", "\n")
}
