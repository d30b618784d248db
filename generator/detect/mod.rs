//! Finds managed identities and customer-managed keys by their shape. Pure functions of the API model.

mod features;

pub use features::*;

use crate::model::{Api, ResourceType};

/// Detects the features of one API's resource types, looking at each shared schema once.
pub struct Detector<'a> {
    api: &'a Api,
}

impl<'a> Detector<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self { api }
    }

    pub fn features(&self, resource: &ResourceType) -> Features {
        Features::default()
    }
}
