//! The versions that the specs offer of a type.

use serde::{Deserialize, Serialize};

use crate::model::ApiVersion;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub version: ApiVersion,
    pub preview: bool,
}
