//! What makes smoke and what stirs it, and the sprites that stand in for it where it is not solved.

use std::collections::VecDeque;

use alizarin::scene::effects::{Smoke, SmokeEvent};
use glam::{Vec2, Vec3, vec3};

use super::{Dice, from_above, tolerate};
use crate::arena::look::art::noise::smoothstep;
use crate::arena::look::{METRES_PER_UNIT, Moment, SHOT_HEIGHT, Stage, sprites};
use crate::arena::sim::{Ending, Event, Family, Game};

/// In a tick. Bodies have a budget of their own, so that a swarm never crowds out the shots.
const MOST_WAKES: usize = 64;
const MOST_BODIES: usize = 64;
const MOST_SPRITES: usize = 96;
const SPRITE_SECONDS: f32 = 1.5;
/// Heats: only what is hotter than a muzzle's smoke glows.
const MUZZLE_HEAT: f32 = 0.4;
const SOOT_HEAT: f32 = 0.52;
const EXHAUST_HEAT: f32 = 0.68;
const BLAST_HEAT: f32 = 1.0;

/// The air during one tick. Its methods take places in the arena's units, and all else in metres.
struct Air<'a> {
    smoke: &'a mut Smoke,
    sprites: &'a mut SpriteSmoke,
    dice: Dice,
    time: f64,
    /// The share of a whole tick that this one is, in slow motion.
    pace: f32,
}

impl Air<'_> {
    fn puff(&mut self, position: Vec2, radius: f32, thickness: f32, heat: f32, lingers: bool) {
        let center = from_above(position);
        tolerate(self.smoke.add(self.time, SmokeEvent::Puff { center, radius, thickness, heat, lingers }));
        self.sprites.add(Sprite { center, radius, thickness, born: self.time, id: 0 });
    }

    fn drag(&mut self, [from, to]: [Vec2; 2], radius: f32, velocity: Vec2, grip: f32) {
        let [from, to] = [from, to].map(from_above);
        tolerate(self.smoke.add(self.time, SmokeEvent::Draught { from, to, radius, velocity, grip }));
    }

    fn event(&mut self, event: &Event) {
        match *event {
            Event::Fired {
                family: Family::Bullet | Family::Fire | Family::Rocket, muzzle, direction, size, ..
            } => {
                for ahead in [10.0, 24.0] {
                    self.puff(muzzle + direction * ahead, 0.45 * size.sqrt(), 0.22 * size, MUZZLE_HEAT, false);
                }
                self.drag([muzzle, muzzle + direction * 30.0], 0.35, direction * 6.0, 0.7);
            }
            Event::ShotEnded { family: Family::Flame, origin, position, size, .. } => {
                self.puff(position, 0.75 * size, 0.14, SOOT_HEAT, false);
                self.drag([position; 2], 0.5, (position - origin).normalize_or_zero() * 2.0, 0.3);
            }
            Event::ShotEnded {
                family: Family::Ion | Family::Plasma,
                ending: Ending::Body | Ending::Obstacle,
                origin,
                position,
                size,
                ..
            } => {
                // What it sears smokes, back along the way that it came.
                let back = (origin - position).normalize_or_zero();
                self.puff(position + back * 14.0, 0.8 * size.sqrt(), 0.9 * size, MUZZLE_HEAT, false);
                self.drag([position, position + back * 30.0], 0.5, back * 5.0, 0.8);
            }
            Event::Explosion { position, radius, nuclear } => self.explosion(position, radius, nuclear),
            _ => {}
        }
    }

    /// Overlapping billows, each turning its own way, and a front that shoves them apart.
    fn explosion(&mut self, position: Vec2, radius: f32, nuclear: bool) {
        // A nuke's form a ring, since the player who set it off must still be seen.
        let (metres, (billows, nearest)) = (radius * METRES_PER_UNIT, if nuclear { (28, 0.27) } else { (5, 0.05) });
        for _ in 0..billows {
            let center = position + self.dice.direction() * radius * self.dice.between(nearest, nearest + 0.3);
            let size = metres * self.dice.between(0.6, 1.0) * if nuclear { 0.27 } else { 0.55 };
            let heat = BLAST_HEAT * self.dice.between(0.75, 1.0);
            self.puff(center, size, if nuclear { 3.0 } else { 1.7 }, heat, nuclear);
            let way = self.dice.direction();
            for side in [-1.0, 1.0] {
                let at = center + way.perp() * side * 0.45 * size / METRES_PER_UNIT;
                self.drag([at; 2], 0.6 * size, way * side * 4.5, 0.8);
            }
        }
        let blast = SmokeEvent::Blast { center: from_above(position), radius: metres, speed: 7.0 };
        tolerate(self.smoke.add(self.time, blast));
    }

    fn shots(&mut self, game: &Game) {
        for shot in game.shots.iter().rev().take(MOST_WAKES) {
            let (size, path) = (shot.rules.size, [shot.previous, shot.position]);
            let (speed, grip) = match shot.rules.family {
                Family::Rocket => {
                    let thickness = 0.8 * size * self.pace;
                    self.puff(shot.previous - shot.heading * 10.0, 0.42 * size.sqrt(), thickness, EXHAUST_HEAT, false);
                    let aside = self.dice.within(3.0);
                    self.drag([shot.previous; 2], 0.4, aside - shot.heading * 2.0, 0.6 * self.pace);
                    continue;
                }
                Family::Bullet | Family::SpiderPlasma => (4.0, 0.3),
                Family::Flame => (3.0, 0.1),
                _ => (7.0, 0.55),
            };
            self.drag(path, 0.3 * size.max(1.0), shot.heading * speed, grip);
        }
    }

    /// In a crowd they take turns.
    fn bodies(&mut self, game: &Game) {
        let turns = game.creatures.len().div_ceil(MOST_BODIES).max(1);
        let players = game.players.iter().map(|player| (player.previous, player.position, game.rules.player.radius));
        let creatures = game.creatures.iter().skip(game.tick as usize % turns).step_by(turns);
        for creature in creatures.clone().filter(|creature| creature.burning > 0.0) {
            self.puff(creature.position, 0.55, 0.035 * turns as f32 * self.pace, SOOT_HEAT, false);
        }
        let creatures = creatures.map(|creature| (creature.previous, creature.position, creature.radius));
        for (previous, position, radius) in players.chain(creatures).filter(|body| body.0 != body.1) {
            let velocity = (position - previous) * METRES_PER_UNIT / game.step_seconds;
            self.drag([position; 2], 1.4 * radius * METRES_PER_UNIT, velocity, (0.12 * turns as f32).min(0.7));
        }
    }
}

