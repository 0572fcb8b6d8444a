//! `alizarin profile`

mod compare;
mod file;
mod report;
mod run;

use anyhow::Result;
use clap::{Args, Subcommand};

/// Read the runs that `--profile` saves
#[derive(Args)]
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
