//! The command line. Each command is one file that parses its flags, calls the stages and prints.

mod add;
mod audit;
mod completions;
mod drift;
mod emulate;
mod explain;
mod fetch;
mod gaps;
mod globals;
mod init;
mod learn;
mod package;
mod regen;
mod retrofit;
mod scan;
mod upgrade;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use miette::Result;

use globals::Globals;

const EXAMPLES: &str = "\
Examples:
  armsmith init my-provider                     Start a project on the built-in samples
  armsmith -C my-provider regen                 Write its Terraform provider
  armsmith scan --specs azure-rest-api-specs    List the identity and keys of every type

Exit status: 0 done, 1 a check found something, 2 the job could not be done.";

/// Generates Terraform providers for Azure from its API specs, with managed identity and customer-managed keys
#[derive(Parser)]
#[command(name = "armsmith", version, after_help = EXAMPLES, max_term_width = 110)]
pub struct Cli {
    #[command(flatten)]
    globals: Globals,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Add(add::Args),
    Regen(regen::Args),
    Package(package::Args),

    Scan(scan::Args),
    Explain(explain::Args),
    Gaps(gaps::Args),

    Fetch(fetch::Args),
    Drift(drift::Args),
    Audit(audit::Args),
    Retrofit(retrofit::Args),
    Learn(learn::Args),

    Emulate(emulate::Args),
    Verify(verify::Args),
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        let globals = &self.globals;
        globals.enter_directory()?;
        match self.command {
            Command::Init(args) => args.run(globals),
            Command::Add(args) => args.run(globals),
            Command::Regen(args) => args.run(globals),
            Command::Package(args) => args.run(globals),

            Command::Scan(args) => args.run(globals),
            Command::Explain(args) => args.run(globals),
            Command::Gaps(args) => args.run(globals),

            Command::Fetch(args) => args.run(globals),
            Command::Drift(args) => args.run(globals),
            Command::Audit(args) => args.run(globals),
            Command::Retrofit(args) => args.run(globals),
            Command::Learn(args) => args.run(globals),

            Command::Emulate(args) => args.run(globals),
            Command::Verify(args) => args.run(globals),
            Command::Completions(args) => args.run(),
        }
    }
}
