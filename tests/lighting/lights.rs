//! Each kind of light over a matte floor.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use alizarin::glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
use alizarin::scene::{Ambient, Environment, EnvironmentMap, Light, LightShape, Material, Mesh, Scene};

use crate::common::{Picture, assert_near, dark_scene_from_above, on_both_tracers, render};
use crate::{SIZE, floor, in_both_modes};

const ALBEDO: f32 = 0.5;
const PLACES: [Vec2; 4] = [Vec2::ZERO, Vec2::new(0.5, 0.25), Vec2::new(-0.5, -0.5), Vec2::new(0.25, -0.625)];

/// The floor's radiance under point sources, each a position and candela.
fn from_points(sources: &[(Vec3, Vec3)], place: Vec2) -> Vec3 {
    let light = |&(position, candela): &(Vec3, Vec3)| {
        candela * position.y / position.distance(Vec3::new(place.x, 0.0, place.y)).powi(3)
    };
    sources.iter().map(light).sum::<Vec3>() * ALBEDO / PI
}

fn assert_floor(picture: &Picture, share: f32, expected: impl Fn(Vec2) -> Vec3) {
    let mut ideal = Picture(picture.0.clone());
    ideal.0.pixels_mut().zip(picture.pixels()).for_each(|(pixel, (place, _))| pixel.0 = expected(place).into());
    PLACES.into_iter().for_each(|place| assert_near(picture.around(place, 0.125), ideal.around(place, 0.125), share));
}

fn assert_lit_like(scene: &Scene, share: f32, expected: impl Fn(Vec2) -> Vec3) {
    on_both_tracers(SIZE * 2, |renderer| {
        in_both_modes(renderer, scene, 32).iter().for_each(|picture| assert_floor(picture, share, &expected))
    });
}

fn floor_under(shape: LightShape) -> Scene {
    let mut scene = floor(ALBEDO);
    scene.lights.add(Light::new(shape, Vec3::ONE, 1.0));
    scene
}

#[test]
fn a_point_light_matches_its_closed_form_at_any_brightness() {
    for candela in [1e-6, 3.0, 1e9] {
        let (position, color) = (Vec3::new(0.2, 0.8, -0.1), Vec3::new(1.0, 0.6, 0.3));
        let mut scene = floor(ALBEDO);
        scene.lights.add(Light::point(position, color, candela));
        assert_lit_like(&scene, 0.01, |place| from_points(&[(position, color * candela)], place));
    }
}

#[test]
fn a_spot_fades_as_gltf_says() {
    let (position, inner_angle, outer_angle) = (Vec3::Y, 0.3f32, 0.8f32);
    let scene =
        floor_under(LightShape::Spot { position, radius: 0.0, direction: Vec3::NEG_Y, inner_angle, outer_angle });
    assert_lit_like(&scene, 0.02, |place| {
        let cone = (place.extend(1.0).length_recip() - outer_angle.cos()) / (inner_angle.cos() - outer_angle.cos());
        from_points(&[(position, Vec3::splat(cone.clamp(0.0, 1.0).powi(2)))], place)
    });
}

#[test]
fn a_segment_matches_numerical_integration() {
    let (tail, head, tail_brightness, head_share) = (Vec3::new(-0.9, 0.3, 0.2), Vec3::new(0.7, 0.5, -0.3), 0.2, 0.3);
    let scene = floor_under(LightShape::Segment { tail, head, radius: 0.0, tail_brightness, head_share });
    let ramp = |along: f32| (tail_brightness + (1.0 - tail_brightness) * along) / (0.5 + 0.5 * tail_brightness);
    let body = (0..200)
        .map(|step| (step as f32 + 0.5) / 200.0)
        .map(|along| (tail.lerp(head, along), ramp(along) * (1.0 - head_share) / 200.0));
    let points: Vec<_> =
        body.chain([(head, head_share)]).map(|(position, candela)| (position, Vec3::splat(candela))).collect();
    assert_lit_like(&scene, 0.03, |place| from_points(&points, place));
}

