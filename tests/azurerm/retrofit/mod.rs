//! `retrofit` on the hand-written service in `handmade/`.

mod features;
mod properties;
mod unusual;
mod writing;

use std::process::Command;

use crate::azurerm::project::{Project, resource};
use crate::support::{self, Ran, go};

const ACCOUNT: &str = "internal/services/handmade/account_resource.go";
const DOOR: &str = "internal/services/handmade/door_resource.go";
const NAMESPACE: &str = "internal/services/handmade/namespace_resource.go";
const PROFILE: &str = "internal/services/handmade/profile_resource.go";

/// A provider with the service registered and its SDK vendored.
fn checkout() -> Project {
    let project = Project::new();
    support::copy_tree(&support::repository().join("tests/azurerm/handmade"), &project.provider());
    let group = resource("Microsoft.Resources/resourceGroups@2023-07-01", "handmade_group");
    project.configure(&support::samples(), &(group + "azurerm.service = \"handmade\"\n"));
    project.run(&["regen"]).exits(0);
    go::go(&project.provider(), &["mod", "vendor"]);
    project
}

fn retrofit(project: &Project, name: &str, feature: &str, flags: &[&str]) -> Ran {
    project.run(&[&["retrofit", name, "--provider", "provider", "--feature", feature], flags].concat())
}

#[track_caller]
fn git_apply(project: &Project, patch: &str) {
    support::write(&project.root().join("change.patch"), patch);
    support::run(Command::new("git").args(["apply", "../change.patch"]).current_dir(project.provider())).exits(0);
}

fn property(project: &Project, name: &str, path: &str, flags: &[&str]) -> Ran {
    project.run(&[&["retrofit", name, "--provider", "provider", "--property", path], flags].concat())
}

/// The lines that a patch adds, without their indentation and alignment.
fn added(ran: &Ran) -> String {
    let lines = ran.stdout.lines().filter_map(|line| line.strip_prefix('+'));
    lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}
