//! How far a run is: a bar on a terminal, else a line after each batch.

use indicatif::{ProgressBar, ProgressStyle};

pub struct Progress {
    bar: ProgressBar,
    /// What is counted, in the plural.
    unit: &'static str,
}

impl Progress {
    pub fn new(total: usize, unit: &'static str) -> Self {
        let style = ProgressStyle::with_template("{msg:8} {wide_bar} {pos}/{len} ({eta})").expect("a valid template");
        Self { bar: ProgressBar::new(total as u64).with_style(style), unit }
    }

    pub fn enter(&self, stage: impl ToString) {
        self.bar.set_message(stage.to_string());
    }

    pub fn advance(&self, done: usize) {
        self.bar.inc(done as u64);
        if self.bar.is_hidden() {
            let total = self.bar.length().unwrap_or_default();
            anstream::eprintln!("Ran {} of {total} {}", self.bar.position(), self.unit);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