pub(super) fn observe(game: &Game, smoke: &mut Smoke, sprites: &mut SpriteSmoke, dice: Dice) {
    let (time, pace) = (game.clock - f64::from(game.step_seconds), game.step_seconds * 60.0);
    let mut air = Air { smoke, sprites, dice, time, pace: pace.min(1.0) };
    air.bodies(game);
    air.shots(game);
    game.events.iter().for_each(|event| air.event(event));
}

struct Sprite {
    id: u32,
    center: Vec2,
    radius: f32,
    thickness: f32,
    born: f64,
}

/// The latest puffs that are thick enough to see, oldest first.
#[derive(Default)]
pub struct SpriteSmoke(VecDeque<Sprite>);

impl SpriteSmoke {
    fn add(&mut self, sprite: Sprite) {
        if sprite.thickness > 0.1 && (0.0..100.0).contains(&sprite.radius) {
            let id = self.0.back().map_or(0, |last| last.id.wrapping_add(1));
            self.0.push_back(Sprite { id, ..sprite });
            self.0.drain(..self.0.len().saturating_sub(MOST_SPRITES));
        }
    }

    pub(super) fn draw(&self, stage: &mut Stage, moment: &Moment) {
        for &Sprite { id, center, radius, thickness, born } in &self.0 {
            let age = moment.since(born);
            let opacity = 0.7 * (1.0 - (-thickness).exp()) * smoothstep(SPRITE_SECONDS, 0.2, age);
            if opacity > 0.02 {
                let center = vec3(center.x + 0.3 * age, SHOT_HEIGHT + 0.4 * age, center.y);
                let sprite =
                    sprites::puff(stage, moment, center, radius * (1.0 + 0.6 * age), Vec3::splat(0.1), opacity);
                stage.show(("smoke", id), sprite);
            }
        }
    }
}
