//! The `x-ms-examples` of a resource's operations, checked against their schemas.

use serde_json::Value;

use super::rule::{Defect, Scope};
use super::words::is_among;
use crate::knowledge::detect::{Feature, Features};
use crate::spec::conform::{self, Mismatch, MismatchKind};
use crate::spec::model::{Api, ExampleRef, Method, Operation, Origin, ResourceType};
use crate::spec::read::Specs;

pub struct Example<'a> {
    pub resource: &'a ResourceType,
    pub operation: &'a Operation,
    pub origin: &'a Origin,
    pub readable: bool,
    /// The body that is sent, or null.
    pub request: Value,
    /// The successful ones.
    pub replies: Vec<Reply>,
    /// Of the request and the replies together.
    pub mismatches: Vec<Mismatch>,
    features: &'a Features,
}

pub struct Reply {
    pub status: u16,
    pub has_polling_header: bool,
    pub body: Value,
}

pub fn read<'a>(specs: &Specs, api: &Api, resource: &'a ResourceType, features: &'a Features) -> Vec<Example<'a>> {
    let mut examples = Vec::new();
    for operation in resource.path.operations() {
        for ExampleRef { target: origin, .. } in &operation.examples {
            let file = specs.read_json(&origin.file).ok();
            let json = file.and_then(|mut json| json.pointer_mut(&origin.pointer).map(Value::take));
            let readable = json.is_some();
            let mut json = json.unwrap_or_default();
            let mut parameters = take(&mut json, "parameters");
            let request = operation.body().map_or(Value::Null, |body| take(&mut parameters, &body.name));
            let replies = replies(take(&mut json, "responses"));

            let sent = operation.body().map(|body| (body.schema, &request));
            let returned =
                replies.iter().filter_map(|reply| Some((operation.response(reply.status)?.schema?, &reply.body)));
            let bodies = sent.into_iter().chain(returned);
            let mismatches =
                bodies.flat_map(|(schema, body)| conform::check_for(blames_the_spec, api, schema, body)).collect();
            examples.push(Example { resource, operation, origin, readable, request, replies, mismatches, features });
        }
    }
    examples
}

fn take(object: &mut Value, name: &str) -> Value {
    object.get_mut(name).map(Value::take).unwrap_or_default()
}

fn replies(responses: Value) -> Vec<Reply> {
    let Value::Object(responses) = responses else { return Vec::new() };
    let replies = responses.into_iter().filter_map(|(status, mut response)| {
        let status = status.parse().ok().filter(|status| (200..300).contains(status))?;
        let mut headers = response["headers"].as_object().into_iter().flat_map(|headers| headers.keys());
        let has_polling_header = headers.any(|name| is_among(name, &["Azure-AsyncOperation", "Operation-Location"]));
        Some(Reply { status, has_polling_header, body: take(&mut response, "body") })
    });
    replies.collect()
}

/// Examples leave out required fields and fill in placeholders, which says nothing about the spec.
fn blames_the_spec(kind: &MismatchKind) -> bool {
    !matches!(kind, MismatchKind::MissingRequired | MismatchKind::ReadOnly | MismatchKind::Constraint(_))
}

impl Example<'_> {
    pub(super) fn defect(&self, mismatch: &Mismatch, fix: &str) -> Defect {
        let message = format!("In an example of {}, {mismatch}.", self.operation.method);
        Defect::new(Scope::of(self.resource), &mismatch.origin, message, fix).related([self.origin.clone()])
    }

    /// Whether the mismatch is a field for a feature that the schema doesn't offer.
    pub fn reveals_feature(&self, api: &Api, mismatch: &Mismatch) -> bool {
        self.operation.method != Method::Delete && lacks_feature(api, self.resource, self.features, mismatch)
    }
}

/// Whether the mismatch is a field for a feature that is not among `features`.
pub fn lacks_feature(api: &Api, resource: &ResourceType, features: &Features, mismatch: &Mismatch) -> bool {
    if mismatch.kind != MismatchKind::UnknownProperty {
        return false;
    }
    let mut fields = mismatch.path.fields().rev().map(str::to_lowercase);
    let name = fields.next().unwrap_or_default();
    let under_encryption = fields
        .any(|outer| ["encryption", "keyvault", "cmk", "customermanaged"].iter().any(|word| outer.contains(word)));
    let feature = if under_encryption && name.contains("identity") {
        Feature::CmkIdentity
    } else if name == "identity" && mismatch.path.parent().fields().all(|outer| outer == "properties") {
        Feature::Identity
    } else if name == "userassignedidentities" {
        Feature::UserAssignedIdentity
    } else if is_among(&name, &["encryption", "keyVaultProperties", "customerManagedKey", "keyVaultKeyUri"]) {
        Feature::Cmk
    } else {
        return false;
    };
    // A PATCH body that lacks what the PUT has is another rule's.
    let in_put = resource.path.put_body().and_then(|body| mismatch.path.property(api, body));
    !feature.is_in(features) && in_put.is_none()
}
