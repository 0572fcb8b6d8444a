//! What happened in a tick, for drawing and sound. The simulation never reads its events back.

use glam::Vec2;
use serde::Serialize;

use super::{BonusKind, Family};

/// Positions are in arena units and directions have length 1. `player`, `weapon`, `breed` and `perk` are indices.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    /// One pull of a trigger, however many pellets it fires.
    Fired {
        player: usize,
        weapon: usize,
        family: Family,
        muzzle: Vec2,
        direction: Vec2,
        size: f32,
    },
    /// A spent case leaves a gun.
    Casing {
        position: Vec2,
        velocity: Vec2,
    },
    ReloadStarted {
        player: usize,
    },
    Reloaded {
        player: usize,
    },
    /// A creature spits plasma.
    Spat {
        position: Vec2,
    },
    /// A shot strikes a creature.
    Hit {
        breed: usize,
        position: Vec2,
        direction: Vec2,
        family: Family,
        damage: f32,
        frozen: bool,
    },
    /// A shot's flight is over.
    ShotEnded {
        id: u32,
        family: Family,
        origin: Vec2,
        position: Vec2,
        size: f32,
        ending: Ending,
    },
    /// Lightning jumps to a creature.
    Arc {
        from: Vec2,
        to: Vec2,
    },
    Explosion {
        position: Vec2,
        radius: f32,
        nuclear: bool,
    },
    Killed(Death),
    PlayerHurt {
        player: usize,
        position: Vec2,
        direction: Vec2,
        damage: f32,
        shielded: bool,
    },
    PlayerDied {
        player: usize,
        position: Vec2,
    },
    BonusTaken {
        player: usize,
        kind: BonusKind,
        position: Vec2,
    },
    BossArrived {
        breed: usize,
        position: Vec2,
    },
    LevelReached {
        level: u32,
    },
    PerkTaken {
        perk: usize,
    },
}

/// What stopped a shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Body,
    Obstacle,
    OutOfRange,
}

/// A creature as it leaves the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Death {
    pub id: u32,
    pub breed: usize,
    pub position: Vec2,
    pub heading: Vec2,
    pub radius: f32,
    /// The velocity that the last blows gave it.
    pub push: Vec2,
    /// It was frozen, and leaves shards in place of a corpse.
    pub shattered: bool,
    pub burning: bool,
}
