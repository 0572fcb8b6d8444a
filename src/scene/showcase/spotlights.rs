//! A dark hall in which coloured spotlights sweep through fog, around a turning sculpture.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::{Builder, at, props, scaled};
use crate::scene::shapes::outward;
use crate::scene::{Environment, LightShape, Material, Mesh, Projection};

const COLORS: [Vec3; 3] = [vec3(1.0, 0.08, 0.12), vec3(0.1, 0.45, 1.0), vec3(1.0, 0.62, 0.2)];
const LAMPS: usize = 6;

pub fn build(b: &mut Builder) {
    b.scene.environment = Environment::NONE;
    b.showcase.exposure = -2.0;
    b.scene.fog.density = 0.03;
    b.scene.fog.anisotropy = 0.45;
    b.view("hall", [1.5, 1.6, 9.0], [0.0, 2.6, 0.0]).projection = Projection::Perspective { vertical_fov: 0.85 };
    b.view("sculpture", [-2.6, 0.7, 3.6], [0.0, 2.2, 0.0]);
    hall(b);

    b.object(Mesh::cylinder(1.5, 0.3), Material::dielectric(Vec3::splat(0.2), 0.7), at(0.0, 0.15, 0.0));
    let knot = b.object(props::knot(), Material::dielectric(Vec3::splat(0.35), 0.6), Affine3A::IDENTITY);
    b.drive(knot, |phase| at(0.0, 2.2, 0.0) * Affine3A::from_rotation_y(2.0 * phase) * scaled(1.3));
    b.spot([0.0, 6.8, -0.5], [0.0; 3], 0.28, Vec3::ONE, 45.0);
    (0..LAMPS).for_each(|index| lamp(b, index));
}

fn hall(b: &mut Builder) {
    let floor = b.tiles(Vec2::splat(16.0), [Vec3::splat(0.42), Vec3::splat(0.3)], 0.2);
    b.object(Mesh::plane(Vec2::splat(20.0)), floor, Affine3A::IDENTITY);
    let concrete = b.material(Material::dielectric(Vec3::splat(0.25), 0.8));
    b.block(concrete, [-10.2, 7.0, -10.2], [10.2, 7.2, 10.2]);
    let pillar = b.scene.meshes.add(Mesh::cylinder(0.3, 7.0));
    for side in 0..4 {
        b.origin = Affine3A::from_rotation_y(side as f32 * TAU / 4.0);
        b.block(concrete, [-10.2, -0.1, -10.2], [10.2, 7.0, -10.0]);
        for x in [-6.5, 0.0, 6.5] {
            b.spot([x, 0.1, -8.6], [x, 5.0, -10.0], 0.75, vec3(0.25, 0.3, 1.0), 45.0);
        }
        for turns in [-0.07, 0.07] {
            let Vec3 { x, z, .. } = outward(turns) * 6.5;
            b.instance(pillar, concrete, at(x * 1.5, 3.5, z));
        }
    }
    b.origin = Affine3A::IDENTITY;
}

/// A spotlight and its housing, which swing together.
fn lamp(b: &mut Builder, index: usize) {
    let (turns, color) = ((index as f32 + 0.5) / LAMPS as f32, COLORS[index % COLORS.len()]);
    let position = outward(turns) * 4.4 + Vec3::Y * 6.2;
    let aim = move |phase: f32| {
        let reach = 2.2 + 1.8 * (3.0 * phase + 2.0 * TAU * turns).sin();
        (outward(turns + 0.4 + phase / TAU) * reach - position).normalize()
    };
    let light = b.spot(position.into(), [0.0; 3], 0.22, color, 260.0);
    b.animate(move |scene, phase| {
        if let LightShape::Spot { direction, .. } = &mut scene.lights.get_mut(light)?.shape {
            *direction = aim(phase);
        }
        Ok(())
    });
    let housing = Mesh::cylinder(0.14, 0.45).transformed(at(0.0, 0.3, 0.0));
    let housing = b.object(housing, Material::metal(Vec3::splat(0.1), 0.4), Affine3A::IDENTITY);
    b.drive(housing, move |phase| {
        Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::NEG_Y, aim(phase)), position)
    });
}
