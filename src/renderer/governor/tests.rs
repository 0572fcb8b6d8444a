//! The governor against a simulated GPU, whose costs are not the ones that it guesses.

use std::collections::VecDeque;

use super::*;
use crate::Preset;

const FRAME_MS: f32 = 1000.0 / 60.0;

/// What a frame costs, over what it would at the top of the ladder.
type Machine = fn(Rung) -> f32;

const MACHINES: [Machine; 3] = [
    // Much that no rung saves.
    |rung| 0.1 + 0.9 * rung.world_scale.powi(2) * (0.5 + 2.0 / rung.lighting_stride.pow(2) as f32),
    // Rays cost everything.
    |rung| {
        let rays = 1.0 / rung.gi_interval as f32 + 1.0 / rung.reflection_interval as f32;
        rung.world_scale.powi(2) * 4.0 * rays / rung.lighting_stride.pow(2) as f32
    },
    // Only pixels count.
    |rung| rung.world_scale.powi(2),
];

struct Simulation {
    governor: Governor,
    settings: Settings,
    warnings: Warnings,
    machine: Machine,
    in_flight: VecDeque<f32>,
    noise: fastrand::Rng,
}

impl Simulation {
    fn new(device: DeviceKind, machine: Machine) -> Self {
        let (settings, warnings) = Default::default();
        let (in_flight, noise) = ([0.0; FRAMES_IN_FLIGHT].into(), fastrand::Rng::with_seed(1));
        Self { governor: Governor::new(device, true), settings, warnings, machine, in_flight, noise }
    }

    /// Runs under vsync on a scene that takes `full_ms` at the top. Gives each frame's rung and its cost before noise.
    fn run(&mut self, seconds: f32, full_ms: f32) -> Vec<(Rung, f32)> {
        let (mut frames, mut left_ms) = (Vec::new(), seconds * 1000.0);
        while left_ms > 0.0 {
            let finished = self.in_flight.pop_front().unwrap();
            let rung = Rung::of(&self.governor.steer(&self.settings, finished, &mut self.warnings));
            let cost = full_ms * (self.machine)(rung);
            let measured = *self.in_flight.push_back_mut(cost * (0.97 + 0.06 * self.noise.f32()));
            left_ms -= measured.max(FRAME_MS);
            frames.push((rung, cost));
        }
        frames
    }
}

fn steps(frames: &[(Rung, f32)]) -> usize {
    frames.array_windows().filter(|[before, after]| before.0 != after.0).count()
}

/// The frame rate is held, and the rung above would not hold it with a fifth to spare.
#[track_caller]
fn assert_settled(simulation: &mut Simulation, full_ms: f32) {
    let frames = simulation.run(20.0, full_ms);
    let (rung, cost) = frames[0];
    let above = ladder(&simulation.settings).into_iter().take_while(|other| *other != rung).last();
    assert!(frames.iter().all(|(_, cost)| *cost < FRAME_MS) && steps(&frames) <= 1, "{full_ms} ms: {frames:?}");
    let is_best = above.is_none_or(|above| {
        let guessed = cost * above.cost() / rung.cost();
        guessed.max(full_ms * (simulation.machine)(above)) > 0.8 * FRAME_MS
    });
    assert!(is_best, "{full_ms} ms: {rung:?} takes {cost} ms");
}

#[test]
fn it_settles_within_two_seconds_from_above_and_below_and_stays() {
    for device in [DeviceKind::Discrete, DeviceKind::Integrated] {
        for (machine, full_ms) in
            MACHINES.iter().flat_map(|&machine| [6.0, 14.0, 20.0, 33.0, 60.0].map(|ms| (machine, ms)))
        {
            let mut simulation = Simulation::new(device, machine);
            simulation.run(2.0, full_ms);
            assert_settled(&mut simulation, full_ms);
        }
    }
}

