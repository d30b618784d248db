//! How long to wait before asking again.

use std::time::Duration;

use super::Settings;

/// The waits between attempts: 1, 2, 4, 8 and 16 seconds, then 30 each.
pub(crate) struct Pace {
    waits: u32,
    scale: f64,
}

impl Pace {
    /// How often a failure that may last is retried: for three minutes in all.
    const PATIENCE: u32 = 10;

    pub fn new(settings: &Settings) -> Self {
        let scale = settings.variable("ARMSMITH_TIME_SCALE").and_then(|scale| scale.parse().ok());
        Self { waits: 0, scale: scale.filter(|scale| (0.0..=1.0).contains(scale)).unwrap_or(1.0) }
    }

    pub fn is_patient(&self) -> bool {
        self.waits < Self::PATIENCE
    }

    /// Waits as long as the service asked, or else for the next step.
    pub async fn wait(&mut self, asked: Option<Duration>) {
        let step = Duration::from_secs(2u64.saturating_pow(self.waits).min(30)).mul_f64(self.scale);
        self.waits += 1;
        // A service that keeps asking for no wait is still not flooded.
        tokio::time::sleep(asked.map_or(step, |asked| asked.max(step / 100))).await;
    }
}
