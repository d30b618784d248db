//! What was added, on the page of a resource or a data source.

use std::ops::Range;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::Added;
use crate::azurerm::emit::docs::{block_title, identity_items, item};
use crate::azurerm::schema::{Field, Kind};

const ARGUMENTS: &str = "## Argument";
const ATTRIBUTES: &str = "## Attribute";

/// A list of values in backquotes, with the phrase for a single one.
static VALUES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"((?:The only|Only|The possible|Possible) (?:\w+ ){0,2}value (?:\w+ ){0,3}is )?`[^`]+`(?:(?:, and |, or |, ?| and | or )`[^`]+`)*",
    )
    .expect("valid")
});

/// The sentences that are about setting an argument.
static ABOUT_SETTING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\s(changing this|defaults? |possible |valid |allowed |accepted |the only |must be |required |conflicts ).*").expect("valid")
});

/// Ends an item that the next follows with no blank line between them. No page has this character.
const TIGHT: &str = "\0";

/// A page, as its paragraphs and the items of its lists.
pub struct Page(Vec<String>);

pub fn path(name: &str, is_data_source: bool) -> String {
    format!(
        "website/docs/{}/{}.html.markdown",
        if is_data_source { "d" } else { "r" },
        name.trim_start_matches("azurerm_")
    )
}

impl Page {
    pub fn new(text: &str) -> Self {
        let parted = text.split("\n\n").map(|paragraph| match paragraph.starts_with("* `") {
            true => paragraph.replace("\n* `", &format!("{TIGHT}\n\n* `")),
            false => paragraph.to_owned(),
        });
        Self(parted.collect_vec().iter().flat_map(|text| text.split("\n\n")).map(str::to_owned).collect())
    }

    pub fn text(&self) -> String {
        self.0.join("\n\n").replace(&format!("{TIGHT}\n\n"), "\n").replace(TIGHT, "")
    }

    /// `None` if the page lacks the usual sections.
    pub fn add(&mut self, added: &Added) -> Option<()> {
        match added {
            Added::Field { field, block, .. } => {
                let block = block.last().map(String::as_str);
                if !field.is_computed() {
                    self.add_field(ARGUMENTS, block, field)?;
                }
                if field.is_computed() || !inner_items(field, true).is_empty() {
                    self.add_field(ATTRIBUTES, block, field)?;
                }
            }
            Added::Wider(field) => {
                let items = self.items(ARGUMENTS, Some("identity"))?;
                let mut new = inner_items(field, false);
                new.retain(|item| item.starts_with("`type`") || self.item(items.clone(), "identity_ids").is_none());
                let kind = self.item(items, "type")?;
                self.0.splice(kind..=kind, new.iter().map(|item| format!("* {item}")));
                let own = self.item(self.items(ARGUMENTS, None)?, "identity")?;
                if field.attribute.force_new && !self.0[own].contains("forces a new") {
                    self.0[own].push_str(" Changing this forces a new resource to be created.");
                }
            }
            Added::KeyIdentity { field, beside, .. } => {
                let key = self.item(self.section(ARGUMENTS)?, beside)?;
                let next = (key + 1..self.0.len()).find(|at| !self.0[*at].contains("> **"))?;
                self.0.insert(next, format!("* {}", item(field, false)));
            }
            Added::Values { address, old, new, .. } => {
                let at = self.described(address)?;
                let (name, text) = self.0[at].split_at(self.0[at].find(" - ")?);
                let known = |list: &str| old.iter().filter(|value| list.contains(&format!("`{value}`"))).count();
                let lists =
                    VALUES.captures_iter(text).filter_map(|found| Some((found.get(0)?, found.get(1).is_some())));
                let (list, is_single) = lists
                    .min_by_key(|(list, _)| std::cmp::Reverse(known(list.as_str())))
                    .filter(|(list, _)| known(list.as_str()) > 0)?;
                let listed = list.as_str().split('`').skip(1).step_by(2).chain(new.iter().map(String::as_str));
                let mut values = listed.unique().map(|value| format!("`{value}`")).collect_vec();
                let last = values.pop()?;
                let values =
                    format!("{}{} and {last}", if is_single { "Possible values are " } else { "" }, values.join(", "));
                self.0[at] = format!("{name}{}{values}{}", &text[..list.start()], &text[list.end()..]);
            }
        }
        Some(())
    }

    /// The item of an argument or an attribute.
    fn described(&self, address: &[impl AsRef<str>]) -> Option<usize> {
        let (name, block) = address.split_last()?;
        let block = block.last().map(AsRef::as_ref);
        [ARGUMENTS, ATTRIBUTES].into_iter().find_map(|heading| self.item(self.items(heading, block)?, name.as_ref()))
    }

    /// What an argument means, without what concerns setting it.
    pub fn meaning(&self, address: &[&str]) -> Option<String> {
        let (_, text) = self.0[self.described(address)?].lines().next()?.split_once(" - ")?;
        let text =
            text.trim_end_matches(TIGHT).trim_start_matches("(Required)").trim_start_matches("(Optional)").trim();
        let (first, rest) = text.split_at(text.find(". ").map_or(text.len(), |at| at + 1));
        Some(format!("{first}{}", ABOUT_SETTING.replace(rest, "")))
    }

