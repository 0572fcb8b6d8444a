//! A moving, a skinned and a deforming mesh: `cargo run --release --example moving [OUT.png]`.
//!
//! Nothing is declared dynamic. Change the scene between frames, and the renderer follows.

use alizarin::glam::{Affine3A, UVec2, Vec3, Vec4, vec3};
use alizarin::scene::{Camera, Instance, Material, Mesh, Pose, Scene};
use alizarin::{Options, Renderer};

/// A stack of rings whose foot follows joint 0 and whose top follows joint 1.
fn spring() -> Mesh {
    let ring =
        |index: u8| Mesh::torus(0.2, 0.06).transformed(Affine3A::from_translation(Vec3::Y * f32::from(index) / 8.0));
    let mut mesh = Mesh::joined((0..14).map(ring));
    let weights = |position: &Vec3| {
        let top = (position.y / 1.7).clamp(0.0, 1.0);
        Vec4::new(1.0 - top, top, 0.0, 0.0)
    };
    mesh.joint_weights = mesh.positions.iter().map(weights).collect();
    mesh.joints = vec![[0, 1, 0, 0]; mesh.positions.len()];
    mesh
}

/// The same triangles at every time, so the renderer refits them instead of building anew.
fn waves(seconds: f32) -> Mesh {
    Mesh::surface(UVec2::splat(64), |uv| {
        let place = (uv - 0.5) * 8.0;
        let (sin, cos) = (5.0 * place.length() - 4.0 * seconds).sin_cos();
        let slope = place.normalize_or_zero() * 0.1 * cos;
        (vec3(place.x, 0.02 * sin, place.y), vec3(-slope.x, 1.0, -slope.y).normalize())
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene { camera: Camera::looking_at(vec3(0.0, 2.2, 4.0), Vec3::Y * 0.6), ..Scene::default() };
    let ball = scene.add_object(Mesh::sphere(0.35), Material::metal(vec3(1.0, 0.77, 0.34), 0.15), Affine3A::IDENTITY);
    let spring = scene.add_object(spring(), Material::dielectric(vec3(0.6, 0.03, 0.05), 0.3), Affine3A::IDENTITY);
    let pond = scene.meshes.add(waves(0.0));
    let glaze = scene.materials.add(Material::dielectric(vec3(0.05, 0.25, 0.35), 0.05));
    scene.instances.add(Instance::new(pond, glaze, Affine3A::IDENTITY));

    let mut renderer = Renderer::offscreen(UVec2::new(640, 360), &Options::default())?;
    for frame in 0..30 {
        let seconds = frame as f32 / 60.0;
        let orbit = Affine3A::from_rotation_y(seconds) * Affine3A::from_translation(vec3(1.4, 0.6, 0.0));
        scene.instances.get_mut(ball)?.transform = orbit;
        let joints = vec![Affine3A::IDENTITY, Affine3A::from_rotation_z(0.6 * (3.0 * seconds).sin())];
        scene.instances.get_mut(spring)?.pose = Some(Pose { joints, ..Pose::default() });
        *scene.meshes.get_mut(pond)? = waves(seconds);
        renderer.render(&scene)?;
    }
    let path = std::env::args_os().nth(1).unwrap_or("moving.png".into());
    renderer.capture()?.save(&path)?;
    println!("saved {}", path.display());
    Ok(())
}
