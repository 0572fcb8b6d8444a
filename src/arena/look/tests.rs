use std::path::Path;

use alizarin::scene::LightShape;

use super::art::species::{self, Gait};
use super::*;
use crate::arena::replay::{Playback, Replay};
use crate::arena::sim::{Controls, Family, GameMode, Input, Rules, Setup, Species};

const WIDE: f32 = 16.0 / 9.0;

fn view(classic: bool) -> View {
    let mut settings = Settings::default();
    settings.mode = if classic { Mode::Classic } else { Mode::Rtx };
    View::of(Vec2::new(WIDE, 1.0) * 720.0, &settings)
}

fn open(name: &str) -> (Playback, Look) {
    let playback = Playback::new(Replay::open(Path::new(name)).unwrap());
    let look = Look::new(playback.game(), playback.replay.header.daylight);
    (playback, look)
}

#[test]
fn every_pose_of_a_species_has_the_same_few_outward_triangles() {
    let details = [(Detail::Fine, 300..=600), (Detail::Coarse, 150..=280)];
    for (species, (detail, budget)) in
        Species::ALL.iter().flat_map(|&species| details.clone().map(|one| (species, one)))
    {
        let standing = species::model(species, Gait { phase: 0.0, collapse: 0.0 }, detail);
        assert!(budget.contains(&standing.triangles.len()), "{species:?}: {}", standing.triangles.len());
        let corners =
            standing.triangles.iter().map(|triangle| triangle.map(|index| standing.positions[index as usize]));
        assert!(corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f32>() > 0.0, "{species:?} is inside out");
        for (phase, collapse) in [(0.3, 0.0), (0.8, 0.0), (0.0, 0.5), (0.0, 1.0)] {
            let posed = species::model(species, Gait { phase, collapse }, detail);
            assert_eq!(posed.triangles, standing.triangles);
            assert_ne!(posed.positions, standing.positions);
        }
    }
}

#[test]
fn the_crowd_replay_keeps_its_crowd_and_beams_in_view() {
    let (mut playback, mut look) = open("crowd");
    for tick in 60..=120 {
        playback.seek(tick, |game| look.observe(game)).unwrap();
        let game = playback.game();
        look.draw(game, view(false));
        let in_view = |position: Vec2| look.lens(WIDE).project(position, 0.0).abs().max_element() < 1.0;
        let creatures = game.creatures.iter().filter(|creature| in_view(creature.position)).count();
        let flying = game.shots.iter().filter(|shot| shot.rules.family == Family::Ion).map(|shot| shot.position);
        let lingering = look.recent.iter().filter_map(|&(event, _, time)| match event {
            Event::ShotEnded { family: Family::Ion, position, .. } => {
                (game.clock - time < lights::AFTERGLOW_SECONDS.into()).then_some(position)
            }
            _ => None,
        });
        let beams = flying.chain(lingering).filter(|&position| in_view(position)).count();
        assert!(creatures >= 384 && beams >= 16, "tick {tick}: {creatures} creatures and {beams} beams");
    }
}

#[test]
fn a_volley_is_one_light_until_it_fans_out_and_its_total_stays() {
    let rules = Rules::amended("world.obstacles = 0\nsurvival.weapon = 'Plasma Shotgun'").unwrap();
    let mut game = Game::new(Setup { seed: 1, mode: GameMode::Survival, players: 1 }, rules.into());
    let (mut look, mut input) = (Look::new(&game, Daylight::Day), Input::default());
    input.players[0] = Controls { fire: true, ..Controls::new(Vec2::ZERO, Vec2::X * 100.0) };
    let beams = Vec::from_iter((0..26).map(|_| {
        game.step(&input);
        look.observe(&game);
        let lights = look.draw(&game, view(false)).lights.iter().map(|(_, light)| light);
        let beams = lights.filter(|light| matches!(light.shape, LightShape::Segment { .. }));
        beams.fold((0, 0.0), |(count, total), light| (count + 1, total + light.intensity))
    }));
    let each = 0.25 * lights::Glow::of(Family::Plasma).candela;
    assert!(game.shots.len() == 9 && beams[2].0 == 1 && beams[25].0 > 2, "{beams:?}");
    // By then every pellet is at its full strength.
    assert!(beams[12..].iter().all(|(_, total)| (total - 9.0 * each).abs() < 1e-3), "{beams:?}");
}

#[test]
fn a_whole_run_adds_no_mesh_leaks_nothing_and_keeps_the_player_under_the_cursor() {
    let (mut playback, mut look) = open("demo");
    let meshes = look.stage.scene.meshes.len();
    for tick in (0..playback.replay.length()).step_by(7) {
        playback.seek(tick, |game| look.observe(game)).unwrap();
        let game = playback.game();
        let scene = look.draw(game, View { blend: 0.4, ..view(tick % 2 == 0) });
        assert!(scene.instances.iter().all(|(_, instance)| instance.transform.inverse().is_finite()));
        assert!(scene.instances.len() < 900 && scene.lights.len() < 150 && scene.meshes.len() == meshes);
        let (lens, player) = (look.lens(WIDE), game.players[0].position);
        assert!(lens.project(player, 0.0).abs().max_element() < 0.9);
        assert!(lens.aim(lens.project(player, 0.0)).distance(player) < 0.1);
    }
}

#[test]
fn a_seek_gives_the_scene_that_playing_gives() {
    let (mut playback, mut look) = open("demo");
    let mut scene_at = |tick| {
        playback.seek(tick, |game| look.observe(game)).unwrap();
        let scene = look.draw(playback.game(), view(false));
        let instances = scene.instances.iter().map(|(_, instance)| format!("{instance:?}"));
        let mut items: Vec<_> = instances.chain(scene.lights.iter().map(|(_, light)| format!("{light:?}"))).collect();
        items.sort();
        (items, scene.camera)
    };
    let played = scene_at(4300);
    assert_ne!(scene_at(9300), played);
    assert_eq!(scene_at(4300), played);
}
