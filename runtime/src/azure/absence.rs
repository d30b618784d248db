//! Telling Azure's "there is no such resource" from a 404 that is about something else.

use super::{Call, Client, Pages, Response, Retry};
use crate::diagnostic::Result;
use crate::model::{Json, Reply};

/// Codes that concern the request or the caller, and say nothing of the resource.
const NOT_ABOUT_THE_RESOURCE: [&str; 5] = [
    "MissingApiVersionParameter",
    "InvalidApiVersionParameter",
    "InvalidResourceNamespace",
    "InvalidResourceType",
    "NoRegisteredProviderFound",
];

/// The codes that mean absence under any status. Others that end so may be about a key or an identity.
const ABOUT_THE_RESOURCE: [&str; 5] =
    ["NotFound", "ResourceNotFound", "EntityNotFound", "ParentResourceNotFound", "ResourceGroupNotFound"];

impl Response {
    /// Whether Azure itself says that there is no such resource. An empty 404 may be a proxy's, so it
    /// counts only if `bare_counts`.
    pub fn proves_absence(&self, bare_counts: bool) -> bool {
        match (self.status, self.reason().code()) {
            (204, _) => true,
            (404 | 410, Some(_)) => !self.is_about_the_request(),
            (404 | 410, None) => bare_counts && self.is_empty,
            (400, Some(code)) => ABOUT_THE_RESOURCE.iter().any(|other| other.eq_ignore_ascii_case(code)),
            _ => false,
        }
    }

    pub(super) fn is_about_the_request(&self) -> bool {
        let reason = self.reason();
        let code = reason.code().unwrap_or_default();
        if code.eq_ignore_ascii_case("SubscriptionNotFound") {
            // A topic has subscriptions too. Resource Manager quotes the ID of its own.
            let path = self.request.to_lowercase();
            let mut parts = path.split("subscriptions/").skip(1);
            let quoted = format!("'{}'", parts.next().and_then(|rest| rest.split('/').next()).unwrap_or_default());
            return parts.next().is_none() || reason.says(&[&quoted]);
        }
        NOT_ABOUT_THE_RESOURCE.iter().any(|other| other.eq_ignore_ascii_case(code))
    }

    /// A 404 that doesn't say who gave it.
    fn is_anonymous_404(&self) -> bool {
        matches!(self.status, 404 | 410) && self.reason().code().is_none()
    }
}

impl Client {
    /// The answer to the GET of a resource, or `None` if there is proof that it is gone.
    pub(crate) async fn find(&self, call: &Call, bare_counts: bool) -> Result<Option<Response>> {
        let mut retry = Retry::new(self);
        loop {
            let response = self.send(call).await?;
            if response.proves_absence(bare_counts)
                || response.is_anonymous_404() && self.confirms_absence(call, &response).await?
            {
                return Ok(None);
            }
            // Some services have nothing to show while they delete.
            let is_pending = response.status == 202 && response.is_empty;
            if !is_pending || retry.after_failure(response.error()).await.is_err() {
                return Ok(Some(response));
            }
        }
    }

    /// Some services answer a bare 404, as a proxy would. So this asks for the resource's collection, then its parent
    /// and so on, until Azure answers in its own words.
    async fn confirms_absence(&self, call: &Call, bare: &Response) -> Result<bool> {
        let segments: Vec<&str> = call.url.path().split('/').collect();
        let providers = segments.iter().rposition(|segment| segment.eq_ignore_ascii_case("providers"));
        for end in (providers.map_or(segments.len() - 1, |providers| providers + 3)..segments.len()).rev() {
            let mut url = call.url.clone();
            url.set_path(&segments[..end].join("/"));
            let (mut pages, mut may_exist) = (Pages::new(url), None);
            while let Some(page) = pages.request() {
                let witness = self.send(&page).await?;
                if witness.is_success() && Reply::new(&witness.body).find("/value").is_some_and(Json::is_array) {
                    let is_named = |item: &Json| {
                        let names = ["/id", "/name"].into_iter().filter_map(|pointer| Reply::new(item).text(pointer));
                        names
                            .filter_map(|name| name.rsplit('/').next())
                            .any(|name| name.eq_ignore_ascii_case(segments[end]))
                    };
                    may_exist = Some(pages.read(&page, witness)?.iter().any(is_named) || may_exist == Some(true));
                } else if may_exist.is_some() {
                    return Ok(false);
                } else if witness.reason().code().is_some() || witness.is_success() && witness.body.is_object() {
                    // Only a list outweighs a page, or an error that is not in Azure's words.
                    may_exist =
                        Some(!bare.is_empty || bare.header("content-type").is_some_and(|kind| kind.contains("html")));
                }
            }
            // The first 404 may have come from a proxy that is gone by now.
            if let Some(may_exist) = may_exist {
                return Ok(!may_exist && self.send(call).await?.is_anonymous_404());
            }
        }
        Ok(false)
    }
}
