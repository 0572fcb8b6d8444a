//! Indirect light.

use std::f32::consts::{FRAC_PI_2, PI};

use alizarin::glam::{Affine3A, Vec2, Vec3};
use alizarin::scene::{Camera, Environment, Light, Material, Mesh, Scene};

use crate::common::{assert_near, dark_scene_from_above, on_both_tracers, render};
use crate::{SIZE, add_box, add_room, floor, in_both_modes, room};

#[test]
fn white_things_vanish_in_a_white_furnace() {
    let mut scene = floor(1.0);
    scene.environment = Environment::Uniform(Vec3::new(1.0, 2.0, 3.0));
    scene.camera = Camera::looking_at(Vec3::new(1.0, 2.0, 3.0), Vec3::Y * 0.4);
    scene.add_object(Mesh::sphere(0.5), Material::matte(Vec3::ONE), Affine3A::from_translation(Vec3::Y * 0.5));
    add_box(&mut scene, Vec3::new(-1.0, 0.5, 0.0), Vec3::new(0.4, 1.0, 1.5), Material::matte(Vec3::ONE));
    on_both_tracers(SIZE, |renderer| {
        for picture in in_both_modes(renderer, &scene, 64) {
            assert_near(picture.mean(), Vec3::new(1.0, 2.0, 3.0), 0.01);
            assert_near(picture.around(Vec2::ZERO, 0.3), Vec3::new(1.0, 2.0, 3.0), 0.01);
        }
    });
}

#[test]
fn a_room_matches_the_path_tracer_at_any_scale() {
    for side in [0.2, 200.0] {
        let mut scene = room(side);
        scene.lights.add(Light::point(Vec3::new(0.1, 0.3, 0.0) * side, Vec3::ONE, side * side));
        let [pipeline, bvh] = on_both_tracers(SIZE, |renderer| {
            let [real_time, path_traced] = in_both_modes(renderer, &scene, 48);
            assert_near(real_time.mean(), path_traced.mean(), 0.04);
            real_time
        });
        assert!(pipeline.difference(&bvh) < 0.02, "the tracers differ by {}", pipeline.difference(&bvh));
    }
}

#[test]
fn a_small_bright_spot_lights_a_floor_without_blotches() {
    // A level sun leaves the floor dark and gives a panel 1,000 nits. One bounce ray in 200 would meet that by chance.
    let (mut scene, panel, side) = (floor(0.5), Vec3::new(-1.5, 1.0, 0.0), 0.3);
    scene.lights.add(Light::directional(Vec3::NEG_X, Vec3::ONE, 1000.0 * PI));
    add_box(&mut scene, panel, Vec3::new(0.001, side, side), Material::matte(Vec3::ONE));
    let expected = |place: Vec2| {
        let way = Vec3::new(place.x, 0.0, place.y) - panel;
        0.5 / PI * 1000.0 * side * side * way.x * -way.y / way.length_squared().powi(2)
    };
    on_both_tracers(2 * SIZE, |renderer| {
        let picture = render(renderer, &scene, 48);
        let errors = picture.pixels().map(|(place, light)| (light.x / expected(place) - 1.0).abs());
        let error = errors.sum::<f32>() / picture.pixels().count() as f32;
        assert!(error < 0.1, "a pixel is off by {error} on average");
    });
}

#[test]
fn a_sealed_room_beside_a_lit_one_stays_black() {
    // The rooms share a floor and a wall with no thickness, off the cache's grid.
    let mut scene = Scene::default();
    let center = Vec3::new(0.13, 0.07, 0.21);
    add_room(&mut scene, center, 4.0, 0.8);
    let wall = Material { double_sided: true, ..Material::matte(Vec3::splat(0.8)) };
    let upright = Affine3A::from_translation(center) * Affine3A::from_rotation_z(FRAC_PI_2);
    scene.add_object(Mesh::plane(Vec2::splat(4.1)), wall, upright);
    scene.lights.add(Light::point(center + Vec3::new(0.3, -1.5, -1.0), Vec3::ONE, 10.0));
    on_both_tracers(SIZE, |renderer| {
        scene.camera = Camera::looking_at(center + Vec3::new(-1.5, 0.0, 1.8), center + Vec3::new(0.0, -1.5, -1.5));
        assert_eq!(render(renderer, &scene, 24).mean(), Vec3::ZERO);
        // Through the back of the ceiling the camera sees into both rooms at once, so cells on the wall are asked
        // for from both sides, and leak a little until the wall in them is found.
        scene.camera = dark_scene_from_above(4.0).camera;
        scene.camera.position += center;
        renderer.reset_history();
        let picture = render(renderer, &scene, 48);
        let [dark, lit] = [-0.55, 0.55].map(|x| picture.around(Vec2::X * x, 0.4).x);
        assert!(lit > 1.0 && dark < 0.025 * lit, "{dark} leaked of {lit}");
    });
}

#[test]
fn runs_repeat_exactly() {
    let mut scene = room(3.0);
    (0..12).for_each(|index| {
        _ = scene.lights.add(Light::point(Vec3::new(index as f32 * 0.2 - 1.1, 1.0, 0.0), Vec3::ONE, 1.0))
    });
    let runs = [(); 2].map(|()| on_both_tracers(SIZE, |renderer| render(renderer, &scene, 12)));
    assert!(runs[0] == runs[1]);
}
