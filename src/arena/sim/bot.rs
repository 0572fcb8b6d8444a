//! A player made of code. It sees what a person sees and works the same controls.

use glam::Vec2;

use super::math::{direction, unit};
use super::obstacles::first_obstacle;
use super::{ARENA_CENTER, ARENA_SIZE, BonusKind, Controls, Creature, Family, Game, Input, Player};

const WAYS: u8 = 16;
/// It judges a way by where it leads in these many seconds.
const LOOKAHEAD: [f32; 2] = [0.25, 0.7];
const AWARENESS: f32 = 280.0;
/// How far its gun turns in a tick, as a chord of the unit circle.
const TURN_PER_TICK: f32 = 0.35;

/// What the bot does this tick, for every player.
pub fn play(game: &Game) -> Input {
    let mut input = Input::default();
    for (controls, player) in input.players.iter_mut().zip(&game.players).filter(|(_, player)| player.is_alive()) {
        *controls = control(game, player);
    }
    // Any perk will do, and varying the choice makes its runs differ.
    input.perk = game.tick.checked_rem(game.progress.offer.len() as u32).map(|choice| choice as u8);
    input
}

fn control(game: &Game, player: &Player) -> Controls {
    let (walk, shot) = (best_way(game, player), game.rules.weapons[player.weapon].shot);
    let Some(prey) = best_prey(game, player) else {
        return Controls { reload: true, ..Controls::new(walk, player.aim) };
    };
    let distance = (prey.position - player.position).length();
    let lead = (prey.position - prey.previous) * (distance / (shot.speed * game.step_seconds));
    let wanted = unit(prey.position + lead - player.position);
    let error = (wanted - player.heading).length();
    // Straight behind, the chord runs through the player and would never turn the gun.
    let turn = if error > 1.9 { player.heading.perp() } else { unit(wanted - player.heading) };
    let heading = if error < TURN_PER_TICK { wanted } else { unit(player.heading + turn * TURN_PER_TICK) };
    let fire = error < TURN_PER_TICK && distance < (shot.range + 40.0).min(400.0);
    Controls { fire, ..Controls::new(walk, heading * distance.max(40.0)) }
}

/// The creature in plain sight that is nearest, favouring those ahead of the gun.
fn best_prey<'a>(game: &'a Game, player: &Player) -> Option<&'a Creature> {
    let mut best = (None, f32::INFINITY);
    for creature in &game.creatures {
        let offset = creature.position - player.position;
        let cost = offset.length() - creature.radius - 0.25 * offset.dot(player.heading);
        if cost < best.1 && first_obstacle(&game.obstacles, player.position, unit(offset), offset.length()).is_none() {
            best = (Some(creature), cost);
        }
    }
    best.0
}

fn best_way(game: &Game, player: &Player) -> Vec2 {
    let harmless = f32::from(!game.is_frozen());
    let creatures = game.grid.touching(player.position, AWARENESS).map(|body| {
        let creature = &game.creatures[body.index as usize];
        (creature.position, creature.heading * creature.speed, creature.radius, harmless)
    });
    let spit = game.shots.iter().filter(|shot| shot.rules.family == Family::SpiderPlasma);
    let threats: Vec<_> =
        creatures.chain(spit.map(|shot| (shot.position, shot.heading * shot.rules.speed, 0.0, 0.6))).collect();
    let cost = |way: Vec2| {
        let costs = LOOKAHEAD.map(|seconds| {
            let place = player.position + way * (game.rules.player.speed * seconds);
            let danger = threats.iter().map(|&(position, velocity, radius, weight)| {
                let gap = ((position + velocity * seconds - place).length() - radius).max(8.0);
                weight * 2500.0 / (gap * gap)
            });
            danger.sum::<f32>() + confinement(game, player, place) - attraction(game, player, place)
        });
        costs[0] + costs[1] - 0.002 * way.dot(player.velocity)
    };
    let ways = (0..WAYS).map(|step| direction(std::f32::consts::TAU * f32::from(step) / f32::from(WAYS)));
    let costed = ways.chain([Vec2::ZERO]).map(|way| (way, cost(way)));
    costed.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(Vec2::ZERO, |(way, _)| way)
}

/// How much a place risks being cornered, or crowding or losing the team.
fn confinement(game: &Game, player: &Player, place: Vec2) -> f32 {
    let from_center = (place - ARENA_CENTER).abs();
    let edge = (from_center - (ARENA_SIZE / 2.0 - 130.0)).max(Vec2::ZERO).length_squared() / 1500.0;
    let obstacles = game.obstacles.iter().map(|obstacle| (22.0 - obstacle.distance(place)).max(0.0) * 0.4);
    let team = game.players.iter().filter(|mate| mate.is_alive() && !std::ptr::eq(*mate, player)).map(|mate| {
        let distance = (mate.position - place).length();
        (distance - 200.0).max(0.0) / 60.0 + (80.0 - distance).max(0.0) / 2.0
    });
    edge + from_center.length() / 500.0 + obstacles.chain(team).sum::<f32>()
}

fn attraction(game: &Game, player: &Player, place: Vec2) -> f32 {
    let pulls = game.bonuses.iter().map(|bonus| {
        let worth = match bonus.kind {
            BonusKind::Weapon if game.rules.weapons[player.weapon].weight > 0.0 => 0.6,
            BonusKind::Medikit => 2.0 - 1.5 * player.health / game.rules.player.health,
            _ => 1.2,
        };
        worth * 1800.0 / (150.0 + (bonus.position - place).length())
    });
    pulls.fold(0.0, f32::max)
}
