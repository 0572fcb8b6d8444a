//! The light of the fight: shots, muzzle flashes, impacts, lightning and blasts.

use alizarin::scene::{Light, LightShape};
use glam::{Vec2, Vec3, vec3};

use super::art::noise::smoothstep;
use super::{Happening, METRES_PER_UNIT, Moment, SHOT_HEIGHT, Stage, to_world};
use crate::arena::sim::{Ending, Event, Family, Shot};

/// A light's range ends where it would add this many lux, so that it costs nothing beyond.
const FAINTEST_LUX: f32 = 0.2;
/// Lights ride a little above their shots, which widens the pool that each casts.
const LIGHT_HEIGHT: f32 = SHOT_HEIGHT + 0.2;
const FLASH_SECONDS: f32 = 0.07;
/// Pellets of one volley are one light while their heads lie within this many units of the first's.
const MERGING_REACH: f32 = 28.0;
/// Wet ground mirrors a beam's glow exactly, and its light's highlight at full strength would blot that image.
const BEAM_HIGHLIGHT: f32 = 0.06;
/// How long a beam, an impact or an arc lingers.
pub const AFTERGLOW_SECONDS: f32 = 0.22;
pub const BLAST_SECONDS: f32 = 1.4;

/// How one family of shots shines, at size 1.
pub struct Glow {
    pub color: Vec3,
    pub candela: f32,
    /// The length of its streak, in units.
    pub tail: f32,
    /// The radius of its streak, in metres.
    pub width: f32,
    /// 0 for a tracer, which glints in wet ground but lights nothing.
    illumination: f32,
}

impl Glow {
    pub fn of(family: Family) -> Self {
        let (color, candela, tail, width, illumination) = match family {
            Family::Bullet => (vec3(1.0, 0.72, 0.36), 1.5, 70.0, 0.02, 0.0),
            Family::Gauss => (vec3(0.4, 0.65, 1.0), 40.0, 700.0, 0.035, 0.6),
            Family::Fire => (vec3(1.0, 0.4, 0.04), 19.0, 170.0, 0.075, 1.0),
            Family::Ion => (vec3(0.05, 0.3, 1.0), 48.0, 170.0, 0.065, 1.0),
            Family::Plasma => (vec3(1.0, 0.3, 0.03), 15.0, 42.0, 0.13, 1.0),
            Family::SpiderPlasma => (vec3(0.45, 1.0, 0.08), 6.0, 9.0, 0.15, 1.0),
            Family::Pulse => (vec3(0.15, 1.0, 0.45), 10.0, 8.0, 0.09, 1.0),
            Family::Shrink => (vec3(0.7, 0.25, 1.0), 24.0, 40.0, 0.13, 1.0),
            Family::Rocket => (vec3(1.0, 0.55, 0.12), 13.0, 34.0, 0.1, 1.0),
            Family::Flame => (vec3(1.0, 0.38, 0.04), 4.5, 34.0, 0.2, 1.0),
        };
        Self { color, candela, tail, width, illumination }
    }

    /// The dim end of a streak, which never reaches back past the muzzle.
    pub fn tail_of(&self, origin: Vec2, head: Vec2, heading: Vec2) -> Vec2 {
        head - heading * origin.distance(head).min(self.tail)
    }

    fn beam(&self, tail: Vec2, head: Vec2, strength: f32) -> Light {
        let (tail, head) = (to_world(tail, LIGHT_HEIGHT), to_world(head, LIGHT_HEIGHT));
        let shape =
            LightShape::Segment { tail, head, radius: self.width * 1.5, tail_brightness: 0.1, head_share: 0.25 };
        let light = ranged(shape, self.color, self.candela * strength);
        Light { illumination_gain: self.illumination, reflection_gain: BEAM_HIGHLIGHT, ..light }
    }
}

pub fn family_color(family: Family) -> Vec3 {
    Glow::of(family).color
}

fn ranged(shape: LightShape, color: Vec3, candela: f32) -> Light {
    Light { range: (candela / FAINTEST_LUX).max(4.0).sqrt(), ..Light::new(shape, color, candela) }
}

/// A soft point light that ends where it no longer matters.
pub fn lamp(position: Vec3, radius: f32, color: Vec3, candela: f32) -> Light {
    ranged(LightShape::Point { position, radius }, color, candela)
}

pub fn shine(stage: &mut Stage, moment: &Moment) {
    for pellets in moment.game.shots.chunk_by(is_one_volley).flat_map(bunches) {
        let (lead, count) = (pellets[0], pellets.len() as f32);
        let (family, size) = (lead.rules.family, lead.rules.size);
        let head = pellets.iter().map(|shot| moment.between(shot.previous, shot.position)).sum::<Vec2>() / count;
        let (glow, heading) = (Glow::of(family), pellets.iter().map(|shot| shot.heading).sum::<Vec2>() / count);
        let light = match family {
            // A stream of flame is lit by every third of its tongues.
            Family::Flame if lead.id % 3 != 0 => continue,
            Family::Flame | Family::Rocket => {
                lamp(to_world(head, LIGHT_HEIGHT), glow.width, glow.color, glow.candela * size * count)
            }
            Family::Pulse => glow.beam(head + heading.perp() * 16.0, head - heading.perp() * 16.0, size * count),
            _ => glow.beam(glow.tail_of(lead.origin, head, heading), head, size * size.min(1.0) * count),
        };
        // Shots leave the muzzle on top of each other, and would burn the picture out there.
        let spread = pellets.iter().map(|shot| 0.25 + 0.75 * smoothstep(0.0, 90.0, shot.travelled)).sum::<f32>();
        stage.shine(("shot", lead.id), Light { intensity: light.intensity * spread / count, ..light });
    }
    moment.happenings().for_each(|happening| shine_event(stage, moment, happening));
}

