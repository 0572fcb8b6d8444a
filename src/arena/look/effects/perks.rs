//! The light around a player: the Radioactive aura, the shield and the laser sight.

use std::f32::consts::TAU;

use alizarin::scene::effects::{Glow, GlowShape};
use glam::{Vec2, Vec3, vec3};

use super::painter::{Painter, aloft};
use crate::arena::look::art::noise::{hash, smoothstep};
use crate::arena::look::{METRES_PER_UNIT, Moment, Stage, players, to_world};
use crate::arena::sim::{BonusKind, Event};

const RADIUM: Vec3 = vec3(0.14, 1.0, 0.06);
const SHIELD: Vec3 = vec3(0.04, 0.5, 1.0);
const LASER: Vec3 = vec3(1.0, 0.015, 0.01);
const MOTES: u32 = 14;
const SHIELD_RADIUS: f32 = 1.25;

pub fn draw(stage: &mut Stage, moment: &Moment) {
    let (game, mut painter) = (moment.game, Painter::new(stage, moment));
    for (index, player) in game.players.iter().enumerate() {
        let position = moment.between(player.previous, player.position);
        if game.progress.traits.aura > 0.0 {
            painter.aura(position, game.rules.world.aura_radius);
        }
        if player.is_alive() {
            painter.shield(index, to_world(position, 0.9), game.seconds_left(BonusKind::Shield, index).min(1.0));
            players::sight(moment, player).into_iter().for_each(|ends| painter.sight(ends));
        }
    }
}

impl Painter<'_> {
    /// A rim where it stops hurting, ripples that run out to that, and motes that rise.
    fn aura(&mut self, position: Vec2, reach: f32) {
        let radius = reach * METRES_PER_UNIT;
        self.ring(position, radius, 0.2 * radius, RADIUM * (0.28 + 0.09 * self.moment.wave(0.5, 0.0)));
        for lead in [0.0, 0.5] {
            let spread = (self.moment.cycles(0.5) + lead).fract();
            let strength = smoothstep(0.0, 0.3, spread) * smoothstep(1.0, 0.5, spread);
            self.ring(position, radius * (0.2 + 0.8 * spread), 0.25 * radius, RADIUM * 0.12 * strength);
        }
        for mote in 0..MOTES {
            let risen = (self.moment.cycles(0.4) + hash(mote, 0)).fract();
            let outward = reach * ((mote as f32 + 1.0) / MOTES as f32).sqrt() * 0.9;
            let center = to_world(position + Vec2::from_angle(mote as f32 * 2.4 + risen) * outward, 0.2 + 1.8 * risen);
            self.ball(center, 0.03, RADIUM * 18.0 * risen * (1.0 - risen).powi(2));
        }
    }

    /// A bubble in two wheeling bands, which flares when it takes a blow.
    fn shield(&mut self, index: usize, center: Vec3, strength: f32) {
        let blow = (self.moment.happenings())
            .filter(|hurt| matches!(*hurt.event, Event::PlayerHurt { player, shielded: true, .. } if player == index));
        let flare = blow.last().map_or(0.0, |blow| smoothstep(0.15, 0.0, blow.age)) * self.moment.view.flashes;
        let radiance = SHIELD * strength * (0.9 + 0.15 * self.moment.wave(1.5, 0.0) + 0.9 * flare);
        self.add(GlowShape::Bubble { center, radius: SHIELD_RADIUS }, radiance, 0.25);
        for (hertz, tilt) in [(0.45, 1.6), (-0.31, 0.7)] {
            let lean = Vec2::from_angle(TAU * self.moment.cycles(hertz));
            let axis = vec3(lean.x, tilt, lean.y);
            self.add(GlowShape::Ring { center, axis, radius: SHIELD_RADIUS, width: 0.22 }, radiance * 1.3, 0.4);
        }
    }

    fn sight(&mut self, [muzzle, end]: [Vec2; 2]) {
        let (tail, head) = (aloft(end), aloft(muzzle));
        let beam = |radius, tail_brightness| GlowShape::Beam { tail, head, radius, tail_brightness, head_radius: 0.0 };
        // Red on red needs more than the rest to show.
        self.glows.push(Glow { reflection_gain: 20.0, ..Glow::new(beam(0.01, 0.0), LASER * 1.2) });
        self.glows.push(Glow { needs_smoke: true, ..Glow::new(beam(0.025, 0.5), LASER * 5.0) });
    }
}
