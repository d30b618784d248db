//! The catalogue.

mod missing_get;

use super::Rule;

pub static RULES: &[&Rule] = &[&missing_get::RULE];
