//! Checks the assertion by which a client proves that it has a certificate's key.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use serde_json::Value;
use webpki::EndEntityCert;
use webpki::ring::RSA_PKCS1_2048_8192_SHA256;

use super::values::unix_time;

/// `certificates` are the application's, each its DER in base64. The error says what is wrong with the assertion.
pub fn check(assertion: &str, certificates: &[String], client_id: &str, token_url: &str) -> Result<(), &'static str> {
    let decoded = |part: &str| BASE64_URL_SAFE_NO_PAD.decode(part).unwrap_or_default();
    let (signed, signature) = assertion.rsplit_once('.').ok_or("it is no JWT")?;
    let (header, claims) = signed.split_once('.').ok_or("it is no JWT")?;
    let [header, claims] =
        [header, claims].map(|part| serde_json::from_slice::<Value>(&decoded(part)).unwrap_or_default());

    let thumbprint = decoded(header["x5t"].as_str().unwrap_or_default());
    let mut certificates = certificates.iter().filter_map(|text| BASE64_STANDARD.decode(text).ok());
    let der = certificates.find(|der| digest(&SHA1_FOR_LEGACY_USE_ONLY, der).as_ref() == thumbprint);
    let der = der.ok_or("the application has no certificate with its `x5t`")?.into();
    let verified = EndEntityCert::try_from(&der)
        .and_then(|it| it.verify_signature(RSA_PKCS1_2048_8192_SHA256, signed.as_bytes(), &decoded(signature)));
    match () {
        _ if header["alg"] != "RS256" || verified.is_err() => Err("its signature is wrong"),
        _ if claims["aud"] != token_url => Err("it is for another audience"),
        _ if claims["iss"] != client_id || claims["sub"] != client_id => Err("it is of another application"),
        _ if claims["exp"].as_u64() <= Some(unix_time()) => Err("it has expired"),
        _ => Ok(()),
    }
}
