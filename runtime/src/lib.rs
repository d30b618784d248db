//! What every generated provider shares.
