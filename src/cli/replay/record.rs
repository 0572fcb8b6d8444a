//! `alizarin replay record`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};

use crate::arena::replay::Header;
use crate::arena::sim::{Setup, TICKS_PER_SECOND};
use crate::cli::print;
use crate::cli::run_flags::RunFlags;
use crate::files::{check_writable, write_atomically};

const MAX_TICKS: u32 = 12 * 3600 * TICKS_PER_SECOND;

/// Have the bot play a run, with no window and no GPU
#[derive(Args)]
pub struct Record {
    /// The bot plays. To record a person, use `alizarin play --record FILE`
    #[arg(long, required = true)]
    bot: bool,
    /// How long it plays, at 60 ticks a second
    #[arg(long, value_name = "N", default_value_t = 3600, value_parser = value_parser!(u32).range(..=i64::from(MAX_TICKS)))]
    ticks: u32,
    /// Where the replay goes
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    flags: RunFlags,
}

impl Record {
    pub fn run(self) -> Result<()> {
        let RunFlags { seed, players, game, daylight, .. } = self.flags;
        let setup = Setup { seed: seed.unwrap_or(1), mode: game.unwrap_or_default(), players: players.unwrap_or(1) };
        let header = Header::new(setup, daylight.unwrap_or_default(), self.flags.rules()?.into());
        check_writable(&self.out)?;
        let (bytes, game) = header.record_bot(self.ticks)?;
        write_atomically(&self.out, &bytes)?;
        print(&format!("recorded {}: {}", self.out.display(), game.summary()))?;
        Ok(())
    }
}
