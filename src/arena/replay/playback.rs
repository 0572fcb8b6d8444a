//! Plays a replay back, checking every tick against the recording.

use anyhow::{Result, ensure};

use super::Replay;
use crate::arena::sim::Game;

#[derive(Clone)]
pub struct Playback {
    pub replay: Replay,
    game: Game,
}

impl Playback {
    /// At tick 0.
    pub fn new(replay: Replay) -> Self {
        Self { game: replay.header.start(), replay }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Moves to a tick, showing `observe` the game after each tick on the way.
    ///
    /// Going back starts over, and shows tick 0 too, since what a run leaves on the ground depends on all of it.
    pub fn seek(&mut self, tick: u32, mut observe: impl FnMut(&Game)) -> Result<()> {
        self.replay.ensure_has(tick)?;
        if tick < self.game.tick {
            self.game = self.replay.header.start();
            observe(&self.game);
        }
        for recorded in &self.replay.ticks[self.game.tick as usize..tick as usize] {
            self.game.step(&recorded.input);
            let (name, tick) = (&self.replay.name, self.game.tick);
            ensure!(self.game.checksum() == recorded.checksum, "{name} diverges from its recording at tick {tick}");
            observe(&self.game);
        }
        Ok(())
    }
}

impl Replay {
    /// Fails for a tick past its end.
    pub fn ensure_has(&self, tick: u32) -> Result<()> {
        ensure!(tick <= self.length(), "{} has no tick {tick}; it ends at tick {}", self.name, self.length());
        Ok(())
    }
}
