//! A resource's pages in the Terraform Registry's layout, and its example.

use askama::Template;
use itertools::Itertools;
use miette::Result;

use super::{Subject, code, model, render};
use crate::files::{File, HEADER};
use crate::knowledge::{KeyRemoval, KeyVersion};
use crate::plan::example::hcl::{self, Body};
use crate::plan::example::{State, invent};
use crate::plan::{Attribute, IdentityBlock, KeyBlock, Object, Presence, ResourcePlan, Role, Type, Validator};
use crate::report::inline_markdown;
use crate::spec::model::PropertyPath;

/// No object can have this name, though one may be called `identity`.
const IDENTITY_ANCHOR: &str = "identity-block";

/// The page of a resource, a companion or a data source.
#[derive(Template)]
#[template(path = "rust/page.md")]
struct Page<'a> {
    name: &'a str,
    kind: &'a str,
    provider: &'a str,
    service: &'a str,
    paragraphs: Vec<String>,
    example: String,
    sections: Vec<Section>,
    import: Option<String>,
}

struct Section {
    /// The anchor and the name of a nested object; `None` for the resource itself.
    nested: Option<(String, String)>,
    groups: Vec<Group>,
}

struct Group {
    title: &'static str,
    lines: Vec<String>,
}

pub fn files(subject: &Subject) -> Result<Vec<File>> {
    let (plan, name) = (subject.plan, &subject.terraform_type);
    let example = subject.instance.configuration(plan).declare("resource", name, "example");
    let mut files = vec![
        File::generated(format!("examples/resources/{name}/resource.tf"), format!("# {HEADER}\n\n{example}\n")),
        File::generated(format!("docs/resources/{}.md", plan.name), resource_page(subject, example)?),
        File::generated(format!("docs/data-sources/{}.md", plan.name), data_source_page(subject)?),
    ];
    for (attribute, block) in plan.keys().filter(|(_, block)| block.companion) {
        let path = format!("docs/resources/{}_{}.md", plan.name, attribute.name);
        files.push(File::generated(path, companion_page(subject, attribute, block)?));
    }
    Ok(files)
}

impl<'a> Page<'a> {
    fn new(subject: &'a Subject, name: &'a str, kind: &'a str, example: String) -> Self {
        let (provider, service) = (subject.provider, subject.plan.service.as_str());
        // A quoted string never spans lines, so nothing in the example can close the fence around it.
        Self { name, kind, provider, service, paragraphs: Vec::new(), example, sections: Vec::new(), import: None }
    }
}

fn resource_page(subject: &Subject, example: String) -> Result<String> {
    let plan = subject.plan;
    let mut page = Page::new(subject, &subject.terraform_type, "Resource", example);
    page.paragraphs.extend(sentence(&plan.description));
    let [type_name, version] = [plan.type_name.as_str(), plan.api_version().as_str()].map(code);
    page.paragraphs.push(inline_markdown(&format!("Manages {type_name} through API version {version}.")));
    page.paragraphs.extend(lifecycle(plan).map(str::to_owned));
    page.paragraphs.extend(plan.keys().filter_map(|(_, block)| key_needs(block)).unique());
    page.paragraphs.extend(timeouts(plan).into_iter().chain(counterparts(plan)));
    let nested = plan.objects[1..].iter().map(|object| section(plan, Some(&object.name), object));
    let identity = plan.identity().map(|(_, block)| identity_section(block));
    page.sections = std::iter::once(section(plan, None, plan.root())).chain(identity).chain(nested).collect();
    page.import = Some(import(subject, &subject.terraform_type));
    render(&page)
}

/// Where creating or destroying it does something else than the words suggest.
fn lifecycle(plan: &ResourcePlan) -> Option<&'static str> {
    Some(match (plan.setting, plan.operations.delete.is_some()) {
        (true, true) => {
            "This is a setting, which may exist as soon as its parent does. Creating it takes over one that looks \
             untouched; import any other. Destroying it deletes it, which puts back Azure's default."
        }
        (true, false) => {
            "This is a setting, which exists as soon as its parent does. Creating it takes it over. Destroying it \
             writes back the values that it found, but never removes or restores a key."
        }
        (false, false) => "The API cannot delete it, so destroying it only removes it from the state.",
        (false, true) if plan.container => {
            "Azure deletes everything in it along with it. Destroying or replacing it is therefore refused while it \
             holds any resource, unless the provider sets `prevent_deletion_if_contains_resources = false`."
        }
        (false, true) => return None,
    })
}

