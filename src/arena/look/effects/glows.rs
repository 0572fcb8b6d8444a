//! Shots, flashes, lightning and fire as light in the air.

use alizarin::scene::effects::{GlowShape, PressureFront};
use glam::{Vec2, Vec3, vec3};

use super::painter::{FIRE, Painter, aloft, sized};
use crate::arena::look::art::emblems;
use crate::arena::look::art::noise::{hash, smoothstep};
use crate::arena::look::art::sculpt::rgb;
use crate::arena::look::lights::{self, AFTERGLOW_SECONDS, BLAST_SECONDS, family_color};
use crate::arena::look::{Happening, METRES_PER_UNIT, Moment, Stage, to_world};
use crate::arena::sim::{BonusKind, Ending, Event, Family};

const FLASH_SECONDS: f32 = 0.06;
/// A stream of flame burns out over this many units, at size 1.
const FLAME_REACH: f32 = 215.0;
const SPARK_SECONDS: f32 = 0.55;

/// A nuke's shell, a number of seconds after it went off: its radius as a share of the blast's, and its strength.
pub fn shell(age: f32) -> (f32, f32) {
    let spreading = (age - 0.05).max(0.0);
    (0.1 + 2.17 * spreading, smoothstep(0.0, 0.05, age) * smoothstep(0.65, 0.28, spreading))
}

impl Painter<'_> {
    /// `strength` is 1 in flight, and fades after the shot has ended.
    fn shot(&mut self, family: Family, id: u32, [origin, head, heading]: [Vec2; 3], size: f32, strength: f32) {
        let style = lights::Glow::of(family);
        let (ends, width, color) =
            ([style.tail_of(origin, head, heading), head], style.width * size, style.color * strength);
        match family {
            Family::Bullet => self.beam(ends, [0.6 * width, 0.0], color * 4.0, 0.3),
            Family::Gauss => self.beam(ends, [0.7 * width, 0.0], color * 5.0, 0.6),
            Family::Ion | Family::Fire => self.beam(ends, [width, 1.7 * width * strength], color * 3.6, 0.4),
            Family::Plasma | Family::SpiderPlasma | Family::Shrink => {
                self.beam(ends, [0.55 * width, 0.95 * width], color * 3.2, 0.45);
            }
            Family::Pulse => {
                let (center, direction) = (aloft(head - heading * 14.0), vec3(heading.x, 0.0, heading.y));
                let (direction, radius) = (direction.normalize_or(Vec3::Z), sized(0.75 * size));
                self.add(GlowShape::Dome { center, direction, radius }, color * 3.0, 0.4);
            }
            Family::Rocket => self.beam([ends[0], head - heading * 4.0], [0.7 * width, width], color * 6.0, 0.6),
            Family::Flame => {
                let burnt = origin.distance(head) / (FLAME_REACH * size.max(0.1));
                let center = aloft(head) + Vec3::Y * 0.5 * burnt * burnt;
                self.flame(center, size * (0.28 + 1.1 * burnt.min(1.0)), burnt, id, 1.5);
                // The jet, before it breaks up into tongues.
                let jet = vec3(1.0, 0.42, 0.05) * 1.3 * smoothstep(0.55, 0.1, burnt);
                self.beam(ends, [size * (0.05 + 0.35 * burnt), 0.0], jet, 0.35);
            }
        }
    }

    fn event(&mut self, Happening { event, id, age }: Happening) {
        let (afterglow, flashes) = (smoothstep(AFTERGLOW_SECONDS, 0.0, age), self.moment.view.flashes);
        match *event {
            Event::Fired { family, muzzle, direction, size, .. } if family != Family::Flame => {
                let color = family_color(family) * 5.0 * flashes * smoothstep(FLASH_SECONDS, 0.0, age);
                let tip = muzzle + direction * size.clamp(0.0, 4.0) * (14.0 + 14.0 * hash(id, 0));
                self.beam([tip, muzzle], [0.055 * size, 0.1 * size], color, 0.5);
            }
            Event::ShotEnded { id, family, origin, position, size, ending } => {
                let heading = (position - origin).normalize_or_zero();
                if matches!(family, Family::Gauss | Family::Ion | Family::Fire) {
                    self.shot(family, id, [origin, position, heading], size, afterglow * afterglow);
                }
                if ending != Ending::OutOfRange && !matches!(family, Family::Flame | Family::Rocket) {
                    let radius = size * (0.03 + lights::Glow::of(family).width) * (1.0 + 5.0 * age);
                    self.ball(aloft(position - heading * 6.0), radius, family_color(family) * 2.5 * afterglow.powi(2));
                }
            }
            Event::Arc { from, to } => {
                // It finds a new path a few times as it fades.
                let seed = id.wrapping_mul(8).wrapping_add((age * 20.0 * flashes) as u32);
                let (color, [from, to]) =
                    (family_color(Family::Ion) * afterglow, [from, to].map(|end| to_world(end, 1.6)));
                self.add(GlowShape::Arc { from, to, radius: 0.03, seed }, color * 3.5, 0.6);
                self.ball(to, 0.15, color * 1.0 * flashes);
            }
            Event::Explosion { position, radius, nuclear } => {
                self.fireball(id, position, radius * METRES_PER_UNIT, age, nuclear);
                self.sparks(id, position, radius * METRES_PER_UNIT, age, if nuclear { 40 } else { 10 });
            }
            Event::BonusTaken { kind: BonusKind::Freeze, position, .. } => {
                self.ring(position, 26.0 * age, 2.5, vec3(0.35, 0.7, 1.0) * smoothstep(0.7, 0.0, age));
            }
            Event::BonusTaken { kind, position, .. } => {
                let radiance = rgb(emblems::color(kind)) * 1.6 * smoothstep(0.3, 0.0, age);
                self.ring(position, 0.5 + 4.0 * age.sqrt(), 0.45, radiance);
            }
            _ => {}
        }
    }

    fn fireball(&mut self, id: u32, position: Vec2, radius: f32, age: f32, nuclear: bool) {
        let (billows, seconds, reach) = if nuclear { (9, BLAST_SECONDS, 0.55) } else { (5, BLAST_SECONDS / 2.0, 0.85) };
        let (burnt, flashes) = (age / seconds, self.moment.view.flashes);
        let grown = sized(radius) * reach * (1.0 - 0.7 * (-7.0 * burnt).exp());
        self.ball(aloft(position), 0.16 * radius, FIRE * 5.0 * flashes * smoothstep(0.12, 0.0, age));
        for billow in 0..billows {
            let (seed, share) = (id.wrapping_mul(64).wrapping_add(billow * 5), billow as f32 / billows as f32);
            let offset = Vec2::from_angle(billow as f32 * 2.4 + 6.0 * hash(id, 0)) * grown * 0.8 * share.sqrt();
            let center = aloft(position) + vec3(offset.x, grown * (0.15 + 0.35 * burnt), offset.y);
            let nits = 1.6 + 1.4 * flashes;
            self.flame(center, grown * (0.9 - 0.4 * share), burnt * (1.0 + 0.5 * share), seed, nits);
        }
    }

    /// Embers thrown clear of a blast, which the air slows and gravity bends.
    fn sparks(&mut self, id: u32, position: Vec2, radius: f32, age: f32, count: u32) {
        for spark in (0..count).filter(|_| age < SPARK_SECONDS) {
            let roll = |salt: u32| hash(id, 3 * spark + salt);
            let way = Vec2::from_angle(std::f32::consts::TAU * (spark as f32 + roll(1)) / count as f32);
            let throw = vec3(way.x, 0.2 + 0.6 * roll(2), way.y) * sized(radius) * (0.8 + 0.9 * roll(3));
            let at = |age: f32| aloft(position) + throw * (1.0 - (-5.0 * age).exp()) - Vec3::Y * 4.0 * age * age;
            let (tail, head, left) = (at((age - 0.05).max(0.0)), at(age), smoothstep(SPARK_SECONDS, 0.1, age));
            let shape = GlowShape::Beam { tail, head, radius: 0.018, tail_brightness: 0.0, head_radius: 0.0 };
            self.add(shape, vec3(1.0, 0.2 + 0.4 * left, 0.04) * 6.0 * left, 0.3 * left);
        }
    }
}

