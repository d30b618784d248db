//! A running `armsmith emulate`, and a client for it.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_rustls::rustls::crypto::ring;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// The subscription in the emulator's environment.
pub const SUBSCRIPTION: &str = "22222222-2222-4222-8222-222222222222";
pub const OTHER_SUBSCRIPTION: &str = "99999999-9999-4999-8999-999999999999";

pub struct Emulator {
    process: Child,
    environment: BTreeMap<String, String>,
    agent: ureq::Agent,
    /// Holds the certificate, which a killed emulator can't remove.
    _temporary: TempDir,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Request {
    pub method: String,
    pub host: String,
    pub path: String,
    pub body: Value,
    pub status: Option<u16>,
    pub at_ms: u64,
    pub auxiliary_tenants: Vec<String>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub body: Value,
}

impl Reply {
    /// The status, and the code of Azure's error envelope.
    pub fn error(&self) -> (u16, &str) {
        (self.status, self.body["error"]["code"].as_str().unwrap_or_default())
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(self.status < 300, "{self:?}");
        self.body
    }
}

impl Emulator {
    /// On a project's specs and configuration.
    pub fn start(project: &Path) -> Self {
        Self::spawn(super::armsmith(project).arg("emulate"))
    }

    pub fn on_specs(specs: &Path) -> Self {
        Self::spawn(super::armsmith(&std::env::temp_dir()).args(["emulate", "--specs"]).arg(specs))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        command.env("TMPDIR", temporary.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut environment = BTreeMap::new();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        while !environment.contains_key("ARMSMITH_EMULATOR") {
            let Some(line) = lines.next().map(Result::unwrap) else {
                panic!("the emulator ended: {}", String::from_utf8_lossy(&process.wait_with_output().unwrap().stderr));
            };
            let (name, value) = line.split_once('=').unwrap();
            environment.insert(name.to_owned(), value.to_owned());
        }
        let authority = Certificate::from_pem(&std::fs::read(&environment["SSL_CERT_FILE"]).unwrap()).unwrap();
        #[allow(deprecated, reason = "the emulator builds ring already, and loopback needs no more")]
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(ring::default_provider().into())
            .root_certs(RootCerts::new_with_certs(&[authority]))
            .build();
        let config = ureq::Agent::config_builder().tls_config(tls).proxy(None).http_status_as_error(false);
        Self { process, environment, agent: config.build().into(), _temporary: temporary }
    }

    pub fn env(&self) -> &BTreeMap<String, String> {
        &self.environment
    }

    pub fn url(&self) -> &str {
        &self.environment["ARMSMITH_EMULATOR"]
    }

    /// Points `command` here, and clears whatever in a developer's shell could point it at Azure.
    pub fn point<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        for (name, _) in std::env::vars_os() {
            let upper = name.to_string_lossy().to_uppercase();
            if ["ARM_", "AZURE_", "TF_"].iter().any(|prefix| upper.starts_with(prefix)) || upper.ends_with("_PROXY") {
                command.env_remove(name);
            }
        }
        command.envs(&self.environment)
    }

    /// A null body sends none.
    pub fn send(&self, method: &str, url: &str, headers: &[(&str, &str)], body: &Value) -> Reply {
        let head = ureq::http::Request::builder().method(method).uri(url);
        let head = headers.iter().fold(head, |head, (name, value)| head.header(*name, *value));
        let reply = match body {
            Value::Null => self.agent.run(head.body(()).unwrap()),
            body => self.agent.run(head.body(body.to_string()).unwrap()),
        };
        let (head, mut body) = reply.unwrap().into_parts();
        Reply { status: head.status.as_u16(), headers: head.headers, body: body.read_json().unwrap_or_default() }
    }

    /// The value of an `Authorization` header.
    pub fn bearer(&self, audience: &str) -> String {
        let form =
            [("client_secret", &self.environment["ARM_CLIENT_SECRET"]), ("scope", &format!("{audience}/.default"))];
        let reply = self.agent.post(format!("{}/tenant/oauth2/v2.0/token", self.url())).send_form(form);
        format!("Bearer {}", reply.unwrap().body_mut().read_json::<Value>().unwrap()["access_token"].as_str().unwrap())
    }

    /// A request to Resource Manager, as a signed-in client. `path` has the query, and may be a whole URL.
    pub fn call(&self, method: &str, path: &str, body: Value) -> Reply {
        let url = format!("{}{}", self.url(), path.trim_start_matches(self.url()));
        self.send(method, &url, &[("Authorization", &self.bearer(self.url()))], &body)
    }

    /// A request to a vault's data plane. The vault is named in `Host` alone, so no name is looked up.
    pub fn call_vault(&self, vault: &str, method: &str, path: &str, body: Value) -> Reply {
        let domain = format!("vault.{}", self.environment["ARM_METADATA_HOSTNAME"]);
        let (host, bearer) = (format!("{vault}.{domain}"), self.bearer(&format!("https://{domain}")));
        let url = format!("{}{path}?api-version=7.5", self.url());
        self.send(method, &url, &[("Host", &host), ("Authorization", &bearer)], &body)
    }

    pub fn control(&self, method: &str, path: &str, body: Value) -> Reply {
        self.send(method, &format!("{}/emulator/{path}", self.url()), &[], &body)
    }

    /// The stored resource, with its secrets.
    pub fn get(&self, id: &str) -> Option<Value> {
        let reply = self.control("GET", &format!("resources{id}"), Value::Null);
        (reply.status != 404).then(|| reply.ok())
    }

    pub fn ids(&self) -> Vec<String> {
        serde_json::from_value(self.control("GET", "resources", Value::Null).ok()).unwrap()
    }

    pub fn seed(&self, id: &str, body: Value) {
        self.control("PUT", &format!("resources{id}"), body).ok();
    }

    /// Seeds a key, and its vault unless that exists. Gives the key's versionless URL.
    pub fn seed_key(&self, vault_id: &str, name: &str) -> String {
        if self.get(vault_id).is_none() {
            self.seed(vault_id, json!({ "location": "westeurope" }));
        }
        self.seed(&format!("{vault_id}/keys/{name}"), json!({}));
        let vault = vault_id.rsplit('/').next().unwrap();
        format!("https://{vault}.vault.{}/keys/{name}", self.environment["ARM_METADATA_HOSTNAME"])
    }

    pub fn edit(&self, id: &str, merge_patch: Value) {
        self.control("PATCH", &format!("resources{id}"), merge_patch).ok();
    }

    pub fn remove(&self, id: &str) {
        self.control("DELETE", &format!("resources{id}"), Value::Null).ok();
    }

    pub fn fault(&self, fault: Value) {
        self.control("POST", "faults", fault).ok();
    }

    pub fn clear_faults(&self) {
        self.control("DELETE", "faults", Value::Null).ok();
    }

    pub fn settings(&self, changes: Value) {
        self.control("PATCH", "settings", changes).ok();
    }

    pub fn requests(&self) -> Vec<Request> {
        serde_json::from_value(self.control("GET", "requests", Value::Null).ok()).unwrap()
    }

    /// The PUTs and PATCHes of the resources whose IDs end so.
    pub fn writes(&self, id: &str) -> Vec<Request> {
        let is_write = |request: &Request| ["PUT", "PATCH"].contains(&request.method.as_str());
        let is_of_resource = |request: &Request| request.path.to_lowercase().ends_with(&id.to_lowercase());
        self.requests().into_iter().filter(is_write).filter(is_of_resource).collect()
    }

    pub fn clear_requests(&self) {
        self.control("DELETE", "requests", Value::Null).ok();
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
