//! The flags that set up a run of the arena.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::RangedU64ValueParser;

use crate::arena::Daylight;
use crate::arena::sim::{GameMode, MAX_PLAYERS, Rules};
use crate::files::read_text;
use crate::spelling::suggest;

#[derive(Args)]
pub struct RunFlags {
    /// Fixes the arena and everything random in the run
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many play, from 1 to 4
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_PLAYERS as u64))]
    pub players: Option<usize>,
    /// Which game to play
    #[arg(long, value_name = "GAME")]
    pub game: Option<GameMode>,
    /// The hour of the day
    #[arg(long, value_name = "HOUR")]
    pub daylight: Option<Daylight>,
    /// A TOML file of changes to the standard rules
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

impl RunFlags {
    pub fn rules(&self) -> Result<Rules> {
        let Some(path) = &self.rules else { return Ok(Rules::standard()) };
        let rules = read_text(path).and_then(|changes| Rules::amended(&changes).map_err(suggest));
        rules.with_context(|| format!("cannot use the rules in {}", path.display()))
    }
}
