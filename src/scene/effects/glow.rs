//! Light that is seen in the air, and the shock waves that bend it.

use glam::Vec3;

/// The form of a [`Glow`]. A radius is that of the bright part; a faint halo reaches further.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GlowShape {
    /// A soft ball.
    Ball {
        /// Its centre.
        center: Vec3,
        /// Its size.
        radius: f32,
    },
    /// A streak with a ball at its head: a beam, a tracer or a bolt with a tail.
    Beam {
        /// Its dim end.
        tail: Vec3,
        /// Its bright end.
        head: Vec3,
        /// The streak's. One thinner than a pixel dims instead of breaking up.
        radius: f32,
        /// The brightness at the tail over that at the head, from 0 to 1.
        tail_brightness: f32,
        /// The ball's, or 0 for none.
        head_radius: f32,
    },
    /// A crooked, forked spark.
    Arc {
        /// One end.
        from: Vec3,
        /// The other end.
        to: Vec3,
        /// The spark's.
        radius: f32,
        /// Picks its path.
        seed: u32,
    },
    /// A flat ring with a sharp outer rim, which fades inward.
    Ring {
        /// Its centre.
        center: Vec3,
        /// Perpendicular to its plane.
        axis: Vec3,
        /// The rim's.
        radius: f32,
        /// How far inward it reaches.
        width: f32,
    },
    /// A bow wave: a curved front edge, with a body that fades behind it.
    Dome {
        /// The centre of the front's circle.
        center: Vec3,
        /// The way that it faces.
        direction: Vec3,
        /// The front's.
        radius: f32,
    },
    /// A hollow sphere, brightest at its outline.
    Bubble {
        /// Its centre.
        center: Vec3,
        /// Its size.
        radius: f32,
    },
    /// A churning ball of fire, which reddens toward its edge. It partly hides the world and earlier flames.
    Flame {
        /// Its centre.
        center: Vec3,
        /// Its size.
        radius: f32,
        /// From 0, white-hot and whole, to 1, burnt out.
        age: f32,
        /// Picks its tongues.
        seed: u32,
    },
}

/// Light in the air, added to the picture after anti-aliasing, so that it is crisp and leaves no trail.
///
/// Surfaces in front of it hide it, and wet [`Ground`](super::Ground) mirrors it. It lights nothing: a
/// [`Light`](crate::scene::Light) of the same shape does that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glow {
    /// Where it is.
    pub shape: GlowShape,
    /// Of its brightest part, in nits.
    pub radiance: Vec3,
    /// From 0, one colour throughout, to 1, with a white-hot core.
    pub whiteness: f32,
    /// It shows only where there is smoke to scatter it, as a laser does.
    pub needs_smoke: bool,
    /// Scales its image in wet ground. Physically, 1.
    pub reflection_gain: f32,
}

impl Glow {
    /// A glow of one colour throughout.
    pub fn new(shape: GlowShape, radiance: Vec3) -> Self {
        Self { shape, radiance, whiteness: 0.0, needs_smoke: false, reflection_gain: 1.0 }
    }
}

/// A flat ring of squeezed air, which distorts the world behind it but no interface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PressureFront {
    /// Its centre.
    pub center: Vec3,
    /// Perpendicular to its plane.
    pub axis: Vec3,
    /// How far it has spread.
    pub radius: f32,
    /// How far it reaches to either side of that radius.
    pub width: f32,
    /// The most that it seems to move what lies just behind it, in metres.
    pub displacement: f32,
}