#[test]
fn a_ring_matches_numerical_integration() {
    let (center, tilt) = (Vec3::new(0.1, 0.45, 0.0), Quat::from_rotation_z(0.3));
    let scene = floor_under(LightShape::Ring { center, axis: tilt * Vec3::Y, ring_radius: 0.6, radius: 0.0 });
    let point = |step| {
        (center + tilt * Quat::from_rotation_y(step as f32 * TAU / 200.0) * Vec3::X * 0.6, Vec3::splat(1.0 / 200.0))
    };
    let points: Vec<_> = (0..200).map(point).collect();
    assert_lit_like(&scene, 0.03, |place| from_points(&points, place));
}

#[test]
fn many_lights_add_up() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut vector = || Vec3::new(rng.f32(), rng.f32(), rng.f32());
    let points: Vec<_> =
        (0..300).map(|_| (vector() * Vec3::new(6.0, 1.0, 6.0) - Vec3::new(3.0, -0.5, 3.0), vector())).collect();
    let mut scene = floor(ALBEDO);
    points.iter().for_each(|&(position, color)| _ = scene.lights.add(Light::point(position, color, 1.0)));
    assert_lit_like(&scene, 0.05, |place| from_points(&points, place));
}

#[test]
fn an_emissive_panel_matches_numerical_integration() {
    // It faces down, so the camera sees through its back.
    let mut scene = floor(ALBEDO);
    let placement = Affine3A::from_rotation_translation(Quat::from_rotation_x(PI), Vec3::Y * 0.6);
    scene.add_object(Mesh::plane(Vec2::new(1.0, 0.5)), Material::emitter(Vec3::new(4.0, 2.0, 1.0)), placement);
    assert_lit_like(&scene, 0.03, |place| {
        let patch = |index: u32| {
            let position = Vec3::new(((index % 20) as f32 - 9.5) * 0.05, 0.6, ((index / 20) as f32 - 4.5) * 0.05);
            (position, Vec3::new(4.0, 2.0, 1.0) * 0.0025 * 0.6 / position.distance(Vec3::new(place.x, 0.0, place.y)))
        };
        from_points(&(0..200).map(patch).collect::<Vec<_>>(), place)
    });
}

#[test]
fn a_panorama_with_a_small_sun_gives_its_integral() {
    let size = UVec2::new(64, 32);
    let mut pixels = vec![Vec3::new(0.1, 0.2, 0.4); 64 * 32];
    pixels[6 * 64 + 10] = Vec3::new(900.0, 700.0, 500.0);
    let projected_solid_angle = |row: usize| {
        [1.0, -1.0]
            .map(|edge: f32| edge * ((row as f32 + 0.5 + 0.5 * edge) * PI / 32.0).sin().powi(2))
            .iter()
            .sum::<f32>()
            * PI
            / 64.0
    };
    let illuminance: Vec3 =
        pixels[..64 * 16].iter().enumerate().map(|(index, pixel)| pixel * projected_solid_angle(index / 64)).sum();
    let mut scene = floor(ALBEDO);
    scene.environment =
        Environment::Map { image: Arc::new(EnvironmentMap { size, pixels }), intensity: 2.0, rotation: 1.0 };
    assert_lit_like(&scene, 0.02, |_| 2.0 * illuminance * ALBEDO / PI);
}

#[test]
fn ambient_light_follows_the_normal() {
    let mut scene = floor(ALBEDO);
    scene.ambient = Ambient { sky: Vec3::new(1.0, 2.0, 3.0), ground: Vec3::splat(50.0) };
    assert_lit_like(&scene, 0.01, |_| scene.ambient.sky * ALBEDO);
}

#[test]
fn a_light_can_glint_without_lighting() {
    on_both_tracers(SIZE, |renderer| {
        let mut shot = |illumination_gain, reflection_gain| {
            let mut scene = dark_scene_from_above(2.0);
            scene.add_object(Mesh::plane(Vec2::splat(4.0)), Material::dielectric(Vec3::X, 0.25), Affine3A::IDENTITY);
            scene.lights.add(Light { illumination_gain, reflection_gain, ..Light::point(Vec3::Y, Vec3::ONE, 1.0) });
            renderer.reset_history();
            render(renderer, &scene, 4).mean()
        };
        let (both, diffuse, glint) = (shot(1.0, 1.0), shot(1.0, 0.0), shot(0.0, 1.0));
        assert!(diffuse.x > 0.1 && diffuse.y == 0.0 && glint.y > 0.005, "{diffuse} {glint}");
        assert_near(glint, Vec3::splat(both.y), 0.01);
        assert_near(diffuse + glint, both, 0.01);
    });
}
