//! Draws a still life with no window: `cargo run --release --example offscreen [OUT.png]`.

use alizarin::glam::{Affine3A, UVec2, Vec2, Vec3};
use alizarin::scene::{Camera, Material, Mesh, Scene};
use alizarin::{Options, Renderer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::default();
    scene.add_object(Mesh::plane(Vec2::splat(40.0)), Material::matte(Vec3::splat(0.5)), Affine3A::IDENTITY);
    for (x, material) in [
        (-1.1, Material::metal(Vec3::new(1.0, 0.77, 0.34), 0.2)),
        (0.0, Material::glass(Vec3::new(0.5, 0.8, 1.0), 1.0)),
        (1.1, Material::dielectric(Vec3::new(0.6, 0.03, 0.05), 0.1)),
    ] {
        scene.add_object(Mesh::sphere(0.5), material, Affine3A::from_translation(Vec3::new(x, 0.5, 0.0)));
    }
    scene.camera = Camera::looking_at(Vec3::new(-0.8, 1.4, 3.0), Vec3::new(0.0, 0.4, 0.0));

    let mut renderer = Renderer::offscreen(UVec2::new(640, 360), &Options::default())?;
    // Bounced light and smooth edges build up over the first frames.
    for _ in 0..24 {
        renderer.render(&scene)?;
    }
    let path = std::env::args_os().nth(1).unwrap_or("offscreen.png".into());
    renderer.capture()?.save(&path)?;
    println!("saved {}", path.display());
    Ok(())
}
