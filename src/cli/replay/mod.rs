//! `alizarin replay`: one file a subcommand.

mod benchmark;
mod capture;
mod events;
mod film;
mod play;
mod record;
mod render;
mod stress;
mod verify;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};

use crate::arena::replay::{self, Playback};

/// Record, check, watch and film runs of the arena
#[derive(Args)]
pub struct Replay {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Record(record::Record),
    Verify(verify::Verify),
    Play(play::Play),
    Capture(capture::Capture),
    Render(render::Render),
    Benchmark(benchmark::Benchmark),
    Events(events::Events),
    Stress(stress::Stress),
}

impl Replay {
    pub fn run(self) -> Result<()> {
        match self.command {
            Command::Record(command) => command.run(),
            Command::Verify(command) => command.run(),
            Command::Play(command) => command.run(),
            Command::Capture(command) => command.run(),
            Command::Render(command) => command.run(),
            Command::Benchmark(command) => command.run(),
            Command::Events(command) => command.run(),
            Command::Stress(command) => command.run(),
        }
    }
}

/// The replay that a subcommand reads.
#[derive(Args)]
pub struct Source {
    /// A file, or the built-in `demo` or `crowd`
    replay: PathBuf,
}

impl Source {
    pub fn open(&self) -> Result<Playback> {
        replay::Replay::open(&self.replay).map(Playback::new)
    }
}
