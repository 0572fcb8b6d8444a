//! Classic mode's shots, flashes, lightning and blasts, as glowing shapes and stamped sprites.

use alizarin::scene::Instance;
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::art::noise::{hash, smoothstep};
use super::lights::{AFTERGLOW_SECONDS, Glow, family_color};
use super::{Happening, METRES_PER_UNIT, Moment, SHOT_HEIGHT, Stage, facing, players, to_world};
use crate::arena::sim::{BonusKind, Event, Family};

/// A thing's parts take consecutive keys.
const PARTS: u32 = 8;

/// Turns something level to face the camera.
fn toward_camera(stage: &Stage) -> Quat {
    stage.scene.camera.rotation * Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)
}

/// A soft spot that faces the camera.
pub fn puff(stage: &Stage, moment: &Moment, center: Vec3, radius: f32, glow: Vec3, opacity: f32) -> Instance {
    let place = Affine3A::from_scale_rotation_translation(Vec3::splat(radius.max(1e-3)), toward_camera(stage), center);
    Instance { glow, opacity, casts_shadow: false, ..moment.models.spot.at(place) }
}

struct Painter<'a> {
    stage: &'a mut Stage,
    moment: &'a Moment<'a>,
    key: (&'static str, u32),
}

impl Painter<'_> {
    fn begin(&mut self, kind: &'static str, id: u32) -> &mut Self {
        self.key = (kind, id.wrapping_mul(PARTS));
        self
    }

    fn show(&mut self, instance: Instance) {
        self.stage.show(self.key, Instance { casts_shadow: false, group: "bonuses", ..instance });
        self.key.1 = self.key.1.wrapping_add(1);
    }

    /// A bright spindle between two points.
    fn streak(&mut self, tail: Vec2, head: Vec2, width: f32, glow: Vec3) {
        let size = vec3(width, width, tail.distance(head) * METRES_PER_UNIT / 2.0 + width).max(Vec3::splat(1e-3));
        let center = to_world(tail.midpoint(head), SHOT_HEIGHT);
        let place = Affine3A::from_scale_rotation_translation(size, facing(head - tail), center);
        self.show(Instance { glow, ..self.moment.models.ball.at(place) });
    }

    fn puff(&mut self, center: Vec3, radius: f32, glow: Vec3, opacity: f32) {
        self.show(puff(self.stage, self.moment, center, radius, glow, opacity));
    }

    fn ring(&mut self, center: Vec3, rotation: Quat, radius: f32, glow: Vec3) {
        let place = Affine3A::from_scale_rotation_translation(Vec3::splat(radius.clamp(1e-3, 1e3)), rotation, center);
        self.show(Instance { glow, ..self.moment.models.ring.at(place) });
    }

    fn shot(&mut self, family: Family, origin: Vec2, head: Vec2, heading: Vec2, size: f32) {
        let glow = Glow::of(family);
        let (core, center) = (glow.color * 5.0 + 0.25, to_world(head, SHOT_HEIGHT));
        match family {
            Family::Flame => {
                let spread = (origin.distance(head) / 200.0).min(1.0);
                let color = vec3(3.0, 1.8, 0.5).lerp(glow.color * 1.6, spread.sqrt());
                self.puff(center, size * (0.2 + 0.6 * spread), color, 1.0 - 0.6 * spread);
            }
            Family::Pulse => {
                self.streak(head + heading.perp() * 17.0, head - heading.perp() * 17.0, glow.width * size, core)
            }
            _ => self.streak(glow.tail_of(origin, head, heading), head, glow.width * size, core),
        }
    }

    fn event(&mut self, Happening { event, id, age }: Happening) {
        let afterglow = smoothstep(AFTERGLOW_SECONDS, 0.0, age);
        self.begin("event", id);
        match *event {
            Event::Fired { family, muzzle, direction, size, .. } if age < 0.04 && family != Family::Flame => {
                let glow = (family_color(family) * 5.0 + 0.5) * self.moment.view.flashes;
                self.streak(muzzle, muzzle + direction * 14.0 * size, 0.1 * size, glow);
            }
            Event::ShotEnded {
                family: family @ (Family::Gauss | Family::Ion | Family::Fire),
                origin,
                position,
                size,
                ..
            } if afterglow > 0.0 => {
                self.shot(family, origin, position, (position - origin).normalize_or_zero(), size * afterglow);
            }
            Event::Hit { position, direction, family, .. } if afterglow > 0.0 && family != Family::Flame => {
                let center = to_world(position + direction * (14.0 + 110.0 * age), SHOT_HEIGHT);
                self.puff(center, 0.25 + 1.5 * age, vec3(0.3, 0.005, 0.005), afterglow);
            }
            Event::Arc { from, to } if afterglow > 0.0 => {
                let kink = |step: u32| {
                    let stray = if step.is_multiple_of(4) { 0.0 } else { hash(id, step) - 0.5 };
                    from.lerp(to, step as f32 / 4.0) + (to - from).perp() * 0.35 * stray
                };
                (0..4).for_each(|step| self.streak(kink(step), kink(step + 1), 0.04 * afterglow, vec3(1.6, 2.8, 6.0)));
            }
            Event::Explosion { position, radius, .. } => {
                let (radius, grown) = (radius * METRES_PER_UNIT, 1.0 - (-7.0 * age).exp());
                let fire = vec3(4.0, 2.2, 0.6).lerp(vec3(1.2, 0.2, 0.02), smoothstep(0.0, 0.3, age));
                let color = fire.lerp(Vec3::splat(0.02), smoothstep(0.2, 0.6, age));
                for billow in 0..5 {
                    let offset = Vec2::from_angle(billow as f32 * 1.26 + hash(id, billow)) * radius * 0.35 * grown;
                    let center = to_world(position, 0.8 + 0.3 * radius + age) + vec3(offset.x, 0.0, offset.y);
                    self.puff(center, radius * 0.55 * grown, color, smoothstep(1.4, 0.2, age) * 0.8);
                }
            }
            _ => {}
        }
    }
}

pub fn draw(stage: &mut Stage, moment: &Moment) {
    let (game, mut painter) = (moment.game, Painter { stage, moment, key: ("", 0) });
    for shot in &game.shots {
        let head = moment.between(shot.previous, shot.position);
        painter.begin("shot", shot.id).shot(shot.rules.family, shot.origin, head, shot.heading, shot.rules.size);
    }
    moment.happenings().for_each(|happening| painter.event(happening));
    for (index, player) in game.players.iter().enumerate().filter(|(_, player)| player.is_alive()) {
        let position = moment.between(player.previous, player.position);
        if let Some([muzzle, end]) = players::sight(moment, player) {
            painter.begin("sight", index as u32).streak(muzzle, end, 0.012, vec3(2.0, 0.03, 0.02));
        }
        let shield = game.seconds_left(BonusKind::Shield, index).min(1.0);
        if shield > 0.0 {
            let upright = toward_camera(painter.stage);
            painter.begin("shield", index as u32).ring(
                to_world(position, 0.9),
                upright,
                1.25,
                vec3(0.1, 0.7, 1.3) * shield,
            );
        }
        if game.progress.traits.aura > 0.0 {
            let (center, radius) = (to_world(position, 0.1), game.rules.world.aura_radius * METRES_PER_UNIT);
            painter.begin("aura", index as u32).ring(center, Quat::IDENTITY, radius, vec3(0.02, 0.16, 0.01));
        }
    }
}
