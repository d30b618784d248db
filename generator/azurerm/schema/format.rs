//! What a string holds, which decides how it is checked and which spellings of it are the same.

use std::sync::LazyLock;

use regex::Regex;

use super::Field;
use crate::azurerm::sdk::{IdType, Models, leaf};
use crate::plan::{Attribute, ResourcePlan, Validator, singular, snake};
use crate::spec::model::{PropertyPath, Schema, TypeName};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Text,
    /// Azure may return it in another letter case: an enum that the SDK has as a string, or an ID of any scope.
    Caseless,
    Region,
    /// The ID of something in a subscription.
    ResourceId,
    /// An ID that go-azure-helpers has a type for.
    Id(Box<IdType>),
    Uuid,
    Time,
    Duration,
    Base64,
    Email,
    Ipv4,
    Json,
    EdgeZone,
}

macro_rules! says {
    ($text:expr, $pattern:literal) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("the pattern is valid"));
        PATTERN.is_match(&$text.to_ascii_lowercase())
    }};
}

pub(super) use says;

impl Format {
    /// Of a string, or of the strings in a collection, at `path` in the body. `ids` are the shared IDs to choose from.
    pub(super) fn of(plan: &ResourcePlan, models: &Models, ids: &[IdType], field: &Field, path: &PropertyPath) -> Self {
        let attribute = &field.attribute;
        if !field.choices().is_empty() {
            // The SDK gives a value of one of its own enums the listed spelling.
            let is_respelled = field.read.as_deref().is_none_or(|route| models.is_enum(leaf(route).element()));
            return if is_respelled { Self::Text } else { Self::Caseless };
        }
        let (name, about) = (snake(path.fields().next_back().unwrap_or_default()), &attribute.description);
        // The SDK's models have no descriptions.
        let is_named_id = || subject(path).is_some_and(|subject| ids.iter().any(|id| id.is_meant_by(&subject)));
        match element(plan, attribute).and_then(|schema| schema.format.as_deref()) {
            Some("byte") => Self::Base64,
            _ if attribute.sensitive => Self::Text,
            Some("uuid") => Self::Uuid,
            Some("date-time") => Self::Time,
            // Some services mean .NET's `00:05:00` by it.
            Some("duration") if about.contains("8601") => Self::Duration,
            Some("email") => Self::Email,
            Some("ipv4") => Self::Ipv4,
            _ if is_resource_id(attribute, &name) || (about.is_empty() && is_named_id()) => {
                Self::of_id(plan, ids, path, attribute)
            }
            _ if is_region(&name, about) => Self::Region,
            _ => Self::Text,
        }
    }

    /// A validator that is too strict refuses a good value, so each doubt chooses a more lenient one.
    fn of_id(plan: &ResourcePlan, ids: &[IdType], path: &PropertyPath, attribute: &Attribute) -> Self {
        let (subject, about) = (subject(path).unwrap_or_default(), &attribute.description);
        if says!(
            format!("{subject} {about}"),
            r"scope|definition|management.?group|billing|tenant|(?-u:\b(ur[il]|or)\b)"
        ) {
            return Self::Caseless;
        }
        // A key is mostly given by its URL, and a subscription by its UUID.
        let is_ambiguous = says!(subject, r"(key|key_version|subscription)$");
        let named = ids.iter().filter(|id| !is_ambiguous && id.is_meant_by(&subject)).max_by_key(|id| id.noun().len());
        let fitting = named.filter(|id| {
            TypeName::of_id(&id.path).is_some_and(|own| {
                let is_namesake = |other: &TypeName| {
                    let [a, b] = [other, &own].map(|name| name.segments().last().unwrap_or_default());
                    *other != own && a.eq_ignore_ascii_case(b)
                };
                let names_another = about.contains("Microsoft.") && !about.contains(own.namespace());
                !names_another && !plan.api.resources.iter().any(|other| is_namesake(&other.name))
            })
        });
        match fitting {
            Some(id) => Self::Id(Box::new(id.clone())),
            None if attribute.validators.contains(&Validator::ResourceId)
                && attribute.schema.is_some_and(|id| plan.api[id].is_string()) =>
            {
                Self::ResourceId
            }
            None => Self::Caseless,
        }
    }
}

/// What the property at `path` is the ID of, if it is named like one: `subnet` for `subnetResourceId` and `subnets[].id`.
pub(super) fn subject(path: &PropertyPath) -> Option<String> {
    let mut names = path.fields().rev().filter(|name| *name != "properties").map(|name| singular(&snake(name)));
    let last = format!("_{}", names.next()?);
    let stem = ["_arm_resource_id", "_resource_id", "_arm_id", "_id"].iter().find_map(|end| last.strip_suffix(end))?;
    stem.strip_prefix('_').map(str::to_owned).or_else(|| names.next())
}

fn element<'a>(plan: &'a ResourcePlan, attribute: &Attribute) -> Option<&'a Schema> {
    let schema = &plan.api[attribute.schema?];
    Some(schema.items().map_or(schema, |item| &plan.api[item]))
}

fn is_resource_id(attribute: &Attribute, name: &str) -> bool {
    let is_described =
        says!(attribute.description, r"(arm|qualified|resource) ?id(entifier)?s?(?-u:\b)|/subscriptions/");
    attribute.validators.contains(&Validator::ResourceId) || (is_described && says!(name, r"(^|_)ids?$"))
}

/// Other things are called a location too, such as a folder.
fn is_region(name: &str, about: &str) -> bool {
    says!(name, r"(^|_)(location|region)s?(_name)?$")
        && (name.contains("region") || says!(about, r"region|geo|(azure|resource) location|(west|east) ?(us|europe)"))
        && !says!(about, r"path|folder|director|(?-u:\bur[il]\b)")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_named_after_its_subject() {
        let of = |path| subject(&PropertyPath::parse(path));
        assert_eq!(of("properties.delegatedSubnetResourceId").as_deref(), Some("delegated_subnet"));
        assert_eq!(of("properties.subnets[].id").as_deref(), Some("subnet"));
        assert_eq!(of("storageAccount.properties.resourceId").as_deref(), Some("storage_account"));
        assert_eq!(of("properties.keyVaultIds").as_deref(), Some("key_vault"));
        assert_eq!(of("properties.grid"), None);
    }

    #[test]
    fn a_folder_is_no_region() {
        assert!(is_region("secondary_location", "The Azure region of the replica."));
        assert!(!is_region("output_location", "The location of the build's output."));
        assert!(!is_region("location", "The path within the region's share."));
    }
}
