//! What the fight leaves on the ground.

use alizarin::scene::effects::{Deposit, Ground, Stamp};
use glam::{Vec2, vec2};

use super::art::REMAINS_REACH;
use super::{Art, Dice, from_above, tolerate};
use crate::arena::look::{METRES_PER_UNIT, creatures};
use crate::arena::sim::{Death, Ending, Event, Family, Game};

/// The seconds after a death at which its pool has spread to a share of its size.
const POOL_GROWTH: [(f64, f32); 6] = [(0.35, 0.45), (0.5, 0.6), (0.65, 0.72), (0.8, 0.83), (1.0, 0.92), (1.2, 1.0)];
/// A corpse's relief is laid under it once its pool has spread, and is what stays when the body has sunk.
const REMAINS_SECONDS: f64 = 1.3;

/// Marks that are still to land, with their times.
#[derive(Default)]
pub struct Marks(Vec<(f64, Stamp)>);

/// Whether a hit draws blood, instead of searing the wound.
pub fn bleeds(family: Family) -> bool {
    !matches!(family, Family::Flame | Family::Shrink)
}

impl Marks {
    pub fn schedule(&mut self, time: f64, stamp: Stamp) {
        self.0.push((time, stamp));
    }

    pub(super) fn observe(&mut self, game: &Game, ground: &mut Ground, art: &Art, mut dice: Dice) {
        for event in &game.events {
            let mut round = |deposit, position, radius, amount| Stamp {
                direction: dice.direction(),
                amount,
                seed: dice.seed(),
                ..Stamp::new(deposit, from_above(position), radius)
            };
            let stamp = match *event {
                Event::Hit { frozen: false, position, direction, family, damage, .. } if bleeds(family) => {
                    spray(round(Deposit::Spray, position, 0.0, 0.5), direction, damage)
                }
                Event::PlayerHurt { shielded: false, position, direction, damage, .. } => {
                    spray(round(Deposit::Spray, position, 0.0, 0.6), direction, damage)
                }
                Event::PlayerDied { position, .. } => round(Deposit::Pool, position, 1.8, 0.9),
                Event::Explosion { position, radius, .. } => {
                    round(Deposit::Scorch, position, (radius * METRES_PER_UNIT).powf(0.85), 0.85)
                }
                Event::ShotEnded { family: Family::Flame, position, size, .. } => {
                    round(Deposit::Scorch, position, 0.8 * size, 0.07)
                }
                Event::ShotEnded {
                    family: Family::Plasma | Family::Ion | Family::Fire,
                    ending: Ending::Obstacle,
                    position,
                    size,
                    ..
                } => round(Deposit::Scorch, position, 0.6 * size, 0.3),
                Event::Killed(Death { shattered: true, position, radius, .. }) => {
                    round(Deposit::Ice, position, 3.0 * radius * METRES_PER_UNIT, 0.8)
                }
                Event::Killed(death) => {
                    self.lay_to_rest(game, &death, art, round(Deposit::Pool, death.position, 0.0, 0.0));
                    continue;
                }
                _ => continue,
            };
            self.schedule(game.clock, stamp);
        }
        for (time, stamp) in self.0.extract_if(.., |(time, _)| *time <= game.clock) {
            tolerate(ground.stamp(time, stamp));
        }
    }

    /// `pool` gives the outline of what spreads under the body.
    fn lay_to_rest(&mut self, game: &Game, death: &Death, art: &Art, pool: Stamp) {
        let breed = &game.rules.breeds[death.breed];
        let (position, direction, tint) = creatures::fallen(death, breed, f32::MAX);
        let (center, size) = (from_above(position), death.radius / creatures::MODEL_RADIUS);
        let (deposit, amount) = if death.burning { (Deposit::Scorch, 0.2) } else { (Deposit::Pool, 0.42) };
        for (seconds, share) in POOL_GROWTH {
            let half_size = vec2(1.55, 1.25) * size * share;
            self.schedule(game.clock + seconds, Stamp { deposit, center, direction, half_size, amount, ..pool });
        }
        let deposit = Deposit::Remains { texture: art.remains[breed.species as usize], tint };
        let remains = Stamp { direction, ..Stamp::new(deposit, center, REMAINS_REACH * size) };
        self.schedule(game.clock + REMAINS_SECONDS, remains);
    }
}

/// Stretches a stamp into a fan beyond the wound.
fn spray(at_wound: Stamp, direction: Vec2, damage: f32) -> Stamp {
    let half_size = vec2(1.0, 0.55) * (0.5 + 0.09 * damage.sqrt()).min(1.6);
    let direction = direction.normalize_or(Vec2::X);
    Stamp { center: at_wound.center + direction * half_size.x, direction, half_size, ..at_wound }
}
