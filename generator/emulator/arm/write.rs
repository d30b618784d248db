//! PUT and PATCH: from a request's body to the stored one.

use serde_json::{Value, json};

use super::{children, fill, habits, identity, keys};
use crate::emulator::catalog::Target;
use crate::emulator::faults::Script;
use crate::emulator::http::{Answer, Refusal, Request};
use crate::emulator::settings::Omitted;
use crate::emulator::store::Stored;
use crate::emulator::{Emulator, values, vault};
use crate::knowledge::{Extent, Subject};
use crate::spec::conform;
use crate::spec::model::{Api, Method, Operation, Property, PropertyPath, SchemaId, Segment, Step};

impl Emulator {
    pub(super) fn write(
        &mut self,
        request: &Request,
        target: &Target,
        operation: &Operation,
        script: Option<&Script>,
    ) -> Answer {
        self.check_idle(target)?;
        self.fill_seeded(target);
        let previous = self.store.get(&target.id).map(|stored| stored.body.clone());
        if operation.method == Method::Patch && previous.is_none() {
            return Err(target.id.not_found());
        }
        check_preconditions(request, self.store.get(&target.id))?;
        check_name(target)?;

        let given = if request.body.is_empty() { json!({}) } else { request.json()? };
        identity::check_request(target, &given)?;
        // A fact or an override may know of kinds of identity that the spec's enum lacks.
        let corrected = target.known.identity().filter(|it| it.model != target.known.detected.identity_model());
        let open = corrected.and_then(|identity| Some(identity.path.field(identity.type_field.as_ref()?)));
        let mut given = values::accept(target.api(), operation, given, self.settings.refuse_read_only, open.as_ref())?;
        let replaces = operation.method == Method::Put && self.settings.omitted == Omitted::Replace;
        let mut body = match &previous {
            Some(previous) if !replaces => {
                identity::match_spelling(target, previous, &mut given);
                merged(previous, &given)
            }
            _ => given.clone(),
        };
        if let Some(previous) = &previous {
            self.check_unchanged(target, previous, &body)?;
            keys::keep_versions(target, previous, &mut body);
        }
        vault::settle_purge_protection(&target.id, previous.as_ref(), &given, &mut body)?;
        identity::assign(target, previous.as_ref(), &mut body, &self.store, self.settings.require_parents)?;
        self.check_keys(target, previous.as_ref(), &body)?;
        let recovered = if previous.is_none() { vault::claim_name(&mut self.store, &target.id, &body)? } else { None };

        children::reconcile(target, &given, replaces, &mut body, &mut self.store);
        self.complete(target, &mut body);
        let etag = etag_member(target, &body);
        match self.store.get_mut(&target.id) {
            Some(stored) => {
                (stored.body, stored.etag) = (body, etag);
                self.store.touch(&target.id);
            }
            None => {
                let items = recovered.unwrap_or_default();
                self.store.insert(target.id.clone(), Stored { body, etag, items, ..Stored::default() });
            }
        }
        self.start(target, operation, previous, script)
    }

    pub(super) fn fill_seeded(&mut self, target: &Target) {
        let Some(seeded) = self.store.get(&target.id).filter(|stored| stored.seeded) else { return };
        let mut body = seeded.body.clone();
        // A seed is taken as it is, even with an identity that a request could not have.
        let _ = identity::assign(target, Some(&seeded.body), &mut body, &self.store, false);
        self.complete(target, &mut body);
        if let Some(stored) = self.store.get_mut(&target.id) {
            (stored.etag, stored.body, stored.seeded) = (etag_member(target, &body), body, false);
            stored.renew_etag();
        }
    }

    /// Adds what the service adds.
    fn complete(&self, target: &Target, body: &mut Value) {
        vault::complete(self.address, &target.id, body);
        fill::resource(target, body);
    }

