//! Players: walking, aiming, firing and reloading.

use glam::Vec2;

use super::math::{run_down, turned, unit};
use super::{ARENA_SIZE, BonusKind, Controls, Event, Game, TICK_SECONDS};

/// From a player's centre to the muzzle.
const MUZZLE_REACH: f32 = 30.0;

#[derive(Clone, Debug, Default)]
pub struct Player {
    pub position: Vec2,
    /// Where it was a tick ago.
    pub previous: Vec2,
    pub velocity: Vec2,
    /// Where the gun points.
    pub heading: Vec2,
    /// From the player to the point aimed at.
    pub aim: Vec2,
    /// The distance walked.
    pub stride: f32,
    pub health: f32,
    pub weapon: usize,
    pub ammo: u16,
    /// Seconds of reloading left, at the weapon's own pace.
    pub reloading: f32,
    /// The spread that recent shots have added.
    pub kick: f32,
    cooldown: f32,
    since_cough: f32,
}

impl Player {
    pub(super) fn new(position: Vec2, health: f32) -> Self {
        Self { position, previous: position, heading: Vec2::Y, aim: Vec2::Y * 100.0, health, ..Self::default() }
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    pub fn muzzle(&self) -> Vec2 {
        self.position + self.heading * MUZZLE_REACH
    }
}

impl Game {
    /// The rounds in a full clip of a player's weapon.
    pub fn clip_size(&self, player: usize) -> u16 {
        let clip = self.rules.weapons[self.players[player].weapon].clip;
        (f32::from(clip) * (1.0 + self.progress.traits.clip)).ceil() as u16
    }

    /// How far a player's next shot may stray, in radians.
    pub fn spread(&self, player: usize) -> f32 {
        let player = &self.players[player];
        (self.rules.weapons[player.weapon].spread + player.kick) / (1.0 + self.progress.traits.accuracy)
    }

    pub(super) fn arm(&mut self, player: usize, weapon: usize) {
        self.players[player].weapon = weapon;
        self.players[player].reloading = 0.0;
        self.players[player].ammo = self.clip_size(player);
    }

    pub(super) fn heal(&mut self, player: usize, amount: f32) {
        let player = &mut self.players[player];
        if player.is_alive() {
            player.health = (player.health + amount).min(self.rules.player.health);
        }
    }

    pub(super) fn update_player(&mut self, index: usize, controls: Controls) {
        self.players[index].previous = self.players[index].position;
        if !self.players[index].is_alive() {
            return;
        }
        // Slow motion holds players back half as much as the world, which is what makes it a bonus.
        let seconds = (self.step_seconds + TICK_SECONDS) / 2.0;
        self.walk(index, controls, seconds);
        self.work_gun(index, controls, seconds);
        self.use_perks(index);
    }

    fn walk(&mut self, index: usize, controls: Controls, seconds: f32) {
        let rules = self.rules.player;
        let speed = rules.speed * (1.0 + self.progress.traits.speed) * self.boost(BonusKind::Speed, index);
        let player = &mut self.players[index];
        player.velocity += (controls.walk() * speed - player.velocity) * (rules.agility * seconds).min(1.0);
        player.position += player.velocity * seconds;
        for obstacle in &self.obstacles {
            obstacle.expel(&mut player.position, rules.radius);
        }
        let inside = |value: f32| value.max(rules.radius).min(ARENA_SIZE - rules.radius);
        player.position = player.position.map(inside);
        player.stride += (player.position - player.previous).length();
        if controls.aim != [0; 2] {
            player.aim = controls.aim();
            player.heading = unit(player.aim);
        }
    }

