//! A stand-in for Azure behind the HTTP client, so that no test opens a socket.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard};

use async_trait::async_trait;
use azure_core::Bytes;
use azure_core::http::headers::{AUTHORIZATION, Headers};
use azure_core::http::{AsyncRawResponse, HttpClient, Request};
use serde_json::json;

use crate::Json;

pub const HOST: &str = "https://arm.localhost";

#[derive(Debug, Default)]
pub struct Azure(Mutex<Store>);

#[derive(Debug, Default)]
pub struct Store {
    pub resources: BTreeMap<String, Json>,
    /// Answers for the next requests that have their method. The request is still carried out.
    pub script: VecDeque<Scripted>,
    pub log: Vec<Logged>,
}

#[derive(Debug)]
pub struct Scripted {
    pub method: &'static str,
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Json,
}

#[derive(Debug)]
pub struct Logged {
    pub method: String,
    pub url: String,
    pub authorization: Option<String>,
    /// As a string unless it is JSON.
    pub body: Json,
}

impl Azure {
    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap()
    }

    pub fn answer(&self, method: &'static str, status: u16, headers: &[(&'static str, &str)], body: Json) {
        let headers = headers.iter().map(|(name, value)| (*name, (*value).to_owned())).collect();
        self.store().script.push_back(Scripted { method, status, headers, body });
    }

    /// The method and body of each PUT and PATCH since the last call.
    pub fn take_writes(&self) -> Vec<(String, Json)> {
        let log = std::mem::take(&mut self.store().log);
        log.into_iter()
            .filter(|sent| sent.method.starts_with('P') && !sent.url.contains("oauth2"))
            .map(|sent| (sent.method, sent.body))
            .collect()
    }
}

impl Store {
    fn serve(&mut self, method: &str, path: &str, body: Json) -> (u16, Json) {
        match method {
            "PUT" => drop(self.resources.insert(path.to_owned(), body)),
            "PATCH" => self.resources.get_mut(path).into_iter().for_each(|stored| merge(stored, &body)),
            "DELETE" => return (self.resources.remove(path).map_or(204, |_| 200), Json::Null),
            _ => {}
        }
        self.resources
            .get(path)
            .map_or((404, json!({"error": {"code": "ResourceNotFound"}})), |stored| (200, stored.clone()))
    }
}

pub fn merge(stored: &mut Json, patch: &Json) {
    let (Json::Object(members), Json::Object(changes)) = (&mut *stored, patch) else { return stored.clone_from(patch) };
    for (name, change) in changes {
        match change {
            Json::Null => drop(members.remove(name)),
            _ if name == "tags" => drop(members.insert(name.clone(), change.clone())),
            _ => merge(members.entry(name).or_insert(json!({})), change),
        }
    }
}

#[async_trait]
impl HttpClient for Azure {
    async fn execute_request(&self, request: &Request) -> azure_core::Result<AsyncRawResponse> {
        let (method, path) = (request.method().as_str(), request.url().path());
        let bytes = Bytes::from(request.body());
        let body = serde_json::from_slice(&bytes).unwrap_or_else(|_| json!(String::from_utf8_lossy(&bytes)));
        let mut store = self.store();
        let authorization = request.headers().get_optional_string(&AUTHORIZATION);
        store.log.push(Logged {
            method: method.to_owned(),
            url: request.url().to_string(),
            authorization,
            body: body.clone(),
        });

        let mut headers = Headers::new();
        let (status, body) = if path == "/metadata/endpoints" {
            (200, json!({"resourceManager": HOST, "authentication": {"loginEndpoint": HOST, "audiences": [HOST]}}))
        } else if path.ends_with("/token") {
            (
                200,
                json!({"token_type": "Bearer", "access_token": "token", "expires_in": 3600, "ext_expires_in": 3600, "value": "minted"}),
            )
        } else {
            let served = store.serve(method, path, body);
            store.script.pop_front_if(|scripted| scripted.method == method).map_or(served, |scripted| {
                scripted.headers.into_iter().for_each(|(name, value)| headers.insert(name, value));
                (scripted.status, scripted.body)
            })
        };
        let body = if body.is_null() { String::new() } else { body.to_string() };
        Ok(AsyncRawResponse::from_bytes(status.into(), headers, body))
    }
}
