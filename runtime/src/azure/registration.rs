//! Registering a resource provider in a subscription, when Azure refuses a request for the lack of that.

use azure_core::http::Method;

use super::{Call, Client, Response};
use crate::diagnostic::{Error, Result};
use crate::model::Reply;

const API_VERSION: &str = "2022-09-01";

/// The ID of the resource provider whose registration `response` asks for.
pub(super) fn wanted(call: &Call, response: &Response) -> Option<String> {
    if response.status != 409 || !response.has_code("MissingSubscriptionRegistration") {
        return None;
    }
    let path: Vec<&str> = call.url.path_segments()?.collect();
    let [root, subscription, ..] = path[..] else { return None };
    // The message names it, and it may be one that the resource only refers to.
    let message = Reply::new(&response.body).text("/error/message").unwrap_or_default();
    let is_namespace = |word: &&str| word.contains('.') && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
    let own = || path.windows(2).rfind(|pair| pair[0].eq_ignore_ascii_case("providers")).map(|pair| pair[1]);
    let namespace = message.split('\'').skip(1).step_by(2).find(is_namespace).or_else(own)?;
    let is_registration = path.len() == 5 && path[4] == "register";
    (root.eq_ignore_ascii_case("subscriptions") && !is_registration)
        .then(|| format!("/subscriptions/{subscription}/providers/{namespace}"))
}

impl Client {
    /// Registers it once in this process, however many resources need it, and waits until that is done.
    pub(super) async fn register(&self, provider: &str) -> Result<()> {
        let mut done = self.connection.registrations.lock(provider).await;
        if done.is_some() {
            return Ok(());
        }
        // This is no write to the resource.
        let had_written = self.progress().may_have_written;
        let accepted = self.send(&self.call(Method::Post, &format!("{provider}/register"), API_VERSION).await?).await;
        self.progress().may_have_written = had_written;
        let (mut response, mut pace) = (accepted?.success()?, self.pace());
        while !Reply::new(&response.body)
            .text("/registrationState")
            .is_some_and(|it| it.eq_ignore_ascii_case("Registered"))
        {
            self.progress().obstacle = Some(Error::new(format!("{provider} is still being registered.")));
            pace.wait(response.retry_after()).await;
            response = self.send(&self.call(Method::Get, provider, API_VERSION).await?).await?.success()?;
        }
        *done = Some(());
        Ok(())
    }
}
