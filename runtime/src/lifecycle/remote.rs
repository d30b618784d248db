//! The requests for one resource in Resource Manager.

use azure_core::http::Method;

use super::Subject;
use super::client_ids::ClientIds;
use crate::azure::{Call, Client, Response, Retry};
use crate::change::without_refused_values;
use crate::diagnostic::{Error, Result};
use crate::model::{Json, Reply};
use crate::resource::Parameter;
use crate::value::Value;

pub(super) const IF_MATCH: &str = "If-Match";

/// One resource, for the length of one operation.
pub(super) struct Remote<'a> {
    pub subject: &'a Subject,
    pub client: &'a Client,
    pub id: &'a str,
    client_ids: ClientIds,
}

/// A resource as one GET showed it.
#[derive(Clone, Default)]
pub(super) struct Snapshot {
    pub reply: Json,
    pub etag: Option<String>,
}

impl Snapshot {
    fn of(response: Response) -> Result<Self> {
        let etag = response.header("etag").or(Reply::new(&response.body).text("/etag")).map(str::to_owned);
        Ok(Self { etag, reply: response.into_resource()? })
    }
}

/// What the look-up before a create finds.
pub(super) enum Probe {
    Found(Snapshot),
    Absent,
    /// Some services refuse the GET of a name that nobody has yet.
    Forbidden,
}

impl<'a> Remote<'a> {
    pub fn new(subject: &'a Subject, client: &'a Client, id: &'a str) -> Self {
        Self { subject, client, id, client_ids: ClientIds::default() }
    }

    /// `None` if there is proof that it is gone.
    pub async fn get(&self) -> Result<Option<Snapshot>> {
        let call = self.call(Method::Get, &Value::Null).await?;
        self.client.find(&call, self.subject.resource.bare_not_found).await?.map(Snapshot::of).transpose()
    }

    pub async fn get_existing(&self) -> Result<Snapshot> {
        self.get().await?.ok_or_else(|| Error::new(format!("{} no longer exists. Plan again.", self.id)))
    }

    /// Before a create, any sign of absence will do.
    pub async fn probe(&self) -> Result<Probe> {
        match self.send_get().await? {
            response if response.status == 404 || response.proves_absence(true) => Ok(Probe::Absent),
            Response { status: 403, .. } => Ok(Probe::Forbidden),
            response => Snapshot::of(response).map(Probe::Found),
        }
    }

    /// A resource that was just written may take a while to show, and the right to read it too.
    pub async fn get_written(&self) -> Result<Snapshot> {
        let mut retry = Retry::new(self.client);
        loop {
            let status = match self.probe().await? {
                Probe::Found(snapshot) => return Ok(snapshot),
                Probe::Absent => 404,
                Probe::Forbidden => 403,
            };
            retry
                .after_failure(Error::new(format!("Azure accepted {}, but answers {status} for it.", self.id)))
                .await?;
        }
    }

    async fn send_get(&self) -> Result<Response> {
        self.client.send(&self.call(Method::Get, &Value::Null).await?).await
    }

    pub async fn values(&mut self, reply: &Json, hint: &Value) -> Result<Value> {
        let values = self.subject.flatten(self.id, reply)?;
        self.client_ids.for_user(self.client, self.subject.resource.attributes, values, hint).await
    }

    pub async fn body(&mut self, values: &Value) -> Result<Json> {
        let attributes = self.subject.resource.attributes;
        let values =
            self.client_ids.for_api(self.client, attributes, without_refused_values(attributes, values)).await?;
        Ok(self.subject.expand(&values))
    }

    pub async fn delete(&self, state: &Value) -> Result<()> {
        let mut call = self.call(Method::Delete, state).await?;
        if call.has_header(IF_MATCH) {
            let Some(snapshot) = self.get().await? else { return Ok(()) };
            snapshot.etag.into_iter().for_each(|etag| call.set_header(IF_MATCH, etag));
        }
        self.client.run(&call).await.map(drop)
    }

    /// `arguments` has the values of the parameters that are arguments.
    pub async fn call(&self, method: Method, arguments: &Value) -> Result<Call> {
        let mut call = self.client.call(method, self.id, self.subject.resource.api_version).await?;
        for parameter in self.subject.resource.parameters {
            match *parameter {
                Parameter::Header { method: of, name, value } if of == method.as_str() => {
                    call.set_header(name, value.to_owned());
                }
                Parameter::Query { method: of, name, value } if of == method.as_str() => {
                    call.url.query_pairs_mut().append_pair(name, value);
                }
                Parameter::Argument { method: of, name, argument, default } if of == method.as_str() => {
                    let value =
                        arguments.get(argument).as_str().or(Some(default).filter(|default| !default.is_empty()));
                    let unset = || Error::new(format!("Set `{argument}` and apply that first: {method} needs it."));
                    call.url.query_pairs_mut().append_pair(name, value.ok_or_else(unset)?);
                }
                _ => {}
            }
        }
        Ok(call)
    }
}