    fn work_gun(&mut self, index: usize, controls: Controls, seconds: f32) {
        let (traits, clip) = (self.progress.traits, self.clip_size(index));
        let hurried = seconds * self.boost(BonusKind::WeaponPowerUp, index);
        let player = &mut self.players[index];
        player.kick = run_down(player.kick, (self.rules.player.steadying + player.kick * 2.0) * seconds);
        // What a cooldown overshoots carries into the next, so that fire rates are not rounded to ticks.
        player.cooldown = player.cooldown.max(0.0) - hurried * (1.0 + traits.fire_rate);
        if player.reloading > 0.0 {
            player.reloading = run_down(player.reloading, hurried * (1.0 + traits.reload_rate));
            if player.reloading == 0.0 {
                player.ammo = clip;
                self.events.push(Event::Reloaded { player: index });
            }
        } else if player.ammo == 0 || (controls.reload && player.ammo < clip) {
            player.reloading = self.rules.weapons[player.weapon].reload.max(TICK_SECONDS);
            self.events.push(Event::ReloadStarted { player: index });
            if player.ammo == 0 {
                let position = player.position;
                self.fire_ring(self.rules.shots.fireblast, position, traits.reload_burst as u8);
            }
        } else if controls.fire && player.cooldown <= 0.0 {
            self.pull_trigger(index);
        }
    }

    fn pull_trigger(&mut self, index: usize) {
        let (rules, spread) = (self.rules.clone(), self.spread(index));
        let fire_bullets = self.seconds_left(BonusKind::FireBullets, index) > 0.0;
        let player = &mut self.players[index];
        let weapon = &rules.weapons[player.weapon];
        let shot = if fire_bullets { rules.shots.fire_bullet } else { weapon.shot };
        player.cooldown += if fire_bullets { weapon.interval.clamp(0.1, 0.35) } else { weapon.interval };
        player.ammo -= u16::from(!fire_bullets);
        player.kick += weapon.kick;
        let (position, direction, muzzle) = (player.position, player.heading, player.muzzle());
        let (family, size) = (shot.family, shot.size);
        self.events.push(Event::Fired { player: index, weapon: player.weapon, family, muzzle, direction, size });
        if weapon.casings {
            let velocity = direction.perp() * 70.0 + player.velocity * 0.5;
            self.events.push(Event::Casing { position: position + direction * MUZZLE_REACH / 2.0, velocity });
        }
        for _ in 0..weapon.pellets {
            let heading = turned(direction, self.random.around_zero(spread));
            self.launch(shot, position, heading, MUZZLE_REACH);
        }
    }

    fn use_perks(&mut self, index: usize) {
        let (traits, seconds) = (self.progress.traits, self.step_seconds);
        self.heal(index, traits.regeneration * seconds);
        let player = &mut self.players[index];
        let (position, heading) = (player.position, player.heading);
        player.since_cough += seconds;
        if traits.cough > 0.0 && player.since_cough > self.rules.world.cough_interval {
            player.since_cough = 0.0;
            for _ in 0..traits.cough as u8 {
                let heading = turned(heading, self.random.around_zero(0.4));
                self.launch(self.rules.shots.fire_bullet, position, heading, self.rules.player.radius);
            }
        }
        if traits.aura > 0.0 {
            for body in self.grid.touching(position, self.rules.world.aura_radius) {
                self.creatures[body.index as usize].health -= traits.aura * seconds;
            }
        }
    }

    pub(super) fn hurt_player(&mut self, index: usize, damage: f32, direction: Vec2) {
        let shielded = self.seconds_left(BonusKind::Shield, index) > 0.0;
        let damage = if shielded { 0.0 } else { damage * (1.0 + self.progress.traits.damage_taken).max(0.1) };
        let player = &mut self.players[index];
        if !player.is_alive() {
            return;
        }
        let position = player.position;
        player.health = run_down(player.health, damage);
        self.events.push(Event::PlayerHurt { player: index, position, direction, damage, shielded });
        if !player.is_alive() {
            self.events.push(Event::PlayerDied { player: index, position });
            if self.progress.traits.revenge > 0.0 {
                self.detonate_nuke(position);
            }
        }
    }
}
