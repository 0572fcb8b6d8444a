//! The flags that choose the arena's lighting for one launch.

use alizarin::{Mode, Settings};
use clap::Args;

use super::drawing::one_of;

#[derive(Args)]
pub struct Lighting {
    /// With rays or without, for this launch only
    #[arg(long, value_name = "MODE", value_parser = one_of(&[Mode::Classic, Mode::Rtx]))]
    mode: Option<Mode>,
    /// The same as `--mode rtx`
    #[arg(long, conflicts_with = "mode")]
    rtx: bool,
    /// Draw smoke as sprites instead of solving it, for this launch only
    #[arg(long)]
    no_rtx_smoke: bool,
}

impl Lighting {
    pub fn applied_to(&self, mut settings: Settings) -> Settings {
        settings.mode = if self.rtx { Mode::Rtx } else { self.mode.unwrap_or(settings.mode) };
        settings.smoke &= !self.no_rtx_smoke;
        settings
    }
}
