//! The Go toolchain, on the stand-in for terraform-provider-azurerm or a copy of it.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Ran, repository, run};

/// Without optimisation, which is most of a cold build. With `-trimpath`, all copies share one build cache.
const FLAGS: &str = "-trimpath -buildvcs=false '-gcflags=all=-N -l -dwarf=false'";

pub fn stand_in() -> PathBuf {
    repository().join("generated/azurerm")
}

pub fn command(module: &Path) -> Command {
    let mut command = Command::new("go");
    command.current_dir(module).envs([("GOFLAGS", FLAGS), ("CGO_ENABLED", "0")]).env_remove("TF_ACC");
    command
}

#[track_caller]
pub fn go(module: &Path, arguments: &[&str]) -> Ran {
    run(command(module).args(arguments)).exits(0)
}

/// Requires `gofmt` and `go vet` to find nothing.
#[track_caller]
pub fn lint(module: &Path) {
    let unformatted = run(Command::new("gofmt").args(["-d", "internal", "main.go"]).current_dir(module));
    assert_eq!(unformatted.exits(0).stdout, "");
    go(module, &["vet", "./..."]);
}

/// The names of the tests and subtests that passed, from the output of `go test -v`.
pub fn passed(ran: &Ran) -> Vec<&str> {
    ran.stdout.lines().filter_map(|line| line.trim().strip_prefix("--- PASS: ")?.split(' ').next()).collect()
}