    /// Refuses a new location, and a new value for what can only be set at creation.
    fn check_unchanged(&self, target: &Target, previous: &Value, body: &Value) -> Result<(), Refusal> {
        let location = |body: &Value| body["location"].as_str().map(fill::canonical_location);
        if let (Some(old), Some(new)) = (location(previous), location(body))
            && old != new
        {
            return Err(Refusal::new(
                409,
                "InvalidResourceLocation",
                format!("The resource already exists in '{old}'."),
            ));
        }
        let (api, known) = (target.api(), target.known.properties());
        let is_fixed = |path: &PropertyPath, property: &Property| {
            path.to_string() != "location" && known.create_only(Subject { path, property, extent: Extent::Own }).holds()
        };
        // A client may send back what it was shown.
        let [previous, body] = [previous.clone(), body.clone()].map(|mut body| {
            if self.settings.habits {
                habits::apply(target, &mut body);
            }
            body
        });
        let root = PropertyPath::default();
        match target.path.put_body().and_then(|schema| changed(api, schema, &previous, &body, &root, &is_fixed)) {
            Some(path) => Err(Refusal::new(400, "PropertyChangeNotAllowed", format!("`{path}` can't be changed."))),
            None => Ok(()),
        }
    }
}

/// A writable `eTag` is left as the client gave it.
fn etag_member(target: &Target, body: &Value) -> Option<&'static str> {
    let declared = |name| target.read_schema().and_then(|schema| target.api()[schema].property(name));
    let usual = (body.get("etag").is_some() || declared("etag").is_some()).then_some("etag");
    usual.or(declared("eTag").is_some_and(|property| property.read_only).then_some("eTag"))
}

pub fn check_preconditions(request: &Request, current: Option<&Stored>) -> Result<(), Refusal> {
    let is_current =
        |tag: &String| current.is_some_and(|stored| tag == "*" || stored.current_etag() == Some(tag.as_str()));
    if request.if_match.as_ref().is_none_or(is_current) && !request.if_none_match.as_ref().is_some_and(is_current) {
        return Ok(());
    }
    Err(Refusal::new(412, "PreconditionFailed", "The resource does not meet If-Match or If-None-Match."))
}

fn check_name(target: &Target) -> Result<(), Refusal> {
    let Some(Segment::Parameter(name)) = target.path.template.segments.last() else { return Ok(()) };
    let parameter = target.path.put.path_parameter(name).filter(|parameter| !parameter.skip_url_encoding);
    let mismatches =
        parameter.map(|parameter| conform::check(target.api(), parameter.schema, &target.id.name().into()));
    match mismatches.iter().flatten().find(|mismatch| matches!(mismatch.kind, conform::MismatchKind::Constraint(_))) {
        Some(mismatch) => Err(Refusal::new(400, "InvalidResourceName", format!("Invalid {name}: {mismatch}."))),
        None => Ok(()),
    }
}

/// JSON merge-patch, except that `tags` is replaced whole.
fn merged(previous: &Value, given: &Value) -> Value {
    let mut body = previous.clone();
    if let (Some(members), Some(_)) = (body.as_object_mut(), given.get("tags")) {
        members.remove("tags");
    }
    json_patch::merge(&mut body, given);
    body
}

/// The first value that differs, among those that `is_fixed`.
fn changed(
    api: &Api,
    schema: SchemaId,
    old: &Value,
    new: &Value,
    path: &PropertyPath,
    is_fixed: &impl Fn(&PropertyPath, &Property) -> bool,
) -> Option<PropertyPath> {
    let subtype = conform::subtype(api, schema, new);
    let variant = api[schema].variants().iter().find(|variant| variant.schema == subtype);
    let path = variant.map_or_else(|| path.clone(), |variant| path.join(Step::Variant(variant.value.clone())));
    api[subtype].properties().iter().find_map(|property| {
        let (old, new, path) = (old.get(&*property.name)?, new.get(&*property.name)?, path.field(&property.name));
        match new {
            Value::Object(_) => changed(api, property.schema, old, new, &path, is_fixed),
            Value::Null | Value::Array(_) => None,
            _ => (!conform::same_constant(old, new) && is_fixed(&path, property)).then_some(path),
        }
    })
}