/// What the service asks of a key's vault and identity.
fn key_needs(KeyBlock { needs, .. }: &KeyBlock) -> Option<String> {
    let identity = if needs.user_assigned_identity { "a user-assigned identity" } else { "an identity" };
    let role = needs.role().map(|role| format!(" with the role {role}")).unwrap_or_default();
    let vault = if needs.purge_protection { ", and a vault with purge protection" } else { "" };
    let verb = needs.page.as_ref().map_or("needs".to_owned(), |page| format!("[needs]({page})"));
    let is_known = needs.user_assigned_identity || needs.purge_protection || !role.is_empty();
    is_known.then(|| format!("A customer-managed key {verb} {identity}{role}{vault}."))
}

fn timeouts(plan: &ResourcePlan) -> Option<String> {
    let longer = super::resource::longer_timeouts(plan.timeouts)
        .map(|(operation, minutes)| format!("`{operation}` {minutes} minutes"));
    Some(longer.format(", ").to_string())
        .filter(|list| !list.is_empty())
        .map(|list| format!("Its default timeouts are longer than usual: {list}."))
}

fn counterparts(plan: &ResourcePlan) -> Option<String> {
    let names = plan.winning_claims("name").map(|claim| claim.statement.value()).sorted().dedup().collect_vec();
    (!names.is_empty()).then(|| inline_markdown(&format!("In terraform-provider-azurerm, see {}.", listed(&names))))
}

fn data_source_page(subject: &Subject) -> Result<String> {
    let (plan, name) = (subject.plan, &subject.terraform_type);
    let example = Body::of(plan, &subject.instance.id.arguments(plan)).declare("data", name, "example");
    let mut page = Page::new(subject, name, "Data Source", example);
    let link = format!("[`{name}`](../resources/{}.md)", plan.name);
    page.paragraphs.push(format!("Reads an existing {link}, and exports all of its arguments and attributes."));
    page.paragraphs.extend(listing(subject));
    let parts = plan.root().attributes.iter().filter(|attribute| attribute.role == Role::IdPart);
    let parts = parts.map(|part| Attribute { force_new: false, ..part.clone() });
    page.sections.push(section(plan, None, &Object { attributes: parts.collect(), ..Object::default() }));
    render(&page)
}

fn listing(Subject { plan, terraform_type: name, .. }: &Subject) -> Option<String> {
    let (paths, parts) = (plan.lists(), plan.root().attributes.iter().filter(|part| part.role == Role::IdPart));
    let arguments = parts.filter(|part| part.name != "name").map(|part| {
        let is_in = |path: &String| path.contains(&format!("{{{}}}", part.name));
        let is_needed = !is_in(&plan.id.own) || paths.iter().all(is_in);
        format!("`{}`{}", part.name, if is_needed { "" } else { " (optional)" })
    });
    let arguments = Some(arguments.format(", ").to_string()).filter(|list| !list.is_empty());
    (!paths.is_empty()).then(|| {
        format!(
            "The data source `{name}_list` finds them all, and exports their `ids` and, without secrets, their `values`. \
             For `terraform query`, there is `list \"{name}\"`. Both take {}.",
            arguments.as_deref().unwrap_or("no argument")
        )
    })
}

