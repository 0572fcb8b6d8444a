//! What effects must satisfy before they reach the GPU. Each error is the cause, in words.

use glam::Vec2;

use super::{Deposit, Effects, Glow, GlowShape, Ground, PressureFront, Smoke, SmokeEvent, SmokeWall, Stamp, WarmSpot};
use crate::error::{Error, Result};
use crate::scene::check::{Checked, direction, fraction, non_negative, point, within};
use crate::scene::{Store, Texture, limits};

/// Thirty years: a clock still tells microseconds apart there.
const LONGEST_TIME: f32 = 1e9;
/// In metres a second.
const FASTEST: f32 = 1e4;
const SMALLEST_SQUARE: f32 = 0.01;
const MOST_GROUND_TEXELS: f32 = 4096.0;

pub(super) fn refused(object: &str, cause: String) -> Error {
    Error::InvalidScene { object: object.into(), cause }
}

fn check_each<T>(kind: &str, items: &[T], check: impl Fn(&T) -> Checked) -> Result<()> {
    let check = |(index, item)| check(item).map_err(|cause| refused(&format!("{kind} {index}"), cause));
    items.iter().enumerate().try_for_each(check)
}

fn moment(seconds: f64) -> Checked {
    within("its time", &[seconds as f32], -LONGEST_TIME, LONGEST_TIME)
}

fn disc(center: Vec2, radius: f32) -> Checked {
    point("its position", center.extend(0.0))?;
    length("its radius", radius)
}

fn length(name: &str, metres: f32) -> Checked {
    within(name, &[metres], 0.0, limits::COORDINATE)
}

impl Effects {
    pub(crate) fn check(&self) -> Result<()> {
        moment(self.clock).map_err(|cause| refused("the effects' clock", cause))?;
        check_each("glow", &self.glows, Glow::check)?;
        check_each("pressure front", &self.pressure_fronts, PressureFront::check)?;
        if let Some(ground) = &self.ground {
            ground.check().map_err(|cause| refused("the ground", cause))?;
            check_each("warm spot", &ground.warm_spots, WarmSpot::check)?;
        }
        let Some(smoke) = &self.smoke else { return Ok(()) };
        smoke.check().map_err(|cause| refused("the smoke", cause))?;
        check_each("smoke wall", &smoke.walls, SmokeWall::check)
    }
}

impl Glow {
    fn check(&self) -> Checked {
        non_negative("its radiance", self.radiance.as_ref())?;
        non_negative("its reflection gain", &[self.reflection_gain])?;
        fraction("its whiteness", &[self.whiteness])?;
        let (ends, radius) = match self.shape {
            GlowShape::Ball { center, radius } | GlowShape::Bubble { center, radius } => ([center; 2], radius),
            GlowShape::Beam { tail, head, radius, tail_brightness, head_radius } => {
                fraction("its tail's brightness", &[tail_brightness])?;
                length("its head's radius", head_radius)?;
                ([tail, head], radius)
            }
            GlowShape::Arc { from, to, radius, .. } => ([from, to], radius),
            GlowShape::Ring { center, axis, radius, width } => {
                direction("its axis", axis)?;
                length("its width", width)?;
                ([center; 2], radius)
            }
            GlowShape::Dome { center, direction: facing, radius } => {
                direction("its direction", facing)?;
                ([center; 2], radius)
            }
            GlowShape::Flame { center, radius, age, .. } => {
                fraction("its age", &[age])?;
                ([center; 2], radius)
            }
        };
        ends.into_iter().try_for_each(|end| point("its position", end))?;
        length("its radius", radius)
    }
}

impl PressureFront {
    fn check(&self) -> Checked {
        point("its centre", self.center)?;
        direction("its axis", self.axis)?;
        length("its radius", self.radius)?;
        length("its width", self.width)?;
        length("its displacement", self.displacement)
    }
}

impl Ground {
    fn check(&self) -> Checked {
        point("its centre", self.center.extend(self.level))?;
        within("its size", &[self.size], SMALLEST_SQUARE, limits::COORDINATE)?;
        within("its resolution", &[self.resolution as f32], 1.0, MOST_GROUND_TEXELS)
    }
}

impl Stamp {
    pub(super) fn check(&self, time: f64, textures: &Store<Texture>) -> Checked {
        moment(time)?;
        point("its centre", self.center.extend(0.0))?;
        direction("its direction", self.direction.extend(0.0))?;
        within("its half size", self.half_size.as_ref(), 0.0, limits::COORDINATE)?;
        if let Deposit::Remains { texture, tint } = self.deposit {
            textures.get(texture).map_err(|_| "its texture is not one of the ground's")?;
            non_negative("its tint", tint.as_ref())?;
        }
        fraction("its amount", &[self.amount])
    }
}

impl WarmSpot {
    fn check(&self) -> Checked {
        disc(self.center, self.radius)?;
        fraction("its heat", &[self.heat])
    }
}

impl Smoke {
    fn check(&self) -> Checked {
        point("its centre", self.center)?;
        within("its size", &[self.size], SMALLEST_SQUARE, limits::COORDINATE)?;
        within("its height", &[self.height], SMALLEST_SQUARE / 10.0, limits::COORDINATE)?;
        fraction("its albedo", self.albedo.as_ref())?;
        non_negative("its ember", &[self.ember])?;
        within("its breeze", self.breeze.as_ref(), -FASTEST, FASTEST)?;
        non_negative("its thinning", &[self.thinning])
    }
}

impl SmokeWall {
    fn check(&self) -> Checked {
        [self.from, self.to].into_iter().try_for_each(|end| disc(end, self.radius))
    }
}

impl SmokeEvent {
    pub(super) fn check(&self, time: f64) -> Checked {
        moment(time)?;
        match *self {
            Self::Puff { center, radius, thickness, heat, .. } => {
                disc(center, radius)?;
                within("its thickness", &[thickness], 0.0, 1000.0)?;
                fraction("its heat", &[heat])
            }
            Self::Draught { from, to, radius, velocity, grip } => {
                [from, to].into_iter().try_for_each(|end| disc(end, radius))?;
                within("its velocity", velocity.as_ref(), -FASTEST, FASTEST)?;
                fraction("its grip", &[grip])
            }
            Self::Blast { center, radius, speed } => {
                disc(center, radius)?;
                within("its speed", &[speed], 0.0, FASTEST)
            }
        }
    }
}
