//! The JWT that an application shows in place of a secret.

use azure_core::http::{Context, Method, Pipeline, Request};
use url::Url;

use super::certificate::Certificate;
use crate::diagnostic::{Error, Result};
use crate::model::Json;

pub(super) enum Assertion {
    /// Signed here.
    Certificate(Certificate),
    Token(String),
    /// Issued by Azure Pipelines for a service connection, else by GitHub Actions.
    Request {
        url: String,
        bearer: String,
        service_connection: Option<String>,
    },
}

impl Assertion {
    /// `token_url` is where it will be shown.
    pub async fn get(self, client_id: &str, token_url: &str, pipeline: &Pipeline) -> Result<String> {
        let (url, bearer, service_connection) = match self {
            Self::Certificate(certificate) => return certificate.assertion(client_id, token_url),
            Self::Token(token) => return Ok(token),
            Self::Request { url, bearer, service_connection } => (url, bearer, service_connection),
        };
        let mut url =
            Url::parse(&url).map_err(|error| Error::new(format!("`oidc_request_url` is not a URL: {error}.")))?;
        let mut query = vec![("audience", "api://AzureADTokenExchange")];
        query.extend(service_connection.iter().flat_map(|id| [("api-version", "7.1"), ("serviceConnectionId", id)]));
        query.retain(|(name, _)| !url.query_pairs().any(|(given, _)| given == *name));
        url.query_pairs_mut().extend_pairs(query);

        let (method, member) = service_connection.map_or((Method::Get, "value"), |_| (Method::Post, "oidcToken"));
        let mut request = Request::new(url, method);
        request.insert_header("authorization", format!("Bearer {bearer}"));
        if method == Method::Post {
            request.insert_header("content-type", "application/json");
            request.insert_header("content-length", "0");
        }
        let failed =
            |cause: &dyn std::fmt::Display| Error::new(format!("The request for a federated token failed: {cause}"));
        let reply = pipeline.send(&Context::new(), &mut request, None).await.and_then(|it| it.body().json::<Json>());
        let reply = reply.map_err(|error| failed(&Error::caused_by(&error)))?;
        reply[member].as_str().map(str::to_owned).ok_or_else(|| failed(&format!("the reply lacks `{member}`.")))
    }
}
