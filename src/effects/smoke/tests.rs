//! The smoke's fields, read back from the GPU.

use fastrand::Rng;
use glam::{Vec4, vec2};

use super::solver::CELLS;
use super::*;
use crate::effects::tests::read_halves;
use crate::gpu::shaders;
use crate::graph::tests::with_graph;
use crate::scene::effects::SmokeWall;

const SIDE: usize = SMOKE_CELLS as usize;

fn still_air() -> Smoke {
    let mut smoke = Smoke::new(Vec3::ZERO, 40.0);
    (smoke.thinning, smoke.breeze) = (0.0, Vec2::ZERO);
    smoke
}

fn puff(center: Vec2, radius: f32) -> SmokeEvent {
    SmokeEvent::Puff { center, radius, thickness: 3.0, heat: 1.0, lingers: false }
}

/// Draughts and a blast, at up to this speed and this far from the middle.
fn stir(smoke: &mut Smoke, rng: &mut Rng, time: f64, reach: f32, speed: f32) {
    let mut point = || (vec2(rng.f32(), rng.f32()) * 2.0 - 1.0) * reach;
    for radius in [0.3, 0.6, 1.2, 2.4] {
        let (from, velocity) = (point(), point() / reach * speed);
        smoke.add(time, SmokeEvent::Draught { from, to: from + 0.2 * point(), radius, velocity, grip: 0.9 }).unwrap();
    }
    smoke.add(time, SmokeEvent::Blast { center: point(), radius: reach, speed }).unwrap();
}

/// Draws a frame at each clock, and returns each cell's ordinary smoke, lingering smoke and heat.
fn amounts_after(graph: &mut Graph, field: &mut SmokeField, smoke: &Smoke, clocks: &[f64]) -> Vec<Vec4> {
    for &clock in clocks {
        field.update(graph, Some(smoke), clock).unwrap();
        graph.end_frame(None).unwrap();
    }
    let amounts: Vec<[f32; 4]> = graph.commands.download_image(&field.solver.as_ref().unwrap().amounts).unwrap();
    amounts.into_iter().map(Vec4::from).collect()
}

fn mass(amounts: &[Vec4]) -> f64 {
    amounts.iter().map(|cell| f64::from(cell.x + cell.y)).sum()
}

#[test]
fn violent_stirring_keeps_the_mass_and_thinning_takes_its_share() {
    with_graph(false, |graph| {
        let (mut field, mut smoke, rng) =
            (SmokeField::new(&mut graph.commands).unwrap(), still_air(), &mut Rng::with_seed(1));
        smoke.add(0.0, puff(Vec2::ZERO, 4.0)).unwrap();
        (1..30).step_by(4).for_each(|step| stir(&mut smoke, rng, f64::from(step) / 60.0, 4.0, 30.0));
        let first = amounts_after(graph, &mut field, &smoke, &[1.0 / 60.0]);
        let stirred = amounts_after(graph, &mut field, &smoke, &[0.75]);
        let moved: f32 = first.iter().zip(&stirred).map(|(a, b)| (a.x - b.x).abs()).sum();
        println!("mass {} became {}, and {moved} of it moved", mass(&first), mass(&stirred));
        assert!(f64::from(moved) > 0.5 * mass(&first));
        assert!((mass(&stirred) / mass(&first) - 1.0).abs() < 1e-3);

        smoke.thinning = 2.0;
        let thinned = amounts_after(graph, &mut field, &smoke, &[1.0]);
        assert!((mass(&thinned) / mass(&stirred) / (-0.5f64).exp() - 1.0).abs() < 1e-3);
    });
}

