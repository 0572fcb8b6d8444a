//! The arena shooter: its rules, its replays and its look.

pub mod look;
pub mod replay;
pub mod sim;

use serde::{Deserialize, Serialize};

/// The hour at which a run is shown. It never changes the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Daylight {
    Day,
    #[default]
    Dusk,
    Night,
}
