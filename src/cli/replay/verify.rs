//! `alizarin replay verify`

use anyhow::Result;
use clap::Args;

use super::Source;
use crate::cli::print;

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
        print(&format!("verified {}: {}", playback.replay.name, playback.game().summary()))?;
        Ok(())
    }
}