#[test]
fn it_ignores_one_slow_frame_and_recovers_after_a_spike() {
    for machine in MACHINES {
        let mut simulation = Simulation::new(DeviceKind::Discrete, machine);
        simulation.run(1.0, 12.0);
        simulation.run(0.1, 400.0);
        assert_eq!(steps(&simulation.run(1.0, 12.0)), 0);
        assert!(simulation.run(2.0, 50.0).last().unwrap().1 < FRAME_MS);
        simulation.run(2.0, 12.0);
        assert_eq!(simulation.run(0.01, 12.0)[0].0, Rung::of(&simulation.settings));
    }
}

#[test]
fn a_cliff_that_it_cannot_foresee_is_not_tried_over_and_over() {
    let mut simulation =
        Simulation::new(DeviceKind::Discrete, |rung| if rung.lighting_stride == 2 { 1.0 } else { 0.3 });
    simulation.run(2.0, 20.0);
    let frames = simulation.run(100.0, 20.0);
    let slow = frames.iter().filter(|(_, cost)| *cost > FRAME_MS).count();
    assert!(slow * 50 < frames.len(), "{slow} of {} frames were slow", frames.len());
}

#[test]
fn it_gives_up_the_cheapest_things_first_and_keeps_its_bounds() {
    let mut simulation = Simulation::new(DeviceKind::Discrete, MACHINES[0]);
    simulation.settings = Settings { world_scale: 0.9, least_world_scale: 0.6, ..Preset::Motion.into() };
    for (rung, _) in [1.0, 20.0, 30.0, 500.0].iter().flat_map(|&full_ms| simulation.run(8.0, full_ms)) {
        assert!((0.6..=0.9).contains(&rung.world_scale) && rung.lighting_stride >= 2);
        assert!(rung.lighting_stride == 2 || rung.gi_interval == 4);
        assert!(rung.world_scale == 0.9 || rung.lighting_stride == 3);
    }
    assert_eq!(simulation.run(0.01, 500.0)[0].0.world_scale, 0.6);
    let codes = Vec::from_iter(simulation.warnings.all().iter().map(|warning| warning.code));
    assert_eq!(codes, [WarningCode::TargetOutOfReach]);

    simulation.settings.governor = false;
    assert_eq!(simulation.run(0.01, 500.0)[0].0, Rung::of(&simulation.settings));
}

#[test]
fn a_step_allocates_nothing_and_shows_no_flash() {
    use crate::scene::Showcase;
    use crate::{Options, Renderer, Validation};

    let (validation, scene) = (Validation::default(), Showcase::build("cornell").unwrap().0);
    let options = Options { validation: Some(validation.clone()), ..Options::default() };
    let mut renderer = Renderer::offscreen(glam::UVec2::splat(128), &options).unwrap();
    renderer.settings.target_fps = 1.0;
    let rungs = ladder(&renderer.settings);
    let mut draw_on = |rung: usize, frames: usize| {
        for _ in 0..frames {
            let governor = renderer.governor.insert(Governor::new(DeviceKind::Discrete, true));
            governor.follow(rungs.clone());
            governor.step_to(rung);
            renderer.render(&scene).unwrap();
        }
        assert_eq!(Rung::of(renderer.status().drawn_with), rungs[rung]);
        let memory = renderer.gpu_memory();
        let picture = renderer.capture().unwrap();
        (memory, picture.iter().map(|&level| f32::from(level)).sum::<f32>())
    };
    let (memory, mut brightness) = draw_on(5, 24);
    for rung in [4, 3, 2, 1, 0, 3, 8, 0] {
        let (_, brightness_after) = draw_on(rung, 1);
        // Two frames later, that capture's own buffer has been freed.
        assert_eq!(draw_on(rung, 2).0, memory, "on rung {rung}");
        assert!(
            (brightness_after / brightness - 1.0).abs() < 0.01,
            "{brightness} to {brightness_after} on rung {rung}"
        );
        brightness = brightness_after;
    }
    drop(renderer);
    assert_eq!(validation.messages(), [""; 0]);
}
