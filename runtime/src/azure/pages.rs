//! Reading a list, page by page.

use std::collections::HashSet;

use azure_core::http::Method;
use url::Url;

use super::{Call, Response};
use crate::diagnostic::{Error, Result};
use crate::model::{Json, Reply};

/// The pages of one list. Its user sends each request, since Resource Manager and a data plane sign differently.
pub(crate) struct Pages {
    first: Url,
    next: Option<Url>,
    seen: HashSet<Url>,
}

impl Pages {
    pub fn new(first: Url) -> Self {
        Self { next: Some(first.clone()), seen: HashSet::from([first.clone()]), first }
    }

    /// The request for the next page, if there is one.
    pub fn request(&mut self) -> Option<Call> {
        self.next.take().map(|url| Call::new(Method::Get, url))
    }

    /// The entries of the page that `call` asked for. An empty page need not be the last.
    pub fn read(&mut self, call: &Call, response: Response) -> Result<Vec<Json>> {
        let response = response.success()?;
        let fault = |problem: &str| response.traced(Error::new(format!("{call} {problem}.")));
        let entries = entries(&response.body).ok_or_else(|| fault("answered without a list"))?;
        self.follow(call, &response.body).map_err(fault)?;
        Ok(entries)
    }

    /// Takes note of a page's link to the next. The error says what is wrong with it.
    pub fn follow(&mut self, call: &Call, page: &Json) -> Result<(), &'static str> {
        self.next = None;
        let Some(link) = next_link(page) else { return Ok(()) };
        // A token goes only to the host that it was meant for.
        let next = call.url.join(link).ok().filter(|next| next.origin() == self.first.origin());
        let mut next = next.ok_or("names a next page on another host")?;
        let version = |url: &Url| url.query_pairs().into_owned().find(|(name, _)| name == "api-version");
        if version(&next).is_none() {
            next.query_pairs_mut().extend_pairs(version(&self.first));
        }
        if !self.seen.insert(next.clone()) {
            return Err("names a next page that has been read already");
        }
        self.next = Some(next);
        Ok(())
    }
}

/// Most pages have `value`. Some call it something else, some are the bare list, and some omit an empty one.
fn entries(page: &Json) -> Option<Vec<Json>> {
    let Json::Object(members) = page else { return page.as_array().cloned() };
    let lists: Vec<_> = members.values().filter_map(Json::as_array).collect();
    match (Reply::new(page).find("/value"), &lists[..]) {
        (Some(value), _) => value.as_array().cloned(),
        (None, [only]) => Some(only.to_vec()),
        _ => members.iter().all(|(name, member)| member.is_null() || is_link(name)).then(Vec::new),
    }
}

fn next_link(page: &Json) -> Option<&str> {
    let mut links = page.as_object()?.iter().filter(|(name, _)| is_link(name));
    links.find_map(|(_, link)| link.as_str().filter(|link| !link.is_empty()))
}

/// Such as `nextLink` or `@odata.nextLink`.
fn is_link(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with("nextlink")
}
