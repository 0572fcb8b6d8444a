//! The named moments. In each, one soldier stands in a slow crowd and sweeps a gun that never needs reloading.

use anyhow::Result;
use glam::{Vec2, vec2};

use crate::arena::Daylight::{self, Day, Dusk, Night};
use crate::arena::sim::BonusKind::{self, Freeze, Medikit, Nuke, Shield, ShockChain};
use crate::arena::sim::{ARENA_CENTER, Bonus, Controls, Game, GameMode, Input, Rules, Setup, TICK_SECONDS};

/// The crowd stands in an oval this far out from the soldier, in units.
const CROWD_REACH: Vec2 = vec2(400.0, 270.0);
const GOLDEN_ANGLE: f32 = 2.399_963;

pub struct Moment {
    pub name: &'static str,
    pub daylight: Daylight,
    /// The one that is shown.
    pub tick: u32,
    weapon: &'static str,
    crowd: usize,
    /// Of the gun, in radians a second.
    turning: f32,
    /// It is picked up on this tick.
    bonus: Option<(u32, BonusKind)>,
    /// Anything else that sets the scene, before the first tick.
    prepare: fn(&mut Game),
}

const PLAIN: Moment = Moment {
    name: "",
    daylight: Dusk,
    tick: 150,
    weapon: "Assault Rifle",
    crowd: 70,
    turning: 0.55,
    bonus: None,
    prepare: |_| {},
};

#[rustfmt::skip]
pub static MOMENTS: [Moment; 9] = [
    Moment { name: "aged-blood", daylight: Night, tick: 3000, weapon: "Plasma Rifle", prepare: give_sight, ..PLAIN },
    Moment { name: "fire-on-ice", weapon: "Flamethrower", crowd: 90, bonus: Some((30, Freeze)), ..PLAIN },
    Moment { name: "rocket-smoke", daylight: Day, tick: 230, weapon: "Seeker Rockets", crowd: 40, prepare: give_sight, ..PLAIN },
    Moment { name: "nuke", tick: 84, weapon: "Gauss Gun", crowd: 120, bonus: Some((60, Nuke)), ..PLAIN },
    Moment { name: "ions-in-smoke", daylight: Night, tick: 200, weapon: "Ion Minigun", bonus: Some((20, Nuke)), ..PLAIN },
    Moment { name: "dense-beams", daylight: Night, tick: 420, weapon: "Ion Minigun", crowd: 110, turning: 1.7, prepare: fan_out, ..PLAIN },
    Moment { name: "shock-chain", tick: 64, weapon: "Pulse Gun", crowd: 110, bonus: Some((60, ShockChain)), prepare: drop_bonuses, ..PLAIN },
    Moment { name: "monster-vision", daylight: Night, tick: 90, crowd: 50, prepare: hide_the_crowd, ..PLAIN },
    Moment { name: "aura-and-shield", daylight: Night, tick: 298, weapon: "Plasma Shotgun", bonus: Some((200, Shield)), prepare: give_aura, ..PLAIN },
];

fn give_sight(game: &mut Game) {
    game.progress.traits.laser_sight = 1.0;
}

fn give_aura(game: &mut Game) {
    game.progress.traits.aura = 14.0;
}

fn fan_out(game: &mut Game) {
    let rules = std::sync::Arc::make_mut(&mut game.rules);
    rules.weapons.iter_mut().for_each(|weapon| (weapon.spread, weapon.pellets, weapon.shot.pierce) = (1.3, 2, 2));
}

fn drop_bonuses(game: &mut Game) {
    for (kind, id) in [Medikit, Shield, Nuke].into_iter().zip(1..) {
        let position = ARENA_CENTER + vec2(-70.0, 50.0 * id as f32 - 100.0);
        game.bonuses.push(Bonus { id: u32::MAX - id, kind, weapon: 0, position, age: 0.0 });
    }
}

fn hide_the_crowd(game: &mut Game) {
    std::sync::Arc::make_mut(&mut game.rules).breeds.iter_mut().for_each(|breed| breed.stealth = 0.95);
    game.creatures.iter_mut().for_each(|creature| creature.speed *= 3.0);
    game.progress.traits.monster_vision = 1.0;
}

impl Moment {
    /// The run at tick 0.
    pub fn start(&self) -> Result<Game> {
        let mut rules = Rules::standard();
        let survival = &mut rules.survival;
        (survival.weapon, survival.perks, survival.drop_chance) = (self.weapon.into(), false, 0.0);
        (survival.creature_speed, rules.world.opening_crowd, rules.player.health) = ([0.3, 0.0, 0.0], self.crowd, 1e6);
        rules.weapons.iter_mut().for_each(|weapon| weapon.clip = 10_000);
        rules.check()?;
        let mut game = Game::new(Setup { seed: 1, mode: GameMode::Survival, players: 1 }, rules.into());
        for (index, creature) in game.creatures.iter_mut().enumerate() {
            let outward = (0.1 + 0.9 * index as f32 / self.crowd as f32).sqrt();
            creature.position = ARENA_CENTER + Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * CROWD_REACH * outward;
        }
        (self.prepare)(&mut game);
        Ok(game)
    }

    pub fn step(&self, game: &mut Game) {
        if let Some((_, kind)) = self.bonus.filter(|(tick, _)| *tick == game.tick + 1) {
            game.bonuses.push(Bonus { id: u32::MAX, kind, weapon: 0, position: game.players[0].position, age: 0.0 });
        }
        // The gun turns steadily, and points a little south of east at the moment itself.
        let angle = (game.tick as f32 - self.tick as f32) * TICK_SECONDS * self.turning + 0.4;
        let mut input = Input::default();
        input.players[0] = Controls { fire: true, ..Controls::new(Vec2::ZERO, Vec2::from_angle(angle) * 150.0) };
        game.step(&input);
    }
}
