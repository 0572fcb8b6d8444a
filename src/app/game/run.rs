//! A run being played: the game, its recording, and the clock that ticks it.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::arena::replay::{Header, Recorder};
use crate::arena::sim::{Game, Input, TICK_SECONDS};
use crate::files::{is_stream, replace};

/// After a longer frame the game falls behind instead of leaping ahead.
const LONGEST_FRAME_SECONDS: f32 = 0.25;

/// Turns the time between frames into whole ticks.
#[derive(Default)]
pub struct Metronome {
    /// The share of a tick that has passed since the last.
    pub blend: f32,
}

impl Metronome {
    /// The ticks that fall due in a frame of `seconds`, played at a `speed`.
    pub fn advance(&mut self, seconds: f32, speed: f32) -> u32 {
        let due = self.blend + seconds.min(LONGEST_FRAME_SECONDS) * speed / TICK_SECONDS;
        self.blend = due.fract();
        due as u32
    }
}

pub struct Run {
    pub game: Game,
    /// None once the recording is over.
    recording: Option<(Recorder<File>, PathBuf)>,
}

impl Run {
    /// A run that nobody records.
    pub fn unrecorded(game: Game) -> Self {
        Self { game, recording: None }
    }

    pub fn recorded(header: &Header, path: PathBuf) -> Result<Self> {
        let recorder =
            start_recording(header, &path).with_context(|| format!("cannot record to {}", path.display()))?;
        Ok(Self { game: header.start(), recording: Some((recorder, path)) })
    }

    /// Plays a tick. If the recording fails, the run goes on without it.
    pub fn step(&mut self, input: Input) {
        self.game.step(&input);
        self.write(|recorder, game| recorder.record(input, game));
    }

    /// Brings the recording up to this tick, and gives its path if there is one.
    pub fn save(&mut self) -> Option<PathBuf> {
        self.write(|recorder, _| recorder.write_ticks());
        Some(self.recording.as_ref()?.1.clone())
    }

    fn write(&mut self, write: impl FnOnce(&mut Recorder<File>, &Game) -> Result<()>) {
        if let Some((recorder, path)) = &mut self.recording
            && let Err(error) = write(recorder, &self.game)
        {
            log::warn!("the recording in {} stops here: {error:#}", path.display());
            self.recording = None;
        }
    }

    /// Ends the recording, and gives its path if there is one.
    pub fn finish(&mut self) -> Option<PathBuf> {
        let (recorder, path) = self.recording.take()?;
        if let Err(error) = recorder.finish().and_then(|file| Ok(file.sync_all()?)) {
            log::warn!("the recording in {} may lack its last second: {error:#}", path.display());
        }
        Some(path)
    }
}

/// The file appears with its header in it, so it can be read whenever the program stops.
fn start_recording(header: &Header, path: &Path) -> Result<Recorder<File>> {
    if is_stream(path) {
        return Recorder::new(File::create(path)?, header);
    }
    replace(path, |draft| Recorder::new(draft.as_file().try_clone()?, header))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_seconds_are_600_ticks_at_any_frame_rate() {
        for rate in [5u16, 30, 59, 144, 1000] {
            let mut metronome = Metronome::default();
            let ticks: u32 = (0..10 * rate).map(|_| metronome.advance(1.0 / f32::from(rate), 1.0)).sum();
            assert!((ticks as f32 + metronome.blend - 600.0).abs() < 0.01, "{ticks} at {rate} Hz");
        }
    }
}
