//! The resources' documentation pages, whose import command shows an example ID.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

const FOLDER: &str = "website/docs/r";

static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"terraform import +(azurerm_[a-z0-9_]+)\S* +["']?([^\s"]+)"#).expect("valid"));

pub struct Docs(BTreeMap<String, Page>);

pub struct Page {
    pub file: String,
    pub import_id: Option<String>,
    pub is_frozen: bool,
}

impl Docs {
    pub fn read(root: &Path) -> Self {
        let entries = fs::read_dir(root.join(FOLDER)).into_iter().flatten().flatten();
        let mut pages = BTreeMap::new();
        let mut misnamed = Vec::new();
        for name in entries.filter_map(|entry| entry.file_name().into_string().ok()).sorted() {
            let file = format!("{FOLDER}/{name}");
            let text = fs::read_to_string(root.join(&file)).unwrap_or_default();
            let import = IMPORT.captures(&text);
            let is_frozen = text.contains("feature-frozen");
            let page =
                || Page { file: file.clone(), is_frozen, import_id: import.as_ref().map(|found| found[2].to_owned()) };
            misnamed.extend(import.as_ref().map(|found| (found[1].to_owned(), page())));
            pages.insert(format!("azurerm_{}", name.split('.').next().unwrap_or_default()), page());
        }
        // Some pages are not named after their resource, and some import a sibling by mistake.
        for (name, page) in misnamed {
            pages.entry(name).or_insert(page);
        }
        Self(pages)
    }

    pub fn page(&self, resource: &str) -> Option<&Page> {
        self.0.get(resource)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}
