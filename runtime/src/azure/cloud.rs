//! Where a cloud's Resource Manager and sign-in service are.

use azure_core::http::Method;
use url::Url;

use super::{Call, Client};
use crate::diagnostic::{Error, Result};
use crate::model::Reply;

pub(super) const NAMES: &[&str] =
    &["public", "global", "canary", "usgovernment", "usgovernmentl4", "usgovernmentl5", "dod", "china"];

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
            // azurerm's `canary` and `dod` differ from these only in Microsoft Graph.
            "public" | "global" | "canary" => ("https://management.azure.com", "https://login.microsoftonline.com"),
            "usgovernment" | "usgovernmentl4" | "usgovernmentl5" | "dod" => {
                ("https://management.usgovcloudapi.net", "https://login.microsoftonline.us")
            }
            "china" => ("https://management.chinacloudapi.cn", "https://login.chinacloudapi.cn"),
            _ => return Err(Error::new(format!("The environment {environment:?} is none of {}.", NAMES.join(", ")))),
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

#[test]
fn each_of_azurerms_names_is_a_cloud() {
    let domain = |name: &str| Cloud::named(&name.to_uppercase()).unwrap().resource_manager.domain().unwrap().to_owned();
    let [public, government, china] = ["azure.com", "usgovcloudapi.net", "chinacloudapi.cn"];
    let expected = [public, public, public, government, government, government, government, china];
    assert_eq!(
        NAMES.iter().map(|name| domain(name)).collect::<Vec<_>>(),
        expected.map(|it| format!("management.{it}"))
    );
}
