//! Talking to Azure: settings, credentials, retries and long-running operations.

mod absence;
mod assertion;
mod certificate;
mod challenge;
mod cli;
mod client;
mod cloud;
mod connection;
mod credential;
mod log;
mod operation;
mod pace;
mod pages;
mod reason;
mod registration;
mod response;
mod retry;
pub(crate) mod settings;
mod sign_in;
mod transport;

pub use client::Client;
pub(crate) use client::{Call, url_of};
pub(crate) use connection::{Connection, Memo};
pub(crate) use operation::Attempt;
pub(crate) use pages::Pages;
pub(crate) use response::Response;
pub(crate) use retry::Retry;
pub(crate) use settings::Settings;
pub(crate) use transport::cryptography;
