//! The answer to a `list` block of `terraform query`.

use std::sync::Arc;

use super::handlers::{Answer, Plugin, found};
use super::messages as proto;
use super::wire::{decode, encode};
use super::{describe, identity};
use crate::change;
use crate::diagnostic::Diagnostic;
use crate::lifecycle::Listed;
use crate::lookup::Lookup;
use crate::schema::Role;

/// How many resources are read at a time: Terraform's own default.
const PARALLELISM: usize = 10;

impl Plugin {
    pub fn validate_list(&self, request: proto::LookupRequest) -> Answer<proto::Diagnostics> {
        let listing = found(&self.catalog.lists, &request.type_name)?;
        let arguments = listing.arguments();
        let config = decode(&arguments, request.config)?;
        let found = [change::validate(&arguments, Role::Plain, &config), listing.check(&config)].concat();
        Ok(proto::Diagnostics { diagnostics: describe::diagnostics(found) })
    }

    pub async fn list(self: Arc<Self>, request: proto::ListRequest) -> Answer<Vec<proto::ListEvent>> {
        let listing = found(&self.catalog.lists, &request.type_name)?;
        let config = decode(&listing.arguments(), request.config)?;
        let limit = usize::try_from(request.limit).unwrap_or_default();
        // One more than Terraform takes shows whether there are more.
        let (mut all, mut diagnostics) = self.session()?.find(listing, &config, limit.saturating_add(1)).await;
        if all.len() > limit {
            all.truncate(limit);
            let detail = format!("There are more than {limit} of {}. Raise the block's `limit`.", request.type_name);
            diagnostics.push(Diagnostic::warning("The list is cut short", detail));
        }
        let mut events = Vec::from_iter((!diagnostics.is_empty()).then(|| notice(diagnostics)));
        if !request.include_resource_object {
            events.extend(all.iter().map(event));
            return Ok(events);
        }
        for some in all.chunks(PARALLELISM) {
            let read = |it| tokio::spawn(self.clone().read_listed(request.type_name.clone(), it));
            for task in some.iter().map(|it| read((it.id.clone(), event(it)))).collect::<Vec<_>>() {
                events.push(task.await.map_err(|panic| tonic::Status::internal(panic.to_string()))??);
            }
        }
        Ok(events)
    }

    /// An entry of a list may lack what the resource has, so it is read as its import will be.
    async fn read_listed(
        self: Arc<Self>,
        name: String,
        listed: (String, proto::ListEvent),
    ) -> Answer<proto::ListEvent> {
        let ((kind, schema), (id, event)) = (self.resource(&name)?, listed);
        let outcome = self.session()?.import(kind, &id).await;
        if outcome.state.is_null() {
            // It may have been deleted since, or be one that the caller may not read.
            let warning = |error: Diagnostic| Diagnostic::warning(format!("{id} is left out"), error.detail);
            return Ok(notice(outcome.diagnostics.into_iter().map(warning).collect()));
        }
        let (resource_object, diagnostic) =
            (encode(&schema, &outcome.state), describe::diagnostics(outcome.diagnostics));
        Ok(proto::ListEvent { resource_object, diagnostic, ..event })
    }
}

fn event(Listed { id, values }: &Listed) -> proto::ListEvent {
    let display_name = values.get("name").as_str().unwrap_or(id).to_owned();
    proto::ListEvent { identity: identity::of_id(id), display_name, ..Default::default() }
}

fn notice(diagnostics: Vec<Diagnostic>) -> proto::ListEvent {
    proto::ListEvent { diagnostic: describe::diagnostics(diagnostics), ..Default::default() }
}
