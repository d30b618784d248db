//! A stored resource as a reply shows it.

use serde_json::Value;

use super::{children, habits};
use crate::emulator::catalog::Target;
use crate::emulator::http::Refusal;
use crate::emulator::resource_id::ResourceId;
use crate::emulator::{Emulator, values};
use crate::knowledge::detect::{IdentityBy, KeyForm};
use crate::knowledge::facts::Statement;
use crate::knowledge::{Claim, Extent, Subject};
use crate::spec::model::{Property, PropertyPath};

impl Emulator {
    /// What the requested version knows of the resource, without its secrets.
    pub(super) fn view(&mut self, target: &Target) -> Result<Value, Refusal> {
        self.fill_seeded(target);
        let mut body = self.store.get(&target.id).ok_or_else(|| target.id.not_found())?.body.clone();
        children::embed(target, &mut body, &self.store);
        let (stored, known) = (body.clone(), target.known.properties());
        if let Some(schema) = target.read_schema() {
            values::confine(target.api(), schema, &mut body);
        }
        let is_hidden = |path: &PropertyPath, property: &Property| {
            let claims = known.unreturned(Subject { path, property, extent: Extent::Own }, false);
            claims.winner().map_or(property.secret, Claim::holds)
        };
        for schema in target.read_schema().into_iter().chain(target.path.put_body()) {
            values::remove_properties(target.api(), schema, &mut body, is_hidden);
        }
        restore_returned(target, &stored, &mut body);
        respell_keys(target, &mut body);
        if self.settings.habits {
            habits::apply(target, &mut body);
        }
        Ok(body)
    }
}

/// Puts back what is known to be returned, though the schema of replies has no place for it.
fn restore_returned(target: &Target, stored: &Value, body: &mut Value) {
    let (known, facts) = (target.known.properties(), target.known.facts().all().iter());
    let of_facts = facts.filter(|fact| fact.statement == Statement::Unreturned(false)).map(|fact| fact.path.clone());
    for path in of_facts.chain(target.known.overrides.properties.keys().map(|path| PropertyPath::parse(path))) {
        let Some(property) = target.path.put_body().and_then(|schema| path.property(target.api(), schema)) else {
            continue;
        };
        let claims = known.unreturned(Subject { path: &path, property, extent: Extent::Own }, true);
        for choices in values::occurrences(stored, &path).iter().filter(|_| !claims.holds()) {
            let holder = body.pointer_mut(&values::pointer(&path.parent(), choices)).and_then(Value::as_object_mut);
            if let Some((holder, value)) = holder.zip(stored.pointer(&values::pointer(&path, choices))) {
                holder.entry(property.name.as_str()).or_insert_with(|| value.clone());
            }
        }
    }
}

/// Services hand a key's URL and identity back in their own spelling.
fn respell_keys(target: &Target, body: &mut Value) {
    for key in target.known.keys() {
        if let KeyForm::Uri { url } = &key.form {
            values::rewrite(body, url, |url| url.trim_end_matches('/').to_owned());
        }
        if let Some(identity) = key.identity.as_ref().filter(|identity| identity.by == IdentityBy::ResourceId) {
            let recase = |id: &str| if id.starts_with('/') { ResourceId::parse(id).recased() } else { id.to_owned() };
            values::rewrite(body, &identity.path, recase);
        }
    }
}
