//! Pages for the provider's website.

use std::sync::LazyLock;

use askama::Template;
use heck::ToTitleCase;
use itertools::Itertools;
use regex::Regex;

use super::configuration::Configurations;
use crate::azurerm::schema::{Block, Companion, Field, IdArgument, IdKind, Identity, Kind, Resource};
use crate::files::HEADER;
use crate::plan::Role;
use crate::plan::example::SampleId;
use crate::plan::example::hcl::Body;
use crate::report::inline_markdown;

const REPLACES: &str = "Changing this forces a new resource to be created.";
const TAKES_OVER: &str = "This setting exists as long as its parent does. Creating this resource changes the values that are configured, with no import.";
const STAYS: &str =
    "Azure cannot delete this resource. Destroying it only removes it from the state, and its values stay in force.";
const SHARED: &str = "Items that other resources add are left alone, and so is one whose block is removed.";

#[derive(Template)]
#[template(path = "azurerm/resource.markdown.askama", escape = "none")]
struct Page<'a> {
    r: &'a Resource<'a>,
    category: &'a str,
    name: &'a str,
    title: String,
    notes: Vec<String>,
    example: String,
    arguments: Section,
    attributes: Section,
    is_updatable: bool,
    minutes: [u32; 3],
    id: String,
    group: &'a str,
    api: String,
}

#[derive(Template)]
#[template(path = "azurerm/list.markdown.askama", escape = "none")]
struct ListPage<'a> {
    r: &'a Resource<'a>,
    category: &'a str,
}

#[derive(Template)]
#[template(path = "azurerm/data_source.markdown.askama", escape = "none")]
struct DataSourcePage<'a> {
    r: &'a Resource<'a>,
    category: &'a str,
    example: String,
    arguments: Vec<String>,
    attributes: Section,
    api: String,
}

#[derive(Default)]
struct Section {
    items: Vec<String>,
    /// Each block's name and items, by name.
    blocks: Vec<(String, Vec<String>)>,
}

pub fn resource(hcl: &Configurations, category: &str) -> String {
    let r = hcl.resource;
    let ids = r
        .address
        .arguments
        .iter()
        .map(|argument| format!("`{}` - (Required) {} {REPLACES}", argument.name, sentence(&argument.description)));
    let mut arguments = Section::of(&r.body, false);
    arguments.items = ids.chain(arguments.items).collect();
    let notes = r.companions().into_iter().map(|companion| {
        let (block, resource) = (companion.field.name(), companion.name);
        format!("Set the key with either the `{block}` block or the `azurerm_{resource}` resource. Without the block, this resource leaves the key alone, and an import leaves the block empty.")
    });
    let notes = notes.chain(r.takes_over().then(|| TAKES_OVER.to_owned()));
    let notes = notes.chain(r.binding.delete.is_none().then(|| STAYS.to_owned()));
    let example = hcl.declare(r.name, &hcl.resource(hcl.required()));
    let page = Page {
        name: r.name,
        title: r.title(),
        notes: notes.collect(),
        arguments,
        attributes: Section::of(&r.body, true),
        is_updatable: r.is_updatable(),
        ..Page::new(hcl, category, example)
    };
    page.to_string()
}

pub fn companion(hcl: &Configurations, companion: &Companion, category: &str) -> String {
    let r = hcl.resource;
    let mut arguments = Section::of(&companion.body(), false);
    arguments.items.insert(0, format!("`{}` - (Required) The ID of the {}. {REPLACES}", companion.argument, r.title()));
    let mut notes = vec![format!(
        "Use this resource when a system-assigned identity reaches the key: create the {}, grant its identity access, then set the key.",
        r.title()
    )];
    if !companion.can_remove() {
        notes.push("The key cannot be removed once it is set. Destroying this resource leaves it in place.".to_owned());
    }
    let example = hcl.declare(&companion.name, &hcl.companion(companion));
    Page {
        name: &companion.name,
        title: companion.name.to_title_case(),
        notes,
        arguments,
        // Each of its operations is an update of the resource.
        minutes: [r.minutes()[1]; 3],
        ..Page::new(hcl, category, example)
    }
    .to_string()
}

pub fn data_source(hcl: &Configurations, body: &Block, category: &str) -> String {
    let r = hcl.resource;
    let mut example = Body::default();
    for argument in &r.address.arguments {
        let is_id = matches!(argument.kind, IdKind::Parent(_) | IdKind::Scope);
        example.set(&argument.name, if is_id { format!("var.{}", argument.name) } else { "\"existing\"".to_owned() });
    }
    let argument = |it: &IdArgument| {
        format!("`{}` - (Required) {}", it.name, sentence(&it.description.replace("should exist", "exists")))
    };
    let page = DataSourcePage {
        r,
        category,
        example: example.declare("data", &format!("azurerm_{}", r.name), "example"),
        arguments: r.address.arguments.iter().map(argument).collect(),
        attributes: Section::of(body, true),
        api: api(r),
    };
    page.to_string()
}

/// The namespace and the version.
fn api(r: &Resource) -> String {
    format!("{} - {}", code(r.plan.type_name.namespace()), inline_markdown(r.binding.api_version()))
}

pub fn list(r: &Resource, category: &str) -> String {
    ListPage { r, category }.to_string()
}

impl<'a> Page<'a> {
    fn new(hcl: &Configurations<'a>, category: &'a str, example: String) -> Self {
        let r = hcl.resource;
        let whole = SampleId::invent(r.plan).whole(r.plan);
        let beyond = r.plan.operations.create.path.segments.len() - r.binding.id.segments().len();
        let id = whole.rsplitn(beyond + 1, '/').last().unwrap_or_default().replace('`', "");
        let (arguments, attributes) = Default::default();
        Self {
            r,
            category,
            name: "",
            title: String::new(),
            notes: Vec::new(),
            example,
            arguments,
            attributes,
            is_updatable: true,
            minutes: r.minutes(),
            id,
            group: hcl.group(),
            api: api(r),
        }
    }
}

