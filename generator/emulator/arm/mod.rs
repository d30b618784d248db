//! Resource Manager: reading, listing, writing and deleting any resource type of the specs.

mod actions;
mod children;
mod fill;
mod habits;
mod identity;
mod keys;
mod lists;
mod operations;
mod view;
mod write;

pub use self::operations::Operations;
use super::Emulator;
use super::catalog::{Target, version_of};
use super::faults::Script;
use super::http::{Answer, Refusal, Reply, Request};
use super::resource_id::ResourceId;
use super::store::Stored;
use crate::spec::model::{ApiVersion, Operation};

impl Emulator {
    pub(super) fn serve_arm(&mut self, request: &Request, script: Option<&Script>) -> Answer {
        self.login.admit_to_arm(self.address, request)?;
        let id = ResourceId::new(&request.segments());
        if let Some(answer) = self.poll(request, &id).or_else(|| self.serve_deleted_vault(request, &id)) {
            return answer;
        }
        let version = version_of(request)?;
        self.store.check_ancestors(&id, self.settings.require_parents)?;
        let Some(target) = self.catalog.target(&id, &version) else {
            return self.serve_other(request, &id, &version);
        };
        self.provide_setting(&target);
        match (request.method.as_str(), &target.path.patch, &target.path.delete) {
            ("GET", ..) => self.read(&target),
            ("HEAD", ..) => self.read(&target).map(|_| Reply::empty(204)),
            ("PUT", ..) => self.write(request, &target, &target.path.put, script),
            ("PATCH", Some(patch), _) => self.write(request, &target, patch, script),
            ("DELETE", _, Some(delete)) => self.delete(request, &target, delete, script),
            (method, ..) => {
                let message = format!("{} has no {method} in {version}.", target.resource.name);
                Err(Refusal::new(405, "MethodNotAllowed", message))
            }
        }
    }

    /// A setting is there as soon as its parent is.
    fn provide_setting(&mut self, target: &Target) {
        let has_parent = || target.id.parent().is_some_and(|parent| self.store.get(&parent).is_some());
        if target.known.is_setting() == Some(true) && self.store.get(&target.id).is_none() && has_parent() {
            self.store.insert(target.id.clone(), Stored::seeded(serde_json::json!({})));
        }
    }

    fn read(&mut self, target: &Target) -> Answer {
        self.operations.advance_for(&target.id, &mut self.store);
        let reply = Reply::json(200, self.view(target)?);
        let etag = self.store.get(&target.id).and_then(|stored| stored.current_etag());
        Ok(etag.into_iter().fold(reply, |reply, etag| reply.header("ETag", etag)))
    }

    fn delete(&mut self, request: &Request, target: &Target, operation: &Operation, script: Option<&Script>) -> Answer {
        self.check_idle(target)?;
        self.fill_seeded(target);
        let Some(stored) = self.store.get(&target.id) else { return Ok(Reply::empty(204)) };
        write::check_preconditions(request, Some(stored))?;
        self.start(target, operation, Some(stored.body.clone()), script)
    }

    /// Whatever has no PUT: lists, actions, and resources that only the control API can make.
    fn serve_other(&mut self, request: &Request, id: &ResourceId, version: &ApiVersion) -> Answer {
        if let ("GET", Some(stored)) = (request.method.as_str(), self.store.get(id)) {
            return Ok(Reply::json(200, stored.body.clone()));
        }
        let Some((api, operation)) = self.catalog.operation(&request.method, id.segments(), version) else {
            let wanted = format!("{} of {}", request.method, id.type_name());
            return Err(Refusal::new(400, "NoRegisteredProviderFound", self.catalog.explain_absence(&wanted, version)));
        };
        match request.method.as_str() {
            "GET" if !id.has_name() => Ok(self.list(request, id, version)),
            "GET" => Err(id.not_found()),
            "POST" => self.act(request, id, &api, &operation),
            _ => Err(Refusal::not_emulated(request)),
        }
    }
}