fn companion_page(subject: &Subject, attribute: &Attribute, block: &KeyBlock) -> Result<String> {
    let (plan, parent) = (subject.plan, &subject.terraform_type);
    let name = format!("{parent}_{}", attribute.name);
    let url = invent::key_urls(block).into_iter().next().unwrap_or_default();
    let state = State::from_iter([(attribute.name.clone(), invent::key(plan, attribute, &url, false))]);
    let mut example = Body::of(plan, &state).blocks.pop().unwrap_or_default().1;
    example.arguments.insert(0, ("parent_id".to_owned(), format!("{parent}.example.id")));

    let mut page = Page::new(subject, &name, "Resource", example.declare("resource", &name, "example"));
    let takes_system = plan.identity().is_some_and(|(_, block)| block.detected.model.offers_system())
        && !block.needs.user_assigned_identity;
    let why = if takes_system {
        "A system-assigned identity can be granted the key only after its resource exists, so create"
    } else {
        "Create"
    };
    page.paragraphs.push(format!(
        "Sets the `{}` of an existing [`{parent}`]({}.md). {why} that resource without the block, grant the role, \
         then create this.",
        attribute.name, plan.name
    ));
    page.paragraphs.extend(key_needs(block));
    let mut object = attribute.kind.object().map(|id| plan[id].clone()).unwrap_or_default();
    let parent_id = Attribute::new("parent_id", Type::String, Presence::Required, attribute.origin.clone());
    let description = format!("The ID of the `{parent}`.").into();
    object.attributes.insert(0, Attribute { description, force_new: true, ..parent_id });
    page.sections.push(section(plan, None, &object));
    page.import = Some(import(subject, &name));
    render(&page)
}

fn import(subject: &Subject, name: &str) -> String {
    hcl::import(&format!("{name}.example"), &subject.instance.id.whole(subject.plan))
}

fn section(plan: &ResourcePlan, nested: Option<&str>, object: &Object) -> Section {
    let headed = object.attributes.iter().map(|attribute| (heading(attribute), attribute));
    let headed = headed.sorted_by_key(|(heading, _)| *heading).chunk_by(|(heading, _)| *heading);
    let groups = headed.into_iter().map(|((.., title), members)| Group {
        title,
        lines: members.flat_map(|(_, attribute)| lines(plan, attribute, object, nested.is_none())).collect(),
    });
    Section { nested: nested.map(|name| (name.to_owned(), name.to_owned())), groups: groups.collect() }
}

/// The rank of an attribute's group, the union that the group stands for, and its title.
fn heading(attribute: &Attribute) -> (u8, Option<&PropertyPath>, &'static str) {
    let union = matches!(attribute.role, Role::Variant(_)).then_some(&attribute.path);
    match (attribute.presence, union) {
        (Presence::Required, None) => (0, None, "Required"),
        (Presence::Required, _) => (1, union, "Exactly one of"),
        (Presence::Optional, None) => (2, None, "Optional"),
        (Presence::Optional, _) => (3, union, "At most one of"),
        (Presence::Computed, _) => (4, None, "Read-only"),
    }
}

fn identity_section(block: &IdentityBlock) -> Section {
    let types = invent::identity_types(block);
    let group = |title, lines: &[&str]| Group { title, lines: lines.iter().map(|&line| line.to_owned()).collect() };
    let mut groups = vec![group("Required", &[&format!("`type` (string) One of {}.", listed(&types))])];
    if block.detected.takes_user_assigned() {
        groups.push(group("Optional", &["`identity_ids` (set of string) The IDs of the user-assigned identities."]));
    }
    let exported = [
        "`principal_id` (string) The principal of the system-assigned identity.",
        "`tenant_id` (string) The tenant of the system-assigned identity.",
    ];
    groups.push(group("Read-only", &exported));
    Section { nested: Some((IDENTITY_ANCHOR.to_owned(), "identity".to_owned())), groups }
}

fn lines(plan: &ResourcePlan, attribute: &Attribute, object: &Object, at_top: bool) -> Vec<String> {
    let kind = type_name(plan, &attribute.kind);
    let is_block = at_top && matches!(attribute.role, Role::Identity(_) | Role::Key(_));
    let flags = [(attribute.sensitive, ", sensitive"), (is_block, ", block")];
    let flags: String = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect();
    let description = sentence(&attribute.description);
    let remarks = remarks(plan, attribute).into_iter().map(|remark| inline_markdown(&remark));
    let line =
        std::iter::once(format!("`{}` ({kind}{flags})", attribute.name)).chain(description).chain(remarks).join(" ");
    let twins = model::has_write_only_twin(attribute, object).then(|| model::write_only_arguments(attribute));
    let twins = twins.into_iter().flatten();
    std::iter::once(line).chain(twins.map(|(name, description)| format!("`{name}` (optional) {description}"))).collect()
}

/// A spec's description, with the full stop that many lack.
fn sentence(description: &str) -> Option<String> {
    let text = description.split_whitespace().join(" ");
    let stop = if text.ends_with(['.', '?', '!', ':']) { "" } else { "." };
    (!text.is_empty()).then(|| inline_markdown(&text) + stop)
}

