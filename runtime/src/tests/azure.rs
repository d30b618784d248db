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
    pub habits: Habits,
    /// Answers for the next requests that have their method.
    pub script: VecDeque<Scripted>,
    pub log: Vec<Logged>,
}

/// The ways in which real services differ from one another.
#[derive(Debug, Default)]
pub struct Habits {
    /// A PUT keeps the members of `properties` that it leaves out.
    pub put_keeps: bool,
    /// A PATCH replaces each member of `properties` that it has, where it should merge them.
    pub patch_replaces: bool,
    /// Changes what a write stores, given what was there.
    pub stores: Vec<fn(&Json, &mut Json)>,
    /// Changes what a reply shows.
    pub shows: Vec<fn(&mut Json)>,
}

#[derive(Debug)]
pub struct Scripted {
    /// If set, the request is not carried out, and someone else makes this change to its resource.
    pub instead: Option<Json>,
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
    pub if_match: Option<String>,
    pub headers: Headers,
    /// As a string unless it is JSON.
    pub body: Json,
}

impl Azure {
    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap()
    }

    pub fn answer(&self, method: &'static str, status: u16, headers: &[(&'static str, &str)], body: Json) {
        let headers = headers.iter().map(|(name, value)| (*name, (*value).to_owned())).collect();
        self.store().script.push_back(Scripted { instead: None, method, status, headers, body });
    }

    /// Refuses the next request of this method, while someone else makes the change `meanwhile`.
    pub fn refuse(&self, method: &'static str, status: u16, code: &str, meanwhile: Json) {
        let body = json!({"error": {"code": code}});
        self.store().script.push_back(Scripted { instead: Some(meanwhile), method, status, headers: Vec::new(), body });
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
        let before = self.resources.get(path).cloned();
        let written = match (method, before.clone()) {
            ("DELETE", _) => return (self.resources.remove(path).map_or(204, |_| 200), Json::Null),
            ("PUT", Some(stored)) if self.habits.put_keeps => {
                let mut kept = body.clone();
                for (name, member) in stored["properties"].as_object().into_iter().flatten() {
                    kept["properties"][name] = body["properties"].get(name).unwrap_or(member).clone();
                }
                Some(kept)
            }
            ("PUT", _) => Some(body),
            ("PATCH", Some(mut stored)) => {
                let replaced = body["properties"].as_object().filter(|_| self.habits.patch_replaces);
                merge(
                    &mut stored,
                    &json!({"properties": replaced.into_iter().flatten().map(|(name, _)| (name, Json::Null)).collect::<Json>()}),
                );
                merge(&mut stored, &body);
                Some(stored)
            }
            _ => None,
        };
        if let Some(mut written) = written {
            self.habits.stores.iter().for_each(|habit| habit(before.as_ref().unwrap_or(&Json::Null), &mut written));
            self.resources.insert(path.to_owned(), written);
        }
        let Some(mut shown) = self.resources.get(path).cloned() else {
            return (404, json!({"error": {"code": "ResourceNotFound"}}));
        };
        self.habits.shows.iter().for_each(|habit| habit(&mut shown));
        (200, shown)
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
            if_match: request.headers().get_optional_string(&"if-match".into()),
            headers: request.headers().clone(),
            body: body.clone(),
        });

        let mut headers = Headers::new();
        let (status, body) = if path == "/metadata/endpoints" {
            (200, json!({"resourceManager": HOST, "authentication": {"loginEndpoint": HOST, "audiences": [HOST]}}))
        } else if path.ends_with("/token") {
            (
                200,
                json!({"token_type": "Bearer", "access_token": "token", "expires_in": 3600, "ext_expires_in": 3600, "value": "minted", "oidcToken": "piped"}),
            )
        } else {
            let scripted = store.script.pop_front_if(|scripted| scripted.method == method);
            let served = match scripted.as_ref().and_then(|scripted| scripted.instead.as_ref()) {
                Some(Json::Null) => (0, Json::Null),
                Some(change) => {
                    merge(store.resources.entry(path.to_owned()).or_insert(json!({})), change);
                    (0, Json::Null)
                }
                None => store.serve(method, path, body),
            };
            scripted.map_or(served, |scripted| {
                scripted.headers.into_iter().for_each(|(name, value)| headers.insert(name, value));
                (scripted.status, scripted.body)
            })
        };
        let body = if body.is_null() { String::new() } else { body.to_string() };
        Ok(AsyncRawResponse::from_bytes(status.into(), headers, body))
    }
}
