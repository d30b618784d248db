//! Tests of the runtime as a whole, on a resource written as the generator would write it.

mod azure;
mod bench;
mod credentials;
mod keys;
mod lifecycle;
mod mapping;
mod planning;
pub(crate) mod widget;
