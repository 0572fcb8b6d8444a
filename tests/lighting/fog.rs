//! Haze and lit fog.

use std::f32::consts::PI;

use alizarin::glam::{Affine3A, Vec2, Vec3};
use alizarin::scene::{Bounds, FogZone, Light, Material, Mesh};

use crate::common::{assert_near, on_both_tracers};
use crate::{SIZE, add_box, floor, in_both_modes};

/// Two metres of fog over the picture's right half.
fn zone(density: f32) -> FogZone {
    FogZone { bounds: Bounds { min: Vec3::new(0.0, 1.0, -2.0), max: Vec3::new(2.0, 3.0, 2.0) }, density }
}

#[test]
fn fog_and_haze_dim_by_beer_and_lambert() {
    let mut scene = floor(0.0);
    scene.add_object(
        Mesh::plane(Vec2::splat(4.0)),
        Material { unlit: true, ..Material::matte(Vec3::ONE) },
        Affine3A::from_translation(Vec3::Y * 0.01),
    );
    scene.fog.zones.push(zone(0.4));
    (scene.fog.haze_density, scene.fog.haze_color) = (0.05, Vec3::Z * 0.5);
    let hazy = scene.fog.haze_color.lerp(Vec3::ONE, (-0.5f32).exp());
    on_both_tracers(SIZE, |renderer| {
        for picture in in_both_modes(renderer, &scene, 4) {
            assert_near(picture.around(Vec2::X * -0.5, 0.3), hazy, 0.01);
            assert_near(picture.around(Vec2::X * 0.5, 0.3), hazy * (-0.8f32).exp(), 0.01);
        }
    });
}

#[test]
fn a_shaft_of_light_scatters_once_and_is_coloured_by_glass() {
    let (density, color) = (0.3, Vec3::new(1.0, 0.5, 0.25));
    let mut scene = floor(0.0);
    scene.fog.zones.push(zone(density));
    scene.fog.anisotropy = 0.0;
    // The light runs level along +X, past a wall on one side and a pane on the other.
    scene.lights.add(Light::directional(Vec3::X, Vec3::ONE, 4.0 * PI));
    add_box(&mut scene, Vec3::new(-3.0, 2.0, -1.0), Vec3::new(0.1, 4.0, 2.0), Material::matte(Vec3::ZERO));
    add_box(
        &mut scene,
        Vec3::new(-3.0, 2.0, 1.0),
        Vec3::new(0.1, 4.0, 2.0),
        Material { ior: 1.0, ..Material::glass(color, 0.1) },
    );
    let expected = color * (-density * 0.5f32).exp() * (1.0 - (-density * 2.0).exp());
    on_both_tracers(SIZE, |renderer| {
        for picture in in_both_modes(renderer, &scene, 16) {
            assert_near(picture.around(Vec2::splat(0.5), 0.2), expected, 0.02);
            assert_eq!(picture.around(Vec2::new(0.5, -0.5), 0.2), Vec3::ZERO);
        }
    });
}
