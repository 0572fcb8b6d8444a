//! What the players do in one tick. Whole numbers only, so that a replay holds it exactly.

use glam::Vec2;

use super::MAX_PLAYERS;

const WALK_STEPS: f32 = 127.0;
const AIM_STEPS_PER_UNIT: f32 = 8.0;

/// One player's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    /// Eastward and southward, in 127ths of full speed.
    pub walk: [i8; 2],
    /// From the player to the point aimed at, in eighths of a unit.
    pub aim: [i16; 2],
    pub fire: bool,
    pub reload: bool,
}

impl Controls {
    /// Walks at a share of full speed, and aims at an offset from the player.
    pub fn new(walk: Vec2, aim: Vec2) -> Self {
        Self {
            walk: (walk * WALK_STEPS).to_array().map(|value| value.round() as i8),
            aim: (aim * AIM_STEPS_PER_UNIT).to_array().map(|value| value.round() as i16),
            ..Self::default()
        }
    }

    /// No longer than 1.
    pub(super) fn walk(self) -> Vec2 {
        let walk = Vec2::from(self.walk.map(f32::from)) / WALK_STEPS;
        walk / walk.length().max(1.0)
    }

    pub(super) fn aim(self) -> Vec2 {
        Vec2::from(self.aim.map(f32::from)) / AIM_STEPS_PER_UNIT
    }
}

/// Everything that enters the simulation in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub players: [Controls; MAX_PLAYERS],
    /// Takes the perk at this place in the current offer.
    pub perk: Option<u8>,
}
