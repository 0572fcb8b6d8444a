//! What it costs to stamp the ground all over again, as a seek does.
//!
//! `cargo bench --bench effects`

use alizarin::glam::{UVec2, Vec2, Vec3};
use alizarin::scene::effects::{Deposit, Ground, Stamp};
use alizarin::scene::{Scene, Texture};
use alizarin::{Error, Options, Renderer};

const STAMPS: u32 = 5000;
const RUNS: usize = 9;

/// Equal numbers of every deposit, each as large as the arena makes it, on 1024 by 1024 texels of 1/32 m.
fn battlefield(seed: u64) -> Result<Ground, Error> {
    let (mut ground, mut rng) = (Ground::new(Vec2::ZERO, 32.0), fastrand::Rng::with_seed(seed));
    let pixels = vec![[90, 60, 50, 100]; 128 * 128];
    let texture = ground.textures.add(Texture { name: "remains".into(), size: UVec2::splat(128), pixels, srgb: true });
    let kinds = [
        (Deposit::Pool, 1.2),
        (Deposit::Spray, 0.7),
        (Deposit::Scorch, 0.8),
        (Deposit::Casing, 0.05),
        (Deposit::Ice, 0.5),
        (Deposit::Remains { texture, tint: Vec3::ONE }, 1.6),
    ];
    for (seed, (deposit, radius)) in (0..STAMPS).zip(kinds.into_iter().cycle()) {
        let (center, direction) = (Vec2::new(rng.f32(), rng.f32()) * 32.0 - 16.0, Vec2::from_angle(7.0 * rng.f32()));
        ground.stamp(0.0, Stamp { direction, seed, ..Stamp::new(deposit, center, radius) })?;
    }
    Ok(ground)
}

fn main() -> Result<(), Error> {
    let (mut renderer, mut scene) = (Renderer::offscreen(UVec2::splat(8), &Options::default())?, Scene::default());
    let mut costs = Vec::new();
    for seed in 0..=RUNS {
        scene.effects.ground = Some(battlefield(seed as u64)?);
        renderer.render(&scene)?;
        // These are the last frame's.
        let bakes = renderer.status().passes.iter().filter(|pass| pass.name == "bake");
        costs.push(bakes.fold([0.0; 2], |[gpu, cpu], pass| [gpu + pass.gpu_ms, cpu + pass.cpu_ms]));
    }
    costs[1..].sort_by(|a, b| a[0].total_cmp(&b[0]));
    let ([gpu, cpu], device) = (costs[1 + RUNS / 2], &renderer.status().device.name);
    println!("{STAMPS} stamps on {device}: {gpu:.1} ms on the GPU, and {cpu:.1} ms on the CPU");
    Ok(())
}
