//! Says what changed between two states of the specs, by what it means to a Terraform user.
//!
//! Both states are planned and the plans compared, so how a spec is laid out never shows.

mod causes;
mod change;
mod history;
mod moves;
mod project;
mod provider;
mod trees;
mod view;
mod watch;

pub use causes::merge;
pub use change::Change;
pub use history::GapFilter;
pub use project::of_project;
pub use provider::of_provider;
pub use trees::Trees;
pub use view::{Grouping, finish, summary, view};
pub use watch::{Destination, Drift, Question};
