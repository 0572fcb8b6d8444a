//! `alizarin replay verify`

use anyhow::Result;
use clap::Args;

use super::Source;
use crate::arena::sim::Game;

/// Play a replay with no window and no GPU, and check every tick against the recording
#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    source: Source,
}

impl Verify {
    pub fn run(self) -> Result<()> {
        let mut playback = self.source.open()?;
        playback.seek(playback.replay.length(), |_| {})?;
        println!("verified {}: {}", playback.replay.name, summary(playback.game()));
        Ok(())
    }
}

/// Where a run stands, in one line.
pub fn summary(game: &Game) -> String {
    let fate = if game.is_over() { format!("died at tick {}", game.ticks_survived) } else { "alive".to_owned() };
    let (ticks, progress, checksum) = (game.tick, &game.progress, game.checksum());
    format!("{ticks} ticks, {} kills, {} points, {fate}, checksum {checksum:08x}", progress.kills, progress.experience)
}
