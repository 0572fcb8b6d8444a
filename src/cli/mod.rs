//! The command line: one file a command.

mod completions;
mod drawing;
mod examples;
mod golden;
mod info;
mod lighting;
mod logger;
mod play;
mod profile;
mod profiling;
mod progress;
mod render;
mod replay;
mod run_flags;
mod selftest;
mod staging;
mod stats;
mod view;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Real-time ray-traced lighting on Vulkan: an arena shooter and a glTF viewer.
#[derive(Parser)]
#[command(name = "alizarin", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Play,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    View(view::View),
    Render(render::Render),
    Replay(replay::Replay),
    Golden(golden::Golden),
    Profile(profile::Profile),
    Info(info::Info),
    Selftest(selftest::Selftest),
    Completions(completions::Completions),
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Play(command) => command.run(),
            Self::View(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Golden(command) => command.run(),
            Self::Profile(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Selftest(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}

/// Runs the command that the arguments name. The status is 1 if it fails and 2 for a wrong command line.
pub fn main() -> ExitCode {
    std::sync::LazyLock::force(&stats::PROCESS_START);
    logger::install();
    let cli = Cli::from_arg_matches(&command().get_matches()).unwrap_or_else(|error| error.exit());
    match cli.command.unwrap_or(Command::Play(cli.play)).run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::error!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn command() -> clap::Command {
    examples::add_to(Cli::command(), &[])
}

fn non_negative(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=f32::MAX).contains(number)).ok_or("expected a number, 0 or more")
}

/// Prints a line to standard output. A reader that has stopped listening, as `head` does, is no failure.
fn print(line: &str) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{line}")
        .or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
