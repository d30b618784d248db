//! How many of how many.

use serde::Serialize;

#[derive(Serialize, Default)]
pub struct Share {
    pub count: usize,
    pub of: usize,
}

impl FromIterator<bool> for Share {
    fn from_iter<I: IntoIterator<Item = bool>>(items: I) -> Self {
        items
            .into_iter()
            .fold(Self::default(), |share, hit| Self { count: share.count + usize::from(hit), of: share.of + 1 })
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {}", self.count, self.of)?;
        if self.of > 0 { write!(f, " ({:.1}%)", 100.0 * self.count as f64 / self.of as f64) } else { Ok(()) }
    }
}
