//! The generated provider under real Terraform and OpenTofu, against the emulator.

#[macro_use]
mod harness;

mod acceptance;
mod actions;
mod azurerm;
mod credentials;
mod encryption;
mod faults;
mod hcl;
mod identity;
mod key_vault;
mod lifecycle;
mod lists;
mod logs;
mod moving;
mod pages;
mod recipes;
mod safety;
mod secrets;
mod settings;
mod state;
mod vault_reports;
