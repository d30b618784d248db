//! How a client finds the emulator and signs in: cloud metadata, and Microsoft Entra's token endpoint.

use std::collections::HashMap;
use std::path::Path;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use uuid::Uuid;

use super::certificate;
use super::http::{Address, Answer, Refusal, Reply, Request};
use super::settings::Settings;
use super::values::unix_time;

pub const TENANT_ID: &str = "11111111-1111-4111-8111-111111111111";
const SUBSCRIPTION_ID: &str = "22222222-2222-4222-8222-222222222222";
const CLIENT_ID: &str = "33333333-3333-4333-8333-333333333333";
/// Whoever signs in is this principal.
pub const OBJECT_ID: &str = "44444444-4444-4444-8444-444444444444";
const CLIENT_SECRET: &str = "emulator";
const TOKEN_SECONDS: u64 = 24 * 60 * 60;

pub fn environment(address: Address, authority: &Path) -> Vec<(&'static str, String)> {
    vec![
        ("ARM_METADATA_HOSTNAME", address.authority()),
        ("ARM_SUBSCRIPTION_ID", SUBSCRIPTION_ID.to_owned()),
        ("ARM_TENANT_ID", TENANT_ID.to_owned()),
        ("ARM_CLIENT_ID", CLIENT_ID.to_owned()),
        ("ARM_CLIENT_SECRET", CLIENT_SECRET.to_owned()),
        ("ARM_USE_CLI", "false".to_owned()),
        ("SSL_CERT_FILE", authority.display().to_string()),
        ("ARMSMITH_EMULATOR", address.url()),
    ]
}

#[derive(Default)]
pub struct Login {
    tokens: HashMap<String, Issued>,
}

struct Issued {
    audience: String,
    tenant: String,
}

impl Login {
    /// `None` for a request that is not about signing in.
    pub fn serve(&mut self, address: Address, settings: &Settings, request: &Request) -> Option<Answer> {
        let segments = request.segments();
        let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
        let reply = match (request.method.as_str(), &segments[..]) {
            ("GET", ["metadata", "endpoints"]) => Reply::json(200, metadata(address)),
            ("GET", [tenant, "v2.0", ".well-known", "openid-configuration"]) => {
                Reply::json(200, discovery(&format!("{}/{tenant}", address.url())))
            }
            ("POST", [tenant, "oauth2", "v2.0", "token"] | [tenant, "oauth2", "token"]) => {
                self.token(address, settings, tenant, request)
            }
            _ => return None,
        };
        Some(Ok(reply))
    }

    /// The audience of the request's token, if the emulator issued it.
    pub fn audience(&self, request: &Request) -> Option<&str> {
        self.tokens.get(request.bearer_token.as_ref()?).map(|issued| issued.audience.as_str())
    }

    /// `None` if the emulator didn't issue one of the request's auxiliary tokens.
    pub fn auxiliary_tenants(&self, request: &Request) -> Option<Vec<String>> {
        request.auxiliary_tokens.iter().map(|token| Some(self.tokens.get(token)?.tenant.clone())).collect()
    }

    pub fn admit_to_arm(&self, address: Address, request: &Request) -> Result<(), Refusal> {
        match self.audience(request).filter(|_| self.auxiliary_tenants(request).is_some()) {
            // An SDK that is given only a base URL still asks for a real cloud's audience.
            Some(audience) if audience == address.url() || audience.starts_with("https://management.") => Ok(()),
            Some(audience) => {
                let message = format!("The token is for '{audience}', not for '{}'.", address.url());
                Err(Refusal::new(401, "InvalidAuthenticationTokenAudience", message))
            }
            None => Err(Refusal::new(401, "AuthenticationFailed", "The request has no token from this emulator.")),
        }
    }

    fn token(&mut self, address: Address, settings: &Settings, tenant: &str, request: &Request) -> Reply {
        let refuse =
            |status, error, text: &str| Reply::json(status, json!({ "error": error, "error_description": text }));
        let has_secret = request.form_value("client_secret").is_some_and(|secret| secret == CLIENT_SECRET);
        if !has_secret && request.form_value("client_assertion").is_none() {
            return refuse(401, "invalid_client", "AADSTS7000215: Invalid client secret provided.");
        }
        if let Some(assertion) =
            request.form_value("client_assertion").filter(|_| !settings.client_certificates.is_empty())
        {
            let (client_id, url) = (request.form_value("client_id").unwrap_or_default(), address.url() + &request.path);
            if let Err(cause) = certificate::check(&assertion, &settings.client_certificates, &client_id, &url) {
                return refuse(
                    401,
                    "invalid_client",
                    &format!("AADSTS700027: The client assertion is invalid: {cause}."),
                );
            }
        }
        let Some(scope) = request.form_value("scope").or_else(|| request.form_value("resource")) else {
            return refuse(400, "invalid_request", "AADSTS90014: The required field 'scope' is missing.");
        };
        let audience = scope.trim_end_matches(".default").trim_end_matches('/');
        let claims = json!({
            "aud": audience,
            "tid": tenant,
            "oid": OBJECT_ID,
            "appid": request.form_value("client_id"),
            "iat": unix_time(),
            "exp": unix_time() + TOKEN_SECONDS,
        });
        // Shaped like a JWT, since clients read their own object ID from it.
        let parts =
            [json!({ "alg": "none", "typ": "JWT" }).to_string(), claims.to_string(), Uuid::new_v4().to_string()];
        let token = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part)).join(".");
        self.tokens.insert(token.clone(), Issued { audience: audience.to_owned(), tenant: tenant.to_owned() });
        let body = json!({
            "token_type": "Bearer",
            "access_token": token,
            "expires_in": TOKEN_SECONDS,
            "ext_expires_in": TOKEN_SECONDS,
        });
        Reply::json(200, body)
    }
}

fn metadata(address: Address) -> Value {
    let (url, authority) = (address.url(), address.authority());
    json!({
        "name": "ArmsmithEmulator",
        "resourceManager": format!("{url}/"),
        "microsoftGraphResourceId": format!("{url}/"),
        "authentication": {
            "loginEndpoint": url,
            "audiences": [format!("{url}/")],
            "tenant": "common",
            "identityProvider": "AAD",
        },
        "suffixes": { "keyVaultDns": format!("vault.{authority}"), "mhsmDns": format!("managedhsm.{authority}") },
    })
}

fn discovery(tenant_url: &str) -> Value {
    json!({
        "issuer": format!("{tenant_url}/v2.0"),
        "authorization_endpoint": format!("{tenant_url}/oauth2/v2.0/authorize"),
        "token_endpoint": format!("{tenant_url}/oauth2/v2.0/token"),
    })
}
