//! The command line: one file a command.

mod completions;
mod logger;
mod replay;
mod run_flags;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Real-time ray-traced lighting on Vulkan: an arena shooter and a glTF viewer.
#[derive(Parser)]
#[command(name = "alizarin", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Replay(replay::Replay),
    Completions(completions::Completions),
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Replay(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}

/// Runs the command that the arguments name. The status is 1 if it fails and 2 for a wrong command line.
pub fn main() -> ExitCode {
    logger::install();
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => match error.downcast::<clap::Error>() {
            Ok(usage) => usage.exit(),
            Err(error) => {
                log::error!("{error:#}");
                ExitCode::FAILURE
            }
        },
    }
}
