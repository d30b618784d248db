//! The files of a provider's release: what a registry takes, and a mirror.

mod archive;
mod build;
mod platform;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, Result, WrapErr, bail};
use serde_json::{Value, json};

pub use self::build::Build;
pub use self::platform::Platform;
use crate::files::atomic;
use crate::rust::RustTarget;

/// Where Terraform and OpenTofu look for a source that names no host.
const DEFAULT_HOSTS: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

/// One version of a provider, in a folder that may hold others.
pub struct Release<'a> {
    pub target: &'a RustTarget,
    pub folder: &'a Path,
}

impl Release<'_> {
    pub fn mirror(&self) -> PathBuf {
        self.folder.join("mirror")
    }

    /// Packs these programs. The release also has the platforms that earlier runs packed, and all are returned.
    pub fn write(&self, programs: &BTreeMap<Platform, Vec<u8>>) -> Result<Vec<Platform>> {
        let mut archives = BTreeMap::new();
        for name in file_names(self.folder)? {
            let platform = name.strip_prefix(&self.file("")).and_then(|rest| rest.strip_suffix(".zip")?.parse().ok());
            if let Some(platform) = platform.filter(|platform| !programs.contains_key(platform)) {
                archives.insert(platform, read(&self.folder.join(name))?);
            }
        }
        for (platform, program) in programs {
            let extension = if platform.system == "windows" { ".exe" } else { "" };
            let name = format!("{}_v{}{extension}", self.target.binary(), self.target.version());
            archives.insert(*platform, archive::pack(&name, program).into_diagnostic()?);
        }

        let (platforms, mut listed, mut files) = (archives.keys().copied().collect(), json!({}), BTreeMap::new());
        for (platform, bytes) in archives {
            let name = self.file(&format!("{platform}.zip"));
            let hash = archive::content_hash(&bytes).into_diagnostic();
            let hash = hash.wrap_err_with(|| format!("cannot read {}", self.folder.join(&name).display()))?;
            listed[platform.to_string()] = json!({ "url": name, "hashes": [hash] });
            files.insert(name, bytes);
        }
        self.write_mirror(&files, &listed)?;
        self.write_for_registry(files)?;
        Ok(platforms)
    }

    fn file(&self, ending: &str) -> String {
        format!("{}_{}_{ending}", self.target.binary(), self.target.version())
    }

    fn write_for_registry(&self, mut files: BTreeMap<String, Vec<u8>>) -> Result<()> {
        let manifest = json!({ "version": 1, "metadata": { "protocol_versions": ["6.0"] } });
        files.insert(self.file("manifest.json"), pretty(&manifest));
        let sums: String = files.iter().map(|(name, bytes)| archive::checksum_line(name, bytes)).collect();
        files.iter().try_for_each(|(name, bytes)| atomic::write(&self.folder.join(name), bytes))?;
        atomic::write(&self.folder.join(self.file("SHA256SUMS")), sums.as_bytes())
    }

    /// The archives make it a filesystem mirror, and the JSON beside them a network mirror.
    fn write_mirror(&self, archives: &BTreeMap<String, Vec<u8>>, listed: &Value) -> Result<()> {
        let source = self.target.source();
        let hosts = if source.matches('/').count() == 1 { &DEFAULT_HOSTS[..] } else { &[""] };
        for folder in hosts.iter().map(|host| self.mirror().join(host).join(&source)) {
            archives.iter().try_for_each(|(name, bytes)| atomic::write(&folder.join(name), bytes))?;
            let version = folder.join(format!("{}.json", self.target.version()));
            atomic::write(&version, &pretty(&json!({ "archives": listed })))?;
            let names = file_names(&folder)?;
            let versions = names.iter().filter_map(|name| name.strip_suffix(".json"));
            let versions = versions.filter(|version| version.starts_with(|c: char| c.is_ascii_digit()));
            let versions: Value = versions.map(|version| (version, json!({}))).collect();
            atomic::write(&folder.join("index.json"), &pretty(&json!({ "versions": versions })))?;
        }
        Ok(())
    }
}

/// A built provider, unless it plainly is none for this platform.
pub fn read_program(platform: Platform, path: &Path) -> Result<Vec<u8>> {
    let program = read(path)?;
    if !platform.could_run(&program) {
        bail!("{} is no program for {platform}", path.display());
    }
    Ok(program)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).into_diagnostic().wrap_err_with(|| format!("cannot read {}", path.display()))
}

/// None for a folder that isn't there.
fn file_names(folder: &Path) -> Result<Vec<String>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let names = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect());
    names.into_diagnostic().wrap_err_with(|| format!("cannot list {}", folder.display()))
}

fn pretty(json: &Value) -> Vec<u8> {
    format!("{json:#}\n").into_bytes()
}