pub fn draw(stage: &mut Stage, moment: &Moment) {
    let (game, mut painter) = (moment.game, Painter::new(stage, moment));
    for shot in &game.shots {
        let path = [shot.origin, moment.between(shot.previous, shot.position), shot.heading];
        painter.shot(shot.rules.family, shot.id, path, shot.rules.size, 1.0);
    }
    for creature in game.creatures.iter().filter(|creature| creature.burning > 0.0) {
        let (position, size) =
            (moment.between(creature.previous, creature.position), creature.radius * METRES_PER_UNIT);
        painter.tongues(to_world(position, 2.8 * size), 1.5 * size * creature.burning.min(1.0), 3, creature.id);
    }
    moment.happenings().for_each(|happening| painter.event(happening));
    moment.happenings().for_each(|happening| draw_shell(stage, moment, happening));
}

pub fn draw_campfire(stage: &mut Stage, moment: &Moment, id: u32, base: Vec3) {
    Painter::new(stage, moment).tongues(base, 0.55, 7, id);
}

/// Only a nuke has one.
fn draw_shell(stage: &mut Stage, moment: &Moment, Happening { event, age, .. }: Happening) {
    let (spread, strength) = shell(age);
    if let Event::Explosion { position, radius, nuclear: true } = *event
        && strength > 0.0
    {
        let (effects, radius) = (&mut stage.scene.effects, sized(radius * METRES_PER_UNIT * spread));
        let radiance = vec3(0.52, 0.37, 0.2) * 1.6 * strength * (0.33 / spread).powf(0.65).min(1.0);
        Painter { glows: &mut effects.glows, moment }.ring(position, radius, 0.4 + 0.2 * radius, radiance);
        let (center, displacement) = (to_world(position, 1.8), 0.14 * strength);
        effects.pressure_fronts.push(PressureFront { center, axis: Vec3::Y, radius, width: 0.8, displacement });
    }
}
