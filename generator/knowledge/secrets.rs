//! Tells secrets by their names and shapes. Specs mark only a third of them.

use super::{Basis, descriptions};
use crate::spec::model::{Api, Property, Schema};

/// Endings of names that are secrets whatever their description says.
const CERTAIN: [&str; 23] = [
    "password",
    "passphrase",
    "secret",
    "secretvalue",
    "connectionstring",
    "accesskey",
    "accountkey",
    "apikey",
    "authkey",
    "authorizationkey",
    "primarykey",
    "privatekey",
    "secondarykey",
    "secretkey",
    "sharedkey",
    "accesstoken",
    "apitoken",
    "authtoken",
    "refreshtoken",
    "sastoken",
    "sasuri",
    "sasurl",
    "webhookurl",
];
const LIKELY: [&str; 24] = [
    "passwd",
    "pwd",
    "credential",
    "pfx",
    "pfxcertificate",
    "pkcs",
    "kubeconfig",
    "keytab",
    "sas",
    "token",
    "authcode",
    "authorizationcode",
    "accesscode",
    "activationcode",
    "passcode",
    "protectedsetting",
    "protectedparameter",
    "protectedproperties",
    "protectedconfiguration",
    "securevalue",
    "securestring",
    "secureparameter",
    "securesetting",
    "secureenvironmentvariable",
];
/// What makes a key a secret. Most other keys name, sort or partition something.
const KINDS_OF_KEY: [&str; 47] = [
    "account",
    "activation",
    "admin",
    "agent",
    "app",
    "application",
    "authentication",
    "bitlocker",
    "cert",
    "certificate",
    "client",
    "consumer",
    "decryption",
    "encrypted",
    "encryption",
    "endpoint",
    "function",
    "ingestion",
    "insight",
    "insights",
    "instrumentation",
    "integrity",
    "license",
    "management",
    "master",
    "onetime",
    "pass",
    "policy",
    "principal",
    "product",
    "recovery",
    "registration",
    "sas",
    "security",
    "service",
    "session",
    "signing",
    "site",
    "ssl",
    "storage",
    "subscription",
    "system",
    "tls",
    "validation",
    "verification",
    "webhook",
    "workspace",
];
/// Tokens that page, order or identify.
const PLAIN_TOKENS: [&str; 11] = [
    "skip",
    "continuation",
    "delta",
    "next",
    "page",
    "request",
    "creation",
    "publickey",
    "change",
    "sync",
    "idempotency",
];
/// Last words that only say how a value is held.
const WRAPPERS: [&str; 9] = ["base64", "value", "data", "blob", "text", "string", "content", "list", "hash"];

/// Why the property's own value is a secret, if it is. `owner` is the name of the property that it lies in.
pub fn own(api: &Api, property: &Property, owner: Option<&str>) -> Option<Basis> {
    let item = api.element(&api[property.schema]);
    // A header's values are a list in a map.
    let element = api.element(item);
    if property.secret {
        Some(Basis::Mark)
    } else if item.secret || element.secret {
        Some(Basis::Structure("its items are marked as secrets"))
    } else if !is_text(element) && !element.is_free_form() {
        None
    } else {
        guess(property, owner)
    }
}

/// Whether it is text, or a collection of it, that is named like a secret.
pub fn is_named_like_a_secret(api: &Api, property: &Property) -> bool {
    is_text(api.element(&api[property.schema])) && guess(property, None) == Some(Basis::Name)
}

/// By names and description alone, whatever the value's shape.
pub fn guess(property: &Property, owner: Option<&str>) -> Option<Basis> {
    let name = fold(&property.name);
    if stems(&name).any(|stem| ends_in(stem, &CERTAIN)) {
        return Some(Basis::Name);
    }
    let is_payload = ["value", "data", "content", "key", "text"].contains(&name.as_str());
    let is_in_secret = || owner.is_some_and(|owner| name != "key" && is_likely(&fold(owner)));
    let is_inside = |ending: &str| owner.is_some_and(|owner| fold(owner).trim_end_matches('s').ends_with(ending));
    let is_credential = match name.as_str() {
        "key" | "keys" | "pat" | "header" | "headers" | "query" => is_inside("credential"),
        "parameter" => is_inside("authorization"),
        _ => false,
    };
    let is_named_so = is_likely(&name) || is_credential || (is_payload && is_in_secret());
    let is_key = stems(&name).any(|stem| stem.ends_with("key"));
    let is_certificate = stems(&name).any(|stem| ends_in(stem, &["cert", "certificate"]));
    if is_named_so || is_payload || is_key || is_certificate {
        let text = property.description.to_ascii_lowercase();
        let opening = text.split(['.', ',', '(']).next().unwrap_or_default();
        let has = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
        let refers = [
            "name of",
            "names of",
            "key name",
            "secret name",
            "identifier",
            " id ",
            "reference",
            "public",
            "non-secret",
            "type of",
            "path ",
        ];
        let is_address = has(opening, &[" url", " uri", "url ", "uri "]) && !name.contains("sas");
        if !has(opening, &refers) && !is_address && !name.contains("public") {
            let kinds =
                ["secret", "password", "connection string", "access key", "account key", "api key", "storage key"];
            let is_described_so = has(&text, &["pfx", "pkcs12", "pkcs#12"]) && (is_certificate || is_payload)
                || !is_certificate
                    && (has(opening, &kinds)
                        || has(opening, &["private key", "shared key", "authentication key", "secure string"]));
            if is_named_so || is_described_so {
                return Some(if is_named_so { Basis::Name } else { Basis::Description });
            }
        }
    }
    // Text that a service takes and won't show again is kept back for a reason.
    descriptions::says_unreturned(property).then_some(Basis::Description)
}

fn is_likely(name: &str) -> bool {
    let is_numbered_key = name.trim_end_matches(|c: char| c.is_ascii_digit()) == "key" && name != "key";
    is_numbered_key
        || stems(name).any(|stem| match (stem.strip_suffix("key"), stem.strip_suffix("token")) {
            (_, Some(kind)) => !ends_in(kind, &PLAIN_TOKENS),
            (Some(kind), _) if ends_in(kind, &KINDS_OF_KEY) => true,
            _ => ends_in(stem, &CERTAIN) || ends_in(stem, &LIKELY),
        })
}

/// The name, and what is left of it without a number, a plural and a wrapper: `connectionStrings2`, `pfxBlob`.
fn stems(name: &str) -> impl Iterator<Item = &str> {
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let singular = unnumbered.strip_suffix('s').unwrap_or(unnumbered);
    let unwrapped = WRAPPERS.iter().filter_map(move |wrapper| without(name, wrapper).or(without(singular, wrapper)));
    [unnumbered, singular].into_iter().chain(unwrapped.flat_map(|stem| [stem, stem.trim_end_matches('s')]))
}

fn ends_in(text: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| without(text, ending).is_some())
}

/// `strip_suffix`, which the last letter alone nearly always spares.
fn without<'a>(text: &'a str, ending: &str) -> Option<&'a str> {
    (text.as_bytes().last() == ending.as_bytes().last()).then(|| text.strip_suffix(ending))?
}

fn fold(name: &str) -> String {
    let mut folded = name.to_ascii_lowercase();
    folded.retain(|letter| letter.is_ascii_alphanumeric());
    folded
}

fn is_text(schema: &Schema) -> bool {
    schema.is_string() && schema.enumeration.is_none()
}
