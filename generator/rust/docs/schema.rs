//! The part of a page that lists the arguments and attributes.

use itertools::Itertools;

use super::markdown::{code, listed, prose, sentence};
use crate::knowledge::{KeyRemoval, KeyVersion};
use crate::plan::example::invent;
use crate::plan::{Attribute, IdentityBlock, KeyBlock, Object, Presence, ResourcePlan, Role, Type, Validator};
use crate::rust::model;
use crate::spec::model::PropertyPath;

pub struct Section {
    /// What follows "Nested schema for" in its heading; `None` for the resource itself.
    pub nested: Option<String>,
    pub groups: Vec<Group>,
}

pub struct Group {
    pub title: &'static str,
    pub lines: Vec<String>,
}

/// Those of the resource itself, its identity and each of its objects.
pub fn sections(plan: &ResourcePlan) -> Vec<Section> {
    let nested = plan.objects[1..].iter().map(|object| section(plan, Some(&object.name), object));
    let identity = plan.identity().map(|(_, block)| identity_section(block));
    std::iter::once(section(plan, None, plan.root())).chain(identity).chain(nested).collect()
}

pub fn section(plan: &ResourcePlan, nested: Option<&str>, object: &Object) -> Section {
    let headed = object.attributes.iter().map(|attribute| (heading(attribute), attribute));
    let headed = headed.sorted_by_key(|(heading, _)| *heading).chunk_by(|(heading, _)| *heading);
    let groups = headed.into_iter().map(|((.., title), members)| Group {
        title,
        lines: members.flat_map(|(_, attribute)| lines(plan, attribute, object, nested.is_none())).collect(),
    });
    Section { nested: nested.map(code), groups: groups.collect() }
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
    // An object may be called `identity` too.
    Section { nested: Some("the `identity` block".to_owned()), groups }
}

fn lines(plan: &ResourcePlan, attribute: &Attribute, object: &Object, at_top: bool) -> Vec<String> {
    let kind = type_name(plan, &attribute.kind);
    let is_block = at_top && matches!(attribute.role, Role::Identity(_) | Role::Key(_));
    let flags = [(attribute.sensitive, ", sensitive"), (is_block, ", block")];
    let flags: String = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect();
    let description = sentence(&attribute.description);
    let remarks = remarks(plan, attribute);
    let line =
        std::iter::once(format!("`{}` ({kind}{flags})", attribute.name)).chain(description).chain(remarks).join(" ");
    let twins = model::has_write_only_twin(attribute, object).then(|| model::write_only_arguments(attribute));
    let twins = twins.into_iter().flatten();
    std::iter::once(line).chain(twins.map(|(name, description)| format!("`{name}` (optional) {description}"))).collect()
}

fn type_name(plan: &ResourcePlan, kind: &Type) -> String {
    match kind {
        Type::String | Type::Location => "string".to_owned(),
        Type::Reference => "resource ID".to_owned(),
        Type::Json => "string of JSON".to_owned(),
        Type::Bool | Type::Integer | Type::Number => kind.to_string(),
        Type::Identity => "[identity](#nested-schema-for-the-identity-block)".to_owned(),
        Type::List(item) => format!("list of {}", type_name(plan, item)),
        Type::Map(item) => format!("map of {}", type_name(plan, item)),
        Type::Object(id) => format!("[{0}](#nested-schema-for-{0})", plan[*id].name),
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
    let why = || {
        plan.reason_to_replace(attribute)
            .map(|claim| format!(", because {}", prose(&claim.basis.to_string())))
            .unwrap_or_default()
    };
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
