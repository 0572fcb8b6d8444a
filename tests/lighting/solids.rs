//! Glass and cloudy solids.

use alizarin::glam::{Affine3A, Quat, Vec2, Vec3};
use alizarin::scene::kubelka_munk::{Layer, Medium};
use alizarin::scene::{Material, Mesh, Scene};

use crate::common::{assert_near, on_both_tracers};
use crate::{SIZE, add_box, floor, in_both_modes, slanted_sun};

/// With no reflection at its faces, so that the closed forms are of the body alone.
fn bare(mut material: Material) -> Material {
    material.specular.factor = 0.0;
    material
}

fn assert_places(scene: &Scene, expected: &[(Vec2, Vec3)], share: f32, frames: u32) {
    on_both_tracers(SIZE, |renderer| {
        for picture in in_both_modes(renderer, scene, frames) {
            expected.iter().for_each(|&(place, light)| assert_near(picture.around(place, 0.15), light, share));
        }
    });
}

#[test]
fn overlapping_tinted_slabs_give_each_colour_and_their_product() {
    let colors = [Vec3::new(0.9, 0.5, 0.2), Vec3::new(0.3, 0.8, 0.6)];
    let mut scene = floor(1.0);
    scene.lights.add(slanted_sun());
    // The slabs are out of the picture, and the slanted sun crosses each for the distance that gives its colour.
    for (color, (height, z)) in colors.into_iter().zip([(4.0, -0.5), (5.0, 0.5)]) {
        add_box(
            &mut scene,
            Vec3::new(-height, height, z),
            Vec3::new(3.0, 0.1, 1.7),
            bare(Material::glass(color, 0.1 * 2f32.sqrt())),
        );
    }
    assert_places(
        &scene,
        &[(Vec2::Y * -0.7, colors[0]), (Vec2::ZERO, colors[0] * colors[1]), (Vec2::Y * 0.7, colors[1])],
        0.02,
        24,
    );
}

#[test]
fn partial_transmission_partly_blocks() {
    let mut scene = floor(1.0);
    scene.lights.add(slanted_sun());
    let mut sheet = Material::matte(Vec3::ONE);
    sheet.transmission.factor = 0.4;
    // So far off that the light that it bounces, which the closed form leaves out, is under a part in a thousand.
    scene.add_object(Mesh::plane(Vec2::splat(3.0)), sheet, Affine3A::from_translation(Vec3::new(-30.0, 30.0, 0.0)));
    assert_places(&scene, &[(Vec2::ZERO, Vec3::splat(0.4))], 0.02, 24);
}

#[test]
fn a_tilted_slab_shifts_the_view_as_snell_says() {
    let (ior, tilt, thickness) = (1.6f32, 0.8f32, 1.0);
    let mut scene = floor(0.0);
    // The floor is lit on its right half, so the picture's mean tells where the edge appears.
    let lamp = Material { unlit: true, ..Material::matte(Vec3::ONE) };
    scene.add_object(Mesh::plane(Vec2::splat(8.0)), lamp, Affine3A::from_translation(Vec3::new(4.0, 0.01, 0.0)));
    let placement = Affine3A::from_rotation_translation(Quat::from_rotation_z(tilt), Vec3::Y * 5.0);
    scene.add_object(
        Mesh::cuboid(Vec3::new(6.0, thickness, 6.0)),
        Material { ior, ..bare(Material::glass(Vec3::ONE, 1.0)) },
        placement,
    );
    let refracted = (tilt.sin() / ior).asin();
    let shift = thickness * (tilt - refracted).sin() / refracted.cos();
    on_both_tracers(SIZE, |renderer| {
        for picture in in_both_modes(renderer, &scene, 24) {
            assert_near(Vec3::splat(2.0 * picture.mean().x - 1.0), Vec3::splat(shift), 0.02);
        }
    });
}

#[test]
fn a_solid_inside_another_absorbs_over_its_own_length() {
    let (outer, inner) = (Vec3::new(0.9, 0.7, 0.5), Vec3::new(0.4, 0.9, 0.8));
    let mut scene = floor(0.0);
    scene.add_object(
        Mesh::plane(Vec2::splat(8.0)),
        Material { unlit: true, ..Material::matte(Vec3::ONE) },
        Affine3A::from_translation(Vec3::Y * 0.01),
    );
    add_box(&mut scene, Vec3::Y * 3.0, Vec3::new(4.0, 2.0, 4.0), bare(Material::glass(outer, 1.0)));
    add_box(
        &mut scene,
        Vec3::new(0.75, 3.0, 0.0),
        Vec3::new(1.5, 1.0, 3.0),
        Material { ior: 1.3, ..bare(Material::glass(inner, 1.0)) },
    );
    assert_places(&scene, &[(Vec2::X * -0.5, outer * outer), (Vec2::X * 0.5, outer * inner)], 0.02, 24);
}

fn cloudy(medium: Medium) -> Material {
    let mut material = bare(Material::glass(Vec3::ONE, 1.0));
    (material.transmission.absorption, material.transmission.scattering) = (medium.absorption, medium.scattering);
    material
}

#[test]
fn a_staircase_of_cloudy_slabs_and_a_stack_follow_kubelka_munk() {
    let jade = Medium { absorption: Vec3::new(12.0, 2.0, 6.0), scattering: Vec3::splat(40.0) };
    let wax = Medium { absorption: Vec3::new(0.5, 8.0, 30.0), scattering: Vec3::splat(60.0) };
    let mut scene = floor(0.0);
    scene.lights.add(slanted_sun());
    let mut expected = Vec::new();
    // Their tops are level, so none shadows another.
    let mut add_stack = |index: usize, layers: &[(Medium, f32)]| {
        let place = Vec2::new((index % 3) as f32 - 1.0, (index / 3) as f32 * 1.5 - 0.75) * 0.66;
        let mut top = 1.0;
        for &(medium, thickness) in layers {
            add_box(
                &mut scene,
                Vec3::new(place.x, top - thickness / 2.0, place.y),
                Vec3::new(0.6, thickness, 0.6),
                cloudy(medium),
            );
            top -= thickness;
        }
        expected
            .push((place, Layer::stack(layers.iter().map(|&(medium, thickness)| medium.slab(thickness))).reflectance));
    };
    [0.01, 0.02, 0.04, 0.08, 0.16]
        .into_iter()
        .enumerate()
        .for_each(|(index, thickness)| add_stack(index, &[(jade, thickness)]));
    add_stack(5, &[(jade, 0.02), (wax, 0.05)]);
    assert_places(&scene, &expected, 0.015, 400);
}
