//! What the governor can give up, in order.

use crate::renderer::Settings;

const LONGEST_INTERVAL: u32 = 4;
const WIDEST_STRIDE: u32 = 3;
/// The world's sides shrink by this from one rung to the next, which is too little to be seen as a jump.
const SCALE_STEP: f32 = 0.95;

/// The settings that can change between frames with nothing allocated and no history lost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rung {
    pub gi_interval: u32,
    pub reflection_interval: u32,
    pub lighting_stride: u32,
    pub world_scale: f32,
}

impl Rung {
    pub fn of(&Settings { gi_interval, reflection_interval, lighting_stride, world_scale, .. }: &Settings) -> Self {
        Self { gi_interval, reflection_interval, lighting_stride, world_scale }
    }

    pub fn applied_to(self, settings: &Settings) -> Settings {
        let Self { gi_interval, reflection_interval, lighting_stride, world_scale } = self;
        Settings { gi_interval, reflection_interval, lighting_stride, world_scale, ..*settings }
    }

    /// A guess at its cost, good only against another rung's. It leaves out what no rung saves, so steps that are
    /// sized by it fall short and are repeated, and do not overshoot.
    pub fn cost(self) -> f32 {
        let sample = 1.0 + 1.0 / self.gi_interval as f32 + 0.5 / self.reflection_interval as f32;
        self.world_scale.powi(2) * (0.35 + sample / self.lighting_stride.pow(2) as f32)
    }

    fn cheaper(self, least_world_scale: f32) -> Option<Self> {
        let mut next = self;
        if self.gi_interval < LONGEST_INTERVAL {
            next.gi_interval *= 2;
        } else if self.reflection_interval < LONGEST_INTERVAL {
            next.reflection_interval *= 2;
        } else if self.lighting_stride < WIDEST_STRIDE {
            next.lighting_stride += 1;
        } else if self.world_scale > least_world_scale {
            next.world_scale = (self.world_scale * SCALE_STEP).max(least_world_scale);
        }
        (next != self).then_some(next)
    }
}

/// From the user's settings down to their bounds.
pub fn ladder(settings: &Settings) -> Vec<Rung> {
    std::iter::successors(Some(Rung::of(settings)), |rung| rung.cheaper(settings.least_world_scale)).collect()
}