fn type_name(plan: &ResourcePlan, kind: &Type) -> String {
    match kind {
        Type::String | Type::Location => "string".to_owned(),
        Type::Reference => "resource ID".to_owned(),
        Type::Json => "string of JSON".to_owned(),
        Type::Bool | Type::Integer | Type::Number => kind.to_string(),
        Type::Identity => format!("[identity](#nested-{IDENTITY_ANCHOR})"),
        Type::List(item) => format!("list of {}", type_name(plan, item)),
        Type::Map(item) => format!("map of {}", type_name(plan, item)),
        Type::Object(id) => format!("[{0}](#nested-{0})", plan[*id].name),
    }
}

fn remarks(plan: &ResourcePlan, attribute: &Attribute) -> Vec<String> {
    let mut remarks = limits(&attribute.validators);
    let short = plan.id.short_parent();
    if attribute.role == Role::IdPart && attribute.name == "parent_id" && short != plan.id.parent {
        remarks.push(format!("Its last part, {}, may be left out.", code(&plan.id.parent[short.len()..])));
    }
    if let Role::Key(block) = &attribute.role {
        remarks.extend(key_remarks(block).map(str::to_owned));
    }
    let whose = if matches!(attribute.role, Role::Parameter { .. }) { "The" } else { "Azure's" };
    remarks.extend(attribute.default.iter().map(|json| format!("{whose} default is {}.", code(&json.to_string()))));
    remarks.extend(attribute.shared.then(|| "Items that other resources add are left alone.".to_owned()));
    let is_of_version = plan.item.is_some() && !plan.setting && matches!(attribute.role, Role::Field);
    let effect = match attribute.role {
        _ if is_of_version => "makes a new version",
        Role::Key(_) => "in more than the key's version replaces the resource",
        _ => "replaces the resource",
    };
    let why =
        || plan.reason_to_replace(attribute).map(|claim| format!(", because {}", claim.basis)).unwrap_or_default();
    remarks.extend(attribute.force_new.then(|| format!("Changing it {effect}{}.", why())));
    remarks
}

fn key_remarks(block: &KeyBlock) -> impl Iterator<Item = &'static str> {
    let version = match block.version {
        KeyVersion::Any => None,
        KeyVersion::Required => Some("The key's URL must have a version."),
        KeyVersion::Forbidden => Some("The key's URL must have no version."),
    };
    let removal = match block.removal {
        KeyRemoval::Disable => None,
        KeyRemoval::Replace => Some("Removing the key replaces the resource."),
        KeyRemoval::Forbidden => Some("Once set, the key cannot be removed."),
    };
    version.into_iter().chain(removal)
}

fn limits(validators: &[Validator]) -> Vec<String> {
    let (sentence, rest) = match validators {
        [Validator::Minimum(least), Validator::Maximum(most), rest @ ..] => (format!("From {least} to {most}."), rest),
        [Validator::MinLength(least), Validator::MaxLength(most), rest @ ..] => {
            (format!("From {least} to {most} characters."), rest)
        }
        [only, rest @ ..] => (limit(only), rest),
        [] => return Vec::new(),
    };
    std::iter::once(sentence).chain(limits(rest)).collect()
}

fn limit(validator: &Validator) -> String {
    match validator {
        Validator::OneOf(values) => format!("One of {}.", listed(values)),
        Validator::KnownValues(values) => format!("Known values: {}.", listed(values)),
        Validator::OneOfNumbers(values) => format!("One of {}.", values.iter().join(", ")),
        Validator::Pattern(pattern) => format!("Must match {}.", code(pattern)),
        Validator::Minimum(least) => format!("At least {least}."),
        Validator::Maximum(most) => format!("At most {most}."),
        Validator::MinLength(least) => format!("Minimum length: {least}."),
        Validator::MaxLength(most) => format!("Maximum length: {most}."),
        Validator::MinItems(least) => format!("Minimum items: {least}."),
        Validator::MaxItems(most) => format!("Maximum items: {most}."),
        Validator::ResourceId => "An Azure resource ID.".to_owned(),
    }
}

fn listed(values: &[impl AsRef<str>]) -> String {
    values.iter().map(|value| code(value.as_ref())).join(", ")
}
