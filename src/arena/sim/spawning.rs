//! The pace of a run: packs from the edges, ambushes and bosses, ever faster.

use glam::Vec2;

use super::creatures::nearest_player;
use super::math::{direction, unit};
use super::rules::Growth;
use super::{ARENA_CENTER, ARENA_SIZE, Breed, Creature, Event, Game};

/// Packs climb out of the ground this far outside the arena, and never this near a player.
const OUTSIDE: f32 = 24.0;
const FAIR_DISTANCE: f32 = 260.0;

/// When the next things spawn.
#[derive(Clone, Debug, Default)]
pub(super) struct Pacing {
    /// Creatures that are due.
    owed: f32,
    since_ambush: f32,
    since_boss: f32,
    bosses: usize,
}

impl Game {
    pub(super) fn grown(&self, [start, linear, quadratic]: Growth) -> f32 {
        let minutes = (self.clock / 60.0) as f32;
        start + (linear + quadratic * minutes) * minutes
    }

    pub(super) fn spawn(&mut self) {
        if self.is_over() {
            return;
        }
        let (mode, seconds) = (self.mode_rules(), self.step_seconds);
        let company = 1.0 + mode.spawns_per_extra_player * (self.players.len() - 1) as f32;
        let rate = self.grown(mode.spawns_a_second) * company;
        let (ambush_interval, boss_interval) = (mode.ambush_interval, mode.boss_interval);
        self.pacing.owed += rate * seconds;
        self.pacing.since_ambush += seconds;
        self.pacing.since_boss += seconds;
        if self.is_frozen() {
            return;
        }
        if self.pacing.owed > 0.0 {
            self.spawn_pack();
        }
        if ambush_interval > 0.0 && self.pacing.since_ambush > ambush_interval {
            self.pacing.since_ambush = 0.0;
            self.spawn_ambush((rate * 5.0) as u8);
        }
        if boss_interval > 0.0 && self.pacing.since_boss > boss_interval {
            self.pacing.since_boss = 0.0;
            self.spawn_boss();
        }
    }

    fn pick_breed(&mut self, elapsed: f32, least_pack: u8) -> Option<usize> {
        let weight = |breed: &Breed| breed.weight * f32::from(breed.from <= elapsed && breed.pack >= least_pack);
        self.random.pick(self.rules.breeds.iter().map(weight))
    }

    fn pick_current_breed(&mut self, least_pack: u8) -> Option<usize> {
        self.pick_breed(self.clock as f32 * self.mode_rules().breed_pace, least_pack)
    }

    fn pick_edge(&mut self) -> Vec2 {
        let toward = self.random.direction();
        let offset = toward * ((ARENA_SIZE / 2.0 + OUTSIDE) / toward.x.abs().max(toward.y.abs()));
        if self.is_fair(ARENA_CENTER + offset) { ARENA_CENTER + offset } else { ARENA_CENTER - offset }
    }

    fn is_fair(&self, place: Vec2) -> bool {
        self.players.iter().all(|player| (player.position - place).length() > FAIR_DISTANCE)
    }

    fn spawn_pack(&mut self) {
        let Some(breed) = self.pick_current_breed(1) else { return };
        let (place, pack) = (self.pick_edge(), self.rules.breeds[breed].pack);
        self.pacing.owed -= f32::from(pack);
        for _ in 0..pack {
            let offset = self.random.direction() * self.random.between(0.0, 30.0);
            self.add_creature(breed, place + offset);
        }
    }

    fn spawn_ambush(&mut self, count: u8) {
        // Breeds that hunt alone are too dangerous to come by the dozen.
        let Some(breed) = self.pick_current_breed(3) else { return };
        let Some(player) = nearest_player(&self.players, ARENA_CENTER) else { return };
        for step in 0..count {
            let angle = std::f32::consts::TAU * f32::from(step) / f32::from(count);
            let place = self.players[player].position + direction(angle) * (FAIR_DISTANCE + 10.0);
            if self.is_fair(place) {
                self.add_creature(breed, place);
            }
        }
        // A lull follows, so that the run breathes.
        self.pacing.owed -= f32::from(count) * 0.7;
    }

    fn spawn_boss(&mut self) {
        let bosses = self.rules.breeds.iter().enumerate().filter(|(_, breed)| breed.boss);
        let Some((breed, _)) = bosses.cycle().nth(self.pacing.bosses) else { return };
        let position = self.pick_edge();
        self.pacing.bosses += 1;
        if self.add_creature(breed, position).is_some() {
            self.events.push(Event::BossArrived { breed, position });
        }
    }

    /// Lays the opening crowd out like a sunflower's seeds, in a wide oval around the players.
    pub(super) fn spawn_opening_crowd(&mut self) {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let (count, emerged) = (self.rules.world.opening_crowd, self.rules.world.emerge_seconds);
        let area_each = (220_000.0 / count as f32).min(215.0);
        for step in 0..count {
            let Some(breed) = self.pick_breed(f32::INFINITY, 1) else { return };
            let offset = direction(step as f32 * GOLDEN_ANGLE) * (170.0 * 170.0 + area_each * step as f32).sqrt();
            if let Some(creature) = self.add_creature(breed, ARENA_CENTER + offset * Vec2::new(1.3, 0.85)) {
                creature.age = emerged;
            }
        }
    }

    pub(super) fn add_creature(&mut self, breed: usize, position: Vec2) -> Option<&mut Creature> {
        if self.creatures.len() >= self.rules.world.most_creatures {
            return None;
        }
        let (id, build, rhythm) = (self.next_id(), self.random.between(0.88, 1.12), self.random.fraction());
        let (kind, mode) = (&self.rules.breeds[breed], self.mode_rules());
        let health = kind.health * build * build * self.grown(mode.creature_health);
        let quarry = nearest_player(&self.players, position).map_or(ARENA_CENTER, |index| self.players[index].position);
        self.creatures.push(Creature {
            id,
            breed,
            position,
            previous: position,
            heading: unit(quarry - position),
            radius: (kind.radius * build).max(1.0),
            health,
            full_health: health,
            speed: kind.speed / build * self.grown(mode.creature_speed),
            stride: rhythm * 100.0,
            rhythm,
            spit_cooldown: kind.spit_interval * rhythm,
            ..Creature::default()
        });
        self.creatures.last_mut()
    }
}
