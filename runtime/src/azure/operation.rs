//! Long-running operations, followed by what each reply says and not by the spec's flags.

use azure_core::http::Method;
use url::Url;

use super::reason::Reason;
use super::{Call, Client, Response, Retry};
use crate::diagnostic::{Error, Result};
use crate::model::{Json, Reply};

/// What came of sending a write once.
pub(crate) enum Attempt {
    /// With an action's result.
    Done(Json),
    /// It may pass if it is sent again. The wait for that is over.
    Postponed,
    /// Its `If-Match` or `If-None-Match` didn't hold.
    Stale(Error),
}

/// How an operation ended.
enum Ending {
    Succeeded(Json),
    /// With the body that tells why.
    Failed(Json),
}

impl Ending {
    /// Only three words end an operation. Any other means that it is still running.
    fn of(status: &str, body: &Json) -> Option<Self> {
        match status.to_ascii_lowercase().as_str() {
            "succeeded" => Some(Self::Succeeded(body.clone())),
            "failed" | "canceled" | "cancelled" => Some(Self::Failed(body.clone())),
            _ => None,
        }
    }

    fn of_resource(body: &Json) -> Option<Self> {
        Self::of(provisioning_state(body).unwrap_or("Succeeded"), body)
    }
}

fn provisioning_state(body: &Json) -> Option<&str> {
    Reply::new(body).text("/properties/provisioningState")
}

/// What to poll.
enum Monitor {
    Status(Url),
    Location(Url),
    Resource,
}

/// What one reply from a polling URL tells.
enum Poll {
    Running,
    Ended(Ending),
    /// Nothing of the operation, so the resource has to.
    Unreadable(Error),
}

impl Client {
    /// Sends a request whose body doesn't age, and waits until Azure has carried it out. Returns an action's result.
    pub(crate) async fn run(&self, call: &Call) -> Result<Json> {
        let mut retry = Retry::new(self);
        loop {
            match self.run_once(call, &mut retry).await? {
                Attempt::Done(result) => return Ok(result),
                Attempt::Postponed => {}
                Attempt::Stale(error) => return Err(error),
            }
        }
    }

    /// As [`Self::run`], but leaves the next attempt to a caller that may have to read the resource again.
    pub(crate) async fn run_once(&self, call: &Call, retry: &mut Retry<'_>) -> Result<Attempt> {
        let outcome = self.send_once(call).await?;
        if retry.after(&outcome).await {
            return Ok(Attempt::Postponed);
        }
        let accepted = match outcome? {
            response if call.method == Method::Delete && !response.is_success() && response.proves_absence(true) => {
                return Ok(Attempt::Done(Json::Null));
            }
            response if response.status == 412 => return Ok(Attempt::Stale(response.error())),
            response => response.success()?,
        };
        let failure = match self.follow(call, &accepted).await? {
            Ending::Succeeded(result) => return Ok(Attempt::Done(result)),
            Ending::Failed(body) => body,
        };
        let reason = Reason::of(&failure);
        let error = accepted.traced(reason.error(&format!("{call} was accepted, but then failed")));
        match () {
            _ if reason.is_busy() => retry.after_conflict(error).await,
            // An action that failed may have done a part of its work.
            _ if reason.may_pass() && call.method != Method::Post => retry.after_failed_operation(error).await?,
            _ => return Err(error),
        }
        Ok(Attempt::Postponed)
    }

    async fn follow(&self, call: &Call, accepted: &Response) -> Result<Ending> {
        let is_write = matches!(call.method, Method::Put | Method::Patch);
        let ending = if is_write { Ending::of_resource(&accepted.body) } else { None };
        let is_running = accepted.status == 202 || is_write && ending.is_none();
        let may_be_running = is_running || accepted.status == 201 && provisioning_state(&accepted.body).is_none();
        let location = polling_url(call, accepted, "location");
        let monitor = match (polling_url(call, accepted, "azure-asyncoperation"), location.clone()) {
            (Some(url), _) => Monitor::Status(url),
            (_, Some(url)) if may_be_running => Monitor::Location(url),
            _ if is_running && call.method != Method::Post => Monitor::Resource,
            _ => return Ok(ending.unwrap_or_else(|| Ending::Succeeded(accepted.body.clone()))),
        };
        let has_result = matches!(monitor, Monitor::Status(_)) && call.method == Method::Post;
        match (self.poll(call, monitor, accepted).await?, location) {
            (Ending::Succeeded(_), Some(result)) if has_result => {
                Ok(Ending::Succeeded(self.send(&Call::new(Method::Get, result)).await?.success()?.body))
            }
            (ending, _) => Ok(ending),
        }
    }

