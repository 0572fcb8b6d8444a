//! Effects: light that can be seen in the air, marks on the ground, smoke, and flesh.
//!
//! They run on [`Effects::clock`], so they slow down and pause with it. One that a scene does not use costs nothing.
//! A [`Vec2`](glam::Vec2) here is a place or a motion seen from above: the world's X and Z.

mod check;
mod flesh;
mod glow;
mod ground;
mod smoke;

pub use flesh::Flesh;
pub use glow::{Glow, GlowShape, PressureFront};
pub(crate) use ground::Mark;
pub use ground::{Deposit, Ground, Stamp, WarmSpot};
pub use smoke::{Smoke, SmokeEvent, SmokeWall};

/// A scene's effects.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// The time in seconds. Blood dries and smoke moves only as this advances.
    pub clock: f64,
    /// This frame's beams, flames and other light in the air.
    pub glows: Vec<Glow>,
    /// This frame's shock waves.
    pub pressure_fronts: Vec<PressureFront>,
    /// What has been left on the ground.
    pub ground: Option<Ground>,
    /// The air over the ground.
    pub smoke: Option<Smoke>,
}
