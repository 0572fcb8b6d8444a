//! How often a window starts again on a GPU that was lost.

use alizarin::Error;
use anyhow::Result;

/// Each loss freezes the whole screen for seconds, so a GPU that cannot get through a frame is soon left alone.
const MOST_IN_A_ROW: u32 = 3;
/// After this many good frames, earlier losses are forgotten.
const HEALTHY_FRAMES: u32 = 600;

#[derive(Default)]
pub struct Losses {
    in_a_row: u32,
    frames_since: u32,
}

impl Losses {
    pub fn note_frame(&mut self) {
        self.frames_since = self.frames_since.saturating_add(1);
    }

    /// Gives back any error that the window cannot go on after.
    pub fn survive(&mut self, error: anyhow::Error) -> Result<()> {
        let Some(Error::DeviceLost { .. }) = error.downcast_ref() else { return Err(error) };
        self.in_a_row = if std::mem::take(&mut self.frames_since) < HEALTHY_FRAMES { self.in_a_row + 1 } else { 1 };
        if self.in_a_row >= MOST_IN_A_ROW {
            return Err(error.context("the GPU keeps failing; update its driver, or try --fallback-bvh"));
        }
        log::warn!("{error}; starting it again");
        Ok(())
    }
}
