//! Where in its animation the stage is.

use crate::app::stage::Stage;

pub struct Playhead {
    pub seconds: f32,
    pub is_playing: bool,
    /// The time that the stage is posed at. Posing it again would restart the path tracer.
    posed: Option<f32>,
}

impl Playhead {
    pub fn at(seconds: f32) -> Self {
        Self { seconds, is_playing: true, posed: None }
    }

    pub fn advance(&mut self, stage: &mut Stage, elapsed: f32) {
        if self.is_playing && stage.duration() > 0.0 {
            self.seconds = (self.seconds + elapsed) % stage.duration();
        }
        if self.posed.replace(self.seconds) != Some(self.seconds) {
            stage.pose(self.seconds);
        }
    }
}
