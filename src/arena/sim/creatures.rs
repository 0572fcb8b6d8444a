//! Creatures: chasing, jostling, biting, spitting and dying.

use glam::Vec2;

use super::math::{run_down, turned, unit};
use super::obstacles::first_obstacle;
use super::{BonusKind, Breed, Death, Event, Game, Obstacle, Player};

/// How fast a knock wears off, per second.
const FRICTION: f32 = 7.0;
/// The share of an overlap that two bodies undo in a tick.
const FIRMNESS: f32 = 0.4;
const SPIT_RANGE: f32 = 300.0;
/// The radius of a creature that takes a shot's knockback in full.
const MAN_SIZED: f32 = 12.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Creature {
    /// Unique in the run, and rising along the list of creatures.
    pub id: u32,
    pub breed: usize,
    pub position: Vec2,
    /// Where it was a tick ago.
    pub previous: Vec2,
    pub heading: Vec2,
    pub radius: f32,
    pub health: f32,
    pub full_health: f32,
    pub speed: f32,
    /// The distance walked.
    pub stride: f32,
    /// Seconds since it began to climb out of the ground.
    pub age: f32,
    /// 1 when struck, then falling to 0.
    pub flash: f32,
    /// Seconds of burning left.
    pub burning: f32,
    /// The velocity that blows have given it.
    pub(super) push: Vec2,
    /// From 0 to 1; keeps a pack from weaving in step.
    pub(super) rhythm: f32,
    pub(super) bite_cooldown: f32,
    pub(super) spit_cooldown: f32,
}

/// A wave from -1 to 1 with period 1, for a phase that is not negative.
fn triangle_wave(phase: f32) -> f32 {
    (phase - (phase as u32) as f32 - 0.5).abs() * 4.0 - 1.0
}

impl Creature {
    pub(super) fn strike(&mut self, damage: f32, knock: Vec2) {
        let lightness = (MAN_SIZED / self.radius).min(1.2);
        self.health -= damage;
        self.push += knock * (lightness * lightness);
        self.flash = 1.0;
    }

    fn chase(&mut self, breed: &Breed, target: Vec2, seconds: f32) {
        let toward = unit(target - self.position);
        let wanted = toward + toward.perp() * (breed.weave * triangle_wave(self.age * 0.45 + self.rhythm));
        self.heading = unit(self.heading + (wanted - self.heading) * (breed.turning * seconds).min(1.0));
        let surge = 1.0 + breed.surge * triangle_wave(self.age * 0.9 + self.rhythm);
        let step = self.speed * surge * (1.0 - 0.5 * self.flash) * seconds;
        self.position += self.heading * step;
        self.stride += step;
    }

    fn avoid(&mut self, obstacles: &[Obstacle], step: f32) {
        for obstacle in obstacles {
            let Some(normal) = obstacle.expel(&mut self.position, self.radius) else { continue };
            // Sliding away from the obstacle's middle always ends at one of its tips.
            let side = self.heading.perp_dot(self.position - obstacle.center).signum();
            self.position -= normal.perp() * (side * step * (-normal.dot(self.heading)).max(0.0));
        }
    }
}

/// The living player nearest to a point.
pub(super) fn nearest_player(players: &[Player], point: Vec2) -> Option<usize> {
    let mut nearest = (None, f32::INFINITY);
    for (index, player) in players.iter().enumerate() {
        let distance = (player.position - point).length_squared();
        if player.is_alive() && distance < nearest.1 {
            nearest = (Some(index), distance);
        }
    }
    nearest.0
}

impl Game {
    pub fn is_frozen(&self) -> bool {
        self.seconds_left(BonusKind::Freeze, 0) > 0.0
    }

