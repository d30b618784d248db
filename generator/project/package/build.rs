//! Builds the provider for one platform.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use miette::{IntoDiagnostic, Result, WrapErr, miette};
use serde::Deserialize;

use super::Platform;

#[derive(Deserialize)]
struct CargoMessage {
    executable: PathBuf,
}

pub struct Build<'a> {
    pub workspace: &'a Path,
    pub binary: &'a str,
    /// Without optimisation.
    pub debug: bool,
}

impl Build<'_> {
    /// For a Rust target, or for this machine. Cargo shows its own progress and errors.
    pub fn run(&self, target: Option<&str>) -> Result<(Platform, PathBuf)> {
        let triple = target.map_or_else(|| self.host(), |target| Ok(target.to_owned()))?;
        let help = "Give a Rust target for Linux, macOS, Windows or a BSD, such as x86_64-unknown-linux-musl.";
        let platform = Platform::of_target(&triple)
            .ok_or_else(|| miette!(help = help, "Terraform has no platform for the target `{triple}`"))?;

        let mut cargo = Command::new("cargo");
        cargo.args(["rustc", "--message-format=json-render-diagnostics", "--package", self.binary]);
        cargo.args(["--bin", self.binary]).args((!self.debug).then_some("--release"));
        cargo.args(target.iter().flat_map(|target| ["--target", target]));
        // These concern only the linking, so the dependencies of an ordinary build are reused.
        cargo.args(["--", "-Cstrip=symbols"]);
        cargo.args((platform.system == "linux").then_some("-Ctarget-feature=+crt-static"));
        let output = self.output(&mut cargo)?;
        let mut messages = output.lines().flat_map(serde_json::from_str::<CargoMessage>);
        let built = messages.next_back().ok_or_else(|| miette!("cargo built no {}", self.binary))?;
        Ok((platform, built.executable))
    }

    fn host(&self) -> Result<String> {
        let output = self.output(Command::new("cargo").args(["--version", "--verbose"]))?;
        let host = output.lines().find_map(|line| line.strip_prefix("host: "));
        host.map(str::to_owned).ok_or_else(|| miette!(help = "Give `--target`.", "cargo doesn't name this machine"))
    }

    fn output(&self, cargo: &mut Command) -> Result<String> {
        let (output, folder) = (cargo.current_dir(self.workspace).stderr(Stdio::inherit()).output(), self.workspace);
        let output = output.into_diagnostic().wrap_err_with(|| format!("cannot run cargo in {}", folder.display()))?;
        let help =
            "A target other than this machine's needs `rustup target add`, and a C compiler and a linker for it.";
        let text = output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned());
        text.ok_or_else(|| miette!(help = help, "the provider in {} does not build", folder.display()))
    }
}
