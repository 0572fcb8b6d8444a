//! How the lighting holds up in motion, and what more lights and more triangles cost.
//!
//! `cargo bench --bench lighting [-- motion | scaling] [-- --fallback-bvh]`

use std::time::Instant;

use alizarin::glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
use alizarin::image::Rgb32FImage;
use alizarin::scene::{Camera, Environment, Light, Material, Mesh, Scene};
use alizarin::{Error, Mode, Options, Preset, Renderer};

const MOTION_SIZE: UVec2 = UVec2::new(320, 180);
const REFERENCE_SAMPLES: u32 = 256;

/// A hall of twelve rings, each of `2 * cells * cells` triangles, under lights of one total power.
fn hall(light_count: u32, cells: u32) -> Scene {
    let mut scene = Scene { camera: camera(0.0), environment: Environment::NONE, ..Scene::default() };
    let walls = [
        (Vec3::NEG_Y * 0.1, 0.2),
        (Vec3::Y * 4.1, 1.0),
        (Vec3::X * 8.0, 1.0),
        (Vec3::NEG_X * 8.0, 1.0),
        (Vec3::Z * 8.0, 1.0),
        (Vec3::NEG_Z * 8.0, 1.0),
    ];
    for (center, roughness) in walls {
        let size = Vec3::select(center.cmpeq(Vec3::ZERO), Vec3::splat(16.0), Vec3::splat(0.2));
        scene.add_object(
            Mesh::cuboid(size),
            Material::dielectric(Vec3::splat(0.6), roughness),
            Affine3A::from_translation(center),
        );
    }
    let ring = Mesh::surface(UVec2::splat(cells), |place| {
        let [around, tube] = (place * std::f32::consts::TAU).to_array().map(Vec2::from_angle);
        let normal = Vec3::new(around.x * tube.x, around.y * tube.x, -tube.y);
        (around.extend(0.0) * 0.7 + normal * 0.25, normal)
    });
    let mut rng = fastrand::Rng::with_seed(1);
    let mut vector = || Vec3::new(rng.f32(), rng.f32(), rng.f32());
    for index in 0..12 {
        let turn = Quat::from_rotation_y(index as f32 * 0.52);
        let placement =
            Affine3A::from_rotation_translation(turn, turn * Vec3::new(0.0, 0.95, 3.5 + (index % 3) as f32));
        scene.add_object(ring.clone(), Material::dielectric(vector() * 0.8, 0.2 + 0.06 * index as f32), placement);
    }
    for _ in 0..light_count {
        let position = vector() * Vec3::new(14.0, 1.0, 14.0) + Vec3::new(-7.0, 2.3, -7.0);
        scene.lights.add(Light::point(position, vector() + 0.5, 60.0 / light_count as f32));
    }
    scene
}

/// Walks at 1.5 m/s while turning to the right at 60 degrees a second.
fn camera(seconds: f32) -> Camera {
    let position = Vec3::new(1.5 * seconds - 1.0, 1.6, 0.0);
    Camera::looking_at(
        position,
        position + Quat::from_rotation_y(-seconds * 60f32.to_radians()) * Vec3::new(0.0, -0.2, -1.0),
    )
}

fn render(renderer: &mut Renderer, scene: &Scene, frames: u32) -> Result<Rgb32FImage, Error> {
    (0..frames).try_for_each(|_| renderer.render(scene))?;
    renderer.capture_linear()
}

/// The mean absolute error of some columns, given as shares of the width, over their mean light.
fn error(picture: &Rgb32FImage, reference: &Rgb32FImage, columns: std::ops::Range<f32>) -> f32 {
    let pixels =
        reference.enumerate_pixels().filter(|(x, ..)| columns.contains(&(*x as f32 / reference.width() as f32)));
    // Compressed, so that a few highlights do not outweigh the rest.
    let shown = |pixel: [f32; 3]| Vec3::from(pixel) / (1.0 + Vec3::from(pixel));
    let sums = pixels.map(|(x, y, wanted)| {
        Vec2::new((shown(picture[(x, y)].0) - shown(wanted.0)).abs().element_sum(), shown(wanted.0).element_sum())
    });
    let sums: Vec2 = sums.sum();
    100.0 * sums.x / sums.y
}

fn motion(options: &Options) -> Result<(), Error> {
    const FRAMES: u32 = 48;
    let mut scene = hall(12, 40);
    let mut renderer = Renderer::offscreen(MOTION_SIZE, options)?;
    scene.camera = camera(FRAMES as f32 / 60.0);
    renderer.settings.mode = Mode::Reference;
    let reference = render(&mut renderer, &scene, REFERENCE_SAMPLES)?;

    println!(
        "| Preset | In motion | Its centre | Its leading edge | 4 frames after stopping | 48 frames after |\n|---|---|---|---|---|---|"
    );
    for preset in Preset::ALL {
        renderer.settings = preset.into();
        renderer.reset_history();
        for frame in 1..=FRAMES {
            scene.camera = camera(frame as f32 / 60.0);
            renderer.render(&scene)?;
        }
        let moving = renderer.capture_linear()?;
        let [whole, centre, edge] =
            [0.0..1.0, 0.45..0.55, 0.95..1.0].map(|columns| error(&moving, &reference, columns));
        let soon = error(&render(&mut renderer, &scene, 4)?, &reference, 0.0..1.0);
        let settled = error(&render(&mut renderer, &scene, 44)?, &reference, 0.0..1.0);
        println!("| {preset:?} | {whole:.1}% | {centre:.1}% | {edge:.1}% | {soon:.1}% | {settled:.1}% |");
    }
    Ok(())
}

fn scaling(options: &Options) -> Result<(), Error> {
    println!("| Lights | Triangles | Size | ms a frame |\n|---|---|---|---|");
    for (lights, cells, width) in [(10, 40, 640), (1000, 40, 640), (10, 127, 640), (10, 40, 202)] {
        let (scene, size) = (hall(lights, cells), UVec2::new(width, width * 9 / 16));
        let mut renderer = Renderer::offscreen(size, options)?;
        render(&mut renderer, &scene, 16)?;
        let start = Instant::now();
        render(&mut renderer, &scene, 32)?;
        println!(
            "| {lights} | {} | {}x{} | {:.1} |",
            scene.triangle_count(),
            size.x,
            size.y,
            start.elapsed().as_secs_f32() * 1e3 / 32.0
        );
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let is_given = |word: &str| std::env::args().any(|argument| argument == word);
    let options = Options { fallback_bvh: is_given("--fallback-bvh"), ..Options::default() };
    if !is_given("scaling") {
        motion(&options)?;
    }
    if !is_given("motion") {
        scaling(&options)?;
    }
    Ok(())
}
