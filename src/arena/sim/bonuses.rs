//! Bonuses: dropping them, picking them up, and their effects.

use glam::Vec2;

use super::creatures::nearest_player;
use super::math::unit;
use super::{ARENA_SIZE, BonusKind, Event, Game};

const MAX_BONUSES: usize = 16;
const MAGNET_REACH: f32 = 220.0;

/// A bonus lying on the ground.
#[derive(Clone, Copy, Debug)]
pub struct Bonus {
    /// Unique in the run, and rising along the list of bonuses.
    pub id: u32,
    pub kind: BonusKind,
    /// The weapon that a weapon bonus gives.
    pub weapon: usize,
    pub position: Vec2,
    pub age: f32,
}

/// A timed bonus at work.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub kind: BonusKind,
    /// None when it holds for the whole world.
    pub player: Option<usize>,
    pub seconds_left: f32,
    amount: f32,
}

impl Game {
    fn effect(&self, kind: BonusKind, player: usize) -> Option<&Effect> {
        self.effects.iter().find(|effect| effect.kind == kind && effect.player.is_none_or(|owner| owner == player))
    }

    /// How long a timed bonus still holds for a player.
    pub fn seconds_left(&self, kind: BonusKind, player: usize) -> f32 {
        self.effect(kind, player).map_or(0.0, |effect| effect.seconds_left)
    }

    /// The factor that a timed bonus gives a player, or 1 without it.
    pub(super) fn boost(&self, kind: BonusKind, player: usize) -> f32 {
        self.effect(kind, player).map_or(1.0, |effect| effect.amount)
    }

    pub(super) fn maybe_drop_bonus(&mut self, position: Vec2, certain: bool) {
        let chance = self.mode_rules().drop_chance * (1.0 + self.progress.traits.drop_chance);
        if chance <= 0.0 || self.bonuses.len() >= MAX_BONUSES {
            return;
        }
        // Nobody is left for long with the starting gun.
        let starter = self.rules.weapon_named(&self.mode_rules().weapon);
        let unarmed = self.players.iter().filter(|player| player.is_alive() && Some(player.weapon) == starter).count();
        let needs_weapon = unarmed > self.bonuses.iter().filter(|bonus| bonus.kind == BonusKind::Weapon).count();
        let recovered = ((self.clock - self.last_drop) as f32 / self.grown(self.mode_rules().drop_recovery)).min(1.0);
        if !certain && !self.random.chance(if needs_weapon { 0.4 } else { chance * recovered }) {
            return;
        }
        let Some(drawn) = self.random.pick(self.rules.bonuses.iter().map(|bonus| bonus.weight)) else { return };
        let kind = if needs_weapon { BonusKind::Weapon } else { self.rules.bonuses[drawn].kind };
        let weights = self.rules.weapons.iter().enumerate().map(|(index, weapon)| {
            let held = self.players.iter().all(|player| player.weapon == index);
            weapon.weight * f32::from(!held && f64::from(weapon.from) <= self.clock)
        });
        let weapon = self.random.pick(weights).unwrap_or(self.players[0].weapon);
        let mut position = position.map(|value| value.clamp(32.0, ARENA_SIZE - 32.0));
        for obstacle in &self.obstacles {
            obstacle.expel(&mut position, 16.0);
        }
        let id = self.next_id();
        self.bonuses.push(Bonus { id, kind, weapon, position, age: 0.0 });
        self.last_drop = self.clock;
    }

    pub(super) fn update_bonuses(&mut self) {
        let seconds = self.step_seconds;
        self.effects.retain_mut(|effect| {
            effect.seconds_left -= seconds;
            effect.seconds_left > 0.0
        });
        let mut bonuses = std::mem::take(&mut self.bonuses);
        bonuses.retain_mut(|bonus| {
            bonus.age += seconds;
            if let Some(player) = nearest_player(&self.players, bonus.position) {
                let offset = self.players[player].position - bonus.position;
                if offset.length() < self.rules.player.pickup_reach {
                    self.take_bonus(player, bonus);
                    return false;
                }
                // A weapon replaces the one in hand, so it is never forced on anyone.
                if offset.length() < MAGNET_REACH && bonus.kind != BonusKind::Weapon {
                    bonus.position += unit(offset) * (self.progress.traits.magnet * seconds);
                }
            }
            bonus.age < self.rules.world.bonus_lifetime
        });
        self.bonuses = bonuses;
    }

    pub(super) fn take_bonus(&mut self, player: usize, &Bonus { kind, weapon, position, .. }: &Bonus) {
        let (seconds, amount) = self.rules.bonus(kind).map_or((0.0, 0.0), |rules| (rules.seconds, rules.amount));
        let (seconds, shots) = (seconds * (1.0 + self.progress.traits.bonus_seconds), self.rules.shots);
        self.events.push(Event::BonusTaken { player, kind, position });
        match kind {
            BonusKind::Points => self.progress.experience = self.progress.experience.saturating_add(amount as u32),
            BonusKind::Weapon => self.arm(player, weapon),
            BonusKind::Medikit => self.heal(player, amount),
            BonusKind::Nuke => self.detonate_nuke(position),
            BonusKind::ShockChain => self.chain_lightning(&shots.shock_chain, position, Vec::new()),
            BonusKind::Fireblast => self.fire_ring(shots.fireblast, position, amount as u8),
            BonusKind::Freeze | BonusKind::ReflexBoost => {
                self.start_effect(Effect { kind, player: None, seconds_left: seconds, amount });
            }
            BonusKind::FireBullets | BonusKind::Shield | BonusKind::Speed | BonusKind::WeaponPowerUp => {
                self.start_effect(Effect { kind, player: Some(player), seconds_left: seconds, amount });
            }
        }
    }

    fn start_effect(&mut self, new: Effect) {
        match self.effects.iter_mut().find(|effect| (effect.kind, effect.player) == (new.kind, new.player)) {
            Some(running) => running.seconds_left += new.seconds_left,
            None => self.effects.push(new),
        }
    }
}