    async fn poll(&self, call: &Call, mut monitor: Monitor, accepted: &Response) -> Result<Ending> {
        let (mut pace, mut misses, mut asked) = (self.pace(), Retry::new(self), accepted.retry_after());
        // Why the resource is polled in place of the operation.
        let mut unreadable: Option<Error> = None;
        loop {
            self.progress().obstacle = Some(Error::new(format!("{call} was accepted, and is still running.")));
            pace.wait(asked).await;
            let url = match &monitor {
                Monitor::Status(url) | Monitor::Location(url) => url,
                Monitor::Resource => &call.url,
            };
            let response = self.send(&Call::new(Method::Get, url.clone())).await?;
            asked = response.retry_after();
            let poll = match &monitor {
                Monitor::Resource => read_resource(call, &response, accepted.status == 202 && unreadable.is_none())?,
                // A new operation may take a while to show.
                _ if response.status == 404
                    && call.method != Method::Delete
                    && misses.after_failure(response.error()).await.is_ok() =>
                {
                    Poll::Running
                }
                Monitor::Status(_) => read_status(&response),
                Monitor::Location(_) => read_location(call, &response),
            };
            match (poll, &mut monitor) {
                (Poll::Ended(ending), _) => return Ok(ending),
                (Poll::Running, Monitor::Location(url)) => {
                    polling_url(call, &response, "location").into_iter().for_each(|next| *url = next);
                }
                (Poll::Running, _) => {}
                (Poll::Unreadable(error), Monitor::Resource) => {
                    let cause = unreadable.as_ref().map(|cause| format!(" {cause}")).unwrap_or_default();
                    misses.after_failure(Error::new(format!("{error}{cause}"))).await?;
                }
                (Poll::Unreadable(error), _) if call.method == Method::Post => return Err(error),
                (Poll::Unreadable(error), _) => {
                    (monitor, misses, unreadable) = (Monitor::Resource, Retry::new(self), Some(error));
                }
            }
        }
    }
}

/// A URL on another host is never called, so the token can't be led there. One that is the resource's own
/// tells no more than the resource.
fn polling_url(call: &Call, response: &Response, header: &'static str) -> Option<Url> {
    let url = call.url.join(response.header(header)?).ok().filter(|url| url.origin() == call.url.origin())?;
    (call.method == Method::Post || !url.path().eq_ignore_ascii_case(call.url.path())).then_some(url)
}

fn read_status(response: &Response) -> Poll {
    let ending = match Reply::new(&response.body).text("/status") {
        _ if !response.is_success() => return Poll::Unreadable(response.error()),
        // The contract has no such word, so the resource decides.
        Some(word) if word.eq_ignore_ascii_case("Completed") => {
            return Poll::Unreadable(response.reason().error("The operation is completed"));
        }
        Some(word) => Ending::of(word, &response.body),
        None if response.status == 202 => None,
        None => Ending::of_resource(&response.body),
    };
    ending.map_or(Poll::Running, Poll::Ended)
}

/// A `Location` answers what the request would have, had it not been long-running. Many services answer
/// a status there instead.
fn read_location(call: &Call, response: &Response) -> Poll {
    let body = &response.body;
    let is_resource = Reply::new(body).text("/id").is_some_and(|id| id.eq_ignore_ascii_case(call.url.path()));
    let status = Reply::new(body).text("/status").filter(|_| !is_resource);
    let ending = match (response.status, status) {
        (401 | 403..=405 | 410 | 500.., _) => return Poll::Unreadable(response.error()),
        (400.., _) if response.is_about_the_request() => return Poll::Unreadable(response.error()),
        (300.., _) => Some(Ending::Failed(body.clone())),
        (202, None) => None,
        (_, None) => Ending::of_resource(body),
        (_, Some(word)) => Ending::of(word, body),
    };
    let is_running = |word: &str| word.ends_with("ing") || ["accepted", "inprogress", "notstarted"].contains(&word);
    match (ending, status.or(provisioning_state(body)).map(str::to_ascii_lowercase)) {
        (Some(ending), _) => Poll::Ended(ending),
        (None, word) if response.status == 202 || word.as_deref().is_some_and(is_running) && !is_resource => {
            Poll::Running
        }
        // An action's result may have a `status` of its own.
        (None, _) if call.method == Method::Post => Poll::Ended(Ending::Succeeded(body.clone())),
        (None, word) => Poll::Unreadable(Error::new(format!("The operation is {:?}.", word.unwrap_or_default()))),
    }
}

/// An older service has no resource to show until it is done: `may_be_absent`.
fn read_resource(call: &Call, response: &Response, may_be_absent: bool) -> Result<Poll> {
    let state = provisioning_state(&response.body).map(str::to_ascii_lowercase);
    Ok(match (call.method, response.status, state.as_deref()) {
        (Method::Delete, 204 | 404 | 410, _) | (Method::Delete, 200, Some("deleted")) => {
            Poll::Ended(Ending::Succeeded(Json::Null))
        }
        (_, 404, _) if may_be_absent => Poll::Running,
        (_, 404, _) => Poll::Unreadable(response.error()),
        _ if !response.is_success() => return Err(response.error()),
        (_, 202, _) => Poll::Running,
        (Method::Delete, _, Some("succeeded" | "failed")) => {
            Poll::Unreadable(Error::new(format!("{call} was accepted, but the resource is still there.")))
        }
        (Method::Delete, ..) => Poll::Running,
        _ => Ending::of_resource(&response.body).map_or(Poll::Running, Poll::Ended),
    })
}
