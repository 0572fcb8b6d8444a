//! `alizarin replay events`

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::Source;
use crate::arena::sim::Event;
use crate::cli::print;

/// List what happens in a replay, one JSON object a line, to find the tick of a moment
#[derive(Args)]
pub struct Events {
    #[command(flatten)]
    source: Source,
}

#[derive(Serialize)]
struct Line<'a> {
    tick: u32,
    #[serde(flatten)]
    event: &'a Event,
}

impl Events {
    pub fn run(self) -> Result<()> {
        let mut playback = self.source.open()?;
        for tick in 1..=playback.replay.length() {
            playback.seek(tick, |_| {})?;
            for event in &playback.game().events {
                print(&serde_json::to_string(&Line { tick, event })?)?;
            }
        }
        Ok(())
    }
}
