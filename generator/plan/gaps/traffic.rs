//! Recorded requests and replies of a resource, checked against their schemas.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value;

use super::examples::lacks_feature;
use crate::knowledge::detect::Features;
use crate::spec::conform::{self, Mismatch, MismatchKind};
use crate::spec::model::{Api, ApiVersion, Method, PropertyPath, ResourceType, TypeName};

/// The requests that Azure accepted, by type and version.
pub type Traffic = HashMap<(TypeName, ApiVersion), Vec<Exchange>>;

#[derive(Debug, Clone)]
pub struct Exchange {
    pub episode: String,
    pub method: String,
    pub status: u16,
    pub request: Value,
    pub reply: Value,
}

/// One way in which a recorded body departs from the spec.
pub struct Contradiction<'a> {
    pub resource: &'a ResourceType,
    pub episode: &'a str,
    pub mismatch: Mismatch,
    /// What the body has at that place.
    pub values: Vec<&'a Value>,
    /// A request of the same episode has something there too.
    pub is_sent: bool,
    /// It is a field for an identity or a key that the schema doesn't offer.
    pub reveals_feature: bool,
}

/// Azure ignores much in a request, so only its replies tell what it has. What it does without, only a request tells.
pub fn read<'a>(
    api: &Api,
    resource: &'a ResourceType,
    features: &Features,
    exchanges: &'a [Exchange],
) -> Vec<Contradiction<'a>> {
    let of_exchange = |exchange: &'a Exchange| {
        let operation = resource
            .path
            .operations()
            .find(|operation| operation.method.as_str().eq_ignore_ascii_case(&exchange.method));
        let replied = operation.and_then(|operation| operation.response(exchange.status)?.schema);
        let replied = replied.map(|schema| conform::check_for(blames_the_reply, api, schema, &exchange.reply));
        let put = operation.filter(|operation| operation.method == Method::Put).and_then(|put| put.body());
        let is_missing = |kind: &MismatchKind| *kind == MismatchKind::MissingRequired;
        let sent = put.map(|body| conform::check_for(is_missing, api, body.schema, &exchange.request));
        let requests = exchanges.iter().filter(|other| other.episode == exchange.episode).collect_vec();
        replied.into_iter().chain(sent).flatten().map(move |mismatch| Contradiction {
            resource,
            episode: &exchange.episode,
            values: values_at(&exchange.reply, &mismatch.path),
            is_sent: requests.iter().any(|other| !values_at(&other.request, &mismatch.path).is_empty()),
            reveals_feature: lacks_feature(api, resource, features, &mismatch),
            mismatch,
        })
    };
    let says_something =
        |found: &Contradiction| !found.values.is_empty() || found.mismatch.kind == MismatchKind::MissingRequired;
    exchanges.iter().flat_map(of_exchange).filter(says_something).collect()
}

fn blames_the_reply(kind: &MismatchKind) -> bool {
    matches!(
        kind,
        MismatchKind::UnknownProperty
            | MismatchKind::WrongType { free_form: false, .. }
            | MismatchKind::NotInEnum { extensible: false, .. }
    )
}

/// Those that are not null.
fn values_at<'a>(body: &'a Value, path: &PropertyPath) -> Vec<&'a Value> {
    path.find_in(body).into_iter().map(|(_, value)| value).filter(|value| !value.is_null()).collect()
}