#[test]
fn no_smoke_crosses_a_wall_and_none_is_lost_against_it() {
    with_graph(false, |graph| {
        let mut field = SmokeField::new(&mut graph.commands).unwrap();
        let wall = SmokeWall { from: vec2(0.0, -19.0), to: vec2(0.0, 19.0), radius: 0.25 };
        let [open, walled] = [vec![], vec![wall]].map(|walls| {
            let mut smoke = still_air();
            smoke.walls = walls;
            smoke.add(0.0, puff(Vec2::NEG_X * 1.5, 1.2)).unwrap();
            // It blows on both sides.
            let (from, to, velocity) = (Vec2::NEG_X * 3.0, Vec2::X * 3.0, Vec2::X * 7.0);
            for step in 0..24 {
                let draught = SmokeEvent::Draught { from, to, radius: 1.5, velocity, grip: 0.9 };
                smoke.add(f64::from(step) / 60.0, draught).unwrap();
            }
            let amounts = amounts_after(graph, &mut field, &smoke, &[0.4]);
            // The wall is four cells thick.
            [0..SIDE / 2 - 2, SIDE / 2 - 2..SIDE / 2 + 2, SIDE / 2 + 2..SIDE]
                .map(|columns| amounts.chunks(SIDE).map(|row| mass(&row[columns.clone()])).sum::<f64>())
        });
        assert!(open[2] > open[0], "{open:?}");
        assert!(walled[2] == 0.0 && (walled[0] / open.iter().sum::<f64>() - 1.0).abs() < 1e-3, "{walled:?}");
    });
}

#[test]
fn a_barrage_of_nukes_leaves_every_field_finite_and_no_smoke_negative() {
    with_graph(false, |graph| {
        let (mut field, mut smoke, rng) =
            (SmokeField::new(&mut graph.commands).unwrap(), still_air(), &mut Rng::with_seed(2));
        for step in (0..60).step_by(2) {
            let (time, center) = (f64::from(step) / 60.0, vec2(rng.f32(), rng.f32()) * 44.0 - 22.0);
            smoke
                .add(time, SmokeEvent::Puff { center, radius: 9.0, thickness: 1e3, heat: 1.0, lingers: true })
                .unwrap();
            stir(&mut smoke, rng, time, 20.0, 1e4);
        }
        let amounts = amounts_after(graph, &mut field, &smoke, &[0.5, 1.0]);
        assert!(mass(&amounts) > 1e5 && amounts.iter().all(|cell| cell.is_finite() && cell.min_element() >= 0.0));
        let Solver { velocity, columns, .. } = field.solver.as_ref().unwrap();
        assert!([velocity, columns].iter().all(|image| read_halves(graph, image).iter().all(|cell| cell.is_finite())));
    });
}

#[test]
fn it_follows_the_clock_and_not_the_frames() {
    with_graph(false, |graph| {
        let (mut field, mut smoke, rng) =
            (SmokeField::new(&mut graph.commands).unwrap(), still_air(), &mut Rng::with_seed(3));
        for time in [0.0, 0.05, 0.11] {
            smoke.add(time, puff(vec2(rng.f32(), rng.f32()), 2.0)).unwrap();
            stir(&mut smoke, rng, time, 2.0, 6.0);
        }
        // Going back to 0 starts it over.
        let [slow, usual, fast] = [5, 60, 145].map(|rate| {
            let clocks: Vec<_> = (0..=rate / 5).map(|frame| f64::from(frame) / f64::from(rate)).collect();
            amounts_after(graph, &mut field, &smoke, &clocks)
        });
        assert!(mass(&slow) > 100.0 && slow == usual && usual == fast);
        assert!(amounts_after(graph, &mut field, &smoke, &[0.2; 3]) == fast, "it moved while paused");
        assert!(amounts_after(graph, &mut field, &smoke, &[0.22]) != fast);
    });
}

#[test]
fn held_back_it_makes_up_a_step_a_frame_and_ends_the_same() {
    with_graph(false, |graph| {
        let (mut field, mut smoke) = (SmokeField::new(&mut graph.commands).unwrap(), still_air());
        smoke.add(0.9, puff(Vec2::ZERO, 2.0)).unwrap();
        stir(&mut smoke, &mut Rng::with_seed(5), 0.9, 2.0, 6.0);
        let at_once = amounts_after(graph, &mut field, &smoke, &[1.0]);

        field.update(graph, None, 1.0).unwrap();
        field.lag = MOST_STEPS;
        assert!(amounts_after(graph, &mut field, &smoke, &[1.0; 57]) != at_once);
        assert_eq!(field.next_step, 57);
        assert!(mass(&at_once) > 100.0 && amounts_after(graph, &mut field, &smoke, &[1.0; 4]) == at_once);
    });
}