impl Section {
    fn of(block: &Block, exported: bool) -> Self {
        let mut blocks = Vec::new();
        let items = items(block, exported, &mut blocks);
        blocks.sort();
        blocks.dedup();
        Self { items, blocks }
    }
}

fn items(block: &Block, exported: bool, blocks: &mut Vec<(String, Vec<String>)>) -> Vec<String> {
    let mut found = Vec::new();
    for field in block.fields.iter().filter(|field| exported || !field.is_computed()) {
        let inner = match (&field.kind, field.block()) {
            (Kind::Identity(identity), _) if field.is_computed() => {
                let ids = identity
                    .model
                    .offers_user()
                    .then_some("`identity_ids` - The IDs of its User Assigned Managed Identities.");
                let configured = ["`type` - The type of Managed Service Identity."].into_iter().chain(ids);
                configured.map(str::to_owned).chain(identity_items(identity, true)).collect()
            }
            (Kind::Identity(identity), _) => identity_items(identity, exported),
            (_, Some(inner)) => items(inner, exported, blocks),
            _ => Vec::new(),
        };
        if !exported || field.is_computed() || !inner.is_empty() {
            found.push(item(field, exported));
        }
        if !inner.is_empty() {
            blocks.push((field.name().to_owned(), inner));
        }
    }
    found
}

/// The documentation of an identity block's arguments, or of what it exports.
pub fn identity_items(identity: &Identity, exported: bool) -> Vec<String> {
    let types = format!(
        "`type` - (Required) Specifies the type of Managed Service Identity that should be configured on this resource. {}",
        possible(&identity.types())
    );
    let purpose = "Specifies a list of User Assigned Managed Identity IDs to be assigned to this resource.";
    let ids = match identity.model.offers_system() {
        true => format!(
            "`identity_ids` - (Optional) {purpose}\n\n~> **Note:** This is required when `type` includes `UserAssigned`."
        ),
        false => format!("`identity_ids` - (Required) {purpose}"),
    };
    let exports = [
        "`principal_id` - The Principal ID associated with this Managed Service Identity.",
        "`tenant_id` - The Tenant ID associated with this Managed Service Identity.",
    ];
    match exported {
        true => exports.into_iter().filter(|_| identity.model.offers_system()).map(str::to_owned).collect(),
        false => [types].into_iter().chain(identity.model.offers_user().then_some(ids)).collect(),
    }
}

/// A field's entry in a list of arguments or attributes.
pub fn item(field: &Field, exported: bool) -> String {
    let name = field.name();
    let meaning = match (&field.kind, field.block()) {
        (_, Some(block)) if block.repeated => format!("One or more `{name}` blocks as defined below."),
        (Kind::Identity(_), _) | (_, Some(_)) => format!("{} as defined below.", block_title(name)),
        (Kind::Negated, _) => format!("Whether {} is enabled.", name.trim_end_matches("_enabled").replace('_', " ")),
        _ if name.ends_with("identity_client_id") => {
            "The Client ID of the User Assigned Identity that has access to the Key Vault Key.".to_owned()
        }
        _ if field.attribute.role == Role::KeyIdentity => {
            "The ID of the User Assigned Identity that has access to the Key Vault Key.".to_owned()
        }
        _ if field.attribute.description.is_empty() => format!("The {}.", name.replace('_', " ")),
        _ => sentence(&field.attribute.description),
    };
    if exported {
        return format!("`{name}` - {meaning}");
    }
    let default = field.default().map(|value| {
        format!("Defaults to {}.", code(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
    });
    let parts = [
        matches!(field.kind, Kind::Json).then(|| "A JSON string.".to_owned()),
        (!field.choices().is_empty()).then(|| possible(field.choices())),
        default,
        field.attribute.shared.then(|| SHARED.to_owned()),
        field.attribute.force_new.then(|| REPLACES.to_owned()),
    ];
    let parts = std::iter::once(meaning).chain(parts.into_iter().flatten()).join(" ");
    format!("`{name}` - ({:?}) {parts}", field.attribute.presence)
}

/// What a block's own section starts with: "An `identity` block".
pub fn block_title(name: &str) -> String {
    format!("{} `{name}` block", article(name).to_title_case())
}

/// `30 minutes`, `1 hour`, `2 hours`.
fn duration(minutes: &u32) -> String {
    match *minutes {
        60 => "1 hour".to_owned(),
        minutes if minutes.is_multiple_of(60) => format!("{} hours", minutes / 60),
        minutes => format!("{minutes} minutes"),
    }
}

fn article(noun: &str) -> &'static str {
    if noun.to_lowercase().starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" }
}

fn sentence(text: &str) -> String {
    static MARKUP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\s*(<br ?/?>\s*)+").expect("the pattern is valid"));
    let text = inline_markdown(MARKUP.replace_all(text, " ").replace("**", "").trim());
    if text.ends_with(['.', '?', '!']) { text } else { text + "." }
}

fn code(text: &str) -> String {
    inline_markdown(&format!("`{}`", text.replace('`', "'")))
}

fn possible(values: &[impl AsRef<str>]) -> String {
    let values = values.iter().map(|value| code(value.as_ref())).collect_vec();
    match values.split_last() {
        Some((last, others)) if !others.is_empty() => format!("Possible values are {} and {last}.", others.join(", ")),
        _ => format!("The only possible value is {}.", values.join("")),
    }
}
