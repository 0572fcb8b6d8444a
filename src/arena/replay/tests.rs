use super::*;
use crate::arena::sim::{Controls, GameMode};
use crate::fuzz;

fn header(players: usize) -> Header {
    Header::new(
        Setup { seed: u64::MAX - 5, mode: GameMode::Survival, players },
        Daylight::Night,
        Rules::standard().into(),
    )
}

fn verify(replay: Replay) -> Result<Game> {
    let mut playback = Playback::new(replay);
    playback.seek(playback.replay.length(), |_| {})?;
    Ok(playback.game().clone())
}

fn read(bytes: &[u8]) -> Result<Replay> {
    Replay::from_bytes("run", bytes)
}

#[test]
fn random_inputs_survive_the_round_trip() {
    let mut rng = fastrand::Rng::with_seed(9);
    for players in 1..=4 {
        let header = header(players);
        let (mut recorder, mut game) = (Recorder::new(Vec::new(), &header).unwrap(), header.start());
        let mut inputs = vec![Input::default(); rng.usize(100..400)];
        for input in &mut inputs {
            input.perk = rng.bool().then(|| rng.u8(..9));
            input.players[..players].fill_with(|| Controls {
                walk: [rng.i8(..), rng.i8(..)],
                aim: [rng.i16(..), rng.i16(..)],
                fire: rng.bool(),
                reload: rng.bool(),
            });
            game.step(input);
            recorder.record(*input, &game).unwrap();
        }
        let replay = read(&recorder.finish().unwrap()).unwrap();
        assert!(replay.finished);
        assert_eq!(replay.header, header);
        assert_eq!(replay.ticks.iter().map(|tick| tick.input).collect::<Vec<_>>(), inputs);
        assert_eq!(verify(replay).unwrap().checksum(), game.checksum());
    }
}

#[test]
fn a_changed_input_is_reported_with_its_tick() {
    let mut replay = read(&header(2).record_bot(300).unwrap().0).unwrap();
    replay.ticks[136].input.players[1].aim[0] ^= 1;
    assert_eq!(verify(replay).unwrap_err().to_string(), "run diverges from its recording at tick 137");
}

#[test]
fn a_crash_loses_less_than_a_second() {
    let (header, mut written) = (header(1), Vec::new());
    let (mut recorder, mut game) = (Recorder::new(&mut written, &header).unwrap(), header.start());
    for _ in 0..179 {
        game.step(&Input::default());
        recorder.record(Input::default(), &game).unwrap();
    }
    let replay = read(&written).unwrap();
    assert!(!replay.finished);
    assert_eq!(verify(replay).unwrap().tick, 120);
}

#[test]
fn a_replay_cut_anywhere_is_refused_or_plays_what_is_left() {
    let bytes = header(1).record_bot(130).unwrap().0;
    let header_end = format::opening(&header(1)).unwrap().len();
    assert_eq!(read(&bytes[..header_end / 2]).unwrap_err().to_string(), "it is cut short within its header");
    for length in (0..bytes.len()).step_by(37) {
        let replay = read(&bytes[..length]);
        assert_eq!(replay.is_ok(), length >= header_end, "cut at {length}");
        if let Ok(replay) = replay {
            assert!(!replay.finished);
            assert!(verify(replay).unwrap().tick as usize + 3 >= (length - header_end) / 12);
        }
    }
}

#[test]
fn fuzzed_replays_verify_or_are_refused() {
    let bytes = header(2).record_bot(90).unwrap().0;
    fuzz::run(300, |rng| read(&fuzz::damaged_bytes(&bytes, rng)).and_then(verify).is_ok());
}

#[test]
fn fuzzed_rules_are_refused_or_give_a_replay_that_verifies() {
    let lively =
        "world.opening_crowd = 30\nplayer.level_cost = [1, 1]\nsurvival.drop_chance = 1\nsurvival.breed_pace = 99";
    let rules = serde_json::to_value(Rules::amended(lively).unwrap()).unwrap();
    fuzz::run(100, |rng| {
        let rules = serde_json::from_value::<Rules>(fuzz::damaged_value(&rules, &["Pistol", "ion", "nuke", ""], rng));
        let Some(mut rules) = rules.ok().filter(|rules| rules.check().is_ok()) else { return false };
        rules.survival.weapon = rng.choice(&rules.weapons).unwrap().name.clone();
        let (bytes, game) = Header { rules: rules.into(), ..header(2) }.record_bot(120).unwrap();
        assert!(game.players.iter().all(|player| player.position.is_finite()));
        assert!(game.creatures.iter().all(|creature| creature.position.is_finite()));
        assert_eq!(verify(read(&bytes).unwrap()).unwrap().checksum(), game.checksum());
        true
    });
}

#[test]
fn unknown_chunks_are_skipped_and_newer_versions_refused() {
    let mut bytes = header(1).record_bot(70).unwrap().0;
    let end = bytes.len() - format::closing().len();
    bytes.splice(end..end, *b"NOTE\x02\0\0\0hi");
    let replay = read(&bytes).unwrap();
    assert!(replay.finished && replay.length() == 70);

    bytes[8] = 2;
    assert!(read(&bytes).unwrap_err().to_string().contains("format version is 2"));
    let newer = format::opening(&Header { simulation_version: 7, ..header(1) }).unwrap();
    assert!(format!("{:#}", read(&newer).unwrap_err()).contains("simulation version is 7"));
}

#[test]
fn a_replay_plays_under_its_own_rules() {
    let rules = Rules::amended("survival.creature_speed = [3, 0, 0]").unwrap().into();
    let (bytes, recorded) = Header { rules, ..header(1) }.record_bot(400).unwrap();
    assert_ne!(recorded.checksum(), header(1).record_bot(400).unwrap().1.checksum());
    assert_eq!(verify(read(&bytes).unwrap()).unwrap().checksum(), recorded.checksum());
}

#[test]
fn seeking_back_and_forth_lands_on_the_recorded_state() {
    let mut playback = Playback::new(Replay::built_in("demo").unwrap());
    for tick in [900, 200, 201, 1500, 1] {
        playback.seek(tick, |_| {}).unwrap();
        assert_eq!(playback.game().checksum(), playback.replay.ticks[tick as usize - 1].checksum);
    }
    assert!(playback.seek(u32::MAX, |_| {}).unwrap_err().to_string().starts_with("demo has no tick"));
}

#[test]
fn the_built_in_replays_verify() {
    for (name, _) in BUILT_IN {
        let game = verify(Replay::built_in(name).unwrap()).unwrap();
        assert!(game.tick >= 600 && !game.is_over(), "{name}");
    }
}
