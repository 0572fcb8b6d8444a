//! A Cornell box, 2 m a side, and what can be shown in it.

use glam::{Affine3A, Vec2, Vec3, vec3};

use super::{Builder, COPPER, GOLD, LAMPLIGHT, SILVER, at, props, scaled};
use crate::scene::{Bounds, Environment, FogZone, Material, Mesh, Projection};

const WHITE: Vec3 = Vec3::splat(0.73);

fn room(b: &mut Builder, lamp_nits: f32) {
    b.scene.environment = Environment::NONE;
    let [white, red, green] =
        [WHITE, vec3(0.63, 0.06, 0.05), vec3(0.12, 0.45, 0.1)].map(|c| b.material(Material::matte(c)));
    b.block(white, [-1.05, -0.05, -1.05], [1.05, 0.0, 1.0]);
    b.block(white, [-1.05, 2.0, -1.05], [1.05, 2.05, 1.0]);
    b.block(white, [-1.05, 0.0, -1.05], [1.05, 2.0, -1.0]);
    b.block(red, [-1.05, 0.0, -1.0], [-1.0, 2.0, 1.0]);
    b.block(green, [1.0, 0.0, -1.0], [1.05, 2.0, 1.0]);
    let facing_down = at(0.0, 1.995, 0.0) * Affine3A::from_rotation_x(std::f32::consts::PI);
    b.object(Mesh::plane(Vec2::splat(0.55)), Material::emitter(LAMPLIGHT * lamp_nits), facing_down);
    b.view("front", [0.0, 1.0, 4.2], [0.0, 1.0, 0.0]).projection = Projection::Perspective { vertical_fov: 0.62 };
}

fn pedestal(b: &mut Builder, material: Material, [x, z]: [f32; 2], height: f32, turn: f32) {
    let transform = at(x, height / 2.0, z) * Affine3A::from_rotation_y(turn);
    b.object(Mesh::rounded_cuboid(vec3(0.6, height, 0.6), 0.008), material, transform);
}

pub fn blocks(b: &mut Builder) {
    room(b, 18.0);
    pedestal(b, Material::matte(WHITE), [-0.34, -0.3], 1.2, 0.32);
    pedestal(b, Material::matte(WHITE), [0.36, 0.36], 0.6, -0.3);
}

pub fn metals(b: &mut Builder) {
    room(b, 18.0);
    pedestal(b, Material::metal(SILVER, 0.0), [-0.38, -0.35], 1.25, 0.45);
    b.ball(Material::metal(COPPER, 0.4), [-0.45, 0.0, 0.6], 0.2);
    let knot = b.object(props::knot(), Material::metal(GOLD, 0.18), Affine3A::IDENTITY);
    b.drive(knot, |phase| at(0.42, 0.42, 0.3) * Affine3A::from_rotation_y(2.0 * phase - 0.3) * scaled(0.45));
}

pub fn glass(b: &mut Builder) {
    room(b, 18.0);
    b.ball(props::clear_glass(), [0.42, 0.0, 0.35], 0.36);
    b.ball(Material { roughness: 0.3, ..props::clear_glass() }, [-0.5, 0.0, 0.6], 0.18);
    pedestal(b, Material::glass(vec3(0.25, 0.6, 0.9), 0.6), [-0.36, -0.32], 1.15, 0.32);
}

pub fn jade(b: &mut Builder) {
    room(b, 18.0);
    b.object(props::vase(), props::wax(), at(-0.42, 0.0, -0.3) * scaled(1.25));
    b.object(props::knot(), props::jade(), at(0.4, 0.4, 0.3) * Affine3A::from_rotation_y(-0.3) * scaled(0.48));
}

pub fn fog(b: &mut Builder) {
    room(b, 3.0);
    let inside = Bounds { min: vec3(-1.0, 0.0, -1.0), max: vec3(1.0, 2.0, 1.0) };
    b.scene.fog.zones.push(FogZone { bounds: inside, density: 0.25 });
    b.spot([0.0, 1.95, 0.0], [0.0; 3], 0.5, LAMPLIGHT, 9.0);
    let knot = b.object(props::knot(), Material::dielectric(Vec3::splat(0.1), 0.6), Affine3A::IDENTITY);
    let tilt = Affine3A::from_rotation_x(-1.1) * scaled(0.33);
    b.drive(knot, move |phase| at(0.0, 1.15, 0.0) * Affine3A::from_rotation_y(2.0 * phase) * tilt);
}
