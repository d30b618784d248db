//! Telling the user what a write did not bring about.

use crate::azure::Client;
use crate::change::{Fate, Miss};
use crate::diagnostic::Error;

/// What it is when Azure ignores a configured value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Severity {
    Error,
    /// An error after a create would have Terraform destroy the resource.
    Warning,
}

/// Warns of `misses`, and of the `kept` members of the body. Gives the error, if they amount to one.
pub(super) fn report(client: &Client, id: &str, misses: &[Miss], kept: &[String], severity: Severity) -> Option<Error> {
    let named = |fate: Fate| {
        let paths = misses.iter().filter(|miss| miss.fate == fate).map(|miss| format!("`{}`", miss.path));
        Some(paths.collect::<Vec<_>>().join(", ")).filter(|paths| !paths.is_empty())
    };
    let warnings = [
        (
            Fate::Rewritten,
            "Azure rewrote a value",
            "in another form than was sent, or with more items. That counts as the same until it changes.",
        ),
        (
            Fate::Unreturned,
            "Azure does not confirm a value",
            "in no reply. Terraform takes it on trust, and can't see it drift.",
        ),
        (
            Fate::Adjusted,
            "Azure chose another value",
            "with a value other than the one that was sent. That counts as the same until it changes, so check that it will do.",
        ),
        (
            Fate::Vanished,
            "A value vanished",
            "no longer in full, though the configuration doesn't change that. Set it, if you need it.",
        ),
        (Fate::Unconfirmed, "Azure did not take a value", "in no reply as it was sent. It stays a change."),
    ];
    for (fate, summary, detail) in warnings {
        named(fate).into_iter().for_each(|paths| client.warn(summary, &format!("{id} has {paths} {detail}")));
    }
    if !kept.is_empty() {
        let detail = format!(
            "{id} still has a value in {} that the configuration no longer sets. Unless that is the service's default, set the value you want.",
            kept.join(", ")
        );
        client.warn("Azure kept a value", &detail);
    }
    let ignored = format!("Azure accepted the write, but {id} does not have the configured {}.", named(Fate::Ignored)?);
    let is_final = misses.iter().any(|miss| miss.fate == Fate::Ignored && miss.is_final);
    let advice =
        if is_final { "Only a new resource can have it: `terraform apply -replace`." } else { "It stays a change." };
    let detail = format!("{ignored} {advice}");
    if severity == Severity::Error {
        return Some(Error::new(detail));
    }
    client.warn("Azure did not take a value", &detail);
    None
}
