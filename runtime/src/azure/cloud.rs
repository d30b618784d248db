//! Where a cloud's Resource Manager and sign-in service are.

use azure_core::http::Method;
use url::Url;

use super::{Call, Client};
use crate::diagnostic::{Error, Result};
use crate::model::Reply;

pub(crate) struct Cloud {
    pub resource_manager: Url,
    pub authority: String,
    /// What to ask for in a token for Resource Manager.
    pub scope: String,
}

impl Cloud {
    pub async fn find(client: &Client) -> Result<Self> {
        let settings = client.settings();
        let Some(host) = settings.text("metadata_host") else {
            return Self::named(settings.text("environment").unwrap_or("public"));
        };
        let url = parse(&format!("https://{host}/metadata/endpoints?api-version=2022-09-01"))?;
        let metadata = client.send_as(&Call::new(Method::Get, url), None).await?.success()?.body;
        let text = |json, pointer| {
            Reply::new(json).text(pointer).ok_or_else(|| Error::new(format!("The metadata of {host} lacks {pointer}.")))
        };
        let audience = text(&metadata, "/authentication/audiences/*")?;
        let endpoint = text(&metadata, "/resourceManager").map_or_else(|_| format!("https://{host}"), str::to_owned);
        Self::new(&endpoint, text(&metadata, "/authentication/loginEndpoint")?, audience)
    }

    fn named(environment: &str) -> Result<Self> {
        let (endpoint, authority) = match environment.to_ascii_lowercase().as_str() {
            "public" => ("https://management.azure.com", "https://login.microsoftonline.com"),
            "usgovernment" => ("https://management.usgovcloudapi.net", "https://login.microsoftonline.us"),
            "china" => ("https://management.chinacloudapi.cn", "https://login.chinacloudapi.cn"),
            _ => {
                return Err(Error::new(format!(
                    "The environment {environment:?} is not public, usgovernment or china."
                )));
            }
        };
        Self::new(endpoint, authority, endpoint)
    }

    fn new(endpoint: &str, authority: &str, audience: &str) -> Result<Self> {
        Ok(Self { resource_manager: parse(endpoint)?, authority: authority.to_owned(), scope: scope_of(audience) })
    }
}

pub(super) fn scope_of(audience: &str) -> String {
    format!("{}/.default", audience.trim_end_matches("/.default").trim_end_matches('/'))
}

fn parse(url: &str) -> Result<Url> {
    Url::parse(url).map_err(|error| Error::new(format!("{url:?} is not a URL: {error}.")))
}
