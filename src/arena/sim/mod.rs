//! The game's rules, in fixed ticks that give the same bits on every platform. It knows nothing of drawing.
//!
//! The arena is a square of [`ARENA_SIZE`] units, with +X east and +Y south. A run is a function of its [`Setup`],
//! its [`Rules`] and one [`Input`] a tick. Changing what that function returns breaks every stored replay, so
//! rebalance in `assets/rules.toml`, and give new behaviour a rule that is off in older tables.

mod bonuses;
pub mod bot;
mod checksum;
mod creatures;
mod event;
mod grid;
mod input;
mod math;
mod obstacles;
mod perks;
mod players;
mod random;
mod rules;
mod shots;
mod spawning;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use bonuses::{Bonus, Effect};
pub use creatures::Creature;
pub use event::{Death, Ending, Event};
use grid::Grid;
pub use input::{Controls, Input};
pub use obstacles::{Obstacle, ObstacleKind, first_obstacle};
pub use perks::{Progress, Traits};
pub use players::Player;
use random::Random;
pub use rules::{BonusKind, Breed, Family, ModeRules, Rules, ShotRules, Species, Weapon};
pub use shots::Shot;
use spawning::Pacing;

/// Rises when the same setup, rules and inputs would no longer give the same run.
pub const VERSION: u32 = 1;
pub const TICKS_PER_SECOND: u32 = 60;
pub const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;
pub const MAX_PLAYERS: usize = 4;
pub const ARENA_SIZE: f32 = 1024.0;
pub const ARENA_CENTER: Vec2 = Vec2::splat(ARENA_SIZE / 2.0);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum GameMode {
    /// Ever more creatures, with weapons, bonuses and perks. Experience is the score.
    #[default]
    Survival,
    /// One rifle against a flood. Time is the score.
    Rush,
}

/// What a run starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub seed: u64,
    pub mode: GameMode,
    /// From 1 to [`MAX_PLAYERS`].
    pub players: usize,
}

/// The whole state of a run.
#[derive(Clone, Debug)]
pub struct Game {
    pub setup: Setup,
    pub rules: Arc<Rules>,
    /// The ticks played so far.
    pub tick: u32,
    /// The run's clock in seconds, which slow motion slows.
    pub clock: f64,
    /// How far the last tick moved that clock.
    pub step_seconds: f32,
    pub obstacles: Vec<Obstacle>,
    pub players: Vec<Player>,
    pub creatures: Vec<Creature>,
    pub shots: Vec<Shot>,
    pub bonuses: Vec<Bonus>,
    pub effects: Vec<Effect>,
    pub progress: Progress,
    /// The ticks in which somebody was alive.
    pub ticks_survived: u32,
    /// What happened in the last tick.
    pub events: Vec<Event>,
    random: Random,
    /// Of the creatures, as they stood when the last tick ended.
    grid: Grid,
    pacing: Pacing,
    last_drop: f64,
    last_id: u32,
}

impl Game {
    /// A run at tick 0, under rules that have passed [`Rules::check`].
    pub fn new(setup: Setup, rules: Arc<Rules>) -> Self {
        let mut random = Random::new(setup.seed);
        let abreast = |index: usize| Vec2::X * 44.0 * (index as f32 - (setup.players - 1) as f32 / 2.0);
        let players = (0..setup.players).map(|index| Player::new(ARENA_CENTER + abreast(index), rules.player.health));
        let mut game = Self {
            setup,
            tick: 0,
            clock: 0.0,
            step_seconds: TICK_SECONDS,
            obstacles: Obstacle::scatter(rules.world.obstacles, &mut random),
            players: players.collect(),
            creatures: Vec::new(),
            shots: Vec::new(),
            bonuses: Vec::new(),
            effects: Vec::new(),
            progress: Progress::default(),
            ticks_survived: 0,
            events: Vec::new(),
            random,
            grid: Grid::default(),
            pacing: Pacing::default(),
            last_drop: 0.0,
            last_id: 0,
            rules,
        };
        let weapon = game.rules.weapon_named(&game.mode_rules().weapon).expect("checked rules name real weapons");
        (0..setup.players).for_each(|player| game.arm(player, weapon));
        game.spawn_opening_crowd();
        game.index_creatures();
        game
    }

    /// Plays one tick.
    pub fn step(&mut self, input: &Input) {
        self.events.clear();
        self.tick += 1;
        self.ticks_survived += u32::from(!self.is_over());
        self.step_seconds = TICK_SECONDS * self.boost(BonusKind::ReflexBoost, 0).clamp(0.0, 1.0);
        self.clock += f64::from(self.step_seconds);
        if let Some(choice) = input.perk {
            self.take_perk(choice);
        }
        (0..self.players.len()).for_each(|player| self.update_player(player, input.players[player]));
        self.move_shots();
        self.update_bonuses();
        self.move_creatures();
        self.remove_the_dead();
        self.spawn();
        self.index_creatures();
        self.gain_levels();
    }

    /// Whether every player is dead. The world goes on without them.
    pub fn is_over(&self) -> bool {
        !self.players.iter().any(Player::is_alive)
    }

    /// Where the run stands, in one line.
    pub fn summary(&self) -> String {
        let fate = if self.is_over() { format!("died at tick {}", self.ticks_survived) } else { "alive".to_owned() };
        let Progress { kills, experience, .. } = self.progress;
        format!("{} ticks, {kills} kills, {experience} points, {fate}, checksum {:08x}", self.tick, self.checksum())
    }

    pub fn mode_rules(&self) -> &ModeRules {
        match self.setup.mode {
            GameMode::Survival => &self.rules.survival,
            GameMode::Rush => &self.rules.rush,
        }
    }

    fn next_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }
}
