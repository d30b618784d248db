//! Behaviour in which Azure's services differ, or which a test wants stricter.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub polling: Polling,
    /// How many polls find an operation still running.
    pub polls: u16,
    pub omitted: Omitted,
    /// Otherwise a group, parent or identity that the emulator never held is taken to exist.
    pub require_parents: bool,
    /// Refuse a write to a child while a sibling's operation runs.
    pub lock_parents: bool,
    /// Otherwise read-only properties in a request are ignored.
    pub refuse_read_only: bool,
    /// Replies rewrite, omit and add values, as services do.
    pub habits: bool,
    /// The most entries on one page of a list.
    pub page_size: NonZeroUsize,
    /// How many listings of a resource group still show a resource after its deletion.
    pub listing_lag: u16,
    /// The namespaces of the resource providers that have yet to be registered.
    pub unregistered: Vec<String>,
    /// Each is DER in base64. With any, a client's assertion has to be signed with the key of one.
    pub client_certificates: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            polling: Polling::Spec,
            polls: 1,
            omitted: Omitted::Replace,
            require_parents: false,
            lock_parents: false,
            refuse_read_only: false,
            habits: false,
            page_size: const { NonZeroUsize::new(1000).unwrap() },
            listing_lag: 0,
            unregistered: Vec::new(),
            client_certificates: Vec::new(),
        }
    }
}

/// How a write says that it is still running.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Polling {
    /// Chosen per operation, from what its spec declares.
    Spec,
    AsyncOperation,
    Location,
    /// By `provisioningState` alone.
    Resource,
    None,
}

/// What a PUT does to the fields that it leaves out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Omitted {
    Replace,
    Keep,
}
