//! Hand-written code. `armsmith regen` wrote this file once, and never changes it.
//!
//! Implement `armsmith_runtime::Hooks` for a resource's model, and register it below with
//! `provider.hooks(..)`. Further modules can go in `hooks/`.

use armsmith_runtime::Provider;

pub fn register(_provider: &mut Provider) {}