    pub(super) fn move_creatures(&mut self) {
        let (rules, seconds, frozen) = (self.rules.clone(), self.step_seconds, self.is_frozen());
        for creature in &mut self.creatures {
            creature.previous = creature.position;
            creature.flash = run_down(creature.flash, seconds * 8.0);
            creature.position += creature.push * seconds;
            // Stopping outright keeps the decay out of the slow subnormal numbers.
            creature.push *= if creature.push.length_squared() > 1.0 { 1.0 - FRICTION * seconds } else { 0.0 };
            if creature.burning > 0.0 {
                creature.burning = run_down(creature.burning, seconds);
                creature.health -= rules.world.burn_damage * (1.0 + self.progress.traits.fire_damage) * seconds;
            }
        }
        if !frozen {
            self.jostle();
            (0..self.creatures.len()).for_each(|index| self.hunt(index, &rules.breeds[self.creatures[index].breed]));
        }
        for creature in &mut self.creatures {
            creature.avoid(&self.obstacles, if frozen { 0.0 } else { creature.speed * seconds });
        }
    }

    fn jostle(&mut self) {
        self.grid.for_each_pair(|a, b| {
            let (apart, reach) = (b.position - a.position, a.radius + b.radius);
            let distance_squared = apart.length_squared();
            if distance_squared < reach * reach {
                let distance = distance_squared.sqrt();
                let (mass_a, mass_b) = (a.radius * a.radius, b.radius * b.radius);
                let shove = apart * (FIRMNESS * (reach - distance) / ((distance + 0.01) * (mass_a + mass_b)));
                self.creatures[a.index as usize].position -= shove * mass_b;
                self.creatures[b.index as usize].position += shove * mass_a;
            }
        });
    }

    fn hunt(&mut self, index: usize, breed: &Breed) {
        let (creature, seconds) = (&mut self.creatures[index], self.step_seconds);
        creature.age += seconds;
        if creature.age < self.rules.world.emerge_seconds {
            return;
        }
        let Some(player) = nearest_player(&self.players, creature.position) else {
            // With nobody left to hunt, they wander on.
            return creature.chase(breed, creature.position + creature.heading, seconds / 2.0);
        };
        let target = self.players[player].position;
        creature.chase(breed, target, seconds);
        creature.bite_cooldown -= seconds;
        creature.spit_cooldown -= seconds;
        let (offset, reach) = (target - creature.position, creature.radius + self.rules.player.radius);
        if offset.length_squared() < reach * reach {
            creature.position = target - unit(offset) * reach;
            if creature.bite_cooldown <= 0.0 {
                creature.bite_cooldown = self.rules.world.bite_interval;
                if self.progress.traits.thorns > 0.0 {
                    creature.strike(self.progress.traits.thorns, unit(offset) * -200.0);
                }
                self.hurt_player(player, breed.bite, unit(offset));
            }
        } else if breed.spit_interval > 0.0 && creature.spit_cooldown <= 0.0 && offset.length() < SPIT_RANGE {
            creature.spit_cooldown = breed.spit_interval;
            let (position, radius) = (creature.position, creature.radius);
            if first_obstacle(&self.obstacles, position, unit(offset), offset.length()).is_none() {
                self.events.push(Event::Spat { position });
                for shot in 0..breed.spit_shots {
                    let angle = (f32::from(shot) - f32::from(breed.spit_shots - 1) / 2.0) * 0.25;
                    self.launch(self.rules.shots.spit, position, turned(unit(offset), angle), radius);
                }
            }
        }
    }

    pub(super) fn remove_the_dead(&mut self) {
        let shattered = self.is_frozen();
        let dead: Vec<_> = self.creatures.extract_if(.., |creature| creature.health <= 0.0).collect();
        for Creature { id, breed, position, heading, radius, push, burning, .. } in dead {
            let burning = burning > 0.0;
            self.events.push(Event::Killed(Death { id, breed, position, heading, radius, push, shattered, burning }));
            self.progress.kills += 1;
            self.progress.experience = self.progress.experience.saturating_add(self.rules.breeds[breed].experience);
            (0..self.players.len()).for_each(|player| self.heal(player, self.progress.traits.leech));
            self.maybe_drop_bonus(position, self.rules.breeds[breed].boss);
        }
    }

    pub(super) fn index_creatures(&mut self) {
        self.grid.rebuild(self.creatures.iter().map(|creature| (creature.position, creature.radius)));
    }
}
