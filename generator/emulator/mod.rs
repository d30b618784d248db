//! A local Azure Resource Manager and Key Vault, driven by the specs.
//!
//! It judges a request from the API model and what is known of the type, never from the plan, so that a wrong mapping in a
//! generated provider can't agree with itself. Only [`server`] does network I/O.

mod arm;
mod catalog;
mod certificate;
mod control;
mod faults;
mod http;
mod login;
mod playback;
mod registration;
mod resource_id;
mod route;
mod server;
mod settings;
mod store;
mod tls;
mod values;
mod vault;

use std::time::Instant;

use serde::Serialize;
use serde_json::Value;

use self::catalog::Catalog;
use self::faults::{Effect, Faults};
use self::http::{Address, Answer, Outcome, Reply, Request};
use self::login::Login;
pub use self::login::{OBJECT_ID, TENANT_ID};
use self::playback::Player;
pub use self::playback::{Attempt, NOT_RECORDED, Recorded, Tape};
pub use self::server::Server;
use self::settings::Settings;
use self::store::Store;

struct Emulator {
    address: Address,
    catalog: Catalog,
    settings: Settings,
    login: Login,
    store: Store,
    operations: arm::Operations,
    faults: Faults,
    player: Player,
    log: Vec<Logged>,
    started: Instant,
}

/// A request as it arrived.
#[derive(Serialize)]
pub struct Logged {
    pub method: String,
    pub host: String,
    pub path: String,
    pub query: String,
    /// `None` unless it is JSON, which a request for a token is not.
    pub body: Option<Value>,
    /// `None` where the connection was dropped.
    pub status: Option<u16>,
    pub at_ms: u128,
    /// The tenants of its tokens besides the first.
    pub auxiliary_tenants: Vec<String>,
}

impl Emulator {
    fn new(address: Address, catalog: Catalog) -> Self {
        Self {
            address,
            catalog,
            settings: Settings::default(),
            login: Login::default(),
            store: Store::default(),
            operations: arm::Operations::default(),
            faults: Faults::default(),
            player: Player::default(),
            log: Vec::new(),
            started: Instant::now(),
        }
    }

    /// Whether a connection to `host` is made at all. Refusing one stands for a name that doesn't resolve.
    fn is_reachable(&mut self, host: &str) -> bool {
        let exists = vault::name_in(host).is_none_or(|name| self.store.has_vault_named(name));
        exists && !self.faults.blocks(host)
    }

    fn handle(&mut self, mut request: Request) -> Outcome {
        if vault::name_in(&request.host).is_none() && request.path.starts_with(control::PREFIX) {
            return Outcome::now(self.control(&request).unwrap_or_else(Reply::from));
        }
        let (at_ms, body) = (self.started.elapsed().as_millis(), request.json().ok());
        let effect = self.faults.next_for(&request).unwrap_or_default();
        if let Some(patch) = &effect.patch_request {
            request.patch_body(patch);
        }
        let served = effect.lets_through().then(|| self.serve(&request, &effect).unwrap_or_else(Reply::from));
        let mut outcome = effect.outcome(served);
        outcome.reply = outcome.reply.map(|reply| reply.traced(&request));
        let auxiliary_tenants = self.login.auxiliary_tenants(&request).unwrap_or_default();
        let Request { method, host, path, query, .. } = request;
        let status = outcome.reply.as_ref().map(|reply| reply.status);
        self.log.push(Logged { method, host, path, query, body, status, at_ms, auxiliary_tenants });
        outcome
    }

    fn serve(&mut self, request: &Request, effect: &Effect) -> Answer {
        if let Some(name) = vault::name_in(&request.host) {
            return self.serve_vault(name, request);
        }
        if let Some(reply) = self.player.serve(self.address, request) {
            return Ok(reply);
        }
        if let Some(answer) = self.serve_registration(request) {
            return answer;
        }
        match self.login.serve(self.address, &self.settings, request) {
            Some(answer) => answer,
            None => self.serve_arm(request, effect.operation.as_ref()),
        }
    }
}
