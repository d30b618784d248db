//! Finding a parent's data plane, and the requests that an item makes there.

use azure_core::http::Method;
use url::Url;

use super::subject::path_of;
use crate::azure::{Call, Client, Memo, Response, url_of};
use crate::diagnostic::{Error, Result};
use crate::item::NestedItem;
use crate::model::{Json, Reply};
use crate::resource::Resource;
use crate::value::Value;

/// What Resource Manager says of a parent.
#[derive(Clone)]
pub(super) enum Endpoint {
    At(Url),
    Gone,
    Unreadable(Error),
}

/// The endpoint of each parent, by its whole ID: one GET per process, and never a listing.
#[derive(Default)]
pub(crate) struct Endpoints(Memo<Endpoint>);

impl Endpoints {
    pub(super) async fn find(&self, client: &Client, parent: &str, routes: &NestedItem) -> Endpoint {
        let mut slot = self.0.lock(parent).await;
        if let Some(endpoint) = &*slot {
            return endpoint.clone();
        }
        let endpoint = match client.get(parent, routes.parent_api_version).await {
            Ok(Some(reply)) => match Reply::new(&reply).text(routes.endpoint).map(Url::parse) {
                Some(Ok(url)) => Endpoint::At(url),
                _ => Endpoint::Unreadable(Error::new(format!("{parent} has no URL at {}.", routes.endpoint))),
            },
            Ok(None) => Endpoint::Gone,
            Err(error) => Endpoint::Unreadable(error),
        };
        slot.insert(endpoint).clone()
    }

    pub(super) async fn existing(&self, client: &Client, parent: &str, routes: &NestedItem) -> Result<Url> {
        self.forget_absence(parent).await;
        match self.find(client, parent, routes).await {
            Endpoint::At(url) => Ok(url),
            Endpoint::Gone => Err(Error::new(format!("{parent} does not exist."))),
            Endpoint::Unreadable(error) => Err(error),
        }
    }

    /// A parent that was gone may have been made since, in the same apply.
    pub(super) async fn forget_absence(&self, parent: &str) {
        self.0.lock(parent).await.take_if(|endpoint| matches!(endpoint, Endpoint::Gone));
    }
}

/// One item's place in a data plane.
pub(super) struct Plane<'a> {
    client: &'a Client,
    api_version: &'static str,
    endpoint: Url,
    /// The values of the paths' placeholders.
    address: Value,
    /// The item's own path.
    pub own: &'static str,
}

impl<'a> Plane<'a> {
    pub fn new(client: &'a Client, resource: &Resource, endpoint: Url, address: Value) -> Self {
        Self { client, api_version: resource.api_version, endpoint, address, own: resource.id.own_template() }
    }

    pub fn at(mut self, version: &Value) -> Self {
        self.address.set("version", version.clone());
        self
    }

    /// Whether a reply says that the item is gone, as in `SecretNotFound`. A stale name leads to a
    /// front end that answers 404 about the parent, which is for Resource Manager to tell.
    pub fn says_gone(&self, response: &Response) -> bool {
        let noun = self
            .own
            .split("/{")
            .next()
            .and_then(|start| start.rsplit('/').next())
            .unwrap_or_default()
            .trim_end_matches('s');
        let is_about_item = |code: &str| {
            ["", "Resource", noun].iter().any(|noun| code.eq_ignore_ascii_case(&format!("{noun}NotFound")))
        };
        response.status == 404 && response.error().code().is_some_and(is_about_item)
    }

    pub async fn send(&self, method: Method, path: &'static str, body: Option<Json>) -> Result<Response> {
        self.send_to(method, &path_of(path, &self.address)?, body).await
    }

    async fn send_to(&self, method: Method, path: &str, body: Option<Json>) -> Result<Response> {
        let call = Call { body, ..Call::new(method, url_of(&self.endpoint, path, self.api_version)?) };
        let probe = url_of(&self.endpoint, &path_of(self.own, &self.address)?, self.api_version)?;
        self.client.send_challenged(&call, &probe).await
    }

    /// Delete and recover finish after their replies: sends again while the status is a `passing` one.
    pub async fn retry(
        &self,
        method: Method,
        path: &'static str,
        body: Option<Json>,
        passing: &[u16],
    ) -> Result<Response> {
        let mut pace = self.client.pace();
        loop {
            let response = self.send(method, path, body.clone()).await?;
            if !passing.contains(&response.status) || !pace.is_patient() {
                return Ok(response);
            }
            self.client.progress().obstacle = Some(response.error());
            pace.wait(None).await;
        }
    }

    pub async fn recover(&self, deleted: &'static str) -> Result<()> {
        let response =
            self.send_to(Method::Post, &format!("{}/recover", path_of(deleted, &self.address)?), None).await?;
        // With nothing to recover, the conflict had another cause, which the next attempt tells.
        if response.status == 404 { Ok(()) } else { response.success().map(drop) }
    }

    /// The item that a create leads to, once its `pending` operation has ended.
    pub async fn outcome(&self, response: Response, pending: Option<&'static str>) -> Result<Json> {
        let mut response = response.success()?;
        let Some(pending) = pending.filter(|_| response.status == 202) else { return response.into_resource() };
        let mut pace = self.client.pace();
        loop {
            match Reply::new(&response.body).text("/status").map(str::to_ascii_lowercase).as_deref() {
                Some("completed" | "succeeded") => {
                    return self.send(Method::Get, self.own, None).await?.into_resource();
                }
                Some("failed" | "cancelled" | "canceled") => {
                    return Err(response.traced(response.reason().error("The create was accepted, but then failed")));
                }
                // It stays pending until someone merges the certificate that they have had signed.
                _ if Reply::new(&response.body)
                    .text("/issuer/name")
                    .is_some_and(|name| name.eq_ignore_ascii_case("Unknown")) =>
                {
                    return self.send(Method::Get, self.own, None).await?.into_resource();
                }
                _ => pace.wait(response.retry_after()).await,
            }
            response = self.send(Method::Get, pending, None).await?.success()?;
        }
    }
}
