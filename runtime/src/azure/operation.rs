//! Long-running operations, followed by what each reply says and not by the spec's flags.

use azure_core::http::Method;
use url::Url;

use super::response::is_busy;
use super::{Call, Client, Response, error_in};
use crate::diagnostic::{Error, Result};
use crate::model::{Json, Reply};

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
        Self::of(Reply::new(body).text("/properties/provisioningState").unwrap_or("Succeeded"), body)
    }
}

/// What to poll.
enum Monitor {
    Status(Url),
    Location(Url),
    Resource,
}

impl Client {
    /// Sends a write and waits until Azure has carried it out. Returns an action's result.
    pub(crate) async fn run(&self, call: &Call) -> Result<Json> {
        let mut pace = self.pace();
        loop {
            let accepted = self.send(call).await?;
            if call.method == Method::Delete && accepted.proves_absence(true) {
                return Ok(Json::Null);
            }
            let failure = match self.follow(call, accepted.success()?).await? {
                Ending::Succeeded(result) => return Ok(result),
                Ending::Failed(body) => body,
            };
            let error = error_in(&failure, &format!("{call} was accepted, but then failed"));
            if !is_busy(&failure) {
                return Err(error);
            }
            self.progress().obstacle = Some(error);
            pace.wait(None).await;
        }
    }

    async fn follow(&self, call: &Call, accepted: Response) -> Result<Ending> {
        // A URL on another host is never called, so the token can't be led there.
        let header = |name| call.url.join(accepted.header(name)?).ok().filter(|url| url.origin() == call.url.origin());
        let is_write = matches!(call.method, Method::Put | Method::Patch);
        let is_running = accepted.status == 202 || is_write && Ending::of_resource(&accepted.body).is_none();
        let monitor = match (header("azure-asyncoperation"), header("location")) {
            (Some(url), _) => Monitor::Status(url),
            (_, Some(url)) if accepted.status == 202 => Monitor::Location(url),
            _ if is_running && call.method != Method::Post => Monitor::Resource,
            _ if is_write => return Ok(Ending::of_resource(&accepted.body).unwrap_or(Ending::Succeeded(accepted.body))),
            _ => return Ok(Ending::Succeeded(accepted.body)),
        };
        let ending = self.poll(call, &monitor, &accepted).await?;
        match (&ending, monitor, header("location")) {
            (Ending::Succeeded(_), Monitor::Status(_), Some(result)) if call.method == Method::Post => {
                Ok(Ending::Succeeded(self.send(&Call::new(Method::Get, result)).await?.success()?.body))
            }
            _ => Ok(ending),
        }
    }

    async fn poll(&self, call: &Call, monitor: &Monitor, accepted: &Response) -> Result<Ending> {
        let url = match monitor {
            Monitor::Status(url) | Monitor::Location(url) => url,
            Monitor::Resource => &call.url,
        };
        let (poll, is_delete) = (Call::new(Method::Get, url.clone()), call.method == Method::Delete);
        let (mut pace, mut misses, mut asked) = (self.pace(), self.pace(), accepted.retry_after());
        loop {
            self.progress().obstacle = Some(Error::new(format!("{call} was accepted, and is still running.")));
            pace.wait(asked).await;
            let response = self.send(&poll).await?;
            asked = response.retry_after();
            let ending = match (monitor, response.status) {
                (Monitor::Location(_) | Monitor::Resource, 404 | 204) if is_delete => {
                    Some(Ending::Succeeded(Json::Null))
                }
                // An older service has no resource to show until it is done.
                (Monitor::Resource, 404) if accepted.status == 202 => None,
                (_, 404) if misses.is_patient() => {
                    misses.wait(None).await;
                    None
                }
                (Monitor::Location(_), 400..500) => Some(Ending::Failed(response.body)),
                _ if !response.is_success() => return Err(response.error()),
                (Monitor::Status(_), status) => match Reply::new(&response.body).text("/status") {
                    Some(word) => Ending::of(word, &response.body),
                    None if status == 202 => None,
                    None => Ending::of_resource(&response.body),
                },
                (_, 202) => None,
                (Monitor::Location(_), _) => {
                    Ending::of_resource(&response.body).or(Some(Ending::Succeeded(response.body)))
                }
                (Monitor::Resource, _) if is_delete => None,
                (Monitor::Resource, _) => Ending::of_resource(&response.body),
            };
            if let Some(ending) = ending {
                return Ok(ending);
            }
        }
    }
}
