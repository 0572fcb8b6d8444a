//! A photographer's studio. Its backdrop is as bright as its lit floor, so only the shadows on that floor show.

use std::f32::consts::{PI, TAU};

use alizarin::glam::{Affine3A, UVec2, Vec2, Vec3, vec3};
use alizarin::scene::{Bounds, EnvironmentMap, Handle, Instance, Material, Mesh, Scene};

const SIZE: UVec2 = UVec2::new(512, 256);
const BACKDROP: Vec3 = vec3(0.2, 0.205, 0.22);

/// The key, the fill and the rim: each one's direction, angular half-size and nits.
const LAMPS: [(Vec3, Vec2, Vec3); 3] = [
    (vec3(-0.55, 0.75, 0.6), Vec2::new(0.22, 0.22), vec3(12.0, 11.4, 10.6)),
    (vec3(1.0, 0.55, 0.35), Vec2::new(0.25, 0.35), vec3(1.9, 2.0, 2.2)),
    (vec3(0.15, 0.9, -0.7), Vec2::new(0.55, 0.09), vec3(5.0, 5.2, 5.6)),
];

/// The direction of each pixel, row by row.
fn directions() -> impl Iterator<Item = Vec3> {
    (0..SIZE.element_product()).map(|i| {
        let uv = (UVec2::new(i % SIZE.x, i / SIZE.x).as_vec2() + 0.5) / SIZE.as_vec2();
        let (around, down) = (TAU * (uv.x - 0.5), PI * uv.y);
        vec3(around.sin() * down.sin(), down.cos(), -around.cos() * down.sin())
    })
}

fn radiance(direction: Vec3) -> Vec3 {
    let lamps = LAMPS.iter().map(|&(toward, half_size, nits)| {
        let toward = toward.normalize();
        let across = toward.cross(Vec3::Y).normalize();
        let on_lamp = Vec2::new(direction.dot(across), direction.dot(across.cross(toward))) / direction.dot(toward);
        let within_edge = (half_size - on_lamp.abs()).min_element();
        if direction.dot(toward) > 0.0 { nits * (within_edge / 0.04).clamp(0.0, 1.0) } else { Vec3::ZERO }
    });
    BACKDROP + lamps.sum::<Vec3>()
}

pub fn panorama() -> EnvironmentMap {
    EnvironmentMap { size: SIZE, pixels: directions().map(radiance).collect() }
}

/// Lays a floor just under `bounds`.
pub fn add_floor(scene: &mut Scene, bounds: Bounds) -> Handle<Instance> {
    // Each pixel counts by its solid angle and by the cosine to the floor's normal.
    let (light, weight) = directions().filter(|way| way.y > 0.0).fold((Vec3::ZERO, 0.0), |(light, total), way| {
        let weight = way.y * way.with_y(0.0).length();
        (light + radiance(way) * weight, total + weight)
    });
    let material = Material { name: "studio floor".into(), ..Material::matte(BACKDROP * weight / light) };
    let size = bounds.size().length();
    let place = Affine3A::from_translation(bounds.center().with_y(bounds.min.y - 1e-3 * size));
    scene.add_object(Mesh::plane(Vec2::splat(8.0 * size)), material, place)
}
