//! Whether to send a request again, and when.

use super::pace::Pace;
use super::{Client, Response};
use crate::diagnostic::{Error, Result};

const REPEATED_OPERATIONS: u32 = 2;

/// The retries of one request.
pub(crate) struct Retry<'a> {
    client: &'a Client,
    /// For what passes with time, and is tried until the timeout.
    deferrals: Pace,
    /// For what may last.
    failures: Pace,
    failed_operations: u32,
}

impl<'a> Retry<'a> {
    pub fn new(client: &'a Client) -> Self {
        Self { client, deferrals: client.pace(), failures: client.pace(), failed_operations: 0 }
    }

    /// Waits and gives true if another attempt can help. The error is a failure of the network.
    pub(super) async fn after(&mut self, outcome: &Result<Response>) -> bool {
        match outcome {
            Ok(response) if response.is_deferred() => {
                self.client.progress().obstacle = Some(response.error());
                self.deferrals.wait(response.retry_after()).await;
                true
            }
            Ok(response) if response.is_transient() && self.failures.is_patient() => {
                self.client.progress().obstacle = Some(response.error());
                self.failures.wait(response.retry_after()).await;
                true
            }
            Ok(_) => {
                self.client.progress().obstacle = None;
                false
            }
            Err(error) => self.after_failure(error.clone()).await.is_ok(),
        }
    }

    /// Waits for a conflict to pass.
    pub async fn after_conflict(&mut self, conflict: Error) {
        self.client.progress().obstacle = Some(conflict);
        self.deferrals.wait(None).await;
    }

    /// As [`Self::after_failure`], but soon gives up, since each attempt is a whole operation.
    pub(super) async fn after_failed_operation(&mut self, failure: Error) -> Result<()> {
        self.failed_operations += 1;
        if self.failed_operations > REPEATED_OPERATIONS { Err(failure) } else { self.after_failure(failure).await }
    }

    /// Waits, or gives the failure back once it has lasted too long.
    pub async fn after_failure(&mut self, failure: Error) -> Result<()> {
        if !self.failures.is_patient() {
            return Err(failure);
        }
        self.client.progress().obstacle = Some(failure);
        self.failures.wait(None).await;
        Ok(())
    }
}
