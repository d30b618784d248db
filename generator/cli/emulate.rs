use std::path::PathBuf;
use std::process::ExitCode;

use miette::Result;

use super::globals::Globals;
use crate::emulator::Server;
use crate::files::atomic;
use crate::report;

/// Serve a local Azure Resource Manager and Key Vault, driven by the specs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  armsmith emulate --env-file emulator.env
  set -a; . ./emulator.env; set +a; terraform apply      (in another shell)")]
pub struct Args {
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Once listening, write the KEY=VALUE lines that point a provider at it to FILE too
    #[arg(long, value_name = "FILE")]
    env_file: Option<PathBuf>,

    /// Rewrite, omit and add values in replies, as Azure's services do
    #[arg(long)]
    habits: bool,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let server = Server::start(globals.open_specs()?, globals.knowledge()?, self.port.unwrap_or(0))?;
        server.set_habits(self.habits);
        let lines: String = server.environment().iter().map(|(name, value)| format!("{name}={value}\n")).collect();
        if let Some(file) = &self.env_file {
            atomic::write(file, lines.as_bytes())?;
        }
        report::print(&lines)?;
        anstream::eprintln!("The emulator is listening. Stop it with Ctrl-C.");
        server.serve_until_interrupted()?;
        Ok(ExitCode::SUCCESS)
    }
}
