//! Requests to a data plane, which names its token's audience in a challenge.

use azure_core::http::Method;
use url::Url;

use super::cloud::scope_of;
use super::{Call, Client, Response};
use crate::diagnostic::{Error, Result};

impl Client {
    /// Sends a request to a data plane. `probe` is a URL there whose GET needs a token.
    pub(crate) async fn send_challenged(&self, call: &Call, probe: &Url) -> Result<Response> {
        let mut slot = self.connection.scopes.lock(&call.url.origin().ascii_serialization()).await;
        let scope = match &*slot {
            Some(scope) => scope.clone(),
            None => {
                let response = self.send_as(&Call::new(Method::Get, probe.clone()), None).await?;
                let challenge = response.header("www-authenticate").ok_or_else(|| response.error())?;
                slot.insert(scope_in(challenge, &call.url)?).clone()
            }
        };
        drop(slot);
        self.send_as(call, Some((self.cloud().await?, &scope))).await
    }
}

/// A host gets only a token whose audience is a parent domain of its own.
fn scope_in(challenge: &str, url: &Url) -> Result<String> {
    let parameters = challenge.split([' ', ',']).filter_map(|parameter| parameter.split_once('='));
    let audience = parameters
        .filter(|(name, _)| matches!(*name, "resource" | "scope"))
        .map(|(_, text)| text.trim_matches('"'))
        .next();
    let host = url.host_str().unwrap_or_default();
    let audience = audience.ok_or_else(|| Error::new(format!("The challenge of {host} names no audience.")))?;
    let is_parent = |audience: Url| {
        audience.port() == url.port() && audience.domain().is_some_and(|domain| host.ends_with(&format!(".{domain}")))
    };
    if Url::parse(audience).is_ok_and(is_parent) {
        return Ok(scope_of(audience));
    }
    Err(Error::new(format!("{host} asked for a token for {audience}, which is not its own domain.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_parent_domain_is_an_audience() {
        let vault = Url::parse("https://v.vault.example/secrets/s").unwrap();
        let scope = |parameter: &str| {
            scope_in(&format!(r#"Bearer authorization="https://login.example/t", {parameter}"#), &vault).ok()
        };
        assert_eq!(scope(r#"resource="https://vault.example""#).unwrap(), "https://vault.example/.default");
        assert_eq!(scope(r#"scope="https://vault.example/.default""#).unwrap(), "https://vault.example/.default");
        for foreign in
            ["https://management.example", "https://ault.example", "https://vault.example:8443", "vault.example"]
        {
            assert_eq!(scope(&format!(r#"resource="{foreign}""#)), None, "{foreign}");
        }
    }
}
