//! The SDK's operations that list a type, or what a resource holds.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::catalog::Entry;
use super::{Call, GoType, IdType, Operation};
use crate::spec::model::{Method, PathTemplate, Segment, Step};

/// An operation that lists the resource's type.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// The type of the ID that it takes.
    pub within: String,
    pub call: Call,
}

fn reads(entry: &Entry) -> impl Iterator<Item = &Operation> {
    entry.operations().iter().filter(|operation| operation.verb == Method::Get)
}

/// The paged `GET {id}/resources`.
pub(super) fn contents(entry: &Entry, id: &IdType) -> Option<Call> {
    let found = reads(entry).find(|read| read.id == id.name && read.suffix == "/resources" && read.call.pages())?;
    Some(found.call.clone().without_parameters())
}

pub(super) fn of_type(entry: &Entry, id: &IdType, parent: Option<&IdType>, item: &GoType) -> Vec<Listing> {
    let segments = id.segments();
    if segments.iter().rev().nth(1).and_then(Segment::as_literal).is_none() {
        return Vec::new();
    }
    let tail = |start: usize| PathTemplate {
        segments: segments[start.min(segments.len() - 1)..segments.len() - 1].to_vec(),
        query: None,
    };
    let own = tail(segments.iter().position(|segment| segment.is("providers")).unwrap_or(2));
    let suffix_for = |within: &str| match parent {
        Some(parent) => (parent.name == within).then(|| tail(parent.segments().len()).to_string()),
        None => ["commonids.SubscriptionId", "commonids.ResourceGroupId"].contains(&within).then(|| own.to_string()),
    };
    let items = GoType::Slice(Box::new(item.value().clone()));
    let yields_items = |call: &Call| {
        let wrapped = |page| {
            let route = entry.models([page]).route(page, &[Step::Field("value".into())]);
            route.is_some_and(|route| *route[0].go_type.value() == items)
        };
        call.reply.as_ref().is_some_and(|reply| if call.pages() { *reply.value() == items } else { wrapped(reply) })
    };
    let operations = reads(entry).filter(|operation| {
        suffix_for(&operation.id).is_some_and(|suffix| suffix.eq_ignore_ascii_case(&operation.suffix))
            && yields_items(&operation.call)
    });
    let listing = |it: &Operation| Listing { within: it.id.clone(), call: it.call.clone().without_parameters() };
    operations.map(listing).unique_by(|listing| listing.within.clone()).collect()
}
