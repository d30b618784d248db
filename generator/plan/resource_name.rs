//! What a resource type is called in Terraform, until a project says otherwise.

use itertools::Itertools;

use super::names::{LONGEST, service, singular, snake};
use crate::spec::model::TypeName;

/// Endings that [`singular`] gets wrong. It also names arguments, which users have written, so it stays as it is.
const IRREGULAR: [(&str, &str); 14] = [
    ("atlases", "atlas"),
    ("canvases", "canvas"),
    ("buses", "bus"),
    ("lenses", "lens"),
    ("diagnoses", "diagnosis"),
    ("indices", "index"),
    ("matrices", "matrix"),
    ("movies", "movie"),
    ("kpis", "kpi"),
    ("pus", "pu"),
    ("devops", "devops"),
    ("https", "https"),
    ("cors", "cors"),
    ("_sas", "_sas"),
];

/// The name that the type alone gives: `eventhub_namespace`, `storage_account`.
pub fn default_name(type_name: &TypeName) -> String {
    resource_name(type_name, &|_| None)
}

/// The type's `known` name. Without one, its parent's name or else its service, and what its last segment adds.
pub fn resource_name(type_name: &TypeName, known: &dyn Fn(&TypeName) -> Option<String>) -> String {
    let name = known(type_name).unwrap_or_else(|| {
        let noun = noun(type_name.segments().last().unwrap_or_default());
        match type_name.parent() {
            Some(parent) => of_child(&resource_name(&parent, known), &noun),
            None => in_service(&service(type_name), &said_once(&noun)),
        }
    });
    shortened(name)
}

/// The service and every segment, for a type whose own name is taken.
pub fn full_name(type_name: &TypeName) -> String {
    let nouns = type_name.segments().map(noun).filter(|noun| !noun.is_empty());
    shortened(std::iter::once(service(type_name)).chain(nouns).join("_"))
}

/// What one member of a collection is called.
pub(super) fn noun(collection: &str) -> String {
    let name = snake(collection);
    let irregular = IRREGULAR.iter().find_map(|(plural, one)| Some(format!("{}{one}", name.strip_suffix(plural)?)));
    irregular.unwrap_or_else(|| singular(&name))
}

fn in_service(service: &str, noun: &str) -> String {
    let words = noun.split('_').collect_vec();
    let is_service = |run: &[&str]| [service, &singular(service)].contains(&&*run.concat());
    let runs = || (1..=words.len()).flat_map(|length| words.windows(length));
    // The service's name may start or end with what the noun starts with: `datafactory` and `factory`.
    let is_said = |count: &usize| {
        let start = words[..*count].concat();
        start.len() > 2 && (service.starts_with(&start) || service.ends_with(&start))
    };
    match (1..=words.len()).rfind(is_said) {
        Some(count) if count > 1 || words[0] != singular(service) => joined(service, &words[count..]),
        _ if noun.starts_with(|c: char| c.is_ascii_lowercase()) && runs().any(is_service) => noun.to_owned(),
        _ => joined(service, &words),
    }
}

/// The child's last word always stays, since it is what tells it from its parent.
fn of_child(parent: &str, noun: &str) -> String {
    let (above, words) = (parent.split('_').collect_vec(), noun.split('_').collect_vec());
    let is_said = |count: &usize| {
        let start = words[..*count].concat();
        (1..=above.len()).any(|length| above.windows(length).any(|run| run.concat() == start))
    };
    let name = joined(parent, &words[(1..words.len()).rfind(is_said).unwrap_or_default()..]);
    Some(said_once(&name)).filter(|short| short != parent).unwrap_or(name)
}

/// Without the words that repeat those just before them.
fn said_once(name: &str) -> String {
    let mut words = Vec::new();
    for word in name.split('_') {
        words.push(word);
        let repeated = |length: &usize| words[..words.len() - length].ends_with(&words[words.len() - length..]);
        let length = (1..=words.len() / 2).find(repeated).unwrap_or_default();
        words.truncate(words.len() - length);
    }
    words.join("_")
}

fn joined(start: &str, words: &[&str]) -> String {
    std::iter::once(&start).chain(words).filter(|word| !word.is_empty()).join("_")
}

fn shortened(mut name: String) -> String {
    name.truncate(LONGEST);
    name.trim_end_matches('_').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_names_are_singular_say_nothing_twice_and_are_safe_as_file_names() {
        for (type_name, name) in [
            ("Microsoft.EventHub/namespaces", "eventhub_namespace"),
            ("Microsoft.Cache/redis/accessPolicies", "cache_redis_access_policy"),
            ("Microsoft.Network/publicIPAddresses", "network_public_ip_address"),
            ("Microsoft.Network/virtualNetworks", "virtual_network"),
            ("Microsoft.Storage/storageAccounts/storageTaskAssignments", "storage_account_task_assignment"),
            ("Microsoft.Resources/resourceGroups", "resource_group"),
            ("Microsoft.NetApp/netAppAccounts", "netapp_account"),
            ("Microsoft.StorageCache/caches", "storagecache"),
            ("Microsoft.ApiManagement/service/apis", "apimanagement_service_api"),
            ("Microsoft.Security/securityConnectors/devops", "security_connector_devops"),
            ("Microsoft.AwsConnector/autoScalingAutoScalingGroups", "awsconnector_auto_scaling_group"),
            ("Microsoft.Maps/privateAtlases", "maps_private_atlas"),
            ("Microsoft.Aux/../5g", "azureaux_5g"),
        ] {
            assert_eq!(default_name(&TypeName::new(type_name)), name);
        }
    }
}
