use std::collections::HashSet;

use super::*;

const SECOND: u32 = TICKS_PER_SECOND;

fn start(seed: u64, mode: GameMode, players: usize, changes: &str) -> Game {
    Game::new(Setup { seed, mode, players }, Rules::amended(changes).unwrap().into())
}

/// An empty arena in which nothing spawns or drops.
fn range(weapon: &str) -> Game {
    let quiet = "spawns_a_second = [0, 0, 0], ambush_interval = 0, boss_interval = 0, drop_chance = 0";
    start(1, GameMode::Survival, 1, &format!("world.obstacles = 0\nsurvival = {{ weapon = {weapon:?}, {quiet} }}"))
}

/// Adds a zombie that stands still and does not die, at an offset from the player.
fn add_target(game: &mut Game, east: f32, south: f32) {
    let creature = game.add_creature(0, ARENA_CENTER + Vec2::new(east, south)).unwrap();
    (creature.speed, creature.health, creature.full_health, creature.radius) = (0.0, 1e4, 1e4, 12.0);
    game.index_creatures();
}

fn wounds(game: &Game) -> Vec<f32> {
    game.creatures.iter().map(|creature| creature.full_health - creature.health).collect()
}

fn hold(game: &mut Game, controls: Controls, ticks: u32) -> Vec<Event> {
    let input = Input { players: [controls; MAX_PLAYERS], perk: None };
    let events = (0..ticks).flat_map(|_| {
        game.step(&input);
        game.events.clone()
    });
    events.collect()
}

fn firing_east() -> Controls {
    Controls { fire: true, ..Controls::new(Vec2::ZERO, Vec2::X * 100.0) }
}

fn fire_once(game: &mut Game) {
    hold(game, firing_east(), 1);
    hold(game, Controls::default(), SECOND);
}

fn give_bonus(game: &mut Game, kind: BonusKind) {
    game.take_bonus(0, &Bonus { id: 0, kind, weapon: 0, position: game.players[0].position, age: 0.0 });
}

fn give_perk(game: &mut Game, name: &str) {
    game.progress.offer = vec![game.rules.perks.iter().position(|perk| perk.name == name).unwrap()];
    game.take_perk(0);
}

#[test]
fn the_bot_survives_for_minutes_and_its_runs_use_everything() {
    let rules = Rules::standard();
    let (mut weapons, mut bonuses, mut perks, mut breeds) =
        (HashSet::new(), HashSet::new(), HashSet::new(), HashSet::new());
    for seed in 1..=8 {
        let mut game = start(seed, GameMode::Survival, 1 + usize::from(seed > 6), "");
        while !game.is_over() && game.tick < 6 * 60 * SECOND {
            game.step(&bot::play(&game));
            for event in &game.events {
                match *event {
                    Event::Fired { weapon, .. } => weapons.insert(weapon),
                    Event::BonusTaken { kind, .. } => bonuses.insert(kind),
                    Event::PerkTaken { perk } => perks.insert(perk),
                    Event::Killed(death) => breeds.insert(death.breed),
                    _ => false,
                };
            }
        }
        assert!(game.ticks_survived > 2 * 60 * SECOND, "seed {seed} ended at tick {}", game.ticks_survived);
    }
    assert_eq!([weapons.len(), bonuses.len()], [rules.weapons.len(), rules.bonuses.len()]);
    assert_eq!([perks.len(), breeds.len()], [rules.perks.len(), rules.breeds.len()]);
}

#[test]
fn rush_has_one_gun_no_perks_and_an_end() {
    let mut game = start(1, GameMode::Rush, 1, "");
    while !game.is_over() {
        game.step(&bot::play(&game));
        assert!(game.bonuses.is_empty() && game.progress.offer.is_empty() && game.tick < 5 * 60 * SECOND);
    }
    assert_eq!(game.rules.weapons[game.players[0].weapon].name, "Assault Rifle");
    assert!(game.progress.kills > 50);
}

#[test]
fn every_weapon_wounds_at_its_rate_and_reloads_when_empty() {
    for weapon in Rules::standard().weapons {
        let mut game = range(&weapon.name);
        add_target(&mut game, 90.0, 0.0);
        let clip_seconds = f32::from(weapon.clip - 1) * weapon.interval;
        let events = hold(&mut game, firing_east(), ((clip_seconds + 0.3) / TICK_SECONDS) as u32);
        let fired = events.iter().filter(|event| matches!(event, Event::Fired { .. })).count();
        assert_eq!(fired, usize::from(weapon.clip), "{}", weapon.name);
        assert!(game.creatures.is_empty() || wounds(&game)[0] > 0.0, "{}", weapon.name);
        assert!(game.players[0].reloading > 0.0);
        hold(&mut game, Controls::default(), (weapon.reload / TICK_SECONDS) as u32);
        assert_eq!(game.players[0].ammo, weapon.clip);
    }
}

#[test]
fn bullets_stop_at_the_first_body_gauss_goes_through_and_walls_stop_both() {
    for (weapon, wall, expected) in
        [("Pistol", false, [26.0, 0.0]), ("Gauss Gun", false, [110.0, 110.0]), ("Gauss Gun", true, [110.0, 0.0])]
    {
        let mut game = range(weapon);
        add_target(&mut game, 26.0, 0.0);
        add_target(&mut game, 200.0, 0.0);
        let center = ARENA_CENTER + Vec2::X * 140.0;
        let obstacle = Obstacle { kind: ObstacleKind::Wall, center, axis: Vec2::Y, half_length: 40.0, radius: 9.0 };
        game.obstacles.extend(wall.then_some(obstacle));
        fire_once(&mut game);
        assert_eq!(wounds(&game), expected, "{weapon}");
    }
}

