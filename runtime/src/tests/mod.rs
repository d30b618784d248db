//! Tests of the runtime as a whole, on a resource written as the generator would write it.

mod mapping;
pub(crate) mod widget;
