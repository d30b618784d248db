//! The entries of a list, as the resources that they stand for.

use azure_core::http::Method;
use url::Url;

use super::remote::Remote;
use super::subject::path_of;
use super::{Item, Subject};
use crate::azure::{Client, Pages};
use crate::diagnostic::{Error, Result};
use crate::id::{completed, is_resource_id};
use crate::model::{Json, Reply, tokens};
use crate::value::Value;

pub(crate) struct Listed {
    /// The ID that imports it.
    pub id: String,
    /// As much as the list tells.
    pub values: Value,
}

/// Takes the resources of one page, and tells whether to go on.
pub(crate) type Take<'a> = &'a mut (dyn FnMut(Vec<Listed>) -> bool + Send);

pub(super) async fn of_managed(
    subject: &Subject,
    client: &Client,
    path: &'static str,
    scope: &Value,
    take: Take<'_>,
) -> Result<()> {
    let resource = subject.resource;
    let collection = parent_in(subject, scope) + &path_of(path, scope)?;
    let mut pages = Pages::new(client.call(Method::Get, &collection, resource.api_version).await?.url);
    let mut strangers = Vec::new();
    while let Some(call) = pages.request() {
        let mut page = Vec::new();
        for entry in pages.read(&call, client.send(&call).await?)? {
            let id = id_of(&entry, &collection);
            if resource.id.split(&id).is_err() {
                strangers.push(id);
                continue;
            }
            let values = Remote::new(subject, client, &id).values(&entry, &Value::Null).await?;
            page.push(Listed { id: values.get("id").as_str().unwrap_or_default().to_owned(), values });
        }
        if !take(page) {
            break;
        }
    }
    if let Some(first) = strangers.first() {
        let detail = format!(
            "{collection} lists {} whose IDs are not of this resource's form, such as {first:?}.",
            strangers.len()
        );
        client.warn("Some entries are left out", &detail);
    }
    Ok(())
}

/// Some services give only a name, and some an ID without its first slash.
fn id_of(entry: &Json, collection: &str) -> String {
    let [id, name] = ["/id", "/name"].map(|pointer| Reply::new(entry).text(pointer).unwrap_or_default());
    let id = format!("/{}", id.trim_start_matches('/'));
    if is_resource_id(&id) { id } else { format!("{collection}/{}", name.rsplit('/').next().unwrap_or_default()) }
}

fn parent_in(subject: &Subject, scope: &Value) -> String {
    let parent = scope.get(subject.resource.parent_argument()).as_str();
    completed(parent.unwrap_or_default(), subject.resource.id.implied())
}

pub(super) async fn of_items(
    item: &Item,
    client: &Client,
    path: &'static str,
    scope: &Value,
    take: Take<'_>,
) -> Result<()> {
    let parent = parent_in(&item.subject, scope);
    let endpoint = item.endpoints.existing(client, &parent, item.routes).await?;
    let first = crate::azure::url_of(&endpoint, path, item.subject.resource.api_version)?;
    // An entry has the URL at its top, under the name that a whole item has it further in.
    let member = tokens(item.routes.url).last().unwrap_or_default();
    let mut pages = Pages::new(first.clone());
    while let Some(call) = pages.request() {
        let entries = pages.read(&call, client.send_challenged(&call, &first).await?)?;
        // A managed key or secret is a part of a certificate.
        let entries = entries.iter().filter(|entry| entry["managed"] != true);
        let page = entries.map(|entry| {
            let url = Reply::new(entry).member(&member).and_then(Json::as_str).and_then(|url| Url::parse(url).ok());
            let url = url.ok_or_else(|| Error::new(format!("An entry of {call} has no URL in `{member}`.")))?;
            let name = url.path().split('/').nth(path.matches('/').count() + 1).unwrap_or_default();
            let id = format!("{parent}{path}/{name}");
            let mut values = item.subject.flatten(&id, entry)?;
            values.set("id", Value::Null);
            values.set("versionless_id", Value::String(format!("{}{path}/{name}", url.origin().ascii_serialization())));
            Ok(Listed { id, values })
        });
        if !take(page.collect::<Result<_>>()?) {
            break;
        }
    }
    Ok(())
}
