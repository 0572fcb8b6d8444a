//! Shots in flight, and what they do on impact: wounds, lightning and explosions.

use glam::Vec2;

use super::math::{direction, ray_enters_circle, unit};
use super::obstacles::first_obstacle;
use super::{ARENA_SIZE, Ending, Event, Family, Game, ShotRules};

const MAX_SHOTS: usize = 4096;
const HOMING_REACH: f32 = 170.0;
/// A creature shrunk below this radius pops.
const SMALLEST_RADIUS: f32 = 6.5;
/// The share of a shot's damage that each of its arcs deals.
const ARC_DAMAGE: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// Unique in the run, and rising along the list of shots.
    pub id: u32,
    /// With perks applied.
    pub rules: ShotRules,
    /// The muzzle that it left.
    pub origin: Vec2,
    pub position: Vec2,
    /// Where it was a tick ago.
    pub previous: Vec2,
    pub heading: Vec2,
    pub travelled: f32,
    /// The last creatures that it passed through, which it must not strike again.
    pierced: [u32; 8],
    /// The length of barrel left to sweep, so that a creature pressed against the shooter is hit too.
    barrel: f32,
}

impl Game {
    /// Fires a shot from the end of a barrel that starts at `shooter`.
    pub(super) fn launch(&mut self, mut rules: ShotRules, shooter: Vec2, heading: Vec2, barrel: f32) {
        if self.shots.len() >= MAX_SHOTS {
            return;
        }
        let traits = &self.progress.traits;
        let mastery = match rules.family {
            Family::Ion => traits.ion_damage,
            Family::Fire | Family::Flame => traits.fire_damage,
            _ => 0.0,
        };
        if rules.family != Family::SpiderPlasma {
            rules.damage *= 1.0 + traits.damage + mastery;
            rules.blast_radius *= 1.0 + traits.blast_radius;
            rules.pierce = rules.pierce.saturating_add(if rules.blast_radius > 0.0 { 0 } else { traits.pierce as u8 });
            rules.arcs = rules.arcs.saturating_add(if rules.arcs > 0 { traits.arcs as u8 } else { 0 });
        }
        // Uneven speeds spread a volley along its flight.
        rules.speed *= self.random.between(0.92, 1.08);
        let (id, origin) = (self.next_id(), shooter + heading * barrel);
        let (position, previous) = (origin, origin);
        self.shots.push(Shot {
            id,
            rules,
            origin,
            position,
            previous,
            heading,
            travelled: 0.0,
            pierced: [0; 8],
            barrel,
        });
    }

    pub(super) fn fire_ring(&mut self, rules: ShotRules, center: Vec2, count: u8) {
        for step in 0..count {
            self.launch(rules, center, direction(std::f32::consts::TAU * f32::from(step) / f32::from(count)), 10.0);
        }
    }

    pub(super) fn move_shots(&mut self) {
        let mut shots = std::mem::take(&mut self.shots);
        shots.retain_mut(|shot| {
            let Some(ending) = self.fly(shot) else { return true };
            let Shot { id, origin, position, rules: ShotRules { family, size, .. }, .. } = *shot;
            self.events.push(Event::ShotEnded { id, family, origin, position, size, ending });
            if shot.rules.blast_radius > 0.0 {
                self.explode(&shot.rules, position, false);
            }
            false
        });
        self.shots = shots;
    }

    fn fly(&mut self, shot: &mut Shot) -> Option<Ending> {
        if shot.rules.homing > 0.0
            && let Some(prey) = self.nearest_creature(shot.position + shot.heading * 90.0, HOMING_REACH, &[])
        {
            let wanted = unit(self.creatures[prey].position - shot.position);
            shot.heading = unit(shot.heading + wanted * (shot.rules.homing * self.step_seconds));
        }
        let (step, barrel) = (shot.rules.speed * self.step_seconds, std::mem::take(&mut shot.barrel));
        let (start, reach) = (shot.position - shot.heading * barrel, (barrel + step).min(ARENA_SIZE));
        let blocked = first_obstacle(&self.obstacles, start, shot.heading, reach);
        let length = blocked.unwrap_or(reach);
        let absorbed = match shot.rules.family {
            Family::SpiderPlasma => self.sweep_players(shot, start, length),
            _ => self.sweep_creatures(shot, start, length),
        };
        shot.previous = shot.position;
        shot.position = start + shot.heading * absorbed.unwrap_or(length);
        shot.travelled += step;
        let ending = absorbed.map(|_| Ending::Body).or(blocked.map(|_| Ending::Obstacle));
        ending.or((shot.travelled >= shot.rules.range).then_some(Ending::OutOfRange))
    }

