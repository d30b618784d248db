//! The checkout's Go as the patch leaves it, and the packages that it imports.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use miette::{Result, bail, miette};

use crate::azurerm::emit::imports::PROVIDER_MODULE;
use crate::azurerm::golang::types::{Checked, Program, Source, check};
use crate::azurerm::golang::{File, source_files};
use crate::azurerm::retrofit::Patch;
use crate::azurerm::sdk::Sdk;
use crate::files::text::Text;

pub struct Code<'a> {
    pub patch: &'a Patch,
    sdk: &'a Sdk,
    pub module: String,
}

/// One file of the provider.
pub struct Unit {
    pub path: String,
    pub package: String,
    pub file: File,
}

impl Unit {
    pub fn check(&self, program: &Program) -> Checked<'_> {
        check(program, &self.package, &self.file)
    }
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

impl<'a> Code<'a> {
    pub fn new(patch: &'a Patch, sdk: &'a Sdk) -> Result<Self> {
        let go_mod = patch.read("go.mod")?.unwrap_or_default();
        let module = go_mod.lines().find_map(|line| line.strip_prefix("module")).map_or(PROVIDER_MODULE, str::trim);
        Ok(Self { patch, sdk, module: module.to_owned() })
    }

    pub fn unit(&self, path: &str) -> Result<Unit> {
        let file = File::parse(self.patch.read(path)?.ok_or_else(|| miette!("{path} has gone"))?)?;
        if let Some(error) = file.first_error() {
            bail!("{path}:{}: this is not valid Go", error.line());
        }
        let clause = file.root().children().find(|node| node.is("package_clause"));
        let ending = if clause.is_some_and(|clause| clause.text().ends_with("_test")) { "_test" } else { "" };
        Ok(Unit { path: path.to_owned(), package: format!("{}/{}{ending}", self.module, folder_of(path)), file })
    }

    /// The folder of one of the provider's own packages.
    fn own<'p>(&self, package: &'p str) -> Option<&'p str> {
        let folder = package.strip_prefix(&self.module)?.strip_prefix('/')?;
        Some(folder.strip_suffix("_test").unwrap_or(folder))
    }

    fn foreign(&self, package: &str) -> Option<PathBuf> {
        // The standard library has no dot in its paths.
        let vendored = Some(self.patch.root().join("vendor").join(package)).filter(|_| package.contains('.'));
        self.sdk.source_of(package).filter(|folder| folder.is_dir()).or(vendored).filter(|_| !package.contains(".."))
    }
}

impl Source for Code<'_> {
    fn files(&self, package: &str) -> Vec<String> {
        match self.own(package) {
            Some(folder) if package.ends_with("_test") => test_files(&self.patch.root().join(folder)),
            Some(folder) => self.patch.source_files(folder).iter().map(|it| it[folder.len() + 1..].into()).collect(),
            None => self.foreign(package).map(|folder| source_files(&folder)).unwrap_or_default(),
        }
    }

    fn read(&self, package: &str, file: &str) -> Option<String> {
        match self.own(package) {
            Some(folder) => self.patch.read(&format!("{folder}/{file}")).ok()?,
            None => Some(Text::read(&self.foreign(package)?.join(file)).ok()??.plain),
        }
    }
}

fn test_files(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).into_iter().flatten().flatten().flat_map(|entry| entry.file_name().into_string());
    names.filter(|name| name.ends_with("_test.go")).sorted().collect()
}
