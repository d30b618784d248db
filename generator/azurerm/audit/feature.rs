//! What an audit can look for.

use std::fmt;

use serde::Serialize;

use crate::knowledge::detect;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    Identity,
    UserAssignedIdentity,
    Cmk,
    CmkIdentity,
    Property,
    EnumValue,
    DataSource,
}

impl Feature {
    pub const ALL: [Self; 7] = [
        Self::Identity,
        Self::UserAssignedIdentity,
        Self::Cmk,
        Self::CmkIdentity,
        Self::Property,
        Self::EnumValue,
        Self::DataSource,
    ];
    pub const DEFAULT: [Self; 4] = [Self::Identity, Self::UserAssignedIdentity, Self::Cmk, Self::CmkIdentity];

    pub fn name(self) -> &'static str {
        match self {
            Self::Identity => "identity",
            Self::UserAssignedIdentity => "user_assigned_identity",
            Self::Cmk => "cmk",
            Self::CmkIdentity => "cmk_identity",
            Self::Property => "property",
            Self::EnumValue => "enum_value",
            Self::DataSource => "data_source",
        }
    }

    /// Whether only following the provider's code can tell.
    pub fn needs_code(self) -> bool {
        !Self::DEFAULT.contains(&self)
    }
}

impl From<detect::Feature> for Feature {
    fn from(feature: detect::Feature) -> Self {
        match feature {
            detect::Feature::Identity => Self::Identity,
            detect::Feature::UserAssignedIdentity => Self::UserAssignedIdentity,
            detect::Feature::Cmk => Self::Cmk,
            detect::Feature::CmkIdentity => Self::CmkIdentity,
        }
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
