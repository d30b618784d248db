//! Signing in through the Azure CLI.
//!
//! The Azure SDK's credential puts quotes around the subscription and hands `cmd` the whole line as one argument.
//! Rust escapes those quotes in a way that `cmd` doesn't read. Here each argument is a word that needs none.

use std::process::{Command, Stdio};

use azure_core::credentials::AccessToken;
use azure_core::time::OffsetDateTime;
use uuid::Uuid;

use super::Settings;
use crate::diagnostic::{Error, Result};
use crate::model::Json;

/// `tenant` is an auxiliary one.
pub(super) async fn token(settings: &Settings, tenant: Option<&str>, scope: &str) -> Result<AccessToken> {
    // The CLI takes a tenant or a subscription, not both. A subscription picks among its accounts.
    let subscription = settings.text("subscription_id").filter(|_| tenant.is_none());
    let tenant = tenant.or(settings.text("tenant_id"));
    let mut reply =
        ask(scope, subscription.map(|id| ["--subscription", id]).or(tenant.map(|id| ["--tenant", id]))).await;
    if let (Some(_), Some(tenant)) = (subscription, tenant) {
        // The CLI may not know a new subscription yet, or know it in another tenant.
        let is_other = |told: &str| Uuid::try_parse(tenant).is_ok() && !told.eq_ignore_ascii_case(tenant);
        if !reply.as_ref().is_ok_and(|reply| !reply["tenant"].as_str().is_some_and(is_other)) {
            reply = ask(scope, Some(["--tenant", tenant])).await;
        }
    }
    let reply = reply?;
    let expiry = reply["expires_on"].as_i64().and_then(|seconds| OffsetDateTime::from_unix_timestamp(seconds).ok());
    let token = reply["accessToken"].as_str().zip(expiry);
    let token =
        token.ok_or_else(|| Error::new("The Azure CLI told no token and expiry. It has to be 2.54 or later."))?;
    Ok(AccessToken::new(token.0.to_owned(), token.1))
}

pub(super) fn default_subscription() -> Result<String> {
    let account = az(&["account", "show"].map(str::to_owned))?;
    account["id"].as_str().map(str::to_owned).ok_or_else(|| Error::new("The Azure CLI has no default subscription."))
}

async fn ask(scope: &str, choice: Option<[&str; 2]>) -> Result<Json> {
    let arguments = ["account", "get-access-token", "--scope", scope].into_iter().chain(choice.into_iter().flatten());
    let arguments: Vec<String> = arguments.map(str::to_owned).collect();
    tokio::task::spawn_blocking(move || az(&arguments)).await.map_err(|error| Error::caused_by(&error))?
}

fn az(arguments: &[String]) -> Result<Json> {
    let output = command(arguments, cfg!(windows))?.stdin(Stdio::null()).output();
    let output = output.map_err(|error| Error::new(format!("The Azure CLI, `az`, could not be started: {error}.")))?;
    if !output.status.success() {
        return Err(Error::new(format!("The Azure CLI failed: {}", String::from_utf8_lossy(&output.stderr).trim())));
    }
    // Its output has a token, so no error quotes it. On Windows a name in it need not be UTF-8.
    serde_json::from_str(&String::from_utf8_lossy(&output.stdout))
        .map_err(|_| Error::new("The Azure CLI's output is not JSON."))
}

fn command(arguments: &[String], on_windows: bool) -> Result<Command> {
    let is_plain = |word: &&String| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:/".contains(c));
    if let Some(word) = arguments.iter().find(|word| !is_plain(word)) {
        return Err(Error::new(format!("{word:?} is not an ID that the Azure CLI can be given.")));
    }
    let mut command = Command::new(if on_windows { "cmd" } else { "az" });
    if on_windows {
        // There `az` is a batch file, and `cmd` would look for it in the configuration's folder first.
        command.args(["/C", "az"]).env("NoDefaultCurrentDirectoryInExePath", "1");
    }
    command.args(arguments).args(["-o", "json"]);
    Ok(command)
}

#[test]
fn no_argument_for_cmd_needs_quotes() {
    let for_subscription = |id: &str| command(&["--subscription".to_owned(), id.to_owned()], true);
    let command = for_subscription("0000-11").unwrap();
    assert_eq!(command.get_program(), "cmd");
    assert_eq!(command.get_args().collect::<Vec<_>>(), ["/C", "az", "--subscription", "0000-11", "-o", "json"]);
    assert!(["a b", "a\"", "a&b", "%A%"].into_iter().all(|id| for_subscription(id).is_err()));
}
