//! `alizarin play`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};

use super::drawing::Drawing;
use super::lighting::Lighting;
use super::run_flags::RunFlags;
use crate::app::game::{Launch, Profile, Shell, Shooter, host};

/// Play the arena. This is also what `alizarin` does with no command
#[derive(Args)]
#[command(next_help_heading = "Playing")]
pub struct Play {
    #[command(flatten)]
    lighting: Lighting,
    /// The bot plays one run
    #[arg(long)]
    bot: bool,
    /// Skip the menu, and exit after this many ticks, at 60 a second
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    ticks: Option<u32>,
    /// Record the first run here, and not in the replays folder
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    drawing: Drawing,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let RunFlags { seed, players, game, daylight, .. } = self.run;
        let Self { bot, ticks, record, .. } = self;
        let game = game.or((bot || ticks.is_some()).then(Default::default));
        let launch = Launch { rules: self.run.rules()?.into(), seed, players, daylight, game, bot, ticks, record };
        let profile = Profile::load()?;
        self.drawing.run(self.lighting.applied_to(profile.options.settings()), |options| {
            let shell = Shell::new(profile, options.settings.clone());
            host(Shooter::new(launch, &shell)?, shell, self.drawing.size, options)
        })
    }
}
