//! An item that exists as long as another does, as a key's rotation policy: a create takes it over, and a destroy
//! puts it back.

use azure_core::http::Method;

use super::plane::Plane;
use super::{Apply, Item, Lifecycle, Written};
use crate::azure::Client;
use crate::change::{self, Change, Intent, Marks, Memory, Reveal, desired, refresh};
use crate::diagnostic::{Error, Result};
use crate::model::Json;
use crate::value::Value;

impl Item {
    pub(super) async fn take_over(&self, client: &Client, apply: &Apply<'_>) -> Result<Written> {
        let plane = self.existing_plane(client, apply).await?;
        let found = self.current(&plane, apply.id).await?;
        let (schema, marks) = (self.schema(), Marks::default());
        let prior = refresh(&schema, &Value::Null, &found, &marks, Reveal::Nothing);
        let planned = change::plan(&schema, apply.config, &prior, &Memory::default()).state;
        let intent = Intent { config: apply.config, prior: &prior, planned: &planned, marks: &marks };
        let wanted = desired(&schema.attributes, intent, &prior);
        client.progress().found = Some(change::arguments(&schema.attributes, &found).to_json());
        let got = self.put(&plane, apply.id, &wanted).await?;
        Ok(self.confirm(client, apply, [&wanted, &Value::Null], got, &Change::default()))
    }

    pub(super) async fn rewrite(&self, client: &Client, apply: &Apply<'_>) -> Result<Written> {
        let (schema, plane) = (self.schema(), self.existing_plane(client, apply).await?);
        let before = self.current(&plane, apply.id).await?;
        // What the service adds by itself, it may refuse in a request.
        let current = refresh(&schema, apply.prior, &before, &apply.memory.configured, Reveal::Nothing);
        let wanted = desired(&schema.attributes, apply.intent(), &current);
        let got = self.put(&plane, apply.id, &wanted).await?;
        // The PUT replaces all of it, so whatever else is there now is such an addition.
        Ok(self.confirm(client, apply, [&wanted, &Value::Null], got, &Change::default()))
    }

    /// It is emptied, which brings back the default, if it was imported or the service refuses what was found.
    pub(super) async fn put_back(&self, plane: &Plane<'_>, prior: &Value, memory: &Memory) -> Result<()> {
        let put = |body| plane.send(self.routes.create.method, self.routes.create.path, Some(body));
        let emptied = without_values(self.subject.expand(prior));
        let found = memory.found.as_ref().map(|found| self.subject.expand(&found.into()));
        let mut response = put(found.unwrap_or_else(|| emptied.clone())).await?;
        if response.status == 400 {
            response = put(emptied).await?;
        }
        if plane.says_gone(&response) { Ok(()) } else { response.success().map(drop) }
    }

    async fn current(&self, plane: &Plane<'_>, id: &str) -> Result<Value> {
        let response = plane.send(Method::Get, plane.own, None).await?;
        if plane.says_gone(&response) {
            return Err(Error::new(format!("What {id} belongs to does not exist. {}", response.error())));
        }
        self.subject.flatten(id, &response.into_resource()?)
    }

    async fn put(&self, plane: &Plane<'_>, id: &str, wanted: &Value) -> Result<Value> {
        let body = self.subject.expand(wanted);
        plane.send(self.routes.create.method, self.routes.create.path, Some(body)).await?.success()?;
        self.current(plane, id).await
    }
}

/// The lists of a body, empty, and nothing else.
fn without_values(body: Json) -> Json {
    let lists = body.as_object().into_iter().flatten().filter(|(_, member)| member.is_array());
    lists.map(|(name, _)| (name, Json::Array(Vec::new()))).collect()
}
