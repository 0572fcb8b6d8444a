//! The renderer's pictures against closed forms and against what must hold from frame to frame.

#[path = "../common/mod.rs"]
mod common;

mod bounces;
mod changes;
mod fog;
mod lights;
mod materials;
mod plugins;
mod response;
mod solids;

use alizarin::glam::{Affine3A, UVec2, Vec2, Vec3};
use alizarin::scene::{Camera, Environment, Handle, Instance, Light, Material, Mesh, Scene};
use alizarin::{Mode, Renderer};
use common::{Picture, dark_scene_from_above, render};

const SIZE: UVec2 = UVec2::splat(64);

/// A wide matte floor, of which the picture shows X and Z from -1 to 1.
fn floor(albedo: f32) -> Scene {
    let mut scene = dark_scene_from_above(2.0);
    scene.add_object(Mesh::plane(Vec2::splat(40.0)), Material::matte(Vec3::splat(albedo)), Affine3A::IDENTITY);
    scene
}

/// Makes a white floor 1 nit, and throws shadows one metre toward +X for each metre of height.
fn slanted_sun() -> Light {
    Light::directional(Vec3::new(1.0, -1.0, 0.0), Vec3::ONE, std::f32::consts::PI * std::f32::consts::SQRT_2)
}

fn add_box(scene: &mut Scene, center: Vec3, size: Vec3, material: Material) -> Handle<Instance> {
    scene.add_object(Mesh::cuboid(size), material, Affine3A::from_translation(center))
}

/// Walls with no thickness around a cube, with normals that point in.
fn add_room(scene: &mut Scene, center: Vec3, side: f32, albedo: f32) {
    let mut walls = Mesh::cuboid(Vec3::splat(side));
    walls.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    walls.normals.iter_mut().for_each(|normal| *normal = -*normal);
    scene.add_object(walls, Material::matte(Vec3::splat(albedo)), Affine3A::from_translation(center));
}

/// An unlit room of this size with a red block in it, seen from a corner.
fn room(side: f32) -> Scene {
    let camera = Camera::looking_at(Vec3::new(0.4, 0.1, 0.45) * side, Vec3::new(-0.2, -0.25, -0.3) * side);
    let mut scene = Scene { camera, environment: Environment::NONE, ..Scene::default() };
    add_room(&mut scene, Vec3::ZERO, side, 0.7);
    add_box(
        &mut scene,
        Vec3::new(-0.1, -0.35, -0.15) * side,
        Vec3::splat(0.3 * side),
        Material::dielectric(Vec3::new(0.7, 0.1, 0.1), 0.3),
    );
    scene
}

/// The scene in real time and then path-traced, each from no history.
fn in_both_modes(renderer: &mut Renderer, scene: &Scene, frames: u32) -> [Picture; 2] {
    let pictures = [Mode::Rtx, Mode::Reference].map(|mode| {
        renderer.settings.mode = mode;
        renderer.reset_history();
        render(renderer, scene, frames)
    });
    renderer.settings.mode = Mode::Rtx;
    pictures
}
