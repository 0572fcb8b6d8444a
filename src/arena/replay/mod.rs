//! Recorded runs: a setup, the rules and every tick's input, with checksums to prove that they play back alike.

mod format;
mod playback;
mod recorder;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use playback::Playback;
pub use recorder::Recorder;

use super::Daylight;
use super::sim::{self, Game, Input, Rules, Setup};
use crate::files::read_limited;

/// About 18 hours of four players.
const MAX_MIB: u64 = 128;
const BUILT_IN: [(&str, &[u8]); 2] = [
    ("demo", include_bytes!("../../../assets/replays/demo.replay")),
    ("crowd", include_bytes!("../../../assets/replays/crowd.replay")),
];

/// All that a run needs besides its inputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub simulation_version: u32,
    pub setup: Setup,
    pub daylight: Daylight,
    pub rules: Arc<Rules>,
}

impl Header {
    pub fn new(setup: Setup, daylight: Daylight, rules: Arc<Rules>) -> Self {
        Self { simulation_version: sim::VERSION, setup, daylight, rules }
    }

    /// The run at tick 0.
    pub fn start(&self) -> Game {
        Game::new(self.setup, self.rules.clone())
    }
}

/// One tick's input, and the game's checksum after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tick {
    pub input: Input,
    pub checksum: u32,
}

#[derive(Clone, Debug)]
pub struct Replay {
    /// Its path, or a built-in replay's name.
    pub name: String,
    /// The SHA-256 of its bytes, in hexadecimal.
    pub hash: String,
    pub header: Header,
    pub ticks: Vec<Tick>,
    /// False if the recording was cut short, as by a crash.
    pub finished: bool,
}

impl Replay {
    pub fn built_in(name: &str) -> Result<Self> {
        let found = BUILT_IN.iter().find(|(built_in, _)| *built_in == name);
        let names = || BUILT_IN.map(|(name, _)| name).join(", ");
        Self::from_bytes(name, found.with_context(|| format!("it is neither a file nor built in ({})", names()))?.1)
    }

    /// A file wins over a built-in replay of the same name.
    pub fn open(source: &Path) -> Result<Self> {
        let name = source.display().to_string();
        let replay = match source.extension().is_some() || (source.exists() && !source.is_dir()) {
            true => read_limited(source, MAX_MIB).and_then(|bytes| Self::from_bytes(&name, &bytes)),
            false => Self::built_in(&name),
        };
        let replay = replay.with_context(|| format!("cannot open the replay {name}"))?;
        if !replay.finished {
            log::warn!("{name} is cut short; it plays up to tick {}", replay.length());
        }
        Ok(replay)
    }

    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        let (header, ticks, finished) = format::read(bytes)?;
        let hash = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Self { name: name.to_owned(), hash, header, ticks, finished })
    }

    /// Its last tick.
    pub fn length(&self) -> u32 {
        self.ticks.len() as u32
    }
}
