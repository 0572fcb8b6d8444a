//! `alizarin replay play`

use anyhow::Result;
use clap::Args;

use super::Source;
use crate::app::game::{Profile, Shell, Watcher, host};
use crate::cli::drawing::Drawing;
use crate::cli::lighting::Lighting;

/// Watch a replay in a window
#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    lighting: Lighting,
    #[command(flatten)]
    drawing: Drawing,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let (playback, profile) = (self.source.open()?, Profile::load()?);
        self.drawing.run(self.lighting.applied_to(profile.options.settings()), |options| {
            host(Watcher::new(playback), Shell::new(profile, options.settings.clone()), self.drawing.size, options)
        })
    }
}
