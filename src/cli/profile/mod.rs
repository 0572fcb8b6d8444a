//! `alizarin profile`

mod compare;
mod report;
mod run;

use anyhow::Result;
use clap::{Args, Subcommand};

const EXAMPLES: &str = "Examples:
  alizarin replay benchmark crowd --ticks 60:120 --profile after.puffin
  alizarin profile report after.puffin
  alizarin profile compare before.puffin after.puffin";

/// Read the runs that `--profile` saves
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Profile {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Report(report::Report),
    Compare(compare::Compare),
}

impl Profile {
    pub fn run(self) -> Result<()> {
        let text = match self.command {
            Command::Report(command) => command.text()?,
            Command::Compare(command) => command.text()?,
        };
        Ok(super::print(&text)?)
    }
}
