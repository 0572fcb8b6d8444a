//! The rules table: every number that balances the game. Each replay carries the table that it was played under.
//!
//! Lengths are in arena units, times in seconds and angles in radians. A field added later must default to
//! "no effect", so that older tables play as they did.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Traits;

const STANDARD: &str = include_str!("../../../assets/rules.toml");
const MAX_CREATURES: usize = 20_000;
const MAX_ROWS: usize = 256;

/// Declares an enum and `ALL`, its values in order.
macro_rules! listed {
    ($(#[$attribute:meta])* pub enum $name:ident { $($(#[$mark:meta])* $value:ident,)* }) => {
        $(#[$attribute])*
        pub enum $name { $($(#[$mark])* $value,)* }

        impl $name {
            pub const ALL: [Self; [$($name::$value),*].len()] = [$(Self::$value),*];
        }
    };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub player: PlayerRules,
    pub world: WorldRules,
    pub survival: ModeRules,
    pub rush: ModeRules,
    pub shots: SpecialShots,
    pub weapons: Vec<Weapon>,
    pub breeds: Vec<Breed>,
    pub bonuses: Vec<BonusRules>,
    pub perks: Vec<Perk>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlayerRules {
    pub health: f32,
    pub radius: f32,
    pub speed: f32,
    /// How fast the velocity follows the controls, per second.
    pub agility: f32,
    /// How fast a gun's added spread wears off, in radians a second.
    pub steadying: f32,
    pub pickup_reach: f32,
    /// The experience for level 2, and what each further level costs more than the last.
    pub level_cost: [u32; 2],
    pub perks_offered: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorldRules {
    pub obstacles: u8,
    pub most_creatures: usize,
    /// Creatures that stand around the players from the first tick.
    pub opening_crowd: usize,
    pub emerge_seconds: f32,
    pub bite_interval: f32,
    pub burn_damage: f32,
    pub bonus_lifetime: f32,
    pub aura_radius: f32,
    pub cough_interval: f32,
}

/// `[a, b, c]` is a + bm + cm² after m minutes.
pub type Growth = [f32; 3];

/// How one game mode paces a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModeRules {
    /// The name of the weapon that players start with.
    pub weapon: String,
    pub perks: bool,
    /// The chance of a drop from a kill.
    pub drop_chance: f32,
    /// The seconds that chance takes to return after a drop, so that a massacre does not bury the floor.
    pub drop_recovery: Growth,
    pub spawns_a_second: Growth,
    pub creature_health: Growth,
    pub creature_speed: Growth,
    /// Each player after the first adds this share of spawns.
    pub spawns_per_extra_player: f32,
    /// Scales the clock by which breeds are introduced.
    pub breed_pace: f32,
    /// A ring of creatures closes in at this interval. 0 for never.
    pub ambush_interval: f32,
    pub boss_interval: f32,
}

/// What a shot looks like, and which perks strengthen it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    #[default]
    Bullet,
    Gauss,
    Fire,
    Ion,
    Plasma,
    SpiderPlasma,
    Pulse,
    Shrink,
    Rocket,
    Flame,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ShotRules {
    pub family: Family,
    pub damage: f32,
    pub speed: f32,
    pub range: f32,
    pub radius: f32,
    /// How big and bright it is drawn, with 1 for a rifle's.
    pub size: f32,
    /// How many creatures it passes through.
    pub pierce: u8,
    /// The speed that it gives a man-sized creature.
    pub knockback: f32,
    /// How many times lightning jumps on from its impact, and how far.
    pub arcs: u8,
    pub arc_reach: f32,
    /// Above 0, it deals its damage as an explosion.
    pub blast_radius: f32,
    /// How fast it turns toward a creature, per second.
    pub homing: f32,
    pub burn_seconds: f32,
    /// The share of a creature's size that a hit takes away.
    pub shrink: f32,
}

/// Shots that belong to no weapon.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpecialShots {
    pub fire_bullet: ShotRules,
    pub fireblast: ShotRules,
    pub shock_chain: ShotRules,
    pub nuke: ShotRules,
    pub spit: ShotRules,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weapon {
    pub name: String,
    pub clip: u16,
    pub interval: f32,
    pub reload: f32,
    pub pellets: u8,
    pub spread: f32,
    /// The spread that each shot adds.
    pub kick: f32,
    pub casings: bool,
    /// How often it drops, and from when.
    pub weight: f32,
    pub from: f32,
    pub shot: ShotRules,
}

listed! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum Species {
        #[default]
        Zombie,
        Lizard,
        Alien,
        Spider,
        Spitter,
    }
}

/// A variant of a species.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Breed {
    pub name: String,
    pub species: Species,
    pub radius: f32,
    pub health: f32,
    pub speed: f32,
    /// How fast it turns, per second.
    pub turning: f32,
    /// How far it weaves from the straight line, as a slope.
    pub weave: f32,
    /// The share by which its speed surges and drops.
    pub surge: f32,
    pub bite: f32,
    /// Seconds between spits, and the shots in each. 0 for none.
    pub spit_interval: f32,
    pub spit_shots: u8,
    pub experience: u32,
    /// How often it spawns, from when, and how many at once.
    pub weight: f32,
    pub from: f32,
    pub pack: u8,
    pub boss: bool,
    /// Multiplies the species' colours.
    pub tint: [f32; 3],
    /// From 0, plain to see, to 1.
    pub stealth: f32,
}

listed! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    pub enum BonusKind {
        #[default]
        Points,
        Weapon,
        Medikit,
        Nuke,
        Freeze,
        FireBullets,
        ShockChain,
        Fireblast,
        ReflexBoost,
        Shield,
        Speed,
        WeaponPowerUp,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BonusRules {
    pub kind: BonusKind,
    pub name: String,
    pub weight: f32,
    /// How long it lasts.
    pub seconds: f32,
    /// Points, health, a number of shots or a factor of speed, by its kind.
    pub amount: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Perk {
    pub name: String,
    pub description: String,
    /// How many times it can be taken.
    pub ranks: u8,
    pub gives: Traits,
}

impl Rules {
    /// The table that ships with the game.
    pub fn standard() -> Self {
        Self::amended("").expect("the built-in rules are valid")
    }

    /// The standard table with the values of a TOML document in place of its own. A list replaces the whole list.
    pub fn amended(changes: &str) -> Result<Self> {
        let mut table: toml::Table = STANDARD.parse()?;
        merge(&mut table, changes.parse()?);
        let rules: Self = table.try_into()?;
        rules.check()?;
        Ok(rules)
    }

    /// Refuses a table that cannot be played or stored.
    pub fn check(&self) -> Result<()> {
        let most = self.world.most_creatures.max(self.world.opening_crowd);
        ensure!(most <= MAX_CREATURES, "the rules ask for {most} creatures; the limit is {MAX_CREATURES}");
        let rows = [self.weapons.len(), self.breeds.len(), self.bonuses.len(), self.perks.len()];
        ensure!(rows.iter().all(|&rows| rows <= MAX_ROWS), "a list in the rules has more than {MAX_ROWS} entries");
        ensure!(is_moderate(&serde_json::to_value(self)?), "every number in the rules must lie within a billion of 0");
        for name in [&self.survival.weapon, &self.rush.weapon] {
            self.weapon_named(name).with_context(|| format!("the rules have no weapon named {name:?}"))?;
        }
        Ok(())
    }

    pub fn weapon_named(&self, name: &str) -> Option<usize> {
        self.weapons.iter().position(|weapon| weapon.name == name)
    }

    pub fn bonus(&self, kind: BonusKind) -> Option<&BonusRules> {
        self.bonuses.iter().find(|bonus| bonus.kind == kind)
    }
}

fn merge(table: &mut toml::Table, changes: toml::Table) {
    for (key, change) in changes {
        match (table.get_mut(&key), change) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(change)) => merge(inner, change),
            (_, change) => drop(table.insert(key, change)),
        }
    }
}

fn is_moderate(value: &serde_json::Value) -> bool {
    use serde_json::Value;
    match value {
        // JSON's form of NaN and of infinity.
        Value::Null => false,
        Value::Number(number) => number.as_f64().is_some_and(|number| number.abs() <= 1e9),
        Value::Array(items) => items.iter().all(is_moderate),
        Value::Object(fields) => fields.values().all(is_moderate),
        Value::Bool(_) | Value::String(_) => true,
    }
}