    /// A value of the front matter.
    pub fn front(&self, key: &str) -> Option<&str> {
        self.0
            .first()?
            .lines()
            .find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))
            .map(|value| value.trim().trim_matches('"'))
    }

    /// The paragraphs from a heading up to the next.
    fn section(&self, heading: &str) -> Option<Range<usize>> {
        let start = self.0.iter().position(|paragraph| paragraph.trim_start().starts_with(heading))?;
        Some(
            start
                ..(start + 1..self.0.len())
                    .find(|at| self.0[*at].trim_start().starts_with("## "))
                    .unwrap_or(self.0.len()),
        )
    }

    /// The name of the block whose description starts with a paragraph.
    fn block_at(&self, at: usize) -> Option<&str> {
        let text = self.0.get(at)?.trim_start_matches(['-', '\n']);
        let is_title = ["` block", "` supports", "` exports"].iter().any(|it| text.contains(it))
            && !text.starts_with(['*', '>', '~', '!']);
        text.split('`').nth(1).filter(|_| is_title)
    }

    /// The paragraphs about the members of a block, or of the resource itself.
    fn items(&self, heading: &str, block: Option<&str>) -> Option<Range<usize>> {
        let mut section = self.section(heading)?;
        let is_named =
            |at: &usize, name: &str| self.block_at(*at).is_some() && self.0[*at].contains(&format!("`{name}`"));
        let start = match block {
            Some(name) => section.find(|at| is_named(at, name))?,
            None => section.next()?,
        };
        let ends =
            |at: &usize| self.block_at(*at).is_some() || (self.0[*at] == "---" && self.block_at(at + 1).is_some());
        let end = section.clone().find(ends).unwrap_or(section.end);
        Some(start + 1..if self.0[end - 1] == "---" { end - 1 } else { end })
    }

    fn item(&self, mut within: Range<usize>, name: &str) -> Option<usize> {
        within.find(|at| self.0[*at].starts_with(&format!("* `{name}`")))
    }

    fn add_field(&mut self, heading: &str, block: Option<&str>, field: &Field) -> Option<()> {
        let exported = heading == ATTRIBUTES;
        if let Some(name) = block.filter(|_| exported && self.items(heading, block).is_none()) {
            // Alone, it would pass for all that a block has which the page doesn't describe.
            self.items(ARGUMENTS, block)?;
            self.add_block(heading, name, &[])?;
        }
        let items = self.items(heading, block)?;
        let start = items.clone().rfind(|at| self.0[*at].contains("(Required)") || self.0[*at].starts_with("* `id`"));
        let is_later = |at: &usize| {
            let name = self.0[*at].strip_prefix("* `").and_then(|rest| rest.split('`').next());
            name.is_some_and(|name| field.name() != "tags" && (name > field.name() || name == "tags"))
        };
        let at = (start.map_or(items.start, |at| at + 1)..items.end).find(is_later).unwrap_or(items.end);
        self.0.insert(at, format!("* {}", item(field, exported)));
        let inner = field.block().map(|block| block.walk()).unwrap_or_default();
        for field in std::iter::once(field).chain(inner) {
            let items = inner_items(field, exported);
            if !items.is_empty() && self.items(heading, Some(field.name())).is_none() {
                self.add_block(heading, field.name(), &items)?;
            }
        }
        Some(())
    }

    /// Among the others, in the alphabet's order.
    fn add_block(&mut self, heading: &str, name: &str, items: &[String]) -> Option<()> {
        let section = self.section(heading)?;
        let later =
            section.clone().find(|at| self.block_at(*at).is_some_and(|other| other > name)).unwrap_or(section.end);
        let at = if self.0[later - 1] == "---" { later - 1 } else { later };
        let title = format!(
            "{} {} the following:",
            block_title(name),
            if heading == ATTRIBUTES { "exports" } else { "supports" }
        );
        self.0
            .splice(at..at, ["---".to_owned(), title].into_iter().chain(items.iter().map(|item| format!("* {item}"))));
        Some(())
    }
}

fn inner_items(field: &Field, exported: bool) -> Vec<String> {
    match (&field.kind, field.block()) {
        (Kind::Identity(identity), _) if field.is_computed() => {
            let ids = identity
                .model
                .offers_user()
                .then_some("`identity_ids` - The IDs of the User Assigned Managed Identities.");
            let own = ids.into_iter().chain(["`type` - The type of Managed Service Identity."]).map(str::to_owned);
            own.chain(identity_items(identity, true)).sorted().collect()
        }
        (Kind::Identity(identity), _) => identity_items(identity, exported),
        (_, block) => {
            let members = block.iter().flat_map(|block| &block.fields);
            members.filter(|inner| inner.is_computed() == exported).map(|inner| item(inner, exported)).collect()
        }
    }
}
