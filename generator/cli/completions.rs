use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;
use miette::Result;

use super::Cli;
use crate::report;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  armsmith completions bash > ~/.local/share/bash-completion/completions/armsmith")]
pub struct Args {
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "armsmith", &mut script);
        report::print(&String::from_utf8_lossy(&script))?;
        Ok(ExitCode::SUCCESS)
    }
}
