//! Names in Terraform, made of names in a spec.

use std::cell::RefCell;
use std::sync::LazyLock;

use heck::ToSnakeCase;
use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

use crate::files::is_device_name;
use crate::spec::model::TypeName;

/// Leaves room for a prefix and an extension within the 255 bytes of a file name.
pub(super) const LONGEST: usize = 150;

/// ASCII snake_case. It is empty if `text` has no letter or digit, and may start with a digit.
pub fn snake(text: &str) -> String {
    // The same names come back in every version of an API.
    thread_local!(static KNOWN: RefCell<FxHashMap<String, String>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| match known.get(text) {
        Some(name) => name.clone(),
        None => known.entry(text.to_owned()).or_insert(split_words(text)).clone(),
    })
}

fn split_words(text: &str) -> String {
    // Acronyms that a split at each change of case would tear apart: `podCIDRs`, `enableIPv6`, `sizeMiB`.
    static ACRONYM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(IPv[46]|IoT|OAuth|[KMGT]iB|[A-Z]{2,}s)($|[^a-z])").expect("a valid pattern"));
    let ascii = text.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let joined = ACRONYM.replace_all(&ascii, |found: &Captures| {
        format!("_{}{}{}", &found[1][..1], found[1][1..].to_ascii_lowercase(), &found[2])
    });
    let mut name = joined.to_snake_case();
    name.truncate(LONGEST);
    name.truncate(name.trim_end_matches('_').len());
    name
}

/// Makes the last word of a snake_case name singular.
pub fn singular(name: &str) -> String {
    const UNCHANGED: [&str; 12] =
        ["ss", "us", "is", "dns", "series", "alias", "analytics", "_os", "aws", "sms", "tls", "kubernetes"];
    const ENDINGS: [(&str, &str); 15] = [
        ("hsms", "hsm"),
        ("wikis", "wiki"),
        ("skus", "sku"),
        ("apis", "api"),
        ("uris", "uri"),
        ("caches", "cache"),
        ("cookies", "cookie"),
        ("aliases", "alias"),
        ("statuses", "status"),
        ("analyses", "analysis"),
        ("sses", "ss"),
        ("shes", "sh"),
        ("ches", "ch"),
        ("xes", "x"),
        ("ies", "y"),
    ];
    let replace = |(plural, one): &(&str, &str)| Some(format!("{}{one}", name.strip_suffix(plural)?));
    match ENDINGS.iter().find_map(replace) {
        Some(one) if !name.ends_with("series") => one,
        _ if name.len() < 3 || name.ends_with("_s") || UNCHANGED.iter().any(|end| name.ends_with(end)) => name.into(),
        _ => name.strip_suffix('s').unwrap_or(name).to_owned(),
    }
}

/// The namespace without `Microsoft.`, as one word.
pub fn service(type_name: &TypeName) -> String {
    let namespace = type_name.namespace().to_ascii_lowercase();
    let short = namespace.strip_prefix("microsoft.").unwrap_or(&namespace);
    let word: String = short.chars().filter(char::is_ascii_alphanumeric).take(LONGEST / 2).collect();
    if starts_with_letter(&word) && !is_device_name(&word) { word } else { format!("azure{word}") }
}

/// What one resource of the type is called.
pub fn noun(type_name: &TypeName) -> String {
    identifier(singular(&snake(type_name.segments().last().unwrap_or_default())), "resource")
}

/// Puts `noun` in front of a name that doesn't start with a letter.
pub fn identifier(name: String, noun: &str) -> String {
    match name.as_str() {
        "" => noun.to_owned(),
        _ if starts_with_letter(&name) => name,
        _ => format!("{noun}_{name}"),
    }
}

/// The first that `claim` accepts of `name`, `<prefix>_<name>`, and that with a number.
pub fn distinct(name: &str, prefix: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    if claim(name) {
        return name.to_owned();
    }
    let longer = if prefix.is_empty() { name.to_owned() } else { format!("{prefix}_{name}") };
    let numbered = (2..).map(|number| format!("{longer}_{number}"));
    std::iter::once(longer.clone()).chain(numbered).find(|name| claim(name)).expect("numbers do not run out")
}

fn starts_with_letter(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn acronyms_stay_whole() {
        for (spelled, name) in [
            ("diskEncryptionSetID", "disk_encryption_set_id"),
            ("outboundIPs", "outbound_ips"),
            ("podCIDRsInUse", "pod_cidrs_in_use"),
            ("enableIPv6", "enable_ipv6"),
            ("sizeMiB", "size_mib"),
            ("publicIPAddress", "public_ip_address"),
            ("@odata.type", "odata_type"),
            ("größe\"*/\n", "gr_e"),
        ] {
            assert_eq!(snake(spelled), name);
        }
    }
}
