//! The keys, secrets and certificates of one vault: their versions, and their soft delete.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use uuid::Uuid;

use super::bundles;
use crate::emulator::http::{Answer, Refusal, Reply, Request};

const ROTATION_POLICY: &str = "rotationpolicy";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Collection {
    Key,
    Secret,
    Certificate,
}

impl Collection {
    pub fn named(segment: &str) -> Option<Self> {
        [Self::Key, Self::Secret, Self::Certificate].into_iter().find(|collection| collection.segment() == segment)
    }

    pub fn segment(self) -> &'static str {
        match self {
            Self::Key => "keys",
            Self::Secret => "secrets",
            Self::Certificate => "certificates",
        }
    }

    /// A certificate comes and goes with a key and a secret of its name.
    fn with_companions(self) -> Vec<Self> {
        if self == Self::Certificate { vec![Self::Key, Self::Secret, self] } else { vec![self] }
    }
}

/// A request to `/[deleted]<collection>/<name>/<rest>`. Absent parts are empty.
pub struct Call<'a> {
    pub request: &'a Request,
    pub vault_url: String,
    pub collection: Collection,
    pub of_deleted: bool,
    pub name: &'a str,
    pub rest: &'a str,
    pub body: Value,
    pub purge_protected: bool,
    pub polls: u16,
}

