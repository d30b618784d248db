//! A resource type's versions, as the HTML page shows them.

use super::Level;

#[derive(Debug)]
pub struct Timeline {
    pub type_name: String,
    /// The version that `facets` describe.
    pub version: String,
    /// Labelled values to filter by. Every timeline of a report has the same labels.
    pub facets: Vec<(&'static str, String)>,
    /// Oldest first.
    pub milestones: Vec<Milestone>,
}

#[derive(Debug)]
pub struct Milestone {
    pub version: String,
    pub preview: bool,
    pub features: Vec<&'static str>,
    pub obstacles: Vec<Obstacle>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Obstacle {
    pub level: Level,
    pub grade: String,
    pub rule: &'static str,
    pub message: String,
}
