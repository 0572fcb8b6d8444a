//! Small things in flight: shards of ice, drops of blood and cartridge cases.

use std::collections::VecDeque;

use alizarin::scene::Instance;
use alizarin::scene::effects::{Deposit, Stamp};
use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::marks::{Marks, bleeds};
use super::{Dice, from_above};
use crate::arena::look::art::noise::{hash, smoothstep};
use crate::arena::look::{METRES_PER_UNIT, Moment, SHOT_HEIGHT, Stage};
use crate::arena::sim::{Death, Event, Game};

/// Beyond this many, a piece leaves its mark without being seen to fly.
const MOST_PIECES: usize = 256;
/// In metres a second squared. More than the Earth's, as the game is quicker too.
const GRAVITY: f32 = 16.0;

#[derive(Clone, Copy)]
enum Kind {
    Shard,
    Drop,
    Casing,
}

struct Piece {
    kind: Kind,
    id: u32,
    start: Vec3,
    velocity: Vec3,
    radius: f32,
    thrown: f64,
}

impl Piece {
    fn flight_seconds(&self) -> f32 {
        (self.velocity.y + (self.velocity.y.powi(2) + 2.0 * GRAVITY * self.start.y).sqrt()) / GRAVITY
    }

    fn position(&self, age: f32) -> Vec3 {
        self.start + (self.velocity - Vec3::Y * 0.5 * GRAVITY * age) * age
    }
}

#[derive(Default)]
pub struct Debris {
    pieces: VecDeque<Piece>,
    thrown: u32,
}

impl Debris {
    pub(super) fn observe(&mut self, game: &Game, marks: &mut Marks, mut dice: Dice) {
        // A frame may be drawn as far back as the last tick.
        let drawn = game.clock - f64::from(game.step_seconds);
        self.pieces.retain(|piece| drawn - piece.thrown < piece.flight_seconds().into());
        for event in &game.events {
            let (kind, count, position, push, scatter, radius) = match *event {
                Event::Killed(Death { shattered: true, position, radius, push, .. }) => {
                    (Kind::Shard, 9, position, push * 0.3 * METRES_PER_UNIT, 3.5, 0.014 * radius)
                }
                Event::Hit { frozen: true, position, direction, .. } => {
                    (Kind::Shard, 1, position, -direction, 2.5, 0.08)
                }
                Event::Hit { position, direction, family, .. } if bleeds(family) => {
                    (Kind::Drop, 3, position, direction * 4.0, 2.0, 0.05)
                }
                Event::Casing { position, velocity } => {
                    (Kind::Casing, 1, position, velocity * METRES_PER_UNIT, 0.8, 0.05)
                }
                _ => continue,
            };
            for _ in 0..count {
                let (start, level) = (from_above(position), push + dice.within(scatter));
                self.thrown = self.thrown.wrapping_add(1);
                let piece = Piece {
                    kind,
                    id: self.thrown,
                    start: vec3(start.x, SHOT_HEIGHT * dice.between(0.6, 1.0), start.y),
                    velocity: vec3(level.x, dice.between(0.0, 1.2) * scatter, level.y),
                    radius: radius.clamp(0.01, 1.0) * dice.between(0.6, 1.3),
                    thrown: drawn,
                };
                marks.schedule(drawn + f64::from(piece.flight_seconds()), mark_of(&piece, &mut dice));
                if self.pieces.len() < MOST_PIECES {
                    self.pieces.push_back(piece);
                }
            }
        }
    }

    pub(super) fn draw(&self, stage: &mut Stage, moment: &Moment) {
        let art = &moment.models.effects;
        for piece in &self.pieces {
            let (age, flight) = (moment.since(piece.thrown), piece.flight_seconds());
            let model = [art.shard, art.drop, art.casing][piece.kind as usize];
            let axis = (vec3(hash(piece.id, 0), hash(piece.id, 1), hash(piece.id, 2)) - 0.5).normalize_or(Vec3::X);
            let size = Vec3::splat(piece.radius * smoothstep(flight, flight - 0.05, age).max(0.01));
            let rotation = Quat::from_axis_angle(axis, 3.0 + 11.0 * age);
            let place = Affine3A::from_scale_rotation_translation(size, rotation, piece.position(age));
            stage.show(("debris", piece.id), Instance { casts_shadow: false, ..model.at(place) });
        }
    }
}

fn mark_of(piece: &Piece, dice: &mut Dice) -> Stamp {
    let (deposit, half_size, amount) = match piece.kind {
        Kind::Shard => (Deposit::Ice, vec2(3.2, 2.2) * piece.radius, 0.85),
        Kind::Drop => (Deposit::Pool, Vec2::splat(3.0 * piece.radius), 0.6),
        Kind::Casing => (Deposit::Casing, vec2(0.055, 0.02), 1.0),
    };
    let landing = piece.position(piece.flight_seconds());
    let (center, direction, seed) = (vec2(landing.x, landing.z), dice.direction(), dice.seed());
    Stamp { deposit, center, direction, half_size, amount, seed }
}
