//! Signing in with a client certificate. The Azure SDK's own credential for that needs OpenSSL.

use azure_core::time::OffsetDateTime;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use p12_keystore::Pkcs12Archive;
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use ring::rand::SystemRandom;
use ring::signature::{RSA_PKCS1_SHA256, RsaKeyPair};
use serde_json::json;
use uuid::Uuid;

use super::Settings;
use crate::diagnostic::{Error, Result};

/// A PKCS #12 archive, which is opened only to sign.
pub(super) struct Certificate {
    archive: Vec<u8>,
    password: String,
    /// Where it came from, for errors.
    source: String,
}

impl Certificate {
    pub fn find(settings: &Settings) -> Result<Option<Self>> {
        let fault = |source: &str, cause: String| Error::new(format!("The client certificate in {source} {cause}."));
        let (source, archive) = match (settings.text("client_certificate"), settings.text("client_certificate_path")) {
            (Some(text), _) => {
                let archive = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
                ("`client_certificate`", archive.map_err(|_| "is not base64".to_owned()))
            }
            (_, Some(path)) => (path, std::fs::read(path).map_err(|error| format!("cannot be read: {error}"))),
            _ => return Ok(None),
        };
        let archive = archive.map_err(|cause| fault(source, cause))?;
        let password = settings.text("client_certificate_password").unwrap_or_default().to_owned();
        Ok(Some(Self { archive, password, source: source.to_owned() }))
    }

    /// A JWT by which `client_id` proves, to `audience` alone and for ten minutes, that it has the private key.
    pub fn assertion(&self, client_id: &str, audience: &str) -> Result<String> {
        let (key, certificate) =
            self.open().map_err(|cause| Error::new(format!("The client certificate in {} {cause}.", self.source)))?;
        // Microsoft Entra finds the certificate by this thumbprint.
        let thumbprint = BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA1_FOR_LEGACY_USE_ONLY, &certificate));
        let header = json!({ "alg": "RS256", "typ": "JWT", "x5t": thumbprint });
        let now = OffsetDateTime::now_utc().unix_timestamp();
        let id = Uuid::new_v4().to_string();
        let claims =
            json!({ "aud": audience, "iss": client_id, "sub": client_id, "jti": id, "nbf": now, "exp": now + 600 });
        let signed = [header, claims].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let mut signature = vec![0; key.public().modulus_len()];
        key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), signed.as_bytes(), &mut signature)
            .map_err(|_| Error::new(format!("The key in {} cannot sign.", self.source)))?;
        Ok(format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature)))
    }

    /// The key, and of a chain's certificates the one that has its public half.
    fn open(&self) -> Result<(RsaKeyPair, Vec<u8>), String> {
        if self.archive.windows(10).any(|bytes| bytes == b"-----BEGIN") {
            return Err("is PEM. `openssl pkcs12 -export` makes the PKCS #12 archive that is needed".to_owned());
        }
        let archive = Pkcs12Archive::from_pkcs12(&self.archive, &self.password).map_err(|error| {
            format!("is no PKCS #12 archive, or `client_certificate_password` is not its password ({error})")
        })?;
        let key = archive.keys.first().ok_or("has no private key")?.key.as_der();
        let key =
            RsaKeyPair::from_pkcs8(key).map_err(|error| format!("needs an RSA key of 2048 to 4096 bits ({error})"))?;
        let public = key.public().as_ref();
        let mut certificates = archive.certs.iter().map(|bag| bag.cert.as_der());
        let own = certificates.find(|der| der.windows(public.len()).any(|bytes| bytes == public));
        let own = own.ok_or("has no certificate for its key")?.to_vec();
        Ok((key, own))
    }
}
