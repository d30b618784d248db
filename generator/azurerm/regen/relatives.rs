//! What a new resource takes from the hand-written ones of related types: its folder, its category on the website,
//! the name of its parent's argument, and the ancestor that it locks.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs;
use std::hash::Hash;
use std::iter::successors;
use std::path::Path;

use itertools::Itertools;

use super::provider::Provider;
use crate::azurerm::schema::Lock;
use crate::azurerm::sdk::{IdType, patterns};
use crate::files::has_header;
use crate::knowledge::Knowledge;
use crate::plan::ResourcePlan;
use crate::spec::model::{PathTemplate, TypeName};

const PAGES: &str = "website/docs/r";

patterns! {
    CATEGORY = r#"(?m)^subcategory: "([^"\n]+)""#;
    IMPORT = r#"terraform import +azurerm_[a-z0-9_]+[!-~]* +["']?([!#-&(-~]+)"#;
    REFERENCE = r"(?m)^  ([a-z0-9_]+_id) += azurerm_([a-z0-9_]+)\.[a-z0-9_-]+\.id\r?$";
}

pub struct Relatives<'a> {
    provider: &'a Provider,
    pages: Vec<Page>,
}

/// A hand-written resource, as its page has it.
struct Page {
    name: String,
    type_name: TypeName,
    service: String,
    category: Option<String>,
    /// The arguments of its example that take another resource's ID, each with that resource's name.
    references: Vec<(String, String)>,
}

impl<'a> Relatives<'a> {
    pub fn read(root: &Path, provider: &'a Provider) -> Self {
        let page = |file: String| {
            let name = file.split('.').next()?;
            let declared = provider.resource(name).iter().find(|it| !it.is_generated)?;
            let text = fs::read_to_string(root.join(PAGES).join(&file)).ok().filter(|text| !has_header(text))?;
            let own =
                text.split_once(&format!("resource \"azurerm_{name}\"")).and_then(|(_, rest)| rest.split("\n}").next());
            let references = REFERENCE.captures_iter(own.unwrap_or_default());
            Some(Page {
                name: name.to_owned(),
                // An association's ID is two IDs.
                type_name: TypeName::of_id(Some(&IMPORT.captures(&text)?[1]).filter(|id| !id.contains('|'))?)?,
                service: declared.service.clone(),
                category: CATEGORY.captures(&text).map(|found| found[1].to_owned()),
                references: references.map(|found| (found[1].to_owned(), found[2].to_owned())).collect(),
            })
        };
        let entries = fs::read_dir(root.join(PAGES)).into_iter().flatten().flatten();
        let files = entries.filter_map(|entry| entry.file_name().into_string().ok()).sorted();
        Self { provider, pages: files.filter_map(page).collect() }
    }

    /// The names of the hand-written resources of each type.
    pub fn by_type(self) -> HashMap<TypeName, Vec<String>> {
        self.pages.into_iter().map(|page| (page.type_name, page.name)).into_group_map()
    }

    pub fn service(&self, type_name: &TypeName) -> Option<&str> {
        commonest(nearest(self.pages.iter(), type_name).into_iter().map(|page| page.service.as_str()))
    }

    pub fn category(&self, type_name: &TypeName, service: &str) -> Option<&str> {
        let own = self.pages.iter().filter(|page| page.service == service);
        commonest(nearest(own, type_name).into_iter().filter_map(|page| page.category.as_deref()))
    }

    /// What the parent's other children call the argument that takes its ID. Of equals, the shortest.
    pub fn parent_argument(&self, parent: &TypeName) -> Option<&str> {
        let children = self.pages.iter().filter(|page| page.type_name.parent().as_ref() == Some(parent));
        let references = children.flat_map(|page| &page.references);
        let to_parent = references.filter(|(_, resource)| self.names(parent).contains(&resource.as_str()));
        commonest(to_parent.map(|(argument, _)| (argument.len(), argument.as_str()))).map(|(_, argument)| argument)
    }

    /// The name of the type's resource: of several, the one that the others extend.
    pub fn name(&self, type_name: &TypeName) -> Option<&str> {
        let shortest = self.names(type_name).min_by_key(|name| name.len())?;
        self.names(type_name).all(|name| name.starts_with(shortest)).then_some(shortest)
    }

    /// The outermost ancestor that any resource is known to lock. A lock too many only makes writes wait.
    pub fn lock(&self, knowledge: &Knowledge, plan: &ResourcePlan, id: &IdType) -> Option<Lock> {
        let segments = id.segments();
        let mut ancestors = (2..=segments.len()).filter_map(|length| {
            let start = PathTemplate { segments: segments[..length].to_vec(), query: None };
            let is_whole = length.is_multiple_of(2) != id.has_scope();
            let ancestor = TypeName::of_id(&start.to_string()).filter(|_| is_whole)?;
            successors(plan.type_name.parent(), TypeName::parent).contains(&ancestor).then_some((length, ancestor))
        });
        ancestors.find_map(|(length, ancestor)| {
            let named = self.names(&ancestor).find_map(|name| self.provider.lock(name)).cloned();
            (named.is_some() || knowledge.is_locked(&ancestor)).then_some(Lock { length, named })
        })
    }

    fn names(&self, type_name: &TypeName) -> impl Iterator<Item = &str> {
        let type_name = type_name.clone();
        self.pages.iter().filter(move |page| page.type_name == type_name).map(|page| page.name.as_str())
    }
}

/// Those of the type, else of its nearest ancestor that has any, else of its descendants, else of its namespace.
fn nearest<'p>(pages: impl Iterator<Item = &'p Page>, type_name: &TypeName) -> Vec<&'p Page> {
    let related = pages.filter(|page| page.type_name.namespace().eq_ignore_ascii_case(type_name.namespace()));
    let lineage = successors(Some(type_name.clone()), TypeName::parent).collect_vec();
    related.min_set_by_key(|page| {
        let is_descendant = successors(page.type_name.parent(), TypeName::parent).contains(type_name);
        (lineage.iter().position(|name| *name == page.type_name).unwrap_or(usize::MAX), !is_descendant)
    })
}

fn commonest<T: Hash + Ord + Copy>(items: impl Iterator<Item = T>) -> Option<T> {
    items.counts().into_iter().min_by_key(|(item, count)| (Reverse(*count), *item)).map(|(item, _)| item)
}
