//! Refusing to delete a resource group that still holds something.

use azure_core::http::Method;

use crate::azure::{Client, Pages, Retry};
use crate::diagnostic::{Error, Result};
use crate::model::Reply;

/// How many resources an error names.
const NAMED: usize = 20;

/// Azure's listing lags behind deletes, so this waits a while before it fails.
pub(super) async fn await_empty(client: &Client, id: &str, api_version: &str) -> Result<()> {
    let mut retry = Retry::new(client);
    loop {
        let contents = contents(client, id, api_version).await?;
        if contents.is_empty() {
            return Ok(());
        }
        let more = if contents.len() > NAMED { "\n  and more" } else { "" };
        let refusal = format!(
            "{id} still holds resources, which its deletion would delete too:\n  {}{more}\nDelete or move them, or set `prevent_deletion_if_contains_resources = false` in the provider block.",
            contents[..contents.len().min(NAMED)].join("\n  ")
        );
        retry.after_failure(Error::new(refusal)).await?;
    }
}

/// The IDs on the first page that has any.
async fn contents(client: &Client, id: &str, api_version: &str) -> Result<Vec<String>> {
    let mut pages = Pages::new(client.call(Method::Get, &format!("{id}/resources"), api_version).await?.url);
    while let Some(call) = pages.request() {
        let response = client.send(&call).await?;
        if response.proves_absence(false) {
            break;
        }
        // A reply without its list is no proof that there is nothing to lose.
        if response.is_success() && !response.body["value"].is_array() {
            return Err(response.traced(Error::new(format!("{call} answered without a list."))));
        }
        let entries = pages.read(&call, response)?;
        if !entries.is_empty() {
            return Ok(entries.iter().map(|entry| Reply::new(entry).text("/id").unwrap_or("?").to_owned()).collect());
        }
    }
    Ok(Vec::new())
}