#[test]
fn ion_arcs_chain_and_the_master_chains_further() {
    for (master, struck) in [(false, 3), (true, 5)] {
        let mut game = range("Ion Rifle");
        (0..7).for_each(|step| add_target(&mut game, 100.0, 60.0 * step as f32));
        if master {
            give_perk(&mut game, "Ion Gun Master");
        }
        fire_once(&mut game);
        assert_eq!(wounds(&game).iter().filter(|&&wound| wound > 0.0).count(), struck);
    }
}

#[test]
fn creatures_walk_around_a_wall_and_keep_apart() {
    let mut game = range("Pistol");
    let center = ARENA_CENTER + Vec2::X * 100.0;
    game.obstacles.push(Obstacle { kind: ObstacleKind::Wall, center, axis: Vec2::Y, half_length: 60.0, radius: 9.0 });
    for step in 0..6 {
        game.add_creature(0, center + Vec2::X * (60.0 + step as f32));
    }
    game.players[0].health = 1e6;
    hold(&mut game, Controls::default(), 14 * SECOND);
    for (index, creature) in game.creatures.iter().enumerate() {
        assert!(creature.position.distance(ARENA_CENTER) < 60.0, "{creature:?}");
        let apart =
            |other: &Creature| other.position.distance(creature.position) > 0.8 * (other.radius + creature.radius);
        assert!(game.creatures[..index].iter().all(apart));
    }
}

#[test]
fn timed_bonuses_do_what_they_say_and_run_out() {
    let mut game = range("Pistol");
    game.add_creature(0, ARENA_CENTER + Vec2::X * 20.0).unwrap().age = 1.0;
    give_bonus(&mut game, BonusKind::Freeze);
    hold(&mut game, Controls::default(), 4 * SECOND);
    assert_eq!(game.creatures[0].position, ARENA_CENTER + Vec2::X * 20.0);
    give_bonus(&mut game, BonusKind::Shield);
    let events = hold(&mut game, Controls::default(), 6 * SECOND);
    assert!(events.iter().any(|event| matches!(event, Event::PlayerHurt { shielded: true, .. })));
    assert_eq!(game.players[0].health, 100.0);
    hold(&mut game, Controls::default(), 2 * SECOND);
    assert!(game.players[0].health < 100.0);

    let before = game.clock;
    give_bonus(&mut game, BonusKind::ReflexBoost);
    hold(&mut game, Controls::default(), SECOND);
    assert!((game.clock - before - 0.35).abs() < 1e-4);
}

#[test]
fn radioactivity_withers_and_revenge_clears_the_field() {
    let mut game = range("Pistol");
    add_target(&mut game, 80.0, 0.0);
    add_target(&mut game, 200.0, 0.0);
    give_perk(&mut game, "Radioactive");
    hold(&mut game, Controls::default(), SECOND);
    assert!((wounds(&game)[0] - 14.0).abs() < 0.1 && wounds(&game)[1] == 0.0);
    give_perk(&mut game, "Final Revenge");
    game.hurt_player(0, 500.0, Vec2::X);
    assert!(game.is_over() && wounds(&game)[1] > 300.0);
}

#[test]
fn bad_rules_are_refused_with_the_cause() {
    for (changes, cause) in [
        ("player.sped = 1", "unknown field `sped`"),
        ("player.speed = nan", "every number"),
        ("world.most_creatures = 20001", "the limit is 20000"),
        ("rush.weapon = 'Spoon'", "no weapon named \"Spoon\""),
    ] {
        let error = format!("{:#}", Rules::amended(changes).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn absurd_rules_neither_panic_nor_hang() {
    fn scramble(value: &mut serde_json::Value, rng: &mut fastrand::Rng) {
        use serde_json::Value;
        match value {
            Value::Number(number) if rng.u8(..8) == 0 && number.is_f64() => {
                *value = [0.0, -1.0, 1e-30, 1e9, -1e9][rng.usize(..5)].into();
            }
            Value::Number(_) if rng.u8(..8) == 0 => *value = [0, 255][rng.usize(..2)].into(),
            Value::Array(items) => items.iter_mut().for_each(|item| scramble(item, rng)),
            Value::Object(fields) => fields.values_mut().for_each(|field| scramble(field, rng)),
            _ => {}
        }
    }
    let standard = serde_json::to_value(Rules::amended("world.opening_crowd = 20").unwrap()).unwrap();
    for seed in 0..40 {
        let mut table = standard.clone();
        scramble(&mut table, &mut fastrand::Rng::with_seed(seed));
        let rules: Rules = serde_json::from_value(table).unwrap();
        rules.check().unwrap();
        let mut game = Game::new(Setup { seed, mode: GameMode::Survival, players: 2 }, rules.into());
        (0..200).for_each(|_| game.step(&bot::play(&game)));
        assert!(game.creatures.len() <= game.rules.world.most_creatures);
    }
}

#[test]
fn no_platform_mathematics_is_called() {
    let inexact = "sin cos tan sin_cos atan2 exp ln powf powi hypot mul_add to_angle from_angle angle_to lerp";
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/arena/sim")).unwrap() {
        let path = entry.unwrap().path();
        let source = std::fs::read_to_string(&path).unwrap();
        for name in inexact.split(' ') {
            let called = [".", "::"].iter().any(|prefix| source.contains(&format!("{prefix}{name}(")));
            assert!(!called, "{} calls {name}", path.display());
        }
    }
}
