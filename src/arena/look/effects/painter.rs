//! Adds glows to a frame, in the arena's units and with its gains.

use alizarin::scene::effects::{Glow, GlowShape};
use glam::{Vec2, Vec3, vec3};

use crate::arena::look::art::noise::{hash, smoothstep};
use crate::arena::look::{Moment, SHOT_HEIGHT, Stage, to_world};

pub const FIRE: Vec3 = vec3(1.0, 0.68, 0.05);
/// Blood reflects a twenty-fifth, which is too little to read from above.
const REFLECTION_GAIN: f32 = 10.0;
/// Rules may ask for any size; no glow is drawn larger than this many metres.
const LARGEST: f32 = 40.0;

pub struct Painter<'a> {
    pub glows: &'a mut Vec<Glow>,
    pub moment: &'a Moment<'a>,
}

pub fn aloft(point: Vec2) -> Vec3 {
    to_world(point, SHOT_HEIGHT)
}

pub fn sized(metres: f32) -> f32 {
    metres.clamp(0.0, LARGEST)
}

impl<'a> Painter<'a> {
    pub fn new(stage: &'a mut Stage, moment: &'a Moment<'a>) -> Self {
        Self { glows: &mut stage.scene.effects.glows, moment }
    }

    pub fn add(&mut self, shape: GlowShape, radiance: Vec3, whiteness: f32) {
        if radiance.max_element() > 0.0 {
            self.glows.push(Glow { whiteness, reflection_gain: REFLECTION_GAIN, ..Glow::new(shape, radiance) });
        }
    }

    pub fn ball(&mut self, center: Vec3, radius: f32, radiance: Vec3) {
        self.add(GlowShape::Ball { center, radius: sized(radius) }, radiance, 0.4);
    }

    pub fn beam(&mut self, [tail, head]: [Vec2; 2], [radius, head_radius]: [f32; 2], radiance: Vec3, whiteness: f32) {
        let (tail, head, radius, head_radius) = (aloft(tail), aloft(head), sized(radius), sized(head_radius));
        self.add(GlowShape::Beam { tail, head, radius, tail_brightness: 0.0, head_radius }, radiance, whiteness);
    }

    pub fn flame(&mut self, center: Vec3, radius: f32, age: f32, seed: u32, nits: f32) {
        if (0.0..1.0).contains(&age) {
            self.add(GlowShape::Flame { center, radius: sized(radius), age, seed }, FIRE * nits, 0.06);
        }
    }

    pub fn ring(&mut self, position: Vec2, radius: f32, width: f32, radiance: Vec3) {
        let (center, radius, width) = (to_world(position, 0.5), sized(radius), sized(width));
        self.add(GlowShape::Ring { center, axis: Vec3::Y, radius, width }, radiance, 0.3);
    }

    /// A standing fire: tongues that rise and burn out in turn.
    pub fn tongues(&mut self, base: Vec3, radius: f32, count: u32, id: u32) {
        for tongue in 0..count {
            let cycles = self.moment.clock * 1.6 + f64::from(tongue as f32 / count as f32 + hash(id, 8));
            let (age, seed) = (cycles.fract() as f32, (id << 8 | tongue) ^ (cycles as u32) << 20);
            let stray = vec3(hash(seed, 0) - 0.5 + 0.4 * age, 0.0, hash(seed, 1) - 0.5) * 0.6;
            let center = base + (stray + Vec3::Y * 2.2 * age) * radius;
            self.flame(center, radius * (1.0 - 0.35 * age) * smoothstep(-0.1, 0.2, age), age, seed, 1.7);
        }
    }
}
