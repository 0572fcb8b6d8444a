//! Textures, mirrors, alpha and the extra lobes.

use std::f32::consts::FRAC_PI_4;

use alizarin::glam::{Affine3A, Quat, UVec2, UVec3, Vec2, Vec3};
use alizarin::scene::{AlbedoVolume, AlphaMode, Environment, Filter, Material, Mesh, Scene, Texture, TextureRef};

use crate::common::{assert_near, on_both_tracers, render};
use crate::{SIZE, floor, in_both_modes, slanted_sun};

/// Two texels side by side along U, which runs along +X on a plane.
fn halves(scene: &mut Scene, pixels: [[u8; 4]; 2]) -> Option<TextureRef> {
    let texture = scene.textures.add(Texture {
        name: "halves".into(),
        size: UVec2::new(2, 1),
        pixels: pixels.into(),
        srgb: true,
    });
    Some(TextureRef { filter: Filter::Nearest, ..texture.into() })
}

fn add_pane(scene: &mut Scene, center: Vec3, size: Vec2, material: Material) {
    scene.add_object(Mesh::plane(size), material, Affine3A::from_translation(center));
}

fn assert_halves(scene: &Scene, left: Vec3, right: Vec3, share: f32) {
    on_both_tracers(SIZE, |renderer| {
        for picture in in_both_modes(renderer, scene, 48) {
            assert_near(picture.around(Vec2::new(-0.4, 0.0), 0.3), left, share);
            assert_near(picture.around(Vec2::new(0.4, 0.0), 0.3), right, share);
        }
    });
}

#[test]
fn a_cut_out_casts_its_texture_as_a_shadow() {
    let mut scene = floor(1.0);
    scene.lights.add(slanted_sun());
    let base_color_texture = halves(&mut scene, [[0, 0, 0, 255], [0, 0, 0, 100]]);
    let leaf = Material { base_color_texture, alpha_mode: AlphaMode::Mask(0.5), ..Material::matte(Vec3::ZERO) };
    add_pane(&mut scene, Vec3::new(-3.0, 3.0, 0.0), Vec2::splat(2.0), leaf);
    assert_halves(&scene, Vec3::ZERO, Vec3::ONE, 0.01);
}

#[test]
fn blended_layers_compose_in_order() {
    let mut scene = floor(0.0);
    let veil = |color: Vec3, alpha| Material {
        base_color: color.extend(alpha),
        alpha_mode: AlphaMode::Blend,
        unlit: true,
        ..Material::default()
    };
    add_pane(&mut scene, Vec3::Y, Vec2::splat(3.0), veil(Vec3::X, 0.8));
    add_pane(&mut scene, Vec3::Y * 2.0, Vec2::splat(3.0), veil(Vec3::Y, 0.5));
    let base_color_texture = halves(&mut scene, [[255; 4], [255, 255, 255, 0]]);
    add_pane(&mut scene, Vec3::Y * 3.0, Vec2::splat(3.0), Material { base_color_texture, ..veil(Vec3::Z, 0.25) });
    assert_halves(&scene, Vec3::new(0.3, 0.375, 0.25), Vec3::new(0.4, 0.5, 0.0), 0.03);
}

#[test]
fn two_mirrors_show_a_lit_textured_floor_sharply() {
    // A periscope: the camera looks into the first mirror, and sees the floor four metres to the side.
    let mut scene = floor(0.0);
    scene.lights.add(alizarin::scene::Light::directional(
        Vec3::new(0.0, -1.0, 1.0),
        Vec3::ONE,
        std::f32::consts::PI * 2f32.sqrt(),
    ));
    let base_color_texture = halves(&mut scene, [[255, 0, 0, 255], [0, 0, 255, 255]]);
    add_pane(
        &mut scene,
        Vec3::new(4.0, 0.01, 0.0),
        Vec2::splat(3.0),
        Material { base_color_texture, ..Material::matte(Vec3::ONE) },
    );
    for (x, turn) in [(0.0, -FRAC_PI_4), (4.0, 3.0 * FRAC_PI_4)] {
        let placement = Affine3A::from_rotation_translation(Quat::from_rotation_z(turn), Vec3::new(x, 6.0, 0.0));
        scene.add_object(Mesh::plane(Vec2::splat(3.0)), Material::metal(Vec3::ONE, 0.0), placement);
    }
    on_both_tracers(SIZE, |renderer| {
        let picture = render(renderer, &scene, 16);
        // The pixels on either side of the edge.
        for (x, expected) in [(30, Vec3::X), (33, Vec3::Z)] {
            assert!(
                Vec3::from(picture.0.get_pixel(x, 32).0).distance(expected) < 0.03,
                "{:?}",
                picture.0.get_pixel(x, 32)
            );
        }
    });
}

#[test]
fn a_volume_colours_what_passes_through_it() {
    let mut scene = floor(0.0);
    scene.lights.add(slanted_sun());
    let texels = [[[255, 0, 0, 255]; 8], [[0, 255, 0, 255]; 8]].concat();
    let world_to_volume = Affine3A::from_translation(Vec3::splat(0.5)) * Affine3A::from_scale(Vec3::splat(0.5));
    let albedo_volume = Some(scene.volumes.add(AlbedoVolume { size: UVec3::new(16, 1, 1), texels, world_to_volume }));
    add_pane(&mut scene, Vec3::Y * 0.01, Vec2::splat(3.0), Material { albedo_volume, ..Material::matte(Vec3::ONE) });
    assert_halves(&scene, Vec3::X, Vec3::Y, 0.01);
}

#[test]
fn every_lobe_looks_the_same_in_real_time_as_path_traced() {
    let mut materials =
        [0.2, 0.5, 0.8, 0.5, 0.6, 0.3, 0.4].map(|roughness| Material::dielectric(Vec3::new(0.2, 0.3, 0.4), roughness));
    materials[1].metallic = 1.0;
    materials[3].clearcoat.factor = 1.0;
    materials[3].clearcoat.roughness = 0.15;
    materials[4].sheen.color = Vec3::new(0.9, 0.3, 0.1);
    materials[4].sheen.roughness = 0.5;
    materials[5].iridescence.factor = 1.0;
    materials[6].metallic = 1.0;
    materials[6].anisotropy.strength = 0.8;
    let mut scene = floor(0.0);
    scene.environment = Environment::Uniform(Vec3::splat(0.5));
    scene.lights.add(slanted_sun());
    let place = |index: usize| (Vec2::new((index % 3) as f32, (index / 3) as f32) - 1.0) * 0.66;
    for (index, material) in materials.into_iter().enumerate() {
        scene.add_object(
            Mesh::sphere(0.3),
            material,
            Affine3A::from_translation(Vec3::new(place(index).x, 0.3, place(index).y)),
        );
    }
    on_both_tracers(SIZE * 2, |renderer| {
        let [real_time, path_traced] = in_both_modes(renderer, &scene, 32);
        (0..7).for_each(|index| {
            assert_near(real_time.around(place(index), 0.3), path_traced.around(place(index), 0.3), 0.05)
        });
    });
}