/// Whether two shots left one muzzle on one tick.
fn is_one_volley(a: &Shot, b: &Shot) -> bool {
    let age = |shot: &Shot| shot.travelled / shot.rules.speed;
    (a.rules.family, a.rules.size) == (b.rules.family, b.rules.size)
        && a.origin.distance(b.origin) < MERGING_REACH
        && (age(a) - age(b)).abs() < 1e-3
}

/// A volley's pellets, by those that are still close together.
fn bunches(volley: &[Shot]) -> Vec<Vec<&Shot>> {
    let mut bunches: Vec<Vec<&Shot>> = Vec::new();
    for shot in volley {
        match bunches.iter_mut().find(|bunch| bunch[0].position.distance(shot.position) < MERGING_REACH) {
            Some(bunch) => bunch.push(shot),
            None => bunches.push(vec![shot]),
        }
    }
    bunches
}

fn shine_event(stage: &mut Stage, moment: &Moment, Happening { event, id, age }: Happening) {
    let (flashes, afterglow) = (moment.view.flashes, smoothstep(AFTERGLOW_SECONDS, 0.0, age));
    match *event {
        Event::Fired { family, muzzle, direction, size, .. } => {
            let candela = if family == Family::Flame { 2.0 } else { 15.0 } * size * smoothstep(FLASH_SECONDS, 0.0, age);
            let position = to_world(muzzle + direction * 12.0, LIGHT_HEIGHT);
            stage.shine(("flash", id), lamp(position, 0.1, family_color(family), candela * flashes));
        }
        Event::ShotEnded {
            id,
            family: family @ (Family::Gauss | Family::Ion | Family::Fire),
            origin,
            position,
            size,
            ..
        } => {
            // The shot's own light fades where it stopped, clear of whatever stopped it.
            let (glow, heading) = (Glow::of(family), (position - origin).normalize_or_zero());
            let (tail, head) = (glow.tail_of(origin, position, heading), position - heading * 8.0);
            stage.shine(("shot", id), glow.beam(tail, head, size * size.min(1.0) * afterglow));
        }
        Event::ShotEnded { id, family, origin, position, size, ending: Ending::Body | Ending::Obstacle } => {
            let (glow, clear) = (Glow::of(family), position - (position - origin).normalize_or_zero() * 10.0);
            let candela = glow.candela * glow.illumination * size * size.min(1.0) * afterglow;
            stage.shine(("shot", id), lamp(to_world(clear, LIGHT_HEIGHT), 0.2, glow.color, candela));
        }
        Event::Arc { from, to } => {
            let (tail, head) = (to_world(from, 1.9), to_world(to, 1.9));
            let shape = LightShape::Segment { tail, head, radius: 0.1, tail_brightness: 1.0, head_share: 0.2 };
            let light = ranged(shape, family_color(Family::Ion), 9.0 * afterglow * flashes);
            stage.shine(("arc", id), Light { reflection_gain: BEAM_HIGHLIGHT, ..light });
        }
        Event::Explosion { position, radius, nuclear } => {
            shine_blast(stage, id, position, radius * METRES_PER_UNIT, age * if nuclear { 1.0 } else { 2.0 }, flashes);
            if nuclear {
                shine_shell(stage, id, position, radius * METRES_PER_UNIT, age, flashes);
            }
        }
        _ => {}
    }
}

/// A flash, a bright phase and a fade, from a fireball that rises and grows, so that its shadows shorten and soften.
fn shine_blast(stage: &mut Stage, id: u32, position: Vec2, radius: f32, age: f32, flashes: f32) {
    if age >= BLAST_SECONDS {
        return;
    }
    let envelope = 0.2 * (-age / 0.08).exp() + 0.8 * ((1.0 - age / BLAST_SECONDS) / 0.75).min(1.0).powf(1.1);
    let (risen, color) = (smoothstep(0.0, 0.8, age), vec3(1.0, 0.44, 0.08));
    let (height, candela) = (1.3 + radius * (0.1 + 0.2 * risen), (14.0 + 5.0 * radius * radius) * envelope * flashes);
    stage.shine(("blast", id), lamp(to_world(position, height), 0.2 + 0.1 * radius * risen, color, candela));
}

/// A ring of light that rides on a nuke's shell.
fn shine_shell(stage: &mut Stage, id: u32, position: Vec2, radius: f32, age: f32, flashes: f32) {
    let (spread, strength) = super::effects::shell(age);
    let ring_radius = radius * spread;
    let shell = LightShape::Ring { center: to_world(position, 0.7), axis: Vec3::Y, ring_radius, radius: 0.3 };
    stage.shine(("shell", id), ranged(shell, vec3(1.0, 0.65, 0.3), 2.5 * radius * ring_radius * strength * flashes));
}
