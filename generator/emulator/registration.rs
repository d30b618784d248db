//! Resource providers that a subscription has to register before it can create anything of theirs.

use serde_json::json;

use super::Emulator;
use super::http::{Answer, Refusal, Reply, Request};
use super::resource_id::ResourceId;

impl Emulator {
    /// `None` for a request that registration has no bearing on.
    pub(super) fn serve_registration(&mut self, request: &Request) -> Option<Answer> {
        let segments = request.segments();
        let words: Vec<String> = segments.iter().map(|segment| segment.to_lowercase()).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let unregistered = &mut self.settings.unregistered;
        let state = match (request.method.as_str(), &words[..]) {
            ("POST", ["subscriptions", _, "providers", namespace, "register"]) => {
                unregistered.retain(|other| !other.eq_ignore_ascii_case(namespace));
                "Registering"
            }
            ("GET", ["subscriptions", _, "providers", namespace]) => {
                let is_missing = unregistered.iter().any(|other| other.eq_ignore_ascii_case(namespace));
                if is_missing { "NotRegistered" } else { "Registered" }
            }
            ("PUT", ["subscriptions", ..]) => {
                let name = ResourceId::new(&segments).type_name();
                let namespace = name.as_str().split('/').next()?;
                let missing = unregistered.iter().find(|other| other.eq_ignore_ascii_case(namespace))?;
                let message = format!("The subscription is not registered to use namespace '{missing}'.");
                return Some(Err(Refusal::new(409, "MissingSubscriptionRegistration", message)));
            }
            _ => return None,
        };
        let reply = Reply::json(200, json!({ "namespace": segments[3], "registrationState": state }));
        Some(self.login.admit_to_arm(self.address, request).map(|()| reply))
    }
}