    /// Hurts the first player on a shot's path, and gives the distance to them.
    fn sweep_players(&mut self, shot: &Shot, start: Vec2, length: f32) -> Option<f32> {
        let radius = self.rules.player.radius + shot.rules.radius;
        let mut living = self.players.iter().enumerate().filter(|(_, player)| player.is_alive());
        let (index, distance) = living.find_map(|(index, player)| {
            let distance = ray_enters_circle(start, shot.heading, player.position, radius)?;
            (distance <= length).then_some((index, distance))
        })?;
        self.hurt_player(index, shot.rules.damage, shot.heading);
        Some(distance)
    }

    /// Strikes the creatures on a shot's path in order, and gives the distance to the one that stops it.
    fn sweep_creatures(&mut self, shot: &mut Shot, start: Vec2, length: f32) -> Option<f32> {
        let nearby = self.grid.touching(start + shot.heading * (length / 2.0), length / 2.0 + shot.rules.radius);
        let mut on_path: Vec<_> = nearby
            .filter_map(|body| {
                let creature = &self.creatures[body.index as usize];
                let distance = ray_enters_circle(start, shot.heading, body.position, body.radius + shot.rules.radius)?;
                let counts = distance <= length && creature.health > 0.0 && !shot.pierced.contains(&creature.id);
                counts.then_some((distance, body.index as usize))
            })
            .collect();
        on_path.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (distance, index) in on_path {
            if shot.rules.blast_radius <= 0.0 {
                self.wound(index, shot, start + shot.heading * distance);
            }
            if shot.rules.pierce == 0 {
                return Some(distance);
            }
            shot.rules.pierce -= 1;
            shot.pierced.rotate_right(1);
            shot.pierced[0] = self.creatures[index].id;
        }
        None
    }

    fn wound(&mut self, index: usize, shot: &Shot, position: Vec2) {
        let (ShotRules { family, damage, .. }, direction, frozen) = (shot.rules, shot.heading, self.is_frozen());
        let creature = &mut self.creatures[index];
        creature.strike(damage, direction * shot.rules.knockback);
        creature.burning = creature.burning.max(shot.rules.burn_seconds);
        if shot.rules.shrink > 0.0 {
            let kept =
                1.0 - shot.rules.shrink.min(0.9) * if self.rules.breeds[creature.breed].boss { 0.1 } else { 1.0 };
            creature.radius *= kept;
            creature.health *= if creature.radius < SMALLEST_RADIUS { 0.0 } else { kept };
        }
        self.events.push(Event::Hit { breed: creature.breed, position, direction, family, damage, frozen });
        if shot.rules.arcs > 0 {
            self.chain_lightning(&shot.rules, self.creatures[index].position, vec![index]);
        }
    }

    /// Jumps from creature to creature, sparing those already `struck`.
    pub(super) fn chain_lightning(&mut self, rules: &ShotRules, mut from: Vec2, mut struck: Vec<usize>) {
        for _ in 0..rules.arcs {
            let Some(index) = self.nearest_creature(from, rules.arc_reach, &struck) else { return };
            let to = self.creatures[index].position;
            self.creatures[index].strike(rules.damage * ARC_DAMAGE, Vec2::ZERO);
            self.events.push(Event::Arc { from, to });
            struck.push(index);
            from = to;
        }
    }

    fn nearest_creature(&self, point: Vec2, reach: f32, spared: &[usize]) -> Option<usize> {
        let nearby = self.grid.touching(point, reach).map(|body| (body.index as usize, body.position - point));
        let prey = nearby.filter(|(index, _)| self.creatures[*index].health > 0.0 && !spared.contains(index));
        prey.min_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared())).map(|(index, _)| index)
    }

    pub(super) fn detonate_nuke(&mut self, position: Vec2) {
        let nuke = self.rules.shots.nuke;
        self.explode(&nuke, position, true);
    }

    fn explode(&mut self, rules: &ShotRules, position: Vec2, nuclear: bool) {
        let radius = rules.blast_radius;
        self.events.push(Event::Explosion { position, radius, nuclear });
        for body in self.grid.touching(position, radius) {
            let offset = body.position - position;
            let force = 1.0 - 0.7 * offset.length() / (radius + body.radius);
            self.creatures[body.index as usize].strike(rules.damage * force, unit(offset) * (rules.knockback * force));
        }
    }
}