impl Call<'_> {
    pub fn url(&self, collection: Collection) -> String {
        format!("{}/{}/{}", self.vault_url, collection.segment(), self.name)
    }

    /// The permission that it needs, as an access policy spells it.
    pub fn action(&self) -> &str {
        match (self.request.method.as_str(), self.rest) {
            ("GET", ROTATION_POLICY) => "getrotationpolicy",
            ("PUT", ROTATION_POLICY) => "setrotationpolicy",
            ("GET", rest) if self.name.is_empty() || rest == "versions" => "list",
            ("GET", _) => "get",
            ("DELETE", _) if self.of_deleted => "purge",
            ("DELETE", _) => "delete",
            ("POST", action) => action,
            _ if self.collection == Collection::Secret => "set",
            _ => "update",
        }
    }

    fn slot(&self, collection: Collection) -> (Collection, String) {
        (collection, self.name.to_lowercase())
    }

    fn not_found(&self) -> Refusal {
        let message = format!("'{}' was not found in this key vault.", self.name);
        Refusal::new(404, &format!("{:?}NotFound", self.collection), message)
    }

    fn conflict(&self, inner_code: &str, state: &str) -> Refusal {
        Refusal::new(409, "Conflict", format!("'{}' is {state}.", self.name)).with_inner(inner_code)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Items(BTreeMap<(Collection, String), Item>);

#[derive(Debug, Clone, Default)]
struct Item {
    /// Oldest first, each with its bundle.
    versions: Vec<(String, Value)>,
    deleted: bool,
    /// How many more requests find its deletion or recovery unfinished.
    unsettled: u16,
    /// How many more polls find a certificate unissued.
    pending: u16,
    /// What was last given as a key's rotation policy.
    rotation_policy: Option<Value>,
}

impl Items {
    pub fn has_key(&self, name: &str, version: Option<&str>) -> bool {
        let key = self.0.get(&(Collection::Key, name.to_lowercase())).filter(|key| !key.deleted);
        key.is_some_and(|key| key.versions.iter().any(|(known, _)| version.is_none_or(|wanted| wanted == known)))
    }

    pub fn serve(&mut self, call: &Call) -> Answer {
        let method = call.request.method.as_str();
        if call.name.is_empty() {
            return Ok(self.list(call));
        }
        if call.name.len() > 127 || !call.name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
            return Err(Refusal::new(400, "BadParameter", "A name is 1 to 127 letters, digits or hyphens."));
        }
        self.check_settled(call)?;
        let item = self.0.get_mut(&call.slot(call.collection));
        if matches!((method, call.rest, call.of_deleted), ("PUT", "", false) | ("POST", "create" | "import", false)) {
            if item.is_some_and(|item| item.deleted) {
                return Err(call.conflict("ObjectIsDeletedButRecoverable", "deleted but recoverable"));
            }
            return Ok(self.add_version(call, &call.body));
        }

        let item = item.filter(|item| item.deleted == call.of_deleted).ok_or_else(|| call.not_found())?;
        let latest = item.versions.last().map(|(_, bundle)| bundle.clone()).unwrap_or_default();
        let body = match (method, call.rest, call.of_deleted) {
            ("GET", "", true) => bundles::deleted(call, latest),
            ("DELETE", "", true) => return self.purge(call),
            ("POST", "recover", true) => self.set_deleted(call, false, latest),
            ("DELETE", "", false) => self.set_deleted(call, true, bundles::deleted(call, latest)),
            ("POST", "rotate", false) => return Ok(self.add_version(call, &bundles::rotation(&latest))),
            ("GET", "versions", false) => page(item.versions.iter().map(|(_, bundle)| bundle)),
            ("GET" | "PUT", ROTATION_POLICY, false) => {
                if method == "PUT" {
                    bundles::check_rotation_policy(&call.body)?;
                    item.rotation_policy = Some(call.body.clone());
                }
                bundles::rotation_policy(call, item.rotation_policy.as_ref())
            }
            ("GET", "policy", false) => latest["policy"].clone(),
            ("GET", "pending", false) => {
                let issued = item.pending == 0 && !bundles::awaits_signature(&latest);
                item.pending = item.pending.saturating_sub(1);
                return Ok(Reply::json(200, bundles::issuance(call, &latest, issued)).header("Retry-After", "0"));
            }
            ("GET" | "PATCH", version, false) => item.read_or_update(call, version)?,
            _ => return Err(Refusal::not_emulated(call.request)),
        };
        Ok(Reply::json(200, body))
    }

    /// A deletion or recovery ends some time after its reply.
    fn check_settled(&mut self, call: &Call) -> Result<(), Refusal> {
        let Some(item) = self.0.get_mut(&call.slot(call.collection)).filter(|item| item.unsettled > 0) else {
            return Ok(());
        };
        item.unsettled -= 1;
        Err(match (call.request.method.as_str(), item.deleted) {
            ("GET", _) => call.not_found(),
            (_, true) => call.conflict("ObjectIsBeingDeleted", "being deleted"),
            (_, false) => call.conflict("ObjectIsBeingRecovered", "being recovered"),
        })
    }

    fn list(&self, call: &Call) -> Reply {
        let items =
            self.0.iter().filter(|((kind, _), item)| *kind == call.collection && item.deleted == call.of_deleted);
        Reply::json(200, page(items.filter_map(|(_, item)| item.versions.last()).map(|(_, bundle)| bundle)))
    }

    fn add_version(&mut self, call: &Call, given: &Value) -> Reply {
        let version = Uuid::new_v4().simple().to_string();
        let issues = call.collection == Collection::Certificate && call.rest == "create";
        let mut bundle = Value::Null;
        for collection in call.collection.with_companions() {
            bundle = bundles::new(call, collection, &version, given);
            let item = self.0.entry(call.slot(collection)).or_default();
            item.versions.push((version.clone(), bundle.clone()));
            item.pending = if issues { call.polls } else { 0 };
        }
        if !issues {
            return Reply::json(200, bundle);
        }
        let pending = format!("{}/pending?{}", call.url(call.collection), call.request.query);
        Reply::json(202, bundles::issuance(call, &bundle, false)).header("Location", pending).header("Retry-After", "0")
    }

    fn set_deleted(&mut self, call: &Call, deleted: bool, reply: Value) -> Value {
        for collection in call.collection.with_companions() {
            if let Some(item) = self.0.get_mut(&call.slot(collection)) {
                item.deleted = deleted;
                item.unsettled = if collection == call.collection { call.polls } else { 0 };
            }
        }
        reply
    }

    fn purge(&mut self, call: &Call) -> Answer {
        if call.purge_protected {
            return Err(Refusal::new(403, "Forbidden", "The vault has purge protection."));
        }
        for collection in call.collection.with_companions() {
            self.0.remove(&call.slot(collection));
        }
        Ok(Reply::empty(204))
    }
}

impl Item {
    /// An empty `version` is the latest.
    fn read_or_update(&mut self, call: &Call, version: &str) -> Result<Value, Refusal> {
        let found =
            self.versions.iter_mut().rfind(|(known, _)| version.is_empty() || known.eq_ignore_ascii_case(version));
        let (_, bundle) = found.ok_or_else(|| call.not_found())?;
        if call.request.method == "PATCH" {
            bundles::update(bundle, &call.body);
            // An update needs no right to read a secret, so its reply has no value.
            return Ok(bundle
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(name, _)| *name != "value")
                .map(|(name, member)| (name, member.clone()))
                .collect());
        } else if call.collection == Collection::Secret && bundle["attributes"]["enabled"] == false {
            let refusal = Refusal::new(403, "Forbidden", "Operation get is not allowed on a disabled secret.");
            return Err(refusal.with_inner("SecretDisabled"));
        }
        Ok(bundle.clone())
    }
}

fn page<'a>(bundles: impl Iterator<Item = &'a Value>) -> Value {
    json!({ "value": bundles.map(bundles::summary).collect::<Vec<_>>(), "nextLink": null })
}
