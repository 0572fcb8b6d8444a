//! Writes a run as it is played.

use std::io::Write;

use anyhow::Result;

use super::{Header, Tick, format};
use crate::arena::sim::{Game, Input, TICKS_PER_SECOND, bot};

/// Appends each second of play as it completes, so that a crash loses less than one.
pub struct Recorder<W> {
    output: W,
    players: usize,
    unwritten: Vec<Tick>,
}

impl<W: Write> Recorder<W> {
    pub fn new(mut output: W, header: &Header) -> Result<Self> {
        output.write_all(&format::opening(header)?)?;
        Ok(Self { output, players: header.setup.players, unwritten: Vec::new() })
    }

    /// Notes the input that `game` has just been stepped with.
    pub fn record(&mut self, input: Input, game: &Game) -> Result<()> {
        self.unwritten.push(Tick { input, checksum: game.checksum() });
        if self.unwritten.len() == TICKS_PER_SECOND as usize { self.write_ticks() } else { Ok(()) }
    }

    /// Marks the replay as complete.
    pub fn finish(mut self) -> Result<W> {
        self.write_ticks()?;
        self.output.write_all(&format::closing())?;
        Ok(self.output)
    }

    /// Appends the ticks so far, without waiting for the second to complete.
    pub fn write_ticks(&mut self) -> Result<()> {
        self.output.write_all(&format::ticks(&self.unwritten, self.players))?;
        self.unwritten.clear();
        Ok(())
    }
}

impl Header {
    /// Has the bot play exactly `ticks` ticks, alive or not, and gives the replay's bytes and the final state.
    pub fn record_bot(&self, ticks: u32) -> Result<(Vec<u8>, Game)> {
        let (mut recorder, mut game) = (Recorder::new(Vec::new(), self)?, self.start());
        while game.tick < ticks {
            let input = bot::play(&game);
            game.step(&input);
            recorder.record(input, &game)?;
        }
        Ok((recorder.finish()?, game))
    }
}