#[test]
fn clear_air_runs_no_pass_however_it_is_stirred() {
    with_graph(false, |graph| {
        let (mut field, mut smoke) = (SmokeField::new(&mut graph.commands).unwrap(), still_air());
        amounts_after(graph, &mut field, &smoke, &[0.0]);
        let mut runs_passes = |smoke: &Smoke, clock| {
            amounts_after(graph, &mut field, smoke, &[clock]);
            graph.end_frame(None).unwrap();
            assert_eq!(field.square().is_some(), !graph.timings().is_empty());
            field.square().is_some()
        };
        stir(&mut smoke, &mut Rng::with_seed(4), 0.0, 4.0, 6.0);
        smoke.add(0.0, puff(vec2(30.0, 0.0), 2.0)).unwrap();
        assert!(!runs_passes(&smoke, 0.5));
        smoke.add(0.5, puff(Vec2::ZERO, 2.0)).unwrap();
        assert!(runs_passes(&smoke, 0.52));
        smoke.clear();
        assert!(!runs_passes(&smoke, 0.55));
    });
}

fn twelve_jacobi_sweeps(graph: &mut Graph, solver: &Solver, spare: &Image) -> Result<()> {
    graph.commands.clear_image(&solver.pressure);
    for [from, to] in [[&solver.pressure, spare], [spare, &solver.pressure]].repeat(6) {
        let pass = graph.pass("sweep", &shaders::TEST_JACOBI).with(solver);
        pass.read("previous_pressure", from).write("pressure", to).dispatch(CELLS)?;
    }
    Ok(())
}

/// The root mean square, over the cells that have all their faces.
fn divergence(velocity: &[Vec4]) -> f32 {
    let cells = (0..SIDE * (SIDE - 1)).filter(|cell| cell % SIDE < SIDE - 1);
    let of = |cell: usize| velocity[cell + 1].x - velocity[cell].x + velocity[cell + SIDE].y - velocity[cell].y;
    (cells.map(|cell| of(cell).powi(2)).sum::<f32>() / (SIDE * SIDE) as f32).sqrt()
}

/// With `--nocapture` it also prints what each took, for `docs/effects.md`.
#[test]
fn the_multigrid_leaves_less_divergence_than_twelve_jacobi_sweeps() {
    with_graph(false, |graph| {
        let mut solver = Solver::new(&mut graph.commands).unwrap();
        let spare = Image::new(graph.gpu(), "spare pressure", CELLS, Format::R32Float).unwrap();
        for radius in [0.2, 0.4, 1.0, 3.0] {
            let (mut smoke, mut rng) = (still_air(), Rng::with_seed(5));
            for _ in 0..30 {
                let (from, way) = (vec2(rng.f32(), rng.f32()) * 30.0 - 15.0, Vec2::from_angle(7.0 * rng.f32()));
                let draught = SmokeEvent::Draught { from, to: from + way, radius, velocity: way * 6.0, grip: 1.0 };
                smoke.add(0.0, draught).unwrap();
            }
            solver.clear(&mut graph.commands);
            solver.advect(graph, &events(&smoke, Square::around(Vec2::ZERO, 40.0), 0), Vec2::ZERO).unwrap();
            let before = divergence(&read_halves(graph, &solver.advected));
            let [multigrid, jacobi] = ["multigrid", "Jacobi"].map(|method| {
                let solve = |graph: &mut Graph| match method {
                    "Jacobi" => twelve_jacobi_sweeps(graph, &solver, &spare),
                    _ => solver.solve_pressure(graph),
                };
                graph.end_frame(None).unwrap();
                graph.scope(method, solve).and_then(|()| solver.project(graph)).unwrap();
                (0..2).for_each(|_| graph.end_frame(None).unwrap());
                let left = divergence(&read_halves(graph, &solver.velocity)) / before;
                println!("{radius} m: {method} leaves {left:.3} in {:.2} ms", graph.timings()[0].gpu_ms);
                left
            });
            assert!(multigrid < jacobi && multigrid < 0.3);
        }
    });
}
