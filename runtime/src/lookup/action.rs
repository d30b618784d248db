//! A POST that only reads, such as `listKeys`.

use async_trait::async_trait;
use azure_core::http::Method;
use serde_json::json;

use super::Lookup;
use crate::azure::{Call, Client, Pages};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::id::IdFormat;
use crate::lifecycle::Subject;
use crate::model::{self, Json, Model, Reply};
use crate::resource::{Parameter, Resource};
use crate::schema::{Attribute, Presence};
use crate::value::Value;

/// An action of a resource, which is a data source and an ephemeral resource.
pub struct Action {
    /// Its ID is the path to call.
    pub(crate) resource: Resource,
    is_one_value: bool,
}

impl Action {
    /// `name` lacks the provider's prefix. The model has the arguments, and the results as computed attributes.
    pub const fn new<M: Model>(name: &'static str, api_version: &'static str, path: IdFormat) -> Self {
        Self { resource: Resource::new::<M>(name, api_version, path).without_body(), is_one_value: false }
    }

    pub const fn doc(mut self, description: &'static str) -> Self {
        self.resource.description = description;
        self
    }

    /// The arguments that go into the query. One that is unset and has no default is left out.
    pub const fn parameters(mut self, parameters: &'static [Parameter]) -> Self {
        self.resource.parameters = parameters;
        self
    }

    /// The request needs a body even if no argument fills it.
    pub const fn with_body(mut self) -> Self {
        self.resource.has_body = true;
        self
    }

    /// The whole reply is the attribute `value`.
    pub const fn one_value(mut self) -> Self {
        self.is_one_value = true;
        self
    }

    fn subject(&'static self) -> Subject {
        Subject { resource: &self.resource, hooks: None }
    }

    async fn call(&'static self, client: &Client, config: &Value) -> Result<Call> {
        let path = self.subject().id(config, client.settings())?;
        let mut call = client.call(Method::Post, &path, self.resource.api_version).await?;
        for parameter in self.resource.parameters {
            if let Parameter::Argument { name, argument, default, .. } = *parameter
                && let Some(value) = config.get(argument).as_str().or(Some(default).filter(|it| !it.is_empty()))
            {
                call.url.query_pairs_mut().append_pair(name, value);
            }
        }
        // Constants alone make no optional body.
        let body = self.resource.expand(config);
        call.body = (self.resource.has_body || body != self.resource.expand(&Value::Null)).then_some(body);
        Ok(call)
    }
}

#[async_trait]
impl Lookup for &'static Action {
    fn description(&self) -> String {
        self.resource.description.to_owned()
    }

    fn attributes(&self) -> Vec<Attribute> {
        self.resource.attributes.to_vec()
    }

    fn check(&self, config: &Value) -> Vec<Diagnostic> {
        self.subject().check_address(config)
    }

    async fn read(&self, client: &Client, config: &Value) -> Result<Value> {
        let call = self.call(client, config).await?;
        let reply = match client.run(&call).await? {
            Json::Null => return Err(Error::new(format!("{call} answered without JSON."))),
            whole if self.is_one_value => json!({ "value": whole }),
            first @ Json::Object(_) => with_later_pages(client, &call, first).await?,
            _ => return Err(Error::new(format!("{call} answered without a JSON object."))),
        };
        let mut results = self.attributes();
        results.retain(|attribute| attribute.presence == Presence::Computed);
        Ok(model::flatten(&results, Reply::new(&reply)))
    }
}

/// Appends the lists of each further page to those of the first.
async fn with_later_pages(client: &Client, first: &Call, mut all: Json) -> Result<Json> {
    let mut pages = Pages::new(first.url.clone());
    let fault = |problem| Error::new(format!("{first} {problem}."));
    pages.follow(first, &all).map_err(fault)?;
    while let Some(mut call) = pages.request() {
        // The action's own path takes only a POST.
        if call.url.path().eq_ignore_ascii_case(first.url.path()) {
            (call.method, call.body) = (Method::Post, first.body.clone());
        }
        let page = client.send(&call).await?.into_resource()?;
        pages.follow(&call, &page).map_err(fault)?;
        for (name, more) in page.as_object().into_iter().flatten().filter(|(_, member)| member.is_array()) {
            let items = [&all[name], more].into_iter().filter_map(Json::as_array).flatten().cloned().collect();
            all[name] = items;
        }
    }
    Ok(all)
}
