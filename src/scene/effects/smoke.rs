//! Smoke that flows over the ground.

use std::collections::VecDeque;
use std::ops::Range;

use glam::{Vec2, Vec3};

use super::check::refused;
use crate::error::Result;
use crate::scene::store::next_stamp;

/// Something that makes smoke or moves the air. Speeds are in metres a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SmokeEvent {
    /// A ragged cloud, which thins out within 10 s.
    Puff {
        /// Its middle.
        center: Vec2,
        /// Its size.
        radius: f32,
        /// Its optical depth from above, at its thickest: 1 hides about two thirds of the ground.
        thickness: f32,
        /// From 0 to 1. Above 0.4 it glows until it has cooled, which takes up to a second.
        heat: f32,
        /// It thins more slowly, and lasts up to 15 s.
        lingers: bool,
    },
    /// Drags the air along a path toward a velocity: a jet, a shot's wake, or a moving body.
    Draught {
        /// One end.
        from: Vec2,
        /// The other end.
        to: Vec2,
        /// How far to the sides it is felt.
        radius: f32,
        /// What the air is dragged toward, and never past.
        velocity: Vec2,
        /// The share of the way to that velocity, from 0 to 1.
        grip: f32,
    },
    /// A front that spreads for a third of a second, and shoves the smoke outward.
    Blast {
        /// Where it starts.
        center: Vec2,
        /// Where it ends.
        radius: f32,
        /// Of the air in the front.
        speed: f32,
    },
}

/// Something that the air flows around: every point within a radius of a segment.
///
/// No smoke crosses it, though what lies against it is drawn lapping over its top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SmokeWall {
    /// One end.
    pub from: Vec2,
    /// The other end.
    pub to: Vec2,
    /// Half of its thickness.
    pub radius: f32,
}

/// A square of air, 320 cells across, in which smoke is solved as a flat fluid and shown as columns with height.
///
/// Smoke leaves through its edges, so make it a quarter wider than where smoke should be seen. The flow lives on the
/// GPU, and advances in steps of 1/60 s whatever the frame rate. It starts over if the clock goes back, or jumps by
/// more than [`LONGEST_FRAME`](Self::LONGEST_FRAME).
#[derive(Clone, Debug)]
pub struct Smoke {
    /// The middle of the square, at the height of the ground.
    pub center: Vec3,
    /// Its side, in metres.
    pub size: f32,
    /// How tall the thickest column grows, in metres. Thin smoke hangs at a third of this.
    pub height: f32,
    /// The share of light that it scatters instead of absorbing.
    pub albedo: Vec3,
    /// The radiance of the hottest smoke, in nits.
    pub ember: f32,
    /// The velocity that the air settles to.
    pub breeze: Vec2,
    /// The rate at which it thins, per second.
    pub thinning: f32,
    /// What stands in its way. The scene's meshes do not.
    pub walls: Vec<SmokeWall>,
    /// The latest, in order of time.
    events: VecDeque<(f64, SmokeEvent)>,
    identity: u64,
}

impl Smoke {
    /// The most seconds that one frame catches up on.
    pub const LONGEST_FRAME: f64 = 1.0;
    /// An event may matter to a frame for this long.
    const MEMORY_SECONDS: f64 = 2.0 * Self::LONGEST_FRAME;

    /// Clear air, for grey smoke in a faint breeze.
    pub fn new(center: Vec3, size: f32) -> Self {
        Self {
            center,
            size,
            height: size / 10.0,
            albedo: Vec3::splat(0.6),
            ember: 4.0,
            breeze: Vec2::new(4.0, -2.0) * size / 1000.0,
            thinning: 0.2,
            walls: Vec::new(),
            events: VecDeque::new(),
            identity: next_stamp(),
        }
    }

    /// Notes an event, at a time no earlier than the last frame's and at most a second after the next one's.
    /// An error changes nothing.
    pub fn add(&mut self, time: f64, event: SmokeEvent) -> Result<()> {
        event.check(time).map_err(|cause| refused("a smoke event", cause))?;
        while self.events.pop_front_if(|(earlier, _)| time - *earlier > Self::MEMORY_SECONDS).is_some() {}
        self.events.insert(self.events.partition_point(|(other, _)| *other <= time), (time, event));
        Ok(())
    }

    /// Clears the air.
    pub fn clear(&mut self) {
        self.events.clear();
        self.identity = next_stamp();
    }

    pub(crate) fn events(&self, times: Range<f64>) -> impl Iterator<Item = &(f64, SmokeEvent)> {
        let [first, end] = [times.start, times.end].map(|time| self.events.partition_point(|(other, _)| *other < time));
        self.events.range(first..end)
    }

    /// Differs after each clearing.
    pub(crate) fn identity(&self) -> u64 {
        self.identity
    }
}
